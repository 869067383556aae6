//! What each stage should give, worked out on the CPU one ball at a time and over all pairs.
//! A twin has its stage's name.

use bytemuck::{Pod, Zeroable};
use egui::{Vec2, vec2};

use crate::solver::boundary::WALL;
use crate::solver::gpu::shared::{Ball, NONE, Params};
use crate::solver::laws::{RestLaw, tilted};
use crate::solver::tag::{LOADED, SUPPORTED};
use crate::solver::tuning::*;

pub const TOUCHED: u32 = 1;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Aim {
    pub ball: u32,
    pub partner: u32,
    pub time: f32,
}

impl Aim {
    /// A wall counts as the ball itself.
    pub fn balls(&self) -> [usize; 2] {
        let other = Some(self.partner).filter(|&partner| partner < WALL);
        [self.ball, other.unwrap_or(self.ball)].map(|index| index as usize)
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Link {
    pub other: u32,
    pub force: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Pressed {
    pub shift: [f32; 2],
    pub predicted: [f32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Support {
    pub velocity: [f32; 2],
    pub give: f32,
    pub flags: u32,
}

fn between(a: [f32; 2], b: [f32; 2]) -> Vec2 {
    Vec2::from(b) - Vec2::from(a)
}

fn position_at(params: &Params, ball: &Ball, time: f32) -> Vec2 {
    let fall = vec2(0.0, 0.5 * params.gravity[1] * time * time);
    Vec2::from(ball.position) + Vec2::from(ball.velocity) * time + fall
}

fn velocity_at(params: &Params, ball: &Ball, time: f32) -> Vec2 {
    Vec2::from(ball.velocity) + vec2(0.0, params.gravity[1] * time)
}

/// The overlap past what is tolerated, as a share of the touching distance.
fn excess(params: &Params, offset: Vec2, a: &Ball, b: &Ball) -> f32 {
    (1.0 - offset.length() / (a.radius + b.radius) - params.tolerated).max(0.0)
}

fn pushing_normal(params: &Params, offset: Vec2, a: &Ball, b: &Ball) -> Vec2 {
    let excess = excess(params, offset, a, b);
    tilted(offset.normalized().into(), excess, [a.tag, b.tag]).into()
}

/// The ball's slot.
pub fn bin(params: &Params, ball: &Ball) -> u32 {
    let mut levels = params.levels.iter();
    let level = levels.find(|level| ball.radius <= level.largest).unwrap();
    let [x, y] = [0, 1].map(|axis| {
        ((ball.position[axis] * level.cells_per_pixel) as u32).min(level.last_cell[axis])
    });
    level.first_slot + (y.wrapping_mul(level.stride).wrapping_add(x) & level.mask)
}

/// The sum before each value, and then of all.
pub fn scan(values: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut sums = vec![0];
    for value in values {
        sums.push(sums[sums.len() - 1] + value);
    }
    sums
}

/// The old index of each ball in the new order.
pub fn gather(params: &Params, balls: &[Ball]) -> Vec<u32> {
    let mut order: Vec<_> = (0..params.count).collect();
    order.sort_by_key(|&old| bin(params, &balls[old as usize]));
    order
}

/// The balls that one is linked to.
pub fn link(params: &Params, balls: &[Ball], index: usize) -> Vec<u32> {
    let a = &balls[index];
    let linked = |&other: &u32| {
        let b = &balls[other as usize];
        let offset = between(a.position, b.position);
        let (normal, smaller) = (offset.normalized(), a.radius.min(b.radius));
        let approach = -between(a.velocity, b.velocity).dot(normal);
        other as usize != index
            && offset.length() - a.radius - b.radius < LINK_GAP * smaller
            && (params.rest).rests([a.tag, b.tag], approach, normal.y * params.down[1], smaller)
    };
    (0..params.count).filter(linked).collect()
}

/// A ball's give, from the larger eigenvalue of Σ n·nᵀ.
pub fn count_links(balls: &[Ball], index: usize, linked: &[u32]) -> f32 {
    let (mut xx, mut xy, mut yy) = (0.0, 0.0, 0.0);
    for &other in linked {
        let n = between(balls[index].position, balls[other as usize].position).normalized();
        (xx, xy, yy) = (xx + n.x * n.x, xy + n.x * n.y, yy + n.y * n.y);
    }
    let eigenvalue: f32 = (xx + yy) / 2.0 + vec2((xx - yy) / 2.0, xy).length();
    (eigenvalue / OVER_RELAXATION).max(1.0) / balls[index].mass
}

fn past_walls(params: &Params, ball: &Ball, shift: Vec2, mut velocity: Vec2) -> Vec2 {
    for axis in 0..2 {
        let (side, x) = (velocity[axis].signum(), ball.position[axis] + shift[axis]);
        let room = [x, params.world[axis] - x][usize::from(side > 0.0)] - ball.radius;
        let (approach, normal_y) = (side * ball.velocity[axis], side * axis as f32);
        if (params.rest).rests(
            RestLaw::at_wall(ball.tag),
            approach,
            normal_y * params.down[1],
            ball.radius,
        ) {
            velocity[axis] = side * velocity[axis].abs().min(room.max(0.0) / params.substep);
        }
    }
    velocity
}

/// One ball's state and velocity after a substep, with its links' forces brought up to date.
pub fn press(
    params: &Params,
    (balls, supports, pressed): (&[Ball], &[Support], &[Pressed]),
    index: usize,
    links: &mut [Link],
    histories: &[f32],
) -> (Pressed, [f32; 2]) {
    let (ball, own, h) = (&balls[index], pressed[index], params.substep);
    let mut force = Vec2::ZERO;
    for (link, history) in links.iter_mut().zip(histories) {
        let other = link.other as usize;
        let (neighbour, theirs) = (&balls[other], pressed[other]);
        let offset = between(ball.position, neighbour.position) + between(own.shift, theirs.shift);
        let normal = pushing_normal(params, offset, ball, neighbour);
        let gap = offset.length() - ball.radius - neighbour.radius;
        let approach = -between(own.predicted, theirs.predicted).dot(normal);
        let mass = 1.0 / (supports[index].give + supports[other].give);
        let reduced = ball.mass * neighbour.mass / (ball.mass + neighbour.mass);
        let spring = params.stiffness * (reduced * -gap).clamp(0.0, params.deepest);
        let by_age = RELAXATION_BY_AGE * h * link.force / history;
        let relaxation = by_age.max(params.least_relaxation).min(MOST_RELAXATION);
        let push = (OPENING * (params.deepest / reduced).max(-gap)).min(params.push) * mass / h;
        let mut relaxed = (relaxation * (spring - link.force)).min(push);
        if -gap > SUNKEN * (ball.radius + neighbour.radius) {
            relaxed = relaxed.max(push - MOST_RELAXATION * link.force);
        }
        link.force = (link.force + relaxed + mass * (approach - gap.max(0.0) / h) / h).max(0.0);
        force -= normal * link.force;
    }
    let gain = (force / ball.mass + Vec2::Y * params.gravity[1]) * h;
    let free = Vec2::from(supports[index].velocity) + gain;
    let velocity = past_walls(params, ball, own.shift.into(), free);
    let shift = Vec2::from(own.shift) + velocity * h;
    let end = Pressed {
        shift: shift.into(),
        predicted: past_walls(params, ball, shift, velocity + gain).into(),
    };
    (end, velocity.into())
}

/// The path that ends the step where the substeps left the ball.
pub fn release(params: &Params, ball: &Ball, shift: [f32; 2], end: Support) -> Ball {
    let mut path = Ball {
        tag: ball.id() as u32 | (end.flags & LOADED),
        ..*ball
    };
    if end.flags & TOUCHED == 0 {
        return path;
    }
    let gain = params.gravity[1] * params.dt;
    let fallen = (end.velocity[1] - ball.velocity[1]).clamp(0.0, gain);
    let overshoot = Vec2::Y * 0.5 * fallen * params.substep;
    path.position = (Vec2::from(ball.position) + shift.into() - overshoot).into();
    path.velocity = end.velocity;
    if end.velocity[1].abs() < gain {
        path.tag |= SUPPORTED;
        path.position[0] -= end.velocity[0] * params.dt;
    } else {
        path.position = position_at(params, &path, -params.dt).into();
        path.velocity = velocity_at(params, &path, -params.dt).into();
    }
    path
}

/// By the schoolbook root of |p + vt| = r, for restitution 1.
fn time_to_ball(params: &Params, a: &Ball, b: &Ball) -> Option<f32> {
    let is_fast = |ball: &Ball| {
        Vec2::from(ball.velocity).length() * params.dt > ball.radius.max(params.margin)
    };
    let start = match (is_fast(a), is_fast(b)) {
        (true, false) => a.clock,
        (false, true) => b.clock,
        _ => a.clock.max(b.clock),
    };
    let v = between(a.velocity, b.velocity);
    let p = between(a.position, b.position) + v * start;
    let [x, y, vx, vy, r] = [p.x, p.y, v.x, v.y, a.radius + b.radius].map(f64::from);
    let (vv, pv, excess) = (vx * vx + vy * vy, x * vx + y * vy, x * x + y * y - r * r);
    let wait = ((-pv - (pv * pv - vv * excess).sqrt()) / vv) as f32;
    let approach = -v.dot((p + v * wait.max(0.0)).normalized());
    (!wait.is_nan() && approach > params.rest.still + 1e-5).then(|| start + wait.max(0.0))
}

/// By bisection on the ball's parabola, if it ends the step beyond the wall.
fn time_to_wall(params: &Params, ball: &Ball, wall: u32) -> Option<f32> {
    let axis = wall as usize / 2;
    let beyond = |time: f32| match (wall % 2, position_at(params, ball, time)[axis]) {
        (0, x) => x < ball.radius,
        (_, x) => x > params.world[axis] - ball.radius,
    };
    let (mut early, mut late) = (ball.clock, params.dt);
    for _ in 0..30 {
        let middle = (early + late) / 2.0;
        *(if beyond(middle) {
            &mut late
        } else {
            &mut early
        }) = middle;
    }
    beyond(params.dt).then_some(late)
}

/// When a ball meets a partner, if that is within the step.
pub fn time_of(params: &Params, balls: &[Ball], index: u32, partner: u32) -> Option<f32> {
    let ball = &balls[index as usize];
    let time = match partner.checked_sub(WALL) {
        Some(wall) => time_to_wall(params, ball, wall),
        None => time_to_ball(params, ball, &balls[partner as usize]),
    };
    time.filter(|&time| time < params.dt)
}

/// The first thing that a ball meets.
pub fn aim(params: &Params, balls: &[Ball], ball: u32) -> Option<Aim> {
    let partners = (0..params.count).chain(WALL..WALL + 4);
    let aims = partners.filter_map(|partner| {
        time_of(params, balls, ball, partner).map(|time| Aim {
            ball,
            partner,
            time,
        })
    });
    aims.min_by(|a, b| a.time.total_cmp(&b.time))
}

/// How far a ball is moved out of its overlaps.
pub fn parting(params: &Params, balls: &[Ball], index: usize) -> Vec2 {
    let (a, mut push) = (&balls[index], Vec2::ZERO);
    for b in balls.iter().filter(|b| b.tag != a.tag) {
        let offset = between(a.position, b.position);
        let excess = excess(params, offset, a, b);
        if excess > 0.0 {
            let apart = PARTING_SHARE * (excess + SLOP) * (a.radius + b.radius);
            let own = apart * b.mass / (a.mass + b.mass);
            push -= pushing_normal(params, offset, a, b) * own;
        }
    }
    push.normalized() * push.length().min(PARTING_SPEED * a.radius * params.dt)
}

/// The aims that are the earliest for both their balls, with ties going to the highest bid.
pub fn claim(aims: &[Aim]) -> Vec<Aim> {
    let meet = |a: &Aim, b: &Aim| a.balls().iter().any(|ball| b.balls().contains(ball));
    let real = || aims.iter().filter(|aim| aim.partner != NONE);
    let is_first = |a: &&Aim| real().all(|b| !meet(a, b) || a.time <= b.time);
    let firsts: Vec<Aim> = real().filter(is_first).copied().collect();
    let bid = |aim: &Aim| (aim.ball + 1).wrapping_mul(0x9e37_79b9);
    let wins = |a: &&Aim| firsts.iter().all(|b| !meet(a, b) || bid(a) >= bid(b));
    firsts.iter().filter(wins).copied().collect()
}

pub fn strike(params: &Params, balls: &mut [Ball], aim: Aim) {
    let ([first, second], time) = (aim.balls(), aim.time);
    let (a, b) = (balls[first], balls[second]);
    let mut kick = |index: usize, change: Vec2| {
        let ball = &mut balls[index];
        ball.position = (Vec2::from(ball.position) - change * time).into();
        ball.velocity = (Vec2::from(ball.velocity) + change).into();
        ball.clock = time;
    };
    let rebound = 1.0 + params.rest.restitution;
    if let Some(wall) = aim.partner.checked_sub(WALL) {
        let normal = [Vec2::X, Vec2::Y][wall as usize / 2];
        return kick(first, -rebound * normal * velocity_at(params, &a, time));
    }
    let velocity = between(a.velocity, b.velocity);
    let normal = (between(a.position, b.position) + velocity * time).normalized();
    let impulse = normal * rebound * velocity.dot(normal) / (1.0 / a.mass + 1.0 / b.mass);
    kick(first, impulse / a.mass);
    kick(second, -impulse / b.mass);
}

/// Rounds until no impact is left.
pub fn finish(params: &Params, balls: &mut [Ball]) {
    loop {
        let aims = (0..params.count).filter_map(|ball| aim(params, balls, ball));
        let winners = claim(&aims.collect::<Vec<_>>());
        if winners.is_empty() {
            return;
        }
        for aim in winners {
            strike(params, balls, aim);
        }
    }
}

/// When each ball stops, if these aims are never struck.
pub fn stall(params: &Params, balls: &[Ball], aims: &[Aim]) -> Vec<f32> {
    let mut times = vec![params.dt; balls.len()];
    for aim in aims.iter().filter(|aim| aim.partner != NONE) {
        let [a, b] = aim.balls().map(|index| &balls[index]);
        let depth = between(a.velocity, b.velocity).length() * (params.dt - aim.time);
        if aim.partner >= WALL || depth > STALL_DEPTH * a.radius.min(b.radius) {
            for index in aim.balls() {
                times[index] = times[index].min(aim.time);
            }
        }
    }
    times
}

pub fn advance(params: &Params, ball: &Ball, time: f32, push: Vec2) -> Ball {
    let low = Vec2::splat(ball.radius);
    let position = position_at(params, ball, time) + push;
    Ball {
        position: position.clamp(low, Vec2::from(params.world) - low).into(),
        velocity: (velocity_at(params, ball, time) * params.damping).into(),
        clock: 0.0,
        ..*ball
    }
}
