//! The seven pacing policies, and the ways a display can take frames.

use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::system::IN_BROWSER;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// Wait for the display; fixed ticks, interpolated
    #[default]
    Vsync,
    /// One tick a frame, then sleep what is left of the tick, in whole milliseconds
    Sleep,
    /// One tick a frame, then sleep the whole tick length
    FixedSleep,
    /// One tick for each firing of a periodic timer
    Timer,
    /// Sleep and then spin until an absolute deadline; fixed ticks, interpolated
    Deadline,
    /// Draw as fast as possible; fixed ticks, interpolated
    Uncapped,
    /// Vsync that starts each frame as late as it safely can
    LowLatency,
}

impl Mode {
    pub const ALL: [Self; 7] = [
        Self::Vsync,
        Self::Sleep,
        Self::FixedSleep,
        Self::Timer,
        Self::Deadline,
        Self::Uncapped,
        Self::LowLatency,
    ];

    /// By kind, and in the order that the V key follows.
    pub const FAMILIES: [&'static [Self]; 3] = [
        &[Self::Vsync, Self::LowLatency],
        &[Self::Sleep, Self::FixedSleep, Self::Timer],
        &[Self::Deadline, Self::Uncapped],
    ];

    /// As on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vsync => "vsync",
            Self::Sleep => "sleep",
            Self::FixedSleep => "fixed-sleep",
            Self::Timer => "timer",
            Self::Deadline => "deadline",
            Self::Uncapped => "uncapped",
            Self::LowLatency => "low-latency",
        }
    }

    /// As the window shows it: in a browser, by the call that does it.
    pub fn label(self) -> &'static str {
        match self {
            Self::Vsync if IN_BROWSER => "rAF",
            Self::Sleep if IN_BROWSER => "setTimeout",
            Self::FixedSleep if IN_BROWSER => "fixed timeout",
            Self::Timer if IN_BROWSER => "setInterval",
            _ => self.name(),
        }
    }

    /// A browser takes a frame as its callback returns, so a page cannot begin one later.
    pub fn is_offered(self) -> bool {
        !(IN_BROWSER && self == Self::LowLatency)
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::from_str(name, true).ok()
    }

    /// What the mode does and what follows from it, for someone watching.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Vsync if IN_BROWSER => {
                "requestAnimationFrame, or rAF, is the web's vsync: the browser calls once for \
                 each refresh, and the page draws where the balls will be."
            }
            Self::Sleep if IN_BROWSER => {
                "Ticks, draws, and sets a timeout for what is left of the tick in whole \
                 milliseconds. 1/60 s becomes 16 ms, so it drifts."
            }
            Self::FixedSleep if IN_BROWSER => {
                "Ticks, draws, and sets a timeout of a whole tick however long the work took. Any \
                 work slows the animation."
            }
            Self::Vsync => {
                "Waits for the display, and draws where the balls will be when the frame is shown. \
                 Every refresh gets one new frame."
            }
            Self::LowLatency => {
                "Like vsync, but begins each frame as late as recent ones allow. Input is fresher, \
                 and a slow frame misses its refresh."
            }
            Self::Sleep => {
                "Ticks, draws, and sleeps what is left of the tick in whole milliseconds. 1/60 s \
                 becomes 16 ms, so it drifts against the display."
            }
            Self::FixedSleep => {
                "Ticks, draws, and sleeps a whole tick however long the work took. Any work slows \
                 the animation."
            }
            Self::Timer => {
                "Ticks and draws when a timer of whole milliseconds fires. Late firings merge, so \
                 lost time is never made up."
            }
            Self::Deadline => {
                "Sleeps and then spins until an exact deadline, one refresh after the last. The \
                 rate is right, but not tied to the display."
            }
            Self::Uncapped => {
                "Draws as fast as it can. The display shows the newest frame and the rest are \
                 wasted."
            }
        }
    }

    /// The mode that the V key leads to.
    pub fn next(self) -> Self {
        let cycle = Self::FAMILIES.into_iter().flatten().copied();
        let mut after = cycle.skip_while(|&mode| mode != self).skip(1);
        after.find(|mode| mode.is_offered()).unwrap_or_default()
    }

    /// Whether it presents with Fifo, and draws each frame for the refresh that will show it.
    pub fn waits_for_display(self) -> bool {
        matches!(self, Self::Vsync | Self::LowLatency)
    }

    /// Whether ticks are fixed and the render thread paces frames between them. Otherwise the
    /// simulation thread paces both, one tick a frame.
    pub fn interpolates(self) -> bool {
        !matches!(self, Self::Sleep | Self::FixedSleep | Self::Timer)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.label())
    }
}

/// How finished frames reach the display.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum PresentMode {
    /// In order, one at each refresh.
    #[default]
    Fifo,
    /// The newest at each refresh.
    Mailbox,
    /// At once, even part of the way down the screen.
    Immediate,
}

impl fmt::Display for PresentMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}"))
    }
}
