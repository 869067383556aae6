use wgpu::{TextureFormat, TextureUsages as Usage};

use super::*;
use crate::device::{Fault, testing};
use crate::session::testing::Driver;

const SIZE: [u32; 2] = [800, 600];

/// A window's worth of drawing, into a texture.
struct Easel {
    painter: Painter,
    image: wgpu::Texture,
    snapshot: Snapshot,
    events: Vec<egui::Event>,
}

impl Easel {
    fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        let usage = Usage::RENDER_ATTACHMENT | Usage::COPY_SRC;
        let view = gpu.texture("a window", SIZE, format, usage).unwrap();
        let Driver { frame, status, .. } = Driver::open("demo");
        let mut snapshot = Snapshot::default();
        (snapshot.frame, snapshot.status) = (frame, status);
        Self {
            painter: Painter::new(gpu, format, Draw::Auto).unwrap(),
            image: view.texture().clone(),
            snapshot,
            events: Vec::new(),
        }
    }

    fn paint(&mut self) -> Result<Painted> {
        let subject = Subject {
            snapshot: &self.snapshot,
            report: &LoopReport::default(),
            stress: &Stress::Idle,
            export: &Export::Idle,
            kept: &Kept::default(),
            desktop: Desktop::default(),
            error: None,
            blend: 1.0,
            portion: 1.0,
        };
        let input = RawInput {
            events: std::mem::take(&mut self.events),
            ..RawInput::default()
        };
        self.painter.paint(&self.image, 1.0, input, &subject)
    }
}

#[test]
fn colours_are_the_same_on_plain_and_srgb_surfaces() {
    let gpu = testing::for_tests();
    let [plain, srgb] = [TextureFormat::Rgba8Unorm, TextureFormat::Rgba8UnormSrgb].map(|format| {
        let mut easel = Easel::new(&gpu, format);
        for _ in 0..2 {
            easel.paint().unwrap();
        }
        let pixels = gpu.read_texture(&easel.image).unwrap();
        // The surround, the world's background, the red ball, and the Start button beside its text.
        [[5, 5], [30, 70], [120, 160], [26, 549]]
            .map(|[x, y]| pixels.as_chunks::<4>().0[y * SIZE[0] as usize + x])
    });
    assert_eq!(
        plain[..3],
        [ui::SURROUND.0, [0xf7, 0xf8, 0xfa, 255], [255, 0, 0, 255]]
    );
    // Decoding and encoding again may round the other way.
    let mut channels = plain.as_flattened().iter().zip(srgb.as_flattened());
    assert!(
        channels.all(|(a, b)| a.abs_diff(*b) <= 1),
        "{plain:?}, {srgb:?}"
    );
}

struct StoppedClock;

impl egui::Plugin for StoppedClock {
    fn debug_name(&self) -> &'static str {
        "a stopped clock"
    }

    fn input_hook(&mut self, _: &egui::Context, input: &mut RawInput) {
        input.time = Some(0.0);
    }
}

#[test]
fn the_kept_overlay_gives_the_picture_that_drawing_anew_does() {
    let gpu = testing::for_tests();
    let mut easels = [true, false].map(|is_kept| {
        let (mut easel, mut gpu) = (Easel::new(&gpu, TextureFormat::Rgba8Unorm), gpu.clone());
        gpu.caps.software = is_kept;
        easel.painter.panels = Panels::new(&gpu, TextureFormat::Rgba8Unorm).unwrap();
        // The two are painted at different moments, so nothing may follow the clock.
        easel.painter.context.add_plugin(StoppedClock);
        easel.painter.context.all_styles_mut(|style| {
            style.animation_time = 0.0;
        });
        easel
    });
    let key = |key| egui::Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: egui::Modifiers::NONE,
    };
    let hover = |x| egui::Event::PointerMoved(egui::pos2(x, 549.0));
    // Buttons light up, and the help opens over the world and closes again.
    let events = [
        hover(40.0),
        hover(140.0),
        key(egui::Key::Questionmark),
        key(egui::Key::Escape),
    ];
    let mut pictures = Vec::new();
    for event in events {
        for easel in &mut easels {
            easel.events.push(event.clone());
        }
        for _ in 0..3 {
            let [kept, anew] = easels.each_mut().map(|easel| {
                easel.paint().unwrap();
                gpu.read_texture(&easel.image).unwrap()
            });
            // The overlay rounds to 8 bits once more for each translucent shape in a pixel.
            let worst = kept.iter().zip(&anew).map(|(a, b)| a.abs_diff(*b)).max();
            assert!(worst <= Some(3), "{worst:?} in picture {}", pictures.len());
            pictures.push(kept);
        }
    }
    assert!(pictures[2] != pictures[5] && pictures[5] != pictures[8]);
}

