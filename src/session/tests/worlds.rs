//! A session in which balls come and go.

use super::*;
use crate::scene::Rules;
use crate::simulation::Totals;
use crate::solver::Hit;

/// Ball n enters at x = 10 at the end of tick 2n + 1, moves 5 px a tick, and is drained in tick
/// 2n + 20. Ball n + 10 takes its slot in the next tick.
const STREAM: &str = "world = [200, 100]
[[source]]\nposition = [10, 50]\nvelocity = [5, 0]\nrate = 0.5\nradius = 2
[[drain]]\nrect = [102, 0, 200, 100]\n";

fn stream_at(tick: u64) -> Driver {
    let mut driver = Driver::parse(STREAM);
    driver.send([show_timeline()]);
    driver.run(tick);
    driver
}

fn selected(driver: &Driver) -> Option<usize> {
    (driver.status.selection.as_ref()).map(|selection| selection.mark.id)
}

fn measure(driver: &mut Driver) -> Totals {
    driver.send([Command::Show(Overlays {
        measurements: true,
        ..Overlays::default()
    })]);
    driver.status.measurements.latest.clone().unwrap().totals
}

#[test]
fn the_selection_shows_the_id_and_ends_with_its_ball() {
    let mut driver = stream_at(50);
    assert_eq!((driver.status.count, driver.status.starting_count), (9, 0));
    // Ball 17 entered in tick 35, so it is at 10 + 5 · 15.
    driver.send(click([85.0, 50.0]));
    driver.run(3);
    assert_eq!(selected(&driver), Some(17));
    let mark = driver.status.selection.as_ref().unwrap().mark;
    assert_eq!(mark.motion.current, [100.0, 50.0]);
    driver.run(2);
    assert_eq!((selected(&driver), driver.notice()), (None, ""));
}

#[test]
fn next_and_previous_go_round_the_ids_in_use() {
    let mut driver = stream_at(50);
    for (command, id) in [
        (Command::SelectNext, 16),
        (Command::SelectPrevious, 24),
        (Command::SelectPrevious, 23),
        (Command::SelectNext, 24),
        (Command::SelectNext, 16),
    ] {
        driver.send([command]);
        assert_eq!(selected(&driver), Some(id));
    }
}

#[test]
fn a_hit_names_the_other_ball_by_its_id() {
    let mut driver = stream_at(49);
    // Ball 23 is at x = 20. It is stopped further on, and ball 24 comes from 10 to within 4 px of it.
    let (at, to) = ([20.0, 50.0], [26.0, 50.0]);
    driver.send([Command::Start, Command::Press { at, slack: 0.1 }]);
    driver.send([Command::Drag { to, reach: 1.0 }, Command::Release([0.0; 2])]);
    driver.send([Command::Select(Some(23))]);
    driver.run(3);
    let story = driver.status.selection.unwrap().last_tick.unwrap();
    assert_eq!(story.hits.unwrap(), [Hit::Ball(24)]);
}

#[test]
fn a_ball_that_is_drained_out_of_the_hand_is_not_replaced() {
    let mut driver = stream_at(5);
    let (at, to) = ([30.0, 50.0], [150.0, 20.0]);
    driver.send([Command::Start, Command::Press { at, slack: 0.1 }]);
    driver.send([Command::Drag { to, reach: 1.0 }]);
    driver.run(6);
    driver.send([Command::Release([0.0, 3.0])]);
    assert_eq!((driver.status.count, driver.notice()), (5, ""));
    assert!(driver.bodies().iter().all(|it| it.velocity == [5.0, 0.0]));
}

#[test]
fn rewinding_replays_sources_drains_and_edits() {
    let mut driver = stream_at(70);
    driver.send([Command::Add([40.0, 40.0])]);
    driver.run(5);
    driver.send([Command::ClearAdded]);
    driver.run(30);
    driver.send([Command::SelectPrevious]);
    let expected = (driver.bodies(), selected(&driver));
    driver.send([Command::Seek(3)]);
    assert_eq!((driver.status.count, selected(&driver)), (2, None));
    driver.send([Command::Seek(105), Command::SelectPrevious]);
    assert_eq!((driver.bodies(), selected(&driver)), expected);
    driver.send([Command::Reset]);
    assert_eq!((driver.status.count, driver.frame.age), (0, 0));
}

#[test]
fn energy_takes_in_spin_and_gravity_in_any_direction() {
    for (sideways, distance) in [(0.25, 140.0), (-0.25, 40.0)] {
        let sample = measure(&mut Driver::parse(&format!(
            "world = [200, 100]\ngravity = [{sideways}, 0.5]\n[[ball]]\nposition = [50, 30]
             velocity = [3, 4]\nradius = 10\nmass = 2\nspin = {}",
            0.5_f64.to_degrees()
        )));
        // The inertia is 2 · 10² / 2, and the spin half a radian a tick.
        assert!((sample.energy.kinetic() - (25.0 + 12.5)).abs() < 1e-4);
        assert_eq!(
            sample.energy.potential,
            2.0 * (0.5 * 60.0 + 0.25 * distance)
        );
    }
}

#[test]
fn an_empty_world_measures_zero() {
    let mut driver = stream_at(0);
    let nothing = Totals {
        area: 20_000.0,
        ..Totals::default()
    };
    assert_eq!(measure(&mut driver), nothing);
    assert_eq!(driver.status.measurements.histogram, [0.0; BINS]);
}

#[test]
fn a_new_count_keeps_classic_rules_once_friction_is_off() {
    let mut driver = Driver::parse("world = [300, 300]\nfriction = 0.5\n[[crowd]]\ncount = 4");
    driver.send([Command::SetRules(Rules::Classic)]);
    assert!(driver.notice().contains("`friction`"));
    driver.send([gravity(0.0), Command::SetRules(Rules::Classic)]);
    driver.send([Command::DoubleCount]);
    assert_eq!(
        (driver.status.count, driver.status.rules),
        (8, Rules::Classic)
    );
}
