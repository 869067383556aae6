use std::fs;

use super::*;

const ONE_BALL: &str = "world = [300, 200]\n[[ball]]\nposition = [50, 50]\nvelocity = [1, 0]\n";

#[test]
fn a_saved_scene_opens_with_the_same_balls() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["demo", "lab", "gas", "gravity", "square"] {
        let path = folder.path().join(format!("{name} é.toml"));
        let mut driver = Driver::open(name);
        driver.send([Command::SetCount(5), Command::Add([4.0, 4.0])]);
        driver.run(137);
        driver.send([Command::Save(path.clone())]);
        assert!(driver.notice().starts_with("Saved"), "{}", driver.notice());
        let saved = Driver::open(path.to_str().unwrap());
        assert_eq!(saved.bodies(), driver.bodies(), "{name}");
        assert_eq!(saved.frame.looks, driver.frame.looks, "{name}");
        assert_eq!(saved.status.laws, driver.status.laws, "{name}");
    }
}

#[test]
fn an_edited_file_reloads_and_a_broken_one_leaves_the_scene_running() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    fs::write(&path, ONE_BALL).unwrap();
    let mut driver = Driver::open(path.to_str().unwrap());
    driver.send([Command::Start]);
    assert!(!driver.session.poll());

    fs::write(&path, format!("{ONE_BALL}raduis = 4\n")).unwrap();
    assert!(driver.session.poll());
    assert!(!driver.session.poll());
    driver.run(10);
    assert!(driver.notice().contains("raduis"), "{}", driver.notice());
    assert_eq!(driver.bodies()[0].position, [60.0, 50.0]);

    fs::remove_file(&path).unwrap();
    assert!(!driver.session.poll());
    fs::write(&path, format!("{ONE_BALL}radius = 4.5\n")).unwrap();
    assert!(driver.session.poll());
    driver.publish();
    assert!(driver.notice().starts_with("Reloaded"));
    assert_eq!(
        (driver.bodies()[0].radius, driver.status.running),
        (4.5, true)
    );
}

#[test]
fn a_file_that_cannot_be_read_or_written_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("missing").join("scene.toml");
    let mut driver = Driver::open("demo");
    for command in [
        Command::Open(path.to_str().unwrap().to_owned()),
        Command::Save(path.clone()),
    ] {
        driver.send([command]);
        assert!(
            driver.notice().contains("scene.toml"),
            "{}",
            driver.notice()
        );
        assert_eq!(
            driver.status.notice.as_ref().unwrap().kind,
            NoticeKind::Failed
        );
        assert_eq!(driver.status.scene.name, "demo");
    }
}
