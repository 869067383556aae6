//! How to run the next tick: in how many steps, rounds and substeps, and what to refuse.
//!
//! A plan follows from the scene and from how it moved a fixed number of ticks ago, never from
//! wall time, so a run repeats exactly.

use std::sync::Arc;

use super::grid::Grid;
use super::kernels::Variant;
use super::shared::{GROUP, NONE, Params};
use crate::error::InputError;
use crate::solver::boundary::Scenery;
use crate::solver::census::{Census, Class};
use crate::solver::laws::RestLaw;
use crate::solver::springs::{Method, Springs};
use crate::solver::tuning::*;
use crate::solver::{Laws, warnings};

/// Up to this count a search can look at every ball, however large or fast the searcher.
const FEW: usize = MOST_SEARCH / 4;

/// One Jacobi pass a substep.
const METHOD: Method = Method {
    stiffness: GPU_STIFFNESS,
    substeps: GPU_SUBSTEPS,
    blow_factor: GPU_BLOW_FACTOR,
};

/// What the host knows of the scene without asking the device.
#[derive(Clone, Debug)]
pub struct Setting {
    pub census: Census,
    pub grid: Grid,
    pub springs: Springs,
    pub world: [f32; 2],
    pub laws: Laws,
    pub scenery: Arc<Scenery>,
    /// Once balls can spin they always can, so that none loses its angle.
    pub spins: bool,
}

/// How the balls have been moving.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pace {
    /// The paced share of the balls is slower.
    pub bulk_speed: f32,
    pub top_speed: f32,
    /// For each ball, in a tick.
    pub impacts: f32,
    /// The rounds of a step that need more than one workgroup.
    pub busy_rounds: u32,
    /// Whether no ball bore a load.
    pub is_unloaded: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub steps: u32,
    /// Of impacts in a step, before one workgroup takes over.
    pub rounds: u32,
    /// In a step. Zero under laws by which nothing rests.
    pub substeps: u32,
    /// See [`Laws::paced_share`].
    pub paced_share: f32,
    /// Of a ball or an obstacle, as far as the host knows.
    pub top_speed: f32,
    pub params: Params,
}

impl Setting {
    /// With no balls.
    pub fn new(world: [f32; 2], laws: Laws) -> Self {
        Self {
            census: Census::default(),
            grid: Grid::default(),
            springs: Springs::default(),
            world,
            laws,
            scenery: Arc::default(),
            spins: laws.is_rough(),
        }
    }

    /// A copy after a change, with all that follows from it. Refuses what the solver would not run
    /// faithfully, which includes the balls that sources have yet to give.
    pub fn changed(&self, change: impl FnOnce(&mut Self)) -> Result<Self, InputError> {
        let mut new = self.clone();
        change(&mut new);
        let sources = new.scenery.fixtures.sources.iter();
        let coming = sources
            .flat_map(|source| source.radius)
            .map(|radius| Class::of(radius as f32, 1.0));
        if let Some(all) = coming.chain(new.census.total()).reduce(Class::join) {
            check(all, new.world, new.laws)?;
        }
        new.grid = Grid::new(&new.census, new.world);
        new.springs = Springs::new(&new.census, new.laws, (new.world, &new.scenery), &METHOD);
        new.spins |= new.laws.is_rough() || new.scenery.is_rough;
        Ok(new)
    }

    pub fn variant(&self) -> Variant {
        let is_furnished = self.scenery.has_flow || !self.scenery.is_empty();
        Variant {
            spins: self.spins,
            is_bounded: is_furnished || self.scenery.needs_boundary(self.laws),
            is_furnished,
        }
    }

    pub fn check_speed(&self, speed: f32) -> Result<(), InputError> {
        let Some(all) = self.census.total().filter(|all| all.count > FEW) else {
            return Ok(());
        };
        let limit = MOST_STEPS * MOST_CELLS_CROSSED * CELL_RADII * all.smallest;
        if speed <= limit {
            return Ok(());
        }
        Err(refusal(format!(
            "follow a ball at {speed} px/tick: among more than {FEW} balls with radii down to {}, \
             the limit is {limit}",
            all.smallest
        )))
    }

    /// Room for eight links a ball, where a close pack has six.
    pub fn link_capacity(&self) -> usize {
        8 * self.census.count() + 1024
    }

    /// The parameters that do not depend on the plan.
    pub fn params(&self) -> Params {
        Params {
            world: self.world,
            gravity: self.laws.acceleration().into(),
            down: self.laws.down().into(),
            pull: self.laws.pull() as f32,
            friction: self.laws.friction as f32,
            rolling: self.laws.rolling as f32,
            surface_speed: self.scenery.top_speed,
            field_cells_per_pixel: self.scenery.field.cells_per_pixel,
            field_last_cell: self.scenery.field.last_cell.into(),
            node_count: self.scenery.nodes.len() as u32,
            drain_count: self.scenery.drains.len() as u32,
            vacant_slot: self.grid.slots,
            count: self.census.count() as u32,
            link_capacity: self.link_capacity() as u32,
            watched: NONE,
            level_count: self.grid.level_count as u32,
            levels: self.grid.levels,
            ..Params::default()
        }
    }

