use std::f64::consts::PI;

use super::super::balls::CHUNK;
use super::super::plan::SPLAT_RADIUS;
use super::*;
use crate::ball::Shape;
use crate::frame::Stroke;

fn stripes(id: usize) -> Color {
    [RED, Color::rgb(90, 176, 242), Color::rgb(240, 210, 100)][id / 7 % 3]
}

const SPLATTERS: [Splatter; 2] = [Splatter::Compute, Splatter::Host];

/// The frame drawn as quads, and with each kind of splats.
fn every_way(frame: &Frame, size: [u32; 2], shot: Shot) -> [RgbaImage; 3] {
    [None, Some(Splatter::Compute), Some(Splatter::Host)].map(|splatter| {
        let mut offscreen = match splatter {
            Some(splatter) => splatting(size, splatter),
            None => offscreen(size, Draw::Quads),
        };
        let picture = shoot(&mut offscreen, frame, shot);
        assert_eq!(offscreen.renderer.splatted(), splatter.is_some());
        picture
    })
}

#[track_caller]
fn assert_alike([quads, splats @ ..]: [RgbaImage; 3]) {
    for splats in splats {
        assert!(worst_difference(&quads, &splats) <= ROUNDING);
    }
}

/// Quads round to 8 bits for each of the half-dozen balls that may touch a pixel.
const ROUNDING: u8 = 5;

#[test]
fn splats_give_the_picture_that_quads_do() {
    let mut frame = crowd(100, stripes);
    frame.style.background = Color::rgb(17, 22, 31);
    frame.looks[5050].shape = Shape::Square as u32;
    let close = zoomed(&frame, [160.0, 120.0], [70.0, 50.0], 3.0);
    for shot in [Shot::default(), close] {
        assert_alike(every_way(&frame, [160, 120], shot));
    }

    frame.style.outline = Some(Stroke {
        width: 0.2,
        color: WHITE,
    });
    frame.style.speed_scale = Some(9.0);
    frame.motions.host_mut().speeds = (0..10_000).map(|id| (id % 10) as f32).collect();
    assert_alike(every_way(&frame, [160, 120], close));
}

#[test]
fn the_host_draws_middling_balls_as_quads_do() {
    let mut frame = crowd(30, stripes);
    frame.looks[465].shape = Shape::Square as u32;
    frame.looks[466].color = Color([0, 255, 0, 128]);
    // Radii of 3.1 and 6.2 pixels, and in the second the edges of the view cut balls.
    let close = zoomed(&frame, [300.0; 2], [150.0; 2], 2.0);
    for shot in [Shot::default(), close] {
        let quads = shoot(&mut offscreen([300; 2], Draw::Quads), &frame, shot);
        let mut host = splatting([300; 2], Splatter::Host);
        assert!(worst_difference(&quads, &shoot(&mut host, &frame, shot)) <= ROUNDING);
        assert!(host.renderer.splatted());
    }
}

#[test]
fn a_crowd_is_as_bright_at_every_size_on_both_sides_of_the_change_over() {
    let frame = crowd(60, |_| WHITE);
    let threshold = (frame.world[0] * SPLAT_RADIUS) as u32;
    // The host goes on while there is a ball for every 400 pixels.
    for (splatter, side, splatted) in [
        (Splatter::Compute, 16, true),
        (Splatter::Compute, 50, true),
        (Splatter::Compute, threshold, true),
        (Splatter::Compute, threshold + 1, false),
        (Splatter::Host, 16, true),
        (Splatter::Host, 50, true),
        (Splatter::Host, 1200, true),
        (Splatter::Host, 1201, false),
    ] {
        let mut offscreen = splatting([side; 2], splatter);
        let picture = shoot(&mut offscreen, &frame, Shot::default());
        assert_eq!(offscreen.renderer.splatted(), splatted);
        assert_within(area(&picture, 0) / f64::from(side * side), 0.3, 0.003);
    }
}

#[test]
fn quads_too_faint_for_eight_bits_still_add_up() {
    let frame = crowd(300, |_| WHITE);
    let picture = shoot(
        &mut offscreen([24, 24], Draw::Quads),
        &frame,
        Shot::default(),
    );
    // About 2,800 balls are drawn, chosen by lot: one standard deviation is 0.006.
    assert_within(area(&picture, 0) / (24.0 * 24.0), 0.3, 0.02);
}

