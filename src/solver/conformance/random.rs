//! Scenes that nobody tuned, held to what must be true of every scene.
//!
//! A few seeds run by default. `BALLPIT_SEEDS` takes a count, or a range such as `17..18`:
//!
//! ```sh
//! BALLPIT_SEEDS=5000 cargo test --lib any_scene_keeps_the_invariants
//! ```

use std::env::{self, VarError};
use std::f64::consts::PI;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::prelude::*;
use rand_pcg::Pcg64;

use super::measures::*;
use super::setups::*;
use crate::ball::Body;
use crate::solver::Laws;

/// Each combination of a kind of gravity and a kind of restitution, once.
const QUICK_SEEDS: u64 = 9;
/// How long a scene that never comes to rest is followed.
const MOVING_TICKS: usize = 1000;
/// A scene is at rest once its balls have been still for this many ticks in a row. Any one moment
/// would not do: a ball that slides along the floor may knock another up at any later time.
const STILL_TICKS: usize = 60;

pub fn seeds() -> Range<u64> {
    let text = match env::var("BALLPIT_SEEDS") {
        Err(VarError::NotPresent) => return 0..QUICK_SEEDS,
        text => text.expect("BALLPIT_SEEDS is not text"),
    };
    let (first, end) = text.split_once("..").unwrap_or(("0", &text));
    match (first.parse(), end.parse()) {
        (Ok(first), Ok(end)) if first < end => first..end,
        _ => panic!("BALLPIT_SEEDS is {text:?}, and not a count or a range such as 17..18"),
    }
}

/// A number between the two, with each order of magnitude as likely as any other.
fn spread(random: &mut Pcg64, least: f64, most: f64) -> f64 {
    least * (most / least).powf(random.random())
}

/// The parameters of a random scene, in px and ticks.
#[derive(Debug)]
struct Recipe {
    count: usize,
    /// The least and the greatest.
    radius: [f64; 2],
    /// Masses lie between 1 and this, whatever the size. `None` makes them follow the area.
    heaviest: Option<f64>,
    cover: f64,
    /// The world's width over its height.
    aspect: f64,
    rms_speed: f64,
    laws: Laws,
}

impl Recipe {
    /// The kinds of gravity and restitution take turns, so that a few seeds reach them all.
    fn new(seed: u64, random: &mut Pcg64) -> Self {
        let largest = spread(random, 6.0, 30.0);
        let (pull, bounce) = (spread(random, 0.05, 1.0), random.random_range(0.05..0.9));
        Self {
            count: spread(random, 2.0, 101.0) as usize,
            radius: [largest / spread(random, 1.0, 5.0), largest],
            heaviest: (random.random_bool(0.5)).then(|| spread(random, 1.0, 1000.0)),
            cover: random.random_range(0.03..0.45),
            aspect: spread(random, 0.4, 2.5),
            rms_speed: largest * spread(random, 0.01, 1.0),
            laws: laws(
                [pull, -pull, 0.0][(seed % 3) as usize],
                [bounce, 1.0, 0.0][(seed / 3 % 3) as usize],
            ),
        }
    }

    /// Places the balls at random and without overlap, largest first.
    fn setup(&self, random: &mut Pcg64) -> Setup {
        let [least, most] = self.radius;
        let mut radii: Vec<_> = (0..self.count)
            .map(|_| spread(random, least, most))
            .collect();
        radii.sort_by(|a, b| b.total_cmp(a));
        let area = radii.iter().map(|radius| PI * radius * radius).sum::<f64>() / self.cover;
        let mut world = [area * self.aspect, area / self.aspect]
            .map(|square| square.sqrt().max(2.1 * radii[0]));
        loop {
            if let Some(bodies) = self.scatter(&radii, world, random) {
                return Setup::new(bodies, world);
            }
            // A few large balls may not fit at the cover that was asked for.
            world = world.map(|length| 1.02 * length);
        }
    }

    fn scatter(&self, radii: &[f64], world: [f64; 2], random: &mut Pcg64) -> Option<Vec<Body>> {
        let mut bodies = Vec::new();
        for &radius in radii {
            let mut body = (0..1000).find_map(|_| {
                let position = world.map(|length| random.random_range(radius..length - radius));
                let body = ball(position, gaussian_velocity(random, self.rms_speed), radius);
                let is_free = bodies.iter().all(|other| depth(&body, other) < 0.0);
                is_free.then_some(body)
            })?;
            if let Some(heaviest) = self.heaviest {
                body.mass = spread(random, 1.0, heaviest);
            }
            bodies.push(body);
        }
        Some(bodies)
    }
}

/// A lone ball that lands at a speed v bounces for 2v/g · e/(1 − e) ticks. Balls in a crowd also
/// knock each other up and slide into their places, so this allows several times as long.
fn ticks_to_rest(setup: &Setup, laws: Laws) -> usize {
    let pull = laws.pull();
    let landing = (top_speed(&setup.bodies).powi(2) + 2.0 * pull * setup.world[1]).sqrt();
    2000 + (4.0 * 2.0 * landing / pull / (1.0 - laws.restitution)) as usize
}

