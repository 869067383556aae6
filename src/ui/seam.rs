//! What the window's loop tells the interface, and what the interface asks of it.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::film::{Optics, Rect, Treatment, check_memory};
use crate::frame::{Frame, Line};
use crate::output::record::Format;
use crate::pacing::{LoopReport, Mode, Work};
use crate::render::Camera;
use crate::session::{Command, Kept, Status};
use crate::stress::{Report, Rule, Standing};

pub struct Input<'a> {
    pub frame: &'a Frame,
    pub status: &'a Status,
    pub report: &'a LoopReport,
    /// How far this picture is from the previous tick to the frame's, 0 to 1.
    pub blend: f32,
    pub graphics: Graphics<'a>,
    pub stress: &'a Stress,
    pub export: &'a Export,
    pub kept: &'a Kept,
    pub desktop: Desktop,
    /// Something that went wrong outside the session, shown until the loop drops it.
    pub error: Option<&'a str>,
}

/// How the window stands with the window system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Desktop {
    pub is_full_screen: bool,
    /// Whether a file that is dropped on the window arrives.
    pub takes_drops: bool,
    /// It is a page, which cannot quit, reach paths, run the GPU solver or write an MP4.
    pub is_browser: bool,
}

/// The adapter, and how it drew the last frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Graphics<'a> {
    pub adapter: &'a str,
    pub is_software: bool,
    pub splatted: bool,
    /// Why tiny balls cannot be splatted on this adapter.
    pub quads_only: Option<&'a str>,
}

/// The search for the most balls that hold the rate.
#[derive(Clone, Debug, Default)]
pub enum Stress {
    #[default]
    Idle,
    Running(Standing),
    Done {
        report: Box<Report>,
        /// Once it has been saved: where, or why not.
        saved: Option<Result<String, String>>,
    },
}

/// The latest picture or clip that was asked for.
#[derive(Clone, Debug, Default)]
pub enum Export {
    #[default]
    Idle,
    Running {
        /// Of the file, without its folder.
        name: String,
        /// How much is done, 0 to 1.
        share: f32,
    },
    /// How it ended, in words.
    Done(Result<String, String>),
}

/// A picture or a clip to make.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    /// The name to suggest for the file.
    pub name: String,
    pub format: Format,
    /// `None` is the present alone.
    pub ticks: Option<RangeInclusive<u64>>,
    /// Played time is simulated time over this.
    pub speed: f64,
    pub size: [u32; 2],
    /// A part of `world`. `None` is all of it, at whatever size it had in each tick.
    pub view: Option<Rect>,
    pub world: [f64; 2],
    pub treatment: Treatment,
}

impl Order {
    pub fn optics(&self) -> Result<Optics> {
        /// Trails and arrows are widened in a picture whose longer side has more pixels than this.
        const PLAIN_SIDE: f64 = 800.0;
        check_memory(self.size)?;
        let density = f64::from(self.size[0].max(self.size[1])) / PLAIN_SIDE;
        Ok(Optics::new(self.size, self.view, self.world)?.with_density(density.max(1.0)))
    }
}

pub struct Output {
    pub actions: Vec<Action>,
    /// Where the world is drawn, in logical pixels. Draw it first and the interface over it.
    pub stage: egui::Rect,
    pub camera: Camera,
    /// To be drawn over the world, anywhere on the stage.
    pub arrows: Vec<Line>,
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Session(command)
    }
}

#[derive(Debug)]
pub enum Action {
    Session(Command),
    Quit,
    /// Shows the system's file dialog. The loop answers with the command of the same name.
    Browse(Browse),
    /// Asks where to put a table, with this name as the suggestion, and writes it there.
    SaveCsv {
        name: String,
        text: String,
    },
    /// Asks where to put a picture or a clip, and makes it in the background.
    Export(Box<Order>),
    CancelExport,
    ToggleFullScreen,
    SetPacing(Mode),
    NextPacing,
    SetWork(Work),
    Hitch,
    Compare,
    StopCompare,
    StartStress(Rule),
    SaveStress,
    StopStress,
    /// The loop answers with `Command::SetBackend`.
    UseGpu(bool),
    /// The deliberate fault of showing half-drawn frames.
    Flicker(bool),
    /// The deliberate fault of running the loop on the interface's thread for this long.
    Freeze(Duration),
}

#[derive(Debug)]
pub enum Browse {
    Open,
    /// The scene as it was built.
    SaveBuilt {
        name: String,
    },
    /// The present moment.
    Save {
        name: String,
    },
}
