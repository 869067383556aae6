//! The built-in scenes with obstacles show what they say that they do.
//!
//! The CPU runs each as it is. A software GPU is many times slower, so it takes fewer balls and ticks.

use std::f64::consts::PI;

use glam::DVec2;

use super::*;
use crate::device::testing::for_tests;
use crate::fixture::{Drain, Outline};

on_both_solvers!(
    the_hourglass_runs_steadily_and_leaves_a_heap,
    galtons_bins_fill_in_a_bell,
    the_fountain_keeps_a_steady_count,
    the_drums_carry_their_grains_up_to_the_angle_of_repose,
    each_ramp_gives_its_acceleration,
    the_pool_table_scatters_and_pockets_its_balls,
    the_piston_heats_one_gas_and_cools_the_other,
    the_light_gas_effuses_first,
);

/// The middle of the hourglass's neck, and the top of its floor.
const NECK: DVec2 = DVec2::new(320.0, 350.0);
const FLOOR: f64 = 658.0;

fn is_gpu(backend: &Backend) -> bool {
    matches!(backend, Backend::Gpu(_))
}

fn open(name: &str, backend: &Backend) -> Simulation {
    Simulation::new(built_in(name), backend).unwrap()
}

fn open_thinned(name: &str, count_on_gpu: usize, backend: &Backend) -> Simulation {
    match is_gpu(backend) {
        true => Simulation::new(built_in(name).with_count(count_on_gpu).unwrap(), backend).unwrap(),
        false => open(name, backend),
    }
}

/// The balls after so many more ticks, in id order.
fn after(simulation: &mut Simulation, ticks: u64) -> Vec<Member> {
    run(simulation, ticks);
    simulation.finish().unwrap();
    assert_eq!(simulation.warning(), None);
    simulation.lineup().unwrap().members().collect()
}

fn place(ball: &Member) -> DVec2 {
    ball.body.position.into()
}

fn speed(ball: &Member) -> f64 {
    DVec2::from(ball.body.velocity).length()
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}

#[track_caller]
fn assert_within(what: &str, found: f64, expected: f64, share: f64) {
    println!("{what}: {found:.4}, against {expected:.4}");
    assert!((found / expected - 1.0).abs() <= share, "{what}");
}

#[track_caller]
fn assert_between(what: &str, found: f64, [least, most]: [f64; 2]) {
    println!("{what}: {found:.4}, against {least:.4} to {most:.4}");
    assert!((least..=most).contains(&found), "{what}");
}

/// Runs until this share of the sand is below the neck, and returns the tick and that count.
fn pour(glass: &mut Simulation, share: f64) -> DVec2 {
    loop {
        let grains = after(glass, 5);
        let below = grains.iter().filter(|it| place(it).y > NECK.y).count() as f64;
        if below >= share * grains.len() as f64 {
            return DVec2::new(glass.tick() as f64, below);
        }
        // It runs for about a tick a grain.
        assert!(glass.tick() < 2 * grains.len() as u64, "jammed at {below}");
    }
}

/// Grains a tick, between two results of [`pour`].
fn rate(from: DVec2, to: DVec2) -> f64 {
    (to.y - from.y) / (to.x - from.x)
}

/// In degrees, from the middle of the heap to a place on each side that is short of the glass.
fn slope(grains: &[Member]) -> f64 {
    const REACH: f64 = 140.0;
    let height = |x: f64| {
        let column = grains.iter().map(place).filter(|at| (at.x - x).abs() < 5.0);
        column.map(|at| FLOOR - at.y).fold(0.0, f64::max)
    };
    let rise = height(NECK.x) - mean([-REACH, REACH].map(|dx| height(NECK.x + dx)));
    rise.atan2(REACH).to_degrees()
}

