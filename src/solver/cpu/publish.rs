//! Writing a frame's motions in id order.
//!
//! Each task takes a run of balls, whose ids are scattered. No two share an id, so relaxed atomic
//! stores, which are ordinary stores, let all of them write to the one array.

use std::sync::atomic::{AtomicU32, Ordering};

use rayon::prelude::*;
use zerocopy::FromBytes;

use super::balls::Balls;
use super::tasks::chunks;
use crate::frame::{HostMotions, Motion, Rotation};
use crate::solver::tag::id_of;

pub fn publish(balls: &Balls, host: &mut HostMotions, with_speeds: bool) {
    let (count, slots) = (balls.len(), balls.slots);
    if count < slots {
        host.motions.clear();
    }
    host.motions.resize(slots, Motion::VACANT);
    host.speeds.resize(if with_speeds { slots } else { 0 }, 0.0);
    (host.rotations).resize(if balls.can_spin { slots } else { 0 }, Rotation::default());
    let rotations = shared(&mut host.rotations).as_chunks::<2>().0;
    let motions = shared(&mut host.motions).as_chunks::<4>().0;
    let speeds = shared(&mut host.speeds);
    chunks(count).for_each(|range| {
        let ids = balls.tag[range.clone()].iter().map(|&tag| id_of(tag));
        let fields = [&balls.previous_x, &balls.previous_y, &balls.x, &balls.y]
            .map(|field| &field[range.start..][..ids.len()]);
        for (index, id) in ids.clone().enumerate() {
            for (word, field) in motions[id as usize].iter().zip(fields) {
                word.store(field[index].to_bits(), Ordering::Relaxed);
            }
        }
        if balls.can_spin {
            for (index, id) in range.clone().zip(ids.clone()) {
                let fields = [balls.angle[index], balls.spin[index]];
                for (word, degrees) in rotations[id as usize].iter().zip(fields) {
                    word.store(degrees.to_radians().to_bits(), Ordering::Relaxed);
                }
            }
        }
        if with_speeds {
            for (index, id) in range.zip(ids) {
                let speed = (balls.vx[index].powi(2) + balls.vy[index].powi(2)).sqrt();
                speeds[id as usize].store(speed.to_bits(), Ordering::Relaxed);
            }
        }
    });
}

fn shared<T: bytemuck::Pod>(items: &mut [T]) -> &[AtomicU32] {
    <[AtomicU32]>::mut_from_bytes(bytemuck::cast_slice_mut(items)).expect("made of f32s")
}
