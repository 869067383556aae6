//! Nothing passes through a thin wall, however fast it comes or hard it is pressed.

use std::f64::consts::TAU;

use glam::DVec2;

use super::findings::Findings;
use super::measures::*;
use super::setups::*;
use super::sketch::*;
use crate::ball::Body;
use crate::solver::Laws;

/// How far the centre that is furthest out lies inside a convex polygon, whose corners go
/// clockwise. It is negative if a ball has got out.
fn least_clearance(bodies: &[Body], corners: &[DVec2]) -> f64 {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let clearances = sides.flat_map(|(&from, &to)| {
        (bodies.iter()).map(move |body| (to - from).normalize().perp_dot(position(body) - from))
    });
    least(clearances)
}

fn hexagon(center: DVec2, radius: f64, degrees: f64) -> [DVec2; 6] {
    std::array::from_fn(|corner| {
        center + DVec2::from_angle(degrees.to_radians() + corner as f64 * TAU / 6.0) * radius
    })
}

fn no_fast_ball_gets_out_of_a_turning_hexagon(on: On) {
    let center = DVec2::splat(200.0);
    let mut findings = Findings::default();
    for (gravity, restitution, friction, degrees, ticks) in [
        (0.0, 1.0, 0.0, 1.0, 150),
        (0.2, 0.9, 0.5, -5.0, 60),
        (0.2, 0.0, 0.0, 3.0, 60),
    ] {
        let mut sketch = Sketch::new(
            [400.0; 2],
            Laws {
                friction,
                ..laws(gravity, restitution)
            },
        );
        let keys = format!("closed = true\nturn = {{ speed = {degrees} }}");
        sketch.wall(&hexagon(center, 150.0, 0.0), 1.0, &keys);
        sketch.write(
            "[[crowd]]\ncount = 225\nradius = 3\nspeed = 30\nregion = [0.28, 0.28, 0.72, 0.72]",
        );
        let track = sketch.start(on).track(ticks);
        let clearance = |(tick, bodies): (usize, &Vec<Body>)| {
            least_clearance(bodies, &hexagon(center, 150.0, degrees * tick as f64))
        };
        findings
            .case(format!("restitution {restitution}, {degrees}° a tick"))
            .above(
                "clearance",
                least(track.iter().enumerate().map(clearance)),
                0.0,
            );
    }
}

/// The place and the velocity, after `ticks`, of a point that bounces between −`reach` and `reach`.
fn shuttled(mut velocity: f64, reach: f64, restitution: f64, mut ticks: f64) -> [f64; 2] {
    let mut place = 0.0;
    while velocity != 0.0 && (place + velocity * ticks).abs() > reach {
        let wall = reach.copysign(velocity);
        ticks -= (wall - place) / velocity;
        (place, velocity) = (wall, -restitution * velocity);
    }
    [place + velocity * ticks, velocity]
}

fn a_bullet_bounces_between_walls_of_no_thickness(on: On) {
    let bullets = [(5.0, 130.0), (0.5, 310.0), (12.0, -470.0), (2.0, 900.0)];
    let mut findings = Findings::default();
    for restitution in [1.0, 0.7, 0.0] {
        let mut sketch = Sketch::new([600.0, 300.0], laws(0.0, restitution));
        for x in [200.0, 400.0] {
            sketch.wall(&[DVec2::new(x, 0.0), DVec2::new(x, 300.0)], 0.0, "");
        }
        for (row, (radius, speed)) in (1..).zip(bullets) {
            sketch
                .bodies
                .push(ball([300.0, 60.0 * f64::from(row)], [speed, 0.0], radius));
        }
        for (end, (radius, speed)) in sketch.start(on).after(4).iter().zip(bullets) {
            let [place, velocity] = shuttled(speed, 100.0 - radius, restitution, 4.0);
            findings
                .case(format!("restitution {restitution}, speed {speed}"))
                .within("place", end.position[0] - 300.0, place, 1e-3 * speed.abs())
                .within("velocity", end.velocity[0], velocity, 1e-4 * speed.abs());
        }
    }
}

/// One is aimed at a corner, one into a sharp point, and one along the inside of a ring.
fn a_bullet_stays_in_a_cage_of_no_thickness(on: On) {
    let square = [[20.0, 20.0], [180.0, 20.0], [180.0, 180.0], [20.0, 180.0]].map(DVec2::from);
    let spike = [[220.0, 80.0], [480.0, 100.0], [220.0, 120.0]].map(DVec2::from);
    let center = DVec2::new(600.0, 100.0);
    let mut findings = Findings::default();
    for (restitution, friction) in [(1.0, 0.0), (0.8, 0.3), (0.0, 0.0)] {
        let mut sketch = Sketch::new(
            [700.0, 200.0],
            Laws {
                friction,
                ..laws(0.0, restitution)
            },
        );
        sketch.wall(&square, 0.0, "closed = true");
        sketch.wall(&spike, 0.0, "closed = true");
        sketch.ring(center, 80.0, 0.0, "");
        sketch.bodies = vec![
            ball([100.0; 2], [300.0; 2], 2.0),
            ball([250.0, 100.0], [400.0, 1.0], 2.0),
            ball([600.0, 23.0], [300.0, 0.0], 2.0),
        ];
        let track = sketch.start(on).track(20);
        let of = |id: usize| track.iter().map(|bodies| bodies[id]).collect::<Vec<_>>();
        let in_ring = least(
            of(2)
                .iter()
                .map(|body| 80.0 - position(body).distance(center)),
        );
        findings
            .case(format!("restitution {restitution}"))
            .above(
                "clearance in the square",
                least_clearance(&of(0), &square),
                0.0,
            )
            .above(
                "clearance in the spike",
                least_clearance(&of(1), &spike),
                0.0,
            )
            .above("clearance in the ring", in_ring, 0.0);
        if restitution == 1.0 {
            for (start, end) in sketch.bodies.iter().zip(&track[20]) {
                findings.near("speed", speed(end), speed(start), 1e-3);
            }
        }
    }
}

