use super::*;
use crate::scene::Rules;

#[test]
fn reset_restores_the_balls_keeps_the_laws_and_pauses() {
    let mut driver = Driver::open("demo");
    let start = driver.bodies();
    driver.send([Command::Start, gravity(0.3), Command::Add([500.0, 50.0])]);
    driver.run(40);
    driver.send([Command::Reset]);
    assert_eq!(driver.bodies(), start);
    assert!(!driver.status.running);
    assert_eq!((driver.status.tick, driver.status.added), (0, 0));
    assert_eq!(driver.status.laws.gravity, [0.0, 0.3]);
}

#[test]
fn the_lab_takes_twenty_balls_and_reports_the_next() {
    let mut driver = Driver::open("lab");
    for index in 0..17 {
        driver.send(click([40.0 + 40.0 * f64::from(index), 420.0]));
    }
    assert_eq!((driver.status.count, driver.notice()), (20, ""));
    driver.send(click([600.0, 50.0]));
    assert_eq!(driver.status.count, 20);
    assert!(driver.notice().contains("20"), "{}", driver.notice());
}

#[test]
fn a_click_outside_the_world_adds_nothing() {
    let mut driver = Driver::open("demo");
    driver.send(click([-40.0, 100.0]));
    assert_eq!(driver.status.count, 3);
}

#[test]
fn balls_added_after_clearing_all_count_as_added() {
    let mut driver = Driver::open("demo");
    driver.send([Command::ClearAll, Command::Add([50.0, 50.0])]);
    assert_eq!((driver.status.count, driver.status.added), (1, 1));
    driver.send([Command::ClearAdded]);
    assert_eq!(driver.status.count, 0);
}

#[test]
fn the_world_follows_the_window_and_hides_no_ball() {
    let mut driver = Driver::open("lab");
    driver.run(150);
    driver.send([Command::Resize([500.0, 400.0])]);
    assert_eq!(driver.frame.world, [500.0, 400.0]);
    for body in driver.bodies() {
        assert!(body.position[0] <= 485.0 && body.position[1] <= 385.0);
    }
    driver.send([Command::Reset]);
    assert_eq!(driver.frame.world, [500.0, 400.0]);
    // Below the least height of 340, the world keeps the stage's shape and the view scales.
    driver.send([Command::Resize([340.0, 170.0])]);
    assert_eq!(driver.frame.world, [680.0, 340.0]);
}

#[test]
fn a_new_count_keeps_the_laws_and_keeps_running() {
    let mut driver = Driver::open("gas");
    driver.send([Command::SetCount(100), Command::Start, gravity(0.01)]);
    driver.send([Command::DoubleCount]);
    assert_eq!((driver.status.count, driver.status.running), (200, true));
    assert_eq!(driver.status.laws.gravity[1], 0.01);
}

#[test]
fn a_refused_command_changes_nothing_and_says_why() {
    let mut driver = Driver::open("gas");
    let before = driver.bodies();
    driver.send([Command::SetRules(Rules::Classic)]);
    assert!(
        driver.notice().contains("every pair"),
        "{}",
        driver.notice()
    );
    driver.send([Command::SetCount(usize::MAX)]);
    assert!(driver.notice().contains("too many"), "{}", driver.notice());
    assert_eq!(driver.status.rules, Rules::Physical);
    assert_eq!(driver.bodies(), before);
}

#[test]
fn only_the_last_of_a_sliders_values_is_carried_out() {
    let mut driver = Driver::open("demo");
    driver.send([usize::MAX, 6].map(Command::SetCount));
    assert_eq!(
        (driver.status.count, driver.status.commands_handled),
        (6, 2)
    );
    assert_eq!(driver.session.notices_given, 0);
}

fn carry_first_ball(driver: &mut Driver, to: [f64; 2]) {
    let at = driver.bodies()[0].position;
    driver.send([
        Command::Press { at, slack: 0.0 },
        Command::Drag { to, reach: 1.0 },
    ]);
}

#[test]
fn a_carried_ball_stays_in_the_hand_and_leaves_with_the_throw() {
    let mut driver = Driver::open("demo");
    driver.send([Command::Start]);
    carry_first_ball(&mut driver, [120.0, 60.0]);
    driver.run(5);
    assert_eq!(driver.bodies()[0].position, [120.0, 60.0]);
    driver.send([Command::Release([4.0, -1.0])]);
    driver.run(10);
    assert_eq!(driver.bodies()[0].position, [160.0, 50.0]);
}

#[test]
fn a_ball_put_down_while_paused_stays_inside_and_keeps_its_velocity() {
    let mut driver = Driver::open("demo");
    carry_first_ball(&mut driver, [-500.0, 200.0]);
    driver.send([Command::Release([0.0; 2])]);
    let body = driver.bodies()[0];
    assert_eq!((body.position, body.velocity), ([15.0, 200.0], [3.0, 2.0]));
}

#[test]
fn stirring_moves_only_the_balls_within_reach() {
    let mut driver = Driver::parse(
        "world = [400, 200]\n[[ball]]\nposition = [100, 100]\n[[ball]]\nposition = [300, 100]",
    );
    let (at, to) = ([60.0, 100.0], [64.0, 100.0]);
    driver.send([
        Command::Start,
        Command::Press { at, slack: 1.0 },
        Command::Drag { to, reach: 50.0 },
    ]);
    driver.run(1);
    let velocities: Vec<_> = driver.bodies().iter().map(|body| body.velocity).collect();
    assert_eq!(velocities, [[4.0, 0.0], [0.0, 0.0]]);
}
