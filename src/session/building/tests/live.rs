//! Edits to a scene that is under way.

use super::*;
use crate::scene::testing::built_in;

const THREE: &str = "world = [600, 200]
ball = [
  { position = [100, 50], velocity = [1, 0] },
  { position = [100, 100], velocity = [2, 0] },
  { position = [100, 150], velocity = [3, 0] },
]";

fn xs(driver: &Driver) -> Vec<f64> {
    driver
        .bodies()
        .iter()
        .map(|body| body.position[0])
        .collect()
}

#[test]
fn a_typed_value_changes_the_ball_now_and_at_its_start() {
    for backend in backends() {
        let mut driver = Driver::parse(THREE).editing(backend);
        driver.run(10);
        let ball = part(Kind::Ball, 1);
        driver.build([
            set(ball, "mass", json!(8)),
            set(ball, "velocity", json!([-1, 0])),
        ]);
        driver.run(5);
        assert_eq!(xs(&driver), [115.0, 115.0, 145.0]);
        assert_eq!(driver.bodies()[1].mass, 8.0);
        driver.send([Command::Reset]);
        let body = driver.bodies()[1];
        assert_eq!(
            (body.position, body.velocity, body.mass),
            ([100.0; 2], [-1.0, 0.0], 8.0)
        );
    }
}

#[test]
fn a_deleted_ball_comes_back_where_it_was_and_the_others_keep_their_ids() {
    for backend in backends() {
        let mut driver = Driver::parse(THREE).editing(backend);
        driver.run(10);
        driver.build(stroke(Tool::Erase, &[[120.0, 100.0]]));
        driver.send([Command::Select(Some(2))]);
        assert_eq!(
            driver.status.selection.as_ref().unwrap().body.position,
            [130.0, 150.0]
        );
        assert_eq!(xs(&driver), [110.0, 130.0]);
        driver.build([Build::Undo]);
        assert_eq!(xs(&driver), [110.0, 130.0, 120.0]);
        driver.build([Build::Redo]);
        driver.send([Command::Reset]);
        assert_eq!(driver.status.count, 2);
    }
}

#[test]
fn a_ball_of_a_crowd_is_edited_alone_until_reset() {
    let mut driver = Driver::new(built_in("gas").with_count(50).unwrap()).editing(Backend::Cpu);
    let (file, before) = (driver.file(), driver.bodies());
    driver.build(stroke(Tool::Select, &[before[7].position]));
    let chosen = driver.status.workshop.selected[0].clone();
    assert_eq!((chosen.mark.unwrap().id, chosen.crowd), (7, Some(0)));
    driver.build([set(chosen.target, "mass", json!(4))]);
    assert_eq!(driver.bodies()[7].mass, 4.0);
    driver.build([Build::Delete]);
    assert_eq!(driver.bodies(), [&before[..7], &before[8..]].concat());
    driver.build([Build::Undo, Build::Undo]);
    assert_eq!((driver.bodies(), driver.file()), (before.clone(), file));
    driver.build([Build::Redo]);
    driver.send([Command::Reset]);
    assert_eq!(
        (driver.bodies(), &driver.status.workshop.undo),
        (before, &None)
    );
}

#[test]
fn a_click_that_adds_a_ball_can_be_undone() {
    let mut driver = Driver::open("lab");
    let before = driver.bodies();
    driver.send([Command::Add([500.0, 50.0]), Command::Add([600.0, 50.0])]);
    let after = driver.bodies();
    driver.build([Build::Undo, Build::Undo]);
    assert_eq!(driver.bodies(), before);
    driver.build([Build::Redo, Build::Redo]);
    assert_eq!((driver.bodies(), driver.status.added), (after, 2));
}

#[test]
fn a_wall_a_crowd_a_source_and_a_drain_act_at_once() {
    for backend in backends() {
        let mut driver = Driver::parse(THREE).editing(backend);
        driver.run(1);
        // The wall is 2 px thick, so the first ball turns at 134, after 34 ticks in all.
        driver.build(stroke(Tool::Wall, &[[150.0, 30.0], [150.0, 70.0]]));
        driver.build(stroke(Tool::Drain, &[[190.0, 140.0], [230.0, 160.0]]));
        driver.run(39);
        let found = xs(&driver);
        assert!(
            found.len() == 2 && (found[0] - 128.0).abs() < 0.01,
            "{found:?}"
        );

        driver.build(stroke(Tool::Crowd, &[[160.0, 70.0], [220.0, 130.0]]));
        let bodies = driver.bodies();
        assert_eq!(bodies.len(), 2 + driver.session.scene().crowds[0].count);
        let gap =
            |body: &Body| (body.position[0] - 180.0).hypot(body.position[1] - 100.0) - body.radius;
        assert!(bodies[2..].iter().all(|body| gap(body) >= 14.999));
        driver.build([Build::Undo]);

        driver.build(stroke(Tool::Source, &[[500.0, 20.0]]));
        driver.run(50);
        driver.send([Command::Pause]);
        assert_eq!((driver.status.tick, driver.status.count), (90, 2 + 5));
    }
}

