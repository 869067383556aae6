//! How it works: what the two threads are doing, and three deliberate faults that show why.

use std::time::Duration;

use egui::{Align2, Color32, Context, Rect, Sense, TextStyle, Ui, pos2, vec2};

use crate::pacing::{Activity, Span};
use crate::simulation::Physics;
use crate::ui::question::{Question, Wording};
use crate::ui::screen::Screen;
use crate::ui::widgets::{self, Figure, Sign, Tip};
use crate::ui::{Action, Input, theme};

const FREEZE: Duration = Duration::from_secs(3);
/// How much of the recent past the timeline shows: six ticks of the demo.
const WINDOW: Duration = Duration::from_millis(100);
const LANES: [&str; 2] = ["Simulation", "Render"];
const LANE_HEIGHT: f32 = 20.0;
const LANE_NAME_WIDTH: f32 = 70.0;

const GREY: Color32 = Color32::from_gray(125);

/// Each activity's lane, sign and name.
#[rustfmt::skip]
const ACTIVITIES: [(Activity, usize, Sign, &str); 4] = [
    (Activity::Tick,     0, Sign(Figure::TallBar, theme::ACCENT), "tick"),
    (Activity::HandOver, 0, Sign(Figure::LowBar, theme::WARN),    "hand-over"),
    (Activity::Draw,     1, Sign(Figure::TallBar, theme::GOOD),   "draw"),
    (Activity::Present,  1, Sign(Figure::LowBar, GREY),           "present"),
];

#[derive(Default)]
pub struct LessonsTab {
    flickers: bool,
    /// Comes before the flicker.
    warning: Option<Question>,
    pub half_moved: bool,
    /// When the freeze ends, on egui's clock.
    thaw_at: f64,
}

impl LessonsTab {
    pub fn show(&mut self, ui: &mut Ui, input: &Input, actions: &mut Vec<Action>) {
        let caption = format!("the last {} ms", WINDOW.as_millis());
        widgets::captioned_section(ui, "Two threads", &caption);
        show_timeline(ui, &input.report.timeline);
        widgets::legend(ui, &ACTIVITIES.map(|(_, _, sign, name)| (sign, name)));
        widgets::note(
            ui,
            "One thread ticks and hands over whole frames; the other draws the newest. Neither \
             waits for the other.",
        );

        widgets::section(ui, "Deliberate faults");
        ui.spacing_mut().item_spacing.y = 2.0;
        self.show_flicker(ui, actions);
        widgets::note(ui, "The flicker that double buffering prevents.");
        ui.add_space(4.0);
        ui.add_enabled_ui(input.status.physics == Physics::Cpu, |ui| {
            widgets::checkbox(ui, &mut self.half_moved, "Fault: show half-moved frames")
                .tip("Draw while only some balls have moved. It needs physics on the CPU");
        });
        widgets::note(
            ui,
            "What the lab's lock prevents: some balls are drawn before they have moved.",
        );
        ui.add_space(4.0);
        let mut is_frozen = ui.time() < self.thaw_at;
        let name = "Fault: run the loop on the UI thread";
        let switch =
            widgets::checkbox(ui, &mut is_frozen, name).tip("Freeze the window for a moment");
        if switch.changed() && is_frozen {
            self.thaw_at = ui.time() + FREEZE.as_secs_f64();
            actions.push(Action::Freeze(FREEZE));
        }
        let seconds = FREEZE.as_secs();
        widgets::note(
            ui,
            format!(
                "What the second thread prevents: the window freezes, here for {seconds} seconds."
            ),
        );
    }

    /// What to tell the user about the fault that is on, wherever they are.
    pub fn fault(&self, ctx: &Context) -> Option<&'static str> {
        if ctx.time() < self.thaw_at {
            ctx.request_repaint_after_secs((self.thaw_at - ctx.time()) as f32);
            Some("Deliberate fault: the loop is on the UI thread, so nothing is drawn or answered.")
        } else if self.flickers {
            Some("Deliberate fault: frames are shown half drawn. Esc stops it.")
        } else {
            self.half_moved
                .then_some("Deliberate fault: frames are shown half moved. Esc stops it.")
        }
    }

    /// Ends the faults, or the warning before one. Returns whether there was any.
    pub fn stop_faults(&mut self, actions: &mut Vec<Action>) -> bool {
        self.stop_flicker(actions) | std::mem::take(&mut self.half_moved)
    }

    fn stop_flicker(&mut self, actions: &mut Vec<Action>) -> bool {
        if self.flickers {
            actions.push(Action::Flicker(false));
        }
        std::mem::take(&mut self.flickers) | self.warning.take().is_some()
    }

    fn show_flicker(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let mut is_on = self.flickers;
        let switch = widgets::checkbox(ui, &mut is_on, "Fault: show half-drawn frames")
            .tip("Show frames before all their balls are drawn. The picture flashes");
        if switch.changed() && !self.stop_flicker(actions) {
            self.warning = Some(Question::new(ui, flashing_warning(Screen::of(ui))));
        }
        if let Some(goes_ahead) = self.warning.as_ref().and_then(|warning| warning.show(ui)) {
            (self.flickers, self.warning) = (goes_ahead, None);
            actions.extend(goes_ahead.then_some(Action::Flicker(true)));
        }
    }
}

fn flashing_warning(screen: Screen) -> Wording {
    Wording {
        title: "The picture will flash",
        text: screen.worded(
            "Half-drawn frames flicker quickly, which can trigger seizures in people with \
               photosensitive epilepsy. Esc stops it.",
        ),
        verb: "Start flashing",
    }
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

    // The simulation's lane is known only up to the frame that the last drawing took. Ending there
    // also holds the picture still, as an oscilloscope's trigger does.
    let draws = spans.iter().filter(|span| span.activity == Activity::Draw);
    let now = draws.map(|span| span.end).max().unwrap_or_default();
    let x = |time: Duration| {
        let age = now.saturating_sub(time).div_duration_f32(WINDOW);
        rect.right() - age * lane(0).width()
    };
    for (activity, index, Sign(figure, color), _) in ACTIVITIES {
        let mut track = lane(index).shrink2(vec2(0.0, 3.0));
        if figure == Figure::LowBar {
            track.min.y = track.center().y;
        }
        let painter = painter.with_clip_rect(track);
        for span in spans
            .iter()
            .filter(|span| span.activity == activity && span.start < now)
        {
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
