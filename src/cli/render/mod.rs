//! `ballpit render`.

mod framing;
mod side_by_side;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};
use image::RgbaImage;
use indicatif::ProgressBar;

use super::hardware::{tick_bar, warn};
use super::options::{self, AdapterOption, DrawOptions, PhysicsOptions, SceneOptions};
use super::pacing_options::{ModelOptions, WorkOptions, mode};
use crate::device::Gpu;
use crate::error::InputError;
use crate::film::{Lens, Optics, Take, check_memory};
use crate::output::record::{Clip, Format, Moment, record};
use crate::output::save::Staged;
use crate::pacing::Mode;
use crate::render::Offscreen;
use crate::scene::Scene;
use crate::simulation::{Backend, Drawing, Needs, Simulation};
use crate::system::terminal::{shown, tell};
use framing::{Framing, MOST_ARROWS};
use side_by_side::{Panels, SideBySide};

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
  ballpit render cradle --from 25 --ticks 35 --speed 0.1 --view 160,90,600,210 --arrows --out hit.gif
  ballpit render gas --balls 100000 --ticks 600 --size 1080x1080 --out gas.mp4
  ballpit render judder --pacing vsync,sleep --refresh 60 --out judder.gif")]
pub struct Args {
    /// A built-in scene's name, the path of a scene file, or a link
    scene: String,
    /// A .png of the last tick, or a .gif or .mp4 of the run up to it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    framing: Framing,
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
    let (framing, speed) = (&args.framing, args.speed.unwrap_or(1.0));
    let ticks = framing.ticks(match format {
        Format::Png => 0,
        _ => ticks_in(DEFAULT_SECONDS * speed, &scene).max(1),
    })?;
    let clip = Clip::played(ticks, scene.tick_length, speed, args.fps, format);
    let size = (args.drawing.size).unwrap_or_else(|| framing.default_size(&scene));
    let view = framing.view(&scene)?;
    let (gpu, backend) = open(args, size)?;
    let mut lens = Lens::new(
        &gpu,
        args.drawing.draw,
        Optics::new(size, view, scene.world)?,
    )?;
    tell_notice(&lens);
    args.solver.pool()?.install(|| {
        Needs::of(&scene, &backend, Drawing::Offscreen).check(scene.count())?;
        let mut take = Take::new(Simulation::new(scene, &backend)?, framing.treatment());
        let (file, bar) = begin(args, clip.end().tick)?;
        let draw = |moment| picture(&mut take, moment, &mut lens, &bar);
        record((&file, format), size, clip, draw)?;
        file.commit()
    })?;
    Ok(size)
}

fn record_modes(args: &Args, scene: Scene, format: Format) -> Result<[u32; 2]> {
    let (modes, framing) = (&args.pacing, &args.framing);
    if modes.len() > Mode::ALL.len() {
        let problem = format!("--pacing takes at most {} modes", Mode::ALL.len());
        return Err(InputError::new(problem).into());
    }
    let work = args.work.work(args.overrides.overrides().seed);
    let model = args.modelled.model(scene.tick_length, work)?;
    let ticks = framing.ticks(ticks_in(DEFAULT_PACED_SECONDS, &scene))?;
    let (first, last) = ticks.into_inner();
    let most = first + ticks_in(MOST_PACED_SECONDS, &scene);
    if last > most {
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
    // The model's time starts at the first tick.
    let length = last - first;
    let clip = Clip::played(0..=length, scene.tick_length, speed, Some(fps), format);
    let panels = Panels::new(modes.len(), framing.default_size(&scene), args.drawing.size)?;
    let length = scene.tick_length.mul_f64(length as f64);
    let mut side_by_side = SideBySide::new(panels, modes, &model, length, speed)?;

    let (view, drawing) = (framing.view(&scene)?, args.drawing.draw);
    let (gpu, backend) = open(args, panels.picture)?;
    let mut screen = Offscreen::new(&gpu, panels.picture, drawing)?;
    let mut lens = Lens::new(&gpu, drawing, Optics::new(panels.panel, view, scene.world)?)?;
    tell_notice(&lens);
    args.solver.pool()?.install(|| {
        Needs::of(&scene, &backend, Drawing::Offscreen).check(scene.count() * modes.len())?;
        // The modes run at different speeds, so each needs a simulation of its own.
        let start = || Simulation::new(scene.clone(), &backend);
        let take = |_| Ok(Take::new(start()?, framing.treatment()));
        let mut takes = modes.iter().map(take).collect::<Result<Vec<_>>>()?;
        let (file, bar) = begin(args, last * modes.len() as u64)?;
        let draw = |now| {
            side_by_side.picture(now, &mut screen, |index, moment| {
                picture(&mut takes[index], moment.later_by(first), &mut lens, &bar)
            })
        };
        record((&file, format), panels.picture, clip, draw)?;
        file.commit()
    })?;
    Ok(panels.picture)
}

/// Opens the device, if there is memory for pictures of `size`.
fn open(args: &Args, size: [u32; 2]) -> Result<(Gpu, Backend)> {
    let gpu = Gpu::headless(args.gpu.adapter.as_deref())?;
    check_memory(size)?;
    if let Some(notice) = gpu.notice() {
        tell(format_args!("note: {notice}"));
    }
    let backend = args.solver.physics.backend(Some(&gpu))?;
    Ok((gpu, backend))
}

fn tell_notice(lens: &Lens) {
    if let Some(notice) = lens.notice() {
        tell(format_args!("note: {notice}"));
    }
}

/// Opens the file, so that a bad path costs no time, and a bar for this many ticks. From now on
/// Ctrl-C is an error, which removes the unfinished file.
fn begin(args: &Args, ticks: u64) -> Result<(Staged, ProgressBar)> {
    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?;
    Ok((Staged::new(&args.out)?, tick_bar(ticks)?))
}

/// The take's picture at `moment`, with progress and warnings on the terminal.
fn picture(
    take: &mut Take<Simulation>,
    moment: Moment,
    lens: &mut Lens,
    bar: &ProgressBar,
) -> Result<RgbaImage> {
    let (mut counted, was_crowded) = (take.reel.tick(), take.was_crowded);
    let picture = take.picture(moment, lens, |simulation| {
        ensure!(!INTERRUPTED.load(Ordering::Relaxed), "interrupted");
        bar.inc(simulation.tick() - std::mem::replace(&mut counted, simulation.tick()));
        warn(simulation, bar);
        Ok(())
    })?;
    if take.was_crowded && !was_crowded {
        let problem = format!("there are no arrows while over {MOST_ARROWS} balls are in view");
        bar.suspend(|| tell(format_args!("note: {problem}; choose a part with --view")));
    }
    Ok(picture)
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
