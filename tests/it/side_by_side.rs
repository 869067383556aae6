//! `ballpit render --pacing`, judged by its pixels.

use std::fs::File;

use image::RgbImage;

use crate::program::{SceneFile, ballpit, refusal};

const REPEAT: [u8; 3] = [0xf2, 0xbd, 0x62];
const SKIP: [u8; 3] = [0xff, 0x6b, 0x66];
const SCENE: &str = "world = [400, 60]\nbackground = 'black'\n\
    [[ball]]\nposition = [20, 30]\nvelocity = [6, 0]\nradius = 10\ncolor = '#00ff00'";

fn render(options: &str, name: &str) -> (tempfile::TempDir, std::path::PathBuf) {
    let (scene, folder) = (SceneFile::new(SCENE), tempfile::tempdir().unwrap());
    let out = folder.path().join(name);
    let mut command = ballpit(&["render", scene.path(), "--out", out.to_str().unwrap()]);
    command.args(options.split(' ')).assert().success();
    (folder, out)
}

/// The x of each pixel of this colour in one row of a panel, which is 400 wide with gaps of 12.
fn columns(picture: &RgbImage, panel: u32, y: u32, color: [u8; 3]) -> Vec<u32> {
    let is_found = |x: &u32| picture[(12 + 412 * panel + x, y)].0 == color;
    (0..400).filter(is_found).collect()
}

#[test]
fn each_panel_shows_its_modes_place_and_a_mark_for_each_fault() {
    let options = "--pacing vsync,sleep,fixed-sleep --refresh 60 --work-ms 4 --ticks 48";
    let (_folder, out) = render(options, "last.png");
    let picture = image::open(out).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (3 * 412 + 12, 52 + 60 + 62));
    let ticks = |panel| {
        let ball = columns(&picture, panel, 52 + 30, [0, 255, 0]);
        let middle = f64::from(ball[0] + ball[ball.len() - 1] + 1) / 2.0;
        ((middle - 20.0) / 6.0).round()
    };
    // In 0.8 s, a loop of 16 ms makes 50 ticks and one of 20 ms makes 40.
    assert_eq!([0, 1, 2].map(ticks), [48.0, 50.0, 40.0]);
    let marks = |panel, color| {
        let strip = columns(&picture, panel, 52 + 60 + 20, color);
        strip.chunk_by(|a, b| a + 1 == *b).count()
    };
    let faults = [0, 1, 2].map(|panel| [REPEAT, SKIP].map(|color| marks(panel, color)));
    assert_eq!(faults, [[0, 0], [0, 2], [8, 0]]);
}

#[test]
fn a_clip_has_a_frame_for_each_refresh_and_plays_at_its_speed() {
    let length = |options| {
        let (_folder, out) = render(options, "clip.gif");
        let frames = gif::Decoder::new(File::open(out).unwrap()).unwrap();
        let delays = Vec::from_iter(frames.into_iter().map(|frame| frame.unwrap().delay));
        (delays.len(), delays[1..].iter().sum::<u16>())
    };
    // A fifth of a second, in hundredths once it is slowed.
    assert_eq!(length("--pacing vsync,sleep --ticks 12"), (13, 80));
    assert_eq!(
        length("--pacing vsync --refresh 100 --speed 0.1 --ticks 12"),
        (21, 200)
    );
    assert_eq!(length("--speed 0.5 --ticks 12"), (21, 40));
}

#[test]
fn bad_arguments_are_named() {
    for (options, phrase) in [
        ("--refresh 60", "--pacing"),
        ("--work-ms 4", "--pacing"),
        ("--pacing vsync,nap", "low-latency"),
        ("--pacing vsync,sleep --size 200x200", "at least 316x154"),
        ("--pacing vsync --ticks 1e9", "an hour"),
        ("--speed 0", "speed"),
    ] {
        let mut arguments = vec!["render", "demo", "--out", "/no/such/folder/clip.gif"];
        arguments.extend(options.split(' '));
        assert!(refusal(&arguments).contains(phrase), "{options}");
    }
}
