//! What one change to a workload costs: more balls, a second thread, an awkward ball, pegs or quads.
//!
//! Each line runs `ballpit bench` without the change and with it. The machine's speed wanders, so
//! the two take turns and the round with the median ratio counts.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

const ROUNDS: usize = 5;

/// Both start in the middle of the world of 100,000 balls, whose side is √(100,000 π / 0.3).
const LARGE_BALL: &str = "[[ball]]\nposition = [512, 512]\nradius = 100\n";
const FAST_BALL: &str = "[[ball]]\nposition = [512, 512]\nradius = 1\nvelocity = [32, 24]\n";
/// A thousand, spread evenly over that world.
const PEGS: &str = "[[obstacle]]\ncenter = [10, 20]\nradius = 3\n\
                    repeat = { count = [40, 25], step = [25.4, 41], stagger = true }\n";

struct Comparison {
    change: &'static str,
    /// The key of `bench --json` whose mean is compared.
    cost: &'static str,
    shared: &'static str,
    sides: [&'static str; 2],
}

const COMPARISONS: [Comparison; 7] = [
    Comparison {
        change: "100,000 balls to 1,000,000",
        cost: "tick_ms",
        shared: "gas --ticks 200 --threads 1 --no-draw",
        sides: ["--balls 100000", "--balls 1000000"],
    },
    Comparison {
        change: "two threads to one",
        cost: "tick_ms",
        shared: "gas --balls 1000000 --ticks 200 --no-draw",
        sides: ["--threads 2", "--threads 1"],
    },
    Comparison {
        change: "a ball of 100 times the radius",
        cost: "tick_ms",
        shared: "--ticks 200 --threads 1 --no-draw",
        sides: ["plain.toml", "large.toml"],
    },
    Comparison {
        change: "a fast ball",
        cost: "tick_ms",
        shared: "--ticks 200 --threads 1 --no-draw",
        sides: ["plain.toml", "fast.toml"],
    },
    Comparison {
        change: "a fast ball, first 10 ticks",
        cost: "tick_ms",
        shared: "--ticks 10 --threads 1 --no-draw",
        sides: ["plain.toml", "fast.toml"],
    },
    Comparison {
        change: "1,000 pegs",
        cost: "tick_ms",
        shared: "--ticks 200 --threads 1 --no-draw",
        sides: ["plain.toml", "pegs.toml"],
    },
    Comparison {
        change: "splats to quads",
        cost: "draw_ms",
        shared: "gas --balls 1000000 --ticks 10 --size 1280x720",
        sides: ["--draw auto", "--draw quads"],
    },
];

fn ballpit(folder: &Path, arguments: &str) -> Result<String> {
    let output = Command::new(env!("CARGO_BIN_EXE_ballpit"))
        .current_dir(folder)
        .args(arguments.split(' '))
        .output()?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}

fn write_scenes(folder: &Path) -> Result<()> {
    let mut gas: toml::Table = ballpit(folder, "scenes gas")?.parse()?;
    gas["crowd"][0]["count"] = 100_000.into();
    for (name, more) in [
        ("plain", ""),
        ("large", LARGE_BALL),
        ("fast", FAST_BALL),
        ("pegs", PEGS),
    ] {
        std::fs::write(folder.join(format!("{name}.toml")), format!("{gas}{more}"))?;
    }
    Ok(())
}

impl Comparison {
    fn mean_ms(&self, folder: &Path, side: &str) -> Result<f64> {
        let json = ballpit(folder, &format!("bench {} {side} --json", self.shared))?;
        let report: serde_json::Value = serde_json::from_str(&json)?;
        report[self.cost]["mean"].as_f64().context(self.cost)
    }

    fn round(&self, folder: &Path) -> Result<[f64; 2]> {
        let [before, after] = self.sides.map(|side| self.mean_ms(folder, side));
        Ok([before?, after?])
    }
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    write_scenes(folder.path())?;
    println!("change                          before ms  after ms  ratio  (lowest, highest)");
    for comparison in COMPARISONS {
        let rounds = (0..ROUNDS).map(|_| comparison.round(folder.path()));
        let mut rounds: Vec<_> = rounds.collect::<Result<_>>()?;
        let ratio = |[before, after]: &[f64; 2]| after / before;
        rounds.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));
        let [before, after] = rounds[ROUNDS / 2];
        let [lowest, median, highest] =
            [0, ROUNDS / 2, ROUNDS - 1].map(|rank| ratio(&rounds[rank]));
        println!(
            "{:<31} {before:>9.2} {after:>9.2} {median:>6.2}  ({lowest:.2}, {highest:.2})",
            comparison.change
        );
    }
    Ok(())
}
