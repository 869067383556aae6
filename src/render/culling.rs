//! Leaves out the balls that are far from the view, so that they are neither uploaded nor shaded.
//!
//! One pass over a frame's motions costs about what uploading them does, and copies the balls near
//! the view in their order. The copy has room around the view and around the tick, so it serves
//! until the next tick unless the view moves a long way. Motions on the device are not culled.

use anyhow::{Result, ensure};
use glam::Vec2;

use super::balls::FAINTEST_RADIUS;
use super::params::Params;
use super::radii::{BLOCK, Radii};
use crate::frame::{Frame, HostMotions, Look, Motion, Motions};

/// Fewer balls cost next to nothing wherever they are.
const FEWEST_BALLS: usize = 1024;
/// How many balls are looked at to tell what share of them is near the view.
const SAMPLES: usize = 512;
/// Culling starts under the first share and stops over the second. A copied ball costs about three
/// times what an uploaded one does, and each change-over makes new buffers.
const WORTHWHILE_SHARE: [f32; 2] = [0.2, 0.3];
/// The room on each side of the view, as a share of its size.
const ROOM: f32 = 0.1;

/// Tells one content from another, so that each is uploaded once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Version {
    Whole(u64),
    Culled(u64),
}

/// The balls to draw, in id order: all of a frame's, or those near the view.
pub struct Crowd<'a> {
    pub motions: &'a Motions,
    pub motions_version: Version,
    pub looks: &'a [Look],
    pub looks_version: Version,
    pub radii: &'a Radii,
    /// How many of them are drawn, from the first.
    pub shown: usize,
    /// Of all the frame's balls, so that their layering does not change as the view moves.
    pub mean_radius: f32,
}

#[derive(Default)]
pub struct Culler {
    /// Of all the balls, and the version of the looks that they are from.
    radii: Radii,
    radii_version: Option<u64>,
    near: Selection,
    is_culled: bool,
}

#[derive(Default)]
struct Selection {
    /// The versions of the frame's motions and looks, and where balls were looked for.
    source: Option<([u64; 2], Region)>,
    serial: u64,
    motions: Motions,
    looks: Vec<Look>,
    radii: Radii,
}

/// A rectangle of the world, over a stretch of time around the middle of the tick.
#[derive(Clone, Copy)]
struct Region {
    centre: Vec2,
    half_size: Vec2,
    half_ticks: f32,
}

impl Culler {
    /// `portion` is the share of the frame's balls to draw.
    pub fn crowd<'a>(
        &'a mut self,
        frame: &'a Frame,
        params: &Params,
        portion: f32,
    ) -> Result<Crowd<'a>> {
        let count = frame.looks.len();
        if self.radii_version.replace(frame.looks_version) != Some(frame.looks_version) {
            self.radii.update(&frame.looks);
        }
        let shown = (f64::from(portion.clamp(0.0, 1.0)) * count as f64).round() as usize;
        self.is_culled = false;
        if let Motions::Host(host) = &frame.motions {
            ensure!(
                host.motions.len() == count,
                "a frame's motions and looks differ in number"
            );
            // Faint quads are chosen by their place in the list, which must not change.
            let has_faint = self.radii.smallest() * params.scale < FAINTEST_RADIUS;
            self.is_culled = (count >= FEWEST_BALLS && shown == count && !has_faint)
                && (self.near).follow(frame, host, &self.radii, Region::in_view(params));
        }
        let whole = Crowd {
            motions: &frame.motions,
            motions_version: Version::Whole(frame.version),
            looks: &frame.looks,
            looks_version: Version::Whole(frame.looks_version),
            radii: &self.radii,
            shown,
            mean_radius: self.radii.mean(),
        };
        Ok(match self.is_culled {
            false => whole,
            true => Crowd {
                motions: &self.near.motions,
                motions_version: Version::Culled(self.near.serial),
                looks: &self.near.looks,
                looks_version: Version::Culled(self.near.serial),
                radii: &self.near.radii,
                shown: self.near.looks.len(),
                ..whole
            },
        })
    }

    /// Of the latest crowd.
    pub fn radii(&self) -> &Radii {
        match self.is_culled {
            true => &self.near.radii,
            false => &self.radii,
        }
    }
}

