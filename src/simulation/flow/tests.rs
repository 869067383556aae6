//! The flow alone, with the test in the place of a solver.

use glam::DVec2;

use super::*;
use crate::simulation::testing::source;

const LAGS: [usize; 2] = [0, 5];

fn setting(sources: &[Source]) -> Setting<'_> {
    Setting {
        sources,
        world: [200.0; 2],
        gravity: [0.0; 2],
        most_balls: usize::MAX,
        most_slots: usize::MAX,
    }
}

fn flow(setting: Setting) -> Flow {
    let fixtures = Fixtures {
        sources: setting.sources.to_vec(),
        ..Fixtures::default()
    };
    Flow::new(Roster::new(0, 0), &fixtures, 7)
}

/// Runs ticks in which `is_blocked` refuses every offer. Returns the age at which each ball entered.
fn entries(setting: Setting, lag: usize, is_blocked: fn(u64) -> bool) -> (Vec<u64>, Flow) {
    let (mut flow, mut entries) = (flow(setting), Vec::new());
    for age in 0..200 {
        let mut slots = Vec::from_iter(flow.offers(age, lag, setting).iter().map(|it| it.0));
        if !is_blocked(age) {
            entries.extend(slots.drain(..).map(|_| age));
        }
        flow.report(slots);
    }
    (entries, flow)
}

#[test]
fn a_blocked_source_waits_loses_nothing_and_does_not_burst() {
    let sources = [Source {
        count: Some(4),
        ..source(0.05)
    }];
    // The ball of age 100 is tried in every tick, or in every sixth where reports are five late.
    for (lag, first) in [(0, 103), (5, 106)] {
        let (entries, flow) = entries(setting(&sources), lag, |age| age < 103);
        assert_eq!(entries, [first, 120, 140, 160]);
        assert_eq!(Vec::from_iter(flow.given()), [4]);
        let roster = flow.roster();
        let ids = Vec::from_iter(roster.occupied().map(|slot| roster.id_in(slot)));
        assert_eq!((ids, roster.slots()), (vec![0, 1, 2, 3], 4));
    }
}

#[test]
fn a_fast_source_resumes_at_its_rate() {
    let sources = [Source {
        width: 100.0,
        count: Some(100),
        ..source(3.0)
    }];
    for lag in LAGS {
        let (entries, _) = entries(setting(&sources), lag, |age| age < 50);
        assert_eq!(entries, Vec::from_iter((0..100).map(|ball| 50 + ball / 3)));
    }
}

#[test]
fn the_run_is_the_same_however_soon_the_reports_come() {
    let sources = [0.3, 2.5].map(|rate| Source {
        position: [50.0 * rate, 100.0],
        width: 50.0,
        count: Some(150),
        ..source(rate)
    });
    let setting = Setting {
        most_balls: 30,
        ..setting(&sources)
    };
    let run = |most_unreported: fn(u64) -> usize| {
        let (mut flow, mut all) = (flow(setting), Vec::new());
        let (mut inside, mut reports) = (Vec::new(), VecDeque::new());
        for age in 0..300 {
            let offers = flow.offers(age, 5, setting);
            // A third of the offers are refused, and the rest are drained after nine ticks.
            let stay = |slot| {
                if (slot as u64 + age).is_multiple_of(3) {
                    0
                } else {
                    9
                }
            };
            inside.extend(offers.iter().map(|&(slot, _)| (slot, age + stay(slot))));
            let gone = inside.extract_if(.., |&mut (_, until)| until == age);
            let mut vacated = Vec::from_iter(gone.map(|(slot, _)| slot));
            vacated.sort_unstable();
            reports.push_back(vacated);
            while reports.len() > most_unreported(age) {
                flow.report(reports.pop_front().unwrap());
            }
            all.push(offers);
        }
        reports.into_iter().for_each(|report| flow.report(report));
        assert!(flow.roster().slots() <= 30);
        assert_eq!(flow.roster().count(), inside.len());
        assert_eq!(flow.given().last(), Some(150));
        let ids = (0..flow.roster().slots()).map(|slot| flow.roster().id_in(slot));
        (all, Vec::from_iter(ids))
    };
    let prompt = run(|_| 0);
    assert_eq!(run(|_| 5), prompt);
    assert_eq!(run(|age| (age % 6) as usize), prompt);
}

#[test]
fn the_offers_of_crossing_sources_never_overlap() {
    let sources = [[5.0, 0.0], [0.0, 5.0], [4.0, 4.0], [5.0, 0.0]].map(|velocity| Source {
        velocity,
        radius: [1.0, 3.0],
        width: 300.0,
        ..source(1_000.0)
    });
    let setting = setting(&sources);
    let offers = flow(setting).offers(0, 0, setting);
    // The first source has the world's height to itself, and that is 33 lanes of 6 px.
    assert!(offers.len() > 33);
    for (index, (slot, Ball { body, .. })) in offers.iter().enumerate() {
        let centre = DVec2::from(body.position);
        assert_eq!(*slot, index);
        assert!((centre - 100.0).abs().max_element() <= 100.0 - body.radius);
        for (_, Ball { body: other, .. }) in &offers[..index] {
            assert!(centre.distance(other.position.into()) > body.radius + other.radius);
        }
    }
}

#[test]
fn an_endless_source_waits_at_the_ball_limit_and_at_the_end_of_memory() {
    let sources = [source(1.0)];
    for (most_balls, most_slots, lacks_memory) in [(12, 99, false), (99, 12, true)] {
        let setting = Setting {
            most_balls,
            most_slots,
            ..setting(&sources)
        };
        for lag in LAGS {
            let (entries, flow) = entries(setting, lag, |_| false);
            assert_eq!((entries.len(), flow.lacks_memory()), (12, lacks_memory));
        }
    }
}

#[test]
fn sources_share_the_room_that_a_limit_leaves() {
    let sources = [50.0, 150.0].map(|y| Source {
        position: [100.0, y],
        ..source(1.0)
    });
    let setting = Setting {
        most_balls: 1,
        ..setting(&sources)
    };
    let mut flow = flow(setting);
    // The one ball enters in an even tick, and is drained in the next.
    for age in 0..800 {
        flow.offers(age, 0, setting);
        flow.report(if age % 2 == 0 { vec![] } else { vec![0] });
    }
    // The deviation of 400 tosses of a coin is 10.
    assert!(flow.given().all(|given| given.abs_diff(200) < 40));
}
