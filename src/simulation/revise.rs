//! Changing the scene of a simulation that is under way, and keeping the balls that are there.
//!
//! New laws, a new size, moved obstacles and a moved ball are given to the solver as it is. Any
//! other change to the balls or to the flow moves the balls to a new solver, which takes time in
//! proportion to their count, and forgets the forces in resting contacts.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::backend::Recipe;
use super::cast::Cast;
use super::change::{Change, Revision, Target, altered};
use super::flow::Flow;
use super::roster::{Roster, Tenant};
use super::{Drawing, Simulation, budget, new_version};
use crate::ball::{Ball, Body};
use crate::frame::Look;
use crate::scene::{Crowd, Growth, Kind, Listed, Part, Rules, Scene};

/// What a revision does to the balls, by id.
#[derive(Default)]
struct Recasting {
    cast: Cast,
    next_id: usize,
    leaving: BTreeSet<usize>,
    leaving_crowds: Vec<Range<usize>>,
    /// Each ball before and after, of which only the difference counts.
    altering: BTreeMap<usize, Vec<[Ball; 2]>>,
    entering: BTreeMap<usize, (Tenant, Ball)>,
}

impl Simulation {
    /// On an error nothing changes. Call [`Scene::check`] on the result of the changes first.
    pub fn revise(&mut self, revision: &Revision) -> Result<()> {
        self.settle()?;
        let changes = &revision.changes;
        let scene = Change::applied(changes, &self.scene);
        let recipe = self.recipe_for(&scene)?;
        let plan = self.recasting(changes);
        let changes_flow = |it: &Change| matches!(it.kind(), Some(Kind::Source | Kind::Drain));
        let is_in_place = plan.only_moves()
            && !changes.iter().any(changes_flow)
            && (scene.rules, scene.classic) == (self.scene.rules, self.scene.classic)
            && scene.phase == self.scene.phase;
        let mut cast = match is_in_place {
            true => self.adjust(recipe, plan, revision.sweeps)?,
            false => self.recast(recipe, plan, &scene, changes)?,
        };
        if let Some(flow) = &mut self.flow {
            flow.follow(&scene.fixtures, scene.seed);
        }
        if self.source_bytes == 0 {
            self.source_bytes = budget::source_bytes(&scene.fixtures);
        }
        cast.find_adorned(&scene);
        self.hot_speed = scene.hot_speed();
        (self.scene, self.cast) = (Arc::new(scene), Arc::new(cast));
        self.cycle_colors();
        Ok(())
    }

    fn recipe_for(&self, scene: &Scene) -> Result<Recipe> {
        let recipe = Recipe {
            backend: self.recipe.backend.clone(),
            rules: scene.rules,
            classic: scene.classic,
            // The world in force may have followed the window, or been widened for a crowd.
            world: match scene.min_world.is_some()
                || (scene.world, None) == (self.scene.world, self.scene.min_world)
            {
                true => self.world(),
                false => scene.world,
            },
            laws: scene.laws,
            fixtures: scene.fixtures.clone(),
        };
        recipe.check_rules(scene.laws)?;
        (self.recipe.needs(Drawing::None)).check_new_laws(self.looks.len(), scene.laws)?;
        if scene.rules == Rules::Physical
            && (scene.rules, recipe.world) != (self.rules(), self.world())
        {
            let occupied = (0..self.looks.len()).filter(|&slot| self.is_occupied(slot));
            let largest = occupied.fold(0.0, |most, slot| self.looks[slot].radius.max(most));
            ensure!(
                (recipe.world.iter()).all(|&side| 2.0 * largest <= side as f32),
                "physical rules cannot hold a ball that is wider than the world"
            );
        }
        Ok(recipe)
    }

    fn recasting(&self, changes: &[Change]) -> Recasting {
        let mut plan = Recasting {
            cast: Cast::clone(&self.cast),
            next_id: self.roster().map_or(self.looks.len(), Roster::next_id),
            ..Recasting::default()
        };
        changes.iter().for_each(|change| plan.add(change));
        plan
    }

