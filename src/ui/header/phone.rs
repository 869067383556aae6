//! The header on a phone: the switches over the message, or beside it when held sideways.

use egui::{Align, Layout, TextStyle, Ui, UiBuilder, vec2};

use super::{Answer, Line, Switches, set, show_message, show_name};
use crate::ui::screen::{Screen, Shape};
use crate::ui::widgets::item;
use crate::ui::{theme, widgets};

const SIDEWAYS_SWITCHES_WIDTH: f32 = 300.0;
const GAP: f32 = 5.0;
const ANSWER_WIDTH: f32 = 62.0;

pub(super) fn show(ui: &mut Ui, line: &Line, mut switches: Switches) -> Option<Answer> {
    let whole = ui.max_rect();
    let top = whole.top() + GAP;
    let row = whole.with_min_y(top).with_max_y(top + theme::FINGER);
    let (for_switches, for_message) = match Screen::of(ui).shape {
        Shape::Sideways => {
            let split = whole.right() - SIDEWAYS_SWITCHES_WIDTH;
            (row.with_min_x(split), whole.with_max_x(split - GAP))
        }
        _ => (row, whole.with_min_y(row.bottom())),
    };
    let items = switches.items().map(|(item, _)| item);
    let mut part = ui.new_child(UiBuilder::new().max_rect(for_switches));
    if let Some(index) = widgets::row(&mut part, items) {
        switches.press(index);
    }
    let layout = Layout::right_to_left(Align::Center);
    let mut part = ui.new_child(UiBuilder::new().max_rect(for_message).layout(layout));
    show_line(&mut part, line)
}

/// The scene's name gives way to any message, which needs the whole width.
fn show_line(ui: &mut Ui, line: &Line) -> Option<Answer> {
    let mut answer = None;
    ui.spacing_mut().item_spacing.x = 4.0;
    for (name, tip, meaning) in &line.answers {
        let size = vec2(ANSWER_WIDTH, theme::FINGER);
        if item(*name, *tip).show(ui, size).clicked() {
            answer = Some(meaning.clone());
        }
    }
    let message = ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        if line.is_idle {
            show_name(ui, line.name);
        }
        show_message(ui, set(ui, &line.text, line.color, TextStyle::Small, 2))
    });
    answer.or(message.inner)
}
