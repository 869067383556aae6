//! The stress test's panel.

use super::*;
use crate::stress::testing::{Machine, costs, report, run, unlimited};
use crate::stress::{Outcome, Standing};

fn finish(window: &mut Window, outcome: Outcome) {
    window.app().stress = Stress::Done {
        report: Box::new(report(outcome)),
        saved: None,
    };
    window.settle();
}

fn start(target_fps: f64, run: &str) -> String {
    format!("StartStress(Rule {{ target_fps: {target_fps:?}, run: {run} }})")
}

#[test]
fn a_search_starts_with_the_rate_and_the_loop_that_were_chosen() {
    let mut window = Window::at_tab("demo", "Stress");
    window.click("Find the most balls");
    // The slider ends at four times the scene's 60 ticks a second.
    window.slide("Target rate", 1.0);
    window.click("Solver alone, with no drawing");
    window.click("Find the most balls");
    assert_eq!(
        window.take_requests(),
        [start(60.0, "Window"), start(240.0, "Solver")]
    );
}

#[test]
fn a_search_shows_its_curve_and_its_rule_as_it_goes() {
    let mut window = Window::at_tab("demo", "Stress");
    let (outcome, _) = Machine::steady(50_000.0).search(0);
    window.app().stress = Stress::Running(Standing {
        rule: outcome.rule,
        balls: 64_000,
        estimate: 32_000,
        fraction: 0.5,
        steps: outcome.steps[..5].to_vec(),
    });
    window.settle();
    assert!(window.shows("measuring 64,000 balls") && window.shows("32,000"));
    assert!(window.shows("16,000 balls") && window.shows("A count holds if"));
    window.click("Stop the test");
    window.press(Key::Escape);
    assert_eq!(window.take_requests(), ["StopStress", "StopStress"]);
}

#[test]
fn an_answer_comes_with_its_range_and_can_be_saved() {
    let mut window = Window::at_tab("demo", "Stress");
    finish(&mut window, Machine::steady(48_900.0).search(0).0);
    assert!(window.shows("About 48,") && window.shows("The limit is between 48,"));
    window.click("Save the report");
    assert_eq!(window.take_requests(), ["SaveStress"]);
}

#[test]
fn where_no_count_holds_there_are_two_ways_on() {
    let mut window = Window::at_tab("demo", "Stress");
    finish(&mut window, run(unlimited(), |_, _, _| costs(0.0, 30.0)).0);
    assert!(window.shows("hold about 30 FPS") && window.shows("drawing 30.0 ms"));
    window.click("Search at 20 FPS");
    window.click("Search with the solver alone");
    assert_eq!(
        window.take_requests(),
        [start(20.0, "Window"), start(60.0, "Solver")]
    );
}