#[test]
fn a_world_that_cannot_be_uploaded_leaves_the_controls_working() {
    let mut easel = Easel::new(&testing::for_tests(), TextureFormat::Rgba8Unorm);
    // The renderer refuses such a frame at the step where it would run out of memory.
    let motion = easel.snapshot.frame.motions.host_mut().motions.pop();
    easel.events.push(egui::Event::Key {
        key: egui::Key::Minus,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: egui::Modifiers::NONE,
    });
    let painted = easel.paint().unwrap();
    assert!(painted.error.is_some());
    assert!(format!("{:?}", painted.actions).contains("HalveCount"));
    easel
        .snapshot
        .frame
        .motions
        .host_mut()
        .motions
        .extend(motion);
    assert!(easel.paint().unwrap().error.is_none());
}

#[test]
fn larger_text_leaves_the_world_its_size_and_under_the_pointer() {
    let gpu = testing::for_tests();
    let mut easel = Easel::new(&gpu, TextureFormat::Rgba8Unorm);
    easel.paint().unwrap();
    let mut actions = String::new();
    // An 800×600 window has room for two of the four steps.
    for pressed in [true, false].repeat(4) {
        easel.events.push(egui::Event::Key {
            key: egui::Key::Plus,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: egui::Modifiers::CTRL,
        });
        actions += &format!("{:?}", easel.paint().unwrap().actions);
    }
    assert_eq!(easel.painter.context.zoom_factor(), 1.5);
    assert!(!actions.contains("Resize") && actions.contains("as large as this window allows"));

    // The bars of 90 and 120 pixels leave 390 for the world's 460, and it is centred.
    let scale = 390.0 / 460.0;
    let red_ball = egui::pos2(400.0 + (100.0 - 380.0) * scale, 90.0 + 100.0 * scale);
    let pixels = gpu.read_texture(&easel.image).unwrap();
    let index = red_ball.y as usize * SIZE[0] as usize + red_ball.x as usize;
    assert_eq!(pixels.as_chunks::<4>().0[index], [255, 0, 0, 255]);

    let pos = red_ball / 1.5;
    easel.events.push(egui::Event::PointerMoved(pos));
    easel.events.push(egui::Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed: true,
        modifiers: egui::Modifiers::NONE,
    });
    let actions = easel.paint().unwrap().actions;
    let [Action::Session(crate::session::Command::Press { at, .. })] = actions[..] else {
        panic!("{actions:?}");
    };
    // egui rounds its rectangles to a 32nd of a point.
    assert!((at[0] - 100.0).hypot(at[1] - 100.0) < 0.2, "{at:?}");
}

#[test]
fn a_lost_device_is_an_error_that_says_so() {
    let gpu = testing::private();
    let mut easel = Easel::new(&gpu, TextureFormat::Rgba8Unorm);
    easel.paint().unwrap();
    gpu.device.destroy();
    // A busy device tells of its loss only once it is idle, which may be a frame later.
    let error = easel.paint().err().unwrap_or_else(|| {
        gpu.finish().ok();
        easel.paint().err().unwrap()
    });
    assert!(
        matches!(error.downcast_ref(), Some(Fault::Lost(_))),
        "{error}"
    );
}

#[test]
fn the_stage_is_scaled_and_kept_inside_the_image() {
    let stage = Rect::from_min_max([20.0, 60.0].into(), [780.0, 520.0].into());
    let place = |size_in_pixels| {
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels,
            pixels_per_point: 1.5,
        };
        let Viewport { origin, size } = viewport(stage, &screen);
        [origin, size]
    };
    assert_eq!(place([1200, 900]), [[30, 90], [1140, 690]]);
    assert_eq!(place([100, 1]), [[30, 0], [70, 1]]);
}
