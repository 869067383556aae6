//! The same picture on every kind of target and adapter.

use wgpu::TextureFormat as Format;

use super::*;
use crate::fixture::{Drain, Turn};
use crate::frame::{Grid, Label, Line, Rotation, Stroke};

const SIZE: [u32; 2] = [160, 120];
const WHOLE: Viewport = Viewport {
    origin: [0; 2],
    size: SIZE,
};

/// A little of everything, in colours that any slip in encoding would change.
fn sampler() -> Frame {
    let mut frame = crowd(30, |_| Color::rgb(90, 176, 242));
    frame.looks[310] = Look {
        radius: 15.0,
        color: Color::rgb(200, 120, 40),
        shape: 0,
    };
    frame.style.background = Color::rgb(60, 30, 90);
    frame.style.grid = Some(Grid {
        spacing: 20.0,
        color: Color([220, 220, 220, 128]),
    });
    frame.style.border = Some(Stroke {
        width: 2.0,
        color: Color::rgb(44, 154, 72),
    });
    let color = Color::rgb(240, 210, 100);
    frame.lines = vec![Line {
        from: [5.0, 9.0],
        to: [80.0, 30.0],
        width: 2.0,
        color,
    }];
    let text = "Ballpit".to_owned();
    frame.labels = vec![Label {
        text,
        position: [10.0, 80.0],
        size: 16.0,
        bold: true,
        color,
    }];
    frame.motions.host_mut().rotations = vec![
        Rotation {
            angle: 1.0,
            spin: 0.0
        };
        900
    ];
    let center = [60.0, 50.0];
    let outlines = [
        Outline::Peg {
            center,
            radius: 9.0,
        },
        Outline::Ring {
            center,
            radius: 25.0,
            thickness: 3.0,
            arc: Some([0.0, 270.0]),
        },
        Outline::Polyline {
            points: vec![[5.0, 90.0], [50.0, 70.0], [120.0, 95.0]],
            thickness: 2.0,
            closed: false,
        },
    ];
    let turn = Some(Turn {
        speed: 1.0,
        pivot: None,
    });
    frame.age = 10;
    frame.fixtures = Arc::new(Fixtures {
        obstacles: outlines
            .map(|outline| Obstacle {
                turn,
                color: None,
                ..obstacle(outline)
            })
            .into(),
        sources: Vec::new(),
        drains: vec![Drain::Rect([60.0, 5.0, 90.0, 20.0])],
    });
    frame
}

fn draw_into(format: Format, viewport: Viewport, scale_factor: f32, frame: &Frame) -> RgbaImage {
    let gpu = device::for_tests();
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let view = &gpu.texture("test", SIZE, format, usage).unwrap();
    let target = Target {
        view,
        viewport,
        scale_factor,
    };
    let mut renderer = Renderer::new(&gpu, format, Draw::Auto).unwrap();
    let mut encoder = gpu.encoder("test");
    renderer
        .draw(&mut encoder, &target, frame, &Shot::default())
        .unwrap();
    gpu.submit([encoder.finish()]);

    let mut bytes = gpu.read_texture(view.texture()).unwrap();
    if format.remove_srgb_suffix() == Format::Bgra8Unorm {
        bytes.chunks_mut(4).for_each(|pixel| pixel.swap(0, 2));
    }
    RgbaImage::from_raw(SIZE[0], SIZE[1], bytes).unwrap()
}

#[test]
fn colours_are_the_same_in_every_format() {
    let frame = sampler();
    let plain = draw_into(Format::Rgba8Unorm, WHOLE, 1.0, &frame);
    assert!(plain.pixels().all(|pixel| pixel[3] == 255));
    for format in [
        Format::Bgra8Unorm,
        Format::Rgba8UnormSrgb,
        Format::Bgra8UnormSrgb,
    ] {
        let picture = draw_into(format, WHOLE, 1.0, &frame);
        assert!(worst_difference(&plain, &picture) <= 1, "{format:?}");
    }
}

#[test]
fn opengl_draws_what_the_default_adapter_does() {
    let gl = Gpu::headless(Some("OpenGL"))
        .expect("this test needs OpenGL; on Debian, install libegl1 and libgl1-mesa-dri");
    let frame = sampler();
    for draw in [Draw::Quads, Draw::Auto] {
        let [expected, found] = [&device::for_tests(), &gl].map(|gpu| {
            shoot(
                &mut Offscreen::new(gpu, SIZE, draw).unwrap(),
                &frame,
                Shot::default(),
            )
        });
        assert!(worst_difference(&expected, &found) <= 3, "{draw:?}");
    }
}

