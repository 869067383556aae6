#[macro_use]
mod worlds;
mod instruments;
mod showcase;

use proptest::prelude::*;

use super::*;
use crate::scene::built_ins;
use crate::scene::testing::{built_in, cases};

fn start(scene: Scene) -> Simulation {
    Simulation::new(scene, &Backend::Cpu).unwrap()
}

fn run(simulation: &mut Simulation, ticks: u64) {
    (0..ticks).for_each(|_| simulation.step().unwrap());
}

fn frame(simulation: &mut Simulation) -> Frame {
    let mut frame = Frame::default();
    simulation.publish(&mut frame).unwrap();
    frame
}

/// Small enough to run many ticks of in a test.
fn small(name: &str) -> Simulation {
    let scene = built_in(name);
    start(scene.with_count(scene.count().min(300)).unwrap())
}

#[test]
fn welcome_shows_its_recorded_text_and_colours() {
    let recording = include_bytes!("../../tests/it/data/welcome.csv");
    let mut simulation = small("welcome");
    for row in csv::Reader::from_reader(&recording[..]).into_deserialize() {
        let (tick, text, color): (u64, String, String) = row.unwrap();
        let color = Color(csscolorparser::parse(&color).unwrap().to_rgba8());
        let frame = frame(&mut simulation);
        let label = &frame.labels[0];
        assert_eq!((frame.tick, &label.text, label.color), (tick, &text, color));
        run(&mut simulation, 1);
    }
}

#[test]
fn every_scene_saved_in_motion_opens_with_the_same_balls_and_picture() {
    let folder = tempfile::tempdir().unwrap();
    for name in built_ins().map(|scene| scene.name) {
        let mut simulation = small(name);
        simulation.add_at([30.0, 20.0]).unwrap();
        run(&mut simulation, 77);
        let path = folder.path().join("saved.toml");
        simulation.save(&path).unwrap();
        let mut opened = start(Scene::load(path.to_str().unwrap(), &Default::default()).unwrap());

        let state = |simulation: &mut Simulation| {
            let bodies = simulation.bodies().unwrap().into_iter();
            let motions: Vec<_> = bodies.map(|b| (b.position, b.velocity)).collect();
            let Frame {
                looks,
                labels,
                style,
                world,
                ..
            } = frame(simulation);
            // A drained ball leaves a slot empty, which the file does not keep.
            let lineup = simulation.lineup().unwrap();
            let looks = Vec::from_iter(lineup.members().map(|ball| looks[ball.slot]));
            let scene = simulation.scene();
            let timing = (scene.tick_length, scene.pacing);
            let rules = (simulation.rules(), scene.classic, simulation.laws());
            (motions, looks, labels, style, world, timing, rules)
        };
        assert_eq!(state(&mut opened), state(&mut simulation), "{name}");
        for (a, b) in opened
            .bodies()
            .unwrap()
            .iter()
            .zip(simulation.bodies().unwrap())
        {
            // A solver may hold the mass as its inverse, in single precision.
            assert!((a.mass / b.mass - 1.0).abs() < 1e-6, "{name}");
        }
    }
}

#[test]
fn a_fork_and_a_reset_both_repeat_the_run() {
    for name in ["square", "lab", "gas", "pile"] {
        let mut simulation = small(name);
        let go_on = |simulation: &mut Simulation, ticks| {
            run(simulation, ticks);
            simulation.add_at([20.0, 20.0]).unwrap();
            run(simulation, 20);
            (simulation.bodies().unwrap(), simulation.looks().to_vec())
        };
        run(&mut simulation, 30);
        let mut fork = simulation.fork().unwrap();
        let expected = go_on(&mut simulation, 30);
        assert!(go_on(&mut fork, 30) == expected, "{name}");
        let mut simulation = Simulation::start(simulation.scene().clone(), Backend::Cpu).unwrap();
        assert!(go_on(&mut simulation, 60) == expected, "{name}");
    }
}

#[test]
fn the_lab_takes_twenty_balls_and_says_so() {
    let mut lab = small("lab");
    for id in 3..20 {
        assert_eq!(lab.add_at([0.0, 999.0]).unwrap(), id);
        assert_eq!(lab.bodies().unwrap()[id].position, [15.0, 445.0]);
    }
    assert!(lab.add_at([9.0; 2]).unwrap_err().to_string().contains("20"));
    assert_eq!((lab.count(), lab.added()), (20, 17));
}

