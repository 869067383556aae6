//! Pictures and clips taken out of the real window.

use std::fs;

use crate::desktop::{asked, fake_zenity};
use crate::display::{Ballpit, Display, wait_for};
use crate::render::{assert_at, find, play};
use crate::window::{FAILURE, RED, open_files_tab, see_demo};

const SAVE_PNG: &str = "mousemove 708 313 click 1";
const SAVE_GIF: &str = "mousemove 560 470 click 1";
const SAVE_MP4: &str = "mousemove 700 470 click 1";
/// The demo's 760×460 world at the usual 960 px.
const SIZE: [u32; 2] = [960, 581];
const SCALE: f64 = 960.0 / 760.0;

/// The demo after five ticks, with the Files tab open.
fn open(display: &Display, variables: &str) -> Ballpit {
    let ballpit = display.start(&format!("demo {variables}"));
    display.focus("demo");
    display.xdotool("key period period period period period");
    see_demo(display, 5.0, 1.0);
    open_files_tab(display);
    ballpit
}

fn red_ball(tick: f64) -> [f64; 2] {
    [100.0 + 3.0 * tick, 100.0 + 2.0 * tick].map(|x| x * SCALE)
}

#[test]
fn without_a_dialog_a_picture_is_saved_beside_an_older_one_and_ffmpeg_is_missed() {
    let display = Display::xvfb();
    fs::write(display.path("demo-5.png"), "older").unwrap();
    let ballpit = open(&display, "PATH=/nowhere");
    display.xdotool(SAVE_PNG);
    let saved = || image::open(display.path("demo-5 (2).png")).ok();
    let picture = wait_for("the picture", saved).into_rgb8();
    assert_eq!(picture.dimensions(), SIZE.into());
    assert_at(find(&picture, RED), red_ball(5.0), 0.3);
    assert_eq!(fs::read(display.path("demo-5.png")).unwrap(), b"older");

    // The button comes back to life a moment after the file appears.
    wait_for("the failure", || {
        display.xdotool(&format!("{SAVE_MP4} sleep 0.2"));
        display.find(FAILURE)
    });
    ballpit.signal("TERM");
    ballpit.succeeds();
    assert!(!display.path("demo-0-5.mp4").exists());
    assert_eq!(display.being_saved().count(), 0);
}

#[test]
fn a_clip_goes_where_the_dialog_says() {
    let display = Display::xvfb();
    let _ballpit = open(&display, &fake_zenity(&display, "chosen"));
    display.xdotool(SAVE_GIF);
    assert!(asked(&display).contains("demo-0-5.gif"));
    let path = display.path("chosen.gif");
    wait_for("the clip", || path.exists().then_some(()));
    // 50 frames a second are 1.2 ticks apart.
    let (frames, _) = play(&path, SIZE);
    assert_eq!(frames.len(), 6);
    for (frame, tick) in frames.iter().zip([0.0, 1.2, 2.4, 3.6, 4.8, 5.0]) {
        assert_at(find(frame, RED), red_ball(tick), 0.3);
    }
}
