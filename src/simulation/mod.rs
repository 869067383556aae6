//! A scene in motion: its solver on the chosen backend, and all that the solver knows nothing of.
//!
//! The solver holds the bodies. Colours, shapes, text and trails stay here, and meet the solver's
//! positions in [`Simulation::publish`]. The balls of tick 0 are not kept: a reset places them
//! again from the scene.
//!
//! The solver, the looks and a frame know a ball by its *slot*, and the user knows it by its *id*.
//! The two differ only where sources, drains or the editor make balls come and go: see `flow`.

mod backend;
mod budget;
mod cast;
mod change;
mod flow;
mod gauges;
mod headroom;
mod heat;
mod ids;
mod ledger;
mod mouth;
mod pouring;
mod revise;
mod roster;
mod saving;
mod spacing;
mod sums;
mod sweep;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod totals;
mod trails;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use self::backend::Recipe;
pub use self::backend::{Backend, Physics};
pub use self::budget::{Drawing, Needs};
use self::cast::Cast;
pub use self::change::{Change, Revision, Target, altered};
use self::flow::Flow;
pub use self::ids::Member;
use self::ledger::Ledger;
pub use self::ledger::Pressure;
use self::roster::Roster;
pub use self::saving::SceneCopy;
use self::sweep::Sweep;
pub use self::totals::{Energy, Totals};
use self::trails::Trails;
use crate::ball::{Ball, Body, Color, Shape};
use crate::frame::{Frame, Label, Look, Style};
use crate::scene::{Listed, Rules, Scene};
use crate::solver::{Laws, Solver};
use crate::units::System;

/// The length of the trails that [`Simulation::set_trails`] adds.
const TRAIL_TICKS: usize = 90;
const NO_MEMORY: &str = "The sources are waiting, because there is no memory for more balls.";

pub struct Simulation {
    scene: Arc<Scene>,
    recipe: Recipe,
    solver: Box<dyn Solver>,
    tick: u64,
    /// `None` while ids are slots.
    flow: Option<Flow>,
    ledger: Ledger,
    /// The memory that the sources may fill. It is fixed at the start, so that a replay agrees.
    source_bytes: u64,
    /// By slot. Shared with forks until one of them changes it.
    looks: Arc<Vec<Look>>,
    looks_version: u64,
    /// While ids are slots, the scene's own balls have the ids below this.
    originals: usize,
    cast: Arc<Cast>,
    sweep: Option<Sweep>,
    trails: Trails,
    color_by_speed: bool,
    hot_speed: f64,
    /// For added balls.
    chance: Pcg64Mcg,
    /// What [`Self::new_warning`] has returned.
    warned: Vec<&'static str>,
}

impl Simulation {
    pub fn new(scene: Scene, backend: &Backend) -> Result<Self> {
        Self::start(Arc::new(scene), backend.clone())
    }

    pub fn start(scene: Arc<Scene>, backend: Backend) -> Result<Self> {
        Needs::of(&scene, &backend, Drawing::None).check(scene.count())?;
        let source_bytes = budget::source_bytes(&scene.fixtures);
        let balls = scene.populate()?;
        let recipe = Recipe {
            backend,
            rules: scene.rules,
            classic: scene.classic,
            world: balls.world,
            laws: scene.laws,
            fixtures: scene.fixtures.clone(),
        };
        let mut looks = Vec::with_capacity(scene.count());
        let bodies = balls.map(|ball| {
            looks.push(Look::from(&ball));
            ball.body
        });
        let solver = recipe.solver(bodies, scene.phase)?;
        let flow = scene.fixtures.has_flow().then(|| {
            let roster = Roster::new(looks.len(), scene.balls.len());
            Flow::new(roster, &scene.fixtures, scene.seed)
        });
        let mut simulation = Self {
            recipe,
            solver,
            tick: 0,
            flow,
            ledger: Ledger::default(),
            source_bytes,
            originals: looks.len(),
            looks: Arc::new(looks),
            looks_version: new_version(),
            cast: Arc::new(Cast::of(&scene)),
            sweep: None,
            trails: Trails::default(),
            color_by_speed: scene.color_by_speed,
            hot_speed: scene.hot_speed(),
            chance: Pcg64Mcg::seed_from_u64(!scene.seed),
            warned: Vec::new(),
            scene,
        };
        simulation.set_trails([]);
        simulation.follow_solver()?;
        Ok(simulation)
    }

