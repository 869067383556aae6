//! The four walls, seen one axis at a time.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wall {
    Left,
    Right,
    Top,
    Bottom,
}

pub const ALL: [Wall; 4] = [Wall::Left, Wall::Right, Wall::Top, Wall::Bottom];

/// 0 for the side walls and 1 for the ceiling and the floor.
#[inline(always)]
pub fn axis(wall: Wall) -> usize {
    usize::from(matches!(wall, Wall::Top | Wall::Bottom))
}

/// The direction out of the world along the wall's axis.
#[inline(always)]
pub fn outward(wall: Wall) -> f32 {
    match wall {
        Wall::Left | Wall::Top => -1.0,
        Wall::Right | Wall::Bottom => 1.0,
    }
}

/// How far a ball reaches past the wall; negative while it is clear.
#[inline(always)]
pub fn depth(wall: Wall, position: [f32; 2], radius: f32, world: [f32; 2]) -> f32 {
    let axis = axis(wall);
    match wall {
        Wall::Left | Wall::Top => radius - position[axis],
        Wall::Right | Wall::Bottom => position[axis] - (world[axis] - radius),
    }
}

/// The nearest place on an axis that is inside. A ball wider than the world is centred.
#[inline(always)]
pub fn confine(position: f32, radius: f32, length: f32) -> f32 {
    let radius = radius.min(0.5 * length);
    position.max(radius).min(length - radius)
}
