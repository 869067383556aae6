use super::*;
use crate::solver::Wall;

fn ball(position: [f64; 2], velocity: [f64; 2]) -> Body {
    Body {
        position,
        velocity,
        radius: 15.0,
        mass: 225.0,
        ..Body::default()
    }
}

fn lab(bodies: Vec<Body>, laws: Laws) -> ClassicSolver {
    ClassicSolver::new(bodies, [760.0, 460.0], laws, ClassicRules::default())
}

#[test]
fn the_recorded_crowd_has_balls_7_and_11_stuck_from_tick_93_to_453() {
    let recording = include_bytes!("../../../tests/it/data/lab-crowd.csv");
    let rows = csv::Reader::from_reader(&recording[..]).into_deserialize::<[f64; 6]>();
    let start = rows.take(20).map(Result::unwrap);
    let bodies = start.map(|[_, _, x, y, vx, vy]| ball([x, y], [vx, vy]));
    let mut solver = lab(bodies.collect(), Laws::default());
    let stuck = (1..=600).filter(|_| {
        solver.step().unwrap();
        solver.stuck_pairs().contains(&[7, 11])
    });
    // A pair is known to be stuck once it swaps for the second time running.
    assert_eq!(stuck.collect::<Vec<_>>(), Vec::from_iter(94..=453));
}

#[test]
fn a_graze_stops_the_striker_dead() {
    let bodies = vec![
        ball([90.0, 100.0], [3.0, 0.0]),
        ball([100.0, 129.0], [0.0; 2]),
    ];
    let mut solver = lab(bodies, Laws::default());
    solver.step().unwrap();
    let velocities = [0, 1].map(|id| solver.body(id).unwrap().velocity);
    assert_eq!(velocities, [[0.0, 0.0], [3.0, 0.0]]);
}

#[test]
fn the_watched_ball_reports_walls_and_balls_for_one_tick() {
    let bodies = vec![
        ball([50.0, 445.0], [-9.0, 0.0]),
        ball([16.0, 444.0], [-2.0, 2.0]),
    ];
    let mut solver = lab(bodies, Laws::default());
    solver.watch(Some(1));
    solver.step().unwrap();
    let expected = [Hit::Wall(Wall::Left), Hit::Wall(Wall::Bottom), Hit::Ball(0)];
    assert_eq!(solver.hits().unwrap(), expected);
    solver.set_motion(1, [300.0, 200.0], [1.0, 0.0]).unwrap();
    solver.step().unwrap();
    assert_eq!(solver.hits().unwrap(), []);
}

#[test]
fn restitution_acts_at_walls_and_between_balls() {
    let bodies = vec![
        ball([16.0, 50.0], [-4.0, 0.0]),
        ball([200.0, 50.0], [4.0, 0.0]),
        ball([233.0, 50.0], [0.0, 0.0]),
    ];
    let laws = Laws {
        restitution: 0.5,
        ..Laws::default()
    };
    let mut solver = lab(bodies, laws);
    solver.step().unwrap();
    let speeds = [0, 1, 2].map(|id| solver.body(id).unwrap().velocity[0]);
    assert_eq!(speeds, [2.0, 1.0, 3.0]);
}

#[test]
fn a_ball_comes_to_rest_on_the_ground_at_any_gravity_and_bounce() {
    for gravity in [0.01, 0.2, 2.0, -0.2] {
        for restitution in [0.0, 0.5, 0.95] {
            let laws = Laws {
                gravity: [0.0, gravity],
                restitution,
                damping: 1.0,
                ..Laws::default()
            };
            let mut solver = lab(vec![ball([100.0, 100.0], [3.0, 2.0])], laws);
            solver.arena.rules.stop_speed = 0.05;
            (0..30_000).for_each(|_| solver.step().unwrap());
            let body = solver.body(0).unwrap();
            let ground = if gravity > 0.0 { 445.0 } else { 15.0 };
            let state = (body.position[1], body.velocity);
            assert_eq!(state, (ground, [0.0; 2]), "{laws:?}");
        }
    }
}

#[test]
fn a_shrinking_world_hides_no_ball() {
    let mut solver = lab(vec![ball([700.0, 400.0], [1.0, 1.0])], Laws::default());
    solver.resize([400.0, 300.0]).unwrap();
    assert_eq!(solver.body(0).unwrap().position, [385.0, 285.0]);
}
