//! How it works: what the two threads are doing, and three deliberate faults that show why.

use std::time::Duration;

use egui::{Align2, Button, Checkbox, Color32, Id, Modal, Rect, Sense, TextStyle, Ui, pos2, vec2};

use crate::pacing::{Activity, Span};
use crate::simulation::Physics;
use crate::ui::{Action, Input, theme, widgets};

const FREEZE: Duration = Duration::from_secs(3);
/// How much of the recent past the timeline shows: six ticks of the demo.
const WINDOW: Duration = Duration::from_millis(100);
const LANES: [&str; 2] = ["Simulation", "Render"];
const LANE_HEIGHT: f32 = 20.0;
const LANE_NAME_WIDTH: f32 = 70.0;

/// Each activity's lane, colour and name.
const ACTIVITIES: [(Activity, usize, Color32, &str); 4] = [
    (Activity::Tick, 0, theme::ACCENT, "tick"),
    (Activity::HandOver, 0, theme::WARN, "hand-over"),
    (Activity::Draw, 1, theme::GOOD, "draw"),
    (Activity::Present, 1, Color32::from_gray(125), "present"),
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Flicker {
    #[default]
    Off,
    Warning,
    On,
}

#[derive(Default)]
pub struct LessonsTab {
    flicker: Flicker,
    pub half_moved: bool,
}

impl LessonsTab {
    pub fn show(&mut self, ui: &mut Ui, input: &Input, actions: &mut Vec<Action>) {
        widgets::section(ui, "Two threads");
        show_timeline(ui, &input.report.timeline);
        widgets::legend(ui, &ACTIVITIES.map(|(_, _, color, name)| (color, name)));
        widgets::note(
            ui,
            format!(
                "The last {} ms. One thread ticks and hands over whole frames; the other draws \
                 the newest. Neither waits for the other.",
                WINDOW.as_millis()
            ),
        );

        widgets::section(ui, "Deliberate faults");
        ui.spacing_mut().item_spacing.y = 2.0;
        self.show_flicker(ui, actions);
        widgets::note(ui, "The flicker that double buffering prevents.");
        ui.add_space(4.0);
        let half_moved = Checkbox::new(&mut self.half_moved, "Fault: show half-moved frames");
        ui.add_enabled(input.status.physics == Physics::Cpu, half_moved)
            .on_disabled_hover_text("Needs physics on the CPU");
        widgets::note(
            ui,
            "What the lab's lock prevents: some balls are drawn before they have moved.",
        );
        ui.add_space(8.0);
        let freeze = Button::new("Fault: run the loop on the UI thread");
        if widgets::button_row(ui, [(true, freeze)].into_iter()).is_some() {
            actions.push(Action::Freeze(FREEZE));
        }
        ui.add_space(2.0);
        let seconds = FREEZE.as_secs();
        widgets::note(ui, format!("The window freezes for {seconds} seconds."));
    }

    pub fn stop_flicker(&mut self, actions: &mut Vec<Action>) -> bool {
        if self.flicker == Flicker::On {
            actions.push(Action::Flicker(false));
        }
        std::mem::take(&mut self.flicker) != Flicker::Off
    }

    fn show_flicker(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let mut is_on = self.flicker == Flicker::On;
        let switch = ui.checkbox(&mut is_on, "Fault: show half-drawn frames");
        if switch.changed() && !self.stop_flicker(actions) {
            self.flicker = Flicker::Warning;
        }
        if self.flicker != Flicker::Warning {
            return;
        }
        let warning = Modal::new(Id::unique("flashing"))
            .frame(widgets::dialog_frame(ui))
            .show(ui, ask_about_flashing);
        if warning.inner == Some(true) {
            self.flicker = Flicker::On;
            actions.push(Action::Flicker(true));
        } else if warning.inner.is_some() || warning.should_close() {
            self.flicker = Flicker::Off;
        }
    }
}

fn ask_about_flashing(ui: &mut Ui) -> Option<bool> {
    ui.set_width(300.0);
    ui.heading("The picture will flash");
    ui.label(
        "Half-drawn frames flicker quickly, which can trigger seizures in people with \
         photosensitive epilepsy. Esc stops it.",
    );
    ui.add_space(8.0);
    let buttons = ["Cancel", "Start flashing"].map(|name| (true, Button::new(name)));
    widgets::button_row(ui, buttons.into_iter()).map(|index| index == 1)
}

fn show_timeline(ui: &mut Ui, spans: &[Span]) {
    const PITCH: f32 = LANE_HEIGHT + 4.0;
    let size = vec2(ui.available_width(), PITCH + LANE_HEIGHT);
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    let lane = |index: usize| {
        let corner = rect.min + vec2(LANE_NAME_WIDTH, index as f32 * PITCH);
        Rect::from_min_max(corner, pos2(rect.right(), corner.y + LANE_HEIGHT))
    };
    let (painter, font) = (ui.painter(), TextStyle::Small.resolve(ui.style()));
    for (index, name) in LANES.into_iter().enumerate() {
        let left = pos2(rect.left(), lane(index).center().y);
        painter.text(left, Align2::LEFT_CENTER, name, font.clone(), theme::TEXT);
        painter.rect_filled(lane(index), 3.0, theme::WELL);
    }

    let now = spans.iter().map(|span| span.end).max().unwrap_or_default();
    let x = |time: Duration| {
        let age = now.saturating_sub(time).div_duration_f32(WINDOW);
        rect.right() - age * lane(0).width()
    };
    for (activity, index, color, _) in ACTIVITIES {
        let track = lane(index).shrink2(vec2(0.0, 3.0));
        let painter = painter.with_clip_rect(track);
        for span in spans.iter().filter(|span| span.activity == activity) {
            // A tick of three balls lasts microseconds. Widening it leftwards and the hand-over
            // rightwards keeps both in sight.
            let (start, end) = (x(span.start), x(span.end));
            let across = match activity {
                Activity::Tick | Activity::Draw => start.min(end - 2.0)..=end,
                Activity::HandOver | Activity::Present => start..=end.max(start + 2.0),
            };
            painter.rect_filled(Rect::from_x_y_ranges(across, track.y_range()), 0.0, color);
        }
    }
}
