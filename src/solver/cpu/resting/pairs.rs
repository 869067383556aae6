//! Sixteen pairs of balls, and the loads and stores of their records.
//!
//! Records are subtracted as they are, which halves the shuffles that turn them into lanes.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16, f64x2, mask32x16, u32x16};

use super::grip::Rim;
use super::records::Record;
use crate::solver::cpu::lanes::{LANES, sides_of};

/// A number for each pair.
pub type Lanes = [f32; LANES];

/// What the first ball of each pair adds to its velocity, and what the second does.
pub type Pushes = [[f32; 4]; LANES];

/// The unused lanes come last, and pair ball 0 with itself.
///
/// Both balls of a pair are in one word, since a pass is bound by the number of its loads. Each is kept
/// as the offset of its record in bytes, which an address takes as it is.
#[derive(Clone, Copy, Default)]
pub struct Pairs([u64; LANES]);

const STRIDE: usize = size_of::<Record>();

impl Pairs {
    #[inline(always)]
    pub fn of(pairs: &[[u32; 2]; LANES]) -> Self {
        let mut all = Self::default();
        for (lane, &pair) in pairs.iter().enumerate() {
            all.set(lane, pair);
        }
        all
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, [a, b]: [u32; 2]) {
        self.0[lane] = bytemuck::cast([a * STRIDE as u32, b * STRIDE as u32]);
    }

    #[inline(always)]
    fn offsets(&self, lane: usize) -> [usize; 2] {
        let [a, b]: [u32; 2] = bytemuck::cast(self.0[lane]);
        [a as usize, b as usize]
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> [usize; 2] {
        let [a, b] = self.offsets(lane);
        [a / STRIDE, b / STRIDE]
    }

    #[inline(always)]
    pub fn used(&self) -> usize {
        if self.0[LANES - 1] != 0 {
            return LANES;
        }
        self.0.iter().take_while(|&&pair| pair != 0).count()
    }

    #[inline(always)]
    pub fn is_used<S: Simd>(&self, simd: S) -> mask32x16<S> {
        let [a, b] = sides_of(simd, bytemuck::cast_ref(&self.0));
        a.simd_ne(b)
    }

    /// Each of the four fields, of the second ball less the first.
    #[inline(always)]
    pub fn relative<S: Simd>(&self, simd: S, records: &[Record], fields: &mut [Lanes; 4]) {
        self.fetch::<S, false>(simd, (records, &[]), fields, &mut Default::default());
    }

    /// The same, and where the balls are rough the rim speeds of the first and of the second.
    #[inline(always)]
    pub fn fetch<S: Simd, const IS_ROUGH: bool>(
        &self,
        simd: S,
        (records, rims): (&[Record], &[Rim]),
        fields: &mut [Lanes; 4],
        speeds: &mut [Lanes; 2],
    ) {
        let within = Within::new(simd, self, count::<IS_ROUGH>(records, rims));
        for first in (0..LANES).step_by(4) {
            let (mut rows, mut found) = ([f32x4::splat(simd, 0.0); 4], [[0.0; 4]; 2]);
            for (place, row) in rows.iter_mut().enumerate() {
                let [a, b] = within.pair(first + place);
                *row =
                    f32x4::load_array(simd, b.of(records)) - f32x4::load_array(simd, a.of(records));
                if IS_ROUGH {
                    (found[0][place], found[1][place]) = (a.of(rims)[0], b.of(rims)[0]);
                }
            }
            let (early, late) = (rows[0].interleave(rows[2]), rows[1].interleave(rows[3]));
            let ((vx, vy), (x, y)) = (early.0.interleave(late.0), early.1.interleave(late.1));
            for (field, column) in fields.iter_mut().zip([vx, vy, x, y]) {
                column.store_slice(&mut field[first..first + 4]);
            }
            if IS_ROUGH {
                for (speeds, found) in speeds.iter_mut().zip(found) {
                    f32x4::load_array(simd, found).store_slice(&mut speeds[first..first + 4]);
                }
            }
        }
    }

    /// Adds `pushes` to the velocities, and where the balls are rough takes `twists` from their rims.
    #[inline(always)]
    pub fn push<S: Simd, const IS_ROUGH: bool>(
        &self,
        simd: S,
        changes: (&Pushes, &[Lanes; 2]),
        balls: (&mut [Record], &mut [Rim]),
    ) {
        let within = Within::new(simd, self, count::<IS_ROUGH>(balls.0, balls.1));
        // The unused lanes would all store to one ball, each waiting for the last.
        match self.used() {
            LANES => within.push::<S, IS_ROUGH>(simd, LANES, changes, balls),
            used => within.push::<S, IS_ROUGH>(simd, used, changes, balls),
        }
    }
}

/// How many balls have all that a pass reads.
#[inline(always)]
fn count<const IS_ROUGH: bool>(records: &[Record], rims: &[Rim]) -> usize {
    match IS_ROUGH {
        true => records.len().min(rims.len()),
        false => records.len(),
    }
}

/// Pairs whose balls are all below `count`. One check for all of them makes a pile 7% faster than a
/// check for each.
struct Within<'a> {
    pairs: &'a Pairs,
    count: usize,
}