/// The heavier of the two is past what any solver holds, so the small balls may be crushed.
fn a_heavy_ball_presses_no_small_one_through_a_thin_wall(on: On) {
    let tub = [[20.0, 10.0], [64.0, 10.0], [64.0, 250.0], [20.0, 250.0]].map(DVec2::from);
    let funnel = [[100.0, 10.0], [180.0, 10.0], [140.0, 250.0]].map(DVec2::from);
    let mut findings = Findings::default();
    for (ratio, restitution, friction) in [(1e3, 0.5, 0.5), (1e6, 0.0, 0.0)] {
        let mut sketch = Sketch::new(
            [200.0, 300.0],
            Laws {
                friction,
                ..laws(0.25, restitution)
            },
        );
        let mut firsts = vec![0];
        for (cage, x, radius, lid) in [
            (&tub[..], 42.0, 20.0, 180.0),
            (&funnel[..], 140.0, 10.0, 150.0),
        ] {
            sketch.wall(cage, 0.0, "closed = true");
            let places = (0..7 * 16).map(|place| {
                let (column, row) = (f64::from(place % 7 - 3), f64::from(place / 7));
                [x + 5.5 * column + 0.3 * (row % 2.0), 246.0 - 5.2 * row]
            });
            let small = places.map(|place| weighing(1.0, ball(place, [0.0; 2], 2.5)));
            let fits =
                |body: &Body| least_clearance(&[*body], cage) > 2.5 && body.position[1] > lid;
            sketch.bodies.extend(small.filter(fits));
            sketch
                .bodies
                .push(weighing(ratio, ball([x, lid - 50.0], [0.0; 2], radius)));
            firsts.push(sketch.bodies.len());
        }
        let track = sketch.start(on).track(70);
        for (name, cage, ids) in [
            ("tub", &tub[..], 0..firsts[1]),
            ("funnel", &funnel[..], firsts[1]..firsts[2]),
        ] {
            let clearance = least(
                track
                    .iter()
                    .map(|bodies| least_clearance(&bodies[ids.clone()], cage)),
            );
            findings
                .case(format!("mass ratio {ratio}, {name}"))
                .above("clearance", clearance, 0.0);
        }
    }
}

/// It is about 80 balls deep, and ends in a point.
fn a_deep_pile_rests_in_a_narrow_funnel_of_no_thickness(on: On) {
    let funnel = [[2.0, 2.0], [42.0, 2.0], [22.0, 240.0]].map(DVec2::from);
    let mut sketch = Sketch::new([44.0, 250.0], laws(WEIGHT, 0.0));
    sketch.wall(&funnel, 0.0, "closed = true");
    let places = (0..19 * 90).map(|place| {
        let (column, row) = (f64::from(place % 19), f64::from(place / 19));
        [2.5 + 2.1 * column + 1.05 * (row % 2.0), 228.0 - 1.85 * row]
    });
    let balls = places.map(|place| ball(place, [0.0; 2], 1.0));
    sketch
        .bodies
        .extend(balls.filter(|body| least_clearance(&[*body], &funnel) > 1.0));
    let mut solver = sketch.start(on);
    let samples: Vec<_> = (0..40).map(|_| solver.after(10)).collect();
    Findings::default()
        .case(format!("{} balls", sketch.bodies.len()))
        .above(
            "clearance",
            least(
                samples
                    .iter()
                    .map(|bodies| least_clearance(bodies, &funnel)),
            ),
            0.0,
        )
        .above(
            "last clearance",
            least_clearance(&samples[39], &funnel),
            0.9,
        )
        .below("overlap", worst_overlap(&samples[39]), 0.1)
        .below("rms speed", rms_speed(&samples[39]), RESTING_SPEED);
}

/// At the end of its stroke the balls have a quarter more area than the chamber.
fn a_piston_crushes_no_ball_through_a_thin_wall(on: On) {
    let mut findings = Findings::default();
    for (restitution, friction) in [(0.0, 0.0), (0.5, 0.5)] {
        let mut sketch = Sketch::new(
            [200.0, 80.0],
            Laws {
                friction,
                ..laws(0.0, restitution)
            },
        );
        let upright = |x: f64| [DVec2::new(x, -10.0), DVec2::new(x, 90.0)];
        sketch.wall(&upright(40.0), 0.0, "");
        sketch.wall(
            &upright(170.0),
            0.0,
            "slide = { by = [-100, 0], ticks = 50 }",
        );
        sketch.write("[[crowd]]\ncount = 60\nradius = 4\nregion = [0.21, 0, 0.84, 1]");
        let clearance = |(tick, bodies): (usize, &Vec<Body>)| {
            let piston = 70.0 + 2.0 * tick.abs_diff(50) as f64;
            least(
                bodies
                    .iter()
                    .map(|body| (body.position[0] - 40.0).min(piston - body.position[0])),
            )
        };
        let track = sketch.start(on).track(70);
        findings.case(format!("restitution {restitution}")).above(
            "clearance",
            least(track.iter().enumerate().map(clearance)),
            0.0,
        );
    }
}

on_both_solvers!(
    no_fast_ball_gets_out_of_a_turning_hexagon,
    a_bullet_bounces_between_walls_of_no_thickness,
    a_bullet_stays_in_a_cage_of_no_thickness,
    a_heavy_ball_presses_no_small_one_through_a_thin_wall,
    a_deep_pile_rests_in_a_narrow_funnel_of_no_thickness,
    a_piston_crushes_no_ball_through_a_thin_wall,
);
