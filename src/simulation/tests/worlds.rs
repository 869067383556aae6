//! Obstacles, sources, drains and spin, on the real solvers.

use super::*;
use crate::device::testing::for_tests;

/// Ball n enters at x = 10 at the end of tick 2n + 1, moves 5 px a tick, and is drained in its 19th
/// tick, 2n + 20.
const STREAM: &str = "world = [200, 100]
[[source]]\nposition = [10, 50]\nvelocity = [5, 0]\nrate = 0.5\nradius = 2
[[drain]]\nrect = [102, 0, 200, 100]\n";

/// A spray that is often blocked, and falls past a turning bar into a drain.
const SPRAY: &str = "world = [200, 150]\ngravity = 0.2\nrestitution = 0.5\nfriction = 0.3
[[source]]\nposition = [100, 40]\nvelocity = [0, -2]\nrate = 1.5\nradius = [2, 3]\nwidth = 30\nspread = 40
[[obstacle]]\npoints = [[70, 90], [130, 90]]\nturn = { speed = 2 }
[[drain]]\nrect = [0, 135, 200, 150]\n";

fn open(text: &str, backend: &Backend) -> Simulation {
    Simulation::new(Scene::parse(text, "test").unwrap(), backend).unwrap()
}

fn balls(simulation: &mut Simulation) -> Vec<(usize, Body, Look)> {
    simulation.settle().unwrap();
    let lineup = simulation.lineup().unwrap();
    let ball = |Member { id, slot, body }| (id, body, simulation.looks()[slot]);
    lineup.members().map(ball).collect()
}

fn ids(simulation: &mut Simulation) -> Vec<usize> {
    balls(simulation).iter().map(|ball| ball.0).collect()
}

fn assert_is_the_stream(simulation: &mut Simulation) {
    let tick = simulation.tick() as usize;
    let expected = (0..tick).filter(|n| (2 * n + 1..2 * n + 20).contains(&tick));
    assert_eq!(ids(simulation), Vec::from_iter(expected), "tick {tick}");
    for (id, body, _) in balls(simulation) {
        let x = 10.0 + 5.0 * (tick - 2 * id - 1) as f64;
        // A step may round a position by an ulp, which is 1e-5 here.
        assert!((body.position[0] - x).abs() < 1e-2, "{id}: {body:?}");
    }
}

fn reopened(simulation: &mut Simulation) -> Simulation {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.toml");
    simulation.settle().unwrap();
    simulation.save(&path).unwrap();
    let text = std::fs::read_to_string(path).unwrap();
    open(&text, &simulation.recipe.backend)
}

macro_rules! on_both_solvers {
    ($($check:ident),* $(,)?) => {$(
        mod $check {
            #[test]
            fn cpu() {
                super::$check(&super::Backend::Cpu);
            }

            #[test]
            fn gpu() {
                super::$check(&super::Backend::Gpu(super::for_tests()));
            }
        }
    )*};
}

on_both_solvers!(
    a_stream_takes_new_ids_in_flat_memory,
    a_wide_mouth_achieves_a_high_rate,
    a_narrow_jet_achieves_its_rate_and_passes_no_wall,
    a_blocked_source_gives_its_whole_count,
    waiting_forking_and_resetting_change_no_run,
    a_saved_scene_goes_on_pouring_and_turning,
    added_balls_take_the_next_id_and_are_cleared_alone,
    a_new_tenant_has_no_trail_or_colour_cycle,
);

fn a_stream_takes_new_ids_in_flat_memory(backend: &Backend) {
    let mut stream = open(STREAM, backend);
    for ticks in [0, 1, 1, 17, 1, 1, 100, 279] {
        run(&mut stream, ticks);
        assert_is_the_stream(&mut stream);
    }
    // Ten balls are in flight, and a device's slots lie idle for its lag.
    let slots = stream.solver().count();
    assert!(slots as u64 <= 11 + stream.solver().lag().div_ceil(2));
    assert_eq!(frame(&mut stream).looks.len(), slots);
}

fn a_wide_mouth_achieves_a_high_rate(backend: &Backend) {
    let text = "world = [400, 300]\ngravity = 0.05\n[[source]]\nposition = [200, 10]
        velocity = [0, 2]\nrate = 12.5\nradius = [1, 2]\nwidth = 300";
    let mut curtain = open(text, backend);
    run(&mut curtain, 40);
    assert_eq!(ids(&mut curtain), Vec::from_iter(0..500));
}

