//! The background, the grid, the margin and the border: rectangles of flat colour on whole pixels.
//!
//! One shader over the whole target would be simpler, but on a software adapter it costs more than
//! ten thousand balls do.

use std::ops::Range;

use anyhow::Result;

use super::framing::Framing;
use super::instances::{Instances, PLACEMENT, Placement};
use super::pipeline::{self, Factory, Recipe, instances};
use crate::ball::Color;
use crate::device::Gpu;
use crate::frame::{Grid, Stroke, Style};

/// A grid fades out between these pitches (logical pixels), before it turns into a grey wash.
const GRID_FADE: [f64; 2] = [3.0, 8.0];

// The order of the rectangles. The grid's lines follow, and the background is last.
const MARGIN: Range<usize> = 0..4;
const BORDER: Range<usize> = 4..8;

pub struct Backdrop {
    replace: wgpu::RenderPipeline,
    over: wgpu::RenderPipeline,
    under: wgpu::RenderPipeline,
    /// Kept for its memory.
    scratch: Vec<Placement>,
    rects: Instances<Placement>,
}

impl Backdrop {
    pub fn new(factory: &Factory) -> Self {
        let pipeline = |blend| {
            let recipe = Recipe {
                blend,
                instances: &[instances::<Placement>(&PLACEMENT)],
                ..Recipe::default()
            };
            factory.render(pipeline::BACKDROP, recipe)
        };
        Self {
            replace: pipeline(None),
            over: pipeline(Some(pipeline::OVER)),
            under: pipeline(Some(pipeline::UNDER)),
            scratch: Vec::new(),
            rects: Instances::new("the backdrop"),
        }
    }

    pub fn update(
        &mut self,
        gpu: &Gpu,
        framing: &Framing,
        style: &Style,
        margin: Color,
    ) -> Result<()> {
        let (rects, background) = (&mut self.scratch, opaque(style.background));
        let [width, height] = framing.target_size;
        rects.clear();
        rects.extend(ring(
            [0.0, 0.0, width, height],
            framing.clip,
            opaque(margin),
        ));
        rects.extend(border(framing, style.border));
        if let Some(grid) = style.grid {
            add_grid(rects, framing, grid, background);
        }
        rects.push(Placement {
            rect: framing.clip,
            color: background,
        });
        self.rects.update(gpu, rects)
    }

    /// For a target that was cleared to the background.
    pub fn draw_grid(&self, pass: &mut wgpu::RenderPass) {
        let grid = BORDER.end..self.rects.all().end - 1;
        self.rects.draw(pass, &self.replace, grid);
    }

    /// Fills what the balls have left uncovered with the grid and the background.
    pub fn draw_behind(&self, pass: &mut wgpu::RenderPass) {
        let grid_and_background = BORDER.end..self.rects.all().end;
        self.rects.draw(pass, &self.under, grid_and_background);
    }

    pub fn draw_surround(&self, pass: &mut wgpu::RenderPass) {
        self.rects.draw(pass, &self.replace, MARGIN);
        self.rects.draw(pass, &self.over, BORDER);
    }
}

fn opaque(Color([red, green, blue, _]): Color) -> Color {
    Color::rgb(red, green, blue)
}

/// What lies between two rectangles, in four that do not overlap.
fn ring(outer: [f32; 4], inner: [f32; 4], color: Color) -> [Placement; 4] {
    let [left, top, right, bottom] = outer;
    let sides = [
        [left, top, right, inner[1]],
        [left, inner[3], right, bottom],
        [left, inner[1], inner[0], inner[3]],
        [inner[2], inner[1], right, inner[3]],
    ];
    sides.map(|rect| Placement { rect, color })
}

/// The border neither vanishes from afar nor hides the balls from close by.
fn border(framing: &Framing, stroke: Option<Stroke>) -> [Placement; 4] {
    let Some(Stroke { width, color }) = stroke.filter(|stroke| stroke.width > 0.0) else {
        return ring(framing.clip, framing.clip, Color::default());
    };
    let width = width * (framing.view.scale as f32).min(framing.scale_factor);
    let [left, top, right, bottom] = framing.world;
    let most = (right - left).min(bottom - top) / 2.0;
    let width = width.max(framing.scale_factor).round().max(1.0).min(most);
    let inner = [left + width, top + width, right - width, bottom - width];
    ring(framing.clip, framing.clipped(inner), color)
}

fn add_grid(rects: &mut Vec<Placement>, framing: &Framing, grid: Grid, background: Color) {
    let pitch = f64::from(grid.spacing) * framing.view.scale;
    let [gone, whole] = GRID_FADE.map(|logical| logical * f64::from(framing.scale_factor));
    if pitch <= gone {
        return;
    }
    // Mixing the colour here keeps the crossings from being darker than the lines.
    let strength = ((pitch - gone) / (whole - gone)).min(1.0) * f64::from(grid.color.0[3]) / 255.0;
    let color = opaque(Color(std::array::from_fn(|channel| {
        let [from, to] = [background, grid.color].map(|color| f64::from(color.0[channel]));
        (from + (to - from) * strength).round() as u8
    })));
    let width = framing.scale_factor.round().max(1.0);
    for (axis, origin) in framing.pixel_of([0.0; 2]).into_iter().enumerate() {
        let line_at = |edge: usize| ((f64::from(framing.clip[edge]) - origin) / pitch) as i64;
        for line in line_at(axis)..=line_at(axis + 2) {
            let mut rect = framing.clip;
            rect[axis] = (origin + line as f64 * pitch).round() as f32;
            rect[axis + 2] = rect[axis] + width;
            let rect = framing.clipped(rect);
            rects.push(Placement { rect, color });
        }
    }
}
