//! Adds up the colour and the coverage of small balls in each pixel, on the CPU.
//!
//! This is the twin of `shaders/ball.wgsl`, whose comments explain a ball's coverage and colour. As
//! with summed quads, a ball takes its share of what is still uncovered.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, f32x16, u8x16, u8x64, u32x16};
use glam::{Vec2, Vec3, Vec4};

use super::params::Params;
use crate::ball::{Color, Shape};
use crate::frame::{HostMotions, Look};

pub const DOT_RADIUS: f32 = 0.75;
pub const DOT_HALF_SIDE: f32 = 0.886227;
const SPEED_COLORS: [[f32; 3]; 5] = [
    [0.22, 0.38, 0.86],
    [0.18, 0.74, 0.76],
    [0.92, 0.84, 0.33],
    [0.96, 0.55, 0.22],
    [0.93, 0.23, 0.25],
];

/// Pixels of a row that are worked out together, each in four lanes of a vector.
const SPAN: usize = 4;

/// The clip rectangle has a border of one pixel, and of `SPAN` on the right. What falls on it is
/// thrown away, which spares the inner loops any clipping.
#[derive(Default)]
pub struct Sums {
    /// Red, green and blue out of 255, weighted by coverage, and that coverage out of 1. They are
    /// all zero between pictures.
    cells: Vec<Vec4>,
    /// The cells as bytes, with straight alpha.
    pixels: Vec<[u8; 4]>,
    pitch: usize,
    /// The right and bottom edges of the clip rectangle, whose left and top ones are at 1.
    end: Vec2,
}

/// What a ball adds to a pixel that it covers whole is `color * opacity`.
#[derive(Clone, Copy)]
struct Paint {
    color: Vec4,
    opacity: f32,
}

impl Sums {
    /// The clip rectangle's picture of the balls that are smaller than `params.splat_radius`, with
    /// straight alpha, and the pixels from one of its rows to the next.
    pub fn draw(
        &mut self,
        params: &Params,
        looks: &[Look],
        host: &HostMotions,
    ) -> (&[[u8; 4]], usize) {
        let [_, _, width, height] = params.clip_rect().map(|length| length as usize);
        self.pitch = 1 + width + SPAN;
        self.end = Vec2::new(width as f32, height as f32) + 1.0;
        let count = (self.pitch * (height + 2)).next_multiple_of(4 * SPAN);
        self.cells.resize(count, Vec4::ZERO);
        self.pixels.resize(count, [0; 4]);
        dispatch!(Level::new(), simd => {
            self.add_balls(simd, params, looks, host);
            self.take_pixels(simd);
        });
        (&self.pixels[self.pitch + 1..], self.pitch)
    }

    /// Leaves the cells at zero.
    #[inline(always)]
    fn take_pixels<S: Simd>(&mut self, simd: S) {
        let cells: &mut [[[f32; 16]; 4]] = bytemuck::cast_slice_mut(&mut self.cells);
        let pixels: &mut [[u8; 64]] = bytemuck::cast_slice_mut(&mut self.pixels);
        for (cells, pixels) in cells.iter_mut().zip(pixels) {
            let [a, b, c, d] = std::mem::take(cells);
            let early = straight(simd, a).narrow(straight(simd, b));
            *pixels = (early.narrow(straight(simd, c).narrow(straight(simd, d)))).to_array();
        }
    }

    #[inline(always)]
    fn add_balls<S: Simd>(&mut self, simd: S, params: &Params, looks: &[Look], host: &HostMotions) {
        let corner = Vec2::new(params.clip[0], params.clip[1]) - 1.0;
        let anchor_pixel = Vec2::from(params.anchor_pixel) - corner;
        let anchor = Vec2::from(params.anchor);
        for (id, (look, motion)) in looks.iter().zip(&host.motions).enumerate() {
            let [from, to] = [motion.previous, motion.current].map(|it| Vec2::from(it) - anchor);
            let centre = (from + (to - from) * params.fraction) * params.scale + anchor_pixel;
            let radius = look.radius * params.scale;
            let is_square = look.shape == Shape::Square as u32;
            let is_dot = !is_square && radius < DOT_RADIUS;
            let reach = radius * if is_dot { DOT_HALF_SIDE } else { 1.0 };
            let (low, high) = (centre - reach, centre + reach);
            let is_in_view = high.cmpgt(Vec2::ONE).all() && low.cmplt(self.end).all();
            if !(is_in_view && radius < params.splat_radius) {
                continue;
            }
            let paint = Paint::new(params, look.color, host.speeds.get(id), radius);
            if reach <= 0.5 {
                self.add_speck(low, 2.0 * reach, paint);
            } else {
                self.add_shape(simd, (centre, reach), is_square || is_dot, paint);
            }
        }
    }

