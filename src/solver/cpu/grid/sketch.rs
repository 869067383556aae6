//! The bulk's paths in 16-bit fixed point, in which a search tests pairs.
//!
//! An x and a y share a word, so one instruction takes sixteen dot products. A test needs under
//! half the loads and arithmetic that it does in floats, and errs only by passing a pair that misses.
//!
//! A unit is 1/1024 to 1/2048 of the bulk's reach. Positions wrap round, and their differences are
//! right for balls within 16 reaches of each other. A larger or faster ball is tested in floats.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16, mask32x16};

use super::sweep::Sweep;
use crate::solver::cpu::balls::Path;
use crate::solver::cpu::lanes::LANES;
use crate::solver::cpu::tasks::make_room;
use crate::solver::tuning::MOST_SHIFTS;

/// The fewest units in a reach.
const RESOLUTION: f32 = 1024.0;
/// In units, on each radius. Rounding misplaces two paths by under 5 along each axis, or 7.1 in all,
/// and takes up to 1 from a radius.
const MARGIN: f32 = 4.6;
/// In units: the largest radius, and the longest travel along an axis in a step. Sums of these stay
/// within 16 bits, and their products within 32.
const LARGEST: f32 = 8191.0;
/// A block may start this far past the last ball.
const PADDING: usize = LANES + MOST_SHIFTS + 1;

/// One ball, or one in each lane.
#[derive(Clone, Copy)]
pub struct Stroke<T> {
    pub place: T,
    /// Twice the way from there to the other end of the step.
    pub travel: T,
    pub radius: T,
}

/// What turns paths into strokes.
#[derive(Clone, Copy, Default)]
pub struct Scale {
    /// A power of two, so that positions scale exactly however far from the corner they are.
    per_pixel: f32,
    travel: f32,
    radius: f32,
    /// The time that a stroke covers.
    duration: f32,
}

impl Scale {
    /// `sweep` is for a whole step.
    pub fn new(reach: f32, sweep: &Sweep) -> Self {
        const EXPONENT: u32 = 0xff << 23;
        let per_pixel = RESOLUTION / f32::from_bits(reach.to_bits() & EXPONENT);
        Self {
            per_pixel,
            travel: 2.0 * per_pixel * (sweep.from + sweep.to),
            radius: per_pixel * sweep.growth,
            duration: sweep.to - sweep.from,
        }
    }

    /// Also returns a bit for each path that is small and slow enough to be drawn truly.
    #[inline(always)]
    pub fn draw<S: Simd>(&self, path: Path<f32x16<S>>) -> (Stroke<i32x16<S>>, u32) {
        const WRAP: f32 = 65_536.0;
        let turns = self.per_pixel / WRAP;
        let (x, y) = ((path.x * turns).fract(), (path.y * turns).fract());
        let (along, down) = (path.vx * self.travel, path.vy * self.travel);
        let radius = path.radius * self.radius + MARGIN;
        let most = 2.0 * LARGEST;
        let fits = along.abs().max(down.abs()).simd_le(most) & radius.simd_le(LARGEST);
        let stroke = Stroke {
            place: packed(x * WRAP, y * WRAP),
            travel: packed(along.max(-most).min(most), down.max(-most).min(most)),
            radius: radius.min(LARGEST).to_int(),
        };
        (stroke, fits.to_bitmask() as u32)
    }

    /// The test for a sweep that starts or ends where the step's does.
    #[inline(always)]
    pub fn test(&self, sweep: &Sweep) -> Test {
        let time = sweep.to - sweep.from;
        let least_half = 0.5 * sweep.least_speed * time * self.per_pixel - MARGIN;
        Test {
            share: ((time / self.duration).min(1.0) * 16_384.0) as i16 + 1,
            least_half_squared: (least_half > 0.0).then_some((least_half * least_half) as i32),
        }
    }
}

#[inline(always)]
fn packed<S: Simd>(x: f32x16<S>, y: f32x16<S>) -> i32x16<S> {
    let (x, y): (i32x16<S>, i32x16<S>) = (x.to_int(), y.to_int());
    x & 0xffff | y << 16
}

