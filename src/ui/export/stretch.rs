//! The part of the timeline that a clip shows, and how fast.

use std::ops::RangeInclusive;

use egui::{DragValue, Ui};

use super::field;
use crate::session::Status;
use crate::ui::widgets;

/// Until the user chooses, a clip shows at most this much of the run.
const DEFAULT_SECONDS: f64 = 10.0;
const SPEEDS: RangeInclusive<f64> = 0.01..=100.0;

/// What the user has not chosen follows the window.
#[derive(Default)]
pub struct Stretch {
    /// The serial of the scene that they were chosen for.
    scene: u64,
    first: Option<u64>,
    last: Option<u64>,
    speed: Option<f64>,
}

impl Stretch {
    pub fn ticks(&self, status: &Status) -> RangeInclusive<u64> {
        let (start, end) = held(status).into_inner();
        let last = self.last.unwrap_or(end).clamp(start, end);
        let usual =
            last.saturating_sub((DEFAULT_SECONDS * status.scene.ticks_per_s).round() as u64);
        self.first.unwrap_or(usual).clamp(start, last)..=last
    }

    pub fn speed(&self, status: &Status) -> f64 {
        self.speed.unwrap_or(status.speed)
    }

    /// Returns why there can be no clip, if so.
    pub fn show(&mut self, ui: &mut Ui, status: &Status) -> Option<&'static str> {
        if self.scene != status.scene.serial {
            *self = Self {
                scene: status.scene.serial,
                ..Self::default()
            };
        }
        let (first, last) = self.ticks(status).into_inner();
        let mut speed = self.speed(status);
        let seconds = (last - first) as f64 / status.scene.ticks_per_s / speed;
        widgets::captioned_section(ui, "Clip", &format!("plays for {seconds:.1} s"));

        if let Some(first) = end(ui, status, ("From tick", "Start here"), first) {
            self.first = Some(first);
            self.last.take_if(|last| *last < first);
        }
        if let Some(last) = end(ui, status, ("To tick", "End here"), last) {
            self.last = Some(last);
            self.first.take_if(|first| *first > last);
        }
        let value = DragValue::new(&mut speed).range(SPEEDS).speed(0.01);
        let value = ui.horizontal(|ui| field(ui, "Speed", value.suffix("×")));
        let tip = "Under 1 is slow motion, drawn between the ticks, and over 1 is fast motion";
        if value.inner.on_hover_text(tip).changed() {
            self.speed = Some(speed);
        }

        match &status.timeline {
            None => Some("This scene is too large for the timeline, which a clip is cut from."),
            Some(held) if held.start() == held.end() => {
                Some("Run the scene first, to have ticks to replay.")
            }
            Some(_) => (first == last).then_some("A clip must end after it starts."),
        }
    }
}

fn held(status: &Status) -> RangeInclusive<u64> {
    (status.timeline.clone()).unwrap_or(status.tick..=status.tick)
}

/// One end of the stretch: a number, and a button that takes the tick on show. Returns a new tick.
fn end(ui: &mut Ui, status: &Status, (name, verb): (&str, &str), mut tick: u64) -> Option<u64> {
    let held = held(status);
    let tip = format!(
        "The timeline holds ticks {} to {}",
        held.start(),
        held.end()
    );
    let row = ui.horizontal(|ui| {
        let value = field(ui, name, DragValue::new(&mut tick).range(held));
        let is_changed = value.on_hover_text(tip).changed();
        let here = widgets::wide(
            ui,
            verb,
            "Take the tick on show. Drag the timeline to find it",
        );
        (here.then_some(status.tick)).or(is_changed.then_some(tick))
    });
    row.inner
}
