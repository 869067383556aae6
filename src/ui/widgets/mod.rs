//! The pieces that the panels are made of.

mod buttons;
mod dialog;
mod numbers;
mod signs;

use egui::scroll_area::ScrollSource;
use egui::{Key, Modifiers, Response, RichText, ScrollArea, Slider, SliderClamping, Ui, vec2};
use egui_plot::Plot;

pub use buttons::{Item, bar_button, close_button, item, options, row, sized_button, wide};
pub use dialog::{dialog, dialog_frame, dialog_room};
pub use numbers::{amount, fine_number, grouped, number, position, time, titled, velocity};
pub use signs::{Figure, Sign, legend, legend_switch};

use super::screen::Screen;
use super::theme;

pub trait Tip {
    /// Gives a control its tooltip, which shows while it is disabled too.
    fn tip(self, text: impl AsRef<str>) -> Self;
}

impl Tip for Response {
    fn tip(self, text: impl AsRef<str>) -> Self {
        let control = self.on_hover_text(text.as_ref());
        match control.enabled() {
            true => control,
            false => control.on_disabled_hover_text(text.as_ref()),
        }
    }
}

/// Starts a group of controls.
pub fn section(ui: &mut Ui, title: &str) {
    captioned_section(ui, title, "");
}

/// Starts a group of controls, with a few words on the right of its title.
pub fn captioned_section(ui: &mut Ui, title: &str, caption: &str) {
    ui.add_space(6.0);
    let text = RichText::new(title.to_uppercase())
        .size(11.5)
        .extra_letter_spacing(1.0);
    egui::Sides::new().height(14.0).show(
        ui,
        |ui| ui.label(text.color(theme::ACCENT)),
        |ui| ui.label(RichText::new(caption).size(11.5).color(theme::MUTED)),
    );
}

/// `text` with at most `most` characters. The middle goes, since a name's unit is at its end.
pub fn shortened(text: &str, most: usize) -> String {
    let letters = Vec::from_iter(text.chars());
    if letters.len() <= most {
        return text.to_owned();
    }
    let (head, tail) = (
        &letters[..most / 2 - 1],
        &letters[letters.len() - most / 2..],
    );
    head.iter().chain(&['…']).chain(tail).collect()
}

/// A sentence of explanation.
pub fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).small().color(theme::MUTED))
}

/// A sentence on what to do with the pointer or the keys, which is reworded for fingers.
pub fn advice(ui: &mut Ui, text: &str) -> Response {
    note(ui, Screen::of(ui).worded(text))
}

/// A sentence about something that needs attention.
pub fn caution(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).small().color(theme::WARN))
}

/// Names on the left and values on the right.
pub fn readings(ui: &mut Ui, id: &str, rows: &[(&str, String)]) {
    ui.push_id(id, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 18.0;
        for (name, value) in rows {
            let sides = egui::Sides::new().shrink_left().truncate();
            sides.show(ui, |ui| ui.weak(*name), |ui| ui.label(value));
        }
    });
}

/// A slider under its label, as wide as the panel, with a value that can be typed.
pub fn slider(ui: &mut Ui, label: &str, slider: Slider) -> Response {
    const VALUE_WIDTH: f32 = 92.0;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let label = ui.label(label);
        ui.spacing_mut().interact_size = vec2(VALUE_WIDTH, Screen::of(ui).target(20.0));
        ui.spacing_mut().button_padding = vec2(2.0, 1.0);
        ui.spacing_mut().slider_width =
            ui.available_width() - VALUE_WIDTH - ui.spacing().item_spacing.x;
        // A scene may hold a value outside the slider's range, and looking must not change it.
        let slider = slider
            .clamping(SliderClamping::Edits)
            .update_while_editing(false);
        ui.label_inputs_by(label.id, |ui| ui.add(slider))
    })
    .inner
}

/// Reads a slider's field, with or without a unit after the number. Text that is still as `shown`
/// sets nothing, so that passing through the field with Tab does not round the value.
pub fn parser_of_changes(shown: String) -> impl Fn(&str) -> Option<f64> {
    move |text| {
        let number = text.trim().split([' ', '°', '×']).next()?;
        let value: f64 = number.replace('−', "-").parse().ok()?;
        (text != shown && value.is_finite()).then_some(value)
    }
}

/// A slider for a number with no unit. `adjust` gives it its scale and its decimals.
pub fn plain_slider(
    ui: &mut Ui,
    label: &str,
    value: &mut f64,
    range: std::ops::RangeInclusive<f64>,
    adjust: impl FnOnce(Slider) -> Slider,
) -> Response {
    let parser = parser_of_changes(number(*value));
    let plain = Slider::new(value, range)
        .custom_formatter(|value, _| number(value))
        .custom_parser(parser);
    slider(ui, label, adjust(plain))
}

/// Lets Page Up and Page Down scroll the area that `ui` is in, unless a dialog covers it.
pub fn scroll_by_page_keys(ui: &Ui) {
    if !ui.memory(|memory| memory.allows_interaction(ui.layer_id())) {
        return;
    }
    for (key, pages) in [(Key::PageUp, 0.8), (Key::PageDown, -0.8)] {
        if ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)) {
            ui.scroll_with_delta(vec2(0.0, pages * ui.clip_rect().height()));
        }
    }
}

/// A box to tick, which is filled while it is on.
pub fn checkbox(ui: &mut Ui, is_on: &mut bool, name: &str) -> Response {
    ui.scope(|ui| {
        let widgets = &mut ui.visuals_mut().widgets;
        for look in [
            &mut widgets.inactive,
            &mut widgets.hovered,
            &mut widgets.active,
        ] {
            look.bg_fill = if *is_on { theme::CHOSEN } else { theme::TRACK };
            look.corner_radius = 3.into();
        }
        ui.checkbox(is_on, name)
    })
    .inner
}

/// A plot that stays where its data puts it.
pub fn plot<'a>(id: &str) -> Plot<'a> {
    Plot::new(id)
        .height(96.0)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false)
        .allow_axis_zoom_drag(false)
        .allow_boxed_zoom(false)
        .show_x(false)
        .show_y(false)
        .show_crosshair(false)
        .show_axes(false)
        .show_grid(false)
        .sense(egui::Sense::hover())
}

/// Scrolls along one axis, by the wheel too, and by dragging with a mouse as with a finger.
pub fn strip(ui: &mut Ui, name: &str, is_across: bool, content: impl FnOnce(&mut Ui)) {
    ui.scope(|ui| {
        ui.style_mut().always_scroll_the_only_direction = true;
        // A wider bar would take the taps that are meant for the buttons under it.
        let bar = &mut ui.spacing_mut().scroll;
        (bar.floating_width, bar.bar_width, bar.bar_outer_margin) = (2.0, 2.0, 0.0);
        let source = ScrollSource::DRAG | ScrollSource::MOUSE_WHEEL;
        ScrollArea::new([is_across, !is_across])
            .id_salt((name, is_across))
            .scroll_source(source)
            .auto_shrink([!is_across, is_across])
            .show(ui, content);
    });
}
