//! When a source's balls are due, and where each enters. Both follow from the scene's age and seed
//! alone, so a saved scene goes on pouring as it would have.
//!
//! A ball is in the way of the next until it has moved on by its diameter. So the mouth is divided
//! into as many lanes as there are balls due in that time, and the balls take the lanes in turn, each
//! at a random place in its own. This is stratified sampling: a slow source has one lane, the whole
//! mouth, and a fast one has lanes no wider than a ball. If more are due in a tick than there are
//! lanes, and they are fast enough to leave room, the first of them enter in rows ahead of the mouth.

use std::f64::consts::GOLDEN_RATIO;
use std::ops::Range;

use glam::DVec2;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::ball::{Ball, Body, Shape};
use crate::fixture::{Source, direction};

/// A rate is counted in fixed point, so that no age is too great for it. It is rounded down, which
/// keeps ten ticks at a rate of 0.1 from coming to a little more than one ball.
const ONE_BALL: u128 = 1 << 40;
/// Lanes are widened for balls that slant, but by no more than the inverse of this.
const LEAST_COSINE: f64 = 0.5;

/// The serial numbers of the balls that are due in the tick that begins at `age`. After n ticks they
/// are ⌈rate · n⌉ in all, so the first comes at once.
pub fn due(rate: f64, age: u64) -> Range<u128> {
    let rate = u128::from((rate * ONE_BALL as f64).max(f64::from(rate > 0.0)) as u64);
    let before = rate * u128::from(age);
    before.div_ceil(ONE_BALL)..(before + rate).div_ceil(ONE_BALL)
}

/// The generator for one use of chance, from the numbers that name that use.
pub fn chance(keys: [u64; 3]) -> Pcg64Mcg {
    let mix = |seed: u64, key| Pcg64Mcg::seed_from_u64(seed ^ key).random();
    Pcg64Mcg::seed_from_u64(keys.into_iter().fold(0, mix))
}

/// A gap that two balls still have once their positions are rounded to `f32`.
pub fn rounding_gap(world: [f64; 2]) -> f64 {
    4.0 * f64::from(f32::EPSILON) * world[0].max(world[1])
}

pub struct Mouth<'a> {
    source: &'a Source,
    world: DVec2,
    start: DVec2,
    /// The unit vector from `start` to the other end.
    along: DVec2,
    lanes: u64,
    /// From each ball's lane to the next one's. It has no factor in common with `lanes`.
    stride: u64,
    pitch: f64,
    /// The part of a lane in which a centre may lie.
    play: f64,
    rows: u64,
    /// From each row to the one ahead of it.
    row_step: DVec2,
}

impl<'a> Mouth<'a> {
    /// No ball enters more than `headroom` ahead of it.
    pub fn new(source: &'a Source, world: [f64; 2], gravity: [f64; 2], headroom: f64) -> Self {
        let (velocity, gravity) = (DVec2::from(source.velocity), DVec2::from(gravity));
        let forward = velocity.normalize_or(DVec2::Y.copysign(gravity));
        let largest = DVec2::splat(source.radius[1]);
        let [start, end] = [-0.5, 0.5].map(|share| {
            let end = DVec2::from(source.position) - forward.perp() * share * source.width;
            end.min(DVec2::from(world) - largest).max(largest)
        });

        let slant = direction((source.spread / 2.0).min(90.0).to_radians()).x;
        // A little more than a diameter, so that neighbours in a stream do not touch.
        let diameter = 2.002 * source.radius[1] + 2.0 * rounding_gap(world);
        let (speed, acceleration) = (velocity.length() * slant, gravity.dot(forward));
        let ticks = ticks_to_move(diameter, speed, acceleration);
        let least_pitch = diameter / slant.max(LEAST_COSINE);
        let span = start.distance(end) + least_pitch;
        let wanted = (source.rate * ticks.ceil()).ceil();
        let lanes = (wanted.min(span / least_pitch) as u64).max(1);
        let pitch = span / lanes as f64;

        // The rows share the distance that a ball goes in its first tick.
        let depth = (speed + acceleration.min(0.0) / 2.0).min(headroom).max(0.0);
        let rows = (source.rate / lanes as f64).ceil().min(depth / diameter);
        let rows = (rows as u64).max(1);
        Self {
            source,
            world: world.into(),
            start,
            along: (end - start).normalize_or_zero(),
            lanes,
            stride: scattering_stride(lanes),
            pitch,
            play: pitch - least_pitch,
            rows,
            row_step: forward * depth / rows as f64,
        }
    }

    /// The most balls that can enter in one tick.
    pub fn capacity(&self) -> u64 {
        self.lanes * self.rows
    }

    /// The ball with this serial number, which is of this `rank` among those of its tick. `None` if
    /// it would be wider than the world.
    pub fn ball(&self, serial: u128, rank: u64, chance: &mut Pcg64Mcg) -> Option<Ball> {
        let source = self.source;
        let [size, place, aim]: [f64; 3] = std::array::from_fn(|_| chance.random());
        let radius = source.radius[0] + size * (source.radius[1] - source.radius[0]);
        let lane = (serial % u128::from(self.lanes)) as u64 * self.stride % self.lanes;
        let position = self.start + self.along * (lane as f64 * self.pitch + place * self.play);
        let position = position + self.row_step * (self.rows - 1 - rank / self.lanes) as f64;
        let turn = direction(((aim - 0.5) * source.spread).to_radians());
        let body = Body {
            position: (position.min(self.world - radius).max(DVec2::splat(radius))).into(),
            // Adding zero turns −0 into 0, which a trace would print with its sign.
            velocity: (turn.rotate(source.velocity.into()) + 0.0).into(),
            radius,
            mass: source.mass.unwrap_or(radius * radius),
            ..Body::default()
        };
        let ball = Ball {
            body,
            color: *source.colors.choose(chance)?,
            shape: Shape::Circle,
        };
        (2.0 * radius <= self.world.min_element()).then_some(ball)
    }
}

