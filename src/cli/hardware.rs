//! What the commands without a window share: the device, the screen, a progress bar and the output.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::options::AdapterOption;
use crate::device::Gpu;
use crate::film::check_memory;
use crate::render::{Draw, Offscreen};
use crate::simulation::{Backend, Physics, Simulation};
use crate::system::terminal::{shown, tell};

/// What `bench` and `stress` draw unless told otherwise.
pub const MEASURED_SIZE: [u32; 2] = [1280, 720];

pub struct Hardware {
    /// Only if something needs one.
    pub gpu: Option<Gpu>,
    pub backend: Backend,
    pub screen: Option<Offscreen>,
}

impl Hardware {
    pub fn open(
        physics: Physics,
        option: &AdapterOption,
        picture: Option<([u32; 2], Draw)>,
    ) -> Result<Self> {
        let needed = physics == Physics::Gpu || picture.is_some();
        let gpu = needed
            .then(|| Gpu::headless(option.adapter.as_deref()))
            .transpose()?;
        if let Some((size, _)) = picture {
            check_memory(size)?;
        }
        let screen = gpu.as_ref().zip(picture);
        let screen = screen
            .map(|(gpu, (size, draw))| Offscreen::new(gpu, size, draw))
            .transpose()?;
        if let Some(notice) = gpu.as_ref().and_then(Gpu::notice) {
            tell(format_args!("note: {notice}"));
        }
        if let Some(notice) = screen.as_ref().and_then(|screen| screen.renderer.notice()) {
            tell(format_args!("note: {notice}"));
        }
        Ok(Self {
            backend: physics.backend(gpu.as_ref())?,
            gpu,
            screen,
        })
    }
}

/// Shows each of the solver's warnings once, above the bar.
pub fn warn(simulation: &mut Simulation, bar: &ProgressBar) {
    if let Some(warning) = simulation.new_warning() {
        bar.suspend(|| tell(format_args!("warning: {warning}")));
    }
}

/// A bar on stderr, if that is a terminal. It leaves nothing behind.
pub fn tick_bar(ticks: u64) -> Result<ProgressBar> {
    let style =
        ProgressStyle::with_template("{bar:40} tick {human_pos} of {human_len}, {eta} left")?;
    Ok(ProgressBar::new(ticks)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear))
}

/// Prints a result, as JSON or as text, and has `write` put its report in `out`.
pub fn deliver(
    result: &(impl Serialize + Display),
    as_json: bool,
    out: Option<&Path>,
    write: impl FnOnce(&Path) -> Result<()>,
) -> Result<()> {
    let text = match as_json {
        true => serde_json::to_string_pretty(result)?,
        false => result.to_string(),
    };
    // Neither a closed pipe nor a full disk may cost the other copy of the result.
    let printed = writeln!(io::stdout(), "{text}");
    if let Some(dir) = out {
        write(dir)?;
        tell(format_args!("Wrote {}.", shown(&dir.join("report.html"))));
    }
    Ok(printed?)
}
