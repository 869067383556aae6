//! The boundary as one ball sees it: the nearest point of a wall or a piece, and how that moves.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::tree::Node;
use super::{Boundary, NONE, OBSTACLE, WALL, Wall, axis, depth, outward};

/// The frame of a moving obstacle as a step begins. It keeps its velocity and its turn in the step.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Pose {
    /// In the table of poses, how far the pivot has slid. For one mover, the pivot itself.
    pub origin: Vec2,
    /// The cosine and sine of the angle.
    pub rotation: Vec2,
    pub velocity: Vec2,
    /// Radians a tick.
    pub turn: f32,
    pub padding: u32,
}

impl Pose {
    pub const FIXED: Self = Self {
        origin: Vec2::ZERO,
        rotation: Vec2::X,
        velocity: Vec2::ZERO,
        turn: 0.0,
        padding: 0,
    };

    #[inline(always)]
    fn rotation_at(&self, time: f32) -> Vec2 {
        self.rotation + self.rotation.rotate(small_turn(self.turn * time))
    }

    /// A point of the world in the obstacle's frame.
    #[inline(always)]
    pub fn local(&self, point: Vec2, time: f32) -> Vec2 {
        inverse(self.rotation_at(time)).rotate(point - self.origin - self.velocity * time)
    }

    #[inline(always)]
    pub fn global(&self, local: Vec2, time: f32) -> Vec2 {
        self.origin + self.velocity * time + self.rotation_at(time).rotate(local)
    }
}

/// cos θ − 1 and sin θ by their series, which are exact to rounding up to twice `MOST_TURN`.
#[inline(always)]
fn small_turn(angle: f32) -> Vec2 {
    let square = angle * angle;
    Vec2::new(
        -0.5 * square * (1.0 - square / 12.0 * (1.0 - square / 30.0)),
        angle * (1.0 - square / 6.0 * (1.0 - square / 20.0)),
    )
}

#[inline(always)]
fn inverse(rotation: Vec2) -> Vec2 {
    Vec2::new(rotation.x, -rotation.y)
}

/// The way from a point to the nearest point of a piece's spine, and the curvature of the path that
/// keeps that distance: positive around an end or outside an arc, and negative inside one.
#[inline(always)]
pub fn spine_near(node: &Node, point: Vec2) -> (Vec2, f32) {
    let offset = point - node.start;
    let around = |way: Vec2| (way, 1.0 / way.length().max(1e-12));
    if node.bend == 0.0 {
        let (reached, whole) = (offset.dot(node.along), node.along.length_squared());
        return if reached <= 0.0 {
            around(-offset)
        } else if reached >= whole {
            around(node.along - offset)
        } else {
            // Built from the perpendicular, the normal is the same all along the segment.
            (
                node.along.perp() * (offset.perp_dot(node.along) / whole),
                0.0,
            )
        };
    }
    let distance = offset.length();
    let out = if distance > 1e-12 {
        offset / distance
    } else {
        node.along
    };
    if out.dot(node.along) < node.half_span.x && node.half_span.x > -1.0 {
        let side = Vec2::new(1.0, node.along.perp_dot(out).signum());
        return around(node.along.rotate(node.half_span * side) * node.bend - offset);
    }
    let curvature = (distance - node.bend).signum() / distance.max(1e-3 * node.bend);
    (out * (node.bend - distance), curvature)
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Surface {
    /// From the ball towards the surface.
    pub normal: Vec2,
    /// From the pivot to the ball's centre.
    pub arm: Vec2,
    /// Of the pivot.
    pub slide: Vec2,
    /// Radians a tick.
    pub turn: f32,
    /// Negative where the ball is inside.
    pub gap: f32,
    /// See [`spine_near`].
    pub curvature: f32,
    pub restitution: f32,
    pub friction: f32,
    /// See [`WALL`].
    pub partner: u32,
}

impl Surface {
    /// Of the obstacle's frame, at the ball's centre.
    #[inline(always)]
    pub fn velocity(&self) -> Vec2 {
        self.slide + self.arm.perp() * self.turn
    }

    /// The acceleration that closes the gap, for a ball of this velocity in the obstacle's frame:
    /// gravity, the centrifugal and Coriolis terms, and the curve of the surface.
    #[inline(always)]
    pub fn pressing(&self, gravity: Vec2, relative: Vec2) -> f32 {
        let inertial = (self.arm * self.turn - 2.0 * relative.perp()) * self.turn;
        let along = self.normal.perp_dot(relative);
        (gravity + inertial).dot(self.normal) - self.curvature * along * along
    }

    /// The surface once the ball has moved by `shift` in `time`, if it keeps its curvature. Only
    /// differences enter, so the gap is precise however far the ball is from the corner.
    ///
    /// After a move e in the obstacle's frame, the way to the centre of curvature is (n − κe)/κ,
    /// and the gap has grown by (|n − κe| − 1)/κ, which is written so that κ may be zero.
    #[inline(always)]
    pub fn after(&self, shift: Vec2, time: f32) -> Self {
        let slid = shift - self.slide * time;
        let arm = self.arm + slid;
        if self.turn == 0.0 && self.curvature == 0.0 {
            let gap = self.gap - self.normal.dot(slid);
            return Self { gap, arm, ..*self };
        }
        let turned = small_turn(self.turn * time);
        let local = slid + inverse(turned).rotate(arm);
        let way = self.normal - local * self.curvature;
        let length = way.length().max(1e-6);
        let opened = self.curvature * local.length_squared() - 2.0 * self.normal.dot(local);
        Self {
            normal: (way + turned.rotate(way)) / length,
            gap: self.gap + opened / (1.0 + length),
            arm,
            ..*self
        }
    }
}

/// A piece, with the frame that it is in.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub node: &'a Node,
    pub pose: Pose,
}