    /// With all that [`Self::revise`] has changed. The world in force may be of another size.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// What the text, the colour cycles, the obstacles and the sources go by.
    pub fn age(&self) -> u64 {
        self.scene.phase + self.tick
    }

    pub fn world(&self) -> [f64; 2] {
        self.recipe.world
    }

    pub fn laws(&self) -> Laws {
        self.recipe.laws
    }

    pub fn rules(&self) -> Rules {
        self.recipe.rules
    }

    pub fn physics(&self) -> Physics {
        match self.recipe.backend {
            Backend::Cpu => Physics::Cpu,
            Backend::Gpu(_) => Physics::Gpu,
        }
    }

    /// The count at which [`Self::add_at`] refuses, and sources wait.
    pub fn ball_limit(&self) -> usize {
        (self.scene.ball_limit.unwrap_or(usize::MAX)).min(self.rules().max_count())
    }

    pub fn solver(&self) -> &dyn Solver {
        &*self.solver
    }

    /// By slot.
    pub fn looks(&self) -> &[Look] {
        &self.looks
    }

    pub fn step(&mut self) -> Result<()> {
        self.make_offers()?;
        self.solver.weigh_walls(self.ledger.weighs_walls());
        self.step_solver()?;
        self.ledger.count_tick();
        self.tick += 1;
        self.take_reports();
        self.follow_solver()
    }

    /// Waits for a device to finish the ticks that were asked for.
    pub fn finish(&mut self) -> Result<()> {
        self.solver.finish()?;
        self.take_reports();
        Ok(())
    }

