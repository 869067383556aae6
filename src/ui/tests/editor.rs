//! Each tool, handle and button of the editor.

use super::*;
use crate::fixture::{Drain, Outline};
use crate::scene::Scene;

impl Window {
    /// An empty world of 800 by 500 with the editor open. The stage is at about half scale, and
    /// points land on whole pixels.
    pub(super) fn building() -> Self {
        let mut window = Self::open("demo");
        window.click("Build");
        window.click("New scene");
        window
    }

    pub(super) fn scene(&self) -> &Scene {
        self.0.state().driver.session.scene()
    }

    fn stroke(&mut self, path: &[[f64; 2]]) {
        let path = Vec::from_iter(path.iter().map(|&point| self.on_screen(point)));
        self.drag(PointerButton::Primary, &path);
    }

    fn draw(&mut self, tool: &str, path: &[[f64; 2]]) {
        self.click(tool);
        self.stroke(path);
    }

    pub(super) fn type_in(&mut self, label: &str, text: &str) {
        let field = self.0.query_all_by_label(label);
        field.last().unwrap_or_else(|| panic!("no {label}")).focus();
        self.0.step();
        self.0
            .key_press_modifiers(Modifiers::COMMAND | Modifiers::CTRL, Key::A);
        self.0.key_press(Key::Backspace);
        self.0.event(Event::Text(text.to_owned()));
        self.0.key_press(if text.contains('\n') {
            Key::Tab
        } else {
            Key::Enter
        });
        self.0.run_steps(2);
    }

    fn press_with_ctrl(&mut self, key: Key) {
        self.0.key_press_modifiers(Modifiers::CTRL, key);
        self.settle();
    }

    fn outline(&self) -> &Outline {
        &self.scene().fixtures.obstacles.last().unwrap().outline
    }
}

#[test]
fn a_ball_is_aimed_moved_resized_and_typed() {
    let mut window = Window::building();
    window.draw("Ball", &[[200.0, 200.0], [260.0, 200.0]]);
    let body = |window: &mut Window| window.app().driver.bodies()[0];
    assert_eq!(
        (body(&mut window).position, body(&mut window).velocity),
        ([200.0; 2], [5.0, 0.0])
    );
    window.draw("Select", &[[200.0, 200.0], [300.0, 250.0]]);
    window.stroke(&[[360.0, 250.0], [300.0, 130.0]]);
    assert_eq!(
        (body(&mut window).position, body(&mut window).velocity),
        ([300.0, 250.0], [0.0, -10.0])
    );
    window.type_in("Radius", "50");
    window.stroke(&[[300.0, 300.0], [300.0, 320.0]]);
    assert_eq!(
        (body(&mut window).radius, body(&mut window).mass),
        (70.0, 4900.0)
    );

    // At 100 px a metre and 60 ticks a second, 3 m/s is 5 px a tick.
    window.press(Key::U);
    window.type_in("Velocity x", "3");
    window.type_in("Mass", "2 kg");
    assert_eq!(
        (body(&mut window).velocity, body(&mut window).mass),
        ([5.0, -10.0], 2.0)
    );
    window.press(Key::ArrowRight);
    assert_eq!(body(&mut window).position, [301.0, 250.0]);
}

#[test]
fn a_bad_value_says_why_beside_its_field_until_it_is_mended() {
    let mut window = Window::building();
    window.draw("Ball", &[[200.0, 200.0]]);
    for (text, why) in [
        ("abc", "not a number"),
        ("-2", "Radius must be a number from 0.01"),
        ("400", "does not fit"),
    ] {
        window.type_in("Radius", text);
        let message = window.0.get_by_label_contains(why).rect();
        let field = window.0.get_by_label("Radius").rect();
        assert!(
            (0.0..10.0).contains(&(message.top() - field.bottom())),
            "{text}"
        );
        assert_eq!(window.scene().balls[0].ball.body.radius, 15.0);
    }
    window.type_in("Radius", "40");
    assert!(!window.shows("⚠"));
}

#[test]
fn a_value_that_is_being_typed_is_set_by_a_click_elsewhere_and_given_up_by_esc() {
    let mut window = Window::building();
    window.draw("Ball", &[[200.0, 200.0]]);
    window.click("Select");
    for (text, by_escape) in [("9", true), ("7", false)] {
        window.0.get_by_label("Mass").click();
        window.settle();
        window.0.event(Event::Text(text.to_owned()));
        match by_escape {
            true => window.press(Key::Escape),
            false => window.click_world([600.0, 400.0]),
        }
        assert_eq!(
            window.scene().balls[0].ball.body.mass,
            if by_escape { 225.0 } else { 7.0 }
        );
    }
}

