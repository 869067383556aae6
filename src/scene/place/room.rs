//! Which places are taken: a spatial hash with one level for each doubling of the radius.
//!
//! A level's cells are four times its largest radius, so a disc of that size or less looks at no
//! more than 2×2 of them. Cells are hashed into a table whose length follows the number of discs.

use std::collections::BTreeMap;

use super::barriers::Barriers;

#[derive(Clone, Copy, Debug)]
pub struct Disc {
    pub centre: [f64; 2],
    pub radius: f64,
}

pub struct Room {
    discs: Vec<Disc>,
    /// The ids of the discs that stand in the room, by level. A level's radii are below 2^level.
    levels: BTreeMap<i32, Vec<u32>>,
    /// Chains of ids plus one, with zero at the end: the first in each bucket, and each id's next.
    /// Zeroed memory costs nothing until it is written.
    first: Vec<u32>,
    next: Vec<u32>,
    occupied: Vec<bool>,
    barriers: Barriers,
}

impl Room {
    pub fn new(discs: Vec<Disc>, barriers: Barriers) -> Self {
        Self {
            levels: BTreeMap::new(),
            first: vec![0; (2 * discs.len()).next_power_of_two()],
            next: vec![0; discs.len()],
            occupied: vec![false; discs.len()],
            discs,
            barriers,
        }
    }

    pub fn into_discs(self) -> Vec<Disc> {
        self.discs
    }

    pub fn radius(&self, id: u32) -> f64 {
        self.discs[id as usize].radius
    }

    /// Whether the disc is clear of the barriers, and of all that occupy the room.
    pub fn is_free(&self, disc: Disc) -> bool {
        self.barriers.depth(disc).is_none()
            && !(self.levels.iter().rev()).any(|(&level, ids)| self.blocks(level, ids, disc))
    }

    /// How many more places in a row, `pitch` apart, are surely in the barrier that this one is in.
    /// Skipping them keeps a large drain from using up a small crowd's tries.
    pub fn barred_after(&self, id: u32, centre: [f64; 2], pitch: f64) -> u64 {
        let radius = self.radius(id);
        let depth = self.barriers.depth(Disc { centre, radius });
        depth.map_or(0, |depth| (depth / pitch) as u64)
    }

    pub fn place(&mut self, id: u32, centre: [f64; 2]) {
        self.discs[id as usize].centre = centre;
    }

    /// Places the disc if `centre` is free for it.
    pub fn try_place(&mut self, id: u32, centre: [f64; 2]) -> bool {
        let radius = self.radius(id);
        let free = self.is_free(Disc { centre, radius });
        if free {
            self.place(id, centre);
        }
        free
    }

    /// Makes later discs keep clear of this one.
    pub fn occupy(&mut self, id: u32) {
        if std::mem::replace(&mut self.occupied[id as usize], true) {
            return;
        }
        let Disc { centre, radius } = self.discs[id as usize];
        // The exponent of the radius, plus one.
        let level = (radius.to_bits() >> 52) as i32 - 1022;
        let bucket = self.bucket(level, centre.map(|x| cell(level, x)));
        self.next[id as usize] = std::mem::replace(&mut self.first[bucket], id + 1);
        self.levels.entry(level).or_default().push(id);
    }

    pub fn occupy_all(&mut self, ids: &[u32]) {
        ids.iter().for_each(|&id| self.occupy(id));
    }

    fn blocks(&self, level: i32, ids: &[u32], disc: Disc) -> bool {
        let overlaps = |id: u32| {
            let other = self.discs[id as usize];
            let [dx, dy] = [0, 1].map(|axis| other.centre[axis] - disc.centre[axis]);
            let touching = other.radius + disc.radius;
            // Rounding must not keep packed discs from touching.
            dx * dx + dy * dy < touching * touching * (1.0 - 1e-9)
        };
        let reach = disc.radius + largest_radius(level);
        let [xs, ys] = (disc.centre).map(|x| cell(level, x - reach)..cell(level, x + reach) + 1);
        if (xs.end - xs.start) * (ys.end - ys.start) >= ids.len() as i64 {
            return ids.iter().copied().any(overlaps);
        }
        let mut cells = ys.flat_map(|y| xs.clone().map(move |x| [x, y]));
        cells.any(|cell| self.chain(self.bucket(level, cell)).any(overlaps))
    }

    fn chain(&self, bucket: usize) -> impl Iterator<Item = u32> {
        let next = |&id: &u32| self.next[id as usize].checked_sub(1);
        std::iter::successors(self.first[bucket].checked_sub(1), next)
    }

    /// Rows are scattered, but cells along a row stay neighbours in memory.
    fn bucket(&self, level: i32, [x, y]: [i64; 2]) -> usize {
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let run = ((y << 6) + i64::from(level)) ^ (x >> 4 << 36);
        let start = (run as u64).wrapping_mul(GOLDEN);
        let start = (start ^ (start >> 32)).wrapping_mul(GOLDEN) >> 32;
        (start + (x & 15) as u64) as usize & (self.first.len() - 1)
    }
}

/// 2^level.
fn largest_radius(level: i32) -> f64 {
    f64::from_bits(((level + 1023) as u64) << 52)
}

fn cell(level: i32, coordinate: f64) -> i64 {
    (coordinate / (4.0 * largest_radius(level))) as i64
}
