use std::time::Duration;

use super::*;

const BUDGET_MS: f64 = 1000.0 / 60.0;

/// Runs a search to its end on a machine whose tick and drawing take `costs(balls, now)`
/// milliseconds in turn, or that refuses the count. Returns the seconds taken too.
fn run(
    mut search: Search,
    mut costs: impl FnMut(usize, Duration) -> Option<[f64; 2]>,
) -> (Outcome, f64) {
    let mut frame = Observation::default();
    while let Some(balls) = search.wanted() {
        let Some([tick_ms, draw_ms]) = costs(balls, frame.now) else {
            search.refuse("out of memory");
            continue;
        };
        frame = Observation {
            now: frame.now + Duration::from_secs_f64((tick_ms + draw_ms) / 1e3),
            balls,
            ticks: frame.ticks + 1,
            tick_ms,
            publish_ms: 0.0,
            draw_ms,
        };
        search.observe(frame);
    }
    (search.outcome(None), frame.now.as_secs_f64())
}

fn unlimited() -> Search {
    Search::flat_out(60.0, 1 << 30, true)
}

/// The cost of a machine on which exactly `capacity` balls fill a frame.
fn linear(balls: usize, capacity: usize) -> f64 {
    BUDGET_MS * balls as f64 / capacity as f64
}

/// 8% to spare and a resolution of 5% leave at least 1 / 1.08 / 1.05 = 88% of the capacity.
fn assert_found(outcome: &Outcome, capacity: usize) {
    let expected = capacity * 88 / 100..=capacity * 93 / 100;
    assert!(
        expected.contains(&outcome.max_balls),
        "{capacity}: {outcome}"
    );
}

#[test]
fn it_finds_the_capacity_of_any_machine_within_a_minute() {
    for capacity in [70, 999, 3_500, 64_000, 1_234_567, 45_000_000] {
        let (outcome, seconds) = run(unlimited(), |balls, _| Some([linear(balls, capacity), 0.0]));
        assert_found(&outcome, capacity);
        assert_eq!(outcome.limited_by, Limit::Physics);
        assert!(seconds < 60.0, "{capacity} took {seconds} s");
    }
}

#[test]
fn the_larger_cost_is_named_as_the_limit() {
    let costs = |balls, _| Some([0.3, 0.7].map(|share| share * linear(balls, 50_000)));
    let (outcome, _) = run(unlimited(), costs);
    assert_found(&outcome, 50_000);
    assert_eq!(outcome.limited_by, Limit::Drawing);
}

#[test]
fn the_slow_start_of_each_count_is_not_measured() {
    let mut previous = 0;
    let (outcome, _) = run(unlimited(), |balls, _| {
        let cold = std::mem::replace(&mut previous, balls) != balls;
        Some([linear(balls, 50_000), if cold { 900.0 } else { 0.0 }])
    });
    assert_found(&outcome, 50_000);
}

#[test]
fn a_count_that_fails_through_a_stall_does_not_end_the_climb() {
    let (outcome, _) = run(unlimited(), |balls, _| {
        Some([
            linear(balls, 500_000),
            if balls == 8000 { 50.0 } else { 0.0 },
        ])
    });
    assert_found(&outcome, 500_000);
}

#[test]
fn a_machine_that_slows_down_gets_its_later_capacity() {
    let (outcome, _) = run(unlimited(), |balls, now| {
        let capacity = if now.as_secs() < 9 { 100_000 } else { 80_000 };
        Some([linear(balls, capacity), 0.0])
    });
    assert_found(&outcome, 80_000);
}

#[test]
fn where_the_cost_is_nearly_flat_half_as_many_again_still_misses_the_target() {
    // 90% of a frame is spent whatever the count, so 8% to spare would leave 26,000 balls.
    let cost = |balls| 0.9 * BUDGET_MS + 0.1 * linear(balls, 100_000);
    let (outcome, seconds) = run(unlimited(), |balls, _| Some([0.0, cost(balls)]));
    assert!((66_667..=100_000).contains(&outcome.max_balls), "{outcome}");
    assert!(seconds < 60.0);
}

#[test]
fn a_scene_that_gets_dearer_is_judged_once_it_has() {
    let (mut count, mut tick) = (0, 0.0);
    let (outcome, seconds) = run(unlimited(), |balls, _| {
        tick = if count == balls { tick + 1.0 } else { 0.0 };
        count = balls;
        let landed = f64::min(tick / 240.0, 1.0);
        Some([(0.2 + 0.8 * landed) * linear(balls, 50_000), 0.0])
    });
    assert_found(&outcome, 50_000);
    assert!(seconds < 60.0);
}

#[test]
fn it_stops_at_the_most_balls_allowed() {
    let search = Search::flat_out(60.0, 5_500, false);
    let (outcome, _) = run(search, |_, _| Some([1.0, 0.0]));
    assert_eq!(
        (outcome.max_balls, outcome.limited_by),
        (5_500, Limit::Memory)
    );
    assert!(outcome.steps.iter().all(|step| step.draw_ms.is_none()));
}

#[test]
fn a_refused_count_is_a_memory_limit() {
    let (outcome, _) = run(unlimited(), |balls, _| {
        (balls <= 21_000).then_some([1.0; 2])
    });
    assert!((16_000..=21_000).contains(&outcome.max_balls), "{outcome}");
    assert_eq!(
        (outcome.limited_by, &*outcome.reason),
        (Limit::Memory, "out of memory")
    );

    let (outcome, _) = run(unlimited(), |_, _| None);
    assert_eq!((outcome.max_balls, outcome.limited_by), (0, Limit::Memory));
}

#[test]
fn a_machine_that_cannot_draw_an_empty_frame_in_time_holds_nothing() {
    let (outcome, _) = run(unlimited(), |_, _| Some([0.0, 30.0]));
    assert_eq!((outcome.max_balls, outcome.limited_by), (0, Limit::Drawing));
    assert_eq!(outcome.steps.len(), 4);
}

#[test]
fn in_a_window_the_ticks_must_keep_up_as_well_as_the_frames() {
    let mut search = Search::new(60.0, 1 << 30);
    let (mut now, mut ticks) = (Duration::ZERO, 0.0);
    while let Some(balls) = search.wanted() {
        now += Duration::from_secs_f64(1.0 / 59.94);
        ticks += (200_000.0 / balls as f64).min(1.0);
        search.observe(Observation {
            now,
            balls,
            ticks: ticks as u64,
            tick_ms: linear(balls, 200_000),
            publish_ms: 0.0,
            // Waiting for the display can make drawing look the dearer of the two.
            draw_ms: 30.0,
        });
    }
    let outcome = search.outcome(None);
    assert!(
        (190_000..=212_000).contains(&outcome.max_balls),
        "{outcome}"
    );
    assert_eq!(outcome.limited_by, Limit::Physics);
    assert!(now.as_secs() < 60);
}
