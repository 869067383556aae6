//! Adds up the colour and the coverage of small balls in each pixel, on the CPU.
//!
//! This is the twin of `shaders/ball.wgsl`, whose comments explain a ball's coverage and colour. As
//! with summed quads, a ball takes its share of what is still uncovered.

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

/// Pixels of a row that are worked out together.
const LANES: usize = 4;
const LANE_CENTRES: Vec4 = Vec4::new(0.5, 1.5, 2.5, 3.5);

/// The clip rectangle has a border of one pixel, and of `LANES` on the right. What falls on it is
/// thrown away, which spares the inner loops any clipping.
#[derive(Default)]
pub struct Sums {
    /// Red, green and blue out of 255, weighted by coverage, and that coverage out of 1. They are
    /// all zero between pictures.
    cells: Vec<Vec4>,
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
    /// Fills `pixels` with the clip rectangle's picture of the balls that are smaller than
    /// `params.splat_radius`, with straight alpha.
    pub fn draw(
        &mut self,
        params: &Params,
        looks: &[Look],
        host: &HostMotions,
        pixels: &mut Vec<[u8; 4]>,
    ) {
        let [_, _, width, height] = params.clip_rect().map(|length| length as usize);
        self.pitch = 1 + width + LANES;
        self.end = Vec2::new(width as f32, height as f32) + 1.0;
        self.cells.resize(self.pitch * (height + 2), Vec4::ZERO);
        self.add_balls(params, looks, host);

        pixels.resize(width * height, [0; 4]);
        let mut rows = self.cells.chunks_exact_mut(self.pitch);
        rows.next().into_iter().for_each(|top| top.fill(Vec4::ZERO));
        for (pixels, row) in pixels.chunks_exact_mut(width).zip(&mut rows) {
            for (pixel, &sum) in pixels.iter_mut().zip(&row[1..]) {
                *pixel = straight(sum);
            }
            row.fill(Vec4::ZERO);
        }
        rows.for_each(|bottom| bottom.fill(Vec4::ZERO));
    }

    fn add_balls(&mut self, params: &Params, looks: &[Look], host: &HostMotions) {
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
            } else if is_square || is_dot {
                let overlap = |at: Vec4| (at + 0.5).min(Vec4::splat(reach));
                let overlap = |at: Vec4| (overlap(at) + overlap(-at)).max(Vec4::ZERO);
                self.add_shape(centre, reach, paint, |x, y| overlap(x) * overlap(y));
            } else {
                let edge = (radius * radius - 1.0 / 12.0).sqrt() + 0.5;
                let disc = |x: Vec4, y: Vec4| edge - (x * x + y * y).sqrt();
                let covered = |x, y| disc(x, y).max(Vec4::ZERO).min(Vec4::ONE);
                self.add_shape(centre, reach, paint, covered);
            }
        }
    }

    /// A square of at most a pixel a side. It is always given to 2 × 2 pixels, since whether it
    /// crosses a pixel's edge cannot be predicted.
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

    /// `coverage` is that of the pixels at these offsets from the centre.
    fn add_shape(
        &mut self,
        centre: Vec2,
        reach: f32,
        paint: Paint,
        coverage: impl Fn(Vec4, Vec4) -> Vec4,
    ) {
        let first = (centre - reach).max(Vec2::ONE).as_ivec2();
        let last = (centre + reach).min(self.end - 1.0).as_ivec2();
        for column in (first.x..last.x + 1).step_by(LANES) {
            let x = LANE_CENTRES + (column as f32 - centre.x);
            for row in first.y..last.y + 1 {
                let y = Vec4::splat(row as f32 + 0.5 - centre.y);
                let covered = (coverage(x, y) * paint.opacity).to_array();
                let start = row as usize * self.pitch + column as usize;
                for (sum, covered) in self.cells[start..start + LANES].iter_mut().zip(covered) {
                    add(sum, paint.color, covered);
                }
            }
        }
    }
}

fn add(sum: &mut Vec4, color: Vec4, covered: f32) {
    *sum += color * Vec4::splat(covered).min(Vec4::splat(1.0 - sum.w));
}

fn straight(sum: Vec4) -> [u8; 4] {
    /// Adding this to a number under 256 leaves it, rounded, in the lowest byte. Unlike a cast, it
    /// is one vector instruction everywhere.
    const ROUNDER: f32 = (1 << 23) as f32;
    let weight = 1.0 / (sum.w + 1e-9);
    let bytes = sum * Vec4::new(weight, weight, weight, 255.0) + ROUNDER;
    bytes.to_array().map(|byte| byte.to_bits() as u8)
}

impl Paint {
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
