//! Sixteen leaning balls with the same number of surfaces, solved side by side.
//!
//! No loop over the lanes has a branch, and the compiler turns each into vector instructions. So the
//! law of leaning needs no second copy for lanes.

use std::array::from_fn;

use bytemuck::Pod;
use glam::Vec2;

use super::grip::Rim;
use super::leaning::Leaning;
use super::pass::Pass;
use super::records::Record;
use crate::solver::boundary::{Lean, Sliding};
use crate::solver::cpu::lanes::LANES;
use crate::solver::tuning::MOST_LEANS;

/// A struct of `N` words in each lane, with an array for each word.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Across<const N: usize>([[u32; LANES]; N]);

impl<const N: usize> Default for Across<N> {
    fn default() -> Self {
        Self([[0; LANES]; N])
    }
}

impl<const N: usize> Across<N>
where
    [u32; N]: Pod,
{
    #[inline(always)]
    fn get<T: Pod>(&self, lane: usize) -> T {
        bytemuck::cast::<[u32; N], T>(from_fn(|word| self.0[word][lane]))
    }

    #[inline(always)]
    fn set<T: Pod>(&mut self, lane: usize, item: T) {
        for (column, word) in self.0.iter_mut().zip(bytemuck::cast::<T, [u32; N]>(item)) {
            column[lane] = word;
        }
    }
}

type Balls = Across<{ size_of::<Sliding>() / 4 }>;

#[derive(Clone, Default)]
pub struct Leaners {
    leans: [Across<{ size_of::<Lean>() / 4 }>; MOST_LEANS],
    /// The velocity as the step began, and the radius.
    starts: Across<3>,
    /// Among the group's leaning balls.
    places: [u32; LANES],
    count: usize,
    surfaces: usize,
}

impl Leaners {
    pub fn gather(leaning: &[Leaning], blocks: &mut Vec<Self>) {
        blocks.clear();
        for surfaces in 1..=MOST_LEANS {
            let alike = (0..)
                .zip(leaning)
                .filter(|(_, it)| it.leans.all().len() == surfaces);
            for ((place, ball), lane) in alike.zip((0..LANES).cycle()) {
                if lane == 0 {
                    blocks.push(Self::default());
                }
                let block = blocks.last_mut().expect("just pushed");
                for (leans, &lean) in block.leans.iter_mut().zip(ball.leans.all()) {
                    leans.set(lane, lean);
                }
                block
                    .starts
                    .set(lane, [ball.velocity.x, ball.velocity.y, ball.radius]);
                (block.places[lane], block.count, block.surfaces) = (place, lane + 1, surfaces);
            }
        }
    }

    /// Corrects the pushes. One surface is solved exactly, and several take turns for `rounds`.
    #[inline(always)]
    pub fn solve(
        &mut self,
        leaning: &mut [Leaning],
        (pass, rounds): (Pass, u32),
        (added, rims): (&mut [Record], &mut [Rim]),
    ) {
        let (places, mut motions) = (self.places, Across::<5>::default());
        for (lane, place) in places.into_iter().enumerate().take(self.count) {
            let ball = leaning[place as usize].ball;
            let ([vx, vy, x, y], rim) = (added[ball], rims.get(ball).map_or(0.0, |rim| rim[0]));
            motions.set(lane, [vx, vy, x, y, rim]);
        }
        let mut balls = Balls::default();
        for lane in 0..LANES {
            balls.set(lane, self.sliding(lane, &pass, motions.get(lane)));
        }
        let before = balls;

        for round in 0..if self.surfaces > 1 { rounds } else { 1 } {
            if round > 0 {
                self.wedge(&mut balls, pass.substep);
            }
            for leans in &mut self.leans[..self.surfaces] {
                for lane in 0..LANES {
                    let (mut lean, mut ball): (Lean, _) = (leans.get(lane), balls.get(lane));
                    lean.solve(&mut ball, pass.substep, pass.rolling);
                    leans.set(lane, lean);
                    balls.set(lane, ball);
                }
            }
        }

        for (lane, place) in places.into_iter().enumerate().take(self.count) {
            let own = &mut leaning[place as usize];
            for (lean, leans) in own.leans.all_mut().iter_mut().zip(&self.leans) {
                lean.push = leans.get::<Lean>(lane).push;
            }
            let (before, after): (Sliding, Sliding) = (before.get(lane), balls.get(lane));
            let [vx, vy, ..] = &mut added[own.ball];
            // Adding the change alone leaves a ball that nothing pushed exactly as it was.
            [*vx, *vy] = (Vec2::new(*vx, *vy) + (after.velocity - before.velocity)).into();
            if let Some(rim) = rims.get_mut(own.ball) {
                rim[0] = after.rim;
            }
        }
    }

    /// A ball in a pass, from what contacts have added to its motion, and its rim speed.
    #[inline(always)]
    fn sliding(&self, lane: usize, pass: &Pass, [vx, vy, x, y, rim]: [f32; 5]) -> Sliding {
        let [start_x, start_y, radius] = self.starts.get::<[f32; 3]>(lane);
        let start = Vec2::new(start_x, start_y);
        Sliding {
            shift: start * pass.elapsed + pass.fall + Vec2::new(x, y),
            elapsed: pass.elapsed,
            velocity: start + pass.fall_speed + Vec2::new(vx, vy),
            rim,
            radius,
            gain: pass.gain,
        }
    }

    /// Solves together each ball's first two surfaces that push.
    #[inline(always)]
    fn wedge(&mut self, balls: &mut Balls, substep: f32) {
        let mut turns = [0_u32; LANES];
        for second in 1..self.surfaces.min(MOST_LEANS) {
            for first in 0..second {
                // Copies, since the compiler must see that the two do not overlap.
                let (mut firsts, mut seconds) = (self.leans[first], self.leans[second]);
                for (lane, turns) in turns.iter_mut().enumerate() {
                    let mut pair: [Lean; 2] = [firsts.get(lane), seconds.get(lane)];
                    let is_due = (*turns == 0) & pair[0].pushes() & pair[1].pushes();
                    let mut ball = balls.get(lane);
                    Lean::wedge(&mut pair, is_due, &mut ball, substep);
                    firsts.set(lane, pair[0]);
                    seconds.set(lane, pair[1]);
                    balls.set(lane, ball);
                    *turns += u32::from(is_due);
                }
                (self.leans[first], self.leans[second]) = (firsts, seconds);
            }
        }
    }
}