impl Selection {
    /// Comes to hold every ball that shows in `view`, unless they are too many to be worth it.
    fn follow(&mut self, frame: &Frame, host: &HostMotions, radii: &Radii, view: Region) -> bool {
        let versions = [frame.version, frame.looks_version];
        if (self.source).is_some_and(|(held, region)| held == versions && region.suits(view)) {
            return true;
        }
        let region = view.with_room();
        let most = WORTHWHILE_SHARE[usize::from(self.source.is_some())];
        self.source = (region.share_of(&host.motions) < most).then_some((versions, region));
        if self.source.is_some() {
            self.gather(host, &frame.looks, radii, region);
        }
        self.source.is_some()
    }

    fn gather(&mut self, all: &HostMotions, looks: &[Look], radii: &Radii, region: Region) {
        let near = self.motions.host_mut();
        near.motions.clear();
        near.speeds.clear();
        near.rotations.clear();
        self.looks.clear();
        let mut ids = [0; BLOCK];
        for (block, motions) in all.motions.chunks(BLOCK).enumerate() {
            let radius = radii.largest_in(block);
            // Which balls are near cannot be predicted, so this loop does not branch on it.
            let mut found = 0;
            for (id, motion) in (block * BLOCK..).zip(motions) {
                ids[found % BLOCK] = id;
                found += usize::from(region.meets(motion, radius));
            }
            let ids = &ids[..found];
            copy(ids, &all.motions, &mut near.motions);
            copy(ids, &all.speeds, &mut near.speeds);
            copy(ids, &all.rotations, &mut near.rotations);
            copy(ids, looks, &mut self.looks);
        }
        self.radii.update(&self.looks);
        self.serial += 1;
    }
}

/// Speeds and rotations are empty in a frame that has no use for them.
fn copy<T: Copy>(ids: &[usize], from: &[T], to: &mut Vec<T>) {
    to.extend(ids.iter().filter_map(|&id| from.get(id)));
}

impl Region {
    fn in_view(params: &Params) -> Self {
        let [_, _, width, height] = params.clip_rect();
        // A ball's soft edge reaches less than a pixel past its radius.
        let half_pixels = Vec2::new(width as f32, height as f32) / 2.0 + 1.0;
        Self {
            centre: params.anchor.into(),
            half_size: half_pixels / params.scale,
            half_ticks: (params.fraction - 0.5).abs(),
        }
    }

    fn with_room(self) -> Self {
        Self {
            centre: self.centre,
            half_size: self.half_size * (1.0 + 2.0 * ROOM),
            half_ticks: (2.0 * self.half_ticks).max(1.5),
        }
    }

    /// Whether it holds `view`, and is not far larger.
    fn suits(self, view: Self) -> bool {
        let needed = (view.centre - self.centre).abs() + view.half_size;
        needed.cmple(self.half_size).all()
            && view.half_ticks <= self.half_ticks
            && self.half_size.cmple(2.0 * view.half_size).any()
    }

    /// Whether the box around a ball's path overlaps it.
    fn meets(self, motion: &Motion, radius: f32) -> bool {
        let (previous, current) = (Vec2::from(motion.previous), Vec2::from(motion.current));
        let away = ((previous + current) / 2.0 - self.centre).abs();
        let gap = away - (current - previous).abs() * self.half_ticks - self.half_size;
        (gap.x <= radius) & (gap.y <= radius)
    }

    /// An estimate. The samples are scattered by the golden ratio, since ids may follow a lattice.
    fn share_of(self, motions: &[Motion]) -> f32 {
        let id = |sample: usize| {
            let place = (sample as f64 * std::f64::consts::GOLDEN_RATIO).fract();
            (place * motions.len() as f64) as usize
        };
        let near = (0..SAMPLES).filter(|&sample| self.meets(&motions[id(sample)], 0.0));
        near.count() as f32 / SAMPLES as f32
    }
}
