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
    /// For each entry where the balls are rough: the friction, and the torque on the owner.
    grips: Vec<[f32; 2]>,
}

impl Memory {
    pub fn clear(&mut self, count: usize) {
        self.first.clear();
        self.first.resize(count, END);
        self.entries.clear();
        self.grips.clear();
    }

    #[inline(always)]
    pub fn insert(
        &mut self,
        balls: &Balls,
        ball: usize,
        partner: Partner,
        load: Load,
        grip: Option<[f32; 2]>,
    ) {
        let (owner, partner) = key(balls, ball, partner);
        if let Some(grip) = grip {
            self.grips.push(as_seen_by(balls.id(ball), owner, grip));
        }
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
        let place = self.find(key(balls, ball, partner));
        place.map_or(Load::default(), |place| self.entries[place].load)
    }

    /// The same, with the friction and the torque.
    #[inline(always)]
    pub fn rough_load(&self, balls: &Balls, ball: usize, partner: Partner) -> (Load, [f32; 2]) {
        let key = key(balls, ball, partner);
        self.find(key).map_or_else(Default::default, |place| {
            let grip = self.grips.get(place).copied().unwrap_or_default();
            (
                self.entries[place].load,
                as_seen_by(balls.id(ball), key.0, grip),
            )
        })
    }

    #[inline(always)]
    fn find(&self, (owner, partner): (usize, u32)) -> Option<usize> {
        let mut place = *self.first.get(owner)? as usize;
        loop {
            let entry = self.entries.get(place)?;
            if entry.partner == partner {
                return Some(place);
            }
            place = entry.next as usize;
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.first[..]) + size_of_val(&self.entries[..]) + size_of_val(&self.grips[..])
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

/// Slip is the same from either ball, but the way that they turn against each other is not.
#[inline(always)]
fn as_seen_by(id: usize, owner: usize, [friction, torque]: [f32; 2]) -> [f32; 2] {
    [friction, if id == owner { torque } else { -torque }]
}