fn the_hourglass_runs_steadily_and_leaves_a_heap(backend: &Backend) {
    let mut glass = open_thinned("hourglass", 1100, backend);
    let marks = [0.13, 0.38, 0.63, 0.88].map(|share| pour(&mut glass, share));
    for third in marks.windows(2) {
        // A liquid in a wedge runs as the fourth root of what is left, which would be 15% over the
        // mean in the first third and 15% under it in the last. Chance accounts for about 4%.
        let (found, overall) = (rate(third[0], third[1]), rate(marks[0], marks[3]));
        assert_within("grains a tick", found, overall, 0.1);
    }

    pour(&mut glass, 1.0);
    // The last grain falls for 200 ticks, and then rolls.
    let heap = after(&mut glass, 300);
    // Without friction it would be level. Rough discs stand at 15° to 30°, and the stream blunts the tip.
    assert_between("slope", slope(&heap), [10.0, 35.0]);
    let later = after(&mut glass, 20);
    // A few may still roll down it, but the rest move by less than a hundredth of a grain.
    let pairs = heap.iter().zip(&later);
    let moved = pairs.map(|(a, b)| f64::from(place(a).distance(place(b)) > 0.036));
    assert_between("share that moved", mean(moved), [0.0, 0.1]);
    // The glass is 196 px from the middle at its widest.
    let is_inside = |at: DVec2| (at.x - NECK.x).abs() < 196.0 && at.y < FLOOR;
    assert!(later.iter().map(place).all(is_inside));
}

/// Beverloo's law in two dimensions: the rate goes as (D − k d)^(3/2), for a neck D and grains d.
#[test]
fn a_neck_twice_as_wide_runs_over_three_times_as_fast() {
    const WIDTH: f64 = 29.0;
    const GRAIN: f64 = 3.6;
    let [narrow, wide] = [0.0, WIDTH].map(|widening| {
        let mut scene = built_in("hourglass").with_count(3000).unwrap();
        for side in &mut Arc::make_mut(&mut scene.fixtures).obstacles[..2] {
            let Outline::Polyline { points, .. } = &mut side.outline else {
                panic!("the glass comes first");
            };
            for [x, _] in points {
                *x += (widening / 2.0).copysign(*x - NECK.x);
            }
        }
        let mut glass = start(scene);
        rate(pour(&mut glass, 0.25), pour(&mut glass, 0.65))
    });
    // A liquid would give 2. Measured values of k lie between 1 and 3, and chance adds 5%.
    let ratio = |k: f64| ((2.0 * WIDTH - k * GRAIN) / (WIDTH - k * GRAIN)).powf(1.5);
    let range = [0.95 * ratio(1.0), 1.05 * ratio(3.0)];
    assert_between("ratio of rates", wide / narrow, range);
}

fn galtons_bins_fill_in_a_bell(backend: &Backend) {
    const BIN: f64 = 24.0;
    const TOP_OF_BINS: f64 = 352.0;
    let mut scene = built_in("galton");
    let source = &mut Arc::make_mut(&mut scene.fixtures).sources[0];
    if is_gpu(backend) {
        source.count = Some(200);
    }
    let (count, middle) = (source.count.unwrap() as f64, source.position[0]);
    let pouring = (count / source.rate) as u64;
    let mut board = Simulation::new(scene, backend).unwrap();
    let early = after(&mut board, pouring / 2);
    // Time for the slowest ball to pass the pegs.
    let balls = after(&mut board, pouring / 2 + 600);
    assert_eq!(balls.len() as f64, count);

    for ball in &balls {
        assert!(place(ball).y > TOP_OF_BINS, "stuck at {}", place(ball));
    }
    let bin = |ball: &Member| (place(ball).x / BIN).floor();
    for ball in early.iter().filter(|it| place(it).y > TOP_OF_BINS + 100.0) {
        assert_eq!(bin(ball), bin(&balls[ball.id]), "it passed a divider");
    }

    let xs = Vec::from_iter(balls.iter().map(|ball| (bin(ball) + 0.5) * BIN));
    let centre = mean(xs.iter().copied());
    let moment = |power| mean(xs.iter().map(|x| (x - centre).powi(power)));
    let deviation = moment(2).sqrt();
    // Fifteen fair steps of half a bin give √15 / 2 bins. A ball that bounces goes further.
    assert_between("deviation", deviation / BIN, [15_f64.sqrt() / 2.0, 6.0]);
    // Each is within four standard errors of a normal sample's. A flat spread has a kurtosis of 1.8.
    let within = |variance: f64| [-4.0, 4.0].map(|errors| errors * (variance / count).sqrt());
    assert_between("mean", (centre - middle) / deviation, within(1.0));
    assert_between("skewness", moment(3) / deviation.powi(3), within(6.0));
    let excess = moment(4) / deviation.powi(4) - 3.0;
    assert_between("excess kurtosis", excess, within(24.0));

    // Pearson's χ² against the normal curve, over the bins that should hold five balls or more.
    let terms = Vec::from_iter((0..35).filter_map(|bin| {
        let x = (f64::from(bin) + 0.5) * BIN;
        let density = (-0.5 * ((x - centre) / deviation).powi(2)).exp() / (2.0 * PI).sqrt();
        let expected = count * density * BIN / deviation;
        let found = xs.iter().filter(|&&at| at == x).count() as f64;
        (expected >= 5.0).then_some((found - expected).powi(2) / expected)
    }));
    let freedom = terms.len() as f64 - 3.0;
    let most = freedom + 4.0 * (2.0 * freedom).sqrt();
    assert_between("χ²", terms.iter().sum(), [0.0, most]);
}

