//! What a click or a stroke of each tool makes. Sizes suit the world and the balls that it has.

use std::f64::consts::PI;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::handles::velocity;
use super::shapes::set_rect;
use super::{Precision, round_below, tidy};
use crate::ball::{Ball, Body};
use crate::fixture::{Drain, Gauge, Obstacle, Outline, Repeat, Source, Spine};
use crate::scene::{Crowd, EDITED, PALETTE, Part, Scene, limits};

/// The share of its rectangle that a new crowd covers.
const COVER: f64 = 0.25;
/// A new crowd has no more, however large its rectangle, so that a stroke never takes long.
const MOST_POURED: usize = 100_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tool {
    #[default]
    Select,
    Erase,
    Ball,
    Crowd,
    Wall,
    Freehand,
    Peg,
    PegGrid,
    Ring,
    Source,
    Drain,
    Gauge,
}

/// A stroke's ends, and the sizes to use where it gives none.
struct Stroke {
    from: DVec2,
    /// `None` for a click.
    to: Option<DVec2>,
    world: DVec2,
    /// A hundredth of the world's short side, as a round number.
    unit: f64,
    precision: Precision,
}

/// The part that the pointer's `path` draws, if the tool makes any and the path is enough for it.
pub fn sketch(
    tool: Tool,
    path: &[DVec2],
    (scene, world): (&Scene, DVec2),
    precision: Precision,
) -> Option<Part> {
    let [from, to] = [path.first()?, path.last()?].map(|&point| precision.snap(point));
    let hundredth = world.min_element() / 100.0;
    let digit = round_below(hundredth);
    let stroke = Stroke {
        from,
        to: (from.distance(to) > precision.slack).then_some(to),
        world,
        unit: tidy(DVec2::splat((hundredth / digit).round() * digit)).x,
        precision,
    };
    let Stroke { to, unit, .. } = stroke;
    let radius_or = |units: f64| to.map_or(units * unit, |to| precision.length(to.distance(from)));
    let obstacle = |outline: Outline| Part::Obstacle(outline.into());
    let center = from.into();
    Some(match tool {
        Tool::Select | Tool::Erase => return None,
        Tool::Ball => stroke.ball(scene),
        Tool::Crowd => stroke.crowd(scene),
        Tool::Wall => obstacle(stroke.line(vec![from, to?], false)),
        Tool::Freehand => obstacle(stroke.freehand(path)?),
        Tool::Peg => obstacle(Outline::Peg {
            center,
            radius: radius_or(2.0),
        }),
        Tool::PegGrid => stroke.pegs(scene),
        Tool::Ring => obstacle(Outline::Ring {
            center,
            radius: radius_or(20.0),
            thickness: unit,
            arc: None,
        }),
        Tool::Source => stroke.source(scene),
        Tool::Drain if to.is_none() => Part::Drain(Drain::Disc {
            center,
            radius: 6.0 * unit,
        }),
        Tool::Drain => stroke.boxed(Part::Drain(Drain::Rect([0.0; 4]))),
        Tool::Gauge => stroke.boxed(Part::Gauge(Gauge {
            name: scene.new_gauge_name(&[]),
            rect: [0.0; 4],
        })),
    })
}

impl Stroke {
    /// A click stands for a square around it, and a flat stroke for a thin strip.
    fn corners(&self) -> [DVec2; 2] {
        let Some(to) = self.to else {
            return [self.from - 15.0 * self.unit, self.from + 15.0 * self.unit];
        };
        let low = self.from.min(to);
        [low, self.from.max(to).max(low + 2.0 * self.unit)]
    }

    fn boxed(&self, mut part: Part) -> Part {
        set_rect(&mut part, self.corners(), self.world);
        part
    }

    fn inside(&self, radius: f64) -> [f64; 2] {
        let inside = self.from.min(self.world - radius).max(DVec2::splat(radius));
        inside.into()
    }

    fn velocity(&self) -> Option<[f64; 2]> {
        Some(velocity(self.to? - self.from, self.precision))
    }

    /// For balls that come in numbers: that of the scene's own, if it has such.
    fn grain(&self, scene: &Scene) -> f64 {
        match scene.crowds.is_empty() && scene.fixtures.sources.is_empty() {
            true => self.unit.max(limits::MIN_RADIUS),
            false => scene.typical_radius(),
        }
    }

