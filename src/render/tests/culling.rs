//! A culled picture against the same frame on the device, which is never culled.

use super::super::culling::{Culler, Version};
use super::super::framing::Framing;
use super::super::params::Params;
use super::crowds::move_to_device;
use super::*;

const SIZE: [u32; 2] = [120, 90];

/// With a ball that is centred far from the view and reaches into it, and one that crosses it.
fn scene() -> Frame {
    let mut frame = crowd(60, |id| [RED, GREEN, BLUE][id % 3]);
    frame.looks[3000].radius = 66.0;
    frame.looks[3000].color = Color([255, 255, 255, 60]);
    let motions = &mut frame.motions.host_mut().motions;
    (motions[3000].previous, motions[3000].current) = ([97.0, 160.0], [97.0, 160.0]);
    (motions[7].previous, motions[7].current) = ([2.0, 97.0], [192.0, 97.0]);
    frame
}

fn close_up(frame: &Frame, cursor: [f64; 2], fraction: f32) -> Shot {
    Shot {
        fraction,
        ..zoomed(frame, SIZE.map(|side| side as f32), cursor, 12.0)
    }
}

#[test]
fn leaving_out_far_balls_changes_no_pixel_as_the_view_and_the_time_move() {
    let (frame, mut whole) = (scene(), scene());
    move_to_device(&mut whole);
    let [mut culling, mut plain] = [(); 2].map(|()| offscreen(SIZE, Draw::Quads));
    let moves = [
        (60.0, 0.0),
        (60.0, 0.5),
        (60.5, 1.0),
        (64.0, 0.5),
        (20.0, 1.7),
    ];
    let shots = moves.map(|(x, fraction)| close_up(&frame, [x, 45.0], fraction));
    for shot in shots.into_iter().chain([Shot::default(), shots[1]]) {
        let expected = shoot(&mut plain, &whole, shot);
        assert!(area(&expected, 0) > 100.0);
        assert!(shoot(&mut culling, &frame, shot) == expected);
    }
}

#[test]
fn a_close_view_takes_few_balls_and_keeps_them_through_the_tick() {
    let (frame, mut culler) = (scene(), Culler::default());
    let gpu = device::for_tests();
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    let view = (gpu.texture("test", SIZE, wgpu::TextureFormat::Rgba8Unorm, usage)).unwrap();
    let target = Target {
        view: &view,
        viewport: Viewport {
            origin: [0; 2],
            size: SIZE,
        },
        scale_factor: 1.0,
    };
    let mut take = |shot: Shot| {
        let framing = Framing::new(&target, frame.world, shot.camera);
        let params = Params::new(&framing, &frame, shot.fraction);
        let crowd = culler.crowd(&frame, &params, 1.0).unwrap();
        (crowd.shown, crowd.motions_version)
    };
    assert_eq!(take(Shot::default()), (3600, Version::Whole(frame.version)));
    // The view holds 1/108 of the world, and the large ball brings the near half of its block.
    let first = take(close_up(&frame, [60.0, 45.0], 0.0));
    assert!((33..300).contains(&first.0), "{first:?}");
    assert_eq!(take(close_up(&frame, [60.0, 45.0], 1.0)), first);
}
