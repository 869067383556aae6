//! Fingers on the stage and on the panels, reported as a window reports them.

use egui::{TouchDeviceId, TouchId, TouchPhase};

use super::pointer::assert_near;
use super::*;
use crate::fixture::Outline;

impl Window {
    /// A touch screen of this size.
    pub(super) fn handheld(scene: &str, size: [f32; 2]) -> Self {
        let mut window = Self::open(scene);
        window.app().ui.expect_touch();
        window.resize(size);
        window
    }

    pub(super) fn resize(&mut self, size: [f32; 2]) {
        self.0.set_size(size.into());
        self.settle();
    }

    /// Adds to the coming frame. Finger 0 also works the pointer.
    fn finger(&mut self, id: u64, phase: TouchPhase, pos: Pos2) {
        let button = |pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let events = &mut self.0.input_mut().events;
        events.push(Event::Touch {
            device_id: TouchDeviceId(0),
            id: TouchId(id),
            phase,
            pos,
            force: None,
        });
        match phase {
            _ if id != 0 => {}
            TouchPhase::Start => events.extend([Event::PointerMoved(pos), button(true)]),
            TouchPhase::Move => events.push(Event::PointerMoved(pos)),
            TouchPhase::End => events.extend([button(false), Event::PointerGone]),
            TouchPhase::Cancel => events.push(Event::PointerGone),
        }
    }

    /// Lands at the first point and passes through the others, a frame apart.
    fn touch(&mut self, path: &[Pos2]) {
        for (index, &at) in path.iter().enumerate() {
            let phase = [TouchPhase::Start, TouchPhase::Move][index.min(1)];
            self.finger(0, phase, at);
            self.0.step();
        }
    }

    fn swipe(&mut self, path: &[Pos2]) {
        self.touch(path);
        self.finger(0, TouchPhase::End, path[path.len() - 1]);
        self.settle();
    }

    pub(super) fn tap(&mut self, label: &str) {
        self.0.get_by_label(label).scroll_to_me();
        self.settle();
        self.swipe(&[self.0.get_by_label(label).rect().center()]);
    }

    /// With the first finger down at `from[0]`, lands a second, moves both and lifts them.
    fn pinch(&mut self, from: [Pos2; 2], to: [Pos2; 2]) {
        self.finger(1, TouchPhase::Start, from[1]);
        self.0.step();
        for step in 1..=4 {
            for id in 0..2 {
                let at = from[id].lerp(to[id], step as f32 / 4.0);
                self.finger(id as u64, TouchPhase::Move, at);
            }
            self.0.step();
        }
        for id in [1, 0] {
            self.finger(id as u64, TouchPhase::End, to[id]);
            self.0.step();
        }
        self.settle();
    }

    fn building_by_hand() -> Self {
        let mut window = Self::handheld("demo", UPRIGHT);
        window.app().driver.send([Command::New]);
        window.tap("Build");
        window
    }

    fn line(&self, from: [f64; 2], to: [f64; 2]) -> Vec<Pos2> {
        line(self.on_screen(from), self.on_screen(to))
    }
}

const UPRIGHT: [f32; 2] = [360.0, 640.0];

fn line(from: Pos2, to: Pos2) -> Vec<Pos2> {
    Vec::from_iter((0..=10).map(|step| from.lerp(to, step as f32 / 10.0)))
}

#[test]
fn a_tap_adds_a_ball_or_selects_one_that_it_nearly_hits() {
    let mut window = Window::handheld("demo", UPRIGHT);
    let empty = window.on_screen([200.0, 450.0]);
    // A finger rolls a little as it presses.
    window.swipe(&[empty, empty + vec2(7.0, 0.0)]);
    let bodies = window.app().driver.bodies();
    assert_near(bodies[3].position, [200.0, 450.0], 1e-3);

    let edge = window.on_screen([300.0 + bodies[1].radius, 150.0]);
    window.swipe(&[edge + vec2(10.0, 0.0)]);
    assert!(window.shows("Ball 1 at") && window.status().count == 4);
}

#[test]
fn a_tap_within_one_frame_counts() {
    let mut window = Window::handheld("demo", UPRIGHT);
    let at = window.on_screen([200.0, 450.0]);
    window.finger(0, TouchPhase::Start, at);
    window.finger(0, TouchPhase::End, at);
    window.settle();
    assert_eq!(window.status().count, 4);
}

#[test]
fn a_tap_across_a_very_slow_frame_is_no_hold() {
    let mut window = Window::handheld("demo", UPRIGHT);
    let at = window.0.get_by_label("Start").rect().center();
    window.touch(&[at]);
    window.0.input_mut().time = Some(window.0.ctx.time() + 2.0);
    window.finger(0, TouchPhase::End, at);
    window.settle();
    assert!(window.status().running);
}

