//! Units, readings, the ruler and the stopwatch. At 100 px a metre and 50 ticks a second, one
//! px/tick is 0.5 m/s, and one kg·px²/tick² is 0.25 J.

use super::pointer::assert_near;
use super::*;

const SCALES: &str = "world = [760, 460]\npixels_per_metre = 100\ntick_ms = 20\n";
/// The centre of mass is at (400, 200) and at rest. The energies are 18 and 6.
const PAIR: &str = "[[ball]]\nposition = [100, 200]\nvelocity = [6, 0]\nmass = 1\nradius = 10\n\
                    [[ball]]\nposition = [500, 200]\nvelocity = [-2, 0]\nmass = 3\nradius = 10\n";

/// In metres, with two balls that will meet head on.
pub fn pair_at(tab: &str, more: &str) -> Window {
    let mut window = Window::new(Driver::parse(&format!("{SCALES}{more}\n{PAIR}")));
    for label in ["Workbench", "metres", tab] {
        window.click(label);
    }
    window
}

impl Window {
    pub(super) fn assert_shows(&self, texts: &[&str]) {
        for text in texts {
            assert!(self.shows(text), "{text}");
        }
    }

    fn ruler(&self) -> [f64; 2] {
        let ruler = self.0.state().ui.workbench.instruments.ruler.unwrap();
        [ruler.length(), ruler.degrees()]
    }

    fn drag_world(&mut self, from: [f64; 2], to: [f64; 2]) {
        let [from, to] = [from, to].map(|point| self.on_screen(point));
        self.0.hover_at(from);
        self.settle();
        self.drag(PointerButton::Primary, &[from, from.lerp(to, 0.5), to]);
    }
}

#[test]
fn every_number_follows_the_switch_of_units() {
    let mut window = pair_at("Inspect", "");
    window.click("Next");
    window.run(10);
    window.assert_shows(&[
        "Ball 0 at (1.6000, 2.0000) m\nvelocity (3.000, 0.000) m/s, mass 1 kg",
        "radius 0.1 m",
        "3 m/s",
        "t = 0.20 s",
    ]);
    window.press(Key::U);
    window.assert_shows(&["(160.00, 200.00) px", "6 px/tick", "t = 10 ticks"]);
    assert!(!window.shows("m/s"));
}

#[test]
fn gravity_has_presets_and_is_typed_in_the_unit_on_show() {
    let mut window = pair_at("Physics", "");
    // One m/s² is 100 / 50² px/tick².
    for (preset, down) in [("Earth", 0.3924), ("Moon", 0.0648), ("None", 0.0)] {
        window.click(preset);
        assert_near(window.status().laws.gravity, [0.0, down], 1e-12);
    }
    window
        .0
        .get_by_role_and_label(Role::Slider, "Gravity, m/s²")
        .focus();
    window.settle();
    window.press(Key::Tab);
    window.0.event(Event::Text("3.7 m/s²".into()));
    window.press(Key::Enter);
    assert_near(window.status().laws.gravity, [0.0, 0.148], 1e-12);
}

#[test]
fn a_preset_past_the_limit_says_why() {
    let scene = "world = [99, 99]\npixels_per_metre = 100000\ntick_ms = 20";
    let mut window = Window::new(Driver::parse(scene));
    for label in ["Workbench", "Physics", "Earth"] {
        window.click(label);
    }
    assert!(window.shows("392.4 px/tick², and the limit is 100"));
    assert_eq!(window.status().laws.gravity, [0.0; 2]);
    window.click("Moon");
    assert_near(window.status().laws.gravity, [0.0, 64.8], 1e-9);
}

#[test]
fn the_readings_are_those_of_the_balls_and_follow_heat_and_cool() {
    let mut window = pair_at(
        "Measure",
        "[[gauge]]\nname = 'right'\nrect = [380, 0, 760, 460]",
    );
    window.assert_shows(&["3 J", "34.96 m²", "(4.0000, 2.0000) m", "right", "1 ball, "]);
    window.click("Heat");
    assert!(window.shows("3.75 J"));
    window.click("Cool");
    window.click("Cool");
    assert!(window.shows("2.4 J"));
}