    /// A sentence for the user, while the run is not faithful to the scene.
    pub fn warning(&self) -> Option<&'static str> {
        let lacks_memory = self.flow.as_ref().is_some_and(Flow::lacks_memory);
        (self.solver.warning()).or(lacks_memory.then_some(NO_MEMORY))
    }

    /// The warning, the first time that it is asked for. A device's lags behind the tick until
    /// [`Self::finish`].
    pub fn new_warning(&mut self) -> Option<&'static str> {
        let warning = self.warning().filter(|text| !self.warned.contains(text));
        self.warned.extend(warning);
        warning
    }

    /// Brings the colour cycles and the trails up to the tick.
    fn follow_solver(&mut self) -> Result<()> {
        self.cycle_colors();
        self.trails.record(&*self.solver)
    }

    fn cycle_colors(&mut self) {
        for rank in 0..self.cast.adorned.len() {
            let at = self.cast.adorned[rank];
            let Listed { ball, cycle, .. } = self.scene.balls[at];
            if let Some(cycle) = cycle
                && let Some(slot) = self.cast.listed[at].and_then(|id| self.slot_of(id))
            {
                Arc::make_mut(&mut self.looks)[slot].color = cycle.color_at(ball.color, self.age());
                self.looks_version = new_version();
            }
        }
    }

    /// Writes all of `frame`, reusing its memory.
    pub fn publish(&self, frame: &mut Frame) -> Result<()> {
        self.publish_gauges(&self.read_gauges()?, System::Pixels, &mut frame.gauges);
        self.publish_without_gauges(frame)
    }

    /// For a caller that reads the gauges less often, since that takes every ball.
    pub fn publish_without_gauges(&self, frame: &mut Frame) -> Result<()> {
        self.solver
            .publish(&mut frame.motions, self.color_by_speed)?;
        frame.tick = self.tick;
        frame.age = self.age();
        frame.fixtures.clone_from(&self.scene.fixtures);
        frame.version = new_version();
        frame.world = self.world().map(|side| side as f32);
        frame.style = Style {
            speed_scale: self.color_by_speed.then_some(self.hot_speed as f32),
            ..self.scene.style
        };
        if frame.looks_version != self.looks_version {
            frame.looks.clone_from(&self.looks);
            frame.looks_version = self.looks_version;
        }
        frame.lines.clear();
        self.trails.draw(&self.looks, &mut frame.lines);
        self.write_text(&mut frame.labels);
        Ok(())
    }

    fn write_text(&self, labels: &mut Vec<Label>) {
        let Some(text) = &self.scene.text else {
            return labels.clear();
        };
        labels.resize_with(1, Label::default);
        let label = &mut labels[0];
        let (shown, color) = text.at(self.age());
        shown.clone_into(&mut label.text);
        label.color = color;
        label.position = text.position.map(|x| x as f32);
        label.size = text.size as f32;
        label.bold = text.bold;
    }

    /// Adds a ball like the scene's own, of random colour and velocity, and returns its id.
    pub fn add_at(&mut self, position: [f64; 2]) -> Result<usize> {
        self.settle()?;
        let (count, limit) = (self.count(), self.ball_limit());
        ensure!(count < limit, "This scene holds at most {limit} balls.");
        let ball = self.random_ball(position);
        self.solver.add(&[ball.body])?;
        Arc::make_mut(&mut self.looks).push(Look::from(&ball));
        self.looks_version = new_version();
        Ok(self.flow.as_mut().map_or(count, Flow::add))
    }

    fn random_ball(&mut self, position: [f64; 2]) -> Ball {
        let world = self.world();
        let radius = self
            .scene
            .typical_radius()
            .min(world[0].min(world[1]) / 4.0);
        // 2 to 4.5 px a tick for the lab's balls, like those that it starts with.
        let speed = radius.min(100.0) * self.chance.random_range(0.13..0.3);
        let direction: [f64; 2] = self.chance.sample(rand_distr::UnitCircle);
        let hue = self.chance.random_range(0.0..360.0);
        let body = Body {
            position,
            velocity: direction.map(|component| component * speed),
            radius,
            mass: radius * radius,
            ..Body::default()
        };
        Ball {
            body: backend::inside(body, world),
            color: Color(csscolorparser::Color::from_hsla(hue, 0.75, 0.6, 1.0).to_rgba8()),
            shape: Shape::Circle,
        }
    }

    /// Removes the balls that [`Self::add_at`] added.
    pub fn clear_added(&mut self) -> Result<()> {
        match self.flow.is_some() {
            true => self.rebuild(self.recipe.clone(), |it, slot| !it.is_added(slot)),
            false => self.truncate(self.originals),
        }
    }

    pub fn clear_all(&mut self) -> Result<()> {
        match self.flow.is_some() {
            true => self.rebuild(self.recipe.clone(), |_, _| false),
            false => self.truncate(0),
        }
    }

    /// Keeps the ids below `count`, in a scene where they are the slots.
    fn truncate(&mut self, count: usize) -> Result<()> {
        if count < self.count() {
            self.settle()?;
            self.solver.truncate(count)?;
            self.looks = Arc::new(self.looks[..count].to_vec());
            self.looks_version = new_version();
            if count < self.originals {
                self.originals = count;
                Arc::make_mut(&mut self.cast).dismiss();
            }
            self.trails.renumber(|slot| (slot < count).then_some(slot));
        }
        Ok(())
    }

    pub fn set_motion(&mut self, id: usize, position: [f64; 2], velocity: [f64; 2]) -> Result<()> {
        self.settle()?;
        let slot = (self.slot_of(id)).with_context(|| format!("there is no ball {id}"))?;
        self.solver.set_motion(slot, position, velocity)
    }

    /// See [`Solver::stir`].
    pub fn stir(&mut self, centre: [f64; 2], reach: f64, velocity: [f64; 2]) -> Result<()> {
        self.solver.stir(centre, reach, velocity)
    }

    /// See [`Solver::watch`].
    pub fn watch(&mut self, id: Option<usize>) {
        self.solver.watch(id.and_then(|id| self.slot_of(id)));
    }

    /// See [`Scene::world_for_stage`].
    pub fn resize(&mut self, world: [f64; 2]) -> Result<()> {
        self.settle()?;
        self.move_walls(world, self.recipe.fixtures.clone(), false)
    }

    /// Keeps the balls. On an error nothing changes.
    pub fn set_backend(&mut self, backend: &Backend) -> Result<()> {
        let recipe = Recipe {
            backend: backend.clone(),
            ..self.recipe.clone()
        };
        recipe.needs(Drawing::None).check(self.count())?;
        self.rebuild(recipe, |_, _| true)
    }

    /// Moves the balls to a new solver, in which no slot is vacant. They keep their ids. Where ids
    /// are not slots, only those move whose slot `keeps` chooses.
    fn rebuild(&mut self, recipe: Recipe, keeps: impl Fn(&Self, usize) -> bool) -> Result<()> {
        self.settle()?;
        let lineup = self.lineup()?;
        if self.flow.is_some() {
            let kept = lineup.members().filter(|ball| keeps(self, ball.slot));
            let (slots, bodies): (Vec<_>, Vec<_>) = kept.map(|it| (it.slot, it.body)).unzip();
            self.solver = recipe.solver(bodies.into_iter(), self.age())?;
            self.compact(&slots);
        } else {
            self.solver = recipe.solver(lineup.members().map(|ball| ball.body), self.age())?;
        }
        (self.recipe, self.sweep) = (recipe, None);
        Ok(())
    }

    /// Follows a solver whose slots 0, 1, 2 and so on hold the balls that were in `kept`.
    fn compact(&mut self, kept: &[usize]) {
        let mut moved = vec![None; self.looks.len()];
        for (new, &old) in kept.iter().enumerate() {
            moved[old] = Some(new);
        }
        self.trails.renumber(|slot| moved[slot]);
        self.looks = Arc::new(kept.iter().map(|&slot| self.looks[slot]).collect());
        self.looks_version = new_version();
        if let Some(flow) = &mut self.flow {
            flow.compact(kept);
        }
    }

    pub fn set_color_by_speed(&mut self, on: bool) {
        self.color_by_speed = on;
    }

    /// Draws trails behind the balls in these slots, besides those that have one in the scene.
    pub fn set_trails(&mut self, slots: impl IntoIterator<Item = usize>) {
        let own = self.adorned().map(|(slot, listed)| (slot, listed.trail));
        let own = own.filter(|&(_, ticks)| ticks > 0);
        let asked = slots.into_iter().filter(|&slot| self.is_occupied(slot));
        let wanted = own.chain(asked.map(|slot| (slot, TRAIL_TICKS)));
        self.trails.follow(wanted.collect());
    }

    /// A copy that goes on exactly as this one does.
    pub fn fork(&mut self) -> Result<Self> {
        self.settle()?;
        Ok(Self {
            flow: self.flow.clone(),
            scene: self.scene.clone(),
            recipe: self.recipe.clone(),
            solver: self.solver.fork()?,
            looks: self.looks.clone(),
            cast: self.cast.clone(),
            sweep: self.sweep.clone(),
            trails: self.trails.clone(),
            chance: self.chance.clone(),
            warned: self.warned.clone(),
            ..*self
        })
    }

    /// About how much memory a fork takes.
    pub fn fork_bytes(&self) -> usize {
        // Looks are shared, but any added ball or colour cycle parts them.
        let looks = size_of_val(&self.looks[..]);
        let flow = self.flow.as_ref().map_or(0, Flow::bytes);
        size_of::<Self>() + self.solver.fork_bytes() + self.trails.bytes() + looks + flow
    }
}

/// A number that nothing in the process has had before, and never zero.
fn new_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
