//! Any sequence of commands leaves a consistent state.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::frame::Motion;
use crate::scene::Rules;

const POURING: &str = "world = [760, 460]\ngravity = 0.5\nrestitution = 0.5
[[source]]\nposition = [100, 300]\nvelocity = [9, 0]\nrate = 0.7\nradius = [6, 12]\nwidth = 80
[[drain]]\nrect = [0, 400, 500, 460]";

fn point() -> impl Strategy<Value = [f64; 2]> {
    prop_oneof![[-50.0..800.0, -50.0..500.0], [0.0..20.0, 0.0..20.0]]
}

fn command() -> impl Strategy<Value = Command> {
    let plain = vec![
        Command::Start,
        Command::Pause,
        Command::Toggle,
        Command::Reset,
        Command::Step,
        Command::StepBack,
        Command::RunToHit,
        Command::DoubleCount,
        Command::HalveCount,
        Command::ClearAdded,
        Command::ClearAll,
        Command::Heat(2.0),
        Command::Heat(0.5),
        Command::SelectNext,
        Command::SelectPrevious,
        Command::SetRules(Rules::Classic),
        Command::SetRules(Rules::Physical),
    ];
    let scenes = &[
        "demo", "lab", "gravity", "square", "welcome", "drift", "nonesuch",
    ];
    let laws = (0.0..1.0, 0.0..=1.0, 0.9..=1.0).prop_map(|(gravity, restitution, damping)| Laws {
        gravity: [0.0, gravity],
        restitution,
        damping,
        ..Laws::default()
    });
    let overlays = any::<[bool; 6]>().prop_map(|on| Overlays {
        arrows: on[0].then_some([[0.0; 2], [500.0; 2]]),
        trails: on[1],
        color_by_speed: Some(on[2]),
        measurements: on[3],
        timeline: on[4],
        editor: on[0] == on[1],
        half_moved: on[5],
        ..Overlays::default()
    });
    prop_oneof![
        8 => select(plain),
        1 => select(scenes).prop_map(|name| Command::Open(name.to_owned())),
        2 => (0..300u64).prop_map(Command::Seek),
        1 => (-1.0..10.0).prop_map(Command::SetSpeed),
        1 => [1.0..1500.0, 1.0..900.0].prop_map(Command::Resize),
        1 => laws.prop_map(Command::SetLaws),
        1 => (0..40usize).prop_map(Command::SetCount),
        2 => point().prop_map(Command::Add),
        2 => proptest::option::of(0..8usize).prop_map(Command::Select),
        2 => (point(), 0.0..300.0).prop_map(|(at, slack)| Command::Press { at, slack }),
        3 => (point(), 0.0..100.0).prop_map(|(to, reach)| Command::Drag { to, reach }),
        1 => [-500.0..500.0, -500.0..500.0].prop_map(Command::Release),
        1 => overlays.prop_map(Command::Show),
    ]
}

fn check(driver: &mut Driver) {
    let bodies = driver.bodies();
    let Driver { frame, status, .. } = driver;
    assert_eq!(status.count, bodies.len());
    let motions = &frame.motions.host_mut().motions;
    let drawn = motions.iter().filter(|&&motion| motion != Motion::VACANT);
    assert_eq!(drawn.count(), bodies.len());
    assert_eq!(frame.looks.len(), motions.len());
    assert_eq!(frame.tick, status.tick);
    assert!(status.added <= status.count);
    assert!(SPEEDS.contains(&status.speed));
    assert!(status.timeline.as_ref().unwrap().contains(&status.tick));
    assert!(
        status
            .selection
            .iter()
            .all(|selection| bodies.contains(&selection.body))
    );
    assert!(
        status
            .measurements
            .samples
            .iter()
            .map(|sample| sample.totals.tick)
            .is_sorted_by(|a, b| a < b)
    );
    for body in bodies {
        assert!(
            body.position
                .iter()
                .chain(&body.velocity)
                .all(|x| x.is_finite()),
            "{body:?}"
        );
        // Classic rules may have no walls.
        let is_inside =
            |axis: usize| (0.0..=frame.world[axis]).contains(&(body.position[axis] as f32));
        assert!(
            status.rules == Rules::Classic || (0..2).all(is_inside),
            "{body:?}"
        );
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_commands_leave_a_consistent_state(
        first in select(&["demo", "lab", "gas", "pile", POURING]),
        steps in prop::collection::vec((prop::collection::vec(command(), 1..4), 0..30u64), 1..25),
    ) {
        let scene = match first {
            POURING => Scene::parse(first, "test").unwrap(),
            name => Scene::load(name, &Overrides::default()).unwrap(),
        };
        let mut driver = Driver::new(scene.with_count(12).unwrap());
        for (commands, ticks) in steps {
            driver.send(commands);
            check(&mut driver);
            driver.run(ticks);
            check(&mut driver);
        }
        // However it came about, the present can be reached again from the start of the timeline.
        let (tick, bodies) = (driver.status.tick, driver.bodies());
        driver.send([Command::Seek(0), Command::Pause, Command::Seek(tick)]);
        prop_assert_eq!(driver.bodies(), bodies);
    }
}
