use super::*;
use crate::scene::Rules;

const GRAVITY: &str = "Gravity, px/tick²";

#[test]
fn a_scene_is_saved_opened_and_replaced_only_on_request() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("r v.toml");
    let mut window = Window::at_tab("demo", "Files");
    window.run(5);
    window.click("Scene file");
    window
        .0
        .get_by_label("Scene file")
        .type_text(path.with_extension("").to_str().unwrap());
    for key in [Key::R, Key::V, Key::Escape] {
        window.press(key);
    }
    assert_eq!((window.status().tick, window.take_requests()), (5, vec![]));

    window.click("Save moment");
    let saved = std::fs::read(&path).unwrap();
    window.run(5);
    window.click("Save moment");
    assert_eq!(std::fs::read(&path).unwrap(), saved);
    window.answer("Replace");
    window.click("Reset");
    window.click("Open");
    assert_eq!(window.status().scene.name, "r v");
    assert_eq!(window.app().driver.bodies()[0].position, [130.0, 120.0]);
}

#[test]
fn the_scene_as_built_is_saved_short_and_from_its_start() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    let mut window = Window::at_tab("mixing", "Files");
    window.run(2);
    window.click("Scene file");
    let field = window.0.get_by_label("Scene file");
    field.type_text(path.to_str().unwrap());
    window.click("Save scene");
    let saved = std::fs::read_to_string(&path).unwrap();
    assert!(saved.contains("[[crowd]]") && saved.len() < 1000, "{saved}");
    let [opened, original] = [path.to_str().unwrap(), "mixing"].map(Driver::open);
    assert_eq!(opened.bodies(), original.bodies());
}

#[test]
fn the_sliders_set_the_laws_and_the_speed() {
    let mut window = Window::at_tab("demo", "Physics");
    for (label, fraction) in [
        (GRAVITY, 1.0),
        ("Restitution", 0.5),
        ("Damping", 0.0),
        ("Speed", 1.0),
    ] {
        window.slide(label, fraction);
    }
    let status = window.status();
    let laws = status.laws;
    assert_eq!(
        [
            laws.gravity[1],
            laws.restitution,
            laws.damping,
            status.speed
        ],
        [1.0, 0.5, 0.9, 4.0]
    );
    window.click("Slow motion");
    assert_eq!(window.status().speed, 0.1);
    window.click("Real time");
    assert_eq!(window.status().speed, 1.0);
}

#[test]
fn looking_at_the_sliders_changes_nothing() {
    let scene = "world = [99, 99]\ngravity = -2.123456\ndamping = 0.5\nrestitution = 0.123456";
    let mut window = Window::new(Driver::parse(scene));
    let laws = window.status().laws;
    for label in ["Workbench", "Physics", "Stress"] {
        window.click(label);
    }
    assert_eq!((window.status().laws, window.status().count), (laws, 0));
}

#[test]
fn the_sliders_set_friction_and_rolling_resistance() {
    let mut window = Window::at_tab("gas", "Physics");
    window.slide("Friction", 0.5);
    window.slide("Rolling resistance", 1.0);
    let laws = window.status().laws;
    assert_eq!([laws.friction, laws.rolling], [0.5, 0.5]);
}

#[test]
fn the_strength_and_the_direction_of_gravity_are_set_apart() {
    let mut window = Window::new(Driver::parse("world = [99, 99]\ngravity = [-0.3, 0.4]"));
    window.click("Workbench");
    window.click("Physics");
    window.slide("Restitution", 0.5);
    assert_eq!(window.status().laws.gravity, [-0.3, 0.4]);
    // The direction outlasts a strength of zero.
    window.slide(GRAVITY, 0.0);
    assert_eq!(window.status().laws.gravity, [0.0; 2]);
    window.slide(GRAVITY, 1.0);
    let [x, y] = window.status().laws.gravity;
    assert!((x + 0.6).hypot(y - 0.8) < 1e-12, "{x}, {y}");
    for (fraction, gravity) in [(0.0, [0.0, -1.0]), (0.5, [0.0, 1.0])] {
        window.slide("Direction of gravity", fraction);
        assert_eq!(window.status().laws.gravity, gravity);
    }
}

