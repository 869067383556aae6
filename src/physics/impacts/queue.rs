//! Foreseen collisions, earliest first.

use std::collections::BinaryHeap;

use crate::model::Wall;
use crate::physics::tasks::make_room;

#[derive(Clone, Copy)]
pub enum Obstacle {
    Ball(u32),
    Wall(Wall),
}

#[derive(Clone, Copy)]
pub struct Event {
    pub ball: u32,
    pub obstacle: Obstacle,
    /// The bounces that those involved had made when this was foreseen. One more makes it void.
    pub bounces: u32,
}

/// Most events are known at the start, and sorting those is cheaper than a heap.
///
/// A key is the bits of the time left, which order as the time does, and then the event's number
/// inverted. The largest key is next.
#[derive(Default)]
pub struct Queue {
    events: Vec<Event>,
    first_keys: Vec<u64>,
    later_keys: BinaryHeap<u64>,
    started: bool,
}

impl Queue {
    pub fn make_room(&mut self, events: usize) {
        make_room(&mut self.events, events);
        make_room(&mut self.first_keys, events);
        self.later_keys.reserve(events / 2);
    }

    /// For a queue that has run empty.
    pub fn reset(&mut self) {
        self.events.clear();
        self.started = false;
    }

    /// `left` is the time from the event to the end of the step.
    #[inline(always)]
    pub fn push(&mut self, left: f32, event: Event) {
        let key = u64::from(left.abs().to_bits()) << 32 | u64::from(!(self.events.len() as u32));
        self.events.push(event);
        if self.started {
            self.later_keys.push(key);
        } else {
            self.first_keys.push(key);
        }
    }

    pub fn start(&mut self) {
        self.first_keys.sort_unstable();
        self.started = true;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<(f32, Event)> {
        let key = if self.first_keys.last() > self.later_keys.peek() {
            self.first_keys.pop()
        } else {
            self.later_keys.pop()
        }?;
        let left = f32::from_bits((key >> 32) as u32);
        Some((left, self.events[!(key as u32) as usize]))
    }
}
