//! The controls with which a reader makes the model into their own loop and display.

use std::time::Duration;

use egui::{Slider, Ui};

use super::widgets::{self, Tip};
use super::work::{self, time_slider};
use crate::pacing::{DisplayModel, VariableRefresh};

/// Windows' default timer, and the coarsest in common use.
const COARSEST_TIMER_MS: f64 = 15.6;
const LEAST_HZ: f64 = 24.0;
const USUAL_VARIABLE_LOW: f64 = 48.0;

/// The display, and the system's timers.
pub fn show_display(ui: &mut Ui, model: &mut DisplayModel) {
    let slider = Slider::new(&mut model.refresh_hz, LEAST_HZ..=240.0).suffix(" Hz");
    widgets::slider(ui, "Model refresh rate", slider.fixed_decimals(0))
        .tip("Of the modelled display");

    let mut timer = model.timer.unwrap_or_default();
    time_slider(
        ui,
        "Timer granularity",
        "A sleep ends only on a multiple of this",
        &mut timer,
        0.0..=COARSEST_TIMER_MS,
    );
    model.timer = Some(timer).filter(|timer| !timer.is_zero());

    let slider = Slider::new(&mut model.queue, 0..=3);
    widgets::slider(ui, "Frames that may wait under vsync", slider)
        .tip("A longer queue hides hitches, and adds latency");
    time_slider(
        ui,
        "Wake-ups are late by up to",
        "How unevenly the system wakes a sleeping loop",
        &mut model.jitter,
        0.0..=8.0,
    );

    let high = model.refresh_hz;
    let mut is_variable = model.variable.is_some();
    let low = USUAL_VARIABLE_LOW.min((high / 2.0).round());
    ui.add_space(8.0);
    let name = format!("Variable refresh, {low} to {high:.0} Hz");
    widgets::checkbox(ui, &mut is_variable, &name)
        .tip("The display waits for each frame, within this range");
    model.variable = is_variable.then_some(VariableRefresh { low, high });
}

pub fn show_loop(ui: &mut Ui, model: &mut DisplayModel) {
    work::show_least(ui, "Model work", &mut model.work);
    let whole = Duration::from_millis(model.tick_length.as_millis() as u64);
    let mut sleep = model.sleep.unwrap_or(whole);
    if time_slider(
        ui,
        "Sleep target",
        "The frame time that the sleeping loops aim for",
        &mut sleep,
        1.0..=50.0,
    ) {
        model.sleep = Some(sleep);
    }
    work::show_spread(ui, &mut model.work);
    work::show_hitch(ui, &mut model.work);
    work::show_hitch_every(ui, &mut model.work);
}
