//! Running the sources, and keeping account of the balls that come and go.
//!
//! Before each tick the sources offer balls for vacant slots. The solver reports the slots that the
//! tick vacated, which are those of drained balls and of refused offers. A device's report comes
//! up to its *lag* late, and sooner if something waits for it. So a report is used twice:
//!
//! - As soon as it comes, it gives and takes ids and changes the count. That moves no ball.
//! - Exactly the lag after its tick, it steers the run: it frees its slots, and hands the refused
//!   balls back to their sources. When it came therefore makes no difference to any later tick.
//!
//! A source whose ball cannot enter tries again until its next ball is due. It keeps no backlog, so
//! it cannot burst when it is unblocked.

#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use rand::RngExt;

use super::headroom::headroom;
use super::mouth::{self, Mouth};
use super::roster::{Roster, Tenant};
use super::spacing::Spacing;
use super::{Change, Target};
use crate::ball::Ball;
use crate::fixture::{Fixtures, Source};
use crate::scene::Part;

#[derive(Clone)]
pub struct Flow {
    roster: Roster,
    seed: u64,
    /// One for each source.
    taps: Vec<Tap>,
    /// The lowest is used first, so that the balls keep to the front of a frame.
    free: BinaryHeap<Reverse<usize>>,
    /// The ticks that have not steered the run yet, oldest first.
    rounds: VecDeque<Round>,
    /// How many of `rounds` have had their report.
    reported: usize,
    lacks_memory: bool,
}

#[derive(Clone, Copy, Default)]
struct Tap {
    /// Its offers, less those that the run has been told were refused.
    spent: u64,
    /// Its balls that are known to have entered.
    given: u64,
    /// The age of its latest offer.
    offered_at: u64,
    is_waiting: bool,
    headroom: f64,
}

#[derive(Clone)]
struct Round {
    age: u64,
    /// The slot and the source of each offer. The report leaves only those that were refused.
    offers: Vec<(usize, usize)>,
    vacated: Vec<usize>,
}

/// What the offers of a tick depend on.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub sources: &'a [Source],
    pub world: [f64; 2],
    pub gravity: [f64; 2],
    /// The most balls that the scene takes, and the most slots that there is memory for.
    pub most_balls: usize,
    pub most_slots: usize,
}

impl Flow {
    pub fn new(roster: Roster, fixtures: &Fixtures, seed: u64) -> Self {
        let mut flow = Self {
            roster,
            seed,
            taps: vec![Tap::default(); fixtures.sources.len()],
            free: BinaryHeap::new(),
            rounds: VecDeque::new(),
            reported: 0,
            lacks_memory: false,
        };
        flow.follow(fixtures, seed);
        flow
    }

    /// Takes account of moved obstacles and sources, and of a new seed.
    pub fn follow(&mut self, fixtures: &Fixtures, seed: u64) {
        self.seed = seed;
        for (tap, source) in self.taps.iter_mut().zip(&fixtures.sources) {
            // One ball a tick never needs a second row.
            tap.headroom = match source.rate > 1.0 {
                true => headroom(source, &fixtures.obstacles),
                false => 0.0,
            };
        }
    }

