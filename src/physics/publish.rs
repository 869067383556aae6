//! Writing a frame's motions in id order.

use super::balls::Balls;
use crate::frame::{HostMotions, Motion};

pub fn publish(balls: &Balls, host: &mut HostMotions, with_speeds: bool) {
    host.motions.resize(balls.len(), Motion::default());
    host.speeds
        .resize(if with_speeds { balls.len() } else { 0 }, 0.0);
    for (index, &id) in balls.id.iter().enumerate() {
        host.motions[id as usize] = Motion {
            previous: [balls.previous_x[index], balls.previous_y[index]],
            current: [balls.x[index], balls.y[index]],
        };
        if let Some(speed) = host.speeds.get_mut(id as usize) {
            *speed = (balls.vx[index].powi(2) + balls.vy[index].powi(2)).sqrt();
        }
    }
}
