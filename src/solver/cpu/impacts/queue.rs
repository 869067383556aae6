//! Foreseen collisions, earliest first.

use std::collections::BinaryHeap;

use crate::solver::cpu::tasks::make_room;
use crate::solver::tuning::SLICES;
use crate::solver::{Wall, boundary};

#[derive(Clone, Copy)]
pub enum Target {
    Ball(u32),
    Wall(Wall),
    /// Of an obstacle.
    Piece(u32),
    /// The end of the time that the ball has searched.
    Horizon,
}

/// A target in one word. Balls and pieces are far fewer than 2³⁰.
#[derive(Clone, Copy)]
pub struct Packed(u32);

const PIECE: u32 = 1 << 30;
const WALL: u32 = 1 << 31;
const HORIZON: u32 = u32::MAX;

impl Target {
    #[inline(always)]
    pub fn packed(self) -> Packed {
        Packed(match self {
            Self::Ball(ball) => ball,
            Self::Piece(piece) => PIECE | piece,
            Self::Wall(wall) => WALL | wall as u32,
            Self::Horizon => HORIZON,
        })
    }
}

impl Packed {
    #[inline(always)]
    pub fn unpacked(self) -> Target {
        match self.0 {
            ..PIECE => Target::Ball(self.0),
            PIECE..WALL => Target::Piece(self.0 - PIECE),
            HORIZON => Target::Horizon,
            WALL.. => Target::Wall(boundary::ALL[(self.0 - WALL) as usize % 4]),
        }
    }
}

/// Sixteen bytes, so that one instruction moves it.
#[derive(Clone, Copy)]
pub struct Event {
    /// The time from the event to the end of the step.
    pub left: f32,
    pub ball: u32,
    pub target: Packed,
    /// The bounces that those involved had made when this was foreseen. One more makes it void.
    pub bounces: u32,
}

#[derive(Clone, Copy, Default)]
pub enum Order {
    /// One event at a time.
    #[default]
    Exact,
    /// All the events in a slice of a step of this duration together. That needs no sort, and the
    /// processor can overlap their work.
    Sliced(f32),
}

#[derive(Default)]
pub struct Queue {
    order: Order,
    events: Vec<Event>,
    /// The bits of the time left, which order as the time does, and then the event's number
    /// inverted. The largest key is next.
    keys: BinaryHeap<u64>,
    /// By the time left.
    slices: [Vec<Event>; SLICES],
    /// The slices above this one are done.
    slice: usize,
}

impl Queue {
    pub fn make_room(&mut self, events: usize, order: Order) {
        if let Order::Exact = order {
            make_room(&mut self.events, events);
            self.keys.reserve(events);
        } else {
            for slice in &mut self.slices {
                make_room(slice, 2 * events / SLICES + 64);
            }
        }
    }

    /// For a queue that has run empty.
    pub fn reset(&mut self, order: Order) {
        self.order = order;
        self.events.clear();
        self.slice = SLICES - 1;
    }

    #[inline(always)]
    pub fn extend(&mut self, events: impl IntoIterator<Item = Event>) {
        if let Order::Sliced(duration) = self.order {
            let (per_tick, present) = (SLICES as f32 / duration, self.slice % SLICES);
            for event in events {
                let slice = (event.left * per_tick) as u8;
                self.slices[present.min(slice.into())].push(event);
            }
        } else {
            for event in events {
                let number = self.events.len() as u32;
                let time = event.left.abs().to_bits();
                self.keys.push(u64::from(time) << 32 | u64::from(!number));
                self.events.push(event);
            }
        }
    }

    /// Puts the earliest events in `due`, and returns whether there were any.
    #[inline(always)]
    pub fn take_due(&mut self, due: &mut Vec<Event>) -> bool {
        due.clear();
        if let Order::Sliced(_) = self.order {
            while self.slice > 0 && self.slices[self.slice].is_empty() {
                self.slice -= 1;
            }
            due.append(&mut self.slices[self.slice]);
        } else if let Some(key) = self.keys.pop() {
            due.push(self.events[!(key as u32) as usize]);
        }
        !due.is_empty()
    }
}
