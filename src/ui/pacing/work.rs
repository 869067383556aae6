//! The sliders for added work, which the window and the model share.

use std::ops::RangeInclusive;
use std::time::Duration;

use egui::{Slider, Ui};

use super::widgets::{self, Tip};
use crate::pacing::Work;
use crate::pacing::clock::millis;

const MOST_WORK_MS: f64 = 50.0;
const MOST_HITCH_MS: f64 = 200.0;

pub fn show_least(ui: &mut Ui, label: &str, work: &mut Work) {
    let tip = "Time that every frame wastes, as a heavier program would";
    time_slider(ui, label, tip, &mut work.least, 0.0..=MOST_WORK_MS);
}

pub fn show_spread(ui: &mut Ui, work: &mut Work) {
    let label = "More work at random, up to";
    let tip = "Each frame wastes a different share of this";
    time_slider(ui, label, tip, &mut work.spread, 0.0..=MOST_WORK_MS);
}

pub fn show_hitch(ui: &mut Ui, work: &mut Work) {
    time_slider(
        ui,
        "A regular hitch of",
        "Time that one frame in many wastes, as a garbage collector would",
        &mut work.hitch,
        0.0..=MOST_HITCH_MS,
    );
}

pub fn show_hitch_every(ui: &mut Ui, work: &mut Work) {
    let slider = Slider::new(&mut work.hitch_every, 2..=240).suffix(" frames");
    ui.add_enabled_ui(!work.hitch.is_zero(), |ui| {
        widgets::slider(ui, "That hitch comes every", slider)
            .tip("Frames from one hitch to the next");
    });
}

/// Returns whether the time was changed.
pub fn time_slider(
    ui: &mut Ui,
    label: &str,
    tip: &str,
    time: &mut Duration,
    range_ms: RangeInclusive<f64>,
) -> bool {
    let mut ms = millis(*time);
    let slider = Slider::new(&mut ms, range_ms).suffix(" ms");
    let is_changed = widgets::slider(ui, label, slider.fixed_decimals(1))
        .tip(tip)
        .changed();
    if let Some(new) = Duration::try_from_secs_f64(ms / 1e3)
        .ok()
        .filter(|_| is_changed)
    {
        *time = new;
    }
    is_changed
}