/// The first root of v·t + ½a·t² = distance, or infinity if the ball never gets that far.
fn ticks_to_move(distance: f64, speed: f64, acceleration: f64) -> f64 {
    match speed * speed + 2.0 * acceleration * distance {
        ..0.0 => f64::INFINITY,
        square => 2.0 * distance / (speed + square.sqrt()),
    }
}

/// Steps of about the golden section visit every lane, and leave no stripes in the stream.
fn scattering_stride(lanes: u64) -> u64 {
    let is_coprime = |&stride: &u64| {
        let (mut a, mut b) = (stride, lanes);
        while b > 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    let golden = (lanes as f64 / GOLDEN_RATIO) as u64;
    (golden..lanes).find(is_coprime).unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulation::testing::source;

    fn count(rate: f64, age: u64) -> u128 {
        let due = due(rate, age);
        due.end - due.start
    }

    fn balls(source: &Source, world: [f64; 2], serials: Range<u128>) -> Vec<Body> {
        let (mouth, mut chance) = (Mouth::new(source, world, [0.0; 2], 0.0), chance([1, 2, 3]));
        let ball = |serial| mouth.ball(serial, 0, &mut chance).unwrap().body;
        serials.map(ball).collect()
    }

    #[test]
    fn the_first_ball_is_due_at_once_and_the_rest_evenly() {
        for age in 0..10_000 {
            assert_eq!(count(0.1, age), u128::from(age % 10 == 0), "{age}");
            assert_eq!(count(2.5, age), 3 - u128::from(age % 2), "{age}");
        }
        assert_eq!([count(1e-30, 0), count(1e-30, 1), count(0.0, 0)], [1, 0, 0]);
        assert_eq!(count(1e6, u64::MAX), 1_000_000);
    }

    #[test]
    fn a_slow_source_fills_its_width_its_spread_and_its_sizes_evenly() {
        let source = Source {
            velocity: [0.0, 10.0],
            radius: [2.0, 3.0],
            width: 40.0,
            spread: 60.0,
            ..source(0.1)
        };
        let balls = balls(&source, [200.0; 2], 0..4_000);
        let shares: [fn(&Body) -> f64; 3] = [
            |body| (body.position[0] - 80.0) / 40.0,
            |body| (DVec2::from(body.velocity).to_angle().to_degrees() - 60.0) / 60.0,
            |body| body.radius - 2.0,
        ];
        for share in shares {
            let mut quarters = [0_i32; 4];
            for body in &balls {
                assert!((0.0..1.0).contains(&share(body)), "{body:?}");
                quarters[(4.0 * share(body)) as usize] += 1;
            }
            // The deviation of a quarter's count is √(4000 · ¼ · ¾) = 27.
            assert!(quarters.iter().all(|n| (n - 1_000).abs() < 110));
        }
        for body in balls {
            assert!((DVec2::from(body.velocity).length() - 10.0).abs() < 1e-12);
            assert_eq!((body.position[1], body.mass), (100.0, body.radius.powi(2)));
        }
    }

    #[test]
    fn balls_that_are_due_before_the_first_has_left_take_other_lanes() {
        // At 1.5 px a tick a ball needs three ticks to move 4 px, and 30 are due in that time.
        let source = Source {
            velocity: [1.5, 0.0],
            width: 150.0,
            ..source(10.0)
        };
        for run in balls(&source, [200.0; 2], 0..200).windows(30) {
            let gap = |other: &Body| (other.position[1] - run[0].position[1]).abs();
            assert!(run[1..].iter().all(|other| gap(other) > 4.0));
        }
    }

    #[test]
    fn a_narrow_jet_enters_in_even_rows_as_far_as_its_headroom() {
        let source = Source {
            velocity: [15.0, 0.0],
            ..source(3.0)
        };
        for (headroom, expected) in [
            (f64::INFINITY, &[110.0, 105.0, 100.0][..]),
            (9.0, &[104.5, 100.0]),
            (0.0, &[100.0]),
        ] {
            let mouth = Mouth::new(&source, [200.0; 2], [0.0; 2], headroom);
            let ball = |rank: u64| mouth.ball(rank.into(), rank, &mut chance([0; 3])).unwrap();
            let places = (0..mouth.capacity()).map(|rank| ball(rank).body.position[0]);
            assert_eq!(Vec::from_iter(places), expected);
        }
    }

    #[test]
    fn a_mouth_is_cut_to_the_world() {
        let source = Source {
            position: [10.0, 0.0],
            velocity: [0.0, 5.0],
            width: 1_000.0,
            ..source(100.0)
        };
        // Eleven diameters would fit into 46 px, and twelve would not.
        assert_eq!(Mouth::new(&source, [46.0; 2], [0.0; 2], 0.0).capacity(), 11);
        for Body { position, .. } in balls(&source, [46.0; 2], 0..100) {
            assert!((2.0..=44.0).contains(&position[0]) && position[1] == 2.0);
        }
        let narrow = Mouth::new(&source, [46.0, 3.0], [0.0; 2], 0.0);
        assert_eq!(narrow.ball(0, 0, &mut chance([0; 3])), None);
    }
}
