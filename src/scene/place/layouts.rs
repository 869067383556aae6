//! The ways to fill a rectangle with discs, around those that are there already.

use std::ops::Range;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::room::Room;
use crate::scene::crowd::PILE_PITCH;
use crate::scene::disc_area;

/// Either way on each axis in a pile, in radii.
const PILE_JITTER: f64 = 0.08;
/// Random placing jams at 55% cover for equal discs, and somewhat later for mixed ones.
const HOPELESS_COVER: f64 = 0.65;
/// Forgives the rounding in a size that was computed to fit exactly.
const SLACK: f64 = 1e-9;

/// Some disc found no place.
pub struct Jammed;

pub struct Area<'a> {
    pub room: &'a mut Room,
    /// The top left corner.
    pub origin: [f64; 2],
    pub size: [f64; 2],
    pub chance: Pcg64Mcg,
}

/// Tries left, which keep the time for a crowd that cannot fit in proportion to its count.
struct Patience(usize);

impl Patience {
    fn for_discs(count: usize) -> Self {
        Self(1_000_000 + 30 * count)
    }

    fn spend(&mut self) -> Result<(), Jammed> {
        self.0 = self.0.checked_sub(1).ok_or(Jammed)?;
        Ok(())
    }
}

impl Area<'_> {
    /// Gives each disc a cell of a lattice where the largest fits one, which spreads them evenly
    /// and needs no search. Those that are left over go to random places.
    pub fn scatter(&mut self, ids: Range<usize>) -> Result<(), Jammed> {
        let radii = ids.clone().map(|id| self.room.radius(id));
        let largest = radii.clone().fold(0.0, f64::max);
        let cover = radii.map(disc_area).sum::<f64>() / (self.size[0] * self.size[1]);
        let left_over = match self.lattice(ids.len(), largest) {
            Some(lattice) => self.fill_cells(ids.clone(), lattice),
            None if cover > HOPELESS_COVER => return Err(Jammed),
            None => ids.clone().collect(),
        };
        if !left_over.is_empty() {
            let placed = ids
                .clone()
                .filter(|id| left_over.binary_search(id).is_err());
            placed.for_each(|id| self.room.occupy(id));
        }
        let mut patience = Patience::for_discs(ids.len());
        for id in self.largest_first(left_over) {
            while !self.try_within(id, [0.0; 2], self.size) {
                patience.spend()?;
            }
            self.room.occupy(id);
        }
        Ok(())
    }

    /// Columns and rows of near-square cells, at least `count` of them, that each hold `radius`.
    fn lattice(&self, count: usize, radius: f64) -> Option<[u64; 2]> {
        let [most_columns, most_rows] = self.size.map(|side| (side / (2.0 * radius)) as u64);
        let square = (count as f64 * self.size[0] / self.size[1]).sqrt().round() as u64;
        let count = count as u64;
        let columns = (square.min(count).min(most_columns)).max(count.div_ceil(most_rows.max(1)));
        (columns <= most_columns && most_rows > 0).then(|| [columns, count.div_ceil(columns)])
    }

    /// Returns, in order, the discs whose cell was taken.
    fn fill_cells(&mut self, mut ids: Range<usize>, [columns, rows]: [u64; 2]) -> Vec<usize> {
        const TRIES: usize = 4;
        let size = [self.size[0] / columns as f64, self.size[1] / rows as f64];
        let mut left_over = Vec::new();
        for cell in 0..columns * rows {
            // Selection sampling: every set of cells to leave empty is equally likely.
            if self.chance.random_range(0..columns * rows - cell) >= ids.len() as u64 {
                continue;
            }
            let Some(id) = ids.next() else { break };
            let [column, row] = [cell % columns, cell / columns].map(|index| index as f64);
            let corner = [column * size[0], row * size[1]];
            if !(0..TRIES).any(|_| self.try_within(id, corner, size)) {
                left_over.push(id);
            }
        }
        left_over
    }

    /// Tries one random place with the whole disc inside the rectangle.
    fn try_within(&mut self, id: usize, corner: [f64; 2], size: [f64; 2]) -> bool {
        let radius = self.room.radius(id);
        let centre = [0, 1].map(|axis| {
            let play = size[axis] - 2.0 * radius;
            self.origin[axis] + corner[axis] + radius + play * self.chance.random::<f64>()
        });
        self.room.try_place(id, centre)
    }

    /// Slots in staggered rows from the floor up, for discs of up to `radius`.
    pub fn pile(&mut self, ids: Range<usize>, radius: f64) -> Result<(), Jammed> {
        let pitch = PILE_PITCH * radius;
        let columns = (self.size[0] / pitch - 0.5 + SLACK) as u64;
        let rows = (self.size[1] / pitch + SLACK) as u64;
        let mut patience = Patience::for_discs(ids.len());
        let mut slots = 0..columns * rows;
        for id in ids {
            loop {
                patience.spend()?;
                let slot = slots.next().ok_or(Jammed)?;
                let (column, row) = (slot % columns, slot / columns);
                let x = pitch * (column as f64 + 0.5 + 0.5 * (row % 2) as f64);
                let y = self.size[1] - pitch * (row as f64 + 0.5);
                let centre = [self.origin[0] + x, self.origin[1] + y].map(|coordinate| {
                    coordinate + PILE_JITTER * radius * (2.0 * self.chance.random::<f64>() - 1.0)
                });
                if self.room.try_place(id, centre) {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Touching discs in rows from the floor up, largest first. Equal discs nest in a honeycomb.
    pub fn pack(&mut self, ids: Range<usize>) -> Result<(), Jammed> {
        let mut patience = Patience::for_discs(ids.len());
        let order = self.largest_first(ids.collect());
        let mut waiting = &order[..];
        let Some(&largest) = order.first() else {
            return Ok(());
        };
        let mut radius = self.room.radius(largest);
        let mut y = self.size[1] - radius;
        let mut indent = 0.0;
        while y >= radius * (1.0 - SLACK) {
            waiting = self.pack_row(waiting, [indent, y], &mut patience)?;
            let Some(&next) = waiting.first() else {
                return Ok(());
            };
            let below = std::mem::replace(&mut radius, self.room.radius(next));
            if radius == below && self.size[0] >= 3.0 * radius {
                y -= 3f64.sqrt() * radius;
                indent = radius - indent;
            } else {
                y -= below + radius;
                indent = 0.0;
            }
        }
        Err(Jammed)
    }

    /// Returns the discs that the row had no room for.
    fn pack_row<'ids>(
        &mut self,
        mut waiting: &'ids [usize],
        [mut left, y]: [f64; 2],
        patience: &mut Patience,
    ) -> Result<&'ids [usize], Jammed> {
        while let [id, rest @ ..] = waiting {
            let radius = self.room.radius(*id);
            if left + radius * (2.0 - SLACK) > self.size[0] {
                break;
            }
            patience.spend()?;
            let centre = [self.origin[0] + left + radius, self.origin[1] + y];
            if self.room.try_place(*id, centre) {
                self.room.occupy(*id);
                waiting = rest;
                left += 2.0 * radius;
            } else {
                left += radius / 2.0;
            }
        }
        Ok(waiting)
    }

    fn largest_first(&self, mut ids: Vec<usize>) -> Vec<usize> {
        ids.sort_by(|&a, &b| self.room.radius(b).total_cmp(&self.room.radius(a)));
        ids
    }
}
