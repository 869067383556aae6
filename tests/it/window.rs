//! The real window, driven by keys and clicks and judged by what is on the screen.

use crate::display::{Display, wait_for};

pub const RED: [u8; 3] = [255, 0, 0];
/// Of a failure's text in the header.
pub const FAILURE: [u8; 3] = [0xff, 0x85, 0x7f];
/// Behind the workbench's tabs.
pub const WORKBENCH: [u8; 3] = [0x17, 0x1a, 0x21];
const BLUE: [u8; 3] = [0, 0, 255];
const GREEN: [u8; 3] = [0, 255, 0];
/// The corner of the world in an 800×600 window.
const STAGE: [f64; 2] = [20.0, 60.0];
const START: &str = "mousemove 56 549 click 1";
const PAUSE: &str = "mousemove 136 549 click 1";
const RESET: &str = "mousemove 216 549 click 1";

/// A colour, a position and a velocity.
type Ball = ([u8; 3], [f64; 2], [f64; 2]);
const DEMO: [Ball; 3] = [
    (RED, [100.0, 100.0], [3.0, 2.0]),
    (BLUE, [300.0, 150.0], [-2.5, 3.5]),
    (GREEN, [200.0, 300.0], [2.0, -2.0]),
];

/// In an 800×600 window with the workbench closed.
pub fn open_files_tab(display: &Display) {
    display.xdotool("key w");
    wait_for("the workbench", || display.find(WORKBENCH));
    display.xdotool("mousemove 513 110 click 1");
    // The well behind the tabs has the colour of the path's field, which pulls their middle down.
    wait_for("the tab", || {
        display.find(WORKBENCH).filter(|[_, y]| *y > 115.0)
    });
}

pub fn see_demo(display: &Display, ticks: f64, scale: f64) {
    see_balls(display, &DEMO, ticks, scale);
}

/// Waits until the balls are where they are after this many ticks, before any collision.
fn see_balls(display: &Display, balls: &[Ball], ticks: f64, scale: f64) {
    let is_in_place = |&(color, start, velocity): &Ball| {
        let expected = |axis: usize| (STAGE[axis] + start[axis] + velocity[axis] * ticks) * scale;
        // The edge's pixels are blends, and are left out.
        let is_near =
            |found: [f64; 2]| (0..2).all(|axis| (found[axis] - expected(axis)).abs() < 0.5);
        display.find(color).is_some_and(is_near)
    };
    wait_for(&format!("tick {ticks}"), || {
        balls.iter().all(is_in_place).then_some(())
    });
}

/// Waits until the red ball has been seen in several places.
pub fn see_motion(display: &Display) {
    let mut place = wait_for("the red ball", || display.find(RED));
    for _ in 0..4 {
        place = wait_for("motion", || display.find(RED).filter(|&now| now != place));
    }
}

fn see_rest(display: &Display) {
    let mut places = Vec::new();
    wait_for("rest", || {
        places.push(display.find(RED)?);
        let latest = places.last_chunk::<15>()?;
        latest.iter().all(|&place| place == latest[0]).then_some(())
    });
}

/// A column of a CSV file.
pub fn column(path: &std::path::Path, name: &str) -> Vec<String> {
    let mut csv = csv::Reader::from_path(path).unwrap();
    let index = csv
        .headers()
        .unwrap()
        .iter()
        .position(|title| title == name)
        .unwrap();
    csv.records()
        .map(|row| row.unwrap()[index].to_owned())
        .collect()
}

#[test]
fn keys_step_start_pause_reset_and_quit() {
    let display = Display::xvfb();
    let ballpit = display.start("");
    display.focus("demo");
    see_demo(&display, 0.0, 1.0);
    display.xdotool("key period period period");
    see_demo(&display, 3.0, 1.0);
    display.xdotool("key space");
    see_motion(&display);
    display.xdotool("key space");
    see_rest(&display);
    display.xdotool("key space r");
    see_demo(&display, 0.0, 1.0);
    display.xdotool("key Escape");
    let exit = ballpit.succeeds();
    assert_eq!(exit.stdout, "");
}

#[test]
fn buttons_start_pause_and_reset() {
    let display = Display::xvfb();
    let _ballpit = display.start("");
    display.focus("demo");
    see_demo(&display, 0.0, 1.0);
    display.xdotool(START);
    see_motion(&display);
    display.xdotool(PAUSE);
    see_rest(&display);
    display.xdotool(RESET);
    see_demo(&display, 0.0, 1.0);
}

