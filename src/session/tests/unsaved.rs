use std::fs;

use tempfile::TempDir;

use super::*;
use crate::output::drafts::MOST_DRAFTS;

const ADD: Command = Command::Add([500.0, 50.0]);

/// A user's folder of drafts, and the windows that they open one after another.
struct User(TempDir);

impl User {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn starts(&self, scene: &str) -> Driver {
        Driver::open(scene).keeping_in(&self.0.path().join("unsaved"))
    }
}

fn accept_offer(driver: &mut Driver) {
    let offer = driver.kept.offer.clone().expect("nothing is on offer");
    driver.send([Command::Restore(offer.draft)]);
    assert_eq!((driver.notice(), &driver.kept.failure), ("", &None));
}

#[test]
fn playing_and_looking_are_not_work() {
    let user = User::new();
    let mut driver = user.starts("demo");
    driver.send([Command::Resize([900.0, 500.0]), Command::Select(Some(0))]);
    driver.run(10);
    driver.send([Command::ClearAdded, Command::DoubleCount, Command::Reset]);
    assert!(!driver.status.is_unsaved);
    assert_eq!(fs::read_dir(&user.0).unwrap().count(), 0);
}

#[test]
fn work_is_offered_at_each_start_until_it_is_saved() {
    let user = User::new();
    let mut first = user.starts("demo");
    first.run(7);
    first.send([ADD, gravity(0.5)]);
    for _ in 0..2 {
        let mut next = user.starts("gas");
        accept_offer(&mut next);
        assert_eq!(
            (next.bodies(), next.status.laws.gravity[1]),
            (first.bodies(), 0.5)
        );
        assert!(next.status.is_unsaved && next.status.scene.name == "demo");
        assert_eq!(next.kept, Kept::default());
        // A reset goes back to the restored balls, which are still in no file.
        next.send([Command::Reset]);
        next.send([Command::DismissOffer]);
        fs::remove_dir_all(user.0.path().join("unsaved/older")).unwrap();
    }
    let mut last = user.starts("demo");
    accept_offer(&mut last);
    last.send([Command::Save(user.0.path().join("mine.toml"))]);
    assert!(!last.status.is_unsaved);
    assert_eq!(user.starts("demo").kept, Kept::default());
}

#[test]
fn whatever_replaces_the_balls_offers_them_back() {
    for (command, is_offered_at_next_start) in [
        (Command::Open("gas".into()), true),
        (Command::Reset, false),
        (Command::HalveCount, false),
    ] {
        let user = User::new();
        let mut driver = user.starts("demo");
        driver.send([ADD]);
        driver.run(5);
        let before = driver.bodies();
        driver.send([command.clone()]);
        assert!(!driver.status.is_unsaved, "{command:?}");
        let next = user.starts("demo").kept;
        assert_eq!(next.offer.is_some(), is_offered_at_next_start);
        accept_offer(&mut driver);
        assert_eq!(driver.bodies(), before, "{command:?}");
    }
}

#[test]
fn clearing_and_a_reload_offer_the_balls_back_too() {
    let user = User::new();
    let path = user.0.path().join("mine.toml");
    fs::write(&path, "world = [600, 100]").unwrap();
    let mut driver = user.starts(path.to_str().unwrap());
    driver.send([ADD]);
    fs::write(&path, "world = [600, 100.5]").unwrap();
    assert!(driver.session.poll());
    driver.publish();
    for command in [Command::ClearAll, Command::Pause] {
        assert_eq!(driver.status.count, 0);
        accept_offer(&mut driver);
        assert_eq!(driver.bodies()[0].position, [500.0, 50.0]);
        driver.send([command]);
    }
}

#[test]
fn dismissed_work_is_listed_but_not_offered_again() {
    let user = User::new();
    (0..2).for_each(|_| user.starts("demo").send([ADD]));
    user.starts("demo").send([Command::DismissOffer]);
    let kept = user.starts("demo").kept;
    assert_eq!((kept.offer, kept.drafts.len()), (None, 2));
}

#[test]
fn resets_push_out_only_each_other_and_no_file_of_the_users() {
    let user = User::new();
    user.starts("lab").send([ADD]);
    let stray = user.0.path().join("unsaved/notes.v2.toml");
    fs::write(&stray, "").unwrap();
    let mut driver = user.starts("demo");
    (0..MOST_DRAFTS + 3).for_each(|_| driver.send([ADD, Command::Reset]));
    let kept = user.starts("demo").kept;
    assert_eq!(kept.drafts.len(), MOST_DRAFTS + 1);
    assert!(kept.offer.unwrap().draft.scene == "lab" && stray.exists());
}

#[test]
fn two_windows_never_share_a_draft() {
    let user = User::new();
    let mut first = user.starts("demo");
    first.send([ADD]);
    let mut second = user.starts("demo");
    accept_offer(&mut second);
    first.send([ADD]);
    second.send([ADD, ADD]);
    let drafts = user.starts("demo").kept.drafts.into_iter();
    let counts = drafts.map(|draft| Driver::open(draft.path.to_str().unwrap()).status.count);
    assert_eq!(Vec::from_iter(counts), [6, 5]);
}

#[test]
fn a_large_crowd_is_kept_as_its_recipe_with_the_added_balls_and_the_laws() {
    for scene in ["gas", "pile", "mixing"] {
        let user = User::new();
        let mut driver = user.starts(scene);
        let add = Command::Add([9.0, 9.0]);
        driver.send([Command::SetCount(50_000), add, gravity(0.5)]);
        let mut next = user.starts("demo");
        assert!(next.kept.drafts[0].path.metadata().unwrap().len() < 2000);
        accept_offer(&mut next);
        assert_eq!(
            (next.status.count, next.status.laws.gravity[1]),
            (50_001, 0.5)
        );
        assert_eq!(next.bodies()[0], driver.bodies()[50_000], "{scene}");
        let looks = |driver: &Driver| {
            let crowds = driver.session.scene().crowds.iter();
            Vec::from_iter(
                crowds.map(|it| (it.radius, it.region, it.rms_speed(), it.colors.clone())),
            )
        };
        assert_eq!(looks(&next), looks(&driver), "{scene}");
    }
}

#[test]
fn a_failure_to_keep_work_is_known_until_it_is_saved() {
    let user = User::new();
    fs::write(
        user.0.path().join("unsaved"),
        "a file in the folder's place",
    )
    .unwrap();
    let mut driver = user.starts("demo");
    driver.send([ADD]);
    assert!(driver.kept.failure.as_ref().unwrap().contains("unsaved"));
    driver.send([Command::Save(user.0.path().join("mine.toml"))]);
    assert_eq!(driver.kept.failure, None);
}