#[test]
fn classic_rules_disable_what_they_lack_and_say_why() {
    let mut window = Window::new(Driver::parse(
        "world = [99, 99]\nrules = 'classic'\ngravity = -0.2",
    ));
    window.click("Workbench");
    window.click("Physics");
    assert!(window.shows("Classic rules have no friction"));
    for label in [
        "Friction",
        "Rolling resistance",
        "Direction of gravity",
        GRAVITY,
    ] {
        window.slide(label, 1.0);
    }
    let laws = window.status().laws;
    assert_eq!(
        (laws.gravity, laws.friction, laws.rolling),
        ([0.0, -1.0], 0.0, 0.0)
    );
}

#[test]
fn the_inspector_shows_the_angle_and_spin_of_a_ball_that_can_spin() {
    let mut window = Window::new(Driver::parse(
        "world = [99, 99]\n[[ball]]\nposition = [50, 50]",
    ));
    for label in ["Workbench", "Inspect", "Next"] {
        window.click(label);
    }
    assert!(!window.shows("°/tick"));
    window.click("Physics");
    window.slide("Friction", 0.5);
    window.click("Inspect");
    assert!(window.shows("0.0°") && window.shows("0°/tick"));
}

#[test]
fn a_world_without_balls_shows_only_numbers_that_exist() {
    let mut window = Window::new(Driver::parse("world = [99, 99]\ngravity = 0.1"));
    window.click("Workbench");
    for tab in ["Physics", "Measure", "Plots", "Stress", "Inspect"] {
        window.click(tab);
        window.run(3);
        assert!(!window.shows("NaN"), "{tab}");
    }
    assert!(window.shows("There are no balls"));
}

#[test]
fn the_rules_switch_shows_balls_sticking_and_coming_apart() {
    let mut window = Window::new(Driver::parse(
        "world = [400, 200]\n[[ball]]\nposition = [100, 100]\nvelocity = [1, 0]\n\
         [[ball]]\nposition = [110, 100]",
    ));
    for label in ["Workbench", "Physics", "Classic"] {
        window.click(label);
    }
    window.run(20);
    assert_eq!(
        (window.status().rules, window.status().stuck.len()),
        (Rules::Classic, 1)
    );
    assert!(window.shows("are stuck") && window.shows("at most 5,000"));
    window.click("Physical");
    window.run(20);
    assert_eq!(window.status().rules, Rules::Physical);
    assert!(!window.shows("are stuck"));
}

#[test]
fn the_clear_buttons_remove_the_added_balls_and_then_all() {
    let mut window = Window::at_tab("lab", "Physics");
    window.click_world([500.0, 200.0]);
    assert_eq!(window.status().count, 4);
    window.click("Clear added");
    assert_eq!(window.status().count, 3);
    window.click("Clear all");
    assert_eq!(window.status().count, 0);
}

#[test]
fn the_timeline_rewinds_to_before_the_workbench_opened() {
    let mut window = Window::open("demo");
    window.run(200);
    window.click("Workbench");
    window.slide("Timeline", 0.5);
    assert_eq!(window.status().tick, 100);
    window.click("One tick back");
    assert_eq!(window.status().tick, 99);
    window.slide("Timeline", 0.0);
    window.click("One tick");
    assert_eq!(window.app().driver.bodies()[0].position, [103.0, 102.0]);
}

#[test]
fn the_inspector_tells_of_each_tick() {
    let mut window = Window::at_tab("applet", "Inspect");
    window.click("Next");
    window.press(Key::Period);
    assert!(window.shows("Moved.") && window.shows("(10.00, 10.00)"));
    // From y = 10 at 5 a tick, the ball's edge passes 202 in tick 37.
    window.run(35);
    window.press(Key::Period);
    assert!(window.shows("Hit the floor.") && window.shows("(5.000, -5.000)"));
    window.click("Deselect");
    assert!(window.status().selection.is_none());
    window.click("Previous");
    assert!(window.shows("BALL 0"));
}

#[test]
fn a_run_to_the_next_hit_pauses_there_once() {
    let mut window = Window::at_tab("applet", "Inspect");
    for label in ["Next", "Step", "Run to its next hit"] {
        window.click(label);
    }
    window.run(35);
    assert!(window.status().running);
    window.run(1);
    assert!(!window.status().running && window.shows("Hit the floor."));
    window.click("Start");
    window.run(100);
    assert!(window.status().running);
}

