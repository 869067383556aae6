use serde_json::{Value, json};

use super::*;
use crate::simulation::Physics;
use crate::stress::testing::{Machine, costs, limits, report, run, unlimited};
use crate::stress::{Bench, Conditions, Costs};

fn read(bytes: &[u8]) -> Result<Saved, InputError> {
    Saved::from_bytes(bytes, "result.json".into(), "result".into())
}

fn try_diff(a: &Value, b: &Value) -> Result<Diff, InputError> {
    let [a, b] = [a, b].map(|json| read(json.to_string().as_bytes()));
    Diff::of(&[a?, b?])
}

fn diff(a: &Value, b: &Value) -> Diff {
    try_diff(a, b).unwrap()
}

fn stress(machine: Machine, seed: u64) -> Value {
    json!(report(machine.search(seed).0))
}

/// 900 frames of as many balls as the machine with a limit of 100,000 just holds.
fn bench(machine: Machine, seed: u64) -> Value {
    let (mut cost, mut now) = (machine.start(seed), 0.0);
    let frames = (0..900).map(|_| {
        let tick_ms = cost(100_000, now);
        now += tick_ms / 1e3;
        Costs {
            tick_ms,
            balls: 100_000,
            ..Costs::default()
        }
    });
    let conditions = Conditions::new("gas", (Physics::Cpu, 2), None, None);
    json!(Bench::new(
        conditions,
        ([1.0; 2], false),
        None,
        frames.collect()
    ))
}

/// Of 200 machines: how many are called different from themselves, and how many from one that is
/// half as fast again. `--nocapture` shows the figures that docs/stress.md quotes.
fn assert_tells_apart(name: &str, result: impl Fn(f64, f64, u64) -> Value) {
    let (mut false_alarms, mut found) = (0, 0);
    for (limit, seed) in limits(200) {
        let first = result(limit, 1.0, seed);
        let (again, faster) = (
            result(limit, 1.0, seed + 1000),
            result(limit, 1.5, seed + 2000),
        );
        false_alarms += u32::from(diff(&first, &again).findings.verdict != Verdict::WithinNoise);
        let verdicts = [diff(&first, &faster), diff(&faster, &first)].map(|it| it.findings.verdict);
        found += u32::from(verdicts == [Verdict::Better, Verdict::Worse]);
    }
    println!("{name}: of 200 pairs, {false_alarms} like ones differ, and 1.5× is found in {found}");
    assert!(
        false_alarms <= 10 && found >= 190,
        "{false_alarms}, {found}"
    );
}

#[test]
fn noisy_searches_are_told_apart_only_if_their_machines_differ() {
    assert_tells_apart("stress, noisy", |limit, speed, seed| {
        stress(Machine::noisy(limit * speed), seed)
    });
}

#[test]
fn searches_with_stalls_are_told_apart_only_if_their_machines_differ() {
    assert_tells_apart("stress, spikes", |limit, speed, seed| {
        let machine = Machine {
            spikes: 0.1,
            noise: 0.02,
            ..Machine::steady(limit * speed)
        };
        stress(machine, seed)
    });
}

#[test]
fn benchmarks_are_told_apart_only_if_their_machines_differ() {
    // A run of 15 s cannot average out what a search of 80 s can, so this machine is half as noisy.
    assert_tells_apart("bench", |_, speed, seed| {
        let machine = Machine {
            noise: 0.1,
            drift: 0.05,
            ..Machine::steady(1e5 * speed)
        };
        bench(machine, seed)
    });
}

#[test]
fn steady_machines_a_tenth_apart_are_told_apart() {
    let [a, b] = [50_000.0, 55_000.0].map(|limit| stress(Machine::steady(limit), 0));
    let findings = diff(&a, &b).findings;
    let [low, high] = findings.figures[0].ratio_range.unwrap();
    assert_eq!(findings.verdict, Verdict::Better);
    assert!(low < 1.1 && 1.1 < high, "{low} to {high}");
}

