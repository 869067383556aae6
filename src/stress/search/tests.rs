use std::time::Duration;

use super::*;
use crate::stress::Loop;
use crate::stress::outcome::Limit;
use crate::stress::testing::{Machine, PASS_MS, RULE, costs, limits, run, unlimited};

/// The cost on a machine that just holds `limit` balls.
fn linear(balls: usize, limit: usize) -> f64 {
    PASS_MS * balls as f64 / limit as f64
}

fn contains(outcome: &Outcome, limit: f64) -> bool {
    let [low, high] = outcome.max_balls_range;
    (low as f64..=high as f64).contains(&limit)
}

/// High over low.
fn width(outcome: &Outcome) -> f64 {
    let [low, high] = outcome.max_balls_range;
    high as f64 / low as f64
}

#[track_caller]
fn assert_found(outcome: &Outcome, limit: usize) {
    let is_close = (limit * 96 / 100..=limit).contains(&outcome.max_balls);
    assert!(
        is_close && contains(outcome, limit as f64),
        "{limit}: {outcome}"
    );
}

/// Searches on `count` machines, and returns the share of the ranges that hold the true limit.
/// `--nocapture` shows the figures that docs/stress.md quotes.
fn survey(name: &str, count: u64, machine: impl Fn(f64) -> Machine) -> (f64, Vec<Outcome>) {
    let (mut hits, mut outcomes) = (0, Vec::new());
    for (limit, seed) in limits(count) {
        let (outcome, seconds) = machine(limit).search(seed);
        assert!(seconds < 90.0, "{seconds} s: {outcome}");
        assert!(contains(&outcome, outcome.max_balls as f64), "{outcome}");
        assert_eq!(outcome.pass_fps, 64.8);
        hits += u32::from(contains(&outcome, limit));
        outcomes.push(outcome);
    }
    let mut widths = Vec::from_iter(outcomes.iter().map(width));
    widths.sort_by(f64::total_cmp);
    let (median, widest) = (widths[widths.len() / 2], widths[widths.len() - 1]);
    println!("{name}: {hits} of {count} hold the limit; high/low {median:.3}, at most {widest:.3}");
    (f64::from(hits) / count as f64, outcomes)
}

#[test]
fn on_a_steady_machine_the_range_is_within_five_percent() {
    let (share, outcomes) = survey("steady", 200, Machine::steady);
    assert_eq!(share, 1.0);
    for outcome in outcomes {
        assert!(width(&outcome) <= 1.05, "{outcome}");
        assert_eq!((outcome.limited_by, outcome.caveat), (Limit::Physics, None));
    }
}

#[test]
fn with_noise_and_drift_the_range_holds_the_limit_nine_times_in_ten() {
    let (share, outcomes) = survey("noisy", 200, Machine::noisy);
    assert!(share >= 0.9, "{share}");
    // A range could hold the limit merely by being wide.
    let useful = outcomes.iter().filter(|outcome| width(outcome) <= 1.6);
    assert!(useful.count() >= 150);
}

#[test]
fn on_a_noisy_machine_the_answer_errs_low() {
    let is_safe = |&(limit, seed): &(f64, u64)| {
        Machine::noisy(limit).search(seed).0.max_balls as f64 <= limit
    };
    // An answer that aimed at the limit would be over it half the time.
    assert!(limits(100).filter(is_safe).count() >= 80);
}

#[test]
fn with_twice_the_drift_the_range_still_holds_the_limit() {
    let machine = |limit| Machine {
        drift: 0.2,
        ..Machine::noisy(limit)
    };
    let (share, _) = survey("noisy, twice the drift", 200, machine);
    assert!(share >= 0.9, "{share}");
}

#[test]
fn stalls_do_not_pass_for_a_limit() {
    let machine = |limit| Machine {
        spikes: 0.1,
        noise: 0.02,
        ..Machine::steady(limit)
    };
    let (share, _) = survey("spikes", 100, machine);
    assert!(share >= 0.9, "{share}");
}

#[test]
fn where_most_of_the_cost_is_fixed_it_says_so() {
    let machine = |limit| Machine {
        fixed: 0.85,
        noise: 0.05,
        drift: 0.02,
        ..Machine::steady(limit)
    };
    let (share, outcomes) = survey("fixed cost", 100, machine);
    assert!(share >= 0.9, "{share}");
    for outcome in outcomes {
        let caveat = outcome.caveat.clone().unwrap_or_default();
        assert!(caveat.contains("hardly depends"), "{outcome}");
    }
}

