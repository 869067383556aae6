//! Text, in the embedded font.
//!
//! The CPU makes a mask of the visible part of each label at the size that it has on screen, and
//! makes it again only when the label or the view changes.

use ab_glyph::{Font, FontRef, OutlinedGlyph, Rect, ScaleFont, point};
use anyhow::{Context, Result};
use image::GrayImage;

use super::fonts;
use super::instances::{PLACEMENT, Placement};
use super::params::Params;
use super::pipeline::{self, Factory, Recipe, instances};
use crate::device::Gpu;
use crate::frame::Label;

/// Larger text is made at this size in pixels and stretched, which bounds the work at any zoom.
const LARGEST_EM: f32 = 512.0;

type Sprite = (wgpu::Buffer, wgpu::BindGroup);

pub struct Labels {
    pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    /// Each label of the last picture, with its sprite if any of it shows.
    held: Vec<(Label, Option<Sprite>)>,
    held_view: ([f32; 4], [f32; 2], f32),
}

impl Labels {
    pub fn new(factory: &Factory) -> Self {
        let gpu = &factory.gpu;
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let stage = wgpu::ShaderStages::FRAGMENT;
        let layout = pipeline::group_layout(gpu, "label", stage, &[pipeline::TEXTURE, sampler]);
        let recipe = Recipe {
            blend: Some(pipeline::OVER),
            instances: &[instances::<Placement>(&PLACEMENT)],
            group: Some(&layout),
            ..Recipe::default()
        };
        Self {
            pipeline: factory.render(pipeline::LABELS, recipe),
            layout,
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("label"),
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            held: Vec::new(),
            held_view: Default::default(),
        }
    }

    pub fn update(&mut self, gpu: &Gpu, labels: &[Label], params: &Params) -> Result<()> {
        if fonts::get().is_none() {
            return Ok(());
        }
        let view = (params.clip, params.pixel_of([0.0; 2]), params.scale);
        if std::mem::replace(&mut self.held_view, view) != view {
            self.held.clear();
        }
        self.held.truncate(labels.len());
        for (index, label) in labels.iter().enumerate() {
            if self.held.get(index).is_some_and(|held| held.0 == *label) {
                continue;
            }
            let sprite = rasterize(label, params)?
                .map(|(mask, placement)| self.sprite(gpu, &mask, placement));
            let made = (label.clone(), sprite.transpose()?);
            match self.held.get_mut(index) {
                Some(held) => *held = made,
                None => self.held.push(made),
            }
        }
        Ok(())
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        for (placement, group) in self.held.iter().flat_map(|held| &held.1) {
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(1, group, &[]);
            pass.set_vertex_buffer(0, placement.slice(..));
            pass.draw(0..4, 0..1);
        }
    }

    fn sprite(&self, gpu: &Gpu, mask: &GrayImage, placement: Placement) -> Result<Sprite> {
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST;
        let buffer = gpu.buffer("label", size_of::<Placement>() as u64, usage)?;
        gpu.queue
            .write_buffer(&buffer, 0, bytemuck::bytes_of(&placement));

        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let size = mask.dimensions().into();
        let view = gpu.texture("a label", size, wgpu::TextureFormat::R8Unorm, usage)?;
        let rows = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(mask.width()),
            ..Default::default()
        };
        let texture = view.texture();
        gpu.queue
            .write_texture(texture.as_image_copy(), mask, rows, texture.size());
        let resources = [
            wgpu::BindingResource::TextureView(&view),
            wgpu::BindingResource::Sampler(&self.sampler),
        ];
        Ok((
            buffer,
            pipeline::group(gpu, "label", &self.layout, resources),
        ))
    }
}

fn font(bold: bool) -> Result<FontRef<'static>> {
    let fonts = fonts::get().context("the fonts have not arrived")?;
    Ok(FontRef::try_from_slice(if bold {
        fonts.bold
    } else {
        fonts.regular
    })?)
}

/// Where each character of a line ends, in ems. Kerning, which is left out, only shortens it.
fn ends(text: &str, bold: bool) -> Result<impl Iterator<Item = f32>> {
    let font = font(bold)?;
    let em = font.units_per_em().unwrap_or(1.0);
    Ok(text.chars().scan(0.0, move |pen, character| {
        *pen += font.h_advance_unscaled(font.glyph_id(character)) / em;
        Some(*pen)
    }))
}

