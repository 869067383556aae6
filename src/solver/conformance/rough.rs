//! Single impacts with friction: on walls, on obstacles that stand or move, and between two discs.
//!
//! The normal impulse is Newton's. The tangential one ends the slip at the contact, which takes a
//! third of the slip times the reduced mass, unless that is more than μ times the normal impulse.
//! Each case is laid out backwards from the moment of its impact.

use glam::DVec2;

use super::findings::Findings;
use super::measures::*;
use super::setups::*;
use super::sketch::*;
use crate::ball::Body;
use crate::solver::{Hit, Laws};

/// In ticks, and on purpose not at the end of one.
const IMPACT: f64 = 3.37;
const TICKS: usize = 6;
/// The side of the square that each case has to itself, and how many of them are in a row.
const CELL: f64 = 160.0;
const COLUMNS: usize = 8;
const SIDE: f64 = CELL * (COLUMNS + 2) as f64;

/// The radius; then the approach, the speed along the surface and the rim speed, in radii a tick.
/// At a friction of 0.1 the first slips and the second grips, and at 0.6 both grip.
const THROWS: [(f64, [f64; 3]); 5] = [
    (12.0, [0.3, 0.4, 0.0]),
    (12.0, [0.5, -0.1, 0.0]),
    (2.0, [0.25, 0.9, -0.8]),
    (5.0, [0.6, 0.1, 1.0]),
    (5.0, [1.5, -1.2, -1.2]),
];

#[derive(Clone, Copy, Debug)]
enum Surface {
    /// One of the world's four.
    Edge,
    Wall {
        thickness: f64,
    },
    Peg,
    /// The round end of a wall that points at the ball.
    Tip,
    Ring,
    /// A wall with this velocity along its normal and across it.
    Sliding([f64; 2]),
    /// A peg that turns about its centre, in degrees a tick.
    Spinning(f64),
    /// A wall that turns about one end.
    Paddle(f64),
}

impl Surface {
    /// Draws it so that it has this face at the moment of impact. Returns its velocity there.
    fn draw(self, sketch: &mut Sketch, (point, normal): (DVec2, DVec2), keys: &str) -> DVec2 {
        let along = normal.perp();
        match self {
            Self::Edge => {}
            Self::Wall { thickness } => sketch.face((point, normal), 50.0, thickness, keys),
            Self::Peg => sketch.peg(point - normal * 9.0, 9.0, keys),
            Self::Tip => sketch.wall(&[point - normal, point - normal * 40.0], 2.0, keys),
            Self::Ring => {
                let middle = (-normal).to_angle().to_degrees();
                let keys = format!("arc = {:?}\n{keys}", [middle - 6.0, middle + 6.0]);
                sketch.ring(point + normal * 400.0, 400.0, 1.0, &keys);
            }
            Self::Sliding([out, across]) => {
                let velocity = normal * out + along * across;
                let by = (velocity * 100.0).to_array();
                let keys = format!("slide = {{ by = {by:?}, ticks = 100 }}\n{keys}");
                sketch.face((point - velocity * IMPACT, normal), 45.0, 1.0, &keys);
                return velocity;
            }
            Self::Spinning(speed) => {
                sketch.peg(
                    point - normal * 20.0,
                    20.0,
                    &format!("turn = {{ speed = {speed:?} }}\n{keys}"),
                );
                return along * 20.0 * speed.to_radians();
            }
            Self::Paddle(speed) => {
                let pivot = point - along * 40.0;
                let first = DVec2::from_angle(-(speed * IMPACT).to_radians()).rotate(along);
                let keys = format!(
                    "turn = {{ speed = {speed:?}, pivot = {:?} }}\n{keys}",
                    pivot.to_array()
                );
                sketch.wall(&[pivot, pivot + first * 80.0], 0.0, &keys);
                return (point - pivot).perp() * speed.to_radians();
            }
        }
        DVec2::ZERO
    }
}

fn cell(index: usize) -> DVec2 {
    (DVec2::new((index % COLUMNS) as f64, (index / COLUMNS) as f64) + 1.5) * CELL
}

/// A free ball that many ticks later, or earlier.
fn flown(body: Body, gravity: [f64; 2], ticks: f64) -> Body {
    let gained = DVec2::from(gravity) * ticks;
    Body {
        position: (position(&body) + (velocity(&body) + 0.5 * gained) * ticks).into(),
        velocity: (velocity(&body) + gained).into(),
        ..body
    }
}

/// Judges a ball by what it should have been just after the impact.
fn judge(findings: &mut Findings, found: &Body, rebound: Body, gravity: [f64; 2]) {
    let expected = flown(rebound, gravity, TICKS as f64 - IMPACT);
    let (speed, rim) = (speed(&expected), rim_speed(&expected));
    findings
        .below(
            "error of the velocity",
            velocity(found).distance(velocity(&expected)),
            0.002 * speed,
        )
        .within(
            "rim speed",
            rim_speed(found),
            rim,
            0.002 * speed.max(rim.abs()),
        )
        .below(
            "error of the position",
            distance(found, &expected),
            0.02 * found.radius,
        );
}

