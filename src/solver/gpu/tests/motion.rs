//! Whole runs against mechanics and the theory of hard discs.

use std::f64::consts::PI;

use proptest::prelude::*;

use super::*;
use crate::scene::testing::cases;

const ROOM: [f64; 2] = [400.0, 400.0];

/// In diameters a second.
fn rms_speed(bodies: &[Body]) -> f64 {
    let each = |body: &Body| (speed(body) * 60.0 / (2.0 * body.radius)).powi(2);
    (bodies.iter().map(each).sum::<f64>() / bodies.len() as f64).sqrt()
}

fn total_energy(bodies: &[Body], gravity: f64) -> f64 {
    let potential = |body: &Body| body.mass * gravity * (ROOM[1] - body.radius - body.position[1]);
    kinetic_energy(bodies) + bodies.iter().map(potential).sum::<f64>()
}

/// With no friction, a few `loose` balls may slide on in the hollows of a pile for long.
#[track_caller]
fn assert_settles(scene: &Scene, ticks: usize, loose: usize) {
    let mut solver = start(scene);
    let mut bodies = after(&mut solver, ticks);
    bodies.sort_by(|a, b| speed(b).total_cmp(&speed(a)));
    assert_eq!(bodies.len(), scene.count());
    assert_inside(&bodies, scene.world);
    let (overlap, speed) = (worst_overlap(&bodies), rms_speed(&bodies[loose..]));
    assert!(
        overlap <= 0.1 && speed <= 0.02,
        "overlap {overlap}, speed {speed}"
    );
    assert_eq!(solver.warning(), None);
}

#[test]
fn gas_keeps_its_energy_and_collides_as_theory_says() {
    let scene = standard("gas", 3000);
    let (mut solver, side) = (start(&scene), scene.world[0]);
    let energy = kinetic_energy(&after(&mut solver, 0));
    let mut last = after(&mut solver, 100);
    let (mut seen, mut struck) = (0, 0);
    for _ in 100..600 {
        let now = after(&mut solver, 1);
        for (before, body) in last.iter().zip(&now) {
            if (before.position.iter()).all(|x| (6.0..side - 6.0).contains(x)) {
                seen += 1;
                struck += usize::from(before.velocity != body.velocity);
            }
        }
        let deep = overlaps(&now).into_iter().filter(|&overlap| overlap > 0.1);
        assert!(2 * deep.count() <= now.len() / 200);
        assert_near(kinetic_energy(&now) / energy, 1.0, 1e-4);
        last = now;
    }
    assert_eq!(solver.warning(), None);

    // Henderson's Z at the cover found away from the walls. Impacts are close to a Poisson
    // process, so a share 1 − exp(−ω) of the balls is struck in a tick.
    let cover = PI * seen as f64 / 500.0 / (side - 12.0).powi(2);
    let z = (1.0 + cover * cover / 8.0) / (1.0 - cover).powi(2);
    let theory = 4.0 * (z - 1.0) * (energy / 3000.0 / PI).sqrt() / 2.0;
    let rate = -(1.0 - struck as f64 / seen as f64).ln();
    assert_near(rate / theory, 1.0, 0.05);
}

#[test]
fn pile_settles() {
    assert_settles(&standard("pile", 2500), 1200, 0);
}

#[test]
fn bouncy_balls_of_many_sizes_settle() {
    let text = "world = [200, 200]\ngravity = 0.2\nrestitution = 0.8\n\
                [[crowd]]\ncount = 200\nradius = [2, 8]\nspeed = 1.5";
    assert_settles(&written(text), 600, 5);
}

#[test]
fn a_pile_rests_on_the_ceiling_under_negative_gravity() {
    let text = "world = [100, 200]\ngravity = -0.3\nrestitution = 0.3\n\
                [[crowd]]\ncount = 100\nradius = 4";
    assert_settles(&written(text), 400, 5);
}

#[test]
fn mixed_masses_come_to_share_their_energy() {
    let text = "world = [150, 150]\n[[crowd]]\ncount = 600\nradius = 1\nspeed = 1\n\
                [[crowd]]\ncount = 150\nradius = 3\nspeed = 0";
    let mut solver = start(&written(text));
    let energy = kinetic_energy(&after(&mut solver, 0));
    after(&mut solver, 150);
    let mut share = 0.0;
    for _ in 0..10 {
        let bodies = after(&mut solver, 15);
        assert_near(kinetic_energy(&bodies) / energy, 1.0, 1e-4);
        share += kinetic_energy(&bodies[600..]) / energy / 10.0;
    }
    // A fifth of the balls. One sample's share varies by 0.015.
    assert_near(share, 0.2, 0.025);
}

#[test]
fn a_cooling_gas_clusters_without_sinking_into_itself() {
    let text = "world = 'auto'\nrestitution = 0.2\n\
                [[crowd]]\ncount = 600\nradius = 1\ncover = 0.5\nspeed = 0.5";
    let mut solver = start(&written(text));
    let mut energy = kinetic_energy(&after(&mut solver, 0));
    for _ in 0..10 {
        let bodies = after(&mut solver, 25);
        assert!(kinetic_energy(&bodies) < energy && worst_overlap(&bodies) < 0.1);
        energy = kinetic_energy(&bodies);
    }
}