#[test]
fn without_compute_it_stays_with_quads_and_says_so() {
    let mut gpu = device::for_tests();
    (gpu.caps.compute, gpu.caps.software) = (false, false);
    let frame = crowd(50, |_| WHITE);
    let mut offscreen = Offscreen::new(&gpu, [50, 50], Draw::Auto).unwrap();
    let picture = shoot(&mut offscreen, &frame, Shot::default());
    assert_within(area(&picture, 0), 0.3 * 50.0 * 50.0, 10.0);
    assert!(!offscreen.renderer.splatted());
    assert!(offscreen.renderer.notice().unwrap().contains("no compute"));
    assert_eq!(
        Renderer::new(&gpu, Format::Rgba8Unorm, Draw::Quads)
            .unwrap()
            .notice(),
        None
    );
}

#[test]
fn a_viewport_holds_the_world_and_the_scale_factor_widens_thin_lines() {
    let mut frame = frame([40.0, 30.0], [([10.0, 20.0], 4.0, RED)]);
    frame.style.border = Some(Stroke {
        width: 1.0,
        color: BLUE,
    });
    frame.style.grid = Some(Grid {
        spacing: 35.0,
        color: GREEN,
    });
    let viewport = Viewport {
        origin: [50, 10],
        size: [80, 60],
    };
    let picture = draw_into(Format::Rgba8Unorm, viewport, 2.0, &frame);
    let row = |columns: std::ops::Range<u32>| -> Vec<Color> {
        columns.map(|x| color_at(&picture, x, 20)).collect()
    };
    assert_eq!(row(49..53), [MARGIN, BLUE, BLUE, BLACK]);
    assert_eq!(row(119..123), [BLACK, GREEN, GREEN, BLACK]);
    assert_eq!(
        [(70, 50), (76, 50), (79, 50)].map(|(x, y)| color_at(&picture, x, y)),
        [RED, RED, BLACK]
    );
    assert_eq!(color_at(&picture, 70, 70), MARGIN);
}

#[test]
fn a_viewport_that_is_empty_or_outside_the_target_shows_only_margin() {
    for (origin, size) in [([10, 10], [0, 0]), ([500, 500], [100, 100])] {
        let picture = draw_into(
            Format::Rgba8Unorm,
            Viewport { origin, size },
            1.0,
            &sampler(),
        );
        assert!(picture.pixels().all(|pixel| pixel.0 == MARGIN.0));
    }
}

#[test]
fn a_lost_device_is_an_error() {
    let gpu = device::testing::private();
    let mut offscreen = Offscreen::new(&gpu, SIZE, Draw::Auto).unwrap();
    offscreen.draw(&sampler(), &Shot::default()).unwrap();
    gpu.device.destroy();
    let error = offscreen
        .draw(&crowd(99, |_| RED), &Shot::default())
        .unwrap_err();
    assert!(error.to_string().contains("was lost"), "{error}");
    assert!(offscreen.picture().is_err());
}

#[test]
fn the_device_times_a_picture() {
    let mut offscreen = offscreen(SIZE, Draw::Auto);
    assert_eq!(offscreen.renderer.gpu_ms(), None);
    // Reading the picture is another round trip, by which time the timestamps are back.
    shoot(&mut offscreen, &sampler(), Shot::default());
    let timed = offscreen.renderer.gpu_ms().is_some_and(|ms| ms > 0.0);
    assert_eq!(timed, device::for_tests().caps.timestamps);
}

#[test]
fn a_steady_frame_allocates_no_more_for_a_larger_crowd() {
    // wgpu allocates as it records, so the renderer's own share shows only as growth.
    let gpu = device::testing::private();
    let bytes = [30, 300].map(|side| {
        let mut frame = crowd(side, |_| RED);
        let mut offscreen = Offscreen::new(&gpu, [64, 64], Draw::Auto).unwrap();
        let mut next = || {
            frame.version += 1;
            offscreen.draw(&frame, &Shot::default()).unwrap();
        };
        (0..5).for_each(|_| next());
        allocation_counter::measure(next).bytes_total
    });
    assert!(bytes[1] < bytes[0] + 4096, "{bytes:?}");
}