#[test]
fn large_balls_among_tiny_ones_are_drawn_once() {
    let mut frame = crowd(100, |_| BLUE);
    for id in [2020, 7575] {
        frame.looks[id] = Look {
            radius: 20.0,
            color: Color([255, 0, 0, 128]),
            shape: 0,
        };
    }
    let [quads, splats @ ..] = every_way(&frame, [162, 162], Shot::default());
    let radius = 20.0 * 162.0 / f64::from(frame.world[0]);
    for splats in splats {
        assert_within(area(&splats, 0), PI * radius * radius, 5.0);
        assert_within(area(&splats, 2), area(&quads, 2), 0.01 * area(&quads, 2));
    }
}

#[test]
fn a_thousand_balls_on_one_pixel_keep_their_colour() {
    let color = Color::rgb(200, 100, 50);
    let frame = frame([20.0; 2], vec![([10.5, 10.5], 0.1, color); 1000]);
    for splatter in SPLATTERS {
        let picture = shoot(&mut splatting([20, 20], splatter), &frame, Shot::default());
        for (found, expected) in color_at(&picture, 10, 10).0.into_iter().zip(color.0) {
            assert_within(found.into(), expected.into(), 2.0);
        }
    }
}

#[test]
fn a_half_drawn_frame_has_only_the_first_balls() {
    let frame = crowd(50, |id| if id < 1000 { RED } else { BLUE });
    let shot = Shot {
        portion: 0.4,
        ..Shot::default()
    };
    for picture in every_way(&frame, [100, 100], shot) {
        assert_within(area(&picture, 0), 0.4 * 0.3 * 100.0 * 100.0, 15.0);
        assert_eq!(area(&picture, 2), 0.0);
    }
}

/// Moves a frame's motions and speeds into buffers, as the GPU solver would leave them.
pub fn move_to_device(frame: &mut Frame) {
    let gpu = device::for_tests();
    let mut encoder = gpu.encoder("test");
    let mut upload = |bytes: &[u8]| {
        let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        let buffer = gpu.buffer("test", bytes.len() as u64 + 64, usage).unwrap();
        gpu.upload(&mut encoder, &buffer, 0, bytes).unwrap();
        buffer
    };
    let host = frame.motions.host_mut();
    frame.motions = Motions::Device(std::sync::Arc::new(device::MotionBuffers {
        rotations: (!host.rotations.is_empty())
            .then(|| upload(bytemuck::cast_slice(&host.rotations))),
        motions: upload(bytemuck::cast_slice(&host.motions)),
        speeds: upload(bytemuck::cast_slice(&host.speeds)),
    }));
    gpu.submit([encoder.finish()]);
}

#[test]
fn motions_on_the_device_draw_as_those_on_the_host() {
    let mut frame = crowd(30, stripes);
    frame.style.speed_scale = Some(900.0);
    frame.motions.host_mut().speeds = (0..900).map(|id| id as f32).collect();
    let [quads, computed, _] = every_way(&frame, [64, 64], Shot::default());
    move_to_device(&mut frame);
    // The host cannot see them, so a software adapter too uses the compute pass.
    assert!(every_way(&frame, [64, 64], Shot::default()) == [quads, computed.clone(), computed]);
}

#[test]
fn a_vacant_slot_draws_nothing() {
    let mut frame = crowd(50, |id| if id % 2 == 0 { RED } else { BLUE });
    frame.looks[1].radius = 40.0;
    let motions = &mut frame.motions.host_mut().motions;
    (motions.iter_mut().skip(1).step_by(2)).for_each(|motion| *motion = Motion::VACANT);
    for fraction in [0.0, 0.3, 1.5] {
        let shot = Shot {
            fraction,
            ..Shot::default()
        };
        for picture in every_way(&frame, [100, 100], shot) {
            assert_within(area(&picture, 0), 0.5 * 0.3 * 100.0 * 100.0, 15.0);
            assert_eq!(area(&picture, 2), 0.0);
        }
    }
}

#[test]
fn balls_past_the_first_chunk_are_drawn() {
    // The rest are out of sight, which keeps this quick.
    let mut discs = vec![([-9.0, -9.0], 0.5, WHITE); CHUNK + 300];
    discs[CHUNK - 1] = ([5.5, 5.5], 0.5, RED);
    discs[CHUNK] = ([15.5, 7.5], 0.5, GREEN);
    discs[CHUNK + 299] = ([30.0, 20.0], 6.0, BLUE);
    let mut frame = frame([40.0; 2], discs);
    let [quads, computed, summed] = every_way(&frame, [40, 40], Shot::default());
    move_to_device(&mut frame);
    let from_device = shoot(
        &mut offscreen([40, 40], Draw::Auto),
        &frame,
        Shot::default(),
    );
    for picture in [quads, computed, summed, from_device] {
        assert_centred(&picture, 0, [5.5, 5.5]);
        assert_centred(&picture, 1, [15.5, 7.5]);
        assert_centred(&picture, 2, [30.0, 20.0]);
    }
}
