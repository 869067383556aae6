//! The CPU solver's cost on each workload, beside another binary's and Rapier's.
//!
//! Ballpit is measured as users run it. The machine's speed wanders, so the sides take turns, and
//! the round with the median ratio counts. Run this with `scripts/bench-workloads`.

mod list;
#[cfg(feature = "rapier")]
mod rapier;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use serde::Deserialize;
use tempfile::NamedTempFile;

use list::{Scene, WORKLOADS, Workload};

#[derive(Parser)]
#[command(bin_name = "scripts/bench-workloads")]
struct Options {
    /// The workloads to run [default: all]
    #[arg(value_parser = PossibleValuesParser::new(WORKLOADS.map(|it| it.name)))]
    names: Vec<String>,
    /// Another build of Ballpit to compare with
    #[arg(long, value_name = "BINARY")]
    baseline: Option<PathBuf>,
    /// Compare with Rapier, where a scene has no obstacles
    #[arg(long)]
    rapier: bool,
    /// Compare with this many times the balls, where the world grows with them
    #[arg(long, value_name = "N")]
    scale: Option<usize>,
    /// Compare with this many threads; all else runs on one
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// In place of each workload's own number
    #[arg(long, value_name = "N")]
    balls: Option<usize>,
    #[arg(long, value_name = "N", default_value = "3")]
    rounds: std::num::NonZeroUsize,
    /// The binary to measure
    #[arg(long, hide = true, default_value = env!("CARGO_BIN_EXE_ballpit"))]
    ballpit: PathBuf,
    /// The folder that paths are relative to
    #[arg(long, hide = true, default_value = ".")]
    from: PathBuf,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Deserialize)]
struct Bench {
    balls: usize,
    #[cfg(feature = "rapier")]
    world: [f32; 2],
    tick_ms: Times,
}

#[derive(Deserialize)]
struct Times {
    mean: f64,
}

fn output(program: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    let output = Command::new(program).args(arguments).output();
    let output = output.with_context(|| format!("cannot run {}", program.display()))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}", complaint.trim());
    Ok(output.stdout)
}

/// One way to run a workload.
#[derive(Clone, Copy)]
struct Run<'a> {
    program: &'a Path,
    scene: &'a Path,
    balls: Option<usize>,
    ticks: usize,
    threads: usize,
}

impl Run<'_> {
    fn command(&self, name: &str, options: &str) -> Result<Vec<u8>> {
        let (scene, balls) = (
            self.scene.to_string_lossy(),
            self.balls.map(|it| it.to_string()),
        );
        let mut arguments = vec![name, &scene];
        arguments.extend(balls.iter().flat_map(|balls| ["--balls", balls]));
        arguments.extend(options.split(' '));
        output(self.program, &arguments)
    }

    fn bench(&self) -> Result<Bench> {
        let (ticks, threads) = (self.ticks, self.threads);
        let options = format!("--ticks {ticks} --threads {threads} --no-draw --json");
        Ok(serde_json::from_slice(&self.command("bench", &options)?)?)
    }

    fn tick_ms(&self) -> Result<f64> {
        Ok(self.bench()?.tick_ms.mean)
    }

    #[cfg(not(feature = "rapier"))]
    fn rapier_tick_ms(&self) -> Result<f64> {
        anyhow::bail!("this needs the feature `rapier`")
    }
}

fn write_scene(workload: &Workload, ballpit: &Path) -> Result<NamedTempFile> {
    let mut file = tempfile::Builder::new().suffix(".toml").tempfile()?;
    match workload.scene {
        Scene::BuiltIn(name, keys) => {
            writeln!(file, "{keys}")?;
            file.write_all(&output(ballpit, &["scenes", name])?)?;
        }
        Scene::Written(text) => writeln!(file, "{text}")?,
        Scene::Crowd(laws, keys) => {
            writeln!(
                file,
                "world = 'auto'\n{laws}\ncrowd = [{{ count = 1, {keys} }}]"
            )?;
        }
    }
    Ok(file)
}

/// What a workload is compared with, and how to time a tick of that.
type Peer<'a> = (String, Box<dyn Fn() -> Result<f64> + 'a>);

fn peers<'a>(options: &'a Options, own: Run<'a>, is_plain: bool) -> Vec<Peer<'a>> {
    let mut runs = Vec::new();
    if let Some(program) = &options.baseline {
        runs.push(("baseline".to_owned(), Run { program, ..own }));
    }
    if let Some(threads) = options.threads {
        runs.push((format!("{threads} threads"), Run { threads, ..own }));
    }
    if let Some(scale) = options.scale.filter(|_| is_plain) {
        let balls = own.balls.map(|balls| balls * scale);
        runs.push((format!("{scale}× the balls"), Run { balls, ..own }));
    }
    let timed =
        |(name, run): (String, Run<'a>)| -> Peer { (name, Box::new(move || run.tick_ms())) };
    let mut peers = Vec::from_iter(runs.into_iter().map(timed));
    if options.rapier && is_plain {
        peers.push(("Rapier".to_owned(), Box::new(move || own.rapier_tick_ms())));
    }
    peers
}

fn measure(options: &Options, workload: &Workload) -> Result<()> {
    let scene = write_scene(workload, &options.ballpit)?;
    let own = Run {
        program: &options.ballpit,
        scene: scene.path(),
        balls: options.balls.or(workload.balls),
        ticks: workload.ticks,
        threads: 1,
    };
    let peers = peers(options, own, workload.balls.is_some());
    let (mut times, mut balls) = (Vec::new(), 0);
    let mut theirs = Vec::from_iter(peers.iter().map(|_| Vec::new()));
    for _ in 0..options.rounds.get() {
        let bench = own.bench()?;
        balls = bench.balls;
        times.push(bench.tick_ms.mean);
        for ((_, time), rounds) in peers.iter().zip(&mut theirs) {
            rounds.push(time().map(|ms| [ms / bench.tick_ms.mean, ms]));
        }
    }

    times.sort_by(f64::total_cmp);
    let (name, ticks, ms) = (workload.name, workload.ticks, times[times.len() / 2]);
    let each = 1e6 * ms / balls as f64;
    println!("{name}: {balls} balls, {ticks} ticks: {ms:.2} ms a tick, {each:.0} ns a ball");
    for ((peer, _), rounds) in peers.iter().zip(theirs) {
        // An older binary may not know a scene's keys.
        match rounds.into_iter().collect::<Result<Vec<_>>>() {
            Err(error) => println!(
                "  {peer:<14} {}",
                error.to_string().lines().next().unwrap_or("")
            ),
            Ok(mut rounds) => {
                rounds.sort_by(|a, b| a[0].total_cmp(&b[0]));
                let [ratio, ms] = rounds[rounds.len() / 2];
                let (least, most) = (rounds[0][0], rounds[rounds.len() - 1][0]);
                println!(
                    "  {peer:<14} {ms:>8.2} ms, {ratio:.2} times as long ({least:.2}–{most:.2})"
                );
            }
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut options = Options::parse();
    options.ballpit = options.from.join(&options.ballpit);
    options.baseline = (options.baseline.take()).map(|path| options.from.join(path));
    let is_chosen = |it: &&Workload| {
        options.names.is_empty() || options.names.iter().any(|name| name == it.name)
    };
    (WORKLOADS.iter().filter(is_chosen)).try_for_each(|workload| measure(&options, workload))
}
