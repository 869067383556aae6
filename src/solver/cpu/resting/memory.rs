//! The loads of contacts, kept while the balls are sorted, added and removed.
//!
//! Each group files its own, by the index that the first ball of each pair then has. A ball carries
//! that index with it, as `filed`. Neighbours in space are thus neighbours in the files.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::batch::Load;
use super::group::{Group, Partner};
use crate::solver::Wall;
use crate::solver::cpu::tasks::make_room;

/// A ball's entries are searched this many at a time, which is more than can touch it.
const WINDOW: usize = 8;

/// What a ball with this index has as `filed`. That is zero for a ball that is newer than the files.
#[inline(always)]
pub fn filed_as(index: usize) -> u32 {
    index as u32 + 1
}

#[inline(always)]
pub fn wall_filed_as(wall: Wall) -> u32 {
    u32::MAX - wall as u32
}

/// Whether a pair must be turned round. The smaller ball comes first and owns the contact, since a
/// large one may have thousands. Between equals the lower number does.
#[inline(always)]
pub fn is_reversed(radii: [f32; 2], numbers: [u32; 2]) -> bool {
    (radii[0] > radii[1]) | ((radii[0] == radii[1]) & (numbers[0] > numbers[1]))
}

/// One group's loads, in order of owner.
#[derive(Clone, Default)]
pub struct File {
    /// Of `filed`.
    balls: Range<u32>,
    /// Where each ball's entries start, and where the last one's end.
    starts: Vec<u32>,
    partners: Vec<u32>,
    /// The last is zero, and stands for every contact that is not here.
    loads: Vec<Load>,
    /// Likewise where the balls are rough: the friction, and the torque on the owner.
    grips: Vec<[f32; 2]>,
}

impl File {
    /// A counting sort of the group's contacts.
    pub fn write(&mut self, group: &Group) {
        let balls = &group.region.balls;
        self.balls = filed_as(balls.start)..filed_as(balls.end);
        let is_empty = group.batches.is_empty() && group.walls.is_empty();
        let owners = if is_empty { 0 } else { balls.len() };
        self.starts.clear();
        make_room(&mut self.starts, owners + 2);
        self.starts.resize(owners + 2, 0);
        let counts = &mut self.starts[2..];
        group.for_each_contact(|owner, _, _, _| counts[owner] += 1);
        let mut count = 0;
        for start in counts {
            count += *start;
            *start = count;
        }

        let count = count as usize;
        let grips = if group.grips.is_empty() { 0 } else { count + 1 };
        refill(&mut self.partners, count + WINDOW);
        refill(&mut self.loads, count + 1);
        refill(&mut self.grips, grips);
        let (next, partners) = (&mut self.starts[1..], &mut self.partners[..count]);
        let (loads, grips) = (&mut self.loads[..count], &mut self.grips[..]);
        group.for_each_contact(
            #[inline(always)]
            |owner, partner, load, grip| {
                let place = next[owner] as usize;
                next[owner] += 1;
                partners[place] = match partner {
                    Partner::Ball(other) => filed_as(balls.start + other),
                    Partner::Wall(wall) => wall_filed_as(wall),
                };
                loads[place] = load;
                if let Some(entry) = grips.get_mut(place) {
                    *entry = grip;
                }
            },
        );
        self.starts.pop();
    }

    /// Whether a contact is known cannot be predicted, so this does not branch on it.
    #[inline(always)]
    fn find<S: Simd>(&self, simd: S, [owner, partner]: [u32; 2]) -> Entry<'_> {
        let absent = self.loads.len().wrapping_sub(1);
        let mut place = absent;
        let row = owner.wrapping_sub(self.balls.start) as usize;
        if let Some(&[start, end, ..]) = self.starts.get(row..) {
            let (mut start, end) = (start as usize, end as usize);
            loop {
                let window = u32x8::from_slice(simd, &self.partners[start..][..WINDOW]);
                let found = window.simd_eq(partner).to_bitmask() | 1 << WINDOW;
                let first = start + found.trailing_zeros() as usize;
                start += WINDOW;
                if start >= end || first < start {
                    place = std::hint::select_unpredictable(first < end, first, absent);
                    break;
                }
            }
        }
        Entry { file: self, place }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.starts[..])
            + size_of_val(&self.partners[..])
            + size_of_val(&self.loads[..])
            + size_of_val(&self.grips[..])
    }
}

/// Gives a list this length, with a default as its last item and anything before.
fn refill<T: Copy + Default>(items: &mut Vec<T>, length: usize) {
    items.truncate(length.saturating_sub(1));
    make_room(items, length);
    items.resize(length, T::default());
}

/// What a contact bore, which is zero for a new one.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    file: &'a File,
    place: usize,
}

impl Entry<'_> {
    #[inline(always)]
    pub fn load(&self) -> Load {
        self.file.loads.get(self.place).copied().unwrap_or_default()
    }

    /// The friction, and the torque on the owner.
    #[inline(always)]
    pub fn grip(&self) -> [f32; 2] {
        self.file.grips.get(self.place).copied().unwrap_or_default()
    }
}

/// A file for each group.
#[derive(Clone, Default)]
pub struct Memory {
    pub strips: Vec<File>,
    pub seams: Vec<File>,
    pub outliers: File,
}

impl Memory {
    pub fn reader(&self) -> Reader<'_> {
        Reader {
            memory: self,
            recent: self.strips.first().unwrap_or(&self.outliers),
        }
    }

    pub fn bytes(&self) -> usize {
        let files = self.strips.iter().chain(&self.seams);
        files.chain([&self.outliers]).map(File::bytes).sum()
    }
}

pub struct Reader<'a> {
    memory: &'a Memory,
    /// The strip of the last pair that lay within one. Most likely the next pair does too.
    recent: &'a File,
}

impl<'a> Reader<'a> {
    /// Takes what the two balls are filed as, the owner first.
    #[inline(always)]
    pub fn pair<S: Simd>(&mut self, simd: S, pair: [u32; 2]) -> Entry<'a> {
        let Range { start, end } = self.recent.balls;
        let is_recent = (pair[0].min(pair[1]) >= start) & (pair[0].max(pair[1]) < end);
        let file = if is_recent {
            self.recent
        } else {
            self.file_of(pair)
        };
        file.find(simd, pair)
    }

    #[inline(always)]
    pub fn wall<S: Simd>(&self, simd: S, ball: u32, wall: Wall) -> Entry<'a> {
        let strips = &self.memory.strips;
        let strip = strips.get(self.strip_of(ball));
        (strip.unwrap_or(&self.memory.outliers)).find(simd, [ball, wall_filed_as(wall)])
    }

    #[inline(never)]
    fn file_of(&mut self, [a, b]: [u32; 2]) -> &'a File {
        let memory = self.memory;
        let (upper, lower) = (self.strip_of(a.min(b)), self.strip_of(a.max(b)));
        // The last strip is the outliers', and has their walls only.
        if lower + 1 >= memory.strips.len() {
            &memory.outliers
        } else if upper < lower {
            &memory.seams[upper]
        } else {
            self.recent = &memory.strips[upper];
            self.recent
        }
    }

    fn strip_of(&self, ball: u32) -> usize {
        (self.memory.strips).partition_point(|strip| strip.balls.end <= ball)
    }
}