#[test]
fn a_machine_that_is_too_unsteady_gets_a_range_in_place_of_a_number() {
    let machine = Machine {
        noise: 0.6,
        ..Machine::steady(50_000.0)
    };
    let (outcome, _) = machine.search(1);
    let [low, high] = outcome.max_balls_range.map(grouped);
    let summary = outcome.summary();
    assert_eq!(summary[0], format!("{low} to {high} balls hold 60 FPS."));
    assert!(summary[2].contains("too unsteady"), "{outcome}");
}

#[test]
fn a_machine_that_slows_down_gets_a_range_that_spans_the_change() {
    // From 110,000 to 70,000 in 80 s, so it holds 90,000 half-way.
    let limit = |now: f64| (110_000.0 - 500.0 * now) as usize;
    let (outcome, _) = run(unlimited(), |balls, _, now| {
        costs(linear(balls, limit(now)), 0.0)
    });
    assert!(contains(&outcome, 90_000.0), "{outcome}");
    assert!(width(&outcome) > 1.1, "{outcome}");
}

#[test]
fn counts_near_the_limit_take_turns_and_are_repeated() {
    let (outcome, _) = Machine::noisy(50_000.0).search(3);
    let counts = Vec::from_iter(outcome.steps.iter().map(|step| step.balls));
    let last = &counts[counts.len() - 16..];
    let rises = Vec::from_iter(last.chunks(2).map(|pair| pair[0] < pair[1]));
    assert!(rises.array_windows().all(|[a, b]| a != b), "{last:?}");
    assert!((1..16).any(|index| last[..index].contains(&last[index])));
}

#[test]
fn it_finds_any_limit_from_any_start() {
    for limit in [1, 3, 70, 999, 3_500, 1_234_567, 45_000_000] {
        for first in [None, Some(1), Some(100_000)] {
            let search = Search::new(RULE, first, 1 << 30);
            let (outcome, _) = run(search, |balls, _, _| {
                costs(linear(balls, limit) * 0.9999, 0.0)
            });
            assert_found(&outcome, limit);
            assert_eq!(outcome.caveat, None, "{outcome}");
        }
    }
}

#[test]
fn the_larger_cost_is_named_as_the_limit() {
    let (outcome, _) = run(unlimited(), |balls, _, _| {
        costs(0.3 * linear(balls, 50_001), 0.7 * linear(balls, 50_001))
    });
    assert_found(&outcome, 50_001);
    assert_eq!(outcome.limited_by, Limit::Drawing);
}

#[test]
fn the_slow_start_of_each_count_is_not_measured() {
    let (outcome, _) = run(unlimited(), |balls, tick, _| {
        costs(linear(balls, 50_001), if tick < 2 { 900.0 } else { 0.0 })
    });
    assert_found(&outcome, 50_001);
}

#[test]
fn a_count_that_fails_through_a_stall_does_not_end_the_climb() {
    let (outcome, _) = run(unlimited(), |balls, _, _| {
        let stall = if balls == 8000 { 50.0 } else { 0.0 };
        costs(linear(balls, 500_001), stall)
    });
    assert_found(&outcome, 500_001);
}

#[test]
fn a_count_that_stutters_does_not_hold_whatever_its_mean() {
    // Every 20th frame costs ten times the others, and takes two frames of 60 FPS at 30,001 balls.
    // The mean is then under 5 ms.
    let (outcome, _) = run(unlimited(), |balls, tick, _| {
        let slow = 2e3 / 60.0 * balls as f64 / 30_001.0;
        costs(if tick % 20 == 0 { slow } else { slow / 10.0 }, 0.0)
    });
    assert_found(&outcome, 30_001);
    assert!(outcome.reason.contains("slowest 1%"), "{outcome}");
    assert!(outcome.to_string().contains("stuttered"));
}

#[test]
fn a_pile_is_judged_by_a_landing_that_comes_late() {
    let (outcome, _) = run(unlimited(), |balls, tick, _| {
        let share = if (500..700).contains(&tick) { 1.0 } else { 0.2 };
        Some(Observation {
            ticks_to_follow: 900,
            ..costs(share * linear(balls, 50_001), 0.0)?
        })
    });
    assert_found(&outcome, 50_001);
    assert!(outcome.steps.iter().all(|s| !s.held || s.ticks >= 900));
}