#[test]
fn a_graze_acts_along_the_line_of_centres() {
    let balls = [
        ball([100.0, 200.0], [3.0, 0.0], 15.0),
        ball([200.0, 229.0], [0.0, 0.0], 15.0),
    ];
    let bodies = after(&mut solver(&balls, ROOM, Laws::default()), 40);
    let sine: f64 = 29.0 / 30.0;
    assert_near(speed(&bodies[0]), 3.0 * sine, 1e-3);
    assert_near(speed(&bodies[1]), 3.0 * (1.0 - sine * sine).sqrt(), 1e-3);
}

#[test]
fn head_on_impacts_give_the_textbook_velocities() {
    for (mass, restitution) in [
        (1.0, 1.0),
        (1000.0, 1.0),
        (0.001, 1.0),
        (3.0, 0.5),
        (1.0, 0.0),
    ] {
        let mut balls = [
            ball([180.0, 200.0], [2.0, 0.0], 1.0),
            ball([200.3, 200.0], [0.0, 0.0], 1.0),
        ];
        balls[1].mass = mass;
        let bodies = after(&mut solver(&balls, ROOM, laws(0.0, restitution)), 20);
        let second = 2.0 * (1.0 + restitution) / (1.0 + mass);
        assert_near(bodies[1].velocity[0], second, 1e-5);
        assert_near(bodies[0].velocity[0], second - 2.0 * restitution, 1e-5);
    }
}

#[test]
fn a_struck_row_passes_the_blow_to_its_last_ball() {
    let mut balls = vec![ball([50.5, 200.0], [3.0, 0.0], 10.0)];
    balls.extend((0..5).map(|k| ball([100.0 + 20.0 * f64::from(k), 200.0], [0.0; 2], 10.0)));
    for (id, body) in after(&mut solver(&balls, ROOM, Laws::default()), 30)
        .iter()
        .enumerate()
    {
        assert_near(speed(body), if id == 5 { 3.0 } else { 0.0 }, 0.03);
    }
}

#[test]
fn a_fast_ball_hits_from_any_distance() {
    // Lanes of a ball at 20 diameters a tick and its target, among many at rest.
    let mut balls = Vec::new();
    for lane in 0..40 {
        let y = 5.0 + 4.0 * f64::from(lane);
        balls.push(ball([197.9 - 1.07 * f64::from(lane), y], [40.0, 0.0], 1.0));
        balls.push(ball([200.0, y], [0.0; 2], 1.0));
    }
    let place = |k: i32| {
        [
            2.0 + 3.0 * f64::from(k % 130),
            200.0 + 3.0 * f64::from(k / 130),
        ]
    };
    balls.extend((0..5000).map(|k| ball(place(k), [0.0; 2], 1.0)));
    for pair in after(&mut solver(&balls, ROOM, Laws::default()), 3)[..80].chunks(2) {
        assert_near(pair[0].position[0], 198.0, 1e-2);
        assert_near(pair[1].velocity[0], 40.0, 1e-3);
    }
}

#[test]
fn a_dropped_elastic_ball_keeps_its_energy() {
    let dropped = [ball([200.0, 100.0], [0.7, 0.0], 10.0)];
    let mut solver = solver(&dropped, ROOM, laws(0.3, 1.0));
    for _ in 0..20 {
        let energy = total_energy(&after(&mut solver, 50), 0.3);
        assert_near(energy / total_energy(&dropped, 0.3), 1.0, 1e-3);
    }
}

#[test]
fn a_bounce_keeps_the_square_of_the_restitution_of_its_height() {
    for restitution in [0.5, 0.8] {
        let dropped = [ball([200.0, 100.0], [0.0; 2], 10.0)];
        // It lands after √(2·290/0.3) = 44 ticks.
        let bodies = after(&mut solver(&dropped, ROOM, laws(0.3, restitution)), 55);
        let kept = total_energy(&bodies, 0.3) / total_energy(&dropped, 0.3);
        assert_near(kept / restitution.powi(2), 1.0, 0.01);
    }
}

#[test]
fn balls_on_one_point_come_apart_calmly() {
    let balls = [ball([200.0; 2], [0.0; 2], 10.0); 20];
    let bodies = after(&mut solver(&balls, ROOM, Laws::default()), 300);
    assert_inside(&bodies, ROOM);
    assert!(worst_overlap(&bodies) < 0.01 && kinetic_energy(&bodies) == 0.0);

    let bodies = after(&mut solver(&balls, ROOM, laws(0.2, 0.5)), 500);
    assert!(worst_overlap(&bodies) < 0.05);
    // They may still slide along the floor, which has no friction.
    assert!(bodies.iter().all(|body| body.velocity[1].abs() < 0.01));
}

prop_compose! {
    fn any_ball()(
        position in [0.0..400.0, 0.0..400.0],
        direction in [-1.0..1.0, -1.0..1.0],
        [speed, radius, mass] in [-3.0..3.0, -0.5..1.7, -3.0..6.0],
    ) -> Body {
        let [speed, radius, mass] = [speed, radius, mass].map(|power| 10_f64.powf(power));
        Body { position, velocity: direction.map(|part: f64| part * speed), radius, mass }
    }
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn any_scene_stays_finite_inside_and_whole(
        balls in prop::collection::vec(any_ball(), 1..80),
        gravity in prop_oneof![Just(0.0), -1.0..1.0],
        restitution in prop_oneof![Just(1.0), 0.0..1.0],
    ) {
        let bodies = after(&mut solver(&balls, ROOM, laws(gravity, restitution)), 8);
        assert_inside(&bodies, ROOM);
        if gravity == 0.0 {
            prop_assert!(kinetic_energy(&bodies) <= 1.001 * kinetic_energy(&balls));
        }
    }
}
