//! `scenes`, `trace`, `completions`, and what all commands share.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::program::{SceneFile, ballpit, output, refusal, trace};

#[test]
fn every_listed_scene_prints_as_a_file_that_behaves_the_same() {
    let list = output(&["scenes"]);
    assert!(list.lines().count() >= 15);
    for line in list.lines() {
        let (name, description) = line.split_once(' ').unwrap();
        assert!(!description.trim().is_empty(), "{name}");
        let file = SceneFile::new(output(&["scenes", name]));
        for balls in [&[][..], &["--balls", "40"]] {
            let run = |scene| output(&[&["trace", scene, "--ticks", "2"], balls].concat());
            assert!(run(name) == run(file.path()), "{name} {balls:?}");
        }
    }
}

#[test]
fn a_trace_has_its_header_and_the_shortest_numbers() {
    let scene = "world = [99, 99]\n[[ball]]\nposition = [20.1, 30]\nvelocity = [1e-7, 0]\n\
                 radius = 0.3\ncolor = 'teal'";
    assert_eq!(
        output(&["trace", SceneFile::new(scene).path(), "--ticks", "0"]),
        "tick,ball,x,y,vx,vy,radius,color\n0,0,20.1,30,1e-7,0,0.3,#008080\n"
    );
}

#[test]
fn a_trace_prints_every_kth_tick_and_the_last() {
    let rows = trace("drift", "--ticks 10 --every 4");
    let ticks: Vec<_> = rows.iter().map(|row| row.tick).collect();
    assert_eq!(ticks, [0, 4, 8, 10]);
}

#[test]
fn a_trace_warns_once_of_a_scene_past_what_the_solver_holds() {
    let balls = "[[ball]]\nposition = [15, 15]\n".repeat(3);
    let scene = SceneFile::new(format!("world = [31, 31]\n{balls}"));
    let run = ballpit(&["trace", scene.path(), "--ticks", "5"]).unwrap();
    let stderr = String::from_utf8(run.stderr).unwrap();
    assert_eq!(stderr.matches("warning: ").count(), 1, "{stderr}");
}

#[test]
fn a_long_trace_keeps_its_balls_in_order() {
    let rows = trace("gas", "--ticks 0 --balls 7e4 --threads 3");
    assert!(rows.iter().map(|row| row.ball).eq(0..70_000));
}

#[test]
fn options_go_in_any_order_and_names_in_any_case() {
    let expected = output(&["trace", "gas", "--ticks", "1", "--balls", "9"]);
    for arguments in [
        "--balls 9 trace gas --ticks 1",
        "trace --ticks=1 --balls=9 GAS --physics CPU",
        "--ticks 1 --message scenes gas Trace --balls 5 --balls 9",
    ] {
        let words: Vec<_> = arguments.split(' ').collect();
        assert_eq!(output(&words), expected, "{arguments}");
    }
}

#[test]
fn the_seed_decides_the_crowd() {
    let run = |seed| output(&["trace", "gas", "--ticks=0", "--balls=9", "--seed", seed]);
    assert_eq!(run("1"), run("1"));
    assert_ne!(run("1"), run("2"));
}

#[test]
fn bad_arguments_exit_2_and_name_the_cause() {
    for (arguments, cause) in [
        ("trace gass --ticks 1", "did you mean `gas`"),
        ("trace nowhere.toml --ticks 1", "nowhere.toml"),
        ("scenes aplet", "did you mean `applet`"),
        ("trase gas --ticks 1", "did you mean `trace`"),
        ("--balls 9 stres", "did you mean `stress`"),
        ("crade", "did you mean `cradle`"),
        ("trace gas", "--ticks"),
        ("trace gas --ticks -1", "--ticks"),
        ("trace gas --ticks 1 --every 0", "--every"),
        ("trace gas --ticks 1 --threads 0", "--threads"),
        ("trace gas --ticks 1 --balls 2.5", "whole number"),
        ("trace gas --ticks 1 --balls 1e12", "100000000"),
        ("trace lab --ticks 1 --balls 5001", "at most 5000"),
    ] {
        let message = refusal(&arguments.split(' ').collect::<Vec<_>>());
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}

#[test]
fn a_closed_pipe_ends_a_trace_quietly() {
    let mut child = Command::new(env!("CARGO_BIN_EXE_ballpit"))
        .args(["trace", "lab", "--ticks", "1e12"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert!(first.unwrap().unwrap().starts_with("tick,"));
    let end = child.wait_with_output().unwrap();
    assert_eq!((end.status.code(), &end.stderr[..]), (Some(0), &[][..]));
}

#[test]
fn every_command_has_help_with_examples() {
    let help = output(&["--help"]);
    assert!(help.contains("Examples:"));
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = commands.take_while(|line| !line.is_empty());
    let names = commands.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    for name in names.filter(|name| !["", "help"].contains(name)) {
        assert!(output(&[name, "--help"]).contains("Examples:"), "{name}");
    }
}

#[test]
fn the_version_is_the_crates() {
    let expected = concat!("ballpit ", env!("CARGO_PKG_VERSION"), "\n");
    assert_eq!(output(&["--version"]), expected);
}

#[test]
fn completions_offer_commands_options_and_scenes() {
    for shell in ["bash", "ZSH"] {
        let script = output(&["completions", shell]);
        for word in ["trace", "--every", "four-balls"] {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
}