fn a_narrow_jet_achieves_its_rate_and_passes_no_wall(backend: &Backend) {
    let text = "world = [900, 99]\n[[source]]\nposition = [10, 50]\nvelocity = [30, 0]\nrate = 4.5
        radius = 2\n";
    let mut jet = open(text, backend);
    run(&mut jet, 20);
    assert_eq!(ids(&mut jet).len(), 90);

    let wall = "[[obstacle]]\npoints = [[26, 0], [26, 99]]\nthickness = 1";
    let mut jet = open(&format!("{text}count = 9\n{wall}"), backend);
    run(&mut jet, 20);
    let balls = balls(&mut jet);
    assert!(!balls.is_empty() && balls.iter().all(|ball| ball.1.position[0] < 26.0));
}

fn a_blocked_source_gives_its_whole_count(backend: &Backend) {
    // The large ball has moved the 22 px that clear the mouth after 44 ticks.
    let text = "world = [900, 200]\n[[ball]]\nposition = [30, 50]\nvelocity = [0, 0.5]\nradius = 20
        [[source]]\nposition = [30, 50]\nvelocity = [5, 0]\nrate = 0.25\nradius = 2\ncount = 5";
    let mut simulation = open(text, backend);
    run(&mut simulation, 43);
    assert_eq!(ids(&mut simulation), [0]);
    run(&mut simulation, 9);
    assert!((2..=4).contains(&ids(&mut simulation).len()));
    run(&mut simulation, 50);
    assert_eq!(ids(&mut simulation), [0, 1, 2, 3, 4, 5]);
}

fn waiting_forking_and_resetting_change_no_run(backend: &Backend) {
    let go_on = |simulation: &mut Simulation, waits: bool| {
        while simulation.tick() < 120 {
            if simulation.tick() == 70 {
                simulation.add_at([20.0, 20.0]).unwrap();
            }
            simulation.step().unwrap();
            if waits {
                simulation.finish().unwrap();
            }
        }
        balls(simulation)
    };
    let mut spray = open(SPRAY, backend);
    let expected = go_on(&mut spray, false);
    let last_id = expected.last().unwrap().0;
    assert!(expected.len() < last_id, "none was drained");
    assert!(last_id < 180, "none was refused");
    let mut spray = Simulation::start(spray.scene().clone(), spray.recipe.backend.clone()).unwrap();
    run(&mut spray, 53);
    let mut fork = spray.fork().unwrap();
    assert!(go_on(&mut spray, true) == expected);
    assert!(go_on(&mut fork, false) == expected);
}

fn a_saved_scene_goes_on_pouring_and_turning(backend: &Backend) {
    let text = STREAM.replace("radius = 2", "radius = [1, 2]\nwidth = 20\ncount = 30")
        + "[[ball]]\nposition = [30, 15]\nradius = 5\nangle = 10\nspin = 3
           [[obstacle]]\npoints = [[20, 90], [40, 90]]\nslide = { by = [50, 0], ticks = 40 }";
    let mut first = open(&text, backend);
    run(&mut first, 31);
    let mut second = reopened(&mut first);
    assert_eq!(frame(&mut second).age, 31);
    // Balls were due in the 16 odd ticks, and the first six of them have been drained.
    assert_eq!(second.scene().fixtures.sources[0].count, Some(14));
    assert_eq!(second.scene().balls.len(), 1 + 10);

    run(&mut first, 35);
    run(&mut second, 35);
    let [first, second] = [&mut first, &mut second].map(balls);
    assert_eq!((first.len(), second.len()), (1 + 6, 1 + 6));
    for ((_, a, a_look), (_, b, b_look)) in first.iter().zip(&second) {
        assert_eq!(a_look, b_look);
        assert!((0..2).all(|axis| (a.position[axis] - b.position[axis]).abs() < 1e-2));
    }
    let Body { angle, spin, .. } = second[0].1;
    assert!((angle.rem_euclid(360.0) - (10.0 + 3.0 * 66.0)).abs() < 1e-2);
    assert!((spin - 3.0).abs() < 1e-5);
}

fn added_balls_take_the_next_id_and_are_cleared_alone(backend: &Backend) {
    let mut stream = open(STREAM, backend);
    run(&mut stream, 41);
    assert_eq!(stream.add_at([30.0, 5.0]).unwrap(), 21);
    run(&mut stream, 2);
    assert_eq!(ids(&mut stream), Vec::from_iter(12..=22));
    assert_eq!(stream.added(), 1);
    stream.clear_added().unwrap();
    assert_eq!(ids(&mut stream), [12, 13, 14, 15, 16, 17, 18, 19, 20, 22]);
    stream.clear_all().unwrap();
    run(&mut stream, 2);
    assert_eq!((ids(&mut stream), stream.added()), (vec![23], 0));
}

