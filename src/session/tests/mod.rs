mod any_commands;
mod files;
mod looking;
mod measuring;
mod playing;
mod rewind;
mod unsaved;
mod worlds;

use super::testing::Driver;
use super::*;
use crate::simulation::Simulation;
use crate::solver::Laws;

fn click(at: [f64; 2]) -> [Command; 2] {
    [
        Command::Press { at, slack: 1.0 },
        Command::Release([0.0; 2]),
    ]
}

fn gravity(gravity: f64) -> Command {
    Command::SetLaws(Laws {
        gravity: [0.0, gravity],
        ..Laws::default()
    })
}

fn show_timeline() -> Command {
    Command::Show(Overlays {
        timeline: true,
        ..Overlays::default()
    })
}