#[test]
fn a_scene_that_gets_dearer_is_judged_once_it_has() {
    let (outcome, _) = run(unlimited(), |balls, tick, _| {
        let grown = f64::min(tick as f64 / 240.0, 1.0);
        costs((0.2 + 0.8 * grown) * linear(balls, 50_001), 0.0)
    });
    assert_found(&outcome, 50_001);
}

#[test]
fn a_count_at_which_the_solver_warns_even_once_does_not_hold() {
    let (outcome, _) = run(unlimited(), |balls, tick, _| {
        Some(Observation {
            warning: (balls > 12_345 && tick == 5).then_some("Too heavy."),
            ..costs(linear(balls, 500_000), 0.0)?
        })
    });
    assert_found(&outcome, 12_345);
    assert_eq!(outcome.limited_by, Limit::Physics);
    assert!(outcome.reason.ends_with("the solver warned: Too heavy"));
}

#[test]
fn it_stops_at_the_most_balls_allowed() {
    let rule = Rule {
        run: Loop::Solver,
        ..RULE
    };
    let (outcome, _) = run(Search::new(rule, None, 5_500), |_, _, _| costs(1.0, 0.0));
    assert_eq!(outcome.max_balls_range, [5_500; 2]);
    assert_eq!(outcome.limited_by, Limit::Memory);
    assert!(outcome.summary()[0].starts_with("5,500 balls hold"));
    assert!(outcome.steps.iter().all(|step| step.draw_ms.is_none()));
}

#[test]
fn a_refused_count_is_a_memory_limit() {
    for room in [0, 1, 23, 21_500] {
        let (outcome, _) = run(unlimited(), |balls, _, _| {
            costs(1.0, 1.0).filter(|_| balls <= room)
        });
        assert_found(&outcome, room);
        assert_eq!(
            (outcome.limited_by, &*outcome.reason),
            (Limit::Memory, "out of memory")
        );
    }
}

#[test]
fn a_limit_just_under_what_memory_allows_is_one_of_speed() {
    let (outcome, _) = run(unlimited(), |balls, _, _| {
        costs(linear(balls, 19_001), 0.0).filter(|_| balls <= 21_500)
    });
    assert_found(&outcome, 19_001);
    assert_eq!(outcome.limited_by, Limit::Physics);
}

#[test]
fn where_no_count_holds_it_offers_a_rate_that_does() {
    let frame = |balls, _, _| costs(balls as f64 * 1e-5, 30.0);
    let (outcome, _) = run(unlimited(), frame);
    assert_eq!(outcome.max_balls_range, [0, 0]);
    assert_eq!(
        (outcome.limited_by, outcome.steps.len()),
        (Limit::Drawing, 4)
    );
    // 33.3 frames a second are 108% of 30.9.
    assert_eq!(outcome.holds_fps, Some(30.0));
    let advice = outcome.advice().unwrap();
    assert!(advice.contains("`--fps 20`") && advice.contains("`--no-draw`"));

    let rule = Rule {
        target_fps: outcome.suggested_fps.unwrap(),
        ..RULE
    };
    let (outcome, _) = run(Search::new(rule, None, 1 << 30), frame);
    // A frame may take 1000 / 21.6 = 46.296 ms, which leaves 16.296 for the balls.
    assert_found(&outcome, 1_629_629);
}

#[test]
fn in_a_window_the_ticks_must_keep_up_as_well_as_the_frames() {
    let rule = Rule {
        run: Loop::Window,
        ..RULE
    };
    let mut search = Search::new(rule, None, 1 << 30);
    let (mut now, mut ticks) = (Duration::ZERO, 0.0);
    while let Some(balls) = search.wanted() {
        now += Duration::from_secs_f64(1.0 / 59.94);
        ticks += (200_000.0 / balls as f64).min(1.0);
        search.observe(Observation {
            now,
            ticks: ticks as u64,
            tick_ms: 1e3 / 60.0 * balls as f64 / 200_000.0,
            // Waiting for the display can make drawing look the dearer of the two.
            draw_ms: 30.0,
            ..Observation::default()
        });
    }
    let outcome = search.outcome();
    // 96% of the ticks are done at 208,000 balls, give or take one tick in 60.
    assert!(
        (200_000..=212_000).contains(&outcome.max_balls),
        "{outcome}"
    );
    assert_eq!((outcome.limited_by, outcome.caveat), (Limit::Physics, None));
}