fn a_new_tenant_has_no_trail_or_colour_cycle(backend: &Backend) {
    let text = STREAM.replace("radius = 2", "radius = 2\ncolor = '#010203'")
        + "[[ball]]\nposition = [80, 20]\nvelocity = [5, 0]\nradius = 3\ntrail = 50
           color_cycle = { to = 'red', step = 5 }";
    let mut simulation = open(&text, backend);
    run(&mut simulation, 4);
    assert_eq!(frame(&mut simulation).lines.len(), 3);
    run(&mut simulation, 14);
    simulation.settle().unwrap();
    assert!(simulation.id_in(0) > 0 && simulation.find(0).unwrap().is_none());
    simulation.set_trails([]);
    run(&mut simulation, 3);
    let frame = frame(&mut simulation);
    assert_eq!(frame.looks[0].color, Color::rgb(1, 2, 3));
    assert_eq!(frame.lines, []);
}

#[test]
fn a_switch_to_the_gpu_and_back_keeps_the_ids() {
    let mut stream = open(STREAM, &Backend::Cpu);
    for backend in [Backend::Gpu(for_tests()), Backend::Cpu] {
        run(&mut stream, 44);
        stream.set_backend(&backend).unwrap();
        assert_eq!(stream.solver().count(), 9);
        assert_is_the_stream(&mut stream);
    }
    run(&mut stream, 25);
    assert_is_the_stream(&mut stream);
}

#[test]
fn a_new_solver_finds_a_moving_obstacle_where_it_was() {
    // The piston's face is at 12 + t, and meets the ball at t = 80. It sends it on at twice its speed.
    let text = "world = [400, 100]\n[[ball]]\nposition = [97, 50]\nradius = 5
        [[obstacle]]\npoints = [[10, 0], [10, 100]]\nslide = { by = [200, 0], ticks = 200 }";
    let mut simulation = open(text, &Backend::Cpu);
    run(&mut simulation, 60);
    simulation.set_backend(&Backend::Cpu).unwrap();
    run(&mut simulation, 40);
    let x = simulation.bodies().unwrap()[0].position[0];
    assert!((x - (97.0 + 2.0 * 20.0)).abs() < 0.1, "{x}");
}

#[test]
fn a_source_waits_at_the_ball_limit() {
    let mut stream = open(&format!("ball_limit = 3\n{STREAM}"), &Backend::Cpu);
    run(&mut stream, 19);
    assert_eq!(ids(&mut stream), [0, 1, 2]);
    run(&mut stream, 2);
    assert_eq!(ids(&mut stream), [1, 2, 3]);
}

#[test]
fn a_draft_starts_a_source_of_many_balls_afresh() {
    let text = "world = [8000, 200]\n[[ball]]\nposition = [50, 150]\n[[source]]\nwidth = 7000
        position = [4000, 5]\nvelocity = [0, 3]\nrate = 2000\nradius = 1\ncount = 50000";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("draft.toml");
    let mut simulation = open(text, &Backend::Cpu);
    for (ticks, listed, left) in [(1, 2_001, 48_000), (10, 1, 50_000)] {
        run(&mut simulation, ticks);
        simulation.draft().unwrap().save(&path).unwrap();
        let draft = Scene::load(path.to_str().unwrap(), &Default::default()).unwrap();
        let found = (draft.balls.len(), draft.fixtures.sources[0].count);
        assert_eq!(found, (listed, Some(left)));
    }
}

#[test]
fn classic_rules_refuse_each_new_feature_by_name() {
    for (name, top, tables) in [
        ("`friction`", "friction = 0.1", ""),
        ("`rolling`", "rolling = 0.1", ""),
        ("sideways `gravity`", "gravity = [0.1, 0]", ""),
        ("`spin`", "", "spin = 1"),
        (
            "`obstacle`",
            "",
            "[[obstacle]]\ncenter = [9, 9]\nradius = 1",
        ),
        ("`source`", "", "[[source]]\nposition = [9, 9]\nradius = 1"),
        ("`drain`", "", "[[drain]]\ncenter = [9, 9]\nradius = 1"),
    ] {
        let text = format!("world = [99, 99]\n{top}\n[[ball]]\nposition = [50, 50]\n{tables}");
        let mut simulation = open(&text, &Backend::Cpu);
        let before = balls(&mut simulation);
        let refusal = simulation.set_rules(Rules::Classic).unwrap_err();
        assert!(refusal.to_string().contains(name), "{refusal}");
        assert_eq!(simulation.rules(), Rules::Physical);
        assert_eq!(balls(&mut simulation), before);

        let (mut lab, laws) = (small("lab"), simulation.laws());
        if laws != Laws::default() {
            assert!(lab.set_laws(laws).unwrap_err().to_string().contains(name));
            assert_eq!(lab.laws(), lab.scene().laws);
        }
    }
}