    /// Makes the changes in the solver that there is.
    fn adjust(&mut self, recipe: Recipe, plan: Recasting, sweeps: bool) -> Result<Cast> {
        if recipe.laws != self.laws() {
            self.solver.set_laws(recipe.laws)?;
            self.recipe.laws = recipe.laws;
        }
        self.move_walls(recipe.world, recipe.fixtures, sweeps)?;
        for (&id, steps) in &plan.altering {
            let (Some(slot), Some(body)) = (self.slot_of(id), self.find(id)?) else {
                continue;
            };
            let ball = altered_ball(self.ball_in(slot, body), steps);
            (self.solver).set_motion(slot, ball.body.position, ball.body.velocity)?;
            if self.looks[slot] != Look::from(&ball) {
                Arc::make_mut(&mut self.looks)[slot] = Look::from(&ball);
                self.looks_version = new_version();
            }
        }
        Ok(plan.cast)
    }

    fn ball_in(&self, slot: usize, body: Body) -> Ball {
        let id = self.id_in(slot);
        Ball {
            body,
            ..self.ball(super::Member { id, slot, body })
        }
    }

    /// Moves the balls that stay to a new solver, with those that enter.
    fn recast(
        &mut self,
        recipe: Recipe,
        mut plan: Recasting,
        scene: &Scene,
        changes: &[Change],
    ) -> Result<Cast> {
        let (mut slots, mut bodies, mut restyled) = (Vec::new(), Vec::new(), Vec::new());
        for mut member in self.lineup()?.members() {
            if !plan.keeps(member.id) {
                continue;
            }
            plan.entering.remove(&member.id);
            if let Some(steps) = plan.altering.get(&member.id) {
                let ball = altered_ball(self.ball_in(member.slot, member.body), steps);
                member.body = ball.body;
                restyled.push((member.slot, Look::from(&ball)));
            }
            slots.push(member.slot);
            bodies.push(member.body);
        }
        let mut entering = Vec::from_iter(plan.entering);
        bodies.extend(entering.iter().map(|(_, (_, ball))| ball.body));
        for (crowd, ids) in scene.crowds.iter().zip(&mut plan.cast.crowds) {
            if *ids == UNPOURED {
                (recipe.needs(Drawing::Window)).check(bodies.len() + crowd.count)?;
                let seed = scene.seed.wrapping_add(plan.next_id as u64);
                let age = scene.phase + self.tick;
                let balls = pour(crowd, &bodies, (scene, recipe.world), [seed, age])?;
                *ids = plan.next_id..plan.next_id + balls.len();
                plan.next_id = ids.end;
                bodies.extend(balls.iter().map(|ball| ball.body));
                entering.extend(
                    ids.clone()
                        .zip(balls.into_iter().map(|it| (Tenant::Ordinary, it))),
                );
            }
        }
        self.solver = recipe.solver(bodies.into_iter(), scene.phase + self.tick)?;

        let keeps_slots = entering.is_empty() && slots.len() == self.looks.len();
        if self.flow.is_none() && (!keeps_slots || scene.fixtures.has_flow()) {
            let roster = Roster::new(self.originals, self.cast.listed.len().min(self.originals));
            let mut flow = Flow::new(roster, &self.scene.fixtures, scene.seed);
            (self.originals..self.looks.len()).for_each(|_| _ = flow.add());
            self.flow = Some(flow);
        }
        let looks = Arc::make_mut(&mut self.looks);
        (restyled.into_iter()).for_each(|(slot, look)| looks[slot] = look);
        if let Some(flow) = &mut self.flow {
            for (id, (tenant, ball)) in entering {
                slots.push(looks.len());
                looks.push(Look::from(&ball));
                flow.admit(id, tenant);
            }
        }
        self.compact(&slots);
        if let Some(flow) = &mut self.flow {
            changes.iter().for_each(|change| flow.follow_source(change));
        }
        (self.recipe, self.sweep) = (recipe, None);
        Ok(plan.cast)
    }
}

/// Stands for the ids of a crowd that has yet to be placed.
const UNPOURED: Range<usize> = usize::MAX..usize::MAX;