#[test]
fn a_ball_that_leans_on_things_is_not_said_to_hit_them() {
    let mut window = Window::new(Driver::parse(
        "world = [400, 200]\ngravity = 0.1\nrestitution = 0\n\
         [[ball]]\nposition = [100, 185]\n[[ball]]\nposition = [100, 155]",
    ));
    window.run(120);
    for label in ["Workbench", "Inspect", "Next", "Step"] {
        window.click(label);
    }
    assert!(window.shows("Rested against ball 1 and the floor."));
}

#[test]
fn a_load_past_what_the_solver_holds_brings_a_warning() {
    let mut window = Window::new(Driver::parse(
        "world = [400, 200]\n[[ball]]\nposition = [100, 185]\nmass = 1\n\
         [[ball]]\nposition = [100, 155]\nmass = 1e7",
    ));
    window.click("Workbench");
    window.click("Physics");
    window.run(2);
    assert!(!window.shows("more than the solver holds"));
    window.slide(GRAVITY, 1.0);
    window.run(2);
    assert!(window.shows("more than the solver holds"));
}

#[test]
fn arrows_trails_and_colour_by_speed_switch_on_and_off() {
    let mut window = Window::at_tab("demo", "Inspect");
    for is_on in [true, false] {
        for label in ["Arrows", "Trails", "Colour by speed"] {
            window.click(label);
        }
        (0..10).for_each(|_| window.run(1));
        let Driver { frame, status, .. } = &window.app().driver;
        assert_eq!(status.arrows.marks.len(), if is_on { 3 } else { 0 });
        assert_eq!(!frame.lines.is_empty(), is_on);
        assert_eq!(frame.style.speed_scale.is_some(), is_on);
    }
}

#[test]
fn the_plots_are_measured_only_while_they_show() {
    let mut window = Window::at_tab("demo", "Plots");
    // 225 / 2 × (13 + 18.5 + 8) and 225 × (2.5, 3.5).
    assert!(
        window.shows("kinetic 4443.8") && window.shows("x 562.5") && window.shows("y (down) 787.5")
    );
    window.click("Workbench");
    assert_eq!(window.app().ui.overlays, Overlays::default());
}

#[test]
fn the_count_follows_its_slider_and_buttons() {
    let mut window = Window::at_tab("gas", "Stress");
    window.click("Halve");
    assert_eq!(window.status().count, 5_000);
    // A quarter of the way from 1 to 100,000,000 is 100.
    window.slide("Balls", 0.25);
    let count = window.status().count;
    assert!((50..=200).contains(&count), "{count}");
    window.click("Double");
    assert_eq!(window.status().count, 2 * count);
    window.click("GPU");
    assert_eq!(window.take_requests(), ["UseGpu(true)"]);
}

#[test]
fn flicker_warns_first_and_esc_stops_it() {
    let mut window = Window::at_tab("demo", "How it works");
    window.click("Fault: show half-drawn frames");
    assert!(window.shows("photosensitive"));
    window.answer("Cancel");
    assert!(window.take_requests().is_empty());
    window.click("Fault: show half-drawn frames");
    window.click("Start flashing");
    assert!(window.take_requests().is_empty(), "that was a double click");
    window.answer("Start flashing");
    window.press(Key::Escape);
    assert_eq!(window.take_requests(), ["Flicker(true)", "Flicker(false)"]);
}

#[test]
fn the_other_faults_are_announced_while_they_last() {
    let mut window = Window::at_tab("demo", "How it works");
    window.click("Fault: show half-moved frames");
    assert!(window.app().ui.overlays.half_moved && window.shows("shown half moved"));
    window.press(Key::Escape);
    assert!(!window.app().ui.overlays.half_moved);
    window.click("Fault: run the loop on the UI thread");
    assert_eq!(window.take_requests(), ["Freeze(3s)"]);
    assert!(window.shows("Deliberate fault: the loop"));
    window.wait(3.0);
    assert!(!window.shows("Deliberate fault:"));
}