#[test]
fn v_goes_through_the_modes_and_the_log_follows() {
    let display = Display::xvfb();
    let ballpit = display.start("--start --pacing SLEEP --frame-log log.csv");
    display.focus("demo");
    for key in ["v", "v", "v", "v", "v", "v", "Escape"] {
        see_motion(&display);
        display.xdotool(&format!("key {key}"));
    }
    ballpit.succeeds();
    let log = display.path("log.csv");
    let rows = column(&log, "Pacing")
        .into_iter()
        .zip(column(&log, "SurfacePresentMode"));
    let mut modes: Vec<_> = rows
        .map(|(pacing, present)| format!("{pacing} {present}"))
        .collect();
    modes.dedup();
    let free = ["sleep", "fixed-sleep", "timer", "deadline", "uncapped"];
    assert_eq!(modes[..5], free.map(|mode| format!("{mode} Immediate")));
    assert_eq!(modes[5..], ["vsync Fifo", "low-latency Fifo"]);
}

#[test]
fn a_paused_window_closes_on_time_with_an_empty_log() {
    let display = Display::xvfb();
    display
        .start("--seconds 0.3 --frame-log log.csv")
        .succeeds();
    assert!(column(&display.path("log.csv"), "Tick").is_empty());
}

#[test]
fn the_gpu_solver_runs_in_the_window() {
    let display = Display::xvfb();
    let ballpit = display.start("--physics gpu");
    let window = display.focus("demo");
    display.xdotool("key period period");
    see_demo(&display, 2.0, 1.0);
    display.xdotool("key space");
    // Configuring a surface fails if another thread submits meanwhile.
    for width in (700..800).step_by(5) {
        display.xdotool(&format!("windowsize {window} {width} 600"));
    }
    see_motion(&display);
    display.xdotool("key Escape");
    ballpit.succeeds();
}

#[test]
fn slow_physics_slows_time_but_not_the_controls() {
    for physics in ["cpu", "gpu"] {
        let display = Display::xvfb();
        // No processor moves so many balls in a tick this short.
        let scene = "world = [760, 460]\ntick_ms = 1\n[[ball]]\nposition = [100, 100]\nvelocity = [3, 2]\n\
                     color = 'red'\n[[crowd]]\ncount = 50000\nradius = 0.5\ncolor = 'blue'";
        std::fs::write(display.path("slow.toml"), scene).unwrap();
        let ballpit = display.start(&format!("slow.toml --start --physics {physics}"));
        display.focus("slow");
        see_motion(&display);
        display.xdotool("key r");
        see_balls(&display, &DEMO[..1], 0.0, 1.0);
        display.xdotool("key Escape");
        ballpit.succeeds();
    }
}

#[test]
fn between_slow_ticks_the_balls_glide() {
    let display = Display::xvfb();
    let scene = "world = [760, 460]\ntick_ms = 1000\n[[ball]]\nposition = [100, 100]\nvelocity = [60, 0]\ncolor = 'red'";
    std::fs::write(display.path("glide.toml"), scene).unwrap();
    let _ballpit = display.start("glide.toml --start");
    // Every tick ends at 100 + 60n, or at 1390 - 60n after a bounce: always a multiple of ten.
    wait_for("a place between two ticks", || {
        display
            .find(RED)
            .filter(|[x, _]| (3.0..7.0).contains(&(x % 10.0)))
    });
}

#[test]
fn f11_fills_the_screen_esc_leaves_it_and_closing_the_window_ends_well() {
    let display = Display::openbox();
    let ballpit = display.start("--start");
    let window = display.focus("demo");
    let [full, windowed] = ["1024x768", "800x600"];
    for (key, size) in [
        ("F11", full),
        ("F11", windowed),
        ("F11", full),
        ("Escape", windowed),
    ] {
        display.xdotool(&format!("key {key}"));
        let geometry = || display.ask("xdotool", &format!("getwindowgeometry {window}"));
        wait_for(size, || geometry().filter(|text| text.contains(size)));
        see_motion(&display);
    }
    display.xdotool("key alt+F4");
    ballpit.succeeds();
}
