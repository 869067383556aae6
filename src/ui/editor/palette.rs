//! Picking a colour by finger. egui's own picker is higher than a sideways phone.

use egui::accesskit::Role;
use egui::{Color32, Popup, Response, Sense, StrokeKind, Ui, Vec2, WidgetInfo};

use crate::ui::theme;
use crate::ui::widgets::Tip;

/// As a scene file names them. The field beside the button takes any other.
#[rustfmt::skip]
const ROWS: [[&str; 6]; 3] = [
    ["red",   "orange",     "gold",   "limegreen", "dodgerblue", "darkviolet"],
    ["pink",  "sandybrown", "khaki",  "teal",      "skyblue",    "plum"],
    ["white", "silver",     "gray",   "darkgreen", "navy",       "black"],
];

/// A button that shows `color` and opens the palette. It has changed when a colour is picked.
pub fn show(ui: &mut Ui, color: &mut Color32) -> Response {
    let mut button = swatch(ui, *color, "");
    let mut picked = None;
    Popup::menu(&button).show(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(4.0);
        for row in ROWS {
            ui.horizontal(|ui| {
                for (name, color) in row
                    .into_iter()
                    .filter_map(|name| Some((name, named(name)?)))
                {
                    if swatch(ui, color, name).tip(name).clicked() {
                        picked = Some(color);
                    }
                }
            });
        }
    });
    if let Some(picked) = picked {
        *color = picked;
        button.mark_changed();
    }
    button
}

fn named(name: &str) -> Option<Color32> {
    let [red, green, blue, _] = csscolorparser::parse(name).ok()?.to_rgba8();
    Some(Color32::from_rgb(red, green, blue))
}

fn swatch(ui: &mut Ui, color: Color32, name: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(theme::FINGER), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    let edge = (1.0, theme::TRACK);
    (ui.painter()).rect(rect, theme::CORNER, color, edge, StrokeKind::Inside);
    response
}
