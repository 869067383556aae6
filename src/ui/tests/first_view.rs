use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::*;

#[test]
fn the_buttons_start_pause_and_reset() {
    let mut window = Window::open("demo");
    assert!(window.shows("Balls: 3 | Paused"));
    window.click("Start");
    assert!(window.shows("Balls: 3 | Running"));
    window.run(10);
    window.click("Pause");
    assert_eq!((window.status().running, window.status().tick), (false, 10));
    window.click("Start");
    window.click("Reset");
    assert_eq!((window.status().running, window.status().tick), (false, 0));
}

#[test]
fn the_keys_do_what_the_list_says() {
    let mut window = Window::open("demo");
    for (key, running, tick, count) in [
        (Key::Space, true, 0, 3),
        (Key::Period, false, 1, 3),
        (Key::Period, false, 2, 3),
        (Key::Comma, false, 1, 3),
        (Key::Space, true, 1, 3),
        (Key::R, false, 0, 3),
        (Key::Plus, false, 0, 6),
        (Key::Equals, false, 0, 12),
        (Key::Minus, false, 0, 6),
    ] {
        window.press(key);
        let status = window.status();
        let found = (status.running, status.tick, status.count);
        assert_eq!(found, (running, tick, count), "{key:?}");
    }
    for key in [Key::V, Key::F11, Key::Escape] {
        window.press(key);
    }
    assert_eq!(
        window.take_requests(),
        ["NextPacing", "ToggleFullScreen", "Quit"]
    );
    window.press(Key::W);
    assert!(window.shows("How it works"));
}

#[test]
fn space_does_not_also_press_the_focused_button() {
    let mut window = Window::open("demo");
    window.0.get_by_label("Reset").focus();
    window.settle();
    window.press(Key::Space);
    assert!(window.status().running);
}

#[test]
fn a_held_key_doubles_once() {
    let mut window = Window::open("demo");
    (0..5).for_each(|_| window.0.key_down(Key::Plus));
    window.settle();
    assert_eq!(window.status().count, 6);
}

#[test]
fn a_shifted_key_works_again_after_shift_came_up_first() {
    let mut window = Window::open("demo");
    for _ in 0..3 {
        window.0.key_down(Key::Plus);
        window.0.key_up(Key::Equals);
        window.settle();
    }
    assert_eq!(window.status().count, 24);
}

#[test]
fn the_list_of_keys_is_not_cut_at_the_side() {
    let mut window = Window::open("demo");
    window.press(Key::Questionmark);
    for size in [vec2(800.0, 600.0), vec2(480.0, 320.0)] {
        window.0.set_size(size);
        window.settle();
        let [longest, close] =
            ["Add a ball anywhere", "Close"].map(|name| window.0.get_by_label(name).rect());
        assert!(longest.right() <= close.right() && close.right() <= size.x);
    }
}

#[test]
fn the_first_view_offers_to_clear_balls_once_some_are_added() {
    let mut window = Window::open("lab");
    assert!(window.shows("Click to add a ball") && !window.shows("Clear"));
    for (button, left) in [("Clear added", 3), ("Clear all", 0)] {
        window.click_world([500.0, 200.0]);
        window.click(button);
        assert_eq!(window.status().count, left);
    }
}

#[test]
fn the_list_of_keys_opens_and_closes_without_quitting() {
    let mut window = Window::open("demo");
    window.press(Key::Questionmark);
    assert!(window.shows("Next pacing mode"));
    window.press(Key::Escape);
    assert!(!window.shows("Next pacing mode"));
    window.click("?");
    window.click("Close");
    assert!(!window.shows("Next pacing mode"));
    assert!(window.take_requests().is_empty());
}

#[test]
fn the_world_fills_the_stage_and_no_control_covers_it() {
    let mut window = Window::open("demo");
    assert_eq!(window.stage().size(), vec2(760.0, 460.0));
    window.0.set_size(vec2(1000.0, 700.0));
    window.settle();
    assert_eq!(window.app().driver.frame.world, [960.0, 560.0]);
    window.click("Workbench");
    assert_eq!(window.app().driver.frame.world, [960.0, 560.0]);
    for button in window.0.query_all_by_role(Role::Button) {
        assert!(!button.rect().intersects(window.stage()), "{button:?}");
    }
}

#[test]
fn every_tab_survives_a_window_too_small_for_it() {
    for tab in [
        "Files",
        "Physics",
        "Inspect",
        "Measure",
        "Plots",
        "Pacing",
        "Stress",
        "How it works",
    ] {
        let mut window = Window::at_tab("demo", tab);
        for size in [
            vec2(360.0, 200.0),
            vec2(30.0, 900.0),
            vec2(1.0, 1.0),
            vec2(800.0, 600.0),
        ] {
            window.0.set_size(size);
            window.settle();
        }
        assert_eq!(window.app().driver.frame.world, [760.0, 460.0]);
    }
}

#[test]
fn the_measured_figures_and_slow_time_are_shown() {
    let mut window = Window::open("demo");
    window.app().report = LoopReport {
        fps: 59.9,
        ticks_per_s: 41.0,
        tick_ms: 24.25,
        frame_ms: 1.5,
        gpu_ms: Some(0.75),
        slowed: true,
        ..LoopReport::default()
    };
    window.click("Start");
    for text in [
        "60 FPS",
        "41 ticks/s",
        "tick 24.25 ms",
        "frame 1.50 ms",
        "GPU 0.75 ms",
    ] {
        assert!(window.shows(text), "{text}");
    }
    assert!(window.shows("Time is running slow"));
    window.app().driver.status.warning = Some("The pile is too deep.");
    window.settle();
    assert!(window.shows("The pile is too deep."));
}

#[test]
fn a_paused_window_asks_for_no_repaints() {
    for tab in ["Files", "Plots", "Pacing", "How it works"] {
        let mut window = Window::at_tab("demo", tab);
        window.0.remove_cursor();
        window.wait(1.0);
        let viewport = &window.0.output().viewport_output[&egui::ViewportId::ROOT];
        assert_eq!(viewport.repaint_delay, std::time::Duration::MAX, "{tab}");
    }
}

#[test]
fn a_busy_session_is_announced_and_the_controls_stay_live() {
    let mut window = Window::open("demo");
    window.app().backlog = Some(Vec::new());
    window.press(Key::Plus);
    assert!(!window.shows("Working"));
    window.wait(0.5);
    window.click("Workbench");
    assert!(window.shows("Working") && window.shows("How it works"));
    let backlog = window.app().backlog.take().unwrap();
    window.app().driver.send(backlog);
    window.settle();
    assert!(!window.shows("Working") && window.shows("Balls: 6"));
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_file_opens_and_a_broken_one_is_reported_until_dismissed() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open("demo");
    for (name, text) in [("good.toml", "world = [90, 90]"), ("bad.toml", "wrold = 1")] {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        window
            .0
            .input_mut()
            .dropped_files
            .push(Arc::new(Dropped(path)));
        window.settle();
        assert_eq!(window.status().scene.name, "good");
    }
    window.wait(7.0);
    assert!(window.shows("bad.toml"));
    window.click("Dismiss");
    assert!(!window.shows("bad.toml"));
}
