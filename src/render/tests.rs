//! Pictures read back from the device and checked against geometry, and the shaders against Rust.

mod backdrop;
mod balls;
mod crowds;
mod culling;
mod gauges;
mod obstacles;
mod openings;
mod overlays;
mod shaders;
mod spin;
mod targets;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use image::RgbaImage;

use super::plan::Splatter;
use super::*;
use crate::device::{self, Gpu};
use crate::fixture::{Fixtures, Obstacle, Outline};
use crate::frame::{Frame, HostMotions, Look, Motion, Motions, Style};

const BLACK: Color = Color::rgb(0, 0, 0);
const WHITE: Color = Color::rgb(255, 255, 255);
const RED: Color = Color::rgb(255, 0, 0);
const GREEN: Color = Color::rgb(0, 255, 0);
const BLUE: Color = Color::rgb(0, 0, 255);

type Disc = ([f32; 2], f32, Color);

/// Circles at rest on a black world.
fn frame(world: [f32; 2], discs: impl IntoIterator<Item = Disc>) -> Frame {
    static VERSION: AtomicU64 = AtomicU64::new(1);
    let parts = |(current, radius, color): Disc| {
        let (previous, shape) = (current, 0);
        (
            Motion { previous, current },
            Look {
                radius,
                color,
                shape,
            },
        )
    };
    let (motions, looks) = discs.into_iter().map(parts).unzip();
    let version = VERSION.fetch_add(1, Ordering::Relaxed);
    Frame {
        version,
        looks_version: version,
        world,
        style: Style {
            background: BLACK,
            ..Style::default()
        },
        motions: Motions::Host(HostMotions {
            rotations: Vec::new(),
            motions,
            speeds: Vec::new(),
        }),
        looks,
        ..Frame::default()
    }
}

/// A white obstacle that stands still.
fn obstacle(outline: Outline) -> Obstacle {
    Obstacle {
        outline,
        repeat: None,
        turn: None,
        slide: None,
        color: Some(WHITE),
        restitution: None,
        friction: None,
    }
}

fn offscreen(size: [u32; 2], draw: Draw) -> Offscreen {
    Offscreen::new(&device::for_tests(), size, draw).unwrap()
}

/// Draws with `Draw::Auto`, as a GPU or as a software adapter would, whichever this is.
fn splatting(size: [u32; 2], splatter: Splatter) -> Offscreen {
    let mut gpu = device::for_tests();
    gpu.caps.software = splatter == Splatter::Host;
    Offscreen::new(&gpu, size, Draw::Auto).unwrap()
}

fn shoot(offscreen: &mut Offscreen, frame: &Frame, shot: Shot) -> RgbaImage {
    offscreen.draw(frame, &shot).unwrap();
    offscreen.picture().unwrap()
}

/// The world at one pixel for each of its own.
fn picture(frame: &Frame) -> RgbaImage {
    let size = frame.world.map(|side| side as u32);
    shoot(&mut offscreen(size, Draw::Quads), frame, Shot::default())
}

fn color_at(picture: &RgbaImage, x: u32, y: u32) -> Color {
    Color(picture.get_pixel(x, y).0)
}

/// One channel's sum in full pixels: on black, the area that a pure colour covers.
fn area(picture: &RgbaImage, channel: usize) -> f64 {
    picture
        .pixels()
        .map(|pixel| f64::from(pixel[channel]) / 255.0)
        .sum()
}

fn centroid(picture: &RgbaImage, channel: usize) -> [f64; 2] {
    let moment = |axis: usize| -> f64 {
        let pixels = picture.enumerate_pixels();
        pixels
            .map(|(x, y, pixel)| (f64::from([x, y][axis]) + 0.5) * f64::from(pixel[channel]))
            .sum()
    };
    [0, 1].map(|axis| moment(axis) / 255.0 / area(picture, channel))
}

/// The largest difference in any channel of any pixel.
fn worst_difference(one: &RgbaImage, other: &RgbaImage) -> u8 {
    assert_eq!(one.dimensions(), other.dimensions());
    let differences = one.iter().zip(other.iter()).map(|(a, b)| a.abs_diff(*b));
    differences.max().unwrap()
}

#[track_caller]
fn assert_within(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected} ± {tolerance}"
    );
}

#[track_caller]
fn assert_centred(picture: &RgbaImage, channel: usize, expected: [f64; 2]) {
    let found = centroid(picture, channel);
    assert_within(found[0], expected[0], 0.05);
    assert_within(found[1], expected[1], 0.05);
}

/// A shot magnified about a point of the viewport.
fn zoomed(frame: &Frame, viewport: [f32; 2], cursor: [f64; 2], factor: f64) -> Shot {
    let mut shot = Shot::default();
    let view = shot.camera.view(frame.world, viewport);
    shot.camera.zoom_about(&view, cursor, factor);
    shot
}

/// `side`² balls of radius 1 that do not overlap, covering 30% of a square world.
fn crowd(side: usize, color: impl Fn(usize) -> Color) -> Frame {
    use rand::{RngExt, SeedableRng};
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    let pitch = (std::f32::consts::PI / 0.3).sqrt();
    let discs = (0..side * side).map(|id| {
        let cell = [id % side, id / side];
        let centre = cell.map(|index| index as f32 * pitch + random.random_range(1.0..pitch - 1.0));
        (centre, 1.0, color(id))
    });
    frame([side as f32 * pitch; 2], discs)
}
