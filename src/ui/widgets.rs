//! The pieces that the panels are made of.

use egui::{Align, Button, Color32, Layout, Response, RichText, Slider, SliderClamping, Ui, vec2};
use egui_plot::Plot;

use super::theme;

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

/// A sentence of explanation.
pub fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).small().color(theme::MUTED))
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
            egui::Sides::new().show(ui, |ui| ui.weak(*name), |ui| ui.label(value));
        }
    });
}

/// A slider under its label, as wide as the panel, with a value that can be typed.
pub fn slider(ui: &mut Ui, label: &str, slider: Slider) -> Response {
    const VALUE_WIDTH: f32 = 92.0;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let label = ui.label(label);
        ui.spacing_mut().interact_size = vec2(VALUE_WIDTH, 20.0);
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

/// Buttons that share the width equally. Returns the index of the one clicked.
pub fn button_row<'a>(
    ui: &mut Ui,
    buttons: impl ExactSizeIterator<Item = (bool, Button<'a>)>,
) -> Option<usize> {
    const GAP: f32 = 4.0;
    let count = buttons.len() as f32;
    let size = vec2((ui.available_width() - GAP * (count - 1.0)) / count, 26.0);
    let mut clicked = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        ui.spacing_mut().button_padding.x = 2.0;
        for (index, (enabled, button)) in buttons.enumerate() {
            if sized_button(ui, size, enabled, button).clicked() {
                clicked = Some(index);
            }
        }
    });
    clicked
}

/// A button as wide as the panel. Returns whether it was clicked.
pub fn wide_button(ui: &mut Ui, name: &str) -> bool {
    button_row(ui, [(true, Button::new(name))].into_iter()).is_some()
}

/// Ends a dialog. Returns whether it was clicked.
pub fn close_button(ui: &mut Ui) -> bool {
    let row = vec2(ui.available_width(), theme::BUTTON_HEIGHT);
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        bar_button(ui, 72.0, Button::new("Close")).clicked()
    })
    .inner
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

/// A button of the height that the header and the footer use.
pub fn bar_button(ui: &mut Ui, width: f32, button: Button) -> Response {
    sized_button(ui, vec2(width, theme::BUTTON_HEIGHT), true, button)
}

/// A button with its text in the middle.
pub fn sized_button(ui: &mut Ui, size: egui::Vec2, enabled: bool, button: Button) -> Response {
    let layout = Layout::centered_and_justified(egui::Direction::LeftToRight);
    ui.allocate_ui_with_layout(size, layout, |ui| ui.add_enabled(enabled, button))
        .inner
}

/// A row of options of which one is chosen. Returns the new choice.
pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, chosen: T, options: &[(T, &str)]) -> Option<T> {
    let buttons = options
        .iter()
        .map(|&(value, name)| (true, Button::new(name).selected(value == chosen)));
    button_row(ui, buttons)
        .map(|index| options[index].0)
        .filter(|&value| value != chosen)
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
}

/// A key to a plot's colours.
pub fn legend(ui: &mut Ui, entries: &[(Color32, &str)]) {
    let layout = Layout::left_to_right(Align::Center);
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 16.0), layout, |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for &(color, name) in entries {
            dot(ui, color);
            note(ui, name);
            ui.add_space(4.0);
        }
    });
}

pub fn dot(ui: &mut Ui, color: Color32) {
    let (_, rect) = ui.allocate_space(vec2(8.0, 8.0));
    ui.painter().circle_filled(rect.center(), 4.0, color);
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: usize) -> String {
    indicatif::HumanCount(number as u64).to_string()
}

pub fn dialog_frame(ctx: &egui::Context) -> egui::Frame {
    egui::Frame::popup(&ctx.global_style())
        .inner_margin(theme::MARGIN)
        .corner_radius(2 * theme::CORNER)
}

/// To four significant digits, without trailing zeros.
pub fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    match rounded.abs() {
        0.0 => "0".to_owned(),
        1e-4..1e7 => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}

pub fn position([x, y]: [f64; 2]) -> String {
    format!("({x:.2}, {y:.2})")
}

pub fn velocity([x, y]: [f64; 2]) -> String {
    format!("({x:.3}, {y:.3})")
}
