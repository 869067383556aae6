//! Impulses filed by the ids of their balls, which carries them through a sort.

use super::group::Partner;
use crate::solver::cpu::balls::Balls;

const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Entry {
    partner: u32,
    impulse: f32,
    next: u32,
}

/// A short chain of entries for each id.
#[derive(Clone, Default)]
pub struct Memory {
    first: Vec<u32>,
    entries: Vec<Entry>,
}

impl Memory {
    pub fn clear(&mut self, count: usize) {
        self.first.clear();
        self.first.resize(count, END);
        self.entries.clear();
    }

    #[inline(always)]
    pub fn insert(&mut self, balls: &Balls, ball: usize, partner: Partner, impulse: f32) {
        let (owner, partner) = key(balls, ball, partner);
        let next = std::mem::replace(&mut self.first[owner], self.entries.len() as u32);
        self.entries.push(Entry {
            partner,
            impulse,
            next,
        });
    }

    /// Zero for a contact that bore nothing.
    #[inline(always)]
    pub fn impulse(&self, balls: &Balls, ball: usize, partner: Partner) -> f32 {
        let (owner, partner) = key(balls, ball, partner);
        let mut place = self.first.get(owner).copied().unwrap_or(END);
        while let Some(entry) = self.entries.get(place as usize) {
            if entry.partner == partner {
                return entry.impulse;
            }
            place = entry.next;
        }
        0.0
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.first[..]) + size_of_val(&self.entries[..])
    }
}

/// The smaller ball owns a contact, since a large one may have thousands.
#[inline(always)]
fn key(balls: &Balls, ball: usize, partner: Partner) -> (usize, u32) {
    let rank =
        |index: usize| u64::from(balls.radius[index].to_bits()) << 32 | u64::from(balls.id[index]);
    match partner {
        Partner::Wall(wall) => (balls.id[ball] as usize, END - wall as u32),
        Partner::Ball(other) => {
            let (a, b) = (rank(ball), rank(other));
            (a.min(b) as u32 as usize, a.max(b) as u32)
        }
    }
}
