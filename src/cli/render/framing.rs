//! The options that choose the part of a run and of the world that `render` shows.

use std::ops::RangeInclusive;

use crate::cli::options;
use crate::error::InputError;
use crate::film::{LEAST_VIEW, Rect, Treatment, size_of_view, visible};
use crate::scene::{Scene, limits};

/// Without `--size`, a picture is no larger than this.
const LARGEST_DEFAULT: [f64; 2] = [1920.0, 1080.0];
/// Without `--size`, a world whose balls have a smaller radius is enlarged.
const SMALLEST_RADIUS: f64 = 3.0;
/// A 4K picture has 80 pixels for each of this many arrows.
pub const MOST_ARROWS: usize = 100_000;

#[derive(clap::Args)]
pub struct Framing {
    /// The first tick of a recording
    #[arg(long, value_name = "N", value_parser = options::whole, allow_negative_numbers = true)]
    #[arg(default_value_t = 0)]
    from: u64,
    /// The last tick [default: the first for a .png, else five seconds on, or two with --pacing]
    #[arg(long, value_name = "N", value_parser = options::whole, allow_negative_numbers = true)]
    ticks: Option<u64>,
    /// The part of the world to show, by its left, top, right and bottom edges in pixels
    #[arg(long, value_name = "L,T,R,B", value_parser = view, allow_hyphen_values = true)]
    view: Option<Rect>,
    /// Draw an arrow from each ball to where it would be in 12 ticks
    #[arg(long)]
    arrows: bool,
}

impl Framing {
    /// The first and last ticks, which are `default_length` apart unless the last was given.
    pub fn ticks(&self, default_length: u64) -> Result<RangeInclusive<u64>, InputError> {
        let first = self.from;
        match self.ticks.unwrap_or(first + default_length) {
            last if last < first => Err(InputError::new(format!(
                "--from {first} is after --ticks {last}, which is the last tick and not a length"
            ))),
            last => Ok(first..=last),
        }
    }

    pub fn view(&self, scene: &Scene) -> Result<Option<Rect>, InputError> {
        let is_enough = |seen| size_of_view(seen).iter().all(|&side| side >= LEAST_VIEW);
        match self.view {
            Some(view) if !visible(view, scene.world).is_some_and(is_enough) => {
                let [width, height] = scene.world.map(|side| side as f32);
                Err(InputError::new(format!(
                    "--view must take in at least {LEAST_VIEW} px of the world each way, and the \
                     world is 0,0,{width},{height}"
                )))
            }
            view => Ok(view),
        }
    }

    pub fn treatment(&self) -> Treatment {
        Treatment {
            most_arrows: self.arrows.then_some(MOST_ARROWS),
            ..Treatment::default()
        }
    }

    /// The size of the view or the world, unless that is too large or its balls too small to see.
    pub fn default_size(&self, scene: &Scene) -> [u32; 2] {
        let shown = self.view.map_or(scene.world, size_of_view);
        let largest = (LARGEST_DEFAULT[0] / shown[0]).min(LARGEST_DEFAULT[1] / shown[1]);
        let wanted = match scene.crowds.is_empty() {
            true => 1.0,
            false => (SMALLEST_RADIUS / scene.typical_radius()).max(1.0),
        };
        shown.map(|side| (side * wanted.min(largest)).round().max(1.0) as u32)
    }
}

fn view(text: &str) -> Result<Rect, String> {
    let most = 2.0 * limits::MAX_WORLD;
    let edges: Option<Vec<f64>> = text.split(',').map(|it| it.trim().parse().ok()).collect();
    match edges.and_then(|edges| Rect::try_from(edges).ok()) {
        None => Err("expected four numbers, LEFT,TOP,RIGHT,BOTTOM, such as 0,0,400,300".into()),
        Some(edges) if !edges.iter().all(|edge| edge.abs() <= most) => {
            Err(format!("expected edges from -{most} to {most}"))
        }
        Some([left, top, right, bottom]) if left >= right || top >= bottom => {
            Err("expected LEFT,TOP,RIGHT,BOTTOM, with left < right and top < bottom".into())
        }
        Some(edges) => Ok(edges),
    }
}