#[test]
fn the_pressure_is_the_impulse_on_the_walls_for_each_length_and_time() {
    let scene = "[[ball]]\nposition = [700, 200]\nvelocity = [4, 0]\nmass = 61\nradius = 10";
    let mut window = Window::new(Driver::parse(&format!("{SCALES}{scene}")));
    for label in ["Workbench", "metres", "Measure"] {
        window.click(label);
    }
    window.run(50);
    // One bounce of 2 × 61 kg × 2 m/s in a second, on 24.4 m of wall.
    assert!(window.shows("10 N/m"));
}

#[test]
fn the_mark_of_the_centre_of_mass_outlasts_the_workbench() {
    let mut window = pair_at("Measure", "");
    window.click("Mark the centre of mass");
    window.click("Workbench");
    window.run(5);
    let at = window.on_screen([400.0, 200.0]);
    let is_mark = |it: &egui::epaint::ClippedShape| matches!(it.shape, egui::Shape::Circle(ring) if ring.center.distance(at) < 0.01);
    assert!(window.0.output().shapes.iter().any(is_mark));
}

#[test]
fn the_ruler_is_moved_by_its_ends_as_a_whole_and_by_keys() {
    let mut window = pair_at("Measure", "");
    window.click("Ruler");
    assert!(window.shows("3.8 m at 0°"));
    window.drag_world([190.0, 230.0], [100.0, 50.0]);
    window.drag_world([570.0, 230.0], [500.0, 350.0]);
    assert!(window.shows("5 m at 36.9°"));

    window.click("Workbench");
    window.drag_world([200.0, 125.0], [250.0, 145.0]);
    let start = window.0.get_by_label("Ruler's start").rect().center();
    assert!(start.distance(window.on_screen([150.0, 70.0])) < 0.01);
    window.focus("Ruler's end");
    (0..30).for_each(|_| window.0.key_press_modifiers(Modifiers::SHIFT, Key::ArrowUp));
    window.press(Key::ArrowRight);
    assert_near(window.ruler(), [401.0, 0.0], 0.01);

    // It stays in the world, whole, and none of this has reached the balls.
    window.drag_world([300.0, 70.0], [750.0, 70.0]);
    assert_near(window.ruler(), [401.0, 0.0], 0.01);
    assert!(window.status().count == 2 && !window.status().is_unsaved);

    // Another scene may be of any size, so the ruler is laid anew.
    window.app().driver.send([Command::Open("lab".into())]);
    window.settle();
    assert_near(window.ruler(), [380.0, 0.0], 0.01);
}

#[test]
fn the_stopwatch_keeps_the_scenes_time() {
    let mut window = pair_at("Physics", "");
    window.click("Slow motion");
    window.click("Measure");
    for (ticks, button) in [
        (7, "Start timing"),
        (20, "Stop timing"),
        (6, "Start timing"),
    ] {
        window.run(ticks);
        window.click(button);
    }
    window.run(5);
    assert!(window.shows("0.50 s"));
    for (tick, reading, button) in [
        (30, "0.40 s", "Start timing"),
        (17, "0.20 s", "Stop timing"),
    ] {
        window.app().driver.send([Command::Seek(tick)]);
        window.settle();
        window.assert_shows(&[reading, button]);
    }
    // A change in the past discards the presses to come.
    window.click("Heat");
    window.run(20);
    assert!(window.shows("0.60 s"));
    window.click("Zero");
    window.run(2);
    assert!(window.shows("0.04 s"));

    window.click("Reset");
    window.run(3);
    window.click("Stop timing");
    window.run(1);
    assert!(window.shows("0.06 s"));
    window.click("Reset");
    window.run(9);
    window.assert_shows(&["0.00 s", "Start timing"]);
}
