use super::*;
use crate::ball::Body;
use crate::device::testing;
use crate::scene::Rules;
use crate::simulation::Physics;

fn trace(driver: &mut Driver, ticks: u64) -> Vec<Vec<Body>> {
    let mut step = || {
        driver.run(1);
        driver.bodies()
    };
    (0..ticks).map(|_| step()).collect()
}

fn open_with(name: &str, count: usize) -> Driver {
    let mut driver = Driver::open(name);
    driver.send([Command::SetCount(count), show_timeline()]);
    assert_eq!(driver.status.count, count, "{}", driver.notice());
    driver
}

#[test]
fn rewinding_and_running_again_gives_the_same_trace() {
    for (name, count) in [("gas", 200), ("pile", 150), ("lab", 20)] {
        let mut driver = open_with(name, count);
        let first = trace(&mut driver, 200);
        // Either side of a checkpoint, on one, forwards, and the very start.
        for tick in [121, 120, 119, 170, 0] {
            driver.send([Command::Seek(tick)]);
            assert_eq!(driver.status.tick, tick);
            assert!(
                trace(&mut driver, 30) == first[tick as usize..][..30],
                "{name} from {tick}"
            );
        }
    }
}

#[test]
fn the_gpu_takes_the_same_balls_and_rewinds_too() {
    let mut driver = open_with("gas", 200);
    driver.run(10);
    let bodies = driver.bodies();
    driver.send([Command::SetBackend(Backend::Gpu(testing::for_tests()))]);
    assert_eq!(driver.status.physics, Physics::Gpu, "{}", driver.notice());
    assert_eq!(driver.bodies(), bodies);
    let first = trace(&mut driver, 20);
    driver.send([Command::Seek(15)]);
    assert!(trace(&mut driver, 15) == first[5..]);

    driver.send([Command::Open("lab".to_owned())]);
    assert!(driver.notice().contains("only on the CPU"));
    assert_eq!(driver.status.scene.name, "gas");
}

#[test]
fn what_the_user_did_is_replayed_too() {
    let mut driver = Driver::open("demo");
    let mut first = Vec::new();
    for command in [
        Command::Add([500.0, 200.0]),
        gravity(0.2),
        Command::Resize([600.0, 400.0]),
        Command::SetRules(Rules::Classic),
        Command::ClearAdded,
    ] {
        first.extend(trace(&mut driver, 25));
        driver.send([command]);
        *first.last_mut().unwrap() = driver.bodies();
    }
    driver.send([Command::Seek(0)]);
    assert_eq!(driver.status.laws.gravity[1], 0.0);
    assert!(trace(&mut driver, 125) == first);
}

#[test]
fn an_edit_in_the_past_discards_the_future() {
    let mut driver = open_with("demo", 3);
    driver.run(100);
    driver.send([
        Command::Add([500.0, 200.0]),
        Command::Resize([900.0, 500.0]),
    ]);
    driver.run(100);
    driver.send([Command::Seek(50)]);
    assert_eq!(driver.status.timeline, Some(0..=200));
    driver.send([gravity(0.1)]);
    assert_eq!(driver.status.timeline, Some(0..=50));
    assert_eq!(driver.frame.world, [900.0, 500.0]);
    driver.run(100);
    let bodies = driver.bodies();
    assert_eq!(bodies.len(), 3);
    driver.send([Command::Seek(10), Command::Start, Command::Seek(150)]);
    assert_eq!(driver.bodies(), bodies);
}

#[test]
fn checkpoints_stay_within_the_budget() {
    let scene = open_with("gas", 500).session.scene().clone();
    let simulation = Simulation::new(scene, &Backend::Cpu).unwrap();
    let budget = 4 * simulation.fork_bytes();
    let mut timeline = Timeline::new(simulation, budget);
    timeline.set_on_show(true);
    for _ in 0..600 {
        timeline.advance(None).unwrap();
        assert!(timeline.checkpoint_bytes() <= budget);
    }
    let range = timeline.range().unwrap();
    assert!((600 - 3 * 60..600).contains(range.start()), "{range:?}");
    timeline.seek(0, None).unwrap();
    assert_eq!(timeline.simulation().tick(), *range.start());
}

#[test]
fn a_scene_larger_than_the_budget_has_no_timeline() {
    let scene = Driver::open("demo").session.scene().clone();
    let mut timeline = Timeline::new(Simulation::new(scene, &Backend::Cpu).unwrap(), 1);
    timeline.advance(None).unwrap();
    timeline.seek(0, None).unwrap();
    assert_eq!((timeline.range(), timeline.simulation().tick()), (None, 1));
}

#[test]
fn only_the_last_ten_minutes_are_kept() {
    let mut driver = Driver::open("drift");
    driver.run(50_000);
    // Checkpoints are a minute apart while the timeline is hidden.
    let kept = 50_000 - driver.status.timeline.unwrap().start();
    assert!((32_400..=39_600).contains(&kept), "{kept}");
}

#[test]
fn a_large_scene_is_not_copied_while_the_workbench_is_closed() {
    let mut driver = open_with("gas", 3_000);
    driver.run(1);
    assert!(driver.session.timeline.checkpoint_bytes() > 0);
    driver.send([Command::Show(Overlays::default())]);
    driver.run(2);
    assert_eq!(driver.session.timeline.checkpoint_bytes(), 0);
    assert_eq!(driver.status.measurements.samples.len(), 0);
}