impl Placed<'_> {
    /// As seen from a centre that touches at `reach` from the spine. It has no material yet.
    #[inline(always)]
    pub fn surface(&self, centre: Vec2, reach: f32, time: f32) -> Surface {
        let pose = &self.pose;
        let arm = centre - pose.origin - pose.velocity * time;
        let (way, curvature) = if pose.turn == 0.0 && pose.rotation == Vec2::X {
            spine_near(self.node, arm)
        } else {
            let rotation = pose.rotation_at(time);
            let (way, curvature) = spine_near(self.node, inverse(rotation).rotate(arm));
            (rotation.rotate(way), curvature)
        };
        let distance = way.length();
        Surface {
            // A centre on the spine itself leaves by a direction that few spines have.
            normal: if distance > 1e-12 {
                way / distance
            } else {
                Vec2::new(0.28, 0.96)
            },
            arm,
            slide: pose.velocity,
            turn: pose.turn,
            gap: distance - reach,
            curvature,
            ..Surface::default()
        }
    }
}

impl Boundary<'_> {
    #[inline(always)]
    pub(super) fn pose_of(&self, mover: u32) -> Pose {
        let node = &self.scenery.nodes[mover as usize];
        let pose = self.poses[node.owner as usize];
        Pose {
            origin: node.start + pose.origin,
            ..pose
        }
    }

    #[inline(always)]
    pub(super) fn placed(&self, piece: u32) -> Placed<'_> {
        let node = &self.scenery.nodes[piece as usize];
        let pose = match node.mover {
            NONE => Pose::FIXED,
            mover => self.pose_of(mover),
        };
        Placed { node, pose }
    }

    #[inline(always)]
    pub fn piece_surface(&self, piece: u32, centre: Vec2, radius: f32, time: f32) -> Surface {
        let placed = self.placed(piece);
        let own_or = |own: f32, common: f32| if own < 0.0 { common } else { own };
        Surface {
            restitution: own_or(placed.node.restitution, self.rest.restitution),
            friction: own_or(placed.node.friction, self.friction),
            partner: OBSTACLE + placed.node.owner,
            ..placed.surface(centre, radius + placed.node.radius, time)
        }
    }

    #[inline(always)]
    pub fn wall_surface(&self, wall: Wall, centre: Vec2, radius: f32) -> Surface {
        Surface {
            normal: Vec2::AXES[axis(wall)] * outward(wall),
            gap: -depth(wall, centre.into(), radius, self.world.into()),
            restitution: self.rest.restitution,
            friction: self.friction,
            partner: WALL + wall as u32,
            ..Surface::default()
        }
    }
}
