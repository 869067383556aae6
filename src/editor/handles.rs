//! The points by which a part's size, shape and velocity are dragged.

use glam::DVec2;

use super::shapes::{Setting, rect, set_rect};
use super::{Precision, round_below, tidy};
use crate::ball::VELOCITY_TICKS;
use crate::fixture::{Drain, Obstacle, Outline, direction};
use crate::scene::{Growth, Part, limits};

/// A longer line has handles only at its ends, since more would hide it.
const MOST_POINTS: usize = 200;
/// In slacks: the least distance from a handle to the middle of its part, or to the next handle.
const CLEARANCE: f64 = 3.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handle {
    Radius,
    Velocity,
    /// Of a source's mouth.
    Width,
    /// Of a rectangle: whether it is on the right, and whether at the bottom.
    Corner([bool; 2]),
    Point(usize),
    /// Makes a new point, after this one.
    Bend(usize),
    ArcEnd(usize),
    /// The last copy of a repeated obstacle.
    Copies,
    /// The far end of a slide.
    Slide,
    /// The world's right wall, or its floor, by axis.
    Wall(usize),
}

impl Handle {
    pub fn purpose(self) -> &'static str {
        match self {
            Self::Radius => "Drag to change the radius",
            Self::Velocity => "Drag to set the velocity",
            Self::Width => "Drag to widen the mouth",
            Self::Corner(_) => "Drag to resize",
            Self::Point(_) => "Drag to move this point",
            Self::Bend(_) => "Drag to bend the wall here",
            Self::ArcEnd(_) => "Drag to open or close the ring",
            Self::Copies => "Drag for more or fewer copies",
            Self::Slide => "Drag to set how far it slides",
            Self::Wall(_) => "Drag to move this wall. While the scene runs, it pushes the balls",
        }
    }
}

/// Each handle of the part, and where it is.
pub fn handles(part: &Part, setting: Setting, slack: f64) -> Vec<(Handle, DVec2)> {
    let clearance = CLEARANCE * slack;
    let rim = |centre: DVec2, radius: f64, away_from: DVec2| {
        let side = -away_from.normalize_or(DVec2::X);
        (Handle::Radius, centre + side * radius.max(clearance))
    };
    let arrow = |centre: DVec2, velocity: DVec2, radius: f64| {
        let length = (velocity.length() * VELOCITY_TICKS).max(radius + clearance);
        let tip = centre + velocity.normalize_or(DVec2::X) * length;
        (Handle::Velocity, tip)
    };
    match part {
        Part::World(_) => Vec::from([0, 1].map(|axis| {
            (
                Handle::Wall(axis),
                setting.world * (DVec2::AXES[axis] + 1.0) / 2.0,
            )
        })),
        Part::Ball(listed) => {
            let body = listed.ball.body;
            let [centre, velocity] = [body.position, body.velocity].map(DVec2::from);
            vec![
                arrow(centre, velocity, body.radius),
                rim(centre, body.radius, velocity),
            ]
        }
        Part::Source(source) => {
            let [centre, velocity] = [source.position, source.velocity].map(DVec2::from);
            let across = velocity.normalize_or(DVec2::Y).perp();
            let end = centre + across * (source.width / 2.0 + source.radius[1]).max(clearance);
            vec![
                arrow(centre, velocity, source.radius[1]),
                (Handle::Width, end),
            ]
        }
        Part::Drain(Drain::Disc { center, radius }) => {
            vec![rim((*center).into(), *radius, DVec2::X)]
        }
        Part::Obstacle(obstacle) => of_obstacle(obstacle, setting.age, clearance),
        _ => rect(part, setting.world).map_or_else(Vec::new, |corners| {
            let sides = [[false, false], [true, false], [true, true], [false, true]];
            Vec::from(sides.map(|side| (Handle::Corner(side), corner(corners, side))))
        }),
    }
}

fn corner([low, high]: [DVec2; 2], side: [bool; 2]) -> DVec2 {
    DVec2::select(side.into(), high, low)
}

fn of_obstacle(obstacle: &Obstacle, age: u64, clearance: f64) -> Vec<(Handle, DVec2)> {
    let mut handles = Vec::new();
    let first = DVec2::from(obstacle.outline.anchors()[0]);
    match &obstacle.outline {
        Outline::Polyline { points, .. } => {
            let is_shown =
                |&at: &usize| points.len() <= MOST_POINTS || at % (points.len() - 1) == 0;
            let shown = (0..points.len()).filter(is_shown);
            handles.extend(shown.map(|at| (Handle::Point(at), points[at].into())));
            for (at, pair) in points.windows(2).enumerate().take(MOST_POINTS) {
                let [from, to] = [pair[0], pair[1]].map(DVec2::from);
                // Off the middle, which is where a wall is grabbed to be moved.
                if from.distance(to) > 4.0 * clearance {
                    handles.push((Handle::Bend(at), from.lerp(to, 0.25)));
                }
            }
        }
        Outline::Peg { radius, .. } => {
            handles.push((Handle::Radius, first - DVec2::X * radius.max(clearance)));
        }
        Outline::Ring { radius, arc, .. } => {
            let [from, to] = arc.unwrap_or([0.0, 360.0]);
            let at = |degrees: f64| first + direction(degrees.to_radians()) * *radius;
            let span = if to > from {
                to - from
            } else {
                (to - from).rem_euclid(360.0)
            };
            handles.push((Handle::Radius, at(from + span / 2.0)));
            handles.push((Handle::ArcEnd(0), at(from)));
            handles.extend(arc.map(|_| (Handle::ArcEnd(1), at(to))));
        }
    }
    let (pose, pivot) = (obstacle.pose(age, 0.0), obstacle.pivot());
    (handles.iter_mut()).for_each(|(_, at)| *at = pose.carry(*at, pivot));
    if let Some(repeat) = obstacle.repeat {
        let last = DVec2::from(repeat.count.map(|count| count as f64 - 0.5));
        handles.push((Handle::Copies, first + last * DVec2::from(repeat.step)));
    }
    if let Some(slide) = obstacle.slide {
        handles.push((Handle::Slide, pivot + DVec2::from(slide.by)));
    }
    handles
}

