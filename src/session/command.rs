//! What the user can ask of a session.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Build;
use super::FilmRequest;
use crate::output::drafts::Draft;
use crate::scene::Rules;
use crate::simulation::Backend;
use crate::solver::Laws;
use crate::units::System;

/// Positions, distances and velocities are in world pixels and ticks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Command {
    Start,
    Pause,
    Toggle,
    /// Goes back to the scene as it was built, and pauses.
    Reset,
    /// Pauses and advances one tick.
    Step,
    StepBack,
    /// Runs until the selected ball hits something, and pauses there.
    RunToHit,
    /// Pauses at this tick, or at the nearest that the timeline holds.
    Seek(u64),
    /// Simulated time over wall time.
    SetSpeed(f64),

    /// Opens a built-in scene by name, or a file by path.
    Open(String),
    /// Opens the scene in a link, or in its fragment.
    OpenLink(String),
    /// Puts a link to the scene in the status.
    Share,
    /// Takes it out again, so that it is not sent with every frame.
    LinkTaken,
    /// Opens an empty scene, and pauses.
    New,
    /// Saves the scene as it was built.
    SaveBuilt(PathBuf),
    /// Saves the present moment, ball by ball.
    Save(PathBuf),
    /// Takes up unsaved work that was kept, and pauses.
    Restore(Draft),
    /// Shows good news from outside the session as its notice.
    Announce(String),
    /// Declines the unsaved work that is on offer.
    DismissOffer,
    /// Shows a problem from outside the session as its notice.
    Report(String),
    /// The size of the stage in logical pixels, for a world that follows the window.
    Resize([f64; 2]),

    SetLaws(Laws),
    SetRules(Rules),
    SetBackend(Backend),
    /// Starts the scene again with this many balls.
    SetCount(usize),
    DoubleCount,
    HalveCount,
    ClearAdded,
    ClearAll,
    /// Multiplies the temperature by this.
    Heat(f64),

    Build(Build),
    /// Adds a ball of random velocity and colour.
    Add([f64; 2]),
    /// Selects a ball by its id.
    Select(Option<usize>),
    /// Selects the ball with the next id that is in use, going round at the end.
    SelectNext,
    SelectPrevious,
    /// Puts the hand down, on the ball within `slack` of the point if there is one.
    Press {
        at: [f64; 2],
        slack: f64,
    },
    /// Moves the hand, which carries its ball or else stirs those within `reach`.
    Drag {
        to: [f64; 2],
        reach: f64,
    },
    /// Lifts the hand. A carried ball leaves with this velocity. A hand that never moved has
    /// clicked: it selects its ball, or else adds one.
    Release([f64; 2]),

    Show(Overlays),
    /// Last, because serde misnumbers the variants after one that it skips.
    #[serde(skip)]
    Film(FilmRequest),
}

impl Command {
    /// Whether dropping it unheard as the window closes would lose something of the user's.
    pub fn is_work(&self) -> bool {
        use Command::*;
        matches!(
            self,
            Save(_)
                | SaveBuilt(_)
                | Build(_)
                | Heat(_)
                | DismissOffer
                | SetLaws(_)
                | SetRules(_)
                | Add(_)
                | Drag { .. }
                | Release(_)
        )
    }

    /// Whether carrying out `next` straight afterwards leaves no trace of this one, as with the
    /// values that a slider passes through.
    pub(super) fn is_superseded_by(&self, next: &Self) -> bool {
        use Command::*;
        matches!(
            (self, next),
            (Seek(_), Seek(_))
                | (Resize(_), Resize(_))
                | (SetLaws(_), SetLaws(_))
                | (SetCount(_), SetCount(_))
                | (Drag { .. }, Drag { .. })
        )
    }
}

/// What is worked out beyond the balls themselves. Each costs nothing while it is off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overlays {
    /// Velocity arrows, for the balls between these two corners.
    pub arrows: Option<[[f64; 2]; 2]>,
    pub trails: bool,
    /// `None` leaves it to the scene.
    pub color_by_speed: Option<bool>,
    /// The totals, their history and the speed histogram.
    pub measurements: bool,
    /// The selection and the history, for the editor.
    pub editor: bool,
    /// Frequent checkpoints, for the timeline.
    pub timeline: bool,
    /// The deliberate fault: frames in which only some balls have moved.
    pub half_moved: bool,
    /// The units of the gauges' labels.
    pub system: System,
}

/// A command is printed when a test fails, and a device has nothing to print.
impl std::fmt::Debug for Backend {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Cpu => "Cpu",
            Self::Gpu(_) => "Gpu",
        })
    }
}
