//! How to run the next tick: in how many steps, rounds and presses, and what to refuse.
//!
//! A plan follows from the scene and from how it moved a fixed number of ticks ago, never from
//! wall time, so a run repeats exactly.

use super::census::{CELL_RADII, Census, Class, Grid};
use super::shared::{GROUP, MAX_SEARCH, NONE, Params, SPRING};
use crate::error::InputError;
use crate::solver::Laws;

const MAX_STEPS: f32 = 64.0;
const MAX_ROUNDS: u32 = 32;
/// In a tick.
const MAX_PRESSES: f32 = 128.0;
/// In a tick, to stop a ball that moves a radius a tick within a few percent of its size.
const BLOW_PRESSES: f32 = 32.0;
/// The overlap that a settled pile is planned for where it is worst, in radii.
const SAG: f32 = 0.035;
/// How many cells the fastest ball may cross in a step. It searches about seven times the square.
const MAX_CELLS_CROSSED: f32 = 16.0;
/// Up to this count a search can look at every ball, however large or fast the searcher.
const FEW: usize = MAX_SEARCH / 4;
/// A ball this many times the size of a gas around it is struck some 25 times a step, in turn.
const MAX_RADIUS_RATIO: f32 = 256.0;
/// An `f32` then still resolves a sixteenth of a radius.
const MAX_WORLD_RADII: f32 = (1 << 20) as f32;
/// An approach rests if gravity could cause it in this many steps.
const REST_STEPS: f32 = 1.5;

/// What the host knows of the scene without asking the device.
#[derive(Clone, Debug)]
pub struct Setting {
    pub census: Census,
    pub grid: Grid,
    pub world: [f32; 2],
    pub laws: Laws,
}

/// How the balls have been moving.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pace {
    /// Nine balls in ten are slower.
    pub bulk_speed: f32,
    pub top_speed: f32,
    /// For each ball, in a tick.
    pub impacts: f32,
    /// The rounds of a step that need more than one workgroup.
    pub busy_rounds: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub steps: u32,
    /// Of impacts in a step, before one workgroup takes over.
    pub rounds: u32,
    /// In a step. None without gravity, where nothing rests.
    pub presses: u32,
    pub params: Params,
}

impl Setting {
    /// Refuses what the solver would not run faithfully.
    pub fn new(census: Census, world: [f32; 2], laws: Laws) -> Result<Self, InputError> {
        if let Some(all) = census.total() {
            check(all, world, laws)?;
        }
        Ok(Self {
            grid: census.grid(world),
            census,
            world,
            laws,
        })
    }

    pub fn check_speed(&self, speed: f32) -> Result<(), InputError> {
        let Some(all) = self.census.total().filter(|all| all.count > FEW) else {
            return Ok(());
        };
        let limit = MAX_STEPS * MAX_CELLS_CROSSED * CELL_RADII * all.smallest;
        if speed <= limit {
            return Ok(());
        }
        Err(refusal(format!(
            "follow a ball at {speed} px/tick: among more than {FEW} balls with radii down to {}, \
             the limit is {limit}",
            all.smallest
        )))
    }

    pub fn gravity(&self) -> f32 {
        self.laws.gravity as f32
    }

    /// Room for eight links a ball, where a close pack has six.
    pub fn link_capacity(&self) -> usize {
        8 * self.census.count() + 1024
    }

    /// The parameters that do not depend on the plan.
    pub fn params(&self) -> Params {
        Params {
            world: self.world,
            gravity: self.gravity(),
            restitution: self.laws.restitution as f32,
            count: self.census.count() as u32,
            link_capacity: self.link_capacity() as u32,
            watched: NONE,
            level_count: self.grid.level_count as u32,
            levels: self.grid.levels,
            ..Params::default()
        }
    }

    /// `None` if there are no balls.
    pub fn plan(&self, pace: Pace) -> Option<Plan> {
        let (all, typical) = (self.census.total()?, self.census.typical()?);
        let steps = self.steps(all, typical, pace);
        let dt = 1.0 / steps;
        let pull = self.gravity().abs();
        let mut params = Params {
            dt,
            damping: self.laws.damping.powf(dt.into()) as f32,
            margin: (1.25 * pace.bulk_speed * dt).min(3.0 * typical.smallest) + pull * dt * dt,
            rest_speed: REST_STEPS * pull * dt,
            ..self.params()
        };
        let mut presses = 0.0;
        if pull > 0.0 {
            let needed = self.presses(all, typical);
            // A blow sinks balls deeper than their weight does, and may wedge them there for good.
            let for_blows = BLOW_PRESSES * pace.top_speed / typical.smallest;
            presses = (for_blows.clamp(needed, (2.0 * needed).min(MAX_PRESSES)) * dt).ceil();
            params.press_dt = dt / presses;
            // Half the quick spring: the wider the two are apart, the more the relaxation damps.
            params.stiffness = 0.5 * SPRING * needed * needed;
            params.relaxation = params.press_dt / self.sway_time(all, typical, params.stiffness);
        }
        let wide = all.count > GROUP as usize;
        Some(Plan {
            steps: steps as u32,
            rounds: (pace.busy_rounds + u32::from(wide)).min(MAX_ROUNDS),
            presses: presses as u32,
            params,
        })
    }