fn the_fountain_keeps_a_steady_count(backend: &Backend) {
    let mut scene = built_in("fountain");
    let fixtures = Arc::make_mut(&mut scene.fixtures);
    let inflow: f64 = fixtures.sources.iter().map(|source| source.rate).sum();
    let (mut filling, mut span) = (2000, 600);
    if is_gpu(backend) {
        // The bowls and the pool take long to fill, so a drain takes their place.
        let bowls = Drain::Rect([130.0, 260.0, 770.0, 560.0]);
        fixtures.drains.push(bowls);
        (filling, span) = (200, 130);
    }
    let mut fountain = Simulation::new(scene, backend).unwrap();
    let [before, later] = [filling, span].map(|ticks| after(&mut fountain, ticks));
    let given = (later.last().unwrap().id - before.last().unwrap().id) as f64;
    // Spray that falls back blocks a mouth now and then.
    assert_within("balls given", given, inflow * span as f64, 0.1);
    // The bowls slosh, so the drains take their share in surges.
    let drained = before.len() as f64 + given - later.len() as f64;
    assert_within("balls drained", drained, given, 0.15);
}

fn the_drums_carry_their_grains_up_to_the_angle_of_repose(backend: &Backend) {
    let mut drums = open_thinned("drum", 400, backend);
    let first = after(&mut drums, 0);
    // The grains land within 50 ticks, and the slower drum then turns a further 45° to 60°.
    let samples = [230, 20, 20, 20].map(|ticks| after(&mut drums, ticks));
    for drum in &drums.scene().fixtures.obstacles {
        let Outline::Ring { radius, .. } = drum.outline else {
            panic!("a drum is a ring");
        };
        let offset = |ball: &Member| place(ball) - drum.pivot();
        let began_inside = |ball: &&Member| offset(&first[ball.id]).length() < radius;
        let grains = Vec::from_iter(samples.iter().flatten().filter(began_inside));
        assert!(grains.iter().all(|it| offset(it).length() < radius));
        // The bed's centre of mass is as far round from the bottom as its surface is from level.
        let centre: DVec2 = grains.iter().map(|it| it.body.mass * offset(it)).sum();
        let angle = DVec2::Y.angle_to(centre).to_degrees() * drum.turn.unwrap().speed.signum();
        // A bed that slipped would stay near 0°, and one that stuck would pass 50°.
        assert_between("tilt", angle, [15.0, 45.0]);
    }
}

fn each_ramp_gives_its_acceleration(backend: &Backend) {
    let mut ramps = open("ramp", backend);
    let g = ramps.laws().gravity[1];
    let (sin, cos) = 270_f64.atan2(900.0).sin_cos();
    let expected = [sin, sin - 0.05 * cos, 2.0 / 3.0 * sin].map(|share| g * share);
    let [early, late] = [20, 150].map(|ticks| after(&mut ramps, ticks));
    for (id, expected) in expected.into_iter().enumerate() {
        let found = (speed(&late[id]) - speed(&early[id])) / 150.0;
        // As the conformance suite asks of a slope. The three differ by 17% or more.
        assert_within("acceleration", found, expected, 0.01);
    }
    // A race starts every 80 ticks, and the slowest ball needs 265 to reach its drain.
    let ids = Vec::from_iter(after(&mut ramps, 130).iter().map(|ball| ball.id));
    assert!(ids.iter().all(|id| (3..12).contains(id)) && ids.contains(&11));
}