/// [`Sweep::meets`] for strokes.
#[derive(Clone, Copy)]
pub struct Test {
    /// Turns a travel into half the way that is swept, in 2⁻¹⁶.
    share: i16,
    least_half_squared: Option<i32>,
}

impl Test {
    #[inline(always)]
    pub fn meets<S: Simd>(&self, a: Stroke<i32x16<S>>, b: Stroke<i32x16<S>>) -> mask32x16<S> {
        let mut half = (halves(b.travel) - halves(a.travel)).to_array();
        for part in &mut half {
            *part = ((i32::from(*part) * i32::from(self.share)) >> 16) as i16;
        }
        let half = i16x32::load_array(a.place.simd, half);
        let middle = halves(b.place) - halves(a.place) + half;
        let closing = middle.pairwise_dot_product(half).abs();
        let mut nearest = middle.pairwise_dot_product(middle) - closing - closing;
        if let Some(least) = self.least_half_squared {
            // Not on the mask, which AVX2 would pack and unpack on its way through the branch.
            let is_fast = half.pairwise_dot_product(half).simd_ge(least);
            nearest = is_fast.select(nearest, i32x16::splat(half.simd, i32::MAX));
        }
        let distance = halves(a.radius) + halves(b.radius);
        nearest.simd_lt(distance.pairwise_dot_product(distance))
    }
}

#[inline(always)]
fn halves<S: Simd>(words: i32x16<S>) -> i16x32<S> {
    words.bitcast()
}

/// The strokes of a task's balls. A task that tests few pairs does without.
#[derive(Default)]
pub struct Sketch {
    pub scale: Scale,
    /// Whether the rows that the balls are in [are regular](super::Cells::is_regular).
    pub is_regular: bool,
    places: Vec<i32>,
    travels: Vec<i32>,
    radii: Vec<i32>,
    /// As the grid filed them.
    columns: Vec<i32>,
}

impl Sketch {
    fn arrays(&mut self) -> [&mut Vec<i32>; 4] {
        [
            &mut self.places,
            &mut self.travels,
            &mut self.radii,
            &mut self.columns,
        ]
    }

    pub fn make_room(&mut self, balls: usize) {
        (self.arrays().into_iter()).for_each(|array| make_room(array, balls + PADDING));
    }

    /// Leaves the strokes to be set.
    pub fn begin(&mut self, balls: usize, scale: Scale) {
        self.make_room(balls);
        (self.arrays().into_iter()).for_each(|array| array.resize(balls + PADDING, 0));
        self.scale = scale;
    }

    #[inline(always)]
    pub fn set_block<S: Simd>(
        &mut self,
        start: usize,
        stroke: Stroke<i32x16<S>>,
        columns: i32x16<S>,
    ) {
        let blocks = [stroke.place, stroke.travel, stroke.radius, columns];
        for (array, block) in self.arrays().into_iter().zip(blocks) {
            block.store_slice(&mut array[start..][..LANES]);
        }
    }

    /// Gives each of `balls` the path in its lane.
    #[inline(always)]
    pub fn redraw<S: Simd>(&mut self, balls: &[[u32; 2]], stroke: Stroke<i32x16<S>>) {
        let (places, travels) = (stroke.place.to_array(), stroke.travel.to_array());
        for ((&[ball, _], place), travel) in balls.iter().zip(places).zip(travels) {
            (self.places[ball as usize], self.travels[ball as usize]) = (place, travel);
        }
    }

    #[inline(always)]
    pub fn strokes(&self) -> Strokes<'_> {
        // Lengths that are plainly equal let one bounds check serve all four.
        let count = self.places.len();
        Strokes {
            places: &self.places,
            travels: &self.travels[..count],
            radii: &self.radii[..count],
            columns: &self.columns[..count],
        }
    }
}

#[derive(Clone, Copy)]
pub struct Strokes<'a> {
    places: &'a [i32],
    travels: &'a [i32],
    radii: &'a [i32],
    columns: &'a [i32],
}

