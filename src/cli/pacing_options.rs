//! The options for added work and for the display model, which several commands share.

use std::time::Duration;

use anyhow::Result;

use crate::error::InputError;
use crate::pacing::{DisplayModel, MAX_WORK_MS, MOST_QUEUED, Mode, VariableRefresh, Work};

/// A shorter sleep or timer step would only make endless frames.
const LEAST_STEP_MS: f64 = 0.1;

#[derive(clap::Args)]
#[command(next_help_heading = "Added work", about = None, long_about = None)]
pub struct WorkOptions {
    /// Add this much busy work to every frame, or a seeded amount in a range such as 4..20
    #[arg(long, value_name = "MS", value_parser = work_range, allow_hyphen_values = true)]
    work_ms: Option<[Duration; 2]>,
    /// Add this much more to one frame in every --hitch-every
    #[arg(long, value_name = "MS", value_parser = milliseconds, allow_negative_numbers = true)]
    hitch_ms: Option<Duration>,
    /// The frames from one hitch to the next [default: 60]
    #[arg(
        long,
        value_name = "N",
        requires = "hitch_ms",
        allow_negative_numbers = true
    )]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    hitch_every: Option<u32>,
}

impl WorkOptions {
    pub fn work(&self, seed: Option<u64>) -> Work {
        let [least, most] = self.work_ms.unwrap_or_default();
        Work {
            least,
            spread: most - least,
            hitch: self.hitch_ms.unwrap_or_default(),
            hitch_every: self.hitch_every.unwrap_or(Work::default().hitch_every),
            seed: seed.unwrap_or_default(),
        }
    }

    pub fn is_given(&self) -> bool {
        self.work_ms.is_some() || self.hitch_ms.is_some()
    }
}

/// A command that takes these must have an argument with the id `model`, which turns the model on.
#[derive(clap::Args)]
#[command(next_help_heading = "The model", about = None, long_about = None)]
#[group(requires = "model")]
pub struct ModelOptions {
    /// The display's refresh rate [default: 60]
    #[arg(long, value_name = "HZ", value_parser = refresh, allow_negative_numbers = true)]
    refresh: Option<f64>,
    /// A display with variable refresh, such as 48-144
    #[arg(long, value_name = "LOW-HIGH", value_parser = variable_refresh, allow_hyphen_values = true)]
    vrr: Option<VariableRefresh>,
    /// Finished frames that may wait under vsync; Wayland allows none [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(0..=i64::from(MOST_QUEUED)))]
    queue: Option<u32>,
    /// What it costs to draw a frame, besides the added work
    #[arg(long, value_name = "MS", value_parser = milliseconds, allow_negative_numbers = true)]
    draw_ms: Option<Duration>,
    /// What the sleeping loops aim for [default: the scene's tick, in whole milliseconds]
    #[arg(long, value_name = "MS", value_parser = step, allow_negative_numbers = true)]
    sleep_ms: Option<Duration>,
    /// Let sleeps end only at multiples of this, such as Windows' 15.6
    #[arg(long, value_name = "MS", value_parser = milliseconds, allow_negative_numbers = true)]
    timer_ms: Option<Duration>,
    /// Let each wake-up be late by up to this much
    #[arg(long, value_name = "MS", value_parser = milliseconds, allow_negative_numbers = true)]
    jitter_ms: Option<Duration>,
}

impl ModelOptions {
    pub fn model(&self, tick_length: Duration, work: Work) -> Result<DisplayModel> {
        if let Some((hz, VariableRefresh { low, high })) = self.refresh.zip(self.vrr)
            && !(low..=high).contains(&hz)
        {
            let problem = format!("--refresh {hz} is outside --vrr {low}-{high}");
            return Err(InputError::new(problem).into());
        }
        let refresh_hz = self.refresh.or(self.vrr.map(|range| range.high));
        let ideal = DisplayModel::ideal(refresh_hz.unwrap_or(60.0), tick_length);
        Ok(DisplayModel {
            variable: self.vrr,
            queue: self.queue.unwrap_or(ideal.queue),
            work,
            draw: self.draw_ms.unwrap_or_default(),
            sleep: self.sleep_ms,
            timer: self.timer_ms.filter(|timer| !timer.is_zero()),
            jitter: self.jitter_ms.unwrap_or_default(),
            seed: work.seed,
            ..ideal
        })
    }
}

/// Takes `vsync, sleep` as well as `vsync,sleep`.
pub fn mode(text: &str) -> Result<Mode, String> {
    Mode::from_name(text.trim())
        .ok_or_else(|| format!("the modes are {}", Mode::ALL.map(Mode::name).join(", ")))
}

fn milliseconds(text: &str) -> Result<Duration, String> {
    milliseconds_from(0.0, text)
}

fn step(text: &str) -> Result<Duration, String> {
    milliseconds_from(LEAST_STEP_MS, text)
}

fn milliseconds_from(least: f64, text: &str) -> Result<Duration, String> {
    let millis = text.trim().parse().ok();
    let millis = millis.filter(|millis| (least..=MAX_WORK_MS).contains(millis));
    // `abs` turns -0 into 0.
    let time = millis.map(|millis: f64| Duration::from_secs_f64(millis.abs() / 1e3));
    time.ok_or_else(|| format!("expected a number of milliseconds from {least} to {MAX_WORK_MS}"))
}

fn work_range(text: &str) -> Result<[Duration; 2], String> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let end = |text| milliseconds(text).map_err(|error| error + ", or a range such as 4..20");
    // In `4...20`, the second number would be read as .20.
    match [end(least)?, end(most)?] {
        [least, most] if least <= most && !text.contains("...") => Ok([least, most]),
        _ => Err("expected a range of milliseconds with the smaller first, such as 4..20".into()),
    }
}

fn refresh(text: &str) -> Result<f64, String> {
    match text.trim().parse() {
        Ok(hz @ 1.0..=2000.0) => Ok(hz),
        _ => Err("expected a refresh rate from 1 to 2000".into()),
    }
}

fn variable_refresh(text: &str) -> Result<VariableRefresh, String> {
    let ends = text.split_once("..").or(text.split_once(['-', '–']));
    match ends.map(|(low, high)| (refresh(low), refresh(high))) {
        Some((Ok(low), Ok(high))) if low < high => Ok(VariableRefresh { low, high }),
        _ => {
            Err("expected two refresh rates from 1 to 2000, the lower first, such as 48-144".into())
        }
    }
}
