//! Finds the parts of the interface that differ from the last frame.
//!
//! The window is cut into tiles, and each tile gets a hash of the triangles that may touch it, in
//! their order. A tile with the same hash as before has the same pixels. The others are erased and
//! drawn again, with only the triangles that reach them.

use egui::epaint::{Mesh, Primitive, Vertex};
use egui::{ClippedPrimitive, Rect, TextureId, pos2};
use egui_wgpu::ScreenDescriptor;

/// Pixels a side: about a line of text, so that a changing number spoils little else.
const TILE: u32 = 16;
/// Each patch costs a search of all the triangles, so more than this are joined into one.
const MOST_PATCHES: usize = 24;
/// The hash of a tile that no triangle touches.
const EMPTY: u64 = 0;

/// Left, top, right and bottom, in whole pixels.
pub type Area = [u32; 4];

#[derive(Default)]
pub struct Damage {
    size: [u32; 2],
    /// Row by row. There are none while the last frame is unknown.
    hashes: Vec<u64>,
    earlier: Vec<u64>,
}

impl Damage {
    /// Makes the next frame differ everywhere.
    pub fn forget(&mut self) {
        self.hashes.clear();
    }

    /// Takes in a frame, and returns what turns the picture of the last one into its own.
    pub fn repairs(
        &mut self,
        shapes: &[ClippedPrimitive],
        screen: &ScreenDescriptor,
    ) -> Vec<ClippedPrimitive> {
        if std::mem::replace(&mut self.size, screen.size_in_pixels) != self.size {
            self.forget();
        }
        std::mem::swap(&mut self.hashes, &mut self.earlier);
        self.hash_tiles(shapes, screen);
        let mut patches = self.areas(|tile| self.earlier.get(tile) != Some(&self.hashes[tile]));
        if patches.len() > MOST_PATCHES {
            patches = Vec::from_iter(patches.into_iter().reduce(union));
        }
        let mut repairs = Vec::new();
        for patch in patches {
            add_repairs(&mut repairs, patch, shapes, screen);
        }
        repairs
    }

    /// Areas that do not overlap, and hold all that the latest frame draws.
    pub fn occupied(&self) -> Vec<Area> {
        self.areas(|tile| self.hashes[tile] != EMPTY)
    }

    fn hash_tiles(&mut self, shapes: &[ClippedPrimitive], screen: &ScreenDescriptor) {
        let [columns, rows] = self.size.map(|side| side.div_ceil(TILE) as usize);
        self.hashes.clear();
        self.hashes.resize(columns * rows, EMPTY);
        for (mesh, clip) in meshes(shapes, screen) {
            let (TextureId::Managed(texture) | TextureId::User(texture)) = mesh.texture_id;
            let seed = mix(screen.pixels_per_point.to_bits().into(), texture);
            let seed = (clip.iter()).fold(seed, |hash, &edge| mix(hash, edge.into()));
            for (corners, [left, top, right, bottom]) in triangles(mesh, clip, screen) {
                let hash = corners.into_iter().fold(seed, mix_vertex);
                let across = (left / TILE) as usize..right.div_ceil(TILE) as usize;
                for row in top / TILE..bottom.div_ceil(TILE) {
                    for tile in &mut self.hashes[row as usize * columns..][across.clone()] {
                        *tile = mix(*tile, hash) | 1;
                    }
                }
            }
        }
    }

    /// The chosen tiles, as runs along each row. A run joins an equal one just above it.
    fn areas(&self, is_chosen: impl Fn(usize) -> bool) -> Vec<Area> {
        let [width, height] = self.size;
        let columns = width.div_ceil(TILE);
        let mut areas = Vec::<Area>::new();
        for row in 0..height.div_ceil(TILE) {
            let (top, bottom) = (row * TILE, height.min((row + 1) * TILE));
            let is_chosen = |column: u32| is_chosen((row * columns + column) as usize);
            let mut end = 0;
            while let Some(start) = (end..columns).find(|&column| is_chosen(column)) {
                end = (start..columns)
                    .find(|&column| !is_chosen(column))
                    .unwrap_or(columns);
                let (left, right) = (start * TILE, width.min(end * TILE));
                let is_above = |area: &&mut Area| [area[0], area[2], area[3]] == [left, right, top];
                match areas.iter_mut().rfind(is_above) {
                    Some(above) => above[3] = bottom,
                    None => areas.push([left, top, right, bottom]),
                }
            }
        }
        areas
    }
}

fn add_repairs(
    repairs: &mut Vec<ClippedPrimitive>,
    patch: Area,
    shapes: &[ClippedPrimitive],
    screen: &ScreenDescriptor,
) {
    let mut add = |area: Area, primitive| {
        let [left, top, right, bottom] = area.map(|edge| edge as f32 / screen.pixels_per_point);
        repairs.push(ClippedPrimitive {
            clip_rect: Rect::from_min_max(pos2(left, top), pos2(right, bottom)),
            primitive,
        });
    };
    add(patch, Primitive::Clear(Rect::EVERYTHING));
    for (mesh, clip) in meshes(shapes, screen) {
        let Some(clip) = intersection(clip, patch) else {
            continue;
        };
        let mut part = Mesh::with_texture(mesh.texture_id);
        (part.vertices).extend(triangles(mesh, clip, screen).flat_map(|it| it.0.map(Clone::clone)));
        part.indices.extend(0..part.vertices.len() as u32);
        if !part.is_empty() {
            add(clip, Primitive::Mesh(part));
        }
    }
}

