use super::*;

pub fn assert_near(found: [f64; 2], expected: [f64; 2], tolerance: f64) {
    let distance = (found[0] - expected[0]).hypot(found[1] - expected[1]);
    assert!(distance <= tolerance, "{found:?} is not {expected:?}");
}

#[test]
fn a_click_adds_a_ball_there_paused_or_running() {
    let mut window = Window::open("demo");
    window.click_world([500.0, 200.0]);
    assert_near(
        window.app().driver.bodies()[3].position,
        [500.0, 200.0],
        1e-3,
    );
    window.click("Start");
    window.click("Workbench");
    window.click_world([600.0, 400.0]);
    assert_near(
        window.app().driver.bodies()[4].position,
        [600.0, 400.0],
        1e-3,
    );
    assert!(window.shows("Balls: 5 | Running"));
}

#[test]
fn a_click_within_one_frame_counts() {
    let mut window = Window::open("demo");
    let pos = window.on_screen([500.0, 200.0]);
    let button = |pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    window.0.input_mut().events = vec![Event::PointerMoved(pos), button(true), button(false)];
    window.settle();
    assert_eq!(window.status().count, 4);
}

#[test]
fn a_click_past_the_limit_is_reported_for_a_while() {
    let mut window = Window::open("lab");
    for index in 0..18 {
        window.click_world([30.0 + 40.0 * f64::from(index), 420.0]);
    }
    let notice = window.app().driver.notice().to_owned();
    assert!(notice.contains("20") && window.shows(&notice));
    window.wait(7.0);
    assert!(window.shows("Balls: 20") && !window.shows(&notice));
}

#[test]
fn a_click_on_a_ball_selects_it_and_a_shift_click_adds() {
    let mut window = Window::open("demo");
    window.click_world([305.0, 150.0]);
    assert!(
        window
            .shows("Ball 1 at (300.00, 150.00) px\nvelocity (-2.500, 3.500) px/tick, mass 225 kg")
    );
    window.click_world([305.0, 150.0]);
    assert!(window.status().selection.is_none());

    let pos = window.on_screen([305.0, 150.0]);
    for pressed in [true, false] {
        let event = Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::SHIFT,
        };
        window.0.event_modifiers(event, Modifiers::SHIFT);
    }
    window.settle();
    assert_eq!(window.status().count, 4);
}

#[test]
fn a_dragged_ball_is_thrown_at_the_pointers_speed() {
    let mut window = Window::open("demo");
    let path: Vec<_> = (0..=20)
        .map(|frame| window.on_screen([100.0 + 5.0 * f64::from(frame), 100.0]))
        .collect();
    window.drag(PointerButton::Primary, &path);
    let body = window.app().driver.bodies()[0];
    assert_near(body.position, [200.0, 100.0], 1e-3);
    // 5 px a frame is 5 px a tick, but the frame of the release has no movement.
    assert_near(body.velocity, [5.0, 0.0], 1.0);
    assert_eq!(window.status().count, 3);
}

#[test]
fn dragging_beside_a_ball_stirs_it() {
    let mut window = Window::new(Driver::parse(
        "world = [760, 460]\n[[ball]]\nposition = [100, 100]",
    ));
    window.click("Start");
    window.button(
        PointerButton::Primary,
        window.on_screen([70.0, 100.0]),
        true,
    );
    window.0.hover_at(window.on_screen([80.0, 100.0]));
    window.settle();
    window.run(1);
    assert!(window.status().stirring);
    assert_near(window.app().driver.bodies()[0].velocity, [10.0, 0.0], 1e-3);
}

#[test]
fn a_tiny_ball_can_be_selected_but_a_drag_on_it_stirs() {
    let mut window = Window::open("pile");
    let on_ball = window.app().driver.bodies()[5_050].position;
    window.click_world(on_ball);
    assert!(window.shows("Ball 5050 at"));
    let at = window.on_screen(on_ball);
    window.drag(PointerButton::Primary, &[at, at + vec2(20.0, 0.0)]);
    assert!(window.shows("only while the scene runs"));
    window.click("Start");
    window.button(PointerButton::Primary, at, true);
    window.0.hover_at(at + vec2(20.0, 0.0));
    window.settle();
    assert!(window.status().stirring);
}

#[test]
fn the_view_follows_the_selected_ball_until_it_is_panned() {
    let mut window = Window::at_tab("demo", "Inspect");
    window.click_world([300.0, 150.0]);
    window.zoom_in(window.stage().center());
    window.click("Follow the ball");
    window.run(10);
    let (middle, ball) = (window.stage().center(), [275.0, 185.0]);
    assert!(window.on_screen(ball).distance(middle) < 0.1);
    let aside = middle + vec2(30.0, 0.0);
    window.drag(PointerButton::Secondary, &[middle, aside]);
    assert!(window.on_screen(ball).distance(aside) < 0.1);
}

#[test]
fn the_wheel_zooms_about_the_cursor_a_drag_pans_and_fit_goes_back() {
    let mut window = Window::open("demo");
    let (point, corner) = ([300.0, 150.0], window.on_screen([0.0; 2]));
    let cursor = window.on_screen(point);
    let zoom = |window: &mut Window| {
        window.zoom_in(cursor);
        assert!(window.on_screen([0.0; 2]).x < corner.x - 100.0);
    };
    zoom(&mut window);
    assert!(window.on_screen(point).distance(cursor) < 0.01);

    let moved = cursor + vec2(30.0, -20.0);
    window.drag(PointerButton::Secondary, &[cursor, moved]);
    assert!(window.on_screen(point).distance(moved) < 0.01);
    assert_eq!(window.status().count, 3);

    window.click("Fit");
    assert_eq!(window.on_screen([0.0; 2]), corner);
    zoom(&mut window);
    window.press(Key::F);
    assert_eq!(window.on_screen([0.0; 2]), corner);
}
