mod fixtures;

use std::f64::consts::PI;

use proptest::prelude::*;

use crate::ball::{Ball, Body};
use crate::error::InputError;
use crate::scene::Scene;
use crate::scene::testing::{built_in, cases};

fn bodies(scene: &Scene) -> Result<Vec<Body>, InputError> {
    Ok(scene.populate()?.map(|ball| ball.body).collect())
}

/// Checks all pairs but those among the listed balls, which may overlap.
fn assert_clear(scene: &Scene, bodies: &[Body]) {
    assert_eq!(bodies.len(), scene.count());
    for (id, body) in bodies.iter().enumerate().skip(scene.balls.len()) {
        let ([x, y], reach) = (body.position, body.radius * (1.0 - 1e-6));
        let [width, height] = scene.world;
        assert!(x.min(y).min(width - x).min(height - y) >= reach, "{body:?}");
        for other in &bodies[..id] {
            let distance = (x - other.position[0]).hypot(y - other.position[1]);
            assert!(distance >= reach + other.radius, "{body:?} {other:?}");
        }
    }
}

fn placed(text: &str) -> Vec<Body> {
    let scene = Scene::parse(text, "test").unwrap();
    let bodies = bodies(&scene).unwrap();
    assert_clear(&scene, &bodies);
    bodies
}

#[test]
fn gas_keeps_its_cover_and_speed_at_any_count() {
    for count in (1..=12).chain([100, 1001]) {
        let scene = built_in("gas").with_count(count).unwrap();
        let bodies = bodies(&scene).unwrap();
        assert_clear(&scene, &bodies);
        let [width, height] = scene.world;
        assert_eq!(width, height);
        assert!((count as f64 * PI / (width * height) - 0.3).abs() < 1e-12);
        let squares = bodies.iter().flat_map(|body| body.velocity).map(|v| v * v);
        assert!(((squares.sum::<f64>() / count as f64).sqrt() - 0.24).abs() < 1e-12);
    }
}

#[test]
fn gas_is_even_and_gaussian() {
    let scene = built_in("gas");
    let bodies = bodies(&scene).unwrap();
    let mut blocks = [0; 25];
    for body in &bodies {
        let [column, row] = body.position.map(|x| (5.0 * x / scene.world[0]) as usize);
        blocks[5 * row + column] += 1;
    }
    // Independent places would scatter by √400 = 20.
    assert!(blocks.iter().all(|n| (390..=410).contains(n)), "{blocks:?}");
    // A Gaussian's kurtosis is 3, and that of 20,000 samples scatters by √(24 / 20,000) = 0.035.
    let components = bodies.iter().flat_map(|body| body.velocity);
    let fourth = components.map(|v| v.powi(4)).sum::<f64>() / 20_000.0;
    assert!((fourth / (0.24f64.powi(2) / 2.0).powi(2) - 3.0).abs() < 0.14);
}

#[test]
fn pile_stands_in_its_defined_slots_at_any_count() {
    for (count, columns) in [(1, 1), (2, 2), (9, 3), (10, 4), (2500, 50), (100_000, 317)] {
        let scene = built_in("pile").with_count(count).unwrap();
        let side = 2.2 * columns as f64 + 1.1;
        assert_eq!(scene.world, [side; 2]);
        for (id, body) in bodies(&scene).unwrap().iter().enumerate() {
            let (column, row) = (id % columns, id / columns);
            let x = 1.1 + 2.2 * column as f64 + 1.1 * (row % 2) as f64;
            let y = side - 1.1 - 2.2 * row as f64;
            let jitter = (body.position[0] - x)
                .abs()
                .max((body.position[1] - y).abs());
            assert!(jitter <= 0.08 && body.velocity == [0.0; 2], "{id} {body:?}");
        }
    }
}

#[test]
fn dense_crowds_are_packed() {
    // 84% cover, where a square lattice ends at 78.5%.
    placed("world = [100, 100]\n[[crowd]]\ncount = 2680\nradius = 1");
    // 70% cover, with mixed radii.
    placed("world = [100, 100]\n[[crowd]]\ncount = 515\nradius = [1, 3]");
    // 80% cover, with mixed radii, which takes rows that nest.
    placed("world = 'auto'\n[[crowd]]\ncount = 3000\nradius = [2, 3]\ncover = 0.8");
    // Exactly two, and exactly a column.
    placed("world = [4, 2]\n[[crowd]]\ncount = 2\nradius = 1");
    placed("world = [2, 20]\n[[crowd]]\ncount = 10\nradius = 1");
}

/// The side of the automatic world in which a crowd with these keys was placed, clear of all.
fn side_for(keys: &str) -> f64 {
    let scene = Scene::parse(&format!("world = 'auto'\n[[crowd]]\n{keys}"), "test").unwrap();
    let world = scene.populate().unwrap().world;
    let bodies = bodies(&scene).unwrap();
    assert_clear(&Scene { world, ..scene }, &bodies);
    world[0]
}

