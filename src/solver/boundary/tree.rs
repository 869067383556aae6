//! A bounding volume hierarchy of pieces, laid out so that a search needs no stack.
//!
//! A node is followed by its descendants, and knows where they end. Each copy of a moving obstacle
//! is a *mover*: a node that bounds all that the copy ever sweeps, over a tree of its pieces in its
//! own frame. So the tree is built once.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::{Boundary, NONE};

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Node {
    pub low: Vec2,
    pub high: Vec2,
    /// A segment's first end, an arc's centre, or a mover's pivot.
    pub start: Vec2,
    /// The way to a segment's other end, or the direction of an arc's middle. For a mover, the
    /// least and the greatest distance from the pivot that it ever covers.
    pub along: Vec2,
    /// See [`crate::fixture::Spine::Arc`].
    pub half_span: Vec2,
    /// An arc's radius, and zero for a segment.
    pub bend: f32,
    /// Half the thickness.
    pub radius: f32,
    /// Negative for the scene's own, as is `friction`.
    pub restitution: f32,
    pub friction: f32,
    /// The index after its last descendant.
    pub end: u32,
    /// A piece's obstacle, or a mover's pose. `NONE` for any other branch.
    pub owner: u32,
    /// The mover that a piece belongs to, or `NONE`.
    pub mover: u32,
    pub padding: u32,
}

impl Node {
    /// From a point to the node's box.
    #[inline(always)]
    pub fn distance_squared(&self, point: Vec2) -> f32 {
        let outside = (self.low - point).max(point - self.high);
        outside.max(Vec2::ZERO).length_squared()
    }
}

/// Appends a balanced tree over `items`. `place` appends one item, with any descendants.
pub fn grow(nodes: &mut Vec<Node>, items: &mut [Node], place: &impl Fn(&mut Vec<Node>, Node)) {
    let index = nodes.len();
    match items {
        [] => return,
        [item] => place(nodes, *item),
        _ => {
            let [low, high] = span(items.iter().flat_map(|node| [node.low, node.high]));
            nodes.push(Node {
                low,
                high,
                owner: NONE,
                ..Node::default()
            });
            let middle = |node: &Node| node.low + node.high;
            let [least, most] = span(items.iter().map(middle));
            let axis = (most - least).max_position();
            // A stable sort gives the same tree with any version of the library.
            items.sort_by(|a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
            let (first, second) = items.split_at_mut(items.len() / 2);
            grow(nodes, first, place);
            grow(nodes, second, place);
        }
    }
    nodes[index].end = nodes.len() as u32;
}

/// The corners of the least box around some points.
pub fn span(points: impl Iterator<Item = Vec2>) -> [Vec2; 2] {
    let empty = [Vec2::INFINITY, Vec2::NEG_INFINITY];
    points.fold(empty, |[low, high], point| {
        [low.min(point), high.max(point)]
    })
}

/// The indices of the pieces that may touch a circle at some time in the step, once each.
pub struct Nearby<'a> {
    boundary: &'a Boundary<'a>,
    next: u32,
    end: u32,
    in_world: (Vec2, f32),
    /// The circle in the frame of the mover whose descendants end at `mover_end`.
    in_mover: (Vec2, f32),
    mover_end: u32,
}

impl Boundary<'_> {
    /// Whether it is quick to see that no obstacle or drain is within `reach` of a point.
    #[inline(always)]
    pub fn is_clear(&self, centre: Vec2, reach: f32) -> bool {
        reach < self.scenery.field.clearance_at(centre)
    }

    #[inline(always)]
    pub(super) fn nearby(&self, centre: Vec2, reach: f32) -> Nearby<'_> {
        let (cell, nodes) = (self.scenery.field.at(centre), &self.scenery.nodes);
        let (next, end) = if reach >= cell.beyond {
            (0, nodes.len() as u32)
        } else if reach >= cell.clearance && cell.nearest != NONE {
            (cell.nearest, nodes[cell.nearest as usize].end)
        } else {
            (0, 0)
        };
        Nearby {
            boundary: self,
            next,
            end,
            in_world: (centre, reach),
            in_mover: (centre, reach),
            mover_end: 0,
        }
    }
}

impl Iterator for Nearby<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        while self.next < self.end {
            let index = self.next;
            let node = &self.boundary.scenery.nodes[index as usize];
            let (centre, reach) = if index < self.mover_end {
                self.in_mover
            } else {
                self.in_world
            };
            if node.distance_squared(centre) > reach * reach {
                self.next = node.end;
                continue;
            }
            self.next += 1;
            if node.end == self.next {
                return Some(index);
            }
            if node.owner != NONE {
                let pose = self.boundary.pose_of(index);
                let local = pose.local(centre, 0.0);
                let speed = pose.velocity.length() + pose.turn.abs() * (local.length() + reach);
                self.in_mover = (local, reach + speed * self.boundary.dt);
                self.mover_end = node.end;
            }
        }
        None
    }
}
