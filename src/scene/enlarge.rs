//! Fixtures for a world that has grown around balls of the same size.
//!
//! Every length grows with the world, a peg's radius and a wall's thickness too, so the picture is
//! the same and what was closed stays closed. Motion is kept similar as well. Under gravity, a fall
//! through lengths that are f times as great ends at √f times the speed (Froude scaling), so jets
//! and obstacles go that much faster. Without gravity the balls keep their speed, and so do they.

use std::sync::Arc;

use glam::DVec2;

use super::Scene;
use super::limits::{MAX_RADIUS, MAX_RATE, MAX_SOURCE_COUNT, MAX_SPEED, MAX_TICKS, MAX_WORLD};
use crate::fixture::{Drain, Fixtures, Obstacle, Outline, Source};

/// Factors, each at least 1.
struct Scale {
    length: f64,
    speed: f64,
    /// Whether some length has grown past what a file may say.
    is_past_limit: bool,
}

impl Scene {
    /// Returns whether the fixtures are still within the limits of a file.
    #[must_use]
    pub(super) fn enlarge_fixtures(&mut self, factor: f64) -> bool {
        if factor == 1.0 || self.fixtures.is_empty() {
            return true;
        }
        // The margin keeps rounding from taking the fastest of them past the limit.
        let most = (0.999 * MAX_SPEED / top_speed(&self.fixtures)).max(1.0);
        let falls = self.laws.pull() != 0.0;
        let mut scale = Scale {
            length: factor,
            speed: if falls { factor.sqrt().min(most) } else { 1.0 },
            is_past_limit: false,
        };
        let fixtures = Arc::make_mut(&mut self.fixtures);
        (fixtures.obstacles.iter_mut()).for_each(|obstacle| scale.obstacle(obstacle));
        (fixtures.sources.iter_mut()).for_each(|source| scale.source(source));
        (fixtures.drains.iter_mut()).for_each(|drain| scale.drain(drain));
        if fixtures.obstacles.iter().any(Obstacle::moves) {
            self.phase = scale.ticks(self.phase);
        }
        if let Some(least) = &mut self.min_world {
            scale.lengths(least);
        }
        !scale.is_past_limit
    }
}

fn top_speed(fixtures: &Fixtures) -> f64 {
    let obstacles = (fixtures.obstacles.iter()).map(|obstacle| {
        let sliding = obstacle.pose(0, 0.0).velocity.length();
        sliding.max(obstacle.turning_speed())
    });
    let jets = (fixtures.sources.iter()).map(|source| DVec2::from(source.velocity).length());
    obstacles.chain(jets).fold(0.0, f64::max)
}

impl Scale {
    fn time(&self) -> f64 {
        self.length / self.speed
    }

    fn ticks(&self, ticks: u64) -> u64 {
        ((ticks as f64 * self.time()).ceil() as u64).min(MAX_TICKS)
    }

    fn lengths<'a>(&mut self, lengths: impl IntoIterator<Item = &'a mut f64>) {
        for length in lengths {
            *length *= self.length;
            self.is_past_limit |= length.abs() > MAX_WORLD;
        }
    }

    fn circle(&mut self, center: &mut [f64; 2], radius: &mut f64) {
        self.lengths(center);
        *radius *= self.length;
        self.is_past_limit |= *radius > MAX_RADIUS;
    }

    fn obstacle(&mut self, obstacle: &mut Obstacle) {
        match &mut obstacle.outline {
            Outline::Polyline {
                points, thickness, ..
            } => self.lengths(points.iter_mut().flatten().chain([thickness])),
            Outline::Peg { center, radius } => self.circle(center, radius),
            Outline::Ring {
                center,
                radius,
                thickness,
                ..
            } => {
                self.circle(center, radius);
                self.lengths([thickness]);
            }
        }
        if let Some(repeat) = &mut obstacle.repeat {
            self.lengths(&mut repeat.step);
        }
        if let Some(turn) = &mut obstacle.turn {
            self.lengths(turn.pivot.iter_mut().flatten());
            turn.speed /= self.time();
        }
        if let Some(slide) = &mut obstacle.slide {
            self.lengths(&mut slide.by);
            slide.ticks = self.ticks(slide.ticks);
        }
        self.is_past_limit |= obstacle.furthest_coordinate() > MAX_WORLD;
    }

    /// The jet keeps its density, and the count follows the world's area as a crowd's does.
    fn source(&mut self, source: &mut Source) {
        let diameter = 2.0 * source.radius[1];
        let widening = (self.length * source.width + diameter) / (source.width + diameter);
        self.lengths(source.position.iter_mut().chain([&mut source.width]));
        source.velocity = source.velocity.map(|component| component * self.speed);
        source.rate = (source.rate * widening * self.speed).min(MAX_RATE);
        if let Some(count) = &mut source.count {
            let scaled = *count as f64 * self.length * self.length;
            *count = (scaled.round() as u64).min(MAX_SOURCE_COUNT);
        }
    }

    fn drain(&mut self, drain: &mut Drain) {
        match drain {
            Drain::Rect(rect) => self.lengths(rect),
            Drain::Disc { center, radius } => self.circle(center, radius),
        }
    }
}