#[test]
fn a_ball_added_after_clearing_inherits_nothing() {
    let mut square = small("square");
    square.clear_all().unwrap();
    square.add_at([99.0; 2]).unwrap();
    let color = square.looks()[0].color;
    run(&mut square, 5);
    let look = square.looks()[0];
    assert_eq!((look.color, look.shape), (color, Shape::Circle as u32));
    assert_eq!(square.added(), 1);
}

#[test]
fn switching_rules_keeps_the_balls_or_is_refused() {
    let mut lab = small("lab");
    run(&mut lab, 10);
    let before = lab.bodies().unwrap();
    lab.set_rules(Rules::Physical).unwrap();
    let after = lab.bodies().unwrap();
    for (a, b) in before.iter().zip(&after) {
        assert_eq!((a.position, a.velocity), (b.position, b.velocity));
    }

    let mut gas = start(built_in("gas"));
    let refusal = gas.set_rules(Rules::Classic).unwrap_err().to_string();
    assert!(refusal.contains("at most 5000"), "{refusal}");
    assert_eq!(gas.rules(), Rules::Physical);
}

#[test]
fn a_trail_follows_its_ball_for_its_length() {
    let text = "world = [900, 99]\n[[ball]]\nposition = [20, 50]\nvelocity = [2, 0]\ntrail = 10";
    let mut simulation = start(Scene::parse(text, "test").unwrap());
    run(&mut simulation, 100);
    let lines = frame(&mut simulation).lines;
    let ends = (lines.last().unwrap().from, lines[0].to);
    assert_eq!(ends, ([200.0, 50.0], [218.0, 50.0]));
}

#[test]
fn a_steady_classic_tick_and_frame_allocate_nothing() {
    for name in ["square", "welcome", "drift"] {
        let mut simulation = small(name);
        let mut frame = Frame::default();
        let mut run = || {
            for _ in 0..50 {
                simulation.step().unwrap();
                simulation.publish(&mut frame).unwrap();
            }
        };
        run();
        assert_eq!(allocation_counter::measure(run).count_total, 0, "{name}");
    }
}

/// From `least` to `most`, with every order of magnitude as likely as any other.
fn magnitude(least: f64, most: f64) -> impl Strategy<Value = f64> {
    (least.ln()..most.ln()).prop_map(move |exponent| exponent.exp().clamp(least, most))
}

/// Zero, or up to `most` either way.
fn signed(most: f64) -> impl Strategy<Value = f64> {
    (-1..=1, magnitude(1e-3, most)).prop_map(|(sign, size)| f64::from(sign) * size)
}

fn share() -> impl Strategy<Value = f64> {
    prop_oneof![Just(0.0), Just(1.0), 0.0..1.0]
}

prop_compose! {
    /// Anything that the limits allow, balls that start on top of each other included.
    fn physical_scene()(
        world in [magnitude(1.0, 1e6), magnitude(1.0, 1e6)],
        (gravity, restitution, damping) in (signed(100.0), share(), share()),
        balls in prop::collection::vec(
            ([share(), share()], [signed(1e4), signed(1e4)], 0.0..1.0, magnitude(1e-6, 1e12)),
            0..8,
        ),
        (count, speed) in (0..60, magnitude(1e-3, 1e4)),
    ) -> String {
        let mut text = format!("world = {world:?}\ngravity = {gravity}\n");
        text += &format!("restitution = {restitution}\ndamping = {damping}\n");
        for ([x, y], velocity, size, mass) in balls {
            let position = [x * world[0], y * world[1]];
            let radius = 0.01 * (world[0].min(world[1]) / 0.02).powf(size);
            text += &format!("[[ball]]\nposition = {position:?}\nvelocity = {velocity:?}\n");
            text += &format!("radius = {radius}\nmass = {mass}\n");
        }
        text + &format!("[[crowd]]\ncount = {count}\nspeed = {speed}\n")
    }
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn any_physical_scene_stays_finite_in_bounds_and_at_its_count(text in physical_scene()) {
        let scene = Scene::parse(&text, "test").unwrap();
        // Large balls may leave no room for the crowd.
        prop_assume!(scene.populate().is_ok());
        let (count, world) = (scene.count(), scene.world);
        let mut simulation = start(scene);
        for _ in 0..40 {
            simulation.step().unwrap();
            prop_assert_eq!(simulation.solver().count(), count);
            for body in simulation.bodies().unwrap() {
                prop_assert!(body.radius > 0.0 && body.velocity.iter().all(|v| v.is_finite()));
                for (x, side) in body.position.into_iter().zip(world) {
                    // Resting contacts are soft, so a ball may lean into a wall but not pass it.
                    let rounding = side * f64::from(f32::EPSILON);
                    prop_assert!((-rounding..=side + rounding).contains(&x), "{body:?}");
                }
            }
        }
    }
}