fn assert_invariants(on: On, setup: &Setup, laws: Laws) {
    let is_elastic = laws.restitution == 1.0;
    let must_rest = !is_elastic && laws.gravity[1] != 0.0;
    let ticks = if must_rest {
        ticks_to_rest(setup, laws)
    } else {
        MOVING_TICKS
    };
    let mut solver = setup.start(on, laws);
    let start = total_energy(&solver.after(0), setup.world, laws.gravity[1]);
    let (mut still_ticks, mut last_speed) = (0, 0.0);
    for tick in 1..=ticks {
        let bodies = solver.after(1);
        assert_inside(&bodies, setup.world);
        let gain = total_energy(&bodies, setup.world, laws.gravity[1]) / start - 1.0;
        assert!(
            gain <= MOST_ENERGY_GAINED && (!is_elastic || -gain <= MOST_ELASTIC_DRIFT),
            "by tick {tick} the energy has changed by a share {gain}"
        );
        let speed = top_vertical_speed(&bodies);
        if speed <= RESTING_SPEED {
            still_ticks += 1;
        } else {
            (still_ticks, last_speed) = (0, speed);
        }
        if must_rest && still_ticks == STILL_TICKS {
            return;
        }
    }
    assert!(
        !must_rest,
        "after {ticks} ticks a ball still rises or falls at {last_speed} px/tick"
    );
}

fn any_scene_keeps_the_invariants(on: On) {
    let failure = |seed| {
        let mut random = Pcg64::seed_from_u64(seed);
        let recipe = Recipe::new(seed, &mut random);
        let setup = recipe.setup(&mut random);
        // Catching the panic lets the other seeds run, and also catches a solver's own assertions.
        let check = AssertUnwindSafe(|| assert_invariants(on, &setup, recipe.laws));
        let panic = catch_unwind(check).err()?;
        let cause = (panic.downcast_ref::<String>().map(String::as_str))
            .or_else(|| panic.downcast_ref::<&str>().copied())
            .unwrap_or("a panic");
        let world = setup.world;
        Some(format!(
            "seed {seed}: {cause}\n    {recipe:.3?} in {world:.1?}"
        ))
    };
    let failures: Vec<_> = seeds().filter_map(failure).collect();
    assert!(
        failures.is_empty(),
        "{} of the seeds {:?} failed:\n{}",
        failures.len(),
        seeds(),
        failures.join("\n")
    );
}

/// Energy that was lost does not come back. Contacts may store a little in their overlaps, hence
/// the margin.
fn no_dense_mix_of_sizes_masses_and_laws_regains_energy(on: On) {
    let mut random = Pcg64::seed_from_u64(3);
    for _ in 0..40 {
        let mut setup = Setup::gas(
            random.random_range(2..16),
            random.random_range(0.05..0.7),
            0.5,
        );
        let (smallest, heaviest) = (random.random_range(0.2..1.0), 100f64.powf(random.random()));
        for body in &mut setup.bodies {
            body.radius = random.random_range(smallest..1.0);
            body.mass = heaviest.powf(random.random());
        }
        let gravity = *[0.0, WEIGHT, -WEIGHT, 0.2].choose(&mut random).unwrap();
        let laws = laws(gravity, *[0.0, 0.5, 0.9, 1.0].choose(&mut random).unwrap());
        let energy = |bodies: &[Body]| total_energy(bodies, setup.world, gravity);
        let start = energy(&setup.bodies);
        let mut solver = setup.start(on, laws);
        let (mut least, mut rise) = (start, 0f64);
        for _ in 0..300 {
            let now = energy(&solver.after(1));
            least = least.min(now);
            rise = rise.max((now - least) / start);
        }
        assert!(rise < 0.02, "{laws:?}: energy rose by a share {rise}");
        let strain = worst_strain(&solver.after(0));
        assert!(strain < 0.05, "{laws:?}: strain {strain}");
    }
}

/// The balls overlap each other and the walls, and differ by many orders of magnitude.
fn any_jumble_stays_finite_inside_and_whole(on: On) {
    const SIDE: f64 = 400.0;
    for seed in 0..12 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let bodies = (0..random.random_range(1..80)).map(|_| {
            let speed = spread(random, 1e-3, 1e3);
            Body {
                position: [(); 2].map(|()| random.random_range(0.0..SIDE)),
                velocity: [(); 2].map(|()| speed * random.random_range(-1.0..1.0)),
                radius: spread(random, 0.3, 50.0),
                mass: spread(random, 1e-3, 1e6),
                ..Body::default()
            }
        });
        let setup = Setup::new(bodies, [SIDE; 2]);
        let gravity = [0.0, random.random_range(-1.0..1.0)][(seed % 2) as usize];
        let restitution = [1.0, random.random()][(seed / 2 % 2) as usize];
        let after = setup.start(on, laws(gravity, restitution)).after(8);
        assert_inside(&after, setup.world);
        if gravity == 0.0 {
            let gain = kinetic_energy(&after) / kinetic_energy(&setup.bodies) - 1.0;
            assert!(gain <= MOST_ENERGY_GAINED, "seed {seed}: {gain}");
        }
    }
}

on_both_solvers!(
    any_scene_keeps_the_invariants,
    no_dense_mix_of_sizes_masses_and_laws_regains_energy,
    any_jumble_stays_finite_inside_and_whole,
);
