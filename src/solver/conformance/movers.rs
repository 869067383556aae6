//! Lasting contact with obstacles that turn or slide, and the work that they do.

use std::f64::consts::PI;

use glam::DVec2;

use super::findings::Findings;
use super::measures::*;
use super::setups::*;
use super::sketch::*;
use crate::solver::Laws;

/// At constant entropy d ln T = Z d ln η, for the cover η, and a thin gas has Z = 1 + 2η. So
/// halving the area that the centres can reach doubles the energy, and a little more.
fn a_slow_piston_heats_a_gas_adiabatically(on: On) {
    let (count, height) = (400.0, 157.0);
    let mut sketch = Sketch::new([420.0, height], ELASTIC);
    let ends = [DVec2::new(402.0, -10.0), DVec2::new(402.0, height + 10.0)];
    sketch.wall(&ends, 0.0, "slide = { by = [-200, 0], ticks = 3000 }");
    sketch.write(&format!(
        "[[crowd]]\ncount = {count}\nradius = 1\nspeed = 0.7\nregion = [0, 0, 0.95, 1]"
    ));
    let mut solver = sketch.start(on);
    let (before, after) = (solver.after(0), solver.after(3000));
    assert_inside(&after, [202.02, height]);
    let added_cover = count * PI / height * (1.0 / 202.0 - 1.0 / 402.0);
    let gain = kinetic_energy(&after) / kinetic_energy(&before);
    assert_near(gain, 2.0 * (2.0 * added_cover).exp(), 0.03);
}

/// The wall goes right for 10 ticks and back for 10, and the scene starts on its way back.
fn a_fast_wall_strikes_a_still_ball_where_the_age_of_the_scene_puts_it(on: On) {
    let mut findings = Findings::default();
    for restitution in [1.0, 0.4, 0.0] {
        let mut sketch = Sketch::new([1200.0, 100.0], laws(0.0, restitution));
        sketch.write("phase = 2000012");
        let ends = [DVec2::new(100.0, 0.0), DVec2::new(100.0, 100.0)];
        sketch.wall(&ends, 0.0, "slide = { by = [1000, 0], ticks = 10 }");
        sketch.bodies = vec![
            ball([747.0, 20.0], [0.0; 2], 3.0),
            ball([730.0, 70.0], [0.0; 2], 20.0),
        ];
        // From 900 at 100 px a tick, it reaches both after a tick and a half.
        let speed = (1.0 + restitution) * 100.0;
        for (start, end) in sketch.bodies.iter().zip(sketch.start(on).after(3)) {
            findings
                .case(format!(
                    "restitution {restitution}, radius {}",
                    start.radius
                ))
                .near("speed", -end.velocity[0], speed, 0.002)
                .near("distance", distance(start, &end), 1.5 * speed, 0.002);
        }
    }
}

/// Seen from the belt, the ball slides at −u and ends rolling at two thirds of that. A lift gives
/// its speed to a ball, and leaves it in the air when it turns back.
fn a_belt_drags_a_ball_and_a_lift_throws_one(on: On) {
    let mut findings = Findings::default();
    for condition in CONDITIONS {
        let mut sketch = Sketch::new(condition.at(50.0, 30.0), condition.laws(0.3));
        let ([large, small], speed) = (condition.radii(), condition.speed());
        let (rising, falling) = (condition.ticks(8.0), condition.ticks(2.0));
        let slide = |velocity: DVec2, ticks: usize| {
            let by = (velocity * ticks as f64).to_array();
            format!("slide = {{ by = {by:?}, ticks = {ticks} }}")
        };
        let [belt, lift] = [12.0, 45.0].map(|x| (condition.at(x, 20.0), UP));
        sketch.face(
            belt,
            11.0 * condition.size,
            1.0,
            &slide(DVec2::X * speed, 1000),
        );
        sketch.face(lift, 2.0 * condition.size, 0.0, &slide(UP * speed, rising));
        sketch.bodies = vec![
            touching(belt, large, 0.0, 0.0),
            disc(lift.0 + UP * small, UP * speed, small, 0.0),
        ];
        let mut solver = sketch.start(on);
        let (top, ends) = (solver.after(rising)[1], solver.after(falling));
        let thrown = speed - condition.gravity * falling as f64;
        findings
            .case(format!("{condition:?}"))
            .near("speed on the belt", ends[0].velocity[0], speed / 3.0, 0.005)
            .near(
                "rim speed on the belt",
                rim_speed(&ends[0]),
                -2.0 / 3.0 * speed,
                0.005,
            )
            .near(
                "rise",
                distance(&top, &sketch.bodies[1]),
                speed * rising as f64,
                0.002,
            )
            .within(
                "speed in the air",
                -ends[1].velocity[1],
                thrown,
                0.005 * speed,
            );
    }
}

/// With no gravity, only its own speed v holds the disc to the ring. Friction adds a third of the
/// slip ΩR − v to that, and two thirds to the rim. Rolling resistance then makes the two turn as one.
fn a_turning_ring_drags_a_disc_along(on: On) {
    let (inner, degrees, first) = (50.0, 4f64, 1.2);
    let turn = degrees.to_radians();
    let mut findings = Findings::default();
    for (restitution, rolling) in [(1.0, 0.0), (0.0, 0.0), (1.0, 0.25), (0.5, 0.25)] {
        let laws = Laws {
            friction: 0.5,
            rolling,
            ..laws(0.0, restitution)
        };
        let mut sketch = Sketch::new([240.0, 120.0], laws);
        for (x, radius, sense) in [(60.0, 10.0, 1.0), (180.0, 5.0, -1.0)] {
            let keys = format!("turn = {{ speed = {} }}", sense * degrees);
            sketch.ring(DVec2::new(x, 60.0), inner, 2.0, &keys);
            let top = (DVec2::new(x, 60.0 - inner), DVec2::Y);
            sketch
                .bodies
                .push(touching(top, radius, -sense * first, 0.0));
        }
        for (sense, end) in [1.0, -1.0].into_iter().zip(sketch.start(on).after(250)) {
            let expected = match rolling > 0.0 {
                true => turn * (inner - end.radius),
                false => first + (turn * inner - first) / 3.0,
            };
            findings
                .case(format!(
                    "restitution {restitution}, rolling {rolling}, radius {}",
                    end.radius
                ))
                .near("speed", speed(&end), expected, 0.01)
                .near(
                    "rim speed",
                    sense * rim_speed(&end),
                    turn * inner - expected,
                    0.01,
                );
        }
    }
}