#[test]
fn a_wall_is_drawn_on_the_grid_bent_and_dragged_by_its_end() {
    let mut window = Window::building();
    window.click("Snap");
    window.draw("Wall", &[[104.0, 97.0], [495.0, 108.0]]);
    assert_eq!(window.outline().anchors(), [[100.0, 100.0], [500.0, 100.0]]);
    window.draw("Select", &[[200.0, 100.0], [201.0, 199.0]]);
    window.stroke(&[[500.0, 100.0], [600.0, 300.0]]);
    assert_eq!(
        window.outline().anchors(),
        [[100.0, 100.0], [200.0, 200.0], [600.0, 300.0]]
    );
    window.type_in("Points", "0, 0\n10, 20");
    assert_eq!(window.outline().anchors(), [[0.0, 0.0], [10.0, 20.0]]);
}

#[test]
fn a_freehand_loop_keeps_its_corners_and_closes() {
    let mut window = Window::building();
    let corners = [[100.0, 100.0], [300.0, 100.0], [300.0, 300.0]];
    window.draw(
        "Draw",
        &[
            corners[0],
            [200.0, 100.0],
            corners[1],
            corners[2],
            [200.0, 200.0],
            [101.0, 101.0],
        ],
    );
    assert!(
        matches!(window.outline(), Outline::Polyline { points, closed: true, .. } if *points == corners)
    );
}

#[test]
fn pegs_and_rings_take_their_sizes_from_the_stroke() {
    let mut window = Window::building();
    window.draw("Peg", &[[100.0, 100.0], [130.0, 140.0]]);
    assert_eq!(
        *window.outline(),
        Outline::Peg {
            center: [100.0; 2],
            radius: 50.0
        }
    );
    window.draw("Ring", &[[400.0, 150.0], [500.0, 150.0]]);
    window.draw("Select", &[[500.0, 150.0], [400.0, 250.0]]);
    assert!(matches!(
        window.outline(),
        Outline::Ring {
            radius: 100.0,
            arc: Some([90.0, 360.0]),
            ..
        }
    ));

    // They are 35 px apart.
    window.draw("Pegs", &[[100.0, 300.0], [460.0, 380.0]]);
    let counts = |window: &Window| window.scene().fixtures.obstacles[2].repeat.unwrap().count;
    assert_eq!(counts(&window), [11, 3]);
    window.draw("Select", &[[467.5, 387.5], [220.0, 450.0]]);
    assert_eq!(counts(&window), [4, 5]);
}

#[test]
fn a_crowd_fills_its_box_and_is_poured_again_where_it_is_put() {
    let mut window = Window::building();
    window.draw("Crowd", &[[80.0, 50.0], [280.0, 250.0]]);
    // A quarter of the box, in balls of radius 5.
    assert_eq!(window.status().count, 127);
    window.draw("Select", &[[180.0, 50.0], [580.0, 50.0]]);
    window.stroke(&[[680.0, 250.0], [760.0, 400.0]]);
    assert_eq!(window.scene().crowds[0].region, [0.6, 0.1, 0.95, 0.8]);
    assert!(
        window
            .app()
            .driver
            .bodies()
            .iter()
            .all(|body| body.position[0] > 480.0)
    );
}

#[test]
fn a_source_fills_a_gauge_and_a_drain_empties_it() {
    let mut window = Window::building();
    window.draw("Source", &[[100.0, 100.0], [160.0, 100.0]]);
    window.draw("Gauge", &[[50.0, 50.0], [700.0, 150.0]]);
    window.type_in("Name", "=jet");
    assert_eq!(
        (
            &*window.scene().gauges[0].name,
            window.scene().gauges[0].rect
        ),
        ("=jet", [50.0, 50.0, 700.0, 150.0])
    );
    window.run(100);
    assert_eq!(window.status().count, 10);
    window.draw("Drain", &[[20.0, 20.0], [780.0, 200.0]]);
    window.run(1);
    assert!(window.status().count <= 1);
    window.stroke(&[[400.0, 400.0]]);
    assert!(matches!(
        window.scene().fixtures.drains[..],
        [Drain::Rect(_), Drain::Disc { .. }]
    ));
}