#[test]
fn where_no_count_holds_the_frame_rates_decide() {
    let slow = |ms| json!(report(run(unlimited(), |_, _, _| costs(0.0, ms)).0));
    let findings = diff(&slow(60.0), &slow(30.0)).findings;
    assert_eq!(findings.verdict, Verdict::Better);
    assert!((findings.figures[0].ratio.unwrap() - 2.0).abs() < 1e-6);
    let holds = stress(Machine::steady(5e4), 0);
    assert_eq!(diff(&holds, &slow(30.0)).findings.verdict, Verdict::Worse);
}

#[test]
fn conditions_that_differ_are_listed_and_other_work_is_warned_of() {
    let a = stress(Machine::steady(5e4), 0);
    let mut b = a.clone();
    b["environment"]["date"] = json!("2001-01-01T00:00:00Z");
    b["target_fps"] = json!(60);
    assert!(diff(&a, &b).conditions.is_empty());

    b["environment"]["driver"] = json!("new");
    b["threads"] = json!(1);
    let changed = diff(&a, &b);
    let cells = Vec::from_iter(changed.conditions.iter().map(Condition::cells));
    assert_eq!(cells, [["driver", "none", "new"], ["threads", "2", "1"]]);
    assert!(changed.notes.is_empty());

    b["scene"] = json!("pile");
    assert!(diff(&a, &b).notes[0].contains("same work (scene)"));
}

fn compare(source: &str, modes: &[(&str, f64, f64)]) -> Value {
    let mode = |&(pacing, fps, latency): &(&str, f64, f64)| {
        json!({
            "pacing": pacing, "fps": fps, "animation_error_ms": {"rms": 0.0},
            "latency_ms": {"mean": latency, "p99": latency}, "cpu_pct": null, "newer": [{}],
        })
    };
    json!({"source": source, "modes": Vec::from_iter(modes.iter().map(mode)), "queue": 1})
}

#[test]
fn comparisons_are_judged_by_the_modes_that_they_share() {
    let verdict = |b: &[_]| {
        let a = compare("measured", &[("vsync", 60.0, 33.0), ("sleep", 62.0, 12.0)]);
        diff(&a, &compare("measured", b)).findings.verdict
    };
    assert_eq!(verdict(&[("sleep", 60.0, 13.0)]), Verdict::WithinNoise);
    assert_eq!(verdict(&[("vsync", 30.0, 33.0)]), Verdict::Worse);
    assert_eq!(
        verdict(&[("timer", 1.0, 99.0), ("vsync", 60.0, 16.0)]),
        Verdict::Better
    );
    let mixed = [("vsync", 60.0, 16.0), ("sleep", 30.0, 12.0)];
    assert_eq!(verdict(&mixed), Verdict::WithinNoise);

    let [a, b] = ["vsync", "sleep"].map(|mode| compare("model", &[(mode, 60.0, 1.0)]));
    let refusal = try_diff(&a, &b).err().unwrap().to_string();
    assert!(refusal.contains("no pacing mode in common"));
}

#[test]
fn one_mode_of_many_decides_only_if_its_difference_is_beyond_chance() {
    let result = |fps| {
        let others = ["sleep", "timer", "deadline", "uncapped"].map(|mode| (mode, 60.0, 9.0));
        compare("measured", &[&others[..], &[("vsync", fps, 33.0)]].concat())
    };
    // Two margins of 10% make one of 14%, and twice that is a ratio of 0.75.
    let verdicts = [48.0, 30.0].map(|fps| diff(&result(60.0), &result(fps)).findings.verdict);
    assert_eq!(verdicts, [Verdict::WithinNoise, Verdict::Worse]);
}

#[test]
fn an_animation_error_is_no_surer_than_its_own_scatter() {
    let verdict = |scatter: f64| {
        let [a, b] = [1.0, 4.0].map(|rms| {
            let mut result = compare("model", &[("sleep", 60.0, 9.0)]);
            result["modes"][0]["animation_error_ms"]["rms"] = json!(rms);
            result["modes"][0]["error_scatter_ms"] = json!(scatter);
            result
        });
        diff(&a, &b).findings.verdict
    };
    assert_eq!(
        [0.1, 2.0].map(verdict),
        [Verdict::Worse, Verdict::WithinNoise]
    );
}

