//! Adding a ball, ending the program in every way, and having the ball back.

use std::fs;
use std::path::PathBuf;

use crate::display::{Ballpit, Display, wait_for};
use crate::program::trace;
use crate::window::{FAILURE, RED, open_files_tab, see_demo};

const RESTORE: &str = "mousemove 296 30 click 1";
const DISMISS: &str = "mousemove 380 30 click 1";
const SAVE: &str = "mousemove 720 232 click 1";
/// The button of a question that goes ahead.
const GO_AHEAD: &str = "mousemove 480 338 click 1";
/// The colour of the world in the demo.
const BACKGROUND: [u8; 3] = [0xf7, 0xf8, 0xfa];
/// Of the offer in the header.
const OFFER: [u8; 3] = [0x6f, 0xa8, 0xff];
const START_BUTTON: [u8; 3] = [0x33, 0x68, 0xc2];
const FOLDER: &str = ".local/state/ballpit/unsaved";

fn drafts(display: &Display) -> Vec<PathBuf> {
    let entries = fs::read_dir(display.path(FOLDER)).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn open_demo(display: &Display, options: &str) -> (Ballpit, String) {
    let ballpit = display.start(options);
    let window = display.focus("demo");
    see_demo(display, 0.0, 1.0);
    (ballpit, window)
}

/// Under a window manager, which puts the window where it likes.
fn open_managed(display: &Display) -> (Ballpit, String) {
    let ballpit = display.start("demo");
    let window = display.focus("demo");
    // The screen may be read while it is half written, and the button is at the bottom.
    wait_for("the picture", || {
        display.find(BACKGROUND).and(display.find(START_BUTTON))
    });
    (ballpit, window)
}

/// Clicks at (500, `y`) in the world, and waits until the ball is seen.
fn add_ball(display: &Display, window: &str, y: u32) {
    let [before, _] = display.find(BACKGROUND).unwrap();
    display.xdotool(&format!(
        "mousemove --window {window} 520 {} click 1",
        y + 60
    ));
    // The ball hides 1/450 of the background, 120 px right of its middle, which so moves by 0.27 px.
    wait_for("the ball", || {
        display.find(BACKGROUND).filter(|[x, _]| before - x > 0.2)
    });
}

/// A question dims all that is behind it.
fn see_question(display: &Display) {
    wait_for("the question", || display.find(RED).is_none().then_some(()));
}

/// Where the balls are that the only draft adds to the demo's three.
fn kept_balls(display: &Display) -> Vec<[f64; 2]> {
    let [draft] = &drafts(display)[..] else {
        panic!("expected one draft: {:?}", drafts(display));
    };
    let rows = trace(draft.to_str().unwrap(), "--ticks 0");
    rows[3..].iter().map(|row| [row.x, row.y]).collect()
}

fn wait_for_draft(display: &Display) {
    let is_named = |path: &PathBuf| path.extension().is_some();
    wait_for("a draft", || drafts(display).into_iter().find(is_named));
}

#[test]
fn every_way_of_quitting_keeps_an_added_ball() {
    type Route = fn(&Display, &Ballpit, &str);
    let routes: [(&str, Route, Option<i32>); 8] = [
        ("Ctrl+Q", |it, _, _| it.xdotool("key ctrl+q"), Some(0)),
        (
            "the close button",
            |it, _, _| it.xdotool("key alt+F4"),
            Some(0),
        ),
        (
            "xkill",
            |it, _, id| it.xdotool(&format!("windowkill {id}")),
            Some(1),
        ),
        ("Ctrl-C", |_, it, _| it.signal("INT"), Some(0)),
        ("SIGTERM", |_, it, _| it.signal("TERM"), Some(0)),
        ("a closed terminal", |_, it, _| it.signal("HUP"), Some(0)),
        ("a lost display", |it, _, _| it.unplug(), Some(1)),
        (
            "SIGKILL",
            |display, it, _| {
                wait_for_draft(display);
                it.signal("KILL");
            },
            None,
        ),
    ];
    for (name, quit, status) in routes {
        let display = Display::openbox();
        let (ballpit, window) = open_managed(&display);
        add_ball(&display, &window, 200);
        quit(&display, &ballpit, &window);
        let exit = ballpit.exit();
        assert_eq!(exit.status, status, "{name}: {exit:?}");
        assert_eq!(kept_balls(&display), [[500.0, 200.0]], "{name}");
    }
}

#[test]
fn the_next_start_gives_the_ball_back_and_never_waits_for_an_answer() {
    let display = Display::xvfb();
    let (ballpit, window) = open_demo(&display, "demo --physics gpu");
    add_ball(&display, &window, 200);
    let with_ball = display.find(BACKGROUND);
    display.xdotool("key ctrl+q");
    assert!(ballpit.succeeds().stderr.contains(FOLDER));
    display.start("--seconds 0.2").succeeds();

    let (ballpit, window) = open_demo(&display, "demo");
    wait_for("the offer", || display.find(OFFER));
    display.xdotool(RESTORE);
    wait_for("the ball", || {
        (display.find(BACKGROUND) == with_ball).then_some(())
    });
    add_ball(&display, &window, 300);
    display.xdotool("key ctrl+q");
    ballpit.succeeds();
    assert_eq!(kept_balls(&display), [[500.0, 200.0], [500.0, 300.0]]);
}

#[test]
fn a_full_disk_spares_the_last_draft_and_is_a_failure() {
    let display = Display::xvfb();
    let (ballpit, window) = open_demo(&display, "demo MESA_SHADER_CACHE_DISABLE=true");
    add_ball(&display, &window, 200);
    wait_for_draft(&display);
    ballpit.limit_files(fs::read(&drafts(&display)[0]).unwrap().len());
    add_ball(&display, &window, 300);
    wait_for("the warning", || display.find(FAILURE));
    ballpit.signal("TERM");
    ballpit.fails(1, &["unsaved work could not be kept"]);
    assert_eq!(kept_balls(&display), [[500.0, 200.0]]);
}

#[test]
fn a_full_disk_spares_an_older_scene_file() {
    let display = Display::xvfb();
    let (ballpit, _) = open_demo(&display, "demo MESA_SHADER_CACHE_DISABLE=true");
    let path = display.path("demo-0.toml");
    open_files_tab(&display);
    display.xdotool(SAVE);
    let size = wait_for("the file", || fs::read(&path).ok()).len();
    fs::write(&path, "older").unwrap();
    for room in [0, size / 2, size - 1] {
        ballpit.limit_files(room);
        display.xdotool(SAVE);
        see_question(&display);
        // A click is ignored until the question has been up for a moment.
        wait_for("the answer", || {
            display.xdotool(&format!("{GO_AHEAD} sleep 0.2"));
            display.find(FAILURE)
        });
        assert_eq!(fs::read(&path).unwrap(), b"older");
        assert_eq!(display.bytes_written(), 0, "a temporary file is left");
        display.xdotool(DISMISS);
        wait_for("the notice to go", || {
            display.find(FAILURE).is_none().then_some(())
        });
    }
}

#[test]
fn the_close_button_asks_only_when_the_work_cannot_be_kept() {
    let display = Display::openbox();
    fs::write(display.path(".local"), "a file in the folder's place").unwrap();
    let (ballpit, window) = open_managed(&display);
    add_ball(&display, &window, 200);
    wait_for("the warning", || display.find(FAILURE));
    display.xdotool("key alt+F4");
    see_question(&display);
    // A signal does not wait for the answer.
    ballpit.signal("TERM");
    ballpit.fails(1, &["unsaved work could not be kept", ".local"]);
}
