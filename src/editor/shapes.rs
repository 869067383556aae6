//! Where a part is on the stage, and moving it whole.

use glam::DVec2;

use super::tidy;
use crate::fixture::Drain;
use crate::scene::Part;

/// What the place of a part depends on, besides its own values.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub world: DVec2,
    /// See [`crate::fixture`].
    pub age: u64,
}

/// The corners of a part that is a rectangle.
pub(super) fn rect(part: &Part, world: DVec2) -> Option<[DVec2; 2]> {
    let corners =
        |[left, top, right, bottom]: [f64; 4]| [DVec2::new(left, top), DVec2::new(right, bottom)];
    match part {
        Part::Crowd(crowd) => Some(corners(crowd.region).map(|corner| corner * world)),
        Part::Gauge(gauge) => Some(corners(gauge.rect)),
        Part::Drain(Drain::Rect(rect)) => Some(corners(*rect)),
        _ => None,
    }
}

/// Gives a rectangular part the box between two opposite corners.
pub(super) fn set_rect(part: &mut Part, [a, b]: [DVec2; 2], world: DVec2) {
    let sides = |[low, high]: [DVec2; 2]| [low.x, low.y, high.x, high.y];
    let corners = [a.min(b), a.max(b)];
    match part {
        Part::Crowd(crowd) => {
            let share =
                |at: DVec2| ((at / world).clamp(DVec2::ZERO, DVec2::ONE) * 1e4).round() / 1e4;
            crowd.region = sides(corners.map(share));
        }
        Part::Gauge(gauge) => gauge.rect = sides(corners.map(tidy)),
        Part::Drain(Drain::Rect(rect)) => *rect = sides(corners.map(tidy)),
        _ => {}
    }
}

/// The point of a part that snaps to the grid.
pub fn anchor(part: &Part, world: DVec2) -> DVec2 {
    match part {
        Part::Ball(listed) => listed.ball.body.position.into(),
        Part::Obstacle(obstacle) => obstacle.outline.anchors()[0].into(),
        Part::Source(source) => source.position.into(),
        Part::Drain(Drain::Disc { center, .. }) => (*center).into(),
        _ => rect(part, world).map_or(DVec2::ZERO, |[low, _]| low),
    }
}

/// The top left and bottom right corners of a box that holds it.
pub fn bounds(part: &Part, Setting { world, age }: Setting) -> [DVec2; 2] {
    let around = |reach: DVec2| [anchor(part, world) - reach, anchor(part, world) + reach];
    match part {
        Part::Ball(listed) => around(DVec2::splat(listed.ball.body.radius)),
        Part::Source(source) => around(DVec2::from(source.span()) / 2.0 + source.radius[1]),
        Part::Drain(Drain::Disc { radius, .. }) => around(DVec2::splat(*radius)),
        Part::Obstacle(obstacle) => (obstacle.pieces_at(age).map(|piece| piece.bounds())).fold(
            [DVec2::INFINITY, DVec2::NEG_INFINITY],
            |[low, high], [from, to]| [low.min(from), high.max(to)],
        ),
        _ => rect(part, world).unwrap_or([DVec2::ZERO, world]),
    }
}

/// From a point to where the part can be grabbed, and zero within that. A crowd and a gauge are
/// grabbed by the edge, which leaves what is inside them within reach.
pub fn distance(part: &Part, point: DVec2, setting: Setting) -> f64 {
    let signed = match part {
        Part::Obstacle(obstacle) => {
            let pieces = obstacle.pieces_at(setting.age);
            pieces.fold(f64::INFINITY, |least, it| least.min(it.distance_to(point)))
        }
        Part::Ball(_) | Part::Drain(Drain::Disc { .. }) => {
            let [low, high] = bounds(part, setting);
            point.distance(low.midpoint(high)) - (high.x - low.x) / 2.0
        }
        _ => {
            let [low, high] = bounds(part, setting);
            let beyond = (low - point).max(point - high);
            beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0)
        }
    };
    match part {
        Part::Crowd(_) | Part::Gauge(_) | Part::World(_) => signed.abs(),
        _ => signed.max(0.0),
    }
}

/// Balls, sources and crowds stop at the walls.
pub fn shifted(part: &Part, by: DVec2, world: DVec2) -> Part {
    let moved = |point: [f64; 2]| tidy(DVec2::from(point) + by);
    let inside = |point, radius: f64| moved(point).min(world - radius).max(DVec2::splat(radius));
    let mut part = part.clone();
    if by == DVec2::ZERO {
        return part;
    }
    match &mut part {
        Part::Ball(listed) => {
            let body = &mut listed.ball.body;
            body.position = inside(body.position, body.radius).into();
        }
        Part::Source(source) => source.position = inside(source.position, source.radius[1]).into(),
        Part::Obstacle(obstacle) => obstacle.move_points(|point| moved(point).into()),
        Part::Drain(Drain::Disc { center, .. }) => *center = moved(*center).into(),
        _ => {
            if let Some([low, high]) = rect(&part, world) {
                let is_crowd = matches!(part, Part::Crowd(_));
                let by = if is_crowd {
                    by.min(world - high).max(-low)
                } else {
                    by
                };
                set_rect(&mut part, [low + by, high + by], world);
            }
        }
    }
    part
}