/// Makes every throw at each surface. `own` is the restitution and friction that they state.
fn throw_at(
    on: On,
    findings: &mut Findings,
    laws: Laws,
    surfaces: &[Surface],
    own: Option<[f64; 2]>,
) {
    let [restitution, friction] = own.unwrap_or([laws.restitution, laws.friction]);
    let keys = own.map_or(String::new(), |_| {
        format!("restitution = {restitution:?}\nfriction = {friction:?}")
    });
    let mut sketch = Sketch::new([SIDE; 2], laws);
    let mut cases = Vec::new();
    for &surface in surfaces {
        for throw @ (radius, speeds) in THROWS {
            let index = cases.len();
            let (point, normal) = match surface {
                Surface::Edge => {
                    let normal = [UP, DVec2::X, DVec2::Y, DVec2::NEG_X][index % 4];
                    let aside = normal.perp() * CELL * (index / 4 % 2) as f64;
                    (aside + (1.0 - normal) * SIDE / 2.0, normal)
                }
                _ => (cell(index), DVec2::from_angle(index as f64)),
            };
            let carried = surface.draw(&mut sketch, (point, normal), &keys);
            let [approach, across, rim] = speeds.map(|speed| speed * radius);
            let moving = |out: f64, across: f64, rim: f64| {
                let velocity = carried + normal * out + normal.perp() * across;
                disc(point + normal * radius, velocity, radius, rim)
            };
            sketch
                .bodies
                .push(flown(moving(-approach, across, rim), laws.gravity, -IMPACT));
            let most = friction * (1.0 + restitution) * approach;
            let grip = ((across - rim) / 3.0).clamp(-most, most);
            let rebound = moving(restitution * approach, across - grip, rim + 2.0 * grip);
            cases.push((format!("{surface:?}, {throw:?}"), rebound));
        }
    }
    for (end, (name, rebound)) in sketch.start(on).after(TICKS).iter().zip(cases) {
        findings.case(format!(
            "gravity {:?}, e {restitution}, μ {friction}, {name}",
            laws.gravity
        ));
        judge(findings, end, rebound, laws.gravity);
    }
}

const FLAT_OR_CONVEX: [Surface; 4] = [
    Surface::Wall { thickness: 4.0 },
    Surface::Wall { thickness: 0.0 },
    Surface::Peg,
    Surface::Tip,
];

fn a_glancing_hit_slips_or_grips_as_the_textbook_says(on: On) {
    let mut findings = Findings::default();
    for friction in [0.0, 0.1, 0.6] {
        for (restitution, gravity) in [
            (1.0, [0.0; 2]),
            (0.0, [0.0; 2]),
            (0.5, [0.0, WEIGHT]),
            (1.0, [-0.03, 0.04]),
        ] {
            let laws = Laws {
                gravity,
                friction,
                ..laws(0.0, restitution)
            };
            let mut surfaces = vec![Surface::Edge];
            surfaces.extend(FLAT_OR_CONVEX);
            // With no rebound, the inside of a ring would go on turning the ball.
            surfaces.extend((restitution > 0.0).then_some(Surface::Ring));
            throw_at(on, &mut findings, laws, &surfaces, None);
        }
    }
}

fn an_obstacle_has_its_own_restitution_and_friction(on: On) {
    let mut findings = Findings::default();
    for ([restitution, friction], own) in [
        ([1.0, 0.0], [0.3, 0.5]),
        ([1.0, 0.0], [0.0, 0.1]),
        ([0.0, 0.8], [1.0, 0.0]),
    ] {
        let laws = Laws {
            friction,
            ..laws(0.0, restitution)
        };
        throw_at(on, &mut findings, laws, &FLAT_OR_CONVEX, Some(own));
    }
}

/// The same law holds in the frame of the surface, so an elastic wall at u turns v into 2u − v.
fn a_moving_obstacle_gives_its_speed_to_the_ball(on: On) {
    let mut findings = Findings::default();
    for (restitution, friction) in [(1.0, 0.0), (1.0, 0.6), (0.5, 0.1), (0.0, 0.6)] {
        let laws = Laws {
            friction,
            ..laws(0.0, restitution)
        };
        let mut surfaces = vec![
            Surface::Sliding([2.0, 0.0]),
            Surface::Sliding([-1.0, 3.0]),
            Surface::Spinning(10.0),
            Surface::Spinning(-3.0),
        ];
        // With no rebound, a paddle would go on pushing the ball.
        if restitution > 0.0 {
            surfaces.extend([Surface::Paddle(1.0), Surface::Paddle(-1.0)]);
        }
        throw_at(on, &mut findings, laws, &surfaces, None);
    }
}

