//! Moving obstacles and the world's walls by hand, so that they do work on the balls.
//!
//! For one tick, the solver is given an obstacle that slides from where it was to where it is put.
//! The world's walls cannot move in a solver, so a piston of no thickness stands in for one.

use std::sync::Arc;

use anyhow::Result;
use glam::DVec2;

use super::Simulation;
use crate::fixture::{Fixtures, Obstacle, Outline, Slide};
use crate::scene::Rules;

/// What the solver had before the moves that the next tick makes.
#[derive(Clone)]
pub struct Sweep {
    world: [f64; 2],
    fixtures: Arc<Fixtures>,
}

impl Simulation {
    /// Puts the walls and the obstacles in place: in the course of the next tick if it `sweeps`, or
    /// else at once.
    pub(super) fn move_walls(
        &mut self,
        world: [f64; 2],
        fixtures: Arc<Fixtures>,
        sweeps: bool,
    ) -> Result<()> {
        let had = self.sweep.clone().unwrap_or_else(|| Sweep {
            world: self.world(),
            fixtures: self.recipe.fixtures.clone(),
        });
        let is_moved = (had.world, &had.fixtures) != (world, &fixtures);
        let is_alike = had.fixtures.obstacles.len() == fixtures.obstacles.len();
        if sweeps && is_moved && is_alike && self.rules() == Rules::Physical {
            self.sweep = Some(had);
        } else {
            if had.fixtures != fixtures {
                self.solver.furnish(&fixtures, self.age())?;
            }
            if had.world != world {
                self.solver.resize(world)?;
            }
            self.sweep = None;
        }
        (self.recipe.world, self.recipe.fixtures) = (world, fixtures);
        Ok(())
    }

    /// Advances the solver by a tick, with whatever is being moved.
    pub(super) fn step_solver(&mut self) -> Result<()> {
        let Some(had) = self.sweep.take() else {
            return self.solver.step();
        };
        let (world, age) = (self.world(), self.age());
        let widest = DVec2::from(world).max(had.world.into()).into();
        let mut moving = Fixtures::clone(&self.recipe.fixtures);
        for (obstacle, old) in moving.obstacles.iter_mut().zip(&had.fixtures.obstacles) {
            let [from, to] = [old, obstacle].map(|it| DVec2::from(it.outline.anchors()[0]));
            arrive(obstacle, to - from, age);
        }
        for axis in (0..2).filter(|&axis| world[axis] != had.world[axis]) {
            let across = DVec2::AXES[axis];
            let near = across * world[axis];
            let mut piston = Obstacle::from(Outline::Polyline {
                points: vec![
                    near.into(),
                    (near + (1.0 - across) * DVec2::from(widest)).into(),
                ],
                thickness: 0.0,
                closed: false,
            });
            arrive(&mut piston, across * (world[axis] - had.world[axis]), age);
            moving.obstacles.push(piston);
        }
        if widest != had.world {
            self.solver.resize(widest)?;
        }
        self.solver.furnish(&moving, age)?;
        self.solver.step()?;
        self.solver.furnish(&self.recipe.fixtures, age + 1)?;
        if widest != world {
            self.solver.resize(world)?;
        }
        Ok(())
    }
}

/// Makes the obstacle cover `distance` in the tick that begins at `age`, besides its own motion, and
/// end the tick where it would have.
fn arrive(obstacle: &mut Obstacle, distance: DVec2, age: u64) {
    if distance == DVec2::ZERO {
        return;
    }
    let own = obstacle.pose(age, 0.0);
    let (start, stride) = (own.shift - distance, own.velocity + distance);
    // A slide of one tick goes out at even ages, and comes back at odd ones.
    let (home, by) = match age.is_multiple_of(2) {
        true => (start, stride),
        false => (start + stride, -stride),
    };
    obstacle.move_points(|point| (DVec2::from(point) + home).into());
    obstacle.slide = Some(Slide {
        by: by.into(),
        ticks: 1,
    });
}