/// Of one line, in ems.
pub fn width(text: &str, bold: bool) -> Result<f32> {
    Ok(ends(text, bold)?.last().unwrap_or(0.0))
}

/// As much of a line as fits in `ems`, with an ellipsis for the rest.
pub fn shortened(text: &str, bold: bool, ems: f32) -> Result<String> {
    if width(text, bold)? <= ems {
        return Ok(text.to_owned());
    }
    // An ellipsis is one em wide.
    let kept = ends(text, bold)?
        .take_while(|&end| end <= ems - 1.0)
        .count();
    Ok(text.chars().take(kept).chain(['…']).collect())
}

/// The mask of a label's visible part and where it goes, or `None` if nothing shows.
fn rasterize(label: &Label, params: &Params) -> Result<Option<(GrayImage, Placement)>> {
    // Until the last step, lengths are texels of the mask, each `stretch` pixels wide.
    let stretch = (label.size * params.scale / LARGEST_EM).max(1.0);
    let [left, top, right, bottom] = params.clip.map(|edge| edge / stretch);
    let clip = Rect {
        min: point(left.floor(), top.floor()),
        max: point(right.ceil(), bottom.ceil()),
    };
    let start = params.pixel_of(label.position).map(|value| value / stretch);
    let mut glyphs = lay_out(label, start, label.size * params.scale / stretch, clip)?;
    glyphs.retain(|glyph| intersection(glyph.px_bounds(), clip).is_some());
    let bounds = glyphs.iter().map(OutlinedGlyph::px_bounds).reduce(union);
    let Some(bounds) = bounds.and_then(|bounds| intersection(bounds, clip)) else {
        return Ok(None);
    };

    let mut mask = GrayImage::new(bounds.width() as u32, bounds.height() as u32);
    for glyph in glyphs {
        let corner = glyph.px_bounds().min - bounds.min;
        glyph.draw(|x, y, coverage| {
            // Left of the mask or above it, these wrap round to far outside.
            let x = x.wrapping_add_signed(corner.x as i32);
            let y = y.wrapping_add_signed(corner.y as i32);
            if let Some(texel) = mask.get_pixel_mut_checked(x, y) {
                texel[0] = texel[0].saturating_add((coverage * 255.0).round() as u8);
            }
        });
    }
    let placement = Placement {
        rect: [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y].map(|edge| edge * stretch),
        color: label.color,
    };
    Ok(Some((mask, placement)))
}

/// Sets the text from `start`, leaving out what is well past the right or bottom of `clip`.
fn lay_out(label: &Label, start: [f32; 2], em: f32, clip: Rect) -> Result<Vec<OutlinedGlyph>> {
    let font = font(label.bold)?;
    // ab_glyph's scale is the height from descent to ascent, not the em.
    let line_height = em * font.height_unscaled() / font.units_per_em().unwrap_or(1.0);
    let font = font.as_scaled(line_height);

    let mut glyphs = Vec::new();
    for (row, text) in label.text.lines().enumerate() {
        let mut pen = point(start[0], start[1] + row as f32 * line_height);
        let mut previous = None;
        for character in text.chars() {
            if pen.x > clip.max.x + em || pen.y > clip.max.y + line_height {
                break;
            }
            let mut glyph = font.scaled_glyph(if character.is_control() {
                ' '
            } else {
                character
            });
            pen.x += previous.map_or(0.0, |previous| font.kern(previous, glyph.id));
            glyph.position = pen;
            pen.x += font.h_advance(glyph.id);
            previous = Some(glyph.id);
            glyphs.extend(font.outline_glyph(glyph));
        }
    }
    Ok(glyphs)
}

fn union(one: Rect, other: Rect) -> Rect {
    Rect {
        min: point(one.min.x.min(other.min.x), one.min.y.min(other.min.y)),
        max: point(one.max.x.max(other.max.x), one.max.y.max(other.max.y)),
    }
}

fn intersection(one: Rect, other: Rect) -> Option<Rect> {
    let shared = Rect {
        min: point(one.min.x.max(other.min.x), one.min.y.max(other.min.y)),
        max: point(one.max.x.min(other.max.x), one.max.y.min(other.max.y)),
    };
    (shared.width() > 0.0 && shared.height() > 0.0).then_some(shared)
}
