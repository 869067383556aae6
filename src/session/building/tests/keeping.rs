//! Saving what was built, and keeping it while it is unsaved.

use tempfile::TempDir;

use super::*;

fn build_a_board(driver: &mut Driver) {
    driver.send([Command::New]);
    driver.build([set(WORLD, "gravity", json!(0.2))]);
    driver.build(stroke(Tool::Crowd, &[[100.0, 10.0], [700.0, 110.0]]));
    driver.run(3);
    driver.build(stroke(Tool::PegGrid, &[[50.0, 200.0], [750.0, 400.0]]));
    driver.build(stroke(Tool::Ball, &[[30.0, 30.0], [66.0, 30.0]]));
    driver.build(stroke(Tool::Gauge, &[[0.0, 420.0], [400.0, 500.0]]));
}

#[test]
fn a_saved_scene_is_short_and_runs_as_the_built_one_does() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("board.toml");
    let mut driver = Driver::open("demo").editing(Backend::Cpu);
    build_a_board(&mut driver);
    driver.send([Command::SaveBuilt(path.clone())]);
    assert!(!driver.status.is_unsaved && driver.status.scene.name == "board");
    assert!(!driver.session.poll() && driver.status.workshop.undo.is_some());
    let text = std::fs::read_to_string(&path).unwrap();
    assert!(
        text.lines().count() < 40 && text.contains("[[crowd]]") && text.contains("repeat"),
        "{text}"
    );
    assert!(text.contains("velocity = [3.0, 0.0]"), "{text}");
    driver.send([Command::Reset]);
    assert!(driver.trace(100) == Driver::open(path.to_str().unwrap()).trace(100));
}

#[test]
fn a_draft_keeps_the_building_through_a_reset() {
    let folder = TempDir::new().unwrap();
    let mut driver = Driver::open("demo").keeping_in(folder.path());
    build_a_board(&mut driver);
    driver.send([Command::Reset]);
    assert!(driver.status.is_unsaved && driver.kept.offer.is_none());
    let mut next = Driver::open("demo").keeping_in(folder.path());
    next.send([Command::Restore(next.kept.offer.clone().unwrap().draft)]);
    assert_eq!(next.file(), driver.file());
}

#[test]
fn balls_added_by_hand_stay_unsaved_until_the_moment_is_saved() {
    let folder = TempDir::new().unwrap();
    let mut driver = Driver::open("demo");
    driver.send([
        Command::Add([500.0, 50.0]),
        Command::SaveBuilt(folder.path().join("a.toml")),
    ]);
    assert!(driver.status.is_unsaved && driver.notice().contains("save the moment"));
    driver.send([Command::Save(folder.path().join("b.toml"))]);
    assert!(!driver.status.is_unsaved);
}
