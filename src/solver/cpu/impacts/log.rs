//! What the tasks of a tick note for the instruments. None of it affects the motion.

use crate::ball::Moving;
use crate::solver::boundary::{axis, outward};
use crate::solver::cpu::balls::Run;
use crate::solver::cpu::plan::Step;
use crate::solver::tag::{id_of, support};
use crate::solver::{Hit, Party, Wall};

/// In kg·px/tick. It resolves the lightest ball at a crawl, and 2¹²⁸ of it is far beyond the
/// heaviest at the speed limit.
const IMPULSE_UNIT: f64 = 1.0 / (1_u64 << 52) as f64;

#[derive(Default)]
pub struct Log {
    /// Of the watched ball, as are the `impacts`. Only one task at a time has that ball.
    pub hits: Vec<Hit>,
    pub impacts: Vec<[Party; 2]>,
    /// A whole number of units, so that the order in which tasks end makes no difference.
    wall_impulse: u128,
}

impl Log {
    pub fn is_empty(&self) -> bool {
        self.hits.is_empty() && self.wall_impulse == 0
    }

    /// Empties `other` into this.
    pub fn append(&mut self, other: &mut Self) {
        self.hits.append(&mut other.hits);
        self.impacts.append(&mut other.impacts);
        let impulse = std::mem::take(&mut other.wall_impulse);
        self.wall_impulse = self.wall_impulse.saturating_add(impulse);
    }

    pub fn take_wall_impulse(&mut self) -> f64 {
        std::mem::take(&mut self.wall_impulse) as f64 * IMPULSE_UNIT
    }

    /// Notes that `wall` has changed the velocity with which a ball ends the step from `before`.
    /// That includes the weight of a ball that stays on it.
    #[cold]
    pub fn weigh(&mut self, run: &Run, ball: usize, wall: Wall, before: [f32; 2]) {
        let after = [run.vx[ball], run.vy[ball]];
        let taken = (before[axis(wall)] - after[axis(wall)]) * outward(wall);
        let impulse = f64::from(run.mass[ball]) * f64::from(taken) / IMPULSE_UNIT;
        self.wall_impulse = self.wall_impulse.saturating_add(impulse as u128);
    }

    /// Notes a pair that is about to collide with `left` to go, if one of them is `watched`.
    #[cold]
    pub fn open_impact(&mut self, run: &Run, pair: [usize; 2], at: (f32, &Step), watched: u32) {
        let ids = pair.map(|ball| id_of(run.tag[ball]));
        if let Some(side) = ids.iter().position(|&id| id == watched) {
            self.hits.push(Hit::Ball(ids[1 - side] as usize));
            self.impacts.push([0, 1].map(|side| Party {
                id: ids[side] as usize,
                before: moving(run, pair[side], at),
                after: Moving::default(),
            }));
        }
    }

    /// Completes that note once they have collided.
    #[cold]
    pub fn close_impact(&mut self, run: &Run, pair: [usize; 2], at: (f32, &Step), watched: u32) {
        if pair.iter().any(|&ball| id_of(run.tag[ball]) == watched)
            && let Some(parties) = self.impacts.last_mut()
        {
            for (party, ball) in parties.iter_mut().zip(pair) {
                party.after = moving(run, ball, at);
            }
        }
    }
}

/// A ball as it moves with `left` to go. A supported one gains no speed on the way.
fn moving(run: &Run, ball: usize, (left, step): (f32, &Step)) -> Moving {
    let flight = run.flight(ball);
    let falling = f64::from(left * (1.0 - support(run.tag[ball])));
    Moving {
        mass: run.mass[ball].into(),
        radius: flight.radius.into(),
        velocity: (flight.velocity.as_dvec2() - step.gravity.as_dvec2() * falling).into(),
        spin: flight.spin.into(),
    }
}