/// The part once its handle has been dragged between two points.
pub fn pulled(
    part: &Part,
    handle: Handle,
    [from, to]: [DVec2; 2],
    setting: Setting,
    precision: Precision,
) -> Part {
    let centre = super::anchor(part, setting.world);
    // By the change in distance, because the handle of a small part stands off from its rim.
    let resized =
        |radius: f64| precision.length(radius + to.distance(centre) - from.distance(centre));
    let mut part = part.clone();
    match (&mut part, handle) {
        (Part::World(settings), Handle::Wall(axis)) => {
            settings.world = setting.world.into();
            settings.world[axis] =
                precision.snap(to)[axis].clamp(4.0 * precision.slack, limits::MAX_WORLD);
            settings.min_world = None;
            if settings.growth == Growth::Auto {
                settings.growth = Growth::Proportional;
            }
        }
        (Part::Ball(listed), Handle::Radius) => {
            let body = &mut listed.ball.body;
            let radius = resized(body.radius).min(setting.world.min_element() / 2.0);
            if body.mass == body.radius * body.radius {
                body.mass = radius * radius;
            }
            body.radius = radius;
        }
        (Part::Ball(listed), _) => listed.ball.body.velocity = velocity(to - centre, precision),
        (Part::Source(source), Handle::Width) => {
            let width = source.width + 2.0 * (to.distance(centre) - from.distance(centre));
            source.width = if width > 0.0 {
                precision.length(width)
            } else {
                0.0
            };
        }
        (Part::Source(source), _) => source.velocity = velocity(to - centre, precision),
        (Part::Drain(Drain::Disc { radius, .. }), _) => *radius = resized(*radius),
        (Part::Obstacle(obstacle), _) => {
            pull_obstacle(obstacle, handle, [from, to], setting.age, precision)
        }
        (_, Handle::Corner(side)) => {
            if let Some(corners) = rect(&part, setting.world) {
                let fixed = corner(corners, side.map(|it| !it));
                set_rect(&mut part, [fixed, precision.snap(to)], setting.world);
            }
        }
        _ => {}
    }
    part
}

/// Of an arrow, to about as many digits as the pointer can give.
pub(super) fn velocity(arrow: DVec2, precision: Precision) -> [f64; 2] {
    let step = round_below(precision.slack / VELOCITY_TICKS / 2.0);
    let velocity = precision.snap(arrow) / VELOCITY_TICKS;
    let most = DVec2::splat(limits::MAX_SPEED);
    tidy((velocity / step).round() * step)
        .clamp(-most, most)
        .into()
}

fn pull_obstacle(
    obstacle: &mut Obstacle,
    handle: Handle,
    [from, to]: [DVec2; 2],
    age: u64,
    precision: Precision,
) {
    let (pose, pivot) = (obstacle.pose(age, 0.0), obstacle.pivot());
    let unturn = pose.rotation * DVec2::new(1.0, -1.0);
    let at_age_zero = |point: DVec2| pivot + unturn.rotate(point - pivot - pose.shift);
    let first = DVec2::from(obstacle.outline.anchors()[0]);
    let [grabbed, pointer] = [from, to].map(at_age_zero);
    match (&mut obstacle.outline, handle) {
        (Outline::Polyline { points, .. }, Handle::Point(at)) => {
            points[at] = precision.snap(pointer).into()
        }
        (Outline::Polyline { points, .. }, Handle::Bend(at)) => {
            points.insert(at + 1, precision.snap(pointer).into());
        }
        (Outline::Peg { radius, .. } | Outline::Ring { radius, .. }, Handle::Radius) => {
            *radius = precision.length(*radius + pointer.distance(first) - grabbed.distance(first));
        }
        (Outline::Ring { arc, .. }, Handle::ArcEnd(end)) => {
            let mut ends = arc.unwrap_or([0.0, 360.0]);
            ends[end] = (pointer - first).to_angle().to_degrees().round() + 0.0;
            let span = (ends[1] - ends[0]).rem_euclid(360.0);
            *arc = (span > 0.0).then_some([ends[0], ends[0] + span]);
        }
        (_, Handle::Copies) => {
            if let Some(repeat) = &mut obstacle.repeat {
                let counts = ((to - first) / DVec2::from(repeat.step)).ceil();
                for axis in (0..2).filter(|&axis| repeat.step[axis] != 0.0) {
                    repeat.count[axis] = counts[axis].max(1.0) as usize;
                }
            }
        }
        (_, Handle::Slide) => {
            if let Some(slide) = &mut obstacle.slide {
                slide.by = precision.snap(to - pivot).into();
            }
        }
        _ => {}
    }
}
