//! Thousands of balls against the kinetic theory of hard discs. Tolerances allow for sampling, and
//! for the walls, which hold a layer of balls that is denser than the rest.

use std::f64::consts::PI;

use super::measures::*;
use super::setups::*;
use crate::ball::Body;

/// Henderson's PV/NkT for hard discs.
fn compressibility(cover: f64) -> f64 {
    (1.0 + cover * cover / 8.0) / (1.0 - cover).powi(2)
}

/// Enskog's collisions a tick for each ball of diameter 2 and mass 1.
fn collision_rate(cover: f64, temperature: f64) -> f64 {
    2.0 * (compressibility(cover) - 1.0) * (temperature / PI).sqrt()
}

/// A gas has forgotten its lattice after this many collisions a ball.
fn ticks_to_mix(cover: f64, temperature: f64) -> usize {
    (20.0 / collision_rate(cover, temperature)) as usize
}

fn the_built_in_gas_keeps_its_energy_and_collides_as_theory_says(on: On) {
    let scene = standard("gas", 3000);
    let (mut solver, side) = (start(on, &scene), scene.world[0]);
    let heat = temperature(&solver.after(0));
    let mut before = solver.after(100);
    let (ticks, mut seen, mut struck) = (500, 0, 0);
    for _ in 0..ticks {
        let after = solver.after(1);
        for (a, b) in before.iter().zip(&after) {
            if a.position.iter().all(|x| (6.0..side - 6.0).contains(x)) {
                seen += 1;
                struck += u32::from(a.velocity != b.velocity);
            }
        }
        assert_mostly_apart(&after);
        assert_near(temperature(&after), heat, 1e-4);
        before = after;
    }
    assert_eq!(solver.warning(), None);

    // The cover is that found away from the walls. Impacts are close to a Poisson process, so at a
    // rate ω a share 1 − exp(−ω) of the balls is struck in a tick.
    let cover = PI * f64::from(seen) / f64::from(ticks) / (side - 12.0).powi(2);
    let rate = -(1.0 - f64::from(struck) / f64::from(seen)).ln();
    assert_near(rate, collision_rate(cover, heat), 0.03);
}

/// By the virial theorem, the collision rate of hard discs fixes their pressure too.
fn collision_rates_follow_the_equation_of_state_from_thin_to_dense(on: On) {
    for (cover, rms_speed) in [(0.05, 0.3), (0.15, 0.1), (0.45, 0.02), (0.6, 0.01)] {
        let setup = Setup::gas(100, cover, rms_speed);
        let heat = temperature(&setup.bodies);
        let mut solver = setup.start(on, ELASTIC);
        let mut before = solver.after(ticks_to_mix(cover, heat));
        let (ticks, mut turned) = (200, 0);
        for _ in 0..ticks {
            let after = solver.after(1);
            // A wall changes one component, and a ball both.
            let has_collided = |(a, b): &(&Body, &Body)| {
                a.velocity[0] != b.velocity[0] && a.velocity[1] != b.velocity[1]
            };
            turned += before.iter().zip(&after).filter(has_collided).count();
            before = after;
        }
        // A few balls collide twice in a tick, as a Poisson process does.
        let rate = -(1.0 - turned as f64 / (ticks * before.len()) as f64).ln();
        assert_near(rate, collision_rate(cover, heat), 0.03);
    }
}

fn a_fast_or_dense_gas_keeps_its_energy_and_its_balls_apart(on: On) {
    for (cover, rms_speed, ticks) in [(0.3, 5.0, 30), (0.75, 0.24, 100), (0.002, 1.0, 300)] {
        let setup = Setup::gas(100, cover, rms_speed);
        let after = setup.start(on, ELASTIC).after(ticks);
        assert_near(temperature(&after), temperature(&setup.bodies), 1e-5);
        assert_inside(&after, setup.world);
        assert_mostly_apart(&after);
    }
}

/// Maxwell's distribution in two dimensions: a share e^(−E/kT) of the balls have more than E.
fn balls_of_one_speed_relax_to_maxwells_distribution(on: On) {
    let mut setup = Setup::gas(100, 0.3, 1.0);
    for body in &mut setup.bodies {
        body.velocity = body.velocity.map(|part| 0.3 * part / speed(body));
    }
    let heat = temperature(&setup.bodies);
    let after = setup.start(on, ELASTIC).after(ticks_to_mix(0.3, heat));
    for energy in [0.25, 0.5, 1.0, 2.0, 4.0f64] {
        let is_above = |body: &Body| f64::from(temperature(&[*body]) > energy * heat);
        // Three standard deviations of a share of 10,000 are at most 0.015.
        assert_within(mean(after.iter().map(is_above)), (-energy).exp(), 0.015);
    }
}

fn light_and_heavy_balls_come_to_share_the_energy_equally(on: On) {
    let mut setup = Setup::gas(100, 0.3, 0.1);
    for body in setup.bodies.iter_mut().step_by(3) {
        (body.mass, body.radius) = (10.0, 0.5);
    }
    let after = setup.start(on, ELASTIC).after(800);
    let (heavy, light): (Vec<_>, Vec<_>) = after.into_iter().partition(|body| body.mass > 1.0);
    // The energies of 3,333 and 6,667 balls differ by 2.1% at one standard deviation.
    assert_near(temperature(&heavy), temperature(&light), 0.06);
}

