//! What the window knows of its two loops, for the overlay and the panels.

use std::rc::Rc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Comparison, Mode, PresentMode, Work};

/// Rates and costs are means over about the last second. Rates are zero while paused.
#[derive(Clone, Debug, Default)]
pub struct LoopReport {
    pub mode: Mode,
    /// The one really in use.
    pub present_mode: PresentMode,
    /// The surface offers nothing but Fifo, so every mode waits for the display.
    pub only_fifo: bool,
    /// As the system reports it.
    pub refresh_hz: Option<f64>,
    /// The rate of the grid that the display has been found to keep.
    pub true_hz: Option<f64>,
    /// How many finished frames may wait under `vsync` while the next is drawn.
    pub queue: u32,
    /// Whether presenting holds the loop to the display's rate; `None` while that cannot be told.
    pub vsync_effective: Option<bool>,
    pub work: Work,

    /// Frames divided by elapsed time.
    pub fps: f64,
    pub ticks_per_s: f64,
    pub tick_ms: f64,
    /// Writing a frame for the hand-over.
    pub publish_ms: f64,
    /// The render thread's work on a frame, without its waits for the display.
    pub frame_ms: f64,
    /// From timestamps, where the adapter has them.
    pub gpu_ms: Option<f64>,
    /// Physics cannot keep up, so time runs slow.
    pub slowed: bool,

    /// Between recent presents, oldest first.
    pub intervals_ms: Vec<f64>,
    /// Over `intervals_ms`.
    pub low_1pct_fps: f64,
    /// The standard deviation of `intervals_ms`.
    pub jitter_ms: f64,
    /// Of the whole process; 100 is one core.
    pub cpu_pct: Option<f64>,

    /// Over the frames of `intervals_ms`; `None` where no display keeps time.
    pub on_display: Option<OnDisplay>,
    /// Which of those frames went wrong, by how many newer ones there are.
    pub faults: Vec<(usize, Fault)>,

    /// What both threads did lately, in no particular order. It stands still while paused.
    pub timeline: Vec<Span>,

    /// The scene's.
    pub tick_length: Duration,
    pub comparing: Comparing,
}

/// What the display made of the recent frames.
#[derive(Clone, Copy, Debug)]
pub struct OnDisplay {
    pub is_estimated: bool,
    /// The rms animation error.
    pub error_ms: f64,
    pub repeated_per_s: f64,
    pub skipped_per_s: f64,
    pub latency_ms: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The frame before it was shown more than once.
    AfterRepeat,
    Skipped,
}

/// The comparison that the panel's button starts.
#[derive(Clone, Debug, Default)]
pub enum Comparing {
    #[default]
    Idle,
    /// The share that is done.
    Running(f32),
    Done(Rc<Comparison>),
}

/// One thing that a thread did. Times count from the program's start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub activity: Activity,
    pub start: Duration,
    pub end: Duration,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Activity {
    /// On the simulation thread, with any work added there.
    #[default]
    Tick,
    /// On the simulation thread.
    HandOver,
    /// On the render thread, with any work added there.
    Draw,
    /// On the render thread: giving the display an image, or waiting for a free one.
    Present,
}
