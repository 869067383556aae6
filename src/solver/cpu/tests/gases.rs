//! Thousands of balls against the kinetic theory of hard discs. Tolerances allow for sampling, and
//! for the walls, which hold a layer of balls that is denser than the rest.

use super::*;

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

/// By the virial theorem, the collision rate of hard discs fixes their pressure too.
#[test]
fn collision_rates_follow_the_equation_of_state_from_thin_to_dense() {
    for (cover, rms_speed) in [(0.05, 0.3), (0.15, 0.1), (0.45, 0.02), (0.6, 0.01)] {
        let setup = Setup::gas(100, cover, rms_speed);
        let heat = temperature(&setup.bodies);
        let mut solver = setup.start(ELASTIC);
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

#[test]
fn a_fast_or_dense_gas_keeps_its_energy_and_its_balls_apart() {
    for (cover, rms_speed, ticks) in [(0.3, 5.0, 30), (0.75, 0.24, 100), (0.002, 1.0, 300)] {
        let setup = Setup::gas(100, cover, rms_speed);
        let after = setup.start(ELASTIC).after(ticks);
        assert_near(temperature(&after), temperature(&setup.bodies), 1e-5);
        assert_inside(&after, setup.world);
        let deep = overlaps(&after).into_iter().filter(|&depth| depth > 0.1);
        assert!(2 * deep.count() <= after.len() / 200, "{cover}");
    }
}

/// Maxwell's distribution in two dimensions: a share e^(−E/kT) of the balls have more than E.
#[test]
fn balls_of_one_speed_relax_to_maxwells_distribution() {
    let mut setup = Setup::gas(100, 0.3, 1.0);
    for body in &mut setup.bodies {
        body.velocity = body.velocity.map(|part| 0.3 * part / speed(body));
    }
    let heat = temperature(&setup.bodies);
    let after = setup.start(ELASTIC).after(ticks_to_mix(0.3, heat));
    for energy in [0.25, 0.5, 1.0, 2.0, 4.0f64] {
        let is_above = |body: &Body| f64::from(temperature(&[*body]) > energy * heat);
        // Three standard deviations of a share of 10,000 are at most 0.015.
        assert!((mean(after.iter().map(is_above)) - (-energy).exp()).abs() < 0.015);
    }
}

#[test]
fn light_and_heavy_balls_come_to_share_the_energy_equally() {
    let mut setup = Setup::gas(100, 0.3, 0.1);
    for body in &mut setup.bodies[..].iter_mut().step_by(3) {
        (body.mass, body.radius) = (10.0, 0.5);
    }
    let after = setup.start(ELASTIC).after(800);
    let (heavy, light): (Vec<_>, Vec<_>) = after.into_iter().partition(|body| body.mass > 1.0);
    // The energies of 3,333 and 6,667 balls differ by 2.1% at one standard deviation.
    assert_near(temperature(&heavy), temperature(&light), 0.06);
}

/// Haff's law (1983): T = T₀/(1 + t/τ)², where 1/τ = (1 − e²)·ω₀/4 in two dimensions.
#[test]
fn an_inelastic_gas_cools_by_haffs_law() {
    let (cover, restitution) = (0.2, 0.9);
    let setup = Setup::gas(100, cover, 0.24);
    let heat = temperature(&setup.bodies);
    let mut solver = setup.start(ELASTIC);
    solver.after(ticks_to_mix(cover, heat));
    solver.set_laws(laws(0.0, restitution)).unwrap();
    let rate = (1.0 - restitution * restitution) * collision_rate(cover, heat) / 4.0;
    for ticks in [100.0, 200.0, 300.0] {
        let expected = heat / (1.0 + ticks * rate).powi(2);
        assert_near(temperature(&solver.after(100)), expected, 0.04);
    }
}

/// In an ideal atmosphere the mean height is kT/mg, so half the energy is kinetic.
#[test]
fn a_thin_gas_under_gravity_follows_the_barometric_formula() {
    let gravity = 0.002;
    let mut setup = Setup::gas(30, 0.02, 1.0);
    let floor = 5000.0;
    for body in &mut setup.bodies {
        body.position[1] = floor - body.position[1];
    }
    setup.world[1] = floor;
    let height = |bodies: &[Body]| mean(bodies.iter().map(|body| floor - 1.0 - body.position[1]));
    let energy = |bodies: &[Body]| temperature(bodies) + gravity * height(bodies);
    let mut solver = setup.start(laws(gravity, 1.0));
    solver.after(3000);
    let heights = (0..100).map(|_| height(&solver.after(50)));
    assert_near(gravity * mean(heights), energy(&setup.bodies) / 2.0, 0.03);
    assert_near(energy(&solver.after(0)), energy(&setup.bodies), 1e-3);
}

#[test]
fn a_huge_ball_or_a_fast_one_meets_every_ball_in_its_way() {
    let gas = Setup::gas(150, 0.3, 0.24);
    let centre = [gas.world[0] / 2.0; 2];
    for intruder in [
        ball(centre, [0.3, 0.1], 100.0),
        ball(centre, [32.0, 24.0], 1.0),
    ] {
        let setup = gas.clone().with(intruder);
        let mut solver = setup.start(ELASTIC);
        for _ in 0..60 {
            let after = solver.after(1);
            let (last, rest) = after.split_last().unwrap();
            let depth = |other: &Body| overlap(last, other) * (last.radius + 1.0);
            assert!(rest.iter().map(depth).fold(0.0, f64::max) < 0.5);
            assert_near(temperature(&after), temperature(&setup.bodies), 1e-4);
        }
    }
}

#[test]
fn a_gas_too_fast_to_follow_is_slowed_down_and_says_so() {
    let setup = Setup::gas(30, 0.3, 10_000.0);
    let mut solver = setup.start(ELASTIC);
    let after = solver.after(2);
    assert!(solver.warning().unwrap().contains("slow motion"));
    assert_near(temperature(&after), temperature(&setup.bodies), 1e-4);
    assert_inside(&after, setup.world);
}