#[test]
fn a_held_finger_adds_one_ball_even_on_another() {
    let mut window = Window::handheld("demo", UPRIGHT);
    let at = window.on_screen([305.0, 150.0]);
    window.touch(&[at]);
    window.wait(1.0);
    window.finger(0, TouchPhase::End, at);
    window.settle();
    assert!(window.status().count == 4 && window.status().selection.is_none());
}

#[test]
fn a_finger_throws_a_ball_and_stirs_beside_one() {
    let mut window = Window::handheld("demo", UPRIGHT);
    window.swipe(&window.line([100.0, 100.0], [100.0, 200.0]));
    let body = window.app().driver.bodies()[0];
    assert_near(body.position, [100.0, 200.0], 1e-3);
    // 10 px a frame is 10 px a tick.
    assert_near(body.velocity, [0.0, 10.0], 1.0);

    window.tap("Start");
    window.touch(&window.line([100.0, 500.0], [200.0, 500.0]));
    assert!(window.status().stirring && window.status().count == 3);
}

#[test]
fn two_fingers_keep_their_points_of_the_world_and_add_no_ball() {
    let mut window = Window::handheld("demo", UPRIGHT);
    let points = [[150.0, 300.0], [250.0, 300.0]];
    let from = points.map(|point| window.on_screen(point));
    let to = [from[0] + vec2(-60.0, 30.0), from[1] + vec2(20.0, 30.0)];
    window.touch(&from[..1]);
    window.pinch(from, to);
    for (point, finger) in points.into_iter().zip(to) {
        assert!(window.on_screen(point).distance(finger) < 0.01);
    }
    window.tap("Fit");
    assert_eq!(window.on_screen(points[0]), from[0]);
    assert_eq!(
        (window.status().count, window.status().stirring),
        (3, false)
    );
}

#[test]
fn a_second_finger_puts_a_carried_ball_back() {
    let mut window = Window::handheld("demo", UPRIGHT);
    let before = window.app().driver.bodies();
    let path = window.line([100.0, 100.0], [100.0, 200.0]);
    window.touch(&path);
    let fingers = [path[10], path[10] + vec2(80.0, 0.0)];
    window.pinch(fingers, fingers);
    let after = window.app().driver.bodies();
    assert_near(after[0].position, before[0].position, 1e-3);
    assert_eq!((after.len(), after[0].velocity), (3, before[0].velocity));
}

#[test]
fn a_touch_that_the_system_takes_adds_nothing_and_the_next_works() {
    let mut window = Window::handheld("demo", UPRIGHT);
    let at = window.on_screen([200.0, 450.0]);
    window.touch(&[at]);
    window.finger(0, TouchPhase::Cancel, at);
    window.settle();
    assert_eq!(window.status().count, 3);
    window.swipe(&[at]);
    assert_eq!(window.status().count, 4);
}

#[test]
fn a_finger_draws_and_a_second_cancels_the_stroke() {
    let mut window = Window::building_by_hand();
    window.tap("Wall");
    window.swipe(&window.line([200.0, 200.0], [600.0, 200.0]));
    let Outline::Polyline { points, .. } = &window.scene().fixtures.obstacles[0].outline else {
        panic!("no wall");
    };
    assert_eq!(points[..], [[200.0, 200.0], [600.0, 200.0]]);

    for (tool, moves) in [("Draw", 11), ("Peg", 1), ("Erase", 11)] {
        window.tap(tool);
        let path = &window.line([400.0, 100.0], [400.0, 300.0])[..moves];
        window.touch(path);
        let fingers = [path[moves - 1], path[moves - 1] + vec2(80.0, 0.0)];
        window.pinch(fingers, fingers);
        assert_eq!(window.scene().fixtures.obstacles.len(), 1, "{tool}");
    }
}

#[test]
fn a_finger_takes_a_handle_from_further_than_a_mouse_does() {
    let mut window = Window::building_by_hand();
    window.tap("Wall");
    window.swipe(&window.line([200.0, 200.0], [600.0, 200.0]));
    window.tap("Select");
    // A mouse reaches 9 points.
    let beside = vec2(16.0, 0.0);
    let [from, to] = [[600.0, 200.0], [600.0, 400.0]].map(|it| window.on_screen(it) + beside);
    window.swipe(&line(from, to));
    let Outline::Polyline { points, .. } = &window.scene().fixtures.obstacles[0].outline else {
        panic!("no wall");
    };
    assert_eq!(points[..], [[200.0, 200.0], [600.0, 400.0]]);
}

#[test]
fn tiles_stand_in_for_shift_and_delete() {
    let mut window = Window::building_by_hand();
    let places = [200.0, 400.0, 600.0].map(|x| window.on_screen([x, 200.0]));
    window.tap("Peg");
    places.iter().for_each(|&at| window.swipe(&[at]));
    window.tap("Select");
    window.swipe(&[places[0]]);
    window.tap("Multi");
    window.swipe(&[places[1]]);
    window.tap("Remove");
    assert_eq!(window.scene().fixtures.obstacles.len(), 1);
    window.tap("Undo");
    assert_eq!(window.scene().fixtures.obstacles.len(), 3);
}

