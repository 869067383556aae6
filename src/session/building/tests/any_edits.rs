//! Any edits can be undone and redone, and what they build opens as it was.

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::scene::Overrides;
use crate::scene::testing::cases;

const BUSY: &str = "world = [400, 300]\ngravity = 0.1\nrestitution = 0.7\nfriction = 0.3
ball = [{ position = [50, 50], trail = 5 }, { position = [150, 50], spin = 3 }]
[[crowd]]\ncount = 20\nradius = [4, 6]\nregion = [0, 0.3, 0.5, 0.8]
[[obstacle]]\npoints = [[100, 250], [300, 200]]\nturn = { speed = 1 }
[[source]]\nposition = [350, 50]\nrate = 0.3\nradius = 5\ncount = 9
[[drain]]\nrect = [300, 280, 400, 300]
[[gauge]]\nrect = [10, 10, 200, 100]";
const AUTO: &str = "world = \"auto\"\n[[crowd]]\ncount = 30\nradius = 9\ncover = 0.1";

fn point() -> impl Strategy<Value = [f64; 2]> {
    // The round ones are where the scenes have things to grab.
    let coordinate = || prop_oneof![-20.0..420.0, (0..=8).prop_map(|n| 50.0 * f64::from(n))];
    [coordinate(), coordinate()]
}

fn edit() -> impl Strategy<Value = Vec<Command>> {
    use Tool::*;
    let tools = &[
        Select, Select, Select, Select, Erase, Erase, Ball, Wall, Freehand, Peg, PegGrid, Ring,
        Source, Drain, Gauge,
    ];
    let target = (select(&Kind::ALL), 0..3usize).prop_map(|(kind, index)| part(kind, index));
    let values = vec![
        (WORLD, "world", json!([300, 260])),
        (WORLD, "world", json!("auto")),
        (WORLD, "gravity", json!([0.1, -0.1])),
        (WORLD, "rules", json!("classic")),
        (WORLD, "rules", json!("physical")),
        (WORLD, "phase", json!(7)),
        (WORLD, "seed", json!(u64::MAX)),
        (WORLD, "follow_window", json!(true)),
        (WORLD, "text", json!({ "message": "a \"b\"" })),
        (part(Kind::Ball, 0), "mass", json!(3)),
        (part(Kind::Ball, 1), "radius", json!(30)),
        (part(Kind::Ball, 1), "radius", json!(-1)),
        (part(Kind::Ball, 0), "color_cycle", json!({ "to": "red" })),
        (part(Kind::Crowd, 0), "count", json!(11)),
        (part(Kind::Crowd, 0), "count", json!(200_000_000)),
        (part(Kind::Crowd, 0), "cover", json!(0.05)),
        (part(Kind::Crowd, 0), "cover", Value::Null),
        (part(Kind::Source, 0), "count", json!(2)),
        (
            part(Kind::Obstacle, 0),
            "slide",
            json!({ "by": [30, 0], "ticks": 20 }),
        ),
    ];
    let plain = vec![
        Build::SelectAll,
        Build::Delete,
        Build::Duplicate([20.0; 2]),
        Build::Nudge([3.0, -2.0]),
        Build::Undo,
        Build::Redo,
        Build::Cancel,
    ];
    let builds = prop_oneof![
        6 => (select(tools), prop::collection::vec(point(), 1..4)).prop_map(|(tool, path)| stroke(tool, &path)),
        1 => point().prop_map(|[x, y]| stroke(Crowd, &[[x, y], [x + 30.0, y + 30.0]])),
        1 => (point(), point()).prop_map(|(at, to)| vec![press(Select, at), Build::Drag(to)]),
        4 => select(values).prop_map(|(target, key, value)| vec![set(target, key, value)]),
        2 => target.prop_map(|target| vec![Build::Select(vec![target])]),
        4 => select(plain).prop_map(|command| vec![command]),
    ];
    let others = vec![
        Command::Toggle,
        Command::Reset,
        Command::StepBack,
        Command::Seek(3),
        Command::HalveCount,
        Command::Add([200.0; 2]),
        Command::ClearAll,
        Command::Resize([500.0, 380.0]),
    ];
    prop_oneof![
        5 => builds.prop_map(|builds| builds.into_iter().map(Command::Build).collect()),
        1 => select(others).prop_map(|command| vec![command]),
    ]
}

fn edits() -> impl Strategy<Value = Vec<(Vec<Command>, u64)>> {
    prop::collection::vec((edit(), prop_oneof![Just(0), 0..6u64]), 1..25)
}

fn check(first: &str, backend: Backend, edits: Vec<(Vec<Command>, u64)>) {
    let scene = Scene::load(first, &Overrides::default()).or_else(|_| Scene::parse(first, "test"));
    let open = |scene| Driver::new(scene).editing(backend.clone());
    let mut driver = open(scene.unwrap());
    let first_file = driver.file();
    for (commands, ticks) in edits {
        commands
            .into_iter()
            .for_each(|command| driver.send([command]));
        driver.run(ticks);
        driver.send([]);
        driver.session.timeline.settled().unwrap();
        assert_eq!(driver.session.count(), driver.bodies().len());
    }
    driver.send([Command::Pause]);
    driver.try_to_build([Build::Select(Vec::new())]);
    let last_file = driver.file();
    Scene::parse(&last_file, "built").unwrap();

    driver.session.building.steps.undone.clear();
    for (command, file) in [(Build::Undo, &first_file), (Build::Redo, &last_file)] {
        let steps = &driver.session.building.steps;
        let count = steps.done.len() + steps.undone.len();
        driver.try_to_build(vec![command; count]);
        assert_eq!(driver.file(), *file, "{}", driver.notice());
    }
    driver.send([Command::Reset]);
    let mut opened = open(Scene::parse(&last_file, "built").unwrap());
    opened.send(driver.session.stage.map(Command::Resize));
    assert_eq!(driver.status.tick, 0, "{}", driver.notice());
    assert!(driver.trace(5) == opened.trace(5));
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn on_the_cpu(first in select(&[BUSY, BUSY, AUTO, "demo", "lab"]), edits in edits()) {
        check(first, Backend::Cpu, edits);
    }
}

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn on_the_gpu(edits in edits()) {
        check(BUSY, Backend::Gpu(crate::device::testing::for_tests()), edits);
    }
}
