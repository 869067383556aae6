use std::f64::consts::PI;

use super::super::balls::CHUNK;
use super::super::renderer::SPLAT_RADIUS;
use super::*;
use crate::ball::Shape;
use crate::frame::Stroke;

fn stripes(id: usize) -> Color {
    [RED, Color::rgb(90, 176, 242), Color::rgb(240, 210, 100)][id / 7 % 3]
}

/// The frame drawn as quads, and with splats.
fn both_ways(frame: &Frame, size: [u32; 2], shot: Shot) -> [RgbaImage; 2] {
    [Draw::Quads, Draw::Auto].map(|draw| {
        let mut offscreen = offscreen(size, draw);
        let picture = shoot(&mut offscreen, frame, shot);
        assert_eq!(offscreen.renderer.splatted(), draw == Draw::Auto);
        picture
    })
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
        let [quads, splats] = both_ways(&frame, [160, 120], shot);
        assert!(worst_difference(&quads, &splats) <= ROUNDING);
    }

    frame.style.outline = Some(Stroke {
        width: 0.2,
        color: WHITE,
    });
    frame.style.speed_scale = Some(9.0);
    frame.motions.host_mut().speeds = (0..10_000).map(|id| (id % 10) as f32).collect();
    let [quads, splats] = both_ways(&frame, [160, 120], close);
    assert!(worst_difference(&quads, &splats) <= ROUNDING);
}

#[test]
fn a_crowd_is_as_bright_at_every_size_on_both_sides_of_the_change_over() {
    let frame = crowd(60, |_| WHITE);
    let threshold = (frame.world[0] * SPLAT_RADIUS) as u32;
    for (side, splatted) in [
        (16, true),
        (50, true),
        (threshold, true),
        (threshold + 1, false),
    ] {
        let mut offscreen = offscreen([side; 2], Draw::Auto);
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
    let [quads, splats] = both_ways(&frame, [162, 162], Shot::default());
    let radius = 20.0 * 162.0 / f64::from(frame.world[0]);
    assert_within(area(&splats, 0), PI * radius * radius, 5.0);
    assert_within(area(&splats, 2), area(&quads, 2), 0.01 * area(&quads, 2));
}

#[test]
fn a_thousand_balls_on_one_pixel_keep_their_colour() {
    let color = Color::rgb(200, 100, 50);
    let frame = frame([20.0; 2], vec![([10.5, 10.5], 0.1, color); 1000]);
    let picture = shoot(
        &mut offscreen([20, 20], Draw::Auto),
        &frame,
        Shot::default(),
    );
    for (found, expected) in color_at(&picture, 10, 10).0.into_iter().zip(color.0) {
        assert_within(found.into(), expected.into(), 2.0);
    }
}

#[test]
fn a_half_drawn_frame_has_only_the_first_balls() {
    let frame = crowd(50, |id| if id < 1000 { RED } else { BLUE });
    let shot = Shot {
        portion: 0.4,
        ..Shot::default()
    };
    for picture in both_ways(&frame, [100, 100], shot) {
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
    let from_host = both_ways(&frame, [64, 64], Shot::default());
    move_to_device(&mut frame);
    assert!(both_ways(&frame, [64, 64], Shot::default()) == from_host);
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
        for picture in both_ways(&frame, [100, 100], shot) {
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
    let [quads, from_host] = both_ways(&frame, [40, 40], Shot::default());
    move_to_device(&mut frame);
    let from_device = shoot(
        &mut offscreen([40, 40], Draw::Auto),
        &frame,
        Shot::default(),
    );
    for picture in [quads, from_host, from_device] {
        assert_centred(&picture, 0, [5.5, 5.5]);
        assert_centred(&picture, 1, [15.5, 7.5]);
        assert_centred(&picture, 2, [30.0, 20.0]);
    }
}
