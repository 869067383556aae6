//! The loads of contacts, filed by the ids of their balls, which carries them through a sort.

use super::batch::Load;
use super::group::Partner;
use crate::solver::cpu::balls::Balls;
use crate::solver::tag::id_of;

const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Entry {
    partner: u32,
    load: Load,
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
    pub fn insert(&mut self, balls: &Balls, ball: usize, partner: Partner, load: Load) {
        let (owner, partner) = key(balls, ball, partner);
        let next = std::mem::replace(&mut self.first[owner], self.entries.len() as u32);
        self.entries.push(Entry {
            partner,
            load,
            next,
        });
    }

    /// Zero for a contact that bore nothing.
    #[inline(always)]
    pub fn load(&self, balls: &Balls, ball: usize, partner: Partner) -> Load {
        let (owner, partner) = key(balls, ball, partner);
        let mut place = self.first.get(owner).copied().unwrap_or(END);
        while let Some(entry) = self.entries.get(place as usize) {
            if entry.partner == partner {
                return entry.load;
            }
            place = entry.next;
        }
        Load::default()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.first[..]) + size_of_val(&self.entries[..])
    }
}

/// The smaller ball owns a contact, since a large one may have thousands.
#[inline(always)]
fn key(balls: &Balls, ball: usize, partner: Partner) -> (usize, u32) {
    let id = |index: usize| u64::from(id_of(balls.tag[index]));
    let rank = |index: usize| u64::from(balls.radius[index].to_bits()) << 32 | id(index);
    match partner {
        Partner::Wall(wall) => (balls.id(ball), END - wall as u32),
        Partner::Ball(other) => {
            let (a, b) = (rank(ball), rank(other));
            (a.min(b) as u32 as usize, a.max(b) as u32)
        }
    }
}