    fn ball(&self, scene: &Scene) -> Part {
        let last = scene.balls.last().map(|listed| listed.ball.body.radius);
        let radius = last
            .unwrap_or((3.0 * self.unit).min(5.0 * self.grain(scene)))
            .min(self.world.min_element() / 4.0);
        let ball = Ball {
            body: Body {
                position: self.inside(radius),
                velocity: self.velocity().unwrap_or_default(),
                radius,
                mass: radius * radius,
                ..Body::default()
            },
            color: PALETTE[scene.balls.len() % PALETTE.len()],
            ..Ball::default()
        };
        Part::Ball(ball.into())
    }

    fn crowd(&self, scene: &Scene) -> Part {
        let radius = self.grain(scene);
        let [low, high] = self.corners().map(|at| at.clamp(DVec2::ZERO, self.world));
        let fitting = COVER * (high - low).element_product() / (PI * radius * radius);
        self.boxed(Part::Crowd(Crowd {
            radius: [radius; 2],
            sized_to_fit: false,
            colors: vec![PALETTE[scene.crowds.len() % PALETTE.len()]],
            ..Crowd::new((fitting as usize).clamp(1, MOST_POURED), EDITED.to_owned())
        }))
    }

    fn source(&self, scene: &Scene) -> Part {
        let radius = self.grain(scene);
        Part::Source(Source {
            position: self.inside(radius),
            velocity: self.velocity().unwrap_or([0.0, radius / 2.0]),
            rate: 0.1,
            count: None,
            radius: [radius; 2],
            mass: None,
            colors: PALETTE.to_vec(),
            width: 0.0,
            spread: 10.0,
        })
    }

    /// Staggered rows, with gaps that the scene's balls pass through.
    fn pegs(&self, scene: &Scene) -> Part {
        let [low, high] = self.corners();
        let pitch = self
            .precision
            .length(2.0 * self.unit + 5.0 * self.grain(scene));
        let counts = ((high - low) / pitch).floor() + 1.0;
        Part::Obstacle(Obstacle {
            repeat: Some(Repeat {
                count: counts.to_array().map(|count| count as usize),
                step: [pitch; 2],
                stagger: true,
            }),
            ..Obstacle::from(Outline::Peg {
                center: low.into(),
                radius: self.unit,
            })
        })
    }

    fn line(&self, points: Vec<DVec2>, closed: bool) -> Outline {
        Outline::Polyline {
            points: points.into_iter().map(Into::into).collect(),
            thickness: self.unit,
            closed,
        }
    }

    /// A stroke that ends where it began is closed.
    fn freehand(&self, path: &[DVec2]) -> Option<Outline> {
        let Precision { slack, .. } = self.precision;
        let kept = simplified(path, slack / 5.0).into_iter();
        let mut points = Vec::from_iter(kept.map(|point| self.precision.snap(point)));
        points.dedup();
        let closed = self.to.is_none() && points.len() > 3;
        points.truncate(points.len() - usize::from(closed));
        (closed || self.to.is_some()).then(|| self.line(points, closed))
    }
}

/// The points that keep a path within `tolerance` of itself (Ramer–Douglas–Peucker).
fn simplified(path: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    let mut kept = vec![0];
    let mut ahead = vec![path.len() - 1];
    while let Some(&end) = ahead.last() {
        let start = kept[kept.len() - 1];
        let chord = Spine::Segment([path[start], path[end]]);
        let stray = |at: usize| path[at].distance(chord.nearest_to(path[at]));
        match (start + 1..end).max_by(|&a, &b| stray(a).total_cmp(&stray(b))) {
            Some(furthest) if stray(furthest) > tolerance => ahead.push(furthest),
            _ => kept.extend(ahead.pop()),
        }
    }
    kept.into_iter().map(|at| path[at]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_keeps_only_its_corners() {
        let side =
            |from: DVec2, to: DVec2| (0..50).map(move |n| from.lerp(to, f64::from(n) / 50.0));
        let corners = [DVec2::ZERO, DVec2::new(50.0, 0.0), DVec2::new(50.0, 80.0)];
        let sides = side(corners[0], corners[1]).chain(side(corners[1], corners[2]));
        assert_eq!(
            simplified(&Vec::from_iter(sides.chain([corners[2]])), 0.5),
            corners
        );
    }
}
