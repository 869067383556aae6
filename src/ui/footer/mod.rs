//! The bar below the stage: Start, Pause and Reset, the timeline, the figures and the units.

mod phone;

use egui::{Align, Button, Color32, Label, Layout, RichText, Slider, SliderClamping, Ui, vec2};

pub use phone::show_rest;

use super::screen::Screen;
use super::widgets::{Figure, Sign, Tip, item};
use super::workbench::Workbench;
use super::{Action, Input, theme, widgets};
use crate::session::{Command, REWIND_BUDGET_BYTES, Status};
use crate::simulation::Physics;
use crate::units::{System, Units};

/// Kept for the count and the state, so that the timeline does not shift as they change.
const STATE_WIDTH: f32 = 215.0;
const SHORTEST_TIMELINE: f32 = 40.0;
const SHORTCUTS_WIDTH: f32 = 260.0;
/// With less width the timeline takes the place of the state, and the state that of the figures.
const TIMELINE_AND_STATE_WIDTH: f32 = 620.0;

const HOW_TO_PLAY: &str = "Click to add a ball. Drag to throw or stir.";

const SYSTEMS: [(System, &str, &str); 2] = [
    (
        System::Metric,
        "metres",
        "Show metres, seconds, kilograms and joules (U)",
    ),
    (
        System::Pixels,
        "pixels",
        "Show pixels and ticks, as a scene file has them (U)",
    ),
];

/// Of a footer that is `width` wide with its margins.
pub fn height(screen: Screen, width: f32) -> f32 {
    match screen.is_phone() && width < phone::ONE_LINE_WIDTH {
        true => phone::TWO_LINE_HEIGHT,
        false => screen.bars()[1],
    }
}

pub fn show(ui: &mut Ui, input: &Input, workbench: &mut Workbench, actions: &mut Vec<Action>) {
    let status = input.status;
    let screen = Screen::of(ui);
    if screen.is_phone() {
        return phone::show(ui, input, workbench, actions);
    }
    let has_timeline = workbench.has_panel();
    let is_tight = has_timeline && ui.available_width() < TIMELINE_AND_STATE_WIDTH;
    match screen.has_large_targets() {
        true => {
            ui.add_space(4.0);
            ui.spacing_mut().item_spacing.y = 2.0;
        }
        false => ui.add_space(14.0),
    }
    let row = vec2(ui.available_width(), screen.target(theme::BUTTON_HEIGHT));
    ui.allocate_ui_with_layout(row, Layout::left_to_right(Align::Center), |ui| {
        show_transport(ui, status, actions);
        ui.add_space(ui.spacing().item_spacing.x);
        let room = ui.available_width() - if is_tight { 0.0 } else { STATE_WIDTH };
        if has_timeline {
            show_timeline(ui, room, status, actions);
        } else if room >= SHORTCUTS_WIDTH {
            show_shortcuts(ui, status, actions);
        }
        if !is_tight {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                show_state(ui, status);
            });
        }
    });
    let small = |text| RichText::new(text).small().color(theme::MUTED);
    let units = workbench.units(status);
    egui::Sides::new().shrink_left().truncate().show(
        ui,
        |ui| match is_tight {
            true => ui.label(RichText::new(state(status)).small()),
            false => ui.label(small(figures(input))),
        },
        |ui| {
            if has_timeline {
                ui.scope(|ui| show_units(ui, &mut workbench.system));
            }
            ui.label(small(setup(input, units, is_tight)))
                .on_hover_text(input.graphics.adapter)
        },
    );
}

/// In a layout from right to left.
fn show_units(ui: &mut Ui, chosen: &mut System) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for (system, name, tip) in SYSTEMS.into_iter().rev() {
        let button = item(name, tip).chosen(system == *chosen);
        if button.show_small(ui).clicked() {
            *chosen = system;
        }
    }
}

/// Start, Pause and Reset, with their tooltips.
fn transport(status: &Status) -> [(Button<'static>, &'static str, Command); 3] {
    let mut start = Button::new("Start");
    if !status.running {
        start = Button::new(RichText::new("Start").color(Color32::WHITE)).fill(theme::CHOSEN);
    }
    [
        (start, "Run the scene (Space)", Command::Start),
        (Button::new("Pause"), "Stop time (Space)", Command::Pause),
        (
            Button::new("Reset"),
            "Go back to the start (R)",
            Command::Reset,
        ),
    ]
}

fn show_transport(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    // Start and Pause stay enabled: the status may be a moment behind, and a click must not be lost.
    for (button, tip, command) in transport(status) {
        let response = widgets::bar_button(ui, 72.0, button);
        if response.tip(tip).clicked() {
            actions.push(command.into());
        }
    }
}