impl Recasting {
    fn add(&mut self, change: &Change) {
        let ball = |side: usize| match &change.parts[side] {
            Some(Part::Ball(Listed { ball, .. })) => Some(Ball {
                body: change.moment.map_or(ball.body, |moment| moment[side]),
                ..*ball
            }),
            _ => None,
        };
        match change.target {
            Target::Loose { id, is_added } => {
                let tenant = if is_added {
                    Tenant::Added
                } else {
                    Tenant::Ordinary
                };
                self.next_id = self.next_id.max(id + 1);
                self.change_ball(id, tenant, [ball(0), ball(1)]);
            }
            Target::Part(at) if at.kind == Kind::Ball => {
                if ball(0).is_none() {
                    self.cast.listed.insert(at.index, Some(self.next_id));
                    self.next_id += 1;
                }
                if let Some(id) = self.cast.listed[at.index] {
                    self.change_ball(id, Tenant::Ordinary, [ball(0), ball(1)]);
                }
                if ball(1).is_none() {
                    self.cast.listed.remove(at.index);
                }
            }
            Target::Part(at) if at.kind == Kind::Crowd => {
                self.change_crowd(at.index, &change.parts)
            }
            Target::Part(_) => {}
        }
    }

    fn change_ball(&mut self, id: usize, tenant: Tenant, balls: [Option<Ball>; 2]) {
        match (balls, self.entering.get_mut(&id)) {
            ([Some(old), Some(new)], Some((_, ball))) => *ball = altered_ball(*ball, &[[old, new]]),
            ([Some(old), Some(new)], None) => self.altering.entry(id).or_default().push([old, new]),
            ([None, Some(new)], _) => _ = self.entering.insert(id, (tenant, new)),
            ([_, None], _) => {
                self.entering.remove(&id);
                self.leaving.insert(id);
            }
        }
    }

    fn change_crowd(&mut self, index: usize, parts: &[Option<Part>; 2]) {
        // A cover sizes the world, and is no part of the crowd's own balls.
        if let [Some(Part::Crowd(old)), Some(Part::Crowd(new))] = parts
            && *new
                == (Crowd {
                    cover: new.cover,
                    ..old.clone()
                })
        {
            return;
        }
        let old = index..index + usize::from(parts[0].is_some());
        let new = parts[1].as_ref().map(|_| UNPOURED);
        self.leaving_crowds
            .extend(self.cast.crowds.splice(old, new));
    }

    fn keeps(&self, id: usize) -> bool {
        !self.leaving.contains(&id) && !self.leaving_crowds.iter().any(|ids| ids.contains(&id))
    }

    /// Whether a solver can do all of it by setting the motion of a few balls.
    fn only_moves(&self) -> bool {
        /// Setting a ball's motion searches all the balls for it.
        const FEW: usize = 16;
        let is_a_move = |[old, new]: &[Ball; 2]| {
            let (position, velocity) = (old.body.position, old.body.velocity);
            old.body
                == Body {
                    position,
                    velocity,
                    ..new.body
                }
        };
        (self.leaving.is_empty() && self.leaving_crowds.is_empty() && self.entering.is_empty())
            && !self.cast.crowds.contains(&UNPOURED)
            && self.altering.len() <= FEW
            && self.altering.values().flatten().all(is_a_move)
    }
}

fn altered_ball(ball: Ball, steps: &[[Ball; 2]]) -> Ball {
    steps.iter().fold(ball, |ball, [old, new]| Ball {
        body: altered(ball.body, [old.body, new.body]),
        color: if old.color == new.color {
            ball.color
        } else {
            new.color
        },
        shape: new.shape,
    })
}

/// Places a crowd clear of the balls that are there, and of the obstacles where they are at `age`.
fn pour(
    crowd: &Crowd,
    others: &[Body],
    (scene, world): (&Scene, [f64; 2]),
    [seed, age]: [u64; 2],
) -> Result<Vec<Ball>> {
    let mut alone = scene.settings();
    (alone.world, alone.growth, alone.seed, alone.phase) = (world, Growth::Fixed, seed, age);
    (alone.crowds, alone.fixtures) = (vec![crowd.clone()], scene.fixtures.clone());
    let listed = |&body: &Body| {
        Listed::from(Ball {
            body,
            ..Ball::default()
        })
    };
    alone.balls = others.iter().map(listed).collect();
    Ok(alone.populate()?.skip(others.len()).collect())
}