fn large_balls_at_rest_take_up_their_share_of_the_energy(on: On) {
    let text = "world = [150, 150]\n[[crowd]]\ncount = 600\nradius = 1\nspeed = 1\n\
                [[crowd]]\ncount = 150\nradius = 3\nspeed = 0";
    let mut solver = start(on, &written(text));
    let energy = kinetic_energy(&solver.after(0));
    solver.after(150);
    let shares = (0..10).map(|_| {
        let bodies = solver.after(15);
        assert_near(kinetic_energy(&bodies), energy, 1e-4);
        kinetic_energy(&bodies[600..]) / energy
    });
    // They are a fifth of the balls. One sample's share varies by 0.015.
    assert_within(mean(shares), 0.2, 0.025);
}

fn a_cooling_gas_clusters_without_sinking_into_itself(on: On) {
    let text = "world = 'auto'\nrestitution = 0.2\n\
                [[crowd]]\ncount = 600\nradius = 1\ncover = 0.5\nspeed = 0.5";
    let mut solver = start(on, &written(text));
    let mut energy = kinetic_energy(&solver.after(0));
    for _ in 0..10 {
        let bodies = solver.after(25);
        assert_below(kinetic_energy(&bodies), energy);
        assert_below(worst_overlap(&bodies), 0.1);
        energy = kinetic_energy(&bodies);
    }
}

/// Haff's law (1983): T = T₀/(1 + t/τ)², where 1/τ = (1 − e²)·ω₀/4 in two dimensions.
fn an_inelastic_gas_cools_by_haffs_law(on: On) {
    let (cover, restitution) = (0.2, 0.9);
    let setup = Setup::gas(100, cover, 0.24);
    let heat = temperature(&setup.bodies);
    let mut solver = setup.start(on, ELASTIC);
    solver.after(ticks_to_mix(cover, heat));
    solver.set_laws(laws(0.0, restitution)).unwrap();
    let rate = (1.0 - restitution * restitution) * collision_rate(cover, heat) / 4.0;
    for ticks in [100.0, 200.0, 300.0] {
        let expected = heat / (1.0 + ticks * rate).powi(2);
        assert_near(temperature(&solver.after(100)), expected, 0.04);
    }
}

/// In an ideal atmosphere the mean height is kT/mg, so half the energy is kinetic.
fn a_thin_gas_under_gravity_follows_the_barometric_formula(on: On) {
    let gravity = 0.002;
    let mut setup = Setup::gas(30, 0.02, 1.0);
    let floor = 5000.0;
    for body in &mut setup.bodies {
        body.position[1] = floor - body.position[1];
    }
    setup.world[1] = floor;
    let mean_height =
        |bodies: &[Body]| mean(bodies.iter().map(|body| height(body, setup.world, gravity)));
    let energy = |bodies: &[Body]| temperature(bodies) + gravity * mean_height(bodies);
    let mut solver = setup.start(on, laws(gravity, 1.0));
    solver.after(3000);
    let heights = (0..100).map(|_| mean_height(&solver.after(50)));
    assert_near(gravity * mean(heights), energy(&setup.bodies) / 2.0, 0.03);
    assert_near(energy(&solver.after(0)), energy(&setup.bodies), 1e-3);
}

fn a_huge_ball_or_a_fast_one_meets_every_ball_in_its_way(on: On) {
    let gas = Setup::gas(150, 0.3, 0.24);
    let centre = [gas.world[0] / 2.0; 2];
    for intruder in [
        ball(centre, [0.3, 0.1], 100.0),
        ball(centre, [32.0, 24.0], 1.0),
    ] {
        let setup = gas.clone().with(intruder);
        let mut solver = setup.start(on, ELASTIC);
        for _ in 0..60 {
            let after = solver.after(1);
            let (last, rest) = after.split_last().unwrap();
            assert_below(greatest(rest.iter().map(|other| depth(last, other))), 0.5);
            assert_near(temperature(&after), temperature(&setup.bodies), 1e-4);
        }
    }
}

on_both_solvers!(
    the_built_in_gas_keeps_its_energy_and_collides_as_theory_says,
    collision_rates_follow_the_equation_of_state_from_thin_to_dense,
    a_fast_or_dense_gas_keeps_its_energy_and_its_balls_apart,
    balls_of_one_speed_relax_to_maxwells_distribution,
    light_and_heavy_balls_come_to_share_the_energy_equally,
    large_balls_at_rest_take_up_their_share_of_the_energy,
    a_cooling_gas_clusters_without_sinking_into_itself,
    an_inelastic_gas_cools_by_haffs_law,
    a_thin_gas_under_gravity_follows_the_barometric_formula,
    a_huge_ball_or_a_fast_one_meets_every_ball_in_its_way,
);