/// Says how to add balls until some are added, and then how to be rid of them.
fn show_shortcuts(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    if status.added == 0 {
        widgets::advice(ui, HOW_TO_PLAY);
        return;
    }
    for (button, command) in clearing(status) {
        if button.show(ui, vec2(100.0, theme::BUTTON_HEIGHT)).clicked() {
            actions.push(command.into());
        }
    }
}

pub fn clearing(status: &Status) -> [(widgets::Item<'static>, Command); 2] {
    let added = item("Clear added", "Remove the balls that clicks added");
    let all = item("Clear all", "Remove every ball");
    [
        (added.enabled(status.added > 0), Command::ClearAdded),
        (all.enabled(status.count > 0), Command::ClearAll),
    ]
}

fn show_timeline(ui: &mut Ui, room: f32, status: &Status, actions: &mut Vec<Action>) {
    let size = vec2(Screen::of(ui).target(28.0), theme::BUTTON_HEIGHT);
    let gap = ui.spacing().item_spacing.x;
    let width = room - 2.0 * (size.x + gap);
    if width < SHORTEST_TIMELINE {
        return;
    }
    let range = status.timeline.clone().unwrap_or(status.tick..=status.tick);
    let mut step = |ui: &mut Ui, sign, name, enabled, command: Command| {
        let button = widgets::sized_button(ui, size, enabled, Button::new(sign));
        if button.accessible_name(name).tip(name).clicked() {
            actions.push(command.into());
        }
    };
    let can_go_back = status.tick > *range.start();
    step(ui, "◀", "One tick back", can_go_back, Command::StepBack);

    let mut tick = status.tick;
    let budget = REWIND_BUDGET_BYTES >> 20;
    ui.spacing_mut().slider_width = width - gap;
    let can_seek = range.start() < range.end();
    // With nothing recorded, the handle still belongs at the present end.
    let first = (*range.start()).min(range.end().saturating_sub(1));
    let slider = Slider::new(&mut tick, first..=(*range.end()).max(1))
        .show_value(false)
        .smart_aim(false)
        .clamping(SliderClamping::Edits);
    let slider = ui
        .add_enabled(can_seek, slider)
        .accessible_name("Timeline")
        .on_hover_text(format!(
            "Rewind: the last ten minutes, or what fits in {budget} MiB"
        ))
        .on_disabled_hover_text(match status.timeline {
            Some(_) => "Nothing to rewind yet".to_owned(),
            None => format!("A copy of this scene would not fit in the {budget} MiB for rewinding"),
        });
    step(ui, "▶", "One tick", true, Command::Step);
    if slider.changed() {
        actions.push(Command::Seek(tick).into());
    }
}

fn show_state(ui: &mut Ui, status: &Status) {
    ui.add(Label::new(state(status)).truncate());
    let sign = match status.running {
        true => Sign(Figure::Disc, theme::GOOD),
        false => Sign(Figure::Square, theme::MUTED),
    };
    let (_, place) = ui.allocate_space(vec2(8.0, 8.0));
    sign.paint(ui.painter(), place.center());
}

fn state(status: &Status) -> String {
    let state = if status.running { "Running" } else { "Paused" };
    format!("Balls: {} | {state}", widgets::grouped(status.count))
}

fn figures(Input { status, report, .. }: &Input) -> String {
    let mut parts = vec![
        format!("{:.0} FPS", report.fps),
        format!("{:.0} ticks/s", report.ticks_per_s),
    ];
    // Costs are not known until the scene has run.
    if report.frame_ms > 0.0 {
        // The simulation thread only hands a GPU its work, and waits when it is too far ahead.
        let tick = match status.physics {
            Physics::Cpu => "tick",
            Physics::Gpu => "tick (host)",
        };
        parts.push(format!("{tick} {:.2} ms", report.tick_ms));
        parts.push(format!("frame {:.2} ms", report.frame_ms));
        parts.extend(report.gpu_ms.map(|ms| format!("GPU {ms:.2} ms")));
    }
    let speed = widgets::number(status.speed);
    if speed != "1" {
        parts.push(format!("speed {speed}×"));
    }
    parts.join("  ·  ")
}

fn setup(input: &Input, units: Units, is_tight: bool) -> String {
    let Input { status, report, .. } = input;
    let time = format!("t = {}", widgets::time(units, status.tick));
    if is_tight {
        return time;
    }
    // A page has no say in how it presents.
    let pacing = match input.desktop.is_browser {
        true => report.mode.to_string(),
        false => format!("{} ({})", report.mode, report.present_mode),
    };
    let mut parts = vec![time, pacing];
    if input.graphics.is_software {
        parts.push("software GPU".to_owned());
    }
    parts.join("  ·  ")
}
