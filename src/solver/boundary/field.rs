//! A coarse distance field, which spares most balls the search of the tree.
//!
//! A ball in open space learns from one lookup that nothing is near, and a ball beside one peg
//! learns which peg.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use super::NONE;
use super::surface::spine_near;
use super::tree::Node;
use crate::solver::tuning::{CELLS_A_PIECE, FIELD_HORIZON, LEAST_FIELD_CELLS, MOST_FIELD_CELLS};

/// Where pieces lie so thick that a cell's search takes more nodes, the cell promises nothing.
const MOST_VISITS: usize = 512;

/// Its distances hold for every point in the cell, and at any time.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Cell {
    /// No obstacle or drain is nearer.
    pub clearance: f32,
    /// The nearest fixed piece or mover, or `NONE`.
    pub nearest: u32,
    /// No other is nearer, and no drain.
    pub beyond: f32,
}

#[derive(Debug)]
pub struct Field {
    pub cells: Vec<Cell>,
    /// For each cell, a tighter bound that needs no branch: the x, y and radius of a disc, and a
    /// limit. A positive radius is the nearest peg's, with all else beyond the limit. Any other is
    /// minus that of an empty disc around the middle of the cell.
    pub discs: Vec<[f32; 4]>,
    pub cells_per_pixel: f32,
    pub last_cell: UVec2,
}

impl Field {
    /// Covers the world. A point beyond a wall takes the cell at the wall, whose promise holds for
    /// all that is inside the world.
    pub fn new(nodes: &[Node], drains: &[Node], world: Vec2) -> Self {
        let items = nodes.len().div_ceil(2) + drains.len();
        if items == 0 {
            return Self::empty();
        }
        let count = (CELLS_A_PIECE * items).clamp(LEAST_FIELD_CELLS, MOST_FIELD_CELLS) as f32;
        let side = (world.element_product() / count).sqrt();
        let side = side.max(world.max_element() / count);
        let last_cell = (world / side).as_uvec2();
        // A little over half the diagonal, for rounding.
        let slack = 0.72 * side + 4.0 * f32::EPSILON * world.max_element();
        let (mut cells, mut discs) = (Vec::new(), Vec::new());
        for row in 0..=last_cell.y {
            for column in 0..=last_cell.x {
                let centre = (UVec2::new(column, row).as_vec2() + 0.5) * side;
                let found = two_nearest(nodes, centre, FIELD_HORIZON * side);
                let to_drains = drains
                    .iter()
                    .map(|drain| drain.distance_squared(centre).sqrt());
                let beyond = to_drains.fold(found.beyond, f32::min);
                let clearance = found.clearance.min(beyond);
                cells.push(Cell {
                    clearance: clearance - slack,
                    nearest: found.nearest,
                    beyond: beyond - slack,
                });
                let is_peg = |node: &&Node| {
                    node.end == found.nearest + 1 && node.along == Vec2::ZERO && node.radius > 0.0
                };
                discs.push(match nodes.get(found.nearest as usize).filter(is_peg) {
                    Some(peg) => [peg.start.x, peg.start.y, peg.radius, beyond - slack],
                    None => [centre.x, centre.y, -clearance.max(0.0), f32::MAX],
                });
            }
        }
        Self {
            cells,
            discs,
            cells_per_pixel: 1.0 / side,
            last_cell,
        }
    }

    pub fn empty() -> Self {
        Self {
            cells: vec![Cell {
                clearance: f32::MAX,
                nearest: NONE,
                beyond: f32::MAX,
            }],
            discs: vec![[0.0, 0.0, -f32::MAX, f32::MAX]],
            cells_per_pixel: 0.0,
            last_cell: UVec2::ZERO,
        }
    }

    #[inline(always)]
    fn index_at(&self, point: Vec2) -> usize {
        let cell = (point * self.cells_per_pixel)
            .as_uvec2()
            .min(self.last_cell);
        (cell.y * (self.last_cell.x + 1) + cell.x) as usize
    }

    #[inline(always)]
    pub fn at(&self, point: Vec2) -> &Cell {
        &self.cells[self.index_at(point)]
    }

    /// No obstacle or drain is nearer to the point.
    #[inline(always)]
    pub fn clearance_at(&self, point: Vec2) -> f32 {
        let [x, y, radius, limit] = self.discs[self.index_at(point)];
        let apart = point.distance(Vec2::new(x, y));
        limit.min(if radius > 0.0 { apart } else { -apart } - radius)
    }
}

fn two_nearest(nodes: &[Node], point: Vec2, horizon: f32) -> Cell {
    let mut found = Cell {
        clearance: horizon,
        nearest: NONE,
        beyond: horizon,
    };
    let mut index = 0;
    for _ in 0..MOST_VISITS {
        let Some(node) = nodes.get(index as usize) else {
            return found;
        };
        let to_box = node.distance_squared(point).sqrt();
        if to_box < found.beyond && node.owner == NONE {
            index += 1;
            continue;
        }
        if to_box < found.beyond {
            let distance = if node.end == index + 1 {
                spine_near(node, point).0.length() - node.radius
            } else {
                let from_pivot = point.distance(node.start);
                to_box.max((node.along.x - from_pivot).max(from_pivot - node.along.y))
            };
            found.beyond = found.beyond.min(distance.max(found.clearance).max(0.0));
            if distance < found.clearance {
                (found.clearance, found.nearest) = (distance, index);
            }
        }
        index = node.end;
    }
    Cell::default()
}