    /// A square of at most a pixel a side. It is always given to 2 × 2 pixels, since whether it
    /// crosses a pixel's edge cannot be predicted.
    #[inline(always)]
    fn add_speck(&mut self, low: Vec2, side: f32, paint: Paint) {
        let cell = low.as_ivec2();
        let first = (cell.as_vec2() + 1.0 - low).min(Vec2::splat(side));
        let second = side - first;
        let start = cell.y as usize * self.pitch + cell.x as usize;
        for (start, height) in [(start, first.y), (start + self.pitch, second.y)] {
            let (row, height) = (&mut self.cells[start..start + 2], height * paint.opacity);
            add(&mut row[0], paint.color, first.x * height);
            add(&mut row[1], paint.color, second.x * height);
        }
    }

    /// A square or a disc that reaches this far from its centre.
    #[inline(always)]
    fn add_shape<S: Simd>(
        &mut self,
        simd: S,
        (centre, reach): (Vec2, f32),
        is_square: bool,
        paint: Paint,
    ) {
        let first = (centre - reach).max(Vec2::ONE).as_ivec2();
        let last = (centre + reach).min(self.end - 1.0).as_ivec2();
        let edge = (reach * reach - 1.0 / 12.0).sqrt() + 0.5;
        let color = f32x16::block_splat(f32x4::load_array(simd, paint.color.into()));
        let centres = f32x16::load_array(simd, std::array::from_fn(|lane| (lane / 4) as f32 + 0.5));
        for column in (first.x..last.x + 1).step_by(SPAN) {
            let x = centres + (column as f32 - centre.x);
            for row in first.y..last.y + 1 {
                let y = f32x16::splat(simd, row as f32 + 0.5 - centre.y);
                let covered = match is_square {
                    true => overlap(x, reach) * overlap(y, reach),
                    false => (edge - (x * x + y * y).sqrt()).max(0.0).min(1.0),
                };
                let start = row as usize * self.pitch + column as usize;
                let cells = bytemuck::cast_slice_mut(&mut self.cells[start..start + SPAN]);
                let sums = f32x16::from_slice(simd, cells);
                let share = (covered * paint.opacity).min(1.0 - coverages(sums));
                (sums + color * share).store_slice(cells);
            }
        }
    }
}

/// Along one axis, of a square and the pixels at these offsets from its centre.
#[inline(always)]
fn overlap<S: Simd>(offsets: f32x16<S>, half_side: f32) -> f32x16<S> {
    ((offsets + 0.5).min(half_side) + (0.5 - offsets).min(half_side)).max(0.0)
}

#[inline(always)]
fn add(sum: &mut Vec4, color: Vec4, covered: f32) {
    *sum += color * Vec4::splat(covered).min(Vec4::splat(1.0 - sum.w));
}

/// Each cell's coverage, in all four of its lanes.
#[inline(always)]
fn coverages<S: Simd>(sums: f32x16<S>) -> f32x16<S> {
    let last_lane = u8x16::load_array(sums.simd, std::array::from_fn(|byte| 12 + byte as u8 % 4));
    sums.swizzle_dyn_within_blocks(u8x64::block_splat(last_lane))
}

/// The channels of four cells, each in the lowest byte of its lane.
#[inline(always)]
fn straight<S: Simd>(simd: S, sums: [f32; 16]) -> u32x16<S> {
    /// Adding this to a number under 256 leaves it, rounded, in the lowest byte.
    const ROUNDER: f32 = (1 << 23) as f32;
    let sums = f32x16::load_array(simd, sums);
    let is_color = f32x16::block_splat(f32x4::load_array(simd, [1.0, 1.0, 1.0, 0.0]));
    let least = f32x16::block_splat(f32x4::load_array(simd, [1e-9, 1e-9, 1e-9, 1.0 / 255.0]));
    (sums / (coverages(sums) * is_color + least) + ROUNDER).to_bits()
}

impl Paint {
    #[inline(always)]
    fn new(params: &Params, own: Color, speed: Option<&f32>, radius: f32) -> Self {
        let channels = |color: Color| Vec4::from(color.0.map(f32::from));
        let mut color = match speed {
            Some(speed) if params.speed_scale > 0.0 => speed_color(speed / params.speed_scale),
            _ => channels(own),
        };
        if params.outline_width > 0.0 {
            let share = (1.0 - params.outline_width / radius).max(0.7);
            let ink = channels(params.outline_color);
            color = color.lerp(ink.with_w(255.0), ink.w / 255.0 * (1.0 - share * share));
        }
        Self {
            color: color.with_w(1.0),
            opacity: color.w * (1.0 / 255.0),
        }
    }
}

/// `heat` is 1 at the hot end of the scale.
fn speed_color(heat: f32) -> Vec4 {
    let place = (4.0 * heat).clamp(0.0, 4.0);
    let step = (place as usize).min(3);
    let [from, to] = [step, step + 1].map(|step| Vec3::from(SPEED_COLORS[step]));
    from.lerp(to, place - step as f32).extend(1.0) * 255.0
}