/// In two dimensions, kT times the free area stays the same in a slow compression.
#[test]
fn a_dragged_wall_heats_a_gas_adiabatically() {
    const GAS: &str = "world = [400, 100]\n[[crowd]]\ncount = 60\nradius = 1\nspeed = 6";
    const PISTON: &str =
        "region = [0, 0, 0.98, 1]\n[[obstacle]]\npoints = [[394, -9], [394, 109]]\nthickness = 0";
    let energy = |driver: &Driver| -> f64 {
        let speeds = driver.bodies().into_iter().flat_map(|body| body.velocity);
        speeds.map(|speed| speed * speed).sum()
    };
    for backend in backends() {
        for (text, wall) in [(GAS.to_owned(), 400.0), (format!("{GAS}\n{PISTON}"), 394.0)] {
            let mut driver = Driver::parse(&text).editing(backend.clone());
            let before = energy(&driver);
            driver.send([Command::Start]);
            driver.build([press(Tool::Select, [wall, 10.0])]);
            for tick in 1..=400 {
                driver.build([Build::Drag([wall * (1.0 - f64::from(tick) / 800.0), 10.0])]);
                driver.run(1);
            }
            driver.build([Build::Release]);
            driver.run(60);
            assert!(xs(&driver).iter().all(|&x| x < wall / 2.0));
            // With few collisions, more of the work stays in the x direction, which takes more of it:
            // 2 if it is all shared, and (4 + 1) / 2 if none is.
            let ratio = energy(&driver) / before;
            assert!(
                (1.9..2.3).contains(&ratio),
                "{ratio} at {wall} on {backend:?}"
            );
            assert_eq!(driver.session.building.steps.done.len(), 1);
        }
    }
}

#[test]
fn an_edit_in_the_past_keeps_what_was_built_later() {
    let mut driver = Driver::parse(THREE).editing(Backend::Cpu);
    driver.run(20);
    driver.build(stroke(Tool::Wall, &[[200.0, 0.0], [200.0, 200.0]]));
    let end = driver.trace(60)[1].clone();
    driver.send([Command::Seek(10)]);
    assert!(driver.frame.fixtures.obstacles.is_empty());
    assert_eq!(driver.trace(70)[1], end);
    driver.send([Command::Seek(10), Command::Add([500.0, 100.0])]);
    assert_eq!(
        (driver.frame.fixtures.obstacles.len(), driver.status.tick),
        (1, 10)
    );
}

#[test]
fn a_value_that_cannot_be_used_changes_nothing_and_says_why() {
    let mut driver = Driver::open("galton").editing(Backend::Cpu);
    driver.build(stroke(Tool::Crowd, &[[5.0, 5.0], [60.0, 60.0]]));
    let file = driver.file();
    for (target, key, value, why) in [
        (part(Kind::Crowd, 0), "count", json!(1e6), "cannot fit"),
        (part(Kind::Source, 0), "rate", json!(-1), "from 0 to 10000"),
        (part(Kind::Source, 0), "color", json!("rde"), "red"),
        (WORLD, "world", json!([20, 20]), "world of 20 by 20"),
        (WORLD, "rules", json!("classic"), "physical"),
    ] {
        driver.try_to_build([set(target, key, value)]);
        let refusal = driver.status.workshop.refusal.clone().unwrap();
        assert!(
            refusal.key == key && refusal.text.contains(why) && !refusal.text.contains("line"),
            "{refusal:?}"
        );
        assert_eq!(driver.file(), file);
    }
}

#[test]
fn no_step_holds_a_copy_of_a_large_crowd() {
    let crowd = built_in("gas").with_count(100_000).unwrap();
    let mut listed = crowd.settings();
    listed.balls = crowd.populate().unwrap().map(Into::into).collect();
    for scene in [crowd, listed] {
        let mut driver = Driver::new(scene).editing(Backend::Cpu);
        driver.run(1);
        let at = driver.bodies()[500].position;
        let path = Vec::from_iter((0..5).map(|step| [at[0] + f64::from(step), at[1]]));
        driver.build(stroke(Tool::Select, &[at]));
        driver.build(stroke(Tool::Select, &path));
        driver.build([Build::Delete]);
        driver.build(stroke(Tool::Peg, &[[500.0; 2]]));
        driver.build([Build::Select(vec![part(Kind::Crowd, 0)]), Build::Delete]);
        let steps = &driver.session.building.steps.done;
        assert!(steps.len() >= 3 && steps.iter().all(|step| step.changes.len() <= 2));
    }
}
