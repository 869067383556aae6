//! A ball that leans on a plain wall. Walls are rigid.

use super::pass::Pass;
use super::records::Record;
use crate::solver::Wall;
use crate::solver::boundary::{axis, depth, outward};
use crate::solver::cpu::balls::Path;
use crate::solver::cpu::plan::Step;
use crate::solver::laws::RestLaw;
use crate::solver::tuning::SKIN;

#[derive(Clone, Copy)]
pub struct WallContact {
    /// Counted from the group's first.
    pub ball: usize,
    pub wall: Wall,
    /// The velocity that the wall takes from the ball in a substep.
    pub impulse: f32,
    pub gap: f32,
    pub approach: f32,
}

impl WallContact {
    pub fn new(ball: usize, wall: Wall, path: Path, step: &Step) -> Self {
        Self {
            ball,
            wall,
            impulse: 0.0,
            gap: -depth(wall, [path.x, path.y], path.radius, step.world),
            approach: [path.vx, path.vy][axis(wall)] * outward(wall),
        }
    }

    /// Whether the ball comes within the skin in this step.
    pub fn is_near(&self, radius: f32, step: &Step) -> bool {
        self.gap - self.approach.max(0.0) * step.duration <= 2.0 * SKIN * radius
    }

    pub fn rests(&self, tag: u32, radius: f32, step: &Step) -> bool {
        let downward = step.down[axis(self.wall)] * outward(self.wall);
        (step.rest).rests(RestLaw::at_wall(tag), self.approach, downward, radius)
    }

    pub fn apply(&self, impulse: f32, added: &mut [Record]) {
        added[self.ball][axis(self.wall)] -= impulse * outward(self.wall);
    }

    pub fn solve(&mut self, pass: &Pass, added: &mut [Record]) {
        let (axis, sign) = (axis(self.wall), outward(self.wall));
        let ball = added[self.ball];
        let [fall_speed, fall] = [pass.fall_speed[axis], pass.fall[axis]];
        let gap = self.gap - self.approach * pass.elapsed - (ball[2 + axis] + fall) * sign;
        let approach = self.approach + (ball[axis] + fall_speed) * sign;
        let impulse = (self.impulse + approach - gap.max(0.0) * pass.per_substep).max(0.0);
        self.apply(impulse - self.impulse, added);
        self.impulse = impulse;
    }
}
