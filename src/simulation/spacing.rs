//! Keeps the balls that enter in one tick clear of each other, with a spatial hash.

use std::collections::HashMap;

use glam::{DVec2, I64Vec2};

use crate::ball::Body;

pub struct Spacing {
    gap: f64,
    /// Balls that overlap are in the same cell or in neighbouring ones.
    cell: f64,
    /// The last ball that was put in each cell.
    heads: HashMap<I64Vec2, usize>,
    discs: Vec<Disc>,
}

struct Disc {
    centre: DVec2,
    radius: f64,
    /// The ball that was put in its cell before it.
    next: Option<usize>,
}

impl Spacing {
    pub fn new(largest_radius: f64, gap: f64) -> Self {
        Self {
            gap,
            cell: 2.0 * largest_radius + gap,
            heads: HashMap::new(),
            discs: Vec::new(),
        }
    }

    /// Takes the ball's place, unless that is within the gap of one that was taken before.
    pub fn claim(&mut self, body: &Body) -> bool {
        let (centre, radius) = (DVec2::from(body.position), body.radius);
        let home = (centre / self.cell).floor().as_i64vec2();
        let around = (0..9).map(|index| home + I64Vec2::new(index % 3, index / 3) - 1);
        let mut near = around.flat_map(|cell| {
            let head = self.heads.get(&cell).map(|&index| &self.discs[index]);
            std::iter::successors(head, |disc| disc.next.map(|index| &self.discs[index]))
        });
        if near.any(|disc| disc.centre.distance(centre) < disc.radius + radius + self.gap) {
            return false;
        }
        let next = self.heads.insert(home, self.discs.len());
        self.discs.push(Disc {
            centre,
            radius,
            next,
        });
        true
    }
}
