//! What displays, drivers and people do to a window.

use std::thread::sleep;
use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::display::{Ballpit, Display, wait_for};
use crate::window::{FAILURE, RED, column, see_demo, see_motion};

fn numbers(display: &Display, name: &str) -> Vec<f64> {
    let cells = column(&display.path("log.csv"), name).into_iter();
    cells.map(|cell| cell.parse().unwrap_or(f64::NAN)).collect()
}

/// Hides a running window, shows it again, and checks that it stopped drawing in between.
/// The physics is on the GPU, whose ticks must be submitted all the same.
fn stops_drawing_while(display: &Display, hide: impl FnOnce(&str), show: impl FnOnce(&str)) {
    let ballpit = display.start("--start --physics gpu --frame-log log.csv");
    let window = display.focus("demo");
    see_motion(display);
    hide(&window);
    wait_for("the window to go", || {
        display.find(RED).is_none().then_some(())
    });
    sleep(Duration::from_secs(2));
    show(&window);
    see_motion(display);
    ballpit.signal("TERM");
    ballpit.succeeds();
    assert_ticks_went_on_undrawn(display);
}

fn assert_ticks_went_on_undrawn(display: &Display) {
    let [intervals, ticks] = ["MsBetweenPresents", "Tick"].map(|name| numbers(display, name));
    // The first frame after a break has no interval. A solver that waited for frames would stop
    // within a few ticks, and two seconds are 120.
    let mut breaks = (1..ticks.len()).filter(|&row| intervals[row].is_nan());
    assert!(breaks.any(|row| ticks[row] - ticks[row - 1] > 15.0));
}

#[test]
fn a_minimised_window_does_not_draw() {
    let display = Display::openbox();
    let act = |verb: &str, window: &str| display.xdotool(&format!("{verb} --sync {window}"));
    stops_drawing_while(
        &display,
        |it| act("windowminimize", it),
        |it| act("windowactivate", it),
    );
}

#[test]
fn a_covered_window_does_not_draw() {
    let display = Display::xvfb();
    let mut cover = None;
    stops_drawing_while(
        &display,
        |_| cover = Some(display.start("welcome --size 900x700")),
        |window| display.xdotool(&format!("windowraise {window}")),
    );
}

#[test]
fn a_suspend_is_not_made_up() {
    let display = Display::xvfb();
    let ballpit = display.start("--start --frame-log log.csv");
    see_motion(&display);
    ballpit.signal("STOP");
    sleep(Duration::from_secs(2));
    ballpit.signal("CONT");
    see_motion(&display);
    ballpit.signal("INT");
    ballpit.succeeds();
    let span = |name| {
        let values = numbers(&display, name);
        values[values.len() - 1] - values[0]
    };
    // A slow machine loses more time, never less.
    assert!(span("TimeInSeconds") - span("Tick") / 60.0 > 1.5);
}

#[test]
fn any_size_at_any_speed_leaves_the_balls_in_view() {
    let display = Display::xvfb();
    let ballpit = display.start("--start");
    let window = display.focus("demo");
    let resize = |[width, height]: [u32; 2]| format!("windowsize {window} {width} {height}");
    // The last is past every adapter's texture limit but a few.
    for size in [[1, 1], [900, 2], [3, 700], [17_000, 200]] {
        display.xdotool(&format!("{} sleep 0.3", resize(size)));
    }
    let mut random = Pcg32::seed_from_u64(1);
    for _ in 0..60 {
        display.xdotool(&resize([
            random.random_range(1..1000),
            random.random_range(1..700),
        ]));
    }
    display.xdotool(&resize([300, 260]));
    see_motion(&display);
    display.xdotool(&format!("{} key r", resize([800, 600])));
    see_demo(&display, 0.0, 1.0);
    display.xdotool("key Escape");
    ballpit.succeeds();
}

#[test]
fn a_scale_factor_enlarges_everything() {
    let display = Display::xvfb();
    let _ballpit = display.start("WINIT_X11_SCALE_FACTOR=1.25");
    see_demo(&display, 0.0, 1.25);
}

#[test]
fn opengl_gives_the_same_colours_and_says_that_it_has_only_fifo() {
    let display = Display::xvfb();
    let ballpit = display.start("WGPU_BACKEND=gl");
    see_demo(&display, 0.0, 1.0);
    // Unlike the balls' colours, the background's would not survive a wrong sRGB conversion.
    assert!(display.find([0xf7, 0xf8, 0xfa]).is_some());
    drop(ballpit);
    let exit = display
        .start("WGPU_BACKEND=gl compare --modes sleep --seconds 0.2")
        .succeeds();
    assert!(
        exit.stdout.contains("The comparison is limited"),
        "{exit:?}"
    );
}

#[test]
fn mashed_keys_and_clicks_leave_a_working_window() {
    let display = Display::xvfb();
    let ballpit = display.start("--start");
    display.focus("demo");
    let keys =
        "space r period comma v plus minus minus f w question Tab Return Left Right F11 ctrl+z";
    let keys: Vec<_> = keys.split(' ').collect();
    let mut random = Pcg32::seed_from_u64(2);
    for _ in 0..40 {
        let mashed: Vec<_> = (0..12)
            .map(|_| *keys.choose(&mut random).unwrap())
            .collect();
        let [x, y] = [450, 600].map(|side| random.random_range(0..side));
        display.xdotool(&format!(
            "mousemove {x} {y} click 1 key --delay 2 {}",
            mashed.join(" ")
        ));
    }
    display.xdotool("key ctrl+q");
    ballpit.succeeds();
}