impl<'a> Within<'a> {
    #[inline(always)]
    fn new<S: Simd>(simd: S, pairs: &'a Pairs, count: usize) -> Self {
        let [a, b] = bytemuck::cast(pairs.0);
        let highest = u32x16::load_array(simd, a).max(u32x16::load_array(simd, b));
        let end = u32::try_from(STRIDE * count).unwrap_or(u32::MAX);
        assert!(highest.simd_lt(end).all_true());
        Self { pairs, count }
    }

    #[inline(always)]
    fn pair(&self, lane: usize) -> [Checked; 2] {
        let ([a, b], count) = (self.pairs.offsets(lane), self.count);
        [Checked { scaled: a, count }, Checked { scaled: b, count }]
    }

    #[inline(always)]
    fn push<S: Simd, const IS_ROUGH: bool>(
        &self,
        simd: S,
        lanes: usize,
        (pushes, twists): (&Pushes, &[Lanes; 2]),
        (records, rims): (&mut [Record], &mut [Rim]),
    ) {
        let zero = f64x2::splat(simd, 0.0);
        for (lane, &both) in pushes.iter().enumerate().take(lanes) {
            let both: f64x2<S> = f32x4::load_array(simd, both).bitcast();
            let pushes: [f32x4<S>; 2] =
                [both.zip_low(zero).bitcast(), both.zip_high(zero).bitcast()];
            for (side, ball) in self.pair(lane).into_iter().enumerate() {
                let record = ball.of_mut(records);
                *record = (f32x4::load_array(simd, *record) + pushes[side]).to_array();
                if IS_ROUGH {
                    ball.of_mut(rims)[0] -= twists[side][lane];
                }
            }
        }
    }
}

/// `STRIDE` times an index that is below `count`.
#[derive(Clone, Copy)]
struct Checked {
    scaled: usize,
    count: usize,
}

#[expect(unsafe_code, reason = "see `Within`")]
impl Checked {
    /// Where its item starts in an array of `length`, in bytes.
    #[inline(always)]
    fn offset<T>(self, length: usize) -> usize {
        const { assert!(STRIDE.is_multiple_of(size_of::<T>())) };
        assert!(length >= self.count);
        self.scaled / (STRIDE / size_of::<T>())
    }

    #[inline(always)]
    fn of<T: Copy>(self, items: &[T]) -> T {
        let offset = self.offset::<T>(items.len());
        // SAFETY: The index is below `count`, which is at most the length, so the offset is that of
        // one of the items.
        unsafe { *items.as_ptr().byte_add(offset) }
    }

    #[inline(always)]
    fn of_mut<T>(self, items: &mut [T]) -> &mut T {
        let offset = self.offset::<T>(items.len());
        // SAFETY: As in `of`.
        unsafe { &mut *items.as_mut_ptr().byte_add(offset) }
    }
}

/// For a change of the relative velocities by `[x, y]`, of which each ball takes its share.
#[inline(always)]
pub fn share_out<S: Simd>([x, y]: [f32x16<S>; 2], [a, b]: [f32x16<S>; 2], pushes: &mut Pushes) {
    let (xs, ys) = ((x * -a).interleave(x * b), (y * -a).interleave(y * b));
    let ((first, second), (third, fourth)) = (xs.0.interleave(ys.0), xs.1.interleave(ys.1));
    let places = pushes.as_flattened_mut().chunks_exact_mut(LANES);
    for (quarter, place) in [first, second, third, fourth].into_iter().zip(places) {
        quarter.store_slice(place);
    }
}