/// Each with its clip rectangle, rounded as egui's renderer does.
fn meshes<'a>(
    shapes: &'a [ClippedPrimitive],
    screen: &'a ScreenDescriptor,
) -> impl Iterator<Item = (&'a Mesh, Area)> {
    shapes.iter().filter_map(|shape| {
        let Primitive::Mesh(mesh) = &shape.primitive else {
            return None;
        };
        let Rect { min, max } = shape.clip_rect * screen.pixels_per_point;
        let clip = [min.x, min.y, max.x, max.y].map(|edge| edge.round() as u32);
        let [width, height] = screen.size_in_pixels;
        Some((mesh, intersection(clip, [0, 0, width, height])?))
    })
}

/// Those that may touch `clip`, each with the part of it that they may touch.
fn triangles<'a>(
    mesh: &'a Mesh,
    clip: Area,
    screen: &ScreenDescriptor,
) -> impl Iterator<Item = ([&'a Vertex; 3], Area)> {
    let scale = screen.pixels_per_point;
    (mesh.indices.as_chunks::<3>().0.iter()).filter_map(move |indices| {
        let [a, b, c] = indices.map(|index| &mesh.vertices[index as usize]);
        let low = a.pos.min(b.pos).min(c.pos) * scale;
        let high = a.pos.max(b.pos).max(c.pos) * scale;
        // A pixel is drawn if its centre is inside. A quarter of a pixel allows for the rounding of
        // the corners, and yet keeps a rectangle on whole pixels out of the pixels around it.
        let edges = [low.x + 0.25, low.y + 0.25, high.x + 0.75, high.y + 0.75];
        let touched = intersection(edges.map(|edge| edge as u32), clip)?;
        Some(([a, b, c], touched))
    })
}

fn intersection(one: Area, other: Area) -> Option<Area> {
    let [left, top] = [one[0].max(other[0]), one[1].max(other[1])];
    let [right, bottom] = [one[2].min(other[2]), one[3].min(other[3])];
    (left < right && top < bottom).then_some([left, top, right, bottom])
}

fn union(one: Area, other: Area) -> Area {
    let [left, top] = [one[0].min(other[0]), one[1].min(other[1])];
    [left, top, one[2].max(other[2]), one[3].max(other[3])]
}

fn mix_vertex(hash: u64, vertex: &Vertex) -> u64 {
    let pair =
        |point: egui::Pos2| u64::from(point.x.to_bits()) << 32 | u64::from(point.y.to_bits());
    let color = u32::from_le_bytes(vertex.color.to_array());
    mix(
        mix(mix(hash, pair(vertex.pos)), pair(vertex.uv)),
        color.into(),
    )
}

/// A folded multiplication, as in wyhash: every bit of the result depends on every bit of both.
fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x2d35_8dcc_aa6c_78a5) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

#[cfg(test)]
mod tests {
    use egui::Color32;

    use super::*;

    const SCREEN: ScreenDescriptor = ScreenDescriptor {
        size_in_pixels: [200, 100],
        pixels_per_point: 1.0,
    };

    fn boxes(boxes: &[([f32; 4], Color32)]) -> [ClippedPrimitive; 1] {
        let mut mesh = Mesh::default();
        for &([left, top, right, bottom], color) in boxes {
            mesh.add_colored_rect(Rect::from_x_y_ranges(left..=right, top..=bottom), color);
        }
        [ClippedPrimitive {
            clip_rect: Rect::EVERYTHING,
            primitive: Primitive::Mesh(mesh),
        }]
    }

    /// What is erased, and how many triangles are drawn.
    fn work(repairs: &[ClippedPrimitive]) -> (Vec<Area>, usize) {
        let erased = (repairs.iter()).filter(|it| matches!(it.primitive, Primitive::Clear(_)));
        let area = |Rect { min, max }| [min.x, min.y, max.x, max.y].map(|edge| edge as u32);
        let drawn = meshes(repairs, &SCREEN).map(|(mesh, _)| mesh.indices.len() / 3);
        (erased.map(|it| area(it.clip_rect)).collect(), drawn.sum())
    }

    #[test]
    fn only_the_tiles_of_a_change_are_drawn_again() {
        let still = ([0.0, 0.0, 32.0, 16.0], Color32::RED);
        let [small, corner] = [[70.0, 20.0, 90.0, 40.0], [195.0, 97.0, 300.0, 300.0]];
        let mut damage = Damage::default();
        let mut next = |frame: &[_]| work(&damage.repairs(&boxes(frame), &SCREEN));

        let first = [still, (small, Color32::RED)];
        assert_eq!(next(&first), (vec![[0, 0, 200, 100]], 4));
        assert_eq!(next(&first), (vec![], 0));
        let recoloured = [still, (small, Color32::BLUE)];
        assert_eq!(next(&recoloured), (vec![[64, 16, 96, 48]], 2));
        let moved = [still, (corner, Color32::BLUE)];
        let both = vec![[64, 16, 96, 48], [192, 96, 200, 100]];
        assert_eq!(next(&moved), (both, 2));
        assert_eq!(damage.occupied(), [[0, 0, 32, 16], [192, 96, 200, 100]]);
    }

    #[test]
    fn a_new_order_or_clip_rectangle_is_a_change() {
        let [red, blue] = [Color32::RED, Color32::BLUE].map(|it| ([2.0, 2.0, 9.0, 9.0], it));
        let mut clipped = boxes(&[blue, red]);
        clipped[0].clip_rect = Rect::everything_left_of(5.0);
        let mut damage = Damage::default();
        damage.repairs(&boxes(&[red, blue]), &SCREEN);
        for frame in [boxes(&[blue, red]), clipped] {
            let repairs = damage.repairs(&frame, &SCREEN);
            assert_eq!(work(&repairs), (vec![[0, 0, 16, 16]], 4));
        }
    }
}
