//! A scene's obstacles and drains as the tables that both solvers read.

use glam::{DVec2, Vec2};

use super::NONE;
use super::field::Field;
use super::surface::Pose;
use super::tree::{Node, grow, span};
use crate::fixture::{Drain, Fixtures, Obstacle, Piece, Spine};
use crate::solver::Laws;
use crate::solver::tuning::{MOST_TURN, TRAVEL};

#[derive(Debug)]
pub struct Scenery {
    pub nodes: Vec<Node>,
    /// Each is its box, and where it has a radius, the disc in that box.
    pub drains: Vec<Node>,
    pub field: Field,
    /// Whether balls come or go.
    pub has_flow: bool,
    /// Whether an obstacle has friction of its own.
    pub is_rough: bool,
    /// Whether an obstacle has friction of its own, or a restitution of its own below 1.
    pub takes_energy: bool,
    /// Of any point of an obstacle, in px/tick.
    pub top_speed: f32,
    /// In radians a tick.
    top_turn: f32,
    moving: Vec<Obstacle>,
    pub fixtures: Fixtures,
}

impl Default for Scenery {
    fn default() -> Self {
        Self::new(&Fixtures::default(), [1.0; 2])
    }
}

impl Scenery {
    pub fn new(fixtures: &Fixtures, world: [f32; 2]) -> Self {
        let obstacles = &fixtures.obstacles;
        let (mut items, mut moving, mut mover_pieces) = (Vec::new(), Vec::new(), Vec::new());
        let (mut top_speed, mut top_turn) = (0_f32, 0_f32);
        for (owner, obstacle) in (0..).zip(obstacles) {
            let pieces = obstacle.pieces();
            let shifted = |by| (pieces.iter()).map(move |piece| leaf(piece, by, obstacle, owner));
            if !obstacle.moves() {
                items.extend(obstacle.copies().flat_map(shifted));
                continue;
            }
            let own: Vec<_> = shifted(-obstacle.pivot()).collect();
            let [inner, outer] = annulus(&pieces, obstacle.pivot());
            let pose = obstacle.pose(0, 0.0);
            let turn = pose.radians_a_tick.abs() as f32;
            top_speed = top_speed.max(pose.velocity.length() as f32 + turn * outer);
            top_turn = top_turn.max(turn);
            let first = mover(obstacle, &own, [inner, outer], moving.len());
            items.extend(obstacle.copies().map(|by| moved(first, by)));
            moving.push(obstacle.clone());
            mover_pieces.push(own);
        }
        let nodes = plant(&mut items, &mover_pieces);
        let drains: Vec<_> = fixtures.drains.iter().map(drain).collect();
        let is_rough = (obstacles.iter()).any(|obstacle| obstacle.friction > Some(0.0));
        let is_soft = |obstacle: &Obstacle| obstacle.restitution.is_some_and(|own| own < 1.0);
        Self {
            field: Field::new(&nodes, &drains, world.into()),
            nodes,
            drains,
            has_flow: fixtures.has_flow(),
            is_rough,
            takes_energy: is_rough || obstacles.iter().any(is_soft),
            top_speed,
            top_turn,
            moving,
            fixtures: fixtures.clone(),
        }
    }

    /// The same obstacles in a world of another size.
    pub fn resized(&self, world: [f32; 2]) -> Self {
        Self::new(&self.fixtures, world)
    }

    pub fn has_obstacles(&self) -> bool {
        !self.nodes.is_empty()
    }

    /// Whether there is neither an obstacle nor a drain.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.drains.is_empty()
    }

    /// Whether the scene needs a [`super::Boundary`], and not just the plain walls.
    pub fn needs_boundary(&self, laws: Laws) -> bool {
        !self.is_empty() || laws.is_rough() || laws.gravity[0] != 0.0
    }

    /// The fewest steps a tick that follow the moving obstacles among balls of this radius.
    pub fn steps_to_follow(&self, radius: f32) -> f32 {
        (self.top_speed / (TRAVEL * radius)).max(self.top_turn / MOST_TURN)
    }

    /// Writes the poses at the start of a step. The tick that begins at `age` has `steps` of them,
    /// each `dt` long, which is less than their share of a tick in slow motion.
    pub fn pose(&self, age: u64, [step, steps]: [u32; 2], dt: f32, poses: &mut Vec<Pose>) {
        let haste = 1.0 / (steps as f32 * dt);
        poses.clear();
        poses.extend(self.moving.iter().map(|obstacle| {
            let pose = obstacle.pose(age, f64::from(step) / f64::from(steps));
            Pose {
                origin: pose.shift.as_vec2(),
                rotation: pose.rotation.as_vec2(),
                velocity: pose.velocity.as_vec2() * haste,
                turn: pose.radians_a_tick as f32 * haste,
                padding: 0,
            }
        }));
    }
}