#[test]
fn an_automatic_world_holds_any_count_at_any_cover_and_is_no_larger_than_it_must_be() {
    for count in (1..=130).chain([333, 1000, 3000]) {
        // The side of the least square that holds the count in rows and columns, or in a honeycomb
        // whose rows are √3 apart and alternately indented by one radius.
        let holds = |side: f64| {
            let rows = ((side - 2.0) / 3f64.sqrt()) as u32 + 1;
            let [even, odd] = [side, side - 1.0].map(|width| (width / 2.0) as u32);
            (even * even).max(rows.div_ceil(2) * even + rows / 2 * odd) >= count
        };
        let mut sides = (200..).map(|hundredths| f64::from(hundredths) / 100.0);
        let least = sides.find(|&side| holds(side)).unwrap();
        for cover in [0.5, 0.65, 0.75, 0.8, 0.85] {
            let side = side_for(&format!("count = {count}\nradius = 1\ncover = {cover}"));
            let asked = (f64::from(count) * PI / cover).sqrt();
            // The search stops within 0.1%, and leaves gaps of 0.05%.
            let most = asked.max(least * 1.002) + 1e-9;
            assert!(
                (asked - 1e-9..=most).contains(&side),
                "{count} at {cover}: {side}"
            );
        }
    }
}

#[test]
fn an_automatic_world_also_widens_for_mixed_sizes_a_narrow_region_and_listed_balls() {
    for keys in [
        "radius = [1, 4]",
        "radius = 1\nregion = [0, 0, 0.05, 1]",
        "radius = 1\nlayout = 'pile'",
        "radius = 1\n[[ball]]\nposition = [9, 9]\nradius = 4",
    ] {
        side_for(&format!("count = 200\ncover = 0.85\n{keys}"));
    }
}

#[test]
fn packed_crowds_spread_over_the_room_that_there_is() {
    // 66% cover: touching, they would leave the top quarter empty.
    let bodies = placed(
        "world = [100, 100]\n[[crowd]]\ncount = 1000\nradius = 1\n\
         [[crowd]]\ncount = 1000\nradius = 1.05",
    );
    assert!(bodies.iter().any(|body| body.position[1] < 10.0));
}

#[test]
fn a_dense_crowd_stays_even_around_a_large_ball() {
    // 55% cover: more than random places can reach, so this takes a finer lattice.
    let bodies = placed(
        "world = [100, 100]\n[[ball]]\nposition = [50, 50]\nradius = 15\n\
         [[crowd]]\ncount = 1750\nradius = 1",
    );
    let above = bodies.iter().filter(|body| body.position[1] < 50.0).count();
    assert!((825..=925).contains(&above), "{above}");
}

#[test]
fn many_crowds_fit_wherever_one_of_their_total_would() {
    // 71% and 84% cover, and a pile that fills 44 of the 45 rows.
    for (crowds, keys) in [(1125, ""), (1340, ""), (968, "layout = 'pile'")] {
        let crowd = format!("[[crowd]]\ncount = 2\nradius = 1\n{keys}\n");
        placed(&format!("world = [100, 100]\n{}", crowd.repeat(crowds)));
    }
}

#[test]
fn like_crowds_scatter_through_each_other_and_pile_in_layers() {
    let first_below_middle = |layout| {
        let crowd = format!("[[crowd]]\ncount = 900\nradius = 1\nlayout = '{layout}'\n");
        let bodies = placed(&format!("world = [100, 100]\n{}", crowd.repeat(2)));
        bodies[..900]
            .iter()
            .filter(|b| b.position[1] > 50.0)
            .count()
    };
    // Half of a random half of 1,800 scatters by 11.
    assert!((405..=495).contains(&first_below_middle("scatter")));
    assert_eq!(first_below_middle("pile"), 900);
}

#[test]
fn tiny_balls_in_the_largest_world_cost_only_their_number() {
    placed(
        "world = [1e6, 1e6]\n[[ball]]\nposition = [5e5, 5e5]\nradius = 4e5\n\
         [[crowd]]\ncount = 500\nradius = 0.01\n[[crowd]]\ncount = 500\nradius = [0.01, 5000]",
    );
}

#[test]
fn crowds_keep_to_their_regions_colours_and_masses() {
    let text = "world = [200, 100]\n\
                [[crowd]]\ncount = 99\ncolor = 'red'\nregion = [0, 0, 0.5, 1]\nmass = 7\n\
                [[crowd]]\ncount = 99\ncolor = 'blue'\nregion = [0.5, 0, 1, 1]\nradius = [1, 2]";
    let scene = Scene::parse(text, "test").unwrap();
    for (id, Ball { body, color, .. }) in scene.populate().unwrap().enumerate() {
        let found = (body.position[0] < 100.0, color.to_string(), body.mass);
        match id {
            ..99 => assert_eq!(found, (true, "#ff0000".into(), 7.0)),
            _ => assert_eq!(found, (false, "#0000ff".into(), body.radius * body.radius)),
        }
    }
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn crowds_never_overlap_and_fit_whenever_there_is_plenty_of_room(
        world in [50.0..400.0, 50.0..400.0f64],
        obstacle in 0.1..20.0,
        crowds in prop::collection::vec((0..150, 0.1..3.0, 1.0..3.0f64, any::<bool>()), 1..4),
        seed: u32,
    ) {
        let mut text = format!("world = {world:?}\nseed = {seed}\n");
        text += &format!("[[ball]]\nposition = [25, 25]\nradius = {obstacle}\n");
        let mut most_area = PI * obstacle * obstacle;
        for (count, least, ratio, pile) in crowds {
            let (greatest, layout) = (least * ratio, if pile { "pile" } else { "scatter" });
            text += &format!("[[crowd]]\ncount = {count}\nradius = [{least}, {greatest}]\n");
            text += &format!("layout = '{layout}'\n");
            most_area += f64::from(count) * PI * greatest * greatest;
        }
        let fits = Scene::parse(&text, "test").and_then(|scene| {
            bodies(&scene).map(|bodies| assert_clear(&scene, &bodies))
        });
        prop_assert!(fits.is_ok() || most_area > 0.3 * world[0] * world[1], "{fits:?}");
    }
}