#[test]
fn a_window_destroyed_from_outside_ends_well() {
    let display = Display::xvfb();
    let ballpit = display.start("--start");
    let window = display.focus("demo");
    see_motion(&display);
    display.xdotool(&format!("windowclose {window}"));
    ballpit.succeeds();
}

/// Xlib has two messages for it, and which one comes depends on what it was doing.
fn fails_for_its_display(ballpit: Ballpit) {
    let exit = ballpit.exit();
    let says = |phrase| exit.stderr.contains(phrase);
    assert_eq!(exit.status, Some(1), "{exit:?}");
    assert!(says("connection") || says("on X server"), "{exit:?}");
}

#[test]
fn a_display_that_goes_away_ends_the_program() {
    let display = Display::xvfb();
    let ballpit = display.start("");
    see_demo(&display, 0.0, 1.0);
    display.unplug();
    fails_for_its_display(ballpit);
}

#[test]
fn the_log_holds_every_frame_until_the_display_goes_away() {
    for open in [Display::xvfb, || Display::sway(60)] {
        let display = open();
        let ballpit = display.start("--start --frame-log log.csv");
        let written = wait_for("frames", || {
            Some(display.bytes_written()).filter(|&n| n > 0)
        });
        display.unplug();
        fails_for_its_display(ballpit);
        let log = std::fs::read(display.path("log.csv")).unwrap();
        // The log is written in blocks, and the row that overflowed the last was still in memory.
        assert!(log.len() as u64 > written && log.ends_with(b"\n"));
        assert!(numbers(&display, "TimeInSeconds").is_sorted());
        assert_eq!(display.bytes_written(), 0, "a temporary file is left");
    }
}

#[test]
fn a_watched_file_that_becomes_a_pipe_is_reported_and_the_window_still_closes() {
    let display = Display::xvfb();
    let demo = crate::program::output(&["scenes", "demo"]);
    std::fs::write(display.path("mine.toml"), demo).unwrap();
    let ballpit = display.start("mine.toml --start");
    see_motion(&display);
    display.ask("mkfifo", "pipe").unwrap();
    std::fs::rename(display.path("pipe"), display.path("mine.toml")).unwrap();
    wait_for("the notice", || display.find(FAILURE));
    see_motion(&display);
    ballpit.signal("TERM");
    ballpit.succeeds();
}

#[test]
fn what_is_missing_is_named() {
    let display = Display::xvfb();
    display
        .start("DISPLAY=")
        .fails(1, &["display", "xvfb-run", "compare --model"]);
    let no_driver = "WGPU_BACKEND=vulkan VK_DRIVER_FILES=none VK_ICD_FILENAMES=none";
    display
        .start(no_driver)
        .fails(1, &["no graphics adapter", "mesa-vulkan-drivers"]);
    display
        .start("--adapter abacus")
        .fails(2, &["abacus", "llvmpipe"]);
    display
        .start("DISPLAY= no-such-scene")
        .fails(2, &["no-such-scene"]);
    display
        .start("--frame-log no/such/log.csv")
        .fails(1, &["no/such/log.csv"]);
    let exit = display.start("--adapter llvmpipe --seconds 0.1").succeeds();
    assert!(exit.stderr.contains("software adapter"), "{exit:?}");
}

fn wait_for_window(sway: &Display) {
    let tree = || sway.ask("swaymsg", "-t get_tree");
    wait_for("the window", || {
        tree().filter(|tree| tree.contains("Ballpit: demo"))
    });
}

#[test]
fn a_hidden_wayland_window_does_not_draw_and_still_closes() {
    let sway = Display::sway(60);
    let ballpit = sway.start("--start --physics gpu --frame-log log.csv");
    wait_for_window(&sway);
    // The log grows in blocks of about a hundred frames.
    let see_frames = || {
        let before = sway.bytes_written();
        wait_for("frames", || (sway.bytes_written() > before).then_some(()));
    };
    see_frames();
    sway.swaymsg("workspace elsewhere");
    sleep(Duration::from_secs(3));
    sway.swaymsg("workspace back_and_forth");
    see_frames();
    sway.swaymsg("workspace elsewhere");
    sleep(Duration::from_millis(500));
    ballpit.signal("INT");
    ballpit.succeeds();
    assert_ticks_went_on_undrawn(&sway);
}

#[test]
fn a_wayland_window_follows_a_new_scale_and_monitor() {
    let sway = Display::sway(60);
    sway.swaymsg("create_output");
    sway.swaymsg("output HEADLESS-2 mode --custom 480x320@24Hz scale 2");
    let ballpit = sway.start("compare --modes timer,vsync --seconds 1 --json");
    wait_for_window(&sway);
    sway.swaymsg("move container to output HEADLESS-2");
    let result: serde_json::Value = serde_json::from_str(&ballpit.succeeds().stdout).unwrap();
    assert_eq!(result["refresh_hz"], 24.0);

    let ballpit = sway.start("");
    wait_for_window(&sway);
    sway.swaymsg("[title=Ballpit] kill");
    ballpit.succeeds();
}