/// The whole tree, with a tree of its pieces under each mover.
fn plant(items: &mut [Node], mover_pieces: &[Vec<Node>]) -> Vec<Node> {
    let mut nodes = Vec::new();
    grow(&mut nodes, items, &|nodes, item| {
        let mover = nodes.len() as u32;
        nodes.push(item);
        if item.mover != NONE {
            let mut pieces = mover_pieces[item.owner as usize].clone();
            grow(nodes, &mut pieces, &|nodes, piece| {
                nodes.push(Node { mover, ..piece });
            });
        }
    });
    nodes
}

fn leaf(piece: &Piece, by: DVec2, obstacle: &Obstacle, owner: u32) -> Node {
    let [low, high] = piece.bounds().map(|corner| (corner + by).as_vec2());
    let node = Node {
        low,
        high,
        radius: piece.radius as f32,
        restitution: obstacle.restitution.unwrap_or(-1.0) as f32,
        friction: obstacle.friction.unwrap_or(-1.0) as f32,
        owner,
        mover: NONE,
        ..Node::default()
    };
    match piece.spine {
        Spine::Segment([from, to]) => Node {
            start: (from + by).as_vec2(),
            along: (to - from).as_vec2(),
            ..node
        },
        Spine::Arc {
            center,
            radius,
            middle,
            half_span,
        } => Node {
            start: (center + by).as_vec2(),
            along: middle.as_vec2(),
            half_span: half_span.as_vec2(),
            bend: radius as f32,
            ..node
        },
    }
}

/// The least and the greatest distance of the pieces from a pivot.
fn annulus(pieces: &[Piece], pivot: DVec2) -> [f32; 2] {
    let furthest = |piece: &Piece| match piece.spine {
        Spine::Segment([from, to]) => from.distance(pivot).max(to.distance(pivot)) + piece.radius,
        Spine::Arc { center, radius, .. } => center.distance(pivot) + radius + piece.radius,
    };
    let nearest = pieces.iter().map(|piece| piece.distance_to(pivot));
    [
        nearest.fold(f64::MAX, f64::min) as f32,
        pieces.iter().map(furthest).fold(0.0, f64::max) as f32,
    ]
}

/// The node of a moving obstacle's first copy, whose `pieces` lie about the pivot.
fn mover(obstacle: &Obstacle, pieces: &[Node], annulus: [f32; 2], pose: usize) -> Node {
    let [low, high] = match obstacle.turn {
        Some(_) => [-annulus[1], annulus[1]].map(Vec2::splat),
        None => span(pieces.iter().flat_map(|node| [node.low, node.high])),
    };
    let pivot = obstacle.pivot().as_vec2();
    let travel = DVec2::from(obstacle.slide.map_or([0.0; 2], |slide| slide.by)).as_vec2();
    Node {
        low: pivot + low + travel.min(Vec2::ZERO),
        high: pivot + high + travel.max(Vec2::ZERO),
        start: pivot,
        along: Vec2::from(annulus) + Vec2::new(-1.0, 1.0) * travel.length(),
        owner: pose as u32,
        // Anything but `NONE`, which tells it from a fixed piece while the tree is planted.
        mover: 0,
        ..Node::default()
    }
}

fn moved(node: Node, by: DVec2) -> Node {
    let by = by.as_vec2();
    Node {
        low: node.low + by,
        high: node.high + by,
        start: node.start + by,
        ..node
    }
}

fn drain(drain: &Drain) -> Node {
    let ([low, high], radius) = match *drain {
        Drain::Rect([left, top, right, bottom]) => ([[left, top], [right, bottom]], 0.0),
        Drain::Disc { center, radius } => {
            let corner = |by: f64| center.map(|part| part + by);
            ([corner(-radius), corner(radius)], radius)
        }
    };
    Node {
        low: DVec2::from(low).as_vec2(),
        high: DVec2::from(high).as_vec2(),
        radius: radius as f32,
        ..Node::default()
    }
}
