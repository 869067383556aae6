//! Small marks that tell series apart by shape as well as by colour, and the key to them.

use egui::{
    Color32, Painter, Pos2, Rect, Response, RichText, Sense, Shape, Stroke, TextStyle, Ui, Vec2,
    vec2,
};

use super::Tip;
use crate::ui::screen::Screen;
use crate::ui::theme;

const RADIUS: f32 = 3.5;
const KEY_WIDTH: f32 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Disc,
    Square,
    Triangle,
    Diamond,
    Cross,
    Ring,
    Plus,
    Line,
    Dashes,
    Tick,
    TallBar,
    LowBar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sign(pub Figure, pub Color32);

impl Sign {
    /// The sign of a plot's series. Six colours and seven figures give 42 before one repeats.
    pub fn nth(index: usize) -> Self {
        use Figure::*;
        const FIGURES: [Figure; 7] = [Disc, Square, Triangle, Diamond, Cross, Ring, Plus];
        Self(
            FIGURES[index % FIGURES.len()],
            theme::SERIES[index % theme::SERIES.len()],
        )
    }

    pub fn paint(self, painter: &Painter, centre: Pos2) {
        let Self(figure, color) = self;
        let stroke = Stroke::new(1.5, color);
        let at = |(x, y): (f32, f32)| centre + vec2(x, y) * RADIUS;
        let line = |from, to| Shape::line_segment([at(from), at(to)], stroke);
        let block = |from, to| Shape::rect_filled(Rect::from_min_max(at(from), at(to)), 0, color);
        let polygon = |corners: &[(f32, f32)]| {
            let corners = corners.iter().copied().map(at).collect();
            Shape::convex_polygon(corners, color, Stroke::NONE)
        };
        let both = |a, b| Shape::Vec(vec![a, b]);
        painter.add(match figure {
            Figure::Disc => Shape::circle_filled(centre, RADIUS, color),
            Figure::Square => block((-0.9, -0.9), (0.9, 0.9)),
            Figure::Triangle => polygon(&[(0.0, -1.3), (1.25, 0.95), (-1.25, 0.95)]),
            Figure::Diamond => polygon(&[(0.0, -1.3), (1.2, 0.0), (0.0, 1.3), (-1.2, 0.0)]),
            Figure::Cross => both(
                line((-1.0, -1.0), (1.0, 1.0)),
                line((-1.0, 1.0), (1.0, -1.0)),
            ),
            Figure::Ring => Shape::circle_stroke(centre, RADIUS - 0.5, stroke),
            Figure::Plus => both(line((-1.2, 0.0), (1.2, 0.0)), line((0.0, -1.2), (0.0, 1.2))),
            Figure::Line => line((-1.7, 0.0), (1.7, 0.0)),
            Figure::Dashes => both(line((-1.7, 0.0), (-0.4, 0.0)), line((0.4, 0.0), (1.7, 0.0))),
            Figure::Tick => line((0.0, -1.2), (0.0, 1.2)),
            Figure::TallBar => block((-0.7, -1.6), (0.7, 1.6)),
            Figure::LowBar => block((-0.7, 0.2), (0.7, 1.6)),
        });
    }
}

/// A key to a plot's signs. It wraps between entries.
pub fn legend(ui: &mut Ui, entries: &[(Sign, &str)]) {
    let font = TextStyle::Small.resolve(ui.style());
    let room = (ui.available_width() - KEY_WIDTH - 2.0).max(1.0);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = vec2(8.0, 0.0);
        ui.spacing_mut().interact_size.y = 16.0;
        ui.horizontal_wrapped(|ui| {
            for &(sign, name) in entries {
                let text = (ui.painter()).layout(name.to_owned(), font.clone(), theme::MUTED, room);
                let indent = Vec2::X * (KEY_WIDTH + 2.0);
                let (rect, entry) = ui.allocate_exact_size(text.size() + indent, Sense::hover());
                entry.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::accesskit::Role::Label, true, name)
                });
                sign.paint(ui.painter(), rect.left_center() + Vec2::X * KEY_WIDTH / 2.0);
                ui.painter().galley(rect.min + indent, text, theme::MUTED);
            }
        });
    });
}

/// An entry of a legend that hides or shows its series. A hidden one is struck through.
pub fn legend_switch(
    ui: &mut Ui,
    (sign, name, value): (Sign, &str, &str),
    is_shown: bool,
    width: f32,
) -> Response {
    let height = Screen::of(ui).target(18.0);
    let (rect, switch) = ui.allocate_exact_size(vec2(width, height), Sense::click());
    let role = egui::accesskit::Role::CheckBox;
    switch.widget_info(|| {
        egui::WidgetInfo::selected(role, true, is_shown, format!("{name} {value}"))
    });
    if switch.hovered() {
        ui.painter().rect_filled(rect, 3.0, theme::RULE);
    }
    let indent = Vec2::X * (KEY_WIDTH + 3.0);
    let set = |text: RichText, room: f32| {
        let cut = Some(egui::TextWrapMode::Truncate);
        egui::WidgetText::from(text).into_galley(ui, cut, room.max(1.0), TextStyle::Small)
    };
    let name = RichText::new(name).color(theme::MUTED);
    let value = set(RichText::new(if is_shown { value } else { "" }), width);
    let room = width - indent.x - value.size().x - 4.0;
    let name = set(if is_shown { name } else { name.strikethrough() }, room);
    let corner = rect.left_center() + indent - Vec2::Y * name.size().y / 2.0;
    sign.paint(ui.painter(), rect.left_center() + Vec2::X * KEY_WIDTH / 2.0);
    (ui.painter()).galley(corner + Vec2::X * (name.size().x + 4.0), value, theme::TEXT);
    ui.painter().galley(corner, name, theme::MUTED);
    switch.tip("The latest value. Click to hide or show this series")
}