/// Two discs just after they meet.
fn collided([a, b]: [Body; 2], laws: Laws) -> [Body; 2] {
    let normal = (position(&b) - position(&a)).normalize();
    let (relative, reduced) = (
        velocity(&a) - velocity(&b),
        a.mass * b.mass / (a.mass + b.mass),
    );
    let push = (1.0 + laws.restitution) * reduced * relative.dot(normal);
    let slip = relative.dot(normal.perp()) + rim_speed(&a) + rim_speed(&b);
    let grip = (reduced * slip / 3.0).clamp(-laws.friction * push, laws.friction * push);
    [(a, -1.0), (b, 1.0)].map(|(body, side)| {
        let velocity = velocity(&body) + side * (normal * push + normal.perp() * grip) / body.mass;
        let rim = rim_speed(&body) - 2.0 * grip / body.mass;
        weighing(body.mass, disc(position(&body), velocity, body.radius, rim))
    })
}

/// A billiard player's *throw* is the sideways speed that friction gives the ball that is struck.
fn rough_discs_throw_and_spin_each_other(on: On) {
    // The second ball's radius and mass, the first one's velocity along and across the line of
    // centres, and both rim speeds. The first has radius 10 and mass 100.
    let pairs = [
        (10.0, 100.0, [3.0, 2.0], [0.0, 0.0]),
        (10.0, 100.0, [4.0, 0.0], [3.0, 0.0]),
        (10.0, 100.0, [2.0, 0.5], [4.0, -4.0]),
        (4.0, 16.0, [2.0, -3.0], [-1.0, 2.0]),
        (25.0, 10_000.0, [5.0, 3.0], [0.0, 6.0]),
        (10.0, 0.1, [1.0, 4.0], [2.0, 2.0]),
    ];
    let mut findings = Findings::default();
    for (restitution, gravity) in [(1.0, 0.0), (0.0, 0.0), (0.6, 0.2)] {
        for friction in [0.06, 0.8] {
            let laws = Laws {
                friction,
                ..laws(gravity, restitution)
            };
            let mut sketch = Sketch::new([SIDE, 3.0 * CELL], laws);
            let mut meetings = Vec::new();
            for (index, (radius, mass, coming, rims)) in pairs.into_iter().enumerate() {
                let (normal, drift) = (DVec2::from_angle(index as f64), DVec2::new(0.7, -0.9));
                let coming = drift + normal.rotate(coming.into());
                let first = disc(cell(index) - normal * 10.0, coming, 10.0, rims[0]);
                let second = disc(cell(index) + normal * radius, drift, radius, rims[1]);
                meetings.push([first, weighing(mass, second)]);
                sketch
                    .bodies
                    .extend(meetings[index].map(|body| flown(body, laws.gravity, -IMPACT)));
            }
            let ends = sketch.start(on).after(TICKS);
            for (index, (ends, meeting)) in ends.chunks(2).zip(meetings).enumerate() {
                findings.case(format!("e {restitution}, μ {friction}, pair {index}"));
                for (end, rebound) in ends.iter().zip(collided(meeting, laws)) {
                    judge(&mut findings, end, rebound, laws.gravity);
                }
                let parting =
                    [0, 1].map(|side| flown(ends[side], laws.gravity, IMPACT - TICKS as f64));
                let scale: f64 = meeting.iter().map(|body| body.mass * speed(body)).sum();
                let [before, after] =
                    [meeting, parting].map(|pair| angular_momentum(&pair, cell(index)));
                findings
                    .below(
                        "change of momentum",
                        momentum(&parting).distance(momentum(&meeting)),
                        1e-5 * scale,
                    )
                    .within("angular momentum", after, before, 1e-3 * scale * 10.0);
            }
        }
    }
}

fn a_watched_ball_tells_which_obstacle_it_hit(on: On) {
    let mut sketch = Sketch::new([200.0; 2], ELASTIC);
    sketch.wall(&[DVec2::ZERO, DVec2::splat(10.0), DVec2::X * 20.0], 1.0, "");
    sketch.peg(
        DVec2::splat(100.0),
        5.0,
        "repeat = { count = [2, 1], step = [50, 0] }",
    );
    sketch.bodies.push(ball([150.0, 87.0], [0.0, 2.0], 5.0));
    let mut solver = sketch.start(on);
    solver.watch(Some(0));
    assert_near(solver.after(2)[0].velocity[1], -2.0, 1e-4);
    // A solver may be unable to tell, but must not tell wrongly.
    if let Some(hits) = solver.hits() {
        assert_eq!(hits, [Hit::Obstacle(1)]);
    }
}

on_both_solvers!(
    a_glancing_hit_slips_or_grips_as_the_textbook_says,
    an_obstacle_has_its_own_restitution_and_friction,
    a_moving_obstacle_gives_its_speed_to_the_ball,
    rough_discs_throw_and_spin_each_other,
    a_watched_ball_tells_which_obstacle_it_hit,
);