#[test]
fn several_things_are_selected_copied_deleted_and_brought_back() {
    let mut window = Window::building();
    window.draw("Ball", &[[100.0, 100.0]]);
    window.stroke(&[[200.0, 100.0]]);
    window.draw("Peg", &[[300.0, 100.0]]);
    window.stroke(&[[600.0, 400.0]]);
    window.draw("Select", &[[40.0, 40.0], [400.0, 200.0]]);
    let counts = |window: &Window| {
        [
            window.status().count,
            window.scene().fixtures.obstacles.len(),
        ]
    };
    window.click("Duplicate");
    assert_eq!(counts(&window), [4, 3]);
    window.press_with_ctrl(Key::A);
    window.click("Balls as CSV");
    let table = window.take_requests().concat();
    assert!(
        table.contains("x (px)") && table.contains("\\n3,0,250,150,0,0,15,225,0,0"),
        "{table}"
    );
    window.press(Key::Delete);
    assert_eq!(counts(&window), [0, 0]);
    window.click("Undo");
    window.press_with_ctrl(Key::Z);
    assert_eq!(counts(&window), [2, 2]);
    window.click("Redo");
    window.click("Reset");
    assert_eq!(counts(&window), [4, 3]);
    window.draw("Erase", &[[60.0, 100.0], [320.0, 100.0]]);
    assert_eq!(counts(&window), [2, 2]);
    window.press_with_ctrl(Key::Z);
    assert_eq!(counts(&window), [4, 3]);
}

#[test]
fn the_worlds_wall_is_dragged_and_esc_takes_a_drag_back() {
    let mut window = Window::building();
    window.stroke(&[[800.0, 100.0], [600.0, 100.0]]);
    assert_eq!(window.scene().world, [600.0, 500.0]);
    window.click("Undo");
    window.draw("Peg", &[[100.0, 100.0]]);
    window.press(Key::Escape);
    window.button(PointerButton::Primary, window.on_screen([100.0; 2]), true);
    window.0.hover_at(window.on_screen([300.0; 2]));
    window.settle();
    assert_eq!(window.outline().anchors(), [[300.0; 2]]);
    window.press(Key::Escape);
    assert_eq!(window.outline().anchors(), [[100.0; 2]]);
}

#[test]
fn the_hand_plays_and_builds_nothing() {
    let mut window = Window::building();
    window.draw("Hand", &[[100.0, 100.0]]);
    assert_eq!((window.status().added, window.scene().balls.len()), (1, 0));
    window.press(Key::B);
    assert!(!window.shows("Erase") && !window.shows("Physics"));
}

#[test]
fn a_part_is_chosen_from_the_list() {
    let mut window = Window::open("drum");
    window.press(Key::B);
    window.click("Editing");
    window.click("Obstacle 2: ring");
    window.type_in("Turning", "2");
    assert_eq!(
        window.scene().fixtures.obstacles[1].turn.unwrap().speed,
        2.0
    );
}

#[test]
fn every_form_can_be_used_by_keyboard_and_has_its_tooltips() {
    let mut window = Window::building();
    window.assert_usable();
    for tool in ["Ball", "Crowd", "Wall", "Pegs", "Source", "Drain", "Gauge"] {
        window.click(tool);
        window.click(&format!("{tool}: add in the middle"));
        assert_eq!(window.status().workshop.selected.len(), 1, "{tool}");
        window.assert_usable();
        window.click("Delete");
    }
}

#[test]
fn a_wall_that_squeezes_a_running_gas_stays_under_the_pointer() {
    let mut window = Window::building();
    window.draw("Crowd", &[[100.0, 100.0], [300.0, 300.0]]);
    window.click("Select");
    window.click("Start");
    let [from, to] = [[799.0, 100.0], [499.0, 100.0]].map(|at| window.on_screen(at));
    window.button(PointerButton::Primary, from, true);
    for nudge in (0..30).rev() {
        window.0.hover_at(to + vec2(nudge as f32 * 0.1, 0.0));
        window.settle();
        window.run(5);
    }
    window.button(PointerButton::Primary, to, false);
    window.settle();
    window.run(60);
    assert_eq!(
        (window.scene().world, window.on_screen([499.0, 100.0])),
        ([500.0; 2], to)
    );
    window.click("Fit");
    assert!(window.on_screen([499.0, 100.0]) != to);
}
