//! The record of a run that the instruments show.

use super::*;
use crate::fixture::Gauge;
use crate::units::System;

const BOX: &str = "world = [120, 60]\npixels_per_metre = 10
[[crowd]]\ncount = 40\nradius = 2\nspeed = 2\n[[gauge]]\nname = 'left'\nrect = [0, 0, 60, 60]";

fn measuring(text: &str) -> Driver {
    let mut driver = Driver::parse(text);
    driver.send([Command::Show(Overlays {
        measurements: true,
        timeline: true,
        ..Overlays::default()
    })]);
    driver
}

fn record(driver: &Driver) -> Vec<Sample> {
    driver.status.measurements.samples.iter().cloned().collect()
}

fn latest(driver: &Driver) -> Sample {
    driver.status.measurements.latest.clone().unwrap()
}

#[test]
fn the_window_has_the_numbers_of_a_plain_run() {
    let mut driver = measuring(BOX);
    driver.send([Command::Start]);
    driver.run(300);
    let scene = Scene::parse(BOX, "test").unwrap();
    let mut plain = Simulation::new(scene, &Backend::Cpu).unwrap();
    plain.weigh_walls(true).unwrap();
    let record = record(&driver);
    assert_eq!(record.len(), 301);
    for sample in &record {
        assert_eq!(sample.totals, plain.take_totals(drop).unwrap());
        plain.step().unwrap();
    }
    // Three seconds are 180 ticks.
    let pressures = record[121..].iter().map(|it| it.totals.pressure.unwrap());
    let mean = pressures.map(|pressure| pressure.mean).sum::<f64>() / 180.0;
    let steady = latest(&driver).steady_pressure.unwrap();
    assert_eq!(steady.ticks, 180);
    assert!((steady.mean / mean - 1.0).abs() < 1e-9);
}

#[test]
fn seeking_keeps_the_record_and_an_edit_ends_it() {
    let mut driver = measuring(BOX);
    driver.run(300);
    let whole = record(&driver);
    for tick in [128, 0, 127, 300, 200] {
        driver.send([Command::Seek(tick)]);
        assert_eq!(record(&driver), whole[..=tick as usize]);
        assert_eq!(latest(&driver), whole[tick as usize]);
    }
    driver.run(20);
    assert_eq!(record(&driver), whole[..=220]);

    driver.send([Command::Seek(128), Command::Heat(4.0)]);
    let heated = latest(&driver).totals.temperature;
    assert!((heated / whole[128].totals.temperature - 4.0).abs() < 1e-5);
    driver.run(10);
    let (record_then, bodies) = (record(&driver), driver.bodies());
    assert_eq!(
        (record_then.len(), &record_then[..128]),
        (139, &whole[..128])
    );
    driver.send([Command::Seek(0), Command::Pause, Command::Seek(300)]);
    assert_eq!((record(&driver), driver.bodies()), (record_then, bodies));

    driver.send([Command::Reset]);
    assert_eq!(record(&driver), whole[..1]);
}

#[test]
fn the_record_holds_ten_minutes_and_a_hand_over_shares_it() {
    let mut driver = measuring("world = [100, 100]\n[[ball]]\nposition = [50, 50]");
    driver.run(40_000);
    let first = driver.status.measurements.samples.clone();
    assert!((36_000..36_200).contains(&first.len()));
    driver.run(1);
    let second = &driver.status.measurements.samples;
    let [old, new] = [&first, second].map(|it| it.get(it.count_before(20_000)).unwrap());
    assert_eq!(old.totals.tick, 20_000);
    assert!(std::ptr::eq(old, new));
}

#[test]
fn a_large_scene_is_sampled_less_often_but_exactly_when_paused() {
    let mut driver = measuring(
        "world = 'auto'\n[[crowd]]\ncount = 30_000\nradius = 1\ncover = 0.3\nspeed = 0.2",
    );
    driver.send([Command::Start]);
    driver.run(7);
    driver.send([Command::Pause]);
    let ticks = record(&driver).into_iter().map(|it| it.totals.tick);
    assert!(ticks.eq([0, 3, 6, 7]));
    assert_eq!(latest(&driver).steady_pressure.unwrap().ticks, 7);
}

#[test]
fn a_gauge_is_found_in_old_samples_by_name_or_by_place() {
    let sample = latest(&measuring(BOX));
    let reading = |name: &str, right| {
        let (name, rect) = (name.to_owned(), [0.0, 0.0, right, 60.0]);
        sample.reading(&Gauge { name, rect })
    };
    assert_eq!(reading("left", 30.0), Some(sample.totals.gauges[0]));
    assert_eq!(reading("renamed", 60.0), Some(sample.totals.gauges[0]));
    assert_eq!(reading("new", 30.0), None);
}

#[test]
fn the_stage_shows_the_gauges_in_the_chosen_units() {
    let mut driver = Driver::parse(BOX);
    driver.send([Command::Start]);
    driver.run(50);
    let inside = driver
        .bodies()
        .into_iter()
        .filter(|it| it.position[0] < 60.0);
    let in_pixels = driver.frame.gauges[0].clone();
    assert_eq!(
        (&*in_pixels.name, in_pixels.count),
        ("left", inside.count())
    );
    driver.send([Command::Show(Overlays {
        system: System::Metric,
        ..Overlays::default()
    })]);
    // One px/tick is 6 m/s.
    let metric = &driver.frame.gauges[0];
    assert_eq!(metric.unit, "J");
    assert!((metric.heat / in_pixels.heat - 36.0).abs() < 1e-4);
}

#[test]
fn the_selected_ball_is_tracked_and_its_last_collision_kept() {
    for rules in ["physical", "classic"] {
        // They meet in tick 3, and not again by tick 8.
        let mut driver = measuring(&format!(
            "rules = '{rules}'\nworld = [400, 100]
            [[ball]]\nposition = [60, 50]\nvelocity = [4, 0]\nmass = 2
            [[ball]]\nposition = [101, 50]\nmass = 2"
        ));
        let collision = |driver: &Driver| driver.status.selection.as_ref()?.last_collision;
        driver.send([Command::Select(Some(1))]);
        driver.run(8);
        let tracked = record(&driver).into_iter().map(|it| it.ball.unwrap());
        let energies = tracked.map(|ball| (ball.id, ball.energy.translation));
        assert!(energies.eq((0..=8).map(|tick| (1, if tick < 3 { 0.0 } else { 16.0 }))));
        let kept = collision(&driver).unwrap();
        let speeds = (kept.balls).map(|it| (it.id, it.before.velocity[0], it.after.velocity[0]));
        assert_eq!((kept.tick, speeds), (3, [(1, 0.0, 4.0), (0, 4.0, 0.0)]));
        for (tick, expected) in [(5, Some(kept)), (2, None), (3, Some(kept))] {
            driver.send([Command::Seek(tick)]);
            assert_eq!(collision(&driver), expected, "{rules} at {tick}");
        }
        driver.send([Command::Select(Some(0))]);
        assert_eq!(collision(&driver), None);
    }
}

#[test]
fn balls_with_no_temperature_cannot_be_heated() {
    let ball = |x| format!("\n[[ball]]\nposition = [{x}, 50]\nvelocity = [0.3, 0]");
    for (balls, reason) in [(ball(50), "two balls"), (ball(50) + &ball(150), "at rest")] {
        let mut driver = Driver::parse(&format!("world = [200, 100]{balls}"));
        driver.send([Command::Heat(2.0)]);
        assert!(driver.notice().contains(reason), "{}", driver.notice());
        assert!(!driver.status.is_unsaved);
    }
}
