//! Buttons, alone and in rows. Each is made with its tooltip.

use std::borrow::Cow;

use egui::{Align, Button, Color32, Layout, Response, Stroke, TextStyle, Ui, Vec2, vec2};

use super::Tip;
use crate::ui::screen::Screen;
use crate::ui::theme;

const ROW_HEIGHT: f32 = 26.0;
const SMALL_HEIGHT: f32 = 22.0;
const GAP: f32 = 4.0;
/// The least room on each side of a name.
const PADDING: f32 = 2.0;

/// A button that is yet to be shown.
pub struct Item<'a> {
    name: Cow<'a, str>,
    tip: Cow<'a, str>,
    is_enabled: bool,
    /// `None` for a button that does not stay down.
    is_chosen: Option<bool>,
    is_flat: bool,
}

pub fn item<'a>(name: impl Into<Cow<'a, str>>, tip: impl Into<Cow<'a, str>>) -> Item<'a> {
    Item {
        name: name.into(),
        tip: tip.into(),
        is_enabled: true,
        is_chosen: None,
        is_flat: false,
    }
}

impl Item<'_> {
    pub fn enabled(self, is_enabled: bool) -> Self {
        Self { is_enabled, ..self }
    }

    pub fn chosen(self, is_chosen: bool) -> Self {
        let is_chosen = Some(is_chosen);
        Self { is_chosen, ..self }
    }

    /// Without a background until it is pointed at or chosen.
    pub fn flat(self) -> Self {
        let is_flat = true;
        Self { is_flat, ..self }
    }

    pub fn show(&self, ui: &mut Ui, size: Vec2) -> Response {
        let size = target(ui, size);
        let mut button = Button::new(&*self.name).frame_when_inactive(!self.is_flat);
        if let Some(is_chosen) = self.is_chosen {
            button = (button.selected(is_chosen)).frame_when_inactive(is_chosen || !self.is_flat);
        }
        let response = ui.scope(|ui| {
            ui.spacing_mut().button_padding = vec2(PADDING, 0.0);
            ui.spacing_mut().interact_size.y = size.y;
            sized_button(ui, size, self.is_enabled, button)
        });
        let response = response.inner;
        // The line tells what is chosen to those who cannot see the fill's colour.
        if self.is_chosen == Some(true) {
            let line = response.rect.shrink2(vec2(theme::CORNER.into(), 1.0));
            let stroke = Stroke::new(2.0, Color32::WHITE);
            ui.painter().hline(line.x_range(), line.bottom(), stroke);
        }
        response.tip(&self.tip)
    }

    /// As wide as its name needs.
    pub fn show_fitted(&self, ui: &mut Ui) -> Response {
        let width = (self.least_width(ui) + 8.0).max(SMALL_HEIGHT);
        self.show(ui, vec2(width, SMALL_HEIGHT))
    }

    /// With its name on the left, and a tick if it is chosen.
    pub fn show_in_list(&self, ui: &mut Ui, size: Vec2) -> Response {
        let is_chosen = self.is_chosen == Some(true);
        let button = Button::selectable(is_chosen, &*self.name)
            .right_text(if is_chosen { "✔" } else { "" })
            .min_size(target(ui, size));
        (ui.add(button).accessible_name(&*self.name)).tip(&self.tip)
    }

    /// As wide as its name needs in small letters.
    pub fn show_small(&self, ui: &mut Ui) -> Response {
        let response = ui.scope(|ui| {
            let small = TextStyle::Small.resolve(ui.style());
            ui.style_mut().text_styles.insert(TextStyle::Button, small);
            self.show_fitted(ui)
        });
        response.inner
    }

    fn least_width(&self, ui: &Ui) -> f32 {
        let font = TextStyle::Button.resolve(ui.style());
        let name = (ui.painter()).layout_no_wrap(self.name.to_string(), font, theme::TEXT);
        Screen::of(ui).target(name.size().x.ceil() + 2.0 * PADDING)
    }
}

/// Buttons that share the width, equally if their names allow. Returns the index of the one clicked.
pub fn row<'a>(ui: &mut Ui, items: impl IntoIterator<Item = Item<'a>>) -> Option<usize> {
    let items = Vec::from_iter(items.into_iter().map(|item| (item.least_width(ui), item)));
    let count = items.len() as f32;
    let room = (ui.available_width() - GAP * (count - 1.0)).max(0.0);
    let spare = room - items.iter().map(|(least, _)| least).sum::<f32>();
    let is_equal = spare < 0.0 || items.iter().all(|(least, _)| least * count <= room);
    let mut clicked = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        for (index, (least, item)) in items.iter().enumerate() {
            let width = match is_equal {
                true => room / count,
                false => least + spare / count,
            };
            if item.show(ui, vec2(width, ROW_HEIGHT)).clicked() {
                clicked = Some(index);
            }
        }
    });
    clicked
}

/// A button as wide as the panel. Returns whether it was clicked.
pub fn wide(ui: &mut Ui, name: &str, tip: &str) -> bool {
    row(ui, [item(name, tip)]).is_some()
}

/// A row of values with their names and tooltips, of which one is chosen. Returns the new choice.
pub fn options<T: Copy + PartialEq>(
    ui: &mut Ui,
    chosen: T,
    options: &[(T, &str, &str)],
) -> Option<T> {
    let items = (options.iter()).map(|&(value, name, tip)| item(name, tip).chosen(value == chosen));
    row(ui, items)
        .map(|index| options[index].0)
        .filter(|&value| value != chosen)
}

/// Ends a dialog. Returns whether it was clicked.
pub fn close_button(ui: &mut Ui) -> bool {
    let row = target(ui, vec2(ui.available_width(), theme::BUTTON_HEIGHT));
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        let close = bar_button(ui, 72.0, Button::new("Close"));
        close.tip("Close this (Esc)").clicked()
    })
    .inner
}

/// A button of the height that the header and the footer use.
pub fn bar_button(ui: &mut Ui, width: f32, button: Button) -> Response {
    sized_button(ui, vec2(width, theme::BUTTON_HEIGHT), true, button)
}

/// A button with its text in the middle.
pub fn sized_button(ui: &mut Ui, size: Vec2, enabled: bool, button: Button) -> Response {
    let layout = Layout::centered_and_justified(egui::Direction::LeftToRight);
    ui.allocate_ui_with_layout(target(ui, size), layout, |ui| {
        ui.add_enabled(enabled, button)
    })
    .inner
}

fn target(ui: &Ui, usual: Vec2) -> Vec2 {
    let screen = Screen::of(ui);
    vec2(screen.target(usual.x), screen.target(usual.y))
}
