//! `ballpit render`.

mod side_by_side;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use image::RgbaImage;
use indicatif::ProgressBar;

use super::hardware::{Hardware, tick_bar, warn};
use super::options::{self, AdapterOption, DrawOptions, PhysicsOptions, SceneOptions};
use super::pacing_options::{ModelOptions, WorkOptions, mode};
use crate::error::InputError;
use crate::frame::Frame;
use crate::output::record::{Clip, Format, Moment, record};
use crate::pacing::Mode;
use crate::render::{Offscreen, Shot};
use crate::scene::Scene;
use crate::simulation::{Drawing, Needs, Simulation};
use crate::system::terminal::{shown, tell};
use side_by_side::{Panels, SideBySide};

/// Without `--size`, a picture is no larger than this.
const LARGEST_DEFAULT: [f64; 2] = [1920.0, 1080.0];
/// Without `--size`, a world whose balls have a smaller radius is enlarged.
const SMALLEST_RADIUS: f64 = 3.0;
/// Without `--ticks`, a recording lasts this long.
const DEFAULT_SECONDS: f64 = 5.0;
/// With `--pacing`, it shows this much of the display's time, and this many refreshes a second.
const DEFAULT_PACED_SECONDS: f64 = 2.0;
const DEFAULT_PLAYED_HZ: f64 = 15.0;
/// The model keeps every frame of a run.
const MOST_PACED_SECONDS: f64 = 3600.0;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
#[command(after_help = "Examples:
  ballpit render pile --ticks 600 --out pile.png
  ballpit render lab --ticks 300 --fps 25 --out lab.gif
  ballpit render gas --balls 100000 --ticks 600 --size 1080x1080 --out gas.mp4
  ballpit render judder --pacing vsync,sleep --refresh 60 --out judder.gif")]
pub struct Args {
    /// A built-in scene's name, or the path of a scene file
    scene: String,
    /// A .png of the last tick, or a .gif or .mp4 of the run up to it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The last tick [default: 0 for a .png, five seconds' worth otherwise, two with --pacing]
    #[arg(long, value_name = "N", value_parser = options::whole, allow_negative_numbers = true)]
    ticks: Option<u64>,
    /// Frames a second in a recording, at most 50 in a .gif [default: a frame a tick]
    #[arg(long, value_parser = options::positive, allow_negative_numbers = true)]
    fps: Option<f64>,
    /// Play a recording at this share of true speed [default: 1, or slow motion with --pacing]
    #[arg(long, value_name = "X", value_parser = speed, allow_negative_numbers = true)]
    speed: Option<f64>,
    /// Show these modes side by side, as the model's display would
    #[arg(
        id = "model",
        long = "pacing",
        value_name = "A,B",
        value_delimiter = ','
    )]
    #[arg(value_parser = mode)]
    pacing: Vec<Mode>,
    #[command(flatten)]
    modelled: ModelOptions,
    #[command(flatten)]
    work: WorkOptions,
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
    let most_fps = format.most_fps();
    if let Some(fps) = args.fps.filter(|fps| !(1.0..=most_fps).contains(fps)) {
        let message = format!("--fps {fps} is out of range: this format takes 1 to {most_fps}");
        return Err(InputError::new(message).into());
    }
    let size = match args.pacing.is_empty() {
        true => record_scene(&args, scene, format)?,
        false => record_modes(&args, scene, format)?,
    };
    let [width, height] = format.written_size(size);
    tell(format_args!("Wrote {out} ({width}x{height})."));
    Ok(())
}

/// Returns the size of the picture.
fn record_scene(args: &Args, scene: Scene, format: Format) -> Result<[u32; 2]> {
    if args.work.is_given() {
        return Err(InputError::new("--work-ms and --hitch-ms need --pacing").into());
    }
    let speed = args.speed.unwrap_or(1.0);
    let last_tick = args.ticks.unwrap_or(match format {
        Format::Png => 0,
        _ => ticks_in(DEFAULT_SECONDS * speed, &scene),
    });
    // At any speed, the default rate is the scene's own.
    let fps = args.fps.unwrap_or(scene.tick_length.as_secs_f64().recip());
    let played_tick = scene.tick_length.div_f64(speed);
    let clip = Clip::new(last_tick, played_tick, Some(fps), format.most_fps());
    let size = args.drawing.size.unwrap_or_else(|| default_size(&scene));
    let hardware = open(args, size)?;
    let mut screen = hardware.screen.context("there is nothing to draw on")?;
    args.solver.pool()?.install(|| {
        Needs::of(&scene, &hardware.backend, Drawing::Offscreen).check(scene.count())?;
        let mut take = Take::new(Simulation::new(scene, &hardware.backend)?);
        let bar = begin(last_tick)?;
        let draw = |moment| take.picture(moment, &mut screen, &bar);
        record((&args.out, format), size, clip, draw)
    })?;
    Ok(size)
}