#[test]
fn a_comparison_with_no_display_to_measure_by_is_not_taken_for_an_old_one() {
    let mut a = compare("measured", &[("vsync", 60.0, 1.0)]);
    (a["environment"], a["size"]) = (json!({}), json!([8, 6]));
    a["modes"][0]["latency_ms"] = Value::Null;
    let mut b = a.clone();
    (b["true_hz"], b["winner"]) = (json!(59.94), json!("vsync"));
    let diff = diff(&a, &b);
    assert!(diff.notes.is_empty() && diff.conditions.is_empty());
}

#[test]
fn a_count_that_is_not_one_of_speed_is_pointed_out() {
    let cramped = run(unlimited(), |balls, _, _| {
        costs(1.0, 0.0).filter(|_| balls < 5000)
    });
    let unsteady = Machine {
        noise: 0.6,
        ..Machine::steady(5e4)
    };
    let notes = diff(&json!(report(cramped.0)), &stress(unsteady, 1)).notes;
    assert!(notes[0].starts_with("A stopped where no more balls"));
    assert!(notes[1].starts_with("B says: The machine was too unsteady"));
}

#[test]
fn text_from_a_result_stays_text() {
    let text = "<script>\u{1b}[2J";
    let mut a = compare("model", &[(text, 60.0, 1.0)]);
    a[text] = json!({text: text});
    let mut b = a.clone();
    (a["scene"], b["scene"]) = (json!(text), json!("gas"));
    let diff = diff(&a, &b);
    let page = diff.page().unwrap().0;
    assert!(!page.contains("<script") && page.contains("&lt;script&gt;"));
    assert!(!diff.to_string().contains('\u{1b}'));
}

#[test]
fn a_result_is_read_however_a_shell_encoded_it() {
    let clean = json!({"modes": [], "scene": "bälle"});
    let text = format!("\u{feff}{clean:#}\n").replace('\n', "\r\n");
    let little = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let big = Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
    for bytes in [text.as_bytes(), &little, &big] {
        assert_eq!(Value::Object(read(bytes).unwrap().json), clean);
    }
}

#[test]
fn a_damaged_result_is_refused_by_the_name_of_the_key() {
    let whole = stress(Machine::steady(5e4), 0);
    for bad in [json!(-1), json!(1e300), json!("many"), Value::Null] {
        let mut damaged = whole.clone();
        damaged["steps"][2]["tick_ms"] = bad;
        let refusal = try_diff(&whole, &damaged).err().unwrap().to_string();
        assert!(refusal.contains("steps[2].tick_ms"), "{refusal}");
    }
    let unknown = compare("Model.", &[("vsync", 60.0, 1.0)]);
    let refusal = try_diff(&unknown, &unknown).err().unwrap().to_string();
    assert!(refusal.contains("source: unknown variant"), "{refusal}");
}

#[test]
fn results_with_nothing_in_them_give_a_page_and_no_verdict() {
    let zero = json!({"mean": 0, "p99": 0});
    for empty in [
        json!({"max_balls": 0, "steps": []}),
        json!({"max_balls": 5, "max_balls_range": [9, 1], "steps": [{"balls": 0, "fps": 0, "tick_ms": 0}]}),
        json!({"ticks": 0, "tick_ms": zero, "draw_ms": zero, "stretch_ms": {"tick": [0]}}),
        json!({"source": "model", "modes": [{"pacing": "", "fps": 0}]}),
    ] {
        let diff = diff(&empty, &empty);
        assert_eq!(diff.findings.verdict, Verdict::WithinNoise);
        let shown = diff.page().unwrap().0 + &diff.to_string();
        assert!(!shown.contains("NaN"), "{empty}");
    }
}
