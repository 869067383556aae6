//! Chooses for each picture which balls are splatted, by what, and how the rest are layered.

use super::balls::{Layering, shows_marks};
use super::culling::Crowd;
use super::params::Params;

/// Balls of a smaller radius in pixels may be splatted. At this size, 6 × 6 pixels at most, a
/// splat in the compute pass costs a software adapter about what a quad does.
pub const SPLAT_RADIUS: f32 = 2.5;

/// From this mean radius in pixels up, balls are stacked. Summing matters only in pixels that two
/// balls share, which at this size are 1% of even a packed pile.
pub const STACKING_RADIUS: f32 = 8.0;

/// What sums the splats.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Splatter {
    Compute,
    Host,
}

impl Splatter {
    /// Splatting has a cost for every pixel, which pays off from one small ball in this many.
    fn pixels_per_splat(self) -> usize {
        match self {
            Self::Compute => 100,
            Self::Host => 400,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Plan {
    pub splatter: Option<Splatter>,
    /// In pixels. Smaller balls are splatted, and the others are quads.
    pub splat_radius: f32,
    /// In world pixels, and a little less than that, so that rounding loses no ball at the threshold.
    pub quads_from: f32,
    pub layering: Layering,
}

impl Plan {
    /// `splatter` is the best that can draw this picture.
    pub fn new(crowd: &Crowd, params: &Params, splatter: Option<Splatter>) -> Self {
        let is_small = crowd.mean_radius * params.scale < STACKING_RADIUS;
        let has_details = params.outline_width > 0.0 || shows_marks(crowd, params.scale);
        // The host takes larger balls too, but it sums coverage and draws only plain discs.
        let radius = match splatter {
            Some(Splatter::Host) if is_small && !has_details => STACKING_RADIUS,
            _ => SPLAT_RADIUS,
        };
        let [_, _, width, height] = params.clip_rect().map(|length| length as usize);
        let small = crowd.radii.count_below(radius / params.scale);
        let splatter =
            splatter.filter(|it| small >= (width * height).div_ceil(it.pixels_per_splat()));
        let splat_radius = splatter.map_or(0.0, |_| radius);
        let quads_from = 0.999 * splat_radius / params.scale;
        let is_summed = match splatter {
            // Splats are summed already. Painting them over the backdrop saves a pass over the view.
            Some(_) => crowd.radii.largest() >= quads_from,
            None => is_small,
        };
        Self {
            splatter,
            splat_radius,
            quads_from,
            layering: match is_summed {
                true => Layering::Summed,
                false => Layering::Stacked,
            },
        }
    }
}