impl Strokes<'_> {
    /// The block from `start` on, and as far as it may be shifted.
    #[inline(always)]
    pub fn around(&self, start: u32) -> Self {
        let range = start as usize..start as usize + PADDING;
        Self {
            places: &self.places[range.clone()],
            travels: &self.travels[range.clone()],
            radii: &self.radii[range.clone()],
            columns: &self.columns[range],
        }
    }

    /// The part of a row's `run` that is at most `columns` to the right of `ball`.
    pub fn up_to(&self, run: Range<u32>, ball: u32, columns: i32) -> Range<u32> {
        let last = self.columns[ball as usize] + columns;
        let row = &self.columns[run.start as usize..run.end as usize];
        run.start..run.start + row.partition_point(|&column| column <= last) as u32
    }

    /// One ball in every lane.
    #[inline(always)]
    pub fn splat<S: Simd>(&self, simd: S, ball: u32) -> Stroke<i32x16<S>> {
        Stroke {
            place: i32x16::splat(simd, self.places[ball as usize]),
            travel: i32x16::splat(simd, self.travels[ball as usize]),
            radius: i32x16::splat(simd, self.radii[ball as usize]),
        }
    }

    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, start: u32) -> Stroke<i32x16<S>> {
        Stroke {
            place: block(simd, self.places, start),
            travel: block(simd, self.travels, start),
            radius: block(simd, self.radii, start),
        }
    }

    #[inline(always)]
    pub fn columns<S: Simd>(&self, simd: S, start: u32) -> i32x16<S> {
        block(simd, self.columns, start)
    }
}

#[inline(always)]
fn block<S: Simd>(simd: S, array: &[i32], start: u32) -> i32x16<S> {
    i32x16::from_slice(simd, &array[start as usize..start as usize + LANES])
}

#[cfg(test)]
mod tests {
    use glam::DVec2;
    use rand::prelude::*;
    use rand_pcg::Pcg64;

    use super::*;
    use crate::solver::cpu::lanes::vectorised;

    #[test]
    fn a_graze_is_never_missed_and_a_clear_miss_never_passes() {
        let mut random = Pcg64::seed_from_u64(1);
        let (mut grazes, mut misses) = (0, 0);
        for _ in 0..40_000 {
            let mut between = |low: f64, high: f64| random.random_range(low..high);
            let (reach, corner) = (between(-6.0, 9.0).exp2(), between(-2.0, 14.0).exp2() - 2.0);
            let (radii, left) = ([between(0.1, 1.0), between(0.1, 3.5)], between(0.0, 1.0));
            let [own, theirs] =
                [0; 2].map(|_| DVec2::from_angle(between(0.0, 7.0)) * between(-5.0, 1.9).exp2());
            let (velocity, touching) = (theirs - own, radii[0] + radii[1]);
            let aside = velocity.perp().normalize() * touching * between(0.9, 1.2);
            let ends = [DVec2::ZERO, aside + velocity * between(-0.2, 1.2) * left];
            let [a, b] =
                [(ends[0], own, radii[0]), (ends[1], theirs, radii[1])].map(|(end, v, r)| {
                    let [x, y, vx, vy, radius] =
                        [end.x + corner, end.y + corner, v.x, v.y, r].map(|it| (it * reach) as f32);
                    Path {
                        x,
                        y,
                        vx,
                        vy,
                        radius,
                    }
                });

            let offset = b.position().as_dvec2() - a.position().as_dvec2();
            let way = (a.velocity().as_dvec2() - b.velocity().as_dvec2()) * left;
            let share = (-offset.dot(way) / way.length_squared()).clamp(0.0, 1.0);
            let nearest = (offset + way * share).length() / reach;
            let mut sweep = Sweep::ending(1.0);
            let scale = Scale::new(reach as f32, &sweep);
            sweep.from = -left as f32;
            let meets = vectorised!(simd => {
                let [(a, a_fits), (b, b_fits)] = [a, b].map(|it| scale.draw(Path::splat(simd, it)));
                assert_ne!(a_fits & b_fits, 0);
                scale.test(&sweep).meets(a, b).any_true()
            });
            // The test's own bound falls short of a distance squared by half the way, squared.
            let slack = 0.5 * way.length() / reach;
            if nearest < touching {
                assert!(meets, "{nearest} {touching}");
                grazes += 1;
            } else if nearest > (touching + 0.02).hypot(slack + 0.01) {
                assert!(!meets, "{nearest} {touching}");
                misses += 1;
            }
        }
        assert!(grazes > 5000 && misses > 5000, "{grazes} {misses}");
    }
}
