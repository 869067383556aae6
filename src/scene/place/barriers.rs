//! What a crowd keeps clear of besides balls: obstacles where they are at tick 0, and drains.
//!
//! They are held in a quadtree. A square lists the barriers that come within its half diagonal of
//! its centre, so a long slanting wall or a large ring is listed only along its length, and not all
//! over its bounding box. Squares are split breadth first until a budget is spent, which keeps the
//! tree in proportion to the scene however the pieces lie.

use std::collections::VecDeque;
use std::f64::consts::SQRT_2;

use glam::DVec2;

use super::room::Disc;
use crate::fixture::{Drain, Piece, Spine};
use crate::scene::Scene;

/// A square with no more barriers than this is not split.
const FEW: usize = 3;
/// What a square costs, in entries of a list.
const SQUARE_COST: usize = 8;

#[derive(Default)]
pub struct Barriers {
    barriers: Vec<Barrier>,
    /// The root is the first. Empty if nothing is in the way.
    nodes: Vec<Node>,
    root: Square,
}

enum Barrier {
    Piece(Piece),
    Rect { centre: DVec2, half_size: DVec2 },
}

enum Node {
    /// Indices of barriers.
    Leaf(Vec<u32>),
    /// The index of the first of its four quarters.
    Split(usize),
}

#[derive(Clone, Copy, Default)]
struct Square {
    centre: DVec2,
    half_side: f64,
}

impl Barriers {
    pub fn of(scene: &Scene) -> Self {
        let fixtures = &scene.fixtures;
        let radii = scene.crowds.iter().map(|crowd| crowd.radius[0]);
        let Some(least_radius) = radii.reduce(f64::min) else {
            return Self::default();
        };
        let pieces = (fixtures.obstacles.iter()).flat_map(|it| it.pieces_at(scene.phase));
        let drains = fixtures.drains.iter().copied().map(Barrier::from);
        let half_side = scene.world[0].max(scene.world[1]) / 2.0;
        let mut barriers = Self {
            barriers: pieces.map(Barrier::Piece).chain(drains).collect(),
            nodes: Vec::new(),
            root: Square {
                centre: DVec2::splat(half_side),
                half_side,
            },
        };
        if !barriers.barriers.is_empty() {
            let budget = 100_000 + 32 * barriers.barriers.len() + 2 * scene.count();
            barriers.build(least_radius, budget);
        }
        barriers
    }

    /// How deep the disc is in some barrier, if it is in any. It must move that far to be clear.
    pub fn depth(&self, disc: Disc) -> Option<f64> {
        self.depth_in(self.nodes.first()?, self.root, disc)
    }

    fn depth_in(&self, node: &Node, square: Square, disc: Disc) -> Option<f64> {
        let centre = DVec2::from(disc.centre);
        match *node {
            Node::Leaf(ref listed) => (listed.iter())
                .map(|&index| disc.radius - self.barriers[index as usize].distance_to(centre))
                // Rounding must not keep a packed disc from touching.
                .find(|&depth| depth > 1e-9 * disc.radius),
            Node::Split(first) => (square.quarters().into_iter().zip(&self.nodes[first..]))
                .filter(|(quarter, _)| {
                    (centre - quarter.centre).abs().max_element() <= quarter.half_side + disc.radius
                })
                .find_map(|(quarter, node)| self.depth_in(node, quarter, disc)),
        }
    }

    /// Squares smaller than a ball would only be visited several at a time.
    fn build(&mut self, least_radius: f64, budget: usize) {
        let all = Vec::from_iter(0..self.barriers.len() as u32);
        let mut spent = all.len();
        self.nodes.push(Node::Leaf(all));
        let mut waiting = VecDeque::from([(0, self.root)]);
        while let Some((index, square)) = waiting.pop_front() {
            let Node::Leaf(listed) = &self.nodes[index] else {
                continue;
            };
            if listed.len() <= FEW || square.half_side < 2.0 * least_radius || spent > budget {
                continue;
            }
            let quarters = square.quarters();
            let lists = quarters.map(|quarter| self.within(quarter, listed));
            let cost: usize = lists.iter().map(|list| list.len() + SQUARE_COST).sum();
            spent = spent + cost - listed.len();
            let first = self.nodes.len();
            self.nodes[index] = Node::Split(first);
            self.nodes.extend(lists.map(Node::Leaf));
            waiting.extend((first..).zip(quarters));
        }
    }

    /// Those of `listed` that may reach into the square, or just one that covers it.
    fn within(&self, square: Square, listed: &[u32]) -> Vec<u32> {
        let half_diagonal = SQRT_2 * square.half_side;
        let mut within = Vec::new();
        for &index in listed {
            let distance = self.barriers[index as usize].distance_to(square.centre);
            if distance < -half_diagonal {
                return vec![index];
            } else if distance <= half_diagonal * (1.0 + 1e-9) {
                within.push(index);
            }
        }
        within.shrink_to_fit();
        within
    }
}

impl Barrier {
    /// From its surface, and negative inside it.
    fn distance_to(&self, point: DVec2) -> f64 {
        match *self {
            Self::Piece(piece) => piece.distance_to(point),
            Self::Rect { centre, half_size } => {
                let beyond = (point - centre).abs() - half_size;
                beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0)
            }
        }
    }
}

impl From<Drain> for Barrier {
    fn from(drain: Drain) -> Self {
        match drain {
            Drain::Rect([left, top, right, bottom]) => Self::Rect {
                centre: DVec2::new(left + right, top + bottom) / 2.0,
                half_size: DVec2::new(right - left, bottom - top) / 2.0,
            },
            Drain::Disc { center, radius } => Self::Piece(Piece {
                spine: Spine::Segment([center.into(); 2]),
                radius,
            }),
        }
    }
}

impl Square {
    fn quarters(self) -> [Self; 4] {
        let half_side = self.half_side / 2.0;
        [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|corner| Self {
            centre: self.centre + half_side * DVec2::from(corner),
            half_side,
        })
    }
}
