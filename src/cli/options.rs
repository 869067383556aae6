//! The options that several commands share.

use anyhow::{Context, Result};

use crate::render::Draw;
pub use crate::scene::whole;
use crate::scene::{Overrides, Scene, limits};
use crate::simulation::Physics;

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Scene", about = None, long_about = None)]
pub struct SceneOptions {
    /// The total number of balls; scales the scene's crowds, or adds one
    #[arg(long, value_name = "N", value_parser = ball_count, allow_negative_numbers = true)]
    balls: Option<usize>,
    /// Seeds the crowds, in place of the scene's own seed
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// The scene's text, such as the message that `welcome` types
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    message: Option<String>,
}

impl SceneOptions {
    pub fn overrides(&self) -> Overrides {
        Overrides {
            balls: self.balls,
            seed: self.seed,
            message: self.message.clone(),
        }
    }

    pub fn load(&self, name_or_path: &str) -> Result<Scene> {
        Ok(Scene::load(name_or_path, &self.overrides())?)
    }
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Hardware")]
pub struct PhysicsOptions {
    /// Where the physics runs
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    pub physics: Physics,
    /// Threads for the CPU solver [default: one for each core]
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=i64::from(limits::MAX_THREADS)))]
    threads: Option<u16>,
}

impl PhysicsOptions {
    pub fn pool(&self) -> Result<rayon::ThreadPool> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .thread_name(|index| format!("solver-{index}"))
            // Nothing joins these threads, and EGL's clean-up for one that ends while the process
            // is exiting corrupts the heap. So they never end.
            .exit_handler(|_| {
                loop {
                    std::thread::park()
                }
            })
            .build()
            .context("cannot start the solver's threads")
    }
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Hardware")]
pub struct AdapterOption {
    /// The GPU to use, by any part of its name
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Drawing")]
pub struct DrawOptions {
    /// How balls are drawn
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    pub draw: Draw,
    /// The size of the window or the picture, such as 1280x720
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
}

/// A finite number above zero.
pub fn positive(text: &str) -> Result<f64, String> {
    (text.trim().parse().ok())
        .filter(|number: &f64| number.is_finite() && *number > 0.0)
        .ok_or_else(|| "expected a number above 0".to_owned())
}

fn ball_count(text: &str) -> Result<usize, String> {
    (usize::try_from(whole(text)?).ok())
        .filter(|&count| count <= limits::MAX_BALLS)
        .ok_or_else(|| format!("the limit is {} balls", limits::MAX_BALLS))
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let most = limits::MAX_PICTURE_SIDE;
    let side = |text: &str| text.trim().parse().ok().filter(|n| (1..=most).contains(n));
    (text.split_once(['x', 'X', '×']))
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or_else(|| format!("expected WIDTHxHEIGHT, such as 1280x720, each from 1 to {most}"))
}