    /// Follows a source that has come or gone, straight after [`Self::compact`]. One with a new
    /// count has all of that still to give.
    pub fn follow_source(&mut self, change: &Change) {
        let count = |side: usize| match &change.parts[side] {
            Some(Part::Source(source)) => Some(source.count),
            _ => None,
        };
        if let Target::Part(at) = change.target
            && count(0) != count(1)
        {
            let old = at.index..at.index + usize::from(count(0).is_some());
            self.taps.splice(old, count(1).map(|_| Tap::default()));
        }
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// How many ticks have had no report yet.
    pub fn unreported(&self) -> usize {
        self.rounds.len() - self.reported
    }

    /// How many balls each source has put into the world.
    pub fn given(&self) -> impl Iterator<Item = u64> {
        self.taps.iter().map(|tap| tap.given)
    }

    /// Whether a source is waiting because there is no memory for another slot.
    pub fn lacks_memory(&self) -> bool {
        self.lacks_memory
    }

    /// Begins the tick at `age`, and returns its offers with their slots. At most `lag` ticks may
    /// be unreported.
    pub fn offers(&mut self, age: u64, lag: usize, setting: Setting) -> Vec<(usize, Ball)> {
        self.steer(lag);
        let Setting { sources, world, .. } = setting;
        let slots = self.roster.slots();
        let allowed = setting.most_balls.saturating_sub(slots - self.free.len());
        let affordable = self.free.len() + setting.most_slots.saturating_sub(slots);
        let room = allowed.min(affordable);
        // Where there may not be room for all, each source has the same chance to go first.
        let most_due: f64 = sources.iter().map(|source| source.rate.ceil()).sum();
        let first = match (room as f64) < most_due {
            true => mouth::chance([self.seed, u64::MAX, age]).random_range(0..sources.len()),
            false => 0,
        };

        let largest = (sources.iter()).fold(0.0, |most, source| source.radius[1].max(most));
        let mut spacing = Spacing::new(largest, mouth::rounding_gap(world));
        let (mut balls, mut offers) = (Vec::new(), Vec::new());
        let mut is_full = false;
        for index in (first..sources.len()).chain(0..first) {
            let source = &sources[index];
            let mut due = mouth::due(source.rate, age);
            if due.is_empty() && self.taps[index].is_waiting {
                due.start -= 1;
            }
            let left = (source.count).map_or(u64::MAX, |count| count - self.taps[index].spent);
            self.taps[index].is_waiting = !due.is_empty();
            if due.is_empty() || left == 0 {
                continue;
            }
            let mouth = Mouth::new(source, world, setting.gravity, self.taps[index].headroom);
            let mut chance = mouth::chance([self.seed, index as u64, age]);
            for (rank, serial) in (0..mouth.capacity().min(left)).zip(due) {
                if balls.len() == room {
                    is_full = true;
                    break;
                }
                let ball = mouth.ball(serial, rank, &mut chance);
                if let Some(ball) = ball.filter(|ball| spacing.claim(&ball.body)) {
                    let slot = self.take_slot();
                    let tap = &mut self.taps[index];
                    (tap.spent, tap.offered_at, tap.is_waiting) = (tap.spent + 1, age, false);
                    offers.push((slot, index));
                    balls.push((slot, ball));
                }
            }
        }
        self.lacks_memory = is_full && affordable < allowed;
        self.rounds.push_back(Round {
            age,
            offers,
            vacated: Vec::new(),
        });
        balls
    }

    fn take_slot(&mut self) -> usize {
        match self.free.pop() {
            Some(Reverse(slot)) => slot,
            None => self.roster.open_slot(),
        }
    }

    /// Takes the report of the oldest tick that had none: its vacated slots, in rising order.
    pub fn report(&mut self, vacated: Vec<usize>) {
        let round = &mut self.rounds[self.reported];
        self.reported += 1;
        vacated.iter().for_each(|&slot| self.roster.vacate(slot));
        round.offers.retain(|&(slot, source)| {
            let is_refused = vacated.binary_search(&slot).is_ok();
            if !is_refused {
                self.roster.enter(slot, Tenant::Ordinary);
                self.taps[source].given += 1;
            }
            is_refused
        });
        round.vacated = vacated;
    }

    /// Acts on the reports of all but the last `lag` ticks.
    fn steer(&mut self, lag: usize) {
        let old = self.rounds.len().saturating_sub(lag);
        self.reported -= old;
        for round in self.rounds.drain(..old) {
            self.free.extend(round.vacated.into_iter().map(Reverse));
            for (_, source) in round.offers {
                let tap = &mut self.taps[source];
                tap.spent -= 1;
                // A later offer has taken this one's turn, and a retry would add to the rate.
                tap.is_waiting |= tap.offered_at == round.age;
            }
        }
    }

    /// Notes a ball that the user has added in a new slot, and returns its id. Every tick must have
    /// had its report, or the id would depend on the device's timing.
    pub fn add(&mut self) -> usize {
        let slot = self.roster.open_slot();
        self.roster.enter(slot, Tenant::Added)
    }

    /// Like [`Self::add`], for a ball that has its id.
    pub fn admit(&mut self, id: usize, tenant: Tenant) {
        let slot = self.roster.open_slot();
        self.roster.enter_as(id, slot, tenant);
    }

    /// Starts over for a new solver, whose balls are those of these slots of the old one. Every tick
    /// must have had its report.
    pub fn compact(&mut self, kept: &[usize]) {
        self.steer(0);
        self.free.clear();
        self.roster.compact(kept);
    }

    pub fn bytes(&self) -> usize {
        self.roster.bytes() + size_of_val(&self.taps[..]) + size_of_val(self.free.as_slice())
    }
}
