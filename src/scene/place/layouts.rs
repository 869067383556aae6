//! The ways to fill a rectangle with discs, around those that are there already.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::room::{Disc, Room};
use crate::scene::crowd::PILE_PITCH;
use crate::scene::disc_area;

/// Either way on each axis in a pile, in radii.
const PILE_JITTER: f64 = 0.08;
/// Random placing jams at 55% cover for equal discs, and somewhat later for mixed ones.
const HOPELESS_COVER: f64 = 0.6;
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
    pub patience: &'a mut Patience,
}

/// Tries left, which keep the time for a scene that cannot fit in proportion to its count.
pub struct Patience(usize);

impl Patience {
    pub fn for_discs(count: usize) -> Self {
        Self(1_000_000 + 12 * count)
    }

    fn spend(&mut self) -> Result<(), Jammed> {
        self.0 = self.0.checked_sub(1).ok_or(Jammed)?;
        Ok(())
    }
}

/// A row of a honeycomb.
#[derive(Clone, Copy)]
struct Row {
    spacing: f64,
    /// The radius of its every place, if it nests with the row above or below.
    uniform: Option<f64>,
    indent: f64,
    y: f64,
}

impl Area<'_> {
    /// Gives each disc a cell of a lattice where the largest fits one, which spreads them evenly
    /// and needs no search. Those that are left over go to random places, largest first.
    pub fn scatter(&mut self, ids: &[u32]) -> Result<(), Jammed> {
        let radii = ids.iter().map(|&id| self.room.radius(id));
        let largest = radii.clone().fold(0.0, f64::max);
        let cover = radii.map(disc_area).sum::<f64>() / (self.size[0] * self.size[1]);
        let places = self.lattice_places(ids.len(), largest);
        let mut done = 0;
        for (left, &place) in (1..=places.len() as u64).rev().zip(&places) {
            // Selection sampling: every set of places to leave empty is equally likely.
            if self.chance.random_range(0..left) < (ids.len() - done) as u64 {
                self.room.place(ids[done], place);
                done += 1;
            }
        }
        let (placed, left_over) = ids.split_at(done);
        if left_over.is_empty() {
            return Ok(());
        } else if cover > HOPELESS_COVER {
            return Err(Jammed);
        }
        self.room.occupy_all(placed);
        for id in self.largest_first(left_over) {
            let place = loop {
                self.patience.spend()?;
                if let Some(place) = self.try_within(self.room.radius(id), [0.0; 2], self.size) {
                    break place;
                }
            };
            self.room.place(id, place);
            self.room.occupy(id);
        }
        Ok(())
    }

    /// Free places for discs of `radius`, at most one to a cell: `count` or more if that can be.
    /// Where other discs or barriers take up cells, the lattice is made finer to make up for them.
    fn lattice_places(&mut self, count: usize, radius: f64) -> Vec<[f64; 2]> {
        const ROUNDS: usize = 3;
        let mut places = Vec::new();
        let mut cells = count;
        for _ in 0..ROUNDS {
            let Some(lattice) = self.lattice(cells, radius) else {
                break;
            };
            places = self.places_in_cells(lattice, radius);
            if places.len() >= count {
                break;
            }
            let shortfall = count as f64 / places.len() as f64;
            cells = (cells as f64 * shortfall.min(2.0) * 1.02).ceil() as usize;
        }
        places
    }

    /// Columns and rows of near-square cells, at least `count` of them, that each hold `radius`.
    fn lattice(&self, count: usize, radius: f64) -> Option<[u64; 2]> {
        let [most_columns, most_rows] = self.size.map(|side| (side / (2.0 * radius)) as u64);
        let square = (count as f64 * self.size[0] / self.size[1]).sqrt().round() as u64;
        let count = count as u64;
        let columns = (square.min(count).min(most_columns)).max(count.div_ceil(most_rows.max(1)));
        (columns <= most_columns && most_rows > 0).then(|| [columns, count.div_ceil(columns)])
    }

    fn places_in_cells(&mut self, [columns, rows]: [u64; 2], radius: f64) -> Vec<[f64; 2]> {
        const TRIES: usize = 4;
        let size = [self.size[0] / columns as f64, self.size[1] / rows as f64];
        let place = |cell: u64| {
            let [column, row] = [cell % columns, cell / columns].map(|index| index as f64);
            let corner = [column * size[0], row * size[1]];
            (0..TRIES).find_map(|_| self.try_within(radius, corner, size))
        };
        (0..columns * rows).filter_map(place).collect()
    }

    /// One random place with the whole disc inside the rectangle, if that place is free.
    fn try_within(&mut self, radius: f64, corner: [f64; 2], size: [f64; 2]) -> Option<[f64; 2]> {
        let centre = [0, 1].map(|axis| {
            let play = size[axis] - 2.0 * radius;
            self.origin[axis] + corner[axis] + radius + play * self.chance.random::<f64>()
        });
        self.room.is_free(Disc { centre, radius }).then_some(centre)
    }

    /// Slots in staggered rows from the floor up, for discs of up to `radius`.
    pub fn pile(&mut self, ids: &[u32], radius: f64) -> Result<(), Jammed> {
        let pitch = PILE_PITCH * radius;
        let columns = (self.size[0] / pitch - 0.5 + SLACK) as u64;
        let rows = (self.size[1] / pitch + SLACK) as u64;
        let mut slots = 0..columns * rows;
        for &id in ids {
            loop {
                self.patience.spend()?;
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
                slots.start +=
                    (self.room.barred_after(id, centre, pitch)).min(columns - 1 - column);
            }
        }
        Ok(())
    }

    /// Rows from the floor up, largest discs first, `spacing` diameters apart. Where two rows'
    /// discs are of nearly one size, they take places of one size and nest.
    pub fn pack(&mut self, ids: &[u32], spacing: f64) -> Result<(), Jammed> {
        /// Nesting saves 13% of the area, and places of this much more radius waste 4% on average.
        const ALIKE: f64 = 1.04;
        let order = self.largest_first(ids);
        let mut waiting = &order[..];
        let mut top = self.size[1];
        let mut nested = None;
        while let [next, ..] = waiting {
            self.patience.spend()?;
            let own = spacing * self.room.radius(*next);
            let mut row = nested.unwrap_or(Row {
                spacing,
                uniform: None,
                indent: 0.0,
                y: top - own,
            });
            let radius = row.uniform.unwrap_or(own);
            if row.y < radius * (1.0 - SLACK) {
                return Err(Jammed);
            }
            let two_rows_on = ((self.size[0] / radius) as usize).min(waiting.len() - 1);
            let least = spacing * self.room.radius(waiting[two_rows_on]);
            nested = (ALIKE * least >= radius && self.size[0] >= 3.0 * radius).then(|| {
                row.uniform = Some(radius);
                Row {
                    indent: radius - row.indent,
                    y: row.y - 3f64.sqrt() * radius,
                    ..row
                }
            });
            waiting = self.pack_row(waiting, row)?;
            top = row.y - radius;
        }
        Ok(())
    }

    /// Returns the discs that the row had no room for.
    fn pack_row<'ids>(
        &mut self,
        mut waiting: &'ids [u32],
        row: Row,
    ) -> Result<&'ids [u32], Jammed> {
        let mut left = row.indent;
        while let [id, rest @ ..] = waiting {
            let radius = (row.uniform).unwrap_or(row.spacing * self.room.radius(*id));
            if left + radius * (2.0 - SLACK) > self.size[0] {
                break;
            }
            self.patience.spend()?;
            let centre = [self.origin[0] + left + radius, self.origin[1] + row.y];
            if self.room.try_place(*id, centre) {
                self.room.occupy(*id);
                waiting = rest;
            } else {
                left += 2.0 * radius * self.room.barred_after(*id, centre, 2.0 * radius) as f64;
            }
            // Past what is in the way too, so that the row stays in step with its neighbours.
            left += 2.0 * radius;
        }
        Ok(waiting)
    }

    fn largest_first(&self, ids: &[u32]) -> Vec<u32> {
        let mut ids = ids.to_vec();
        ids.sort_by(|&a, &b| self.room.radius(b).total_cmp(&self.room.radius(a)));
        ids
    }
}
