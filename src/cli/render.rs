//! `ballpit render`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};

use super::hardware::{Hardware, tick_bar, warn};
use super::options::{self, AdapterOption, DrawOptions, PhysicsOptions, SceneOptions};
use crate::error::InputError;
use crate::frame::Frame;
use crate::output::record::{Clip, Format, Moment, record};
use crate::render::Shot;
use crate::scene::Scene;
use crate::simulation::{Drawing, Simulation, check_memory};
use crate::system::terminal::{shown, tell};

/// Without `--size`, a picture is no larger than this.
const LARGEST_DEFAULT: [f64; 2] = [1920.0, 1080.0];
/// Without `--size`, a world whose balls have a smaller radius is enlarged.
const SMALLEST_RADIUS: f64 = 3.0;
/// Without `--ticks`, a recording lasts this long.
const DEFAULT_SECONDS: f64 = 5.0;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
#[command(after_help = "Examples:
  ballpit render pile --ticks 600 --out pile.png
  ballpit render lab --ticks 300 --fps 25 --out lab.gif
  ballpit render gas --balls 100000 --ticks 600 --size 1080x1080 --out gas.mp4")]
pub struct Args {
    /// A built-in scene's name, or the path of a scene file
    scene: String,
    /// A .png of the last tick, or a .gif or .mp4 of the run up to it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The last tick [default: 0 for a .png, five seconds' worth otherwise]
    #[arg(long, value_name = "N", value_parser = options::whole, allow_negative_numbers = true)]
    ticks: Option<u64>,
    /// Frames a second in a recording, at most 50 in a .gif [default: a frame a tick]
    #[arg(long, value_parser = options::positive, allow_negative_numbers = true)]
    fps: Option<f64>,
    #[command(flatten)]
    overrides: SceneOptions,
    #[command(flatten)]
    drawing: DrawOptions,
    #[command(flatten)]
    solver: PhysicsOptions,
    #[command(flatten)]
    gpu: AdapterOption,
}

pub fn run(args: Args) -> Result<()> {
    let out = shown(&args.out);
    let format = Format::of(&args.out)
        .ok_or_else(|| InputError::new(format!("--out {out} must end in .png, .gif or .mp4")))?;
    let scene = args.overrides.load(&args.scene)?;
    let clip = clip(&args, &scene, format)?;
    let size = args.drawing.size.unwrap_or_else(|| default_size(&scene));
    let hardware = Hardware::open(
        args.solver.physics,
        &args.gpu,
        Some((size, args.drawing.draw)),
    )?;
    let mut screen = hardware.screen.context("there is nothing to draw on")?;

    args.solver.pool()?.install(|| {
        check_memory(
            scene.count(),
            scene.laws,
            &hardware.backend,
            Drawing::Offscreen,
        )?;
        let mut simulation = Simulation::new(scene, &hardware.backend)?;
        let mut frame = Frame::default();
        let bar = tick_bar(clip.end().tick)?;
        // Stopping by an error removes the unfinished file.
        ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?;
        let go_on = || !INTERRUPTED.load(Ordering::Relaxed);
        let draw = |Moment { tick, fraction }| {
            while simulation.tick() < tick && go_on() {
                simulation.step()?;
                warn(&mut simulation, &bar);
                bar.inc(1);
            }
            ensure!(go_on(), "interrupted");
            simulation.finish()?;
            warn(&mut simulation, &bar);
            simulation.publish(&mut frame)?;
            let shot = Shot {
                fraction,
                ..Shot::default()
            };
            screen.draw(&frame, &shot)?;
            screen.picture()
        };
        record((&args.out, format), size, clip, draw)
    })?;
    let [width, height] = format.written_size(size);
    tell(format_args!("Wrote {out} ({width}x{height})."));
    Ok(())
}

fn clip(args: &Args, scene: &Scene, format: Format) -> Result<Clip> {
    let most_fps = format.most_fps();
    if let Some(fps) = args.fps.filter(|fps| !(1.0..=most_fps).contains(fps)) {
        let message = format!("--fps {fps} is out of range: this format takes 1 to {most_fps}");
        return Err(InputError::new(message).into());
    }
    let last_tick = args.ticks.unwrap_or(match format {
        Format::Png => 0,
        _ => (DEFAULT_SECONDS / scene.tick_length.as_secs_f64()).round() as u64,
    });
    Ok(Clip::new(last_tick, scene.tick_length, args.fps, most_fps))
}

/// The world's own size, unless that is too large or its balls are too small to see.
fn default_size(scene: &Scene) -> [u32; 2] {
    let largest = (LARGEST_DEFAULT[0] / scene.world[0]).min(LARGEST_DEFAULT[1] / scene.world[1]);
    let wanted = match scene.crowds.is_empty() {
        true => 1.0,
        false => (SMALLEST_RADIUS / scene.typical_radius()).max(1.0),
    };
    scene
        .world
        .map(|side| (side * wanted.min(largest)).round().max(1.0) as u32)
}
