//! The footer on a phone. What it has no room for is at the end of the workbench's tabs.

use egui::{Align, Label, Layout, RichText, Ui, UiBuilder};

use super::{HOW_TO_PLAY, SYSTEMS, clearing, figures, setup, show_timeline, state, transport};
use crate::ui::screen::Screen;
use crate::ui::widgets::{self, Tip};
use crate::ui::workbench::Workbench;
use crate::ui::{Action, Input, theme};
use crate::units::{System, Units};

/// A narrower footer has its figures under the buttons.
pub const ONE_LINE_WIDTH: f32 = 540.0;
pub const TWO_LINE_HEIGHT: f32 = 64.0;
const FIGURES_WIDTH: f32 = 170.0;
const BUTTON_WIDTH: f32 = 60.0;
const GAP: f32 = 5.0;

pub fn show(ui: &mut Ui, input: &Input, workbench: &Workbench, actions: &mut Vec<Action>) {
    let (status, whole) = (input.status, ui.max_rect());
    let top = whole.top() + GAP;
    let row = whole.with_min_y(top).with_max_y(top + theme::FINGER);
    let is_one_line = whole.height() < TWO_LINE_HEIGHT;
    let split = whole.right() - FIGURES_WIDTH;
    let (for_controls, for_figures) = match is_one_line {
        true => (row.with_max_x(split), row.with_min_x(split)),
        false => (row, whole.with_min_y(row.bottom())),
    };
    let across = UiBuilder::new().layout(Layout::left_to_right(Align::Center));
    let mut part = ui.new_child(across.max_rect(for_controls));
    show_controls(&mut part, input, workbench, actions);

    let time = widgets::time(workbench.units(status), status.tick);
    let clock = format!("{:.0} FPS  ·  t = {time}", input.report.fps);
    let texts = [(state(status), theme::TEXT), (clock, theme::MUTED)];
    let places = match is_one_line {
        true => for_figures.split_top_bottom_at_fraction(0.5),
        false => for_figures.split_left_right_at_fraction(0.54),
    };
    for (index, (text, color)) in texts.into_iter().enumerate() {
        let layout = match is_one_line || index == 1 {
            true => Layout::right_to_left(Align::Center),
            false => Layout::left_to_right(Align::Center),
        };
        let place = UiBuilder::new().max_rect([places.0, places.1][index]);
        let label = Label::new(RichText::new(text).small().color(color));
        ui.new_child(place.layout(layout)).add(label.truncate());
    }
}

/// Start and Pause take turns in one place.
fn show_controls(ui: &mut Ui, input: &Input, workbench: &Workbench, actions: &mut Vec<Action>) {
    let status = input.status;
    ui.spacing_mut().item_spacing.x = 4.0;
    let [start, pause, reset] = transport(status);
    for (button, tip, command) in [if status.running { pause } else { start }, reset] {
        let button = widgets::bar_button(ui, BUTTON_WIDTH, button);
        actions.extend(button.tip(tip).clicked().then(|| command.into()));
    }
    if workbench.has_panel() {
        show_timeline(ui, ui.available_width(), status, actions);
    } else if status.added > 0 {
        let [(added, clear_added), (all, clear_all)] = clearing(status);
        let command = |index| if index == 0 { clear_added } else { clear_all };
        actions.extend(widgets::row(ui, [added, all]).map(|index| command(index).into()));
    } else if !workbench.editor.has_the_pointer() {
        ui.add_space(GAP);
        let advice = Screen::of(ui).worded(HOW_TO_PLAY).replace(". ", ".\n");
        widgets::note(ui, advice);
    }
}

/// The units, and the costs of a tick and a frame.
pub fn show_rest(ui: &mut Ui, input: &Input, units: Units, chosen: &mut System) {
    widgets::section(ui, "Units and figures");
    *chosen = widgets::options(ui, *chosen, &SYSTEMS).unwrap_or(*chosen);
    widgets::note(ui, figures(input));
    widgets::note(ui, setup(input, units, false));
}