fn record_modes(args: &Args, scene: Scene, format: Format) -> Result<[u32; 2]> {
    let modes = &args.pacing;
    if modes.len() > Mode::ALL.len() {
        let problem = format!("--pacing takes at most {} modes", Mode::ALL.len());
        return Err(InputError::new(problem).into());
    }
    let work = args.work.work(args.overrides.overrides().seed);
    let model = args.modelled.model(scene.tick_length, work)?;
    let (last_tick, most) = (args.ticks, ticks_in(MOST_PACED_SECONDS, &scene));
    let last_tick = last_tick.unwrap_or(ticks_in(DEFAULT_PACED_SECONDS, &scene));
    if last_tick > most {
        let problem = format!("with --pacing, --ticks is at most {most}, which is an hour");
        return Err(InputError::new(problem).into());
    }
    let hz = model.fastest_hz();
    let speed = args.speed.unwrap_or((DEFAULT_PLAYED_HZ / hz).min(1.0));
    let fps = args.fps.unwrap_or((hz * speed).max(1.0));
    if format != Format::Png && fps.min(format.most_fps()) < hz * speed * 0.999 {
        tell(
            "note: the clip has fewer frames than the display has refreshes, which adds judder of its own; lower --speed",
        );
    }
    let played_tick = scene.tick_length.div_f64(speed);
    let clip = Clip::new(last_tick, played_tick, Some(fps), format.most_fps());
    let panels = Panels::new(modes.len(), default_size(&scene), args.drawing.size)?;
    let length = scene.tick_length.mul_f64(last_tick as f64);
    let mut side_by_side = SideBySide::new(panels, modes, &model, length, speed)?;

    let hardware = open(args, panels.picture)?;
    let (gpu, mut screen) =
        (hardware.gpu.zip(hardware.screen)).context("there is nothing to draw on")?;
    let mut panel = Offscreen::new(&gpu, panels.panel, args.drawing.draw)?;
    args.solver.pool()?.install(|| {
        let backend = &hardware.backend;
        Needs::of(&scene, backend, Drawing::Offscreen).check(scene.count() * modes.len())?;
        // The modes run at different speeds, so each needs a simulation of its own.
        let take = |_| Simulation::new(scene.clone(), backend).map(Take::new);
        let mut takes = modes.iter().map(take).collect::<Result<Vec<_>>>()?;
        let bar = begin(last_tick * modes.len() as u64)?;
        let draw = |now| {
            let draw_panel = |index: usize, moment| takes[index].picture(moment, &mut panel, &bar);
            side_by_side.picture(now, &mut screen, draw_panel)
        };
        record((&args.out, format), panels.picture, clip, draw)
    })?;
    Ok(panels.picture)
}

fn open(args: &Args, size: [u32; 2]) -> Result<Hardware> {
    let picture = Some((size, args.drawing.draw));
    Hardware::open(args.solver.physics, &args.gpu, picture)
}

/// Returns the progress bar. From now on Ctrl-C is an error, which removes the unfinished file.
fn begin(ticks: u64) -> Result<ProgressBar> {
    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?;
    tick_bar(ticks)
}

/// A simulation that is being filmed.
struct Take {
    simulation: Simulation,
    frame: Frame,
}

impl Take {
    fn new(simulation: Simulation) -> Self {
        Self {
            simulation,
            frame: Frame::default(),
        }
    }

    /// Runs on to `moment`, and draws it.
    fn picture(
        &mut self,
        moment: Moment,
        screen: &mut Offscreen,
        bar: &ProgressBar,
    ) -> Result<RgbaImage> {
        let simulation = &mut self.simulation;
        let go_on = || !INTERRUPTED.load(Ordering::Relaxed);
        while simulation.tick() < moment.tick && go_on() {
            simulation.step()?;
            warn(simulation, bar);
            bar.inc(1);
        }
        ensure!(go_on(), "interrupted");
        simulation.finish()?;
        warn(simulation, bar);
        simulation.publish(&mut self.frame)?;
        // A moment just before the tick in hand is reached by going back along it.
        let overshoot = (simulation.tick() - moment.tick) as f32;
        let shot = Shot {
            fraction: moment.fraction - overshoot,
            ..Shot::default()
        };
        screen.draw(&self.frame, &shot)?;
        screen.picture()
    }
}

fn ticks_in(seconds: f64, scene: &Scene) -> u64 {
    (seconds / scene.tick_length.as_secs_f64()).round() as u64
}

fn speed(text: &str) -> Result<f64, String> {
    match text.trim().parse() {
        Ok(speed @ 0.001..=1000.0) => Ok(speed),
        _ => Err("expected a speed from 0.001 to 1000, such as 0.25".into()),
    }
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