    /// What is known to be wrong without running the scene.
    pub fn warning(&self) -> Option<&'static str> {
        if self.census.overfills(self.world) {
            Some(warnings::TOO_SMALL)
        } else {
            self.springs.too_heavy.then_some(warnings::TOO_HEAVY)
        }
    }

    /// `None` if there are no balls.
    pub fn plan(&self, pace: Pace) -> Option<Plan> {
        let (all, springs) = (self.census.total()?, self.springs);
        let classes = self.census.by_radius().iter();
        let common_radius = classes.max_by_key(|class| class.count)?.smallest;
        let steps = self.steps(all, common_radius, pace);
        let dt = 1.0 / steps;
        // Nearly all balls are slower than the bulk speed and a quarter.
        let travel = (1.25 * pace.bulk_speed * dt).min(CELL_RADII * common_radius);
        let mut params = Params {
            rest: RestLaw::new(self.laws, &self.scenery, dt),
            dt,
            damping: 1.0,
            margin: travel + self.laws.pull() as f32 * dt * dt,
            tolerated: springs.tolerated,
            ..self.params()
        };
        let top_speed = pace.top_speed.max(self.scenery.top_speed);
        let substeps = match (params.rest.settles(), self.laws.may_rest()) {
            (_, false) => 0,
            // Elastic balls that bear no load rest only on the ground, which is rigid.
            (false, true) if pace.is_unloaded => 1,
            _ => springs.substeps(top_speed, dt),
        };
        if substeps > 0 {
            let substep = dt / substeps as f32;
            params = Params {
                substep,
                least_relaxation: springs.least_relaxation(substep),
                stiffness: springs.stiffness_at(substep, &METHOD),
                deepest: springs.deepest,
                push: springs.push,
                ..params
            };
        }
        let wide = all.count > GROUP as usize;
        Some(Plan {
            steps: steps as u32,
            rounds: (pace.busy_rounds + u32::from(wide)).min(MOST_ROUNDS),
            substeps,
            paced_share: self.laws.paced_share(&self.scenery),
            top_speed,
            params,
        })
    }

    fn steps(&self, all: Class, common_radius: f32, pace: Pace) -> f32 {
        let lands = self.laws.lands(&self.scenery);
        let travel = common_radius * if lands { LANDING_TRAVEL } else { GPU_TRAVEL };
        let reach = if all.count > FEW {
            MOST_CELLS_CROSSED * CELL_RADII * all.smallest
        } else {
            MOST_CROSSINGS * self.world[0].min(self.world[1])
        };
        let wanted = [
            (pace.bulk_speed / travel).min(MOST_STEPS_FOR_SPEED),
            (pace.impacts / IMPACTS_A_STEP).min(MOST_STEPS_FOR_IMPACTS),
            pace.top_speed / reach,
            self.laws.steps_to_fall(self.census.small_radius()),
            steps_to_link(self.laws, all),
            self.scenery.steps_to_follow(self.census.small_radius()),
        ];
        wanted
            .into_iter()
            .fold(1.0, f32::max)
            .ceil()
            .min(MOST_STEPS)
    }
}

/// Enough steps that even the smallest ball is linked before it falls onto another.
fn steps_to_link(laws: Laws, all: Class) -> f32 {
    (laws.pull() as f32 / (MOST_FALL * all.smallest)).sqrt()
}

fn check(all: Class, world: [f32; 2], laws: Laws) -> Result<(), InputError> {
    let (smallest, largest, gravity) = (all.smallest, all.largest, laws.pull());
    let side = world[0].max(world[1]);
    if side > MOST_WORLD_RADII * smallest {
        return Err(refusal(format!(
            "place a ball of radius {smallest} in a world of {side} px: a radius must be at least \
             a millionth of the world's side"
        )));
    }
    if all.count > FEW && largest > MOST_RADIUS_RATIO * smallest {
        return Err(refusal(format!(
            "mix radii {smallest} and {largest}: among more than {FEW} balls, the largest may be \
             at most {MOST_RADIUS_RATIO} times the smallest"
        )));
    }
    if steps_to_link(laws, all) > MOST_STEPS {
        return Err(refusal(format!(
            "rest a ball of radius {smallest} under gravity {gravity}: it would take more than \
             {MOST_STEPS} steps a tick"
        )));
    }
    Ok(())
}

fn refusal(task: String) -> InputError {
    InputError::new(format!("GPU physics cannot {task}. Use CPU physics"))
}
