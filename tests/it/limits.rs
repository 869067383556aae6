//! A disk that fills up, and memory that runs out.
//!
//! A limit on the size of files stands in for the full disk. It needs no privileges, and makes the
//! write of a chosen byte fail.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::display::{Display, Exit};

/// Runs the program in `dir` under one of `prlimit`'s limits.
fn limited(mut prlimit: Command, limit: &str, arguments: &str, dir: &Path) -> Exit {
    prlimit.args([limit, env!("CARGO_BIN_EXE_ballpit")]);
    prlimit.args(arguments.split(' ')).current_dir(dir);
    // The driver's own files would meet the limit too.
    prlimit.env("MESA_SHADER_CACHE_DISABLE", "true");
    let output = prlimit.output().expect("install prlimit, from util-linux");
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Exit {
        status: output.status.code(),
        stdout,
        stderr,
    }
}

fn files_in(dir: &Path) -> BTreeMap<OsString, Vec<u8>> {
    let entries = fs::read_dir(dir).unwrap().map(Result::unwrap);
    (entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap()))).collect()
}

/// Runs the command once to learn its files, and then with room for none, half, and all but the last
/// byte of each.
fn survives_a_full_disk(prlimit: impl Fn() -> Command, arguments: &str) {
    let dir = TempDir::new().unwrap();
    let run = |room: &str| limited(prlimit(), &format!("--fsize={room}"), arguments, dir.path());
    let whole = run("unlimited");
    assert_eq!(whole.status, Some(0), "{whole:?}");
    let sizes = Vec::from_iter(files_in(dir.path()).into_values().map(|bytes| bytes.len()));
    for name in files_in(dir.path()).into_keys() {
        fs::write(dir.path().join(name), "older").unwrap();
    }
    let older = files_in(dir.path());
    let largest = *sizes.iter().max().expect("nothing was written");
    let last_bytes = sizes.iter().map(|size| size - 1);
    for room in [0, largest / 2].into_iter().chain(last_bytes) {
        let exit = run(&room.to_string());
        assert_eq!(exit.status, Some(1), "with {room} bytes: {exit:?}");
        assert!(exit.stderr.contains("error: cannot write "), "{exit:?}");
        assert!(files_in(dir.path()) == older, "{arguments}, {room} bytes");
    }
}

fn prlimit() -> Command {
    Command::new("prlimit")
}

#[test]
fn a_full_disk_spares_an_older_picture_or_recording() {
    for name in ["a.png", "a.gif", "a.mp4"] {
        let arguments = format!("render demo --ticks 9 --size 96x64 --out {name}");
        survives_a_full_disk(prlimit, &arguments);
    }
}

#[test]
fn a_full_disk_spares_all_of_an_older_report() {
    let compare = "compare --model --modes vsync,sleep --seconds 1 --out .";
    survives_a_full_disk(prlimit, compare);
}

#[test]
fn a_full_disk_spares_an_older_frame_log() {
    let display = Display::xvfb();
    let prlimit = || display.command("prlimit");
    // A paused window writes the header alone, so its size is known.
    survives_a_full_disk(prlimit, "--seconds 0.1 --frame-log log.csv");

    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("log.csv"), "older").unwrap();
    let older = files_in(dir.path());
    let endless = "--start --size 480x320 --frame-log log.csv";
    let exit = limited(prlimit(), "--fsize=1000", endless, dir.path());
    assert_eq!(exit.status, Some(1), "{exit:?}");
    assert!(exit.stderr.contains("cannot write log.csv"), "{exit:?}");
    assert!(files_in(dir.path()) == older);
}

#[test]
fn a_result_that_cannot_be_printed_is_a_failure() {
    for arguments in [
        "--help",
        "scenes",
        "scenes gas",
        "completions bash",
        "trace demo --ticks 1",
        "bench demo --ticks 1 --no-draw --json",
        "compare --model --seconds 0.5",
    ] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_ballpit"));
        command.args(arguments.split(' ')).stdout(Stdio::from(full));
        let output = command.output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{arguments}: {said}");
        assert!(said.contains("No space left"), "{arguments}: {said}");
    }
}

#[test]
fn too_many_balls_for_the_limit_are_refused_with_both_amounts() {
    let dir = TempDir::new().unwrap();
    for (limit, name) in [("--as", "ulimit -v"), ("--data", "ulimit -d")] {
        for command in ["bench gas --no-draw", "trace gas --ticks 0", "gas"] {
            let arguments = format!("{command} --balls 5e7 --threads 2");
            let two_gib = format!("{limit}={}", 2u64 << 30);
            let exit = limited(prlimit(), &two_gib, &arguments, dir.path());
            assert_eq!(exit.status, Some(1), "{exit:?}");
            for words in [
                "50000000 balls would need",
                "GB of memory",
                "B is left",
                name,
            ] {
                assert!(exit.stderr.contains(words), "{exit:?}");
            }
        }
    }
}

#[test]
fn a_pile_is_refused_at_once_if_it_would_outgrow_the_limit_as_it_settles() {
    let dir = TempDir::new().unwrap();
    // A settled ball has three contacts of its own, and takes several times what a flying one does.
    for (scene, status) in [("gas", 0), ("pile", 1)] {
        let arguments = format!("bench {scene} --balls 5e5 --ticks 1 --no-draw --threads 1");
        let exit = limited(prlimit(), "--data=200000000", &arguments, dir.path());
        assert_eq!(exit.status, Some(status), "{exit:?}");
        assert_eq!(exit.stderr.contains("would need"), status == 1, "{exit:?}");
    }
}

#[test]
fn an_allocation_that_no_estimate_foresaw_ends_with_a_message() {
    let dir = TempDir::new().unwrap();
    // The file is read whole before anything in it is known.
    let scene = fs::File::create(dir.path().join("large.toml")).unwrap();
    scene.set_len(60 << 20).unwrap();
    let arguments = "trace large.toml --ticks 0";
    let exit = limited(prlimit(), "--data=40000000", arguments, dir.path());
    assert_eq!(exit.status, Some(1), "{exit:?}");
    for words in ["out of memory", "`ulimit -d` allows 40 MB"] {
        assert!(exit.stderr.contains(words), "{exit:?}");
    }
}