    fn steps(&self, all: Class, typical: Class, pace: Pace) -> f32 {
        let pull = self.gravity().abs();
        // Balls that land on a pile must meet its springs before they are deep in it.
        let lands = pull > 0.0 && self.laws.restitution < 1.0;
        let travel = typical.smallest * if lands { 0.5 } else { 1.0 };
        let for_bulk = (pace.bulk_speed / travel).min(16.0);
        // Rounds keep impacts in order only ball by ball, which is enough while few have two.
        let for_impacts = (2.0 * pace.impacts).min(8.0);
        let for_fastest = if all.count > FEW {
            pace.top_speed / (MAX_CELLS_CROSSED * CELL_RADII * all.smallest)
        } else {
            // Each wall takes a round, and a step has some dozens.
            pace.top_speed / (8.0 * self.world[0].min(self.world[1]))
        };
        let wanted = [for_bulk, for_impacts, for_fastest, steps_to_rest(pull, all)];
        wanted.into_iter().fold(1.0, f32::max).ceil().min(MAX_STEPS)
    }

    /// How many presses a tick would hold the settled pile at `SAG`.
    ///
    /// A link counts a sixth of a ball's mass m, so with n presses its settled spring is
    /// m/6 · SPRING/2 · n². The worst link carries about one and a half times its column's weight.
    fn presses(&self, all: Class, typical: Class) -> f32 {
        let column = all.mass as f32 / self.world[0] * 2.0 * typical.largest;
        let classes = self.census.classes();
        let strain = |under: &Class| {
            // A large ball spreads its weight over the small ones below it.
            let share = |over: &Class| over.heaviest * (under.largest / over.smallest).min(1.0);
            let load = classes.iter().map(share).fold(column, f32::max);
            self.gravity().abs() * load / (under.lightest * under.smallest)
        };
        let worst = classes.iter().map(strain).fold(0.0, f32::max);
        let squared = 1.5 * worst * 12.0 / (SPRING * SAG);
        squared.sqrt().ceil().clamp(4.0, MAX_PRESSES)
    }

    /// One radian of the settled pile's slowest sway, in ticks. Relaxing at that rate damps it most.
    fn sway_time(&self, all: Class, typical: Class, stiffness: f32) -> f32 {
        let rows = all.area as f32 / (self.world[0] * 2.0 * typical.largest * 0.8);
        let sound = (stiffness / 6.0).sqrt();
        (rows / (std::f32::consts::FRAC_PI_2 * sound)).max(2.0)
    }
}

/// Enough steps that an approach slow enough to rest crosses at most a link's spare quarter radius.
fn steps_to_rest(pull: f32, all: Class) -> f32 {
    (4.0 * REST_STEPS * pull / all.smallest).sqrt()
}

fn check(all: Class, world: [f32; 2], laws: Laws) -> Result<(), InputError> {
    let (smallest, largest, gravity) = (all.smallest, all.largest, laws.gravity);
    let side = world[0].max(world[1]);
    if side > MAX_WORLD_RADII * smallest {
        return Err(refusal(format!(
            "place a ball of radius {smallest} in a world of {side} px: a radius must be at least \
             a millionth of the world's side"
        )));
    }
    if all.count > FEW && largest > MAX_RADIUS_RATIO * smallest {
        return Err(refusal(format!(
            "mix radii {smallest} and {largest}: among more than {FEW} balls, the largest may be \
             at most {MAX_RADIUS_RATIO} times the smallest"
        )));
    }
    if steps_to_rest(gravity.abs() as f32, all) > MAX_STEPS {
        return Err(refusal(format!(
            "rest a ball of radius {smallest} under gravity {gravity}: it would take more than \
             {MAX_STEPS} steps a tick"
        )));
    }
    Ok(())
}

fn refusal(task: String) -> InputError {
    InputError::new(format!("GPU physics cannot {task}. Use CPU physics"))
}