/// It rolls on the spot, where the slope's tangent equals the rolling resistance.
fn a_disc_in_a_turning_drum_stays_where_its_rolling_resistance_holds_it(on: On) {
    const ROLLING: f64 = 0.15;
    let mut findings = Findings::default();
    for condition in CONDITIONS {
        let laws = Laws {
            rolling: ROLLING,
            ..condition.laws(0.6)
        };
        let mut sketch = Sketch::new(condition.at(28.0, 14.0), laws);
        let (inner, rim) = (6.0 * condition.size, condition.speed());
        for (x, radius) in [7.0, 21.0].into_iter().zip(condition.radii()) {
            let keys = format!("turn = {{ speed = {} }}", (rim / inner).to_degrees());
            sketch.ring(condition.at(x, 7.0), inner, 1.0, &keys);
            let normal = DVec2::new(ROLLING, -1.0).normalize();
            sketch.bodies.push(touching(
                (condition.at(x, 7.0) - normal * inner, normal),
                radius,
                0.0,
                rim,
            ));
        }
        let track = sketch.start(on).track(condition.ticks(20.0));
        for (id, start) in sketch.bodies.iter().enumerate() {
            let strayed = greatest(track.iter().map(|bodies| distance(&bodies[id], start)));
            findings
                .case(format!("{condition:?}, radius {}", start.radius))
                .below("distance from its place", strayed, 0.03 * ROLLING * inner)
                .near(
                    "rim speed",
                    rim_speed(&track[track.len() - 1][id]),
                    rim,
                    0.01,
                );
        }
    }
}

/// Like a bead on a turning rod it obeys s″ = ω²s, so from s′ = ωs it goes out as exp(ωt).
fn a_smooth_paddle_flings_a_ball_outwards_exponentially(on: On) {
    let (pivot, first, degrees, ticks) = (DVec2::splat(250.0), 40.0, 1f64, 90);
    let turn = degrees.to_radians();
    let mut findings = Findings::default();
    for restitution in [1.0, 0.5, 0.0] {
        let mut sketch = Sketch::new([500.0; 2], laws(0.0, restitution));
        let arm = DVec2::X * 240.0;
        sketch.wall(
            &[pivot - arm, pivot + arm],
            0.0,
            &format!("turn = {{ speed = {degrees} }}"),
        );
        for (along, radius) in [(DVec2::X, 10.0), (DVec2::NEG_X, 4.0)] {
            let offset = along * first + along.perp() * radius;
            let velocity = (offset.perp() + along * first) * turn;
            sketch
                .bodies
                .push(disc(pivot + offset, velocity, radius, 0.0));
        }
        let angle = turn * ticks as f64;
        for (side, end) in [1.0, -1.0].into_iter().zip(sketch.start(on).after(ticks)) {
            let local = DVec2::from_angle(-angle).rotate(position(&end) - pivot) * side;
            findings
                .case(format!("restitution {restitution}, radius {}", end.radius))
                .near(
                    "distance along the paddle",
                    local.x,
                    first * angle.exp(),
                    0.01,
                )
                .near("distance from the paddle", local.y, end.radius, 0.02);
        }
    }
}

/// The fork is taken before the slide turns back, so it must carry the scene's age with it.
fn a_fork_among_moving_obstacles_goes_on_bit_for_bit(on: On) {
    let laws = Laws {
        gravity: [0.03, 0.2],
        friction: 0.5,
        rolling: 0.05,
        ..laws(0.0, 0.3)
    };
    let mut sketch = Sketch::new([200.0; 2], laws);
    sketch.write("phase = 7");
    sketch.ring(DVec2::splat(100.0), 90.0, 2.0, "turn = { speed = 1.5 }");
    let shelf = [DVec2::new(60.0, 150.0), DVec2::new(110.0, 160.0)];
    sketch.wall(&shelf, 1.0, "slide = { by = [30, 0], ticks = 60 }");
    sketch.write(
        "[[crowd]]\ncount = 80\nradius = [3, 4]\nspeed = 1\nregion = [0.22, 0.22, 0.78, 0.7]",
    );
    let expected = sketch.start(on).after(70);
    assert!(expected.iter().any(|body| body.spin != 0.0));
    let mut solver = sketch.start(on);
    solver.watch(Some(7));
    solver.after(45);
    let mut fork = solver.fork().unwrap();
    fork.watch(None);
    assert!(solver.after(25) == expected, "a second run differs");
    assert!(fork.after(25) == expected, "the fork differs");
}

on_both_solvers!(
    a_slow_piston_heats_a_gas_adiabatically,
    a_fast_wall_strikes_a_still_ball_where_the_age_of_the_scene_puts_it,
    a_belt_drags_a_ball_and_a_lift_throws_one,
    a_turning_ring_drags_a_disc_along,
    a_disc_in_a_turning_drum_stays_where_its_rolling_resistance_holds_it,
    a_smooth_paddle_flings_a_ball_outwards_exponentially,
    a_fork_among_moving_obstacles_goes_on_bit_for_bit,
);