fn the_pool_table_scatters_and_pockets_its_balls(backend: &Backend) {
    let mut table = open("pool", backend);
    let rack = after(&mut table, 0);
    let broken = after(&mut table, 120);
    let has_moved = |ball: &&Member| place(ball).distance(place(&rack[ball.id])) > 26.0;
    // A ball in the middle of the rack may pass on all that it is given.
    assert!(broken.iter().filter(|ball| !has_moved(ball)).count() <= 3);

    let mut balls = broken;
    for _ in 0..160 {
        balls = after(&mut table, 15);
        // The cushions' middle lines, which the pockets cover where they break off.
        let is_on_cloth = |at: DVec2| at == at.clamp(DVec2::splat(30.0), DVec2::new(870.0, 470.0));
        assert!(balls.iter().map(place).all(is_on_cloth));
    }
    // The pockets are a seventh of the edge, and the balls reach it about a hundred times.
    let left = balls.iter().filter(|ball| ball.id < rack.len()).count();
    assert_between("pocketed", (rack.len() - left) as f64, [2.0, 16.0]);
    assert!(balls.last().unwrap().id >= rack.len(), "none was played");
}

/// Of hard discs that go slowly from one cover to another, with Henderson's equation of state:
/// d ln T = Z d ln φ, where Z = (1 + φ²/8) / (1 − φ)².
fn adiabatic_heating(from: f64, to: f64) -> f64 {
    let integral = |cover: f64| cover.ln() - 0.875 * (1.0 - cover).ln() + 1.125 / (1.0 - cover);
    (integral(to) - integral(from)).exp()
}

fn the_piston_heats_one_gas_and_cools_the_other(backend: &Backend) {
    const TICKS: u64 = 300;
    const RADIUS: f64 = 3.0;
    let mut cylinder = open_thinned("piston", 600, backend);
    let [first, last] = [0, TICKS].map(|ticks| after(&mut cylinder, ticks));
    let is_left = |ball: &Member| place(&first[ball.id]).x < 450.0;
    assert!(last.iter().all(|it| is_left(it) == (place(it).x < 160.0)));

    let kept = cylinder.laws().damping.powi(2 * TICKS as i32);
    // The head goes from x = 450 to 160, and is 36 px thick. The rod takes 20 px of the height.
    for (side, widths, height) in [
        (true, [432.0, 142.0], 520.0),
        (false, [432.0, 722.0], 500.0),
    ] {
        let squares = |balls: &[Member]| {
            let gas = balls.iter().filter(|ball| is_left(ball) == side);
            Vec::from_iter(gas.map(|ball| speed(ball).powi(2)))
        };
        let area = squares(&first).len() as f64 * PI * RADIUS * RADIUS;
        let [from, to] = widths.map(|width| area / ((width - RADIUS) * (height - RADIUS)));
        let heating = mean(squares(&last)) / mean(squares(&first));
        // The head moves at a fifth of the speed of sound, and its waves add a few times (1/5)².
        let slow = kept * adiabatic_heating(from, to);
        assert_between("heating", heating / slow, [0.97, 1.15]);
    }
}

fn the_light_gas_effuses_first(backend: &Backend) {
    let mut vessel = open("effusion", backend);
    let [first, last] = [0, 600].map(|ticks| after(&mut vessel, ticks));
    let escaped = Vec::from_iter(last.iter().filter(|ball| place(ball).x > 300.0));
    let light = escaped.iter().filter(|ball| ball.body.mass < 4.0).count() as f64;
    // Graham's law gives 4 for holes far under the mean free path, and a wind through wide ones gives
    // 1. These lie between. Of 180 balls, a ratio of 1.45 is 2.5 standard errors from a wind's.
    let ratio = light / (escaped.len() as f64 - light);
    assert_between("light to heavy", ratio, [1.45, 4.0]);
    // Only rounding changes the energy of an elastic gas.
    let energy = |balls: &[Member]| mean(balls.iter().map(|it| it.body.mass * speed(it).powi(2)));
    assert_within("energy", energy(&last), energy(&first), 1e-3);
}
