//! The editor's controls: tools above the stage, handles on it, and a form for what is selected.
//!
//! The session holds the selection and carries out each stroke. This module only reports the
//! pointer, and draws what the status tells.

mod canvas;
mod entry;
pub(super) mod fields;
mod form;
mod icons;
mod outlines;
mod palette;
mod tile;
mod toolbar;
mod typing;

use egui::{Context, Key, Modifiers};
use glam::DVec2;

use super::touch;
use super::{Action, Input};
use crate::editor::{Precision, Tool, round_below};
use crate::scene::Part;
use crate::session::{Build, Command};
use entry::Entry;

/// How far from a thing a click still catches it, in logical pixels.
const SLACK: f64 = 6.0;
/// The least distance between the lines of the grid, in logical pixels.
const GRID_GAP: f64 = 10.0;
/// How far a copy is from its original, in steps of the grid.
const COPY_STEPS: f64 = 2.0;

pub struct Editor {
    pub is_open: bool,
    /// `None` is the hand, which plays as it does while the editor is closed.
    tool: Option<Tool>,
    snaps: bool,
    /// A press adds to the selection. It stands in for Shift, which a touch screen lacks.
    extends: bool,
    /// It was a finger that last worked the pointer.
    is_by_finger: bool,
    /// From a press on the stage to its release.
    press: Option<canvas::Press>,
    /// Logical pixels for each world pixel, as the stage was last drawn.
    scale: f64,
    /// The corners of what is in view of the world.
    in_view: [DVec2; 2],
    entry: Entry,
    /// The part that the form shows, and its keys, which are slow to find for a long wall.
    keys: Option<(Part, serde_json::Value)>,
}

impl Default for Editor {
    fn default() -> Self {
        Self {
            is_open: false,
            tool: Some(Tool::Select),
            snaps: false,
            extends: false,
            is_by_finger: false,
            press: None,
            scale: 1.0,
            in_view: [DVec2::ZERO; 2],
            entry: Entry::default(),
            keys: None,
        }
    }
}

impl From<Build> for Action {
    fn from(command: Build) -> Self {
        Command::Build(command).into()
    }
}

impl Editor {
    /// Whether the primary button on the stage is the editor's.
    pub fn has_the_pointer(&self) -> bool {
        self.is_open && self.tool.is_some()
    }

    pub fn is_pressed(&self) -> bool {
        self.press.is_some()
    }

    /// Passes on a command that acts on the selection, which is only seen while the editor is open.
    pub fn send(&self, command: Build, actions: &mut Vec<Action>) {
        actions.extend(self.is_open.then(|| command.into()));
    }

    pub fn duplicate(&self) -> Build {
        Build::Duplicate([COPY_STEPS * self.grid_step(); 2])
    }

    /// Gives up the stroke, or else the tool, or else the selection, or else closes. Returns whether
    /// there was anything to do.
    pub fn escape(&mut self, input: &Input, actions: &mut Vec<Action>) -> bool {
        match () {
            () if !self.is_open => return false,
            () if self.is_pressed() => self.end_press(Build::Cancel, actions),
            () if self.tool != Some(Tool::Select) => self.tool = Some(Tool::Select),
            () if input.status.workshop.selected.is_empty() => self.is_open = false,
            () => actions.push(Build::Select(Vec::new()).into()),
        }
        true
    }

    /// The arrow keys move the selection, unless a control has the focus and wants them.
    fn read_arrows(&self, ctx: &Context, input: &Input, actions: &mut Vec<Action>) {
        if input.status.workshop.selected.is_empty() || ctx.memory(|it| it.focused().is_some()) {
            return;
        }
        let arrows = [
            (Key::ArrowLeft, DVec2::NEG_X),
            (Key::ArrowRight, DVec2::X),
            (Key::ArrowUp, DVec2::NEG_Y),
            (Key::ArrowDown, DVec2::Y),
        ];
        for (key, direction) in arrows {
            // With Shift first, since a match without it also takes a press with it.
            for (modifiers, steps) in [(Modifiers::SHIFT, 10.0), (Modifiers::NONE, 1.0)] {
                if ctx.input_mut(|input| input.consume_key(modifiers, key)) {
                    let by = direction * steps * self.precision().step;
                    actions.push(Build::Nudge(by.into()).into());
                }
            }
        }
    }

    /// The least of 1, 2.5 and 5 times a power of ten that is wide enough on the screen.
    fn grid_step(&self) -> f64 {
        let least = GRID_GAP / self.scale;
        let steps = [1.0, 2.5, 5.0].map(|digit| digit * round_below(least));
        (steps.into_iter().find(|&step| step >= least)).unwrap_or(10.0 * round_below(least))
    }

    /// In logical pixels.
    fn slack(&self) -> f64 {
        if self.is_by_finger {
            touch::REACH
        } else {
            SLACK
        }
    }

    fn precision(&self) -> Precision {
        Precision {
            slack: self.slack() / self.scale,
            step: match self.snaps {
                true => self.grid_step(),
                false => round_below(2.0 / self.scale),
            },
        }
    }

    /// A stroke of the tool in the middle of the view, for those who use no pointer.
    fn stroke_in_the_middle(&self, tool: Tool) -> Vec<Build> {
        let [low, high] = self.in_view;
        let is_line = matches!(tool, Tool::Wall | Tool::Freehand);
        let half = DVec2::X * if is_line { (high.x - low.x) / 6.0 } else { 0.0 };
        let press = Build::Press {
            tool,
            at: (low.midpoint(high) - half).into(),
            precision: self.precision(),
            extends: false,
        };
        let drag = is_line.then(|| Build::Drag((low.midpoint(high) + half).into()));
        Vec::from_iter([press].into_iter().chain(drag).chain([Build::Release]))
    }
}
