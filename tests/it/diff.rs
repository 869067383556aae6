//! `diff`, and the conditions that the commands record for it.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::program::{SceneFile, ballpit, output, refusal};

const COMMANDS: [&str; 3] = ["bench", "stress", "compare"];

/// A result that the first release saved.
fn old(command: &str) -> String {
    let data = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/data");
    format!("{data}/first-release-{command}.json")
}

/// Runs a quick case of the command, with its report in `out`, and returns the report's JSON.
fn measure(command: &str, scene: &SceneFile, out: &Path) -> Value {
    let options = match command {
        "bench" => "--ticks 30 --size 32x24",
        "stress" => "--headless --fps 1 --size 32x24",
        _ => "--model --seconds 1 --modes vsync,sleep",
    };
    let mut run = ballpit(&[command, scene.path()]);
    run.args(options.split(' ')).arg("--out").arg(out);
    run.assert().success();
    serde_json::from_slice(&fs::read(out.join("report.json")).unwrap()).unwrap()
}

fn cramped() -> SceneFile {
    SceneFile::new("world = [100, 100]\ngrow = false\n[[crowd]]\ncount = 5\nradius = 10")
}

fn diff(a: &str, b: &str) -> Value {
    serde_json::from_str(&output(&["diff", a, b, "--json"])).unwrap()
}

#[test]
fn every_result_records_its_environment_and_no_folder() {
    for command in COMMANDS {
        let (scene, dir) = (cramped(), TempDir::new().unwrap());
        let result = measure(command, &scene, dir.path());
        let environment = &result["environment"];
        let line = environment["command"].as_str().unwrap();
        assert!(line.starts_with(&format!("ballpit {command} scene.toml --")));
        assert_eq!(environment["version"], env!("CARGO_PKG_VERSION"));
        assert!(environment["cores"].as_u64().unwrap() >= 1);
        let draws = command != "compare";
        assert_eq!(environment["backend"].is_string(), draws);
        assert_eq!(result["size"], json!(draws.then_some([32, 24])));
        assert!(environment.get("driver").is_some());

        let page = fs::read_to_string(dir.path().join("report.html")).unwrap();
        for key in ["command", "date", "os", "cpu"] {
            assert!(page.contains(environment[key].as_str().unwrap()), "{key}");
        }
        let all = page + &result.to_string();
        for folder in [dir.path(), Path::new(scene.path()).parent().unwrap()] {
            assert!(!all.contains(folder.file_name().unwrap().to_str().unwrap()));
        }
    }
}

#[test]
fn a_result_is_within_noise_of_itself_by_folder_or_by_file() {
    for command in COMMANDS {
        let dir = TempDir::new().unwrap();
        let [first, out] = ["first", "out"].map(|name| dir.path().join(name));
        measure(command, &cramped(), &first);
        let mut run = ballpit(&["diff"]);
        run.args([&first, &first.join("report.json")]);
        let run = run.arg("--out").arg(&out).assert().success();
        let said = String::from_utf8_lossy(&run.get_output().stdout);
        assert!(said.contains("B is within noise"), "{said}");

        let read = |name| fs::read_to_string(out.join(name)).unwrap();
        let report: Value = serde_json::from_str(&read("report.json")).unwrap();
        assert_eq!(report["verdict"], "within noise");
        assert_eq!(report["command"], command);
        assert_eq!(report["conditions"], json!([]));
        assert_eq!(report["figures"][0]["ratio"], 1.0);
        assert!(read("report.html").contains("<svg") && read("report.html").contains("B: first"));
        assert!(read("figures.csv").starts_with("figure,a,b,ratio,"));
    }
}

#[test]
fn results_of_the_first_release_are_read_and_what_they_lack_is_named() {
    for (command, lacks) in
        COMMANDS
            .into_iter()
            .zip(["stretch_ms", "max_balls_range", "latency_ms"])
    {
        let dir = TempDir::new().unwrap();
        measure(command, &cramped(), dir.path());
        let notes = diff(&old(command), dir.path().to_str().unwrap())["notes"].clone();
        let mut notes = notes.as_array().unwrap().iter().filter_map(Value::as_str);
        let note = notes.find(|note| note.starts_with("A ")).unwrap();
        assert!(
            note.contains("`environment`") && note.contains(lacks),
            "{note}"
        );
    }
}

#[test]
fn the_verdict_is_of_the_second_result() {
    let mut tripled: Value = serde_json::from_slice(&fs::read(old("stress")).unwrap()).unwrap();
    tripled["max_balls"] = json!(3 * 256_000);
    let (slow, fast) = (old("stress"), SceneFile::new(tripled.to_string()));
    let result = diff(&slow, fast.path());
    assert_eq!(result["verdict"], "better");
    assert_eq!(result["figures"][0]["ratio"], 3.0);
    assert_eq!(diff(fast.path(), &slow)["verdict"], "worse");
}

#[test]
fn the_models_options_are_conditions_and_its_latency_decides() {
    let model = |options: &str| {
        let line = format!("compare --model --json --seconds 2 {options}");
        SceneFile::new(output(&Vec::from_iter(line.split(' '))))
    };
    let [a, b] = ["--queue 1 --draw-ms 1", "--queue 3 --draw-ms 1.01"].map(model);
    let result = diff(a.path(), b.path());
    let conditions = result["conditions"].as_array().unwrap();
    let names = Vec::from_iter(conditions.iter().map(|it| it["name"].as_str().unwrap()));
    assert_eq!(names, ["command", "draw_ms", "queue"]);
    // Two more frames wait under vsync, and the modes that do not queue are as they were.
    assert_eq!(result["verdict"], "worse", "{result}");

    let notes = diff(&old("compare"), model("--timer-ms 15.6").path())["notes"].to_string();
    assert!(
        notes.contains("timer_ms") && notes.contains("low-latency"),
        "{notes}"
    );
}

#[test]
fn what_is_not_two_results_of_one_command_is_refused_with_the_reason() {
    let said = refusal(&["diff", &old("bench"), &old("stress")]);
    assert!(
        said.contains("`bench`") && said.contains("`stress`"),
        "{said}"
    );
    let a_diff = output(&["diff", &old("bench"), &old("bench"), "--json"]);
    for (contents, reason) in [
        ("", "it is empty"),
        ("balls,fps\n1,2", "not JSON"),
        ("<!DOCTYPE html>", "name its folder"),
        ("[1]", "not a JSON object"),
        ("{\"name\": 1}", "no `max_balls`"),
        ("{\"tick_ms\": 1}", "tick_ms"),
        (&a_diff, "itself a diff"),
        (&"[".repeat(100_000), "not JSON"),
        (&" ".repeat(5 << 20), "over 4 MiB"),
    ] {
        let said = refusal(&["diff", &old("bench"), SceneFile::new(contents).path()]);
        assert!(
            said.contains(reason) && said.contains("scene.toml"),
            "{said}"
        );
    }
    let empty = TempDir::new().unwrap();
    let said = refusal(&["diff", empty.path().to_str().unwrap(), &old("bench")]);
    assert!(said.contains("cannot read") && said.contains("report.json"));
}

#[test]
fn a_diff_is_not_written_over_a_result_that_it_compares() {
    let dir = TempDir::new().unwrap();
    let (folder, file) = (dir.path().to_str().unwrap(), dir.path().join("report.json"));
    fs::copy(old("bench"), &file).unwrap();
    let said = refusal(&["diff", &old("bench"), folder, "--out", folder]);
    assert!(said.contains("would replace"), "{said}");
    assert_eq!(fs::read(file).unwrap(), fs::read(old("bench")).unwrap());
}