#[test]
fn an_upward_drag_on_a_slider_scrolls_and_a_sideways_one_sets_it() {
    let mut window = Window::handheld("demo", UPRIGHT);
    window.tap("Workbench");
    let laws = window.status().laws;
    let control =
        |window: &Window, role| window.0.get_by_role_and_label(role, "Restitution").rect();
    for role in [Role::Slider, Role::SpinButton] {
        (window.0.get_by_role_and_label(role, "Restitution")).scroll_to_me();
        window.settle();
        let from = control(&window, role).center();
        window.touch(&line(from, from - vec2(0.0, 50.0)));
        // A finger that has come to rest gives the panel no speed.
        window.wait(0.3);
        window.finger(0, TouchPhase::End, from - vec2(0.0, 50.0));
        window.settle();
        // The finger's first 10 points may go to telling a drag from a tap.
        let scrolled = from.y - control(&window, role).center().y;
        assert!((39.0..=51.0).contains(&scrolled), "{role:?}: {scrolled}");
        assert_eq!(window.status().laws, laws);
    }
    let rail = control(&window, Role::Slider);
    window.swipe(&line(rail.center(), rail.left_center()));
    assert_eq!(window.status().laws.restitution, 0.0);
    window.swipe(&[rail.center()]);
    assert_eq!(window.status().laws.restitution, 0.5);
}

#[test]
fn a_button_stands_in_for_esc() {
    let mut window = Window::handheld("demo", UPRIGHT);
    for label in ["Workbench", "How it works", "Fault: show half-drawn frames"] {
        window.tap(label);
    }
    window.wait(0.6);
    window.tap("Start flashing");
    assert!(window.shows("Tap Stop to end it") && !window.shows("Esc"));
    window.tap("Stop");
    assert_eq!(window.take_requests(), ["Flicker(true)", "Flicker(false)"]);
}

#[test]
fn a_first_touch_enlarges_the_controls_only_once_it_has_pressed_its_own() {
    let mut window = Window::open("demo");
    let height = |window: &Window| window.0.get_by_label("Start").rect().height();
    window.touch(&[window.0.get_by_label("Start").rect().center()]);
    assert_eq!(height(&window), 30.0);
    let at = window.0.get_by_label("Start").rect().center();
    window.finger(0, TouchPhase::End, at);
    window.settle();
    assert!(window.status().running && window.shows("Tap to add a ball"));
    assert_eq!(
        (height(&window), window.stage().size()),
        (36.0, vec2(760.0, 460.0))
    );
}

#[test]
fn a_held_finger_shows_a_tooltip_or_a_plots_values_and_presses_nothing() {
    let mut window = Window::handheld("demo", UPRIGHT);
    window.tap("Workbench");
    let laws = window.status().laws;
    let moon = window.0.get_by_label("Moon").rect().center();
    // egui shows no tooltip for a press that follows straight on a click.
    window.wait(0.5);
    window.touch(&[moon]);
    window.wait(1.2);
    assert!(window.shows("1.62 m/s²"));
    window.finger(0, TouchPhase::End, moon);
    window.settle();
    assert_eq!(window.status().laws, laws);

    window.tap("Plots");
    window.run(30);
    let title = window.0.get_by_label("Plot of Energy").rect();
    window.touch(&[title.center_bottom() + vec2(150.0, 30.0)]);
    window.settle();
    assert!(window.shows("kinetic = "));
}

#[test]
fn a_finger_turns_the_ruler_in_steps_without_shift() {
    let mut window = Window::handheld("gas", UPRIGHT);
    for label in ["Workbench", "Measure", "Ruler", "Turn it in steps of 15°"] {
        window.tap(label);
    }
    let [start, end] =
        ["Ruler's start", "Ruler's end"].map(|it| window.0.get_by_label(it).rect().center());
    let goal = start + (end.x - start.x) * Vec2::angled(17f32.to_radians());
    let beside = vec2(15.0, 0.0);
    window.swipe(&line(end + beside, goal + beside));
    assert!(window.shows("at 15°"));
}

#[test]
fn a_tap_that_puts_a_menu_or_the_keyboard_away_adds_no_ball() {
    let mut window = Window::handheld("demo", UPRIGHT);
    window.tap("Workbench");
    let empty = window.on_screen([5.0, 450.0]);
    let field = (window.0).get_by_role_and_label(Role::SpinButton, "Direction of gravity");
    window.swipe(&[field.rect().center()]);
    assert!(window.0.output().platform_output.ime.is_some());
    window.swipe(&[empty]);
    assert!(window.0.output().platform_output.ime.is_none());

    window.tap("Plots");
    window.tap("Add a plot");
    window.swipe(&[empty]);
    assert!(!window.shows("Number of balls") && window.status().count == 3);
    window.swipe(&[empty]);
    assert_eq!(window.status().count, 4);
}
