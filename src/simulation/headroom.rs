//! How far ahead of a source's mouth no obstacle can ever be.
//!
//! A fast jet's balls may enter ahead of the mouth, and must not enter beyond a thin wall. The test
//! is against bounding boxes, so it errs on the short side.

use glam::DVec2;

use crate::fixture::{Obstacle, Source};

/// How far a ball may be moved on from the mouth. It is infinite if nothing is in the way.
pub fn headroom(source: &Source, obstacles: &[Obstacle]) -> f64 {
    let Some(forward) = DVec2::from(source.velocity).try_normalize() else {
        return 0.0;
    };
    // A ball reaches a radius past the mouth, which a wall of the world may shift by another.
    let margin = 2.0 * source.radius[1];
    let mut headroom = f64::INFINITY;
    for obstacle in obstacles {
        for [low, high] in swept_boxes(obstacle) {
            for shift in obstacle.copies() {
                let centre = low.midpoint(high) + shift - DVec2::from(source.position);
                let [ahead, aside] = [forward, forward.perp()].map(|axis| centre.dot(axis));
                let [depth, breadth] =
                    [forward, forward.perp()].map(|axis| (high - low).dot(axis.abs()) / 2.0);
                if ahead + depth > 0.0 && aside.abs() - breadth < source.width / 2.0 + margin {
                    headroom = headroom.min(ahead - depth - margin);
                }
            }
        }
    }
    headroom.max(0.0)
}

/// For each piece of the first copy, the corners of a box that holds it at every age.
fn swept_boxes(obstacle: &Obstacle) -> impl Iterator<Item = [DVec2; 2]> {
    let pivot = obstacle.turn.map(|_| obstacle.pivot());
    let slide = obstacle.slide.map_or(DVec2::ZERO, |slide| slide.by.into());
    obstacle.pieces().into_iter().map(move |piece| {
        let [low, high] = piece.bounds();
        let [low, high] = pivot.map_or([low, high], |pivot| {
            let arm = (pivot - low).max(high - pivot).length();
            [pivot - arm, pivot + arm]
        });
        [low.min(low + slide), high.max(high + slide)]
    })
}

#[cfg(test)]
mod tests {
    use crate::scene::Scene;
    use crate::simulation::testing::source;

    #[test]
    fn it_ends_a_diameter_before_anything_that_can_come_into_the_jet() {
        for (obstacle, expected) in [
            ("points = [[130, 0], [130, 200]]", 24.0),
            ("points = [[70, 0], [70, 200]]", f64::INFINITY),
            ("points = [[0, 110], [200, 110]]", f64::INFINITY),
            ("center = [150, 20]\nradius = 6", f64::INFINITY),
            (
                "center = [150, 20]\nradius = 6\nslide = { by = [0, 90], ticks = 9 }",
                40.0,
            ),
            (
                "center = [150, 20]\nradius = 6\nrepeat = { count = [1, 3], step = [0, 40] }",
                40.0,
            ),
            // The corner of its box is at (3, 4) from the pivot.
            (
                "points = [[149, 106], [151, 110]]\nturn = { speed = 1 }",
                41.0,
            ),
            ("center = [100, 100]\nradius = 50\nthickness = 1", 0.0),
        ] {
            let text = format!("world = [200, 200]\n[[obstacle]]\n{obstacle}");
            let scene = Scene::parse(&text, "test").unwrap();
            let headroom = super::headroom(&source(5.0), &scene.fixtures.obstacles);
            assert_eq!(headroom, expected, "{obstacle}");
        }
    }
}
