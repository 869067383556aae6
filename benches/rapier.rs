//! Ballpit's solver beside Rapier's, on one thread and from the same tick 0.
//!
//! Run it with `scripts/bench-rapier`, which builds Rapier for this processor and Ballpit for any.
//! Ballpit is measured as users run it, through the program that `BALLPIT` names.

use std::io::Write;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use rapier2d::prelude::*;
use serde::Deserialize;

const METRES_A_PIXEL: f32 = 0.5;
const TICKS_A_SECOND: f32 = 60.0;

/// The machine's speed wanders, so the two take turns and the median round counts.
const ROUNDS: usize = 3;

struct Workload {
    scene: &'static str,
    balls: usize,
    ticks: usize,
    /// px/tick²
    gravity: f32,
    restitution: f32,
    friction: f32,
}

const WORKLOADS: [Workload; 3] = [
    Workload {
        scene: "gas",
        balls: 100_000,
        ticks: 200,
        gravity: 0.0,
        restitution: 1.0,
        friction: 0.0,
    },
    Workload {
        scene: "pile",
        balls: 10_000,
        ticks: 1200,
        gravity: 0.0111,
        restitution: 0.0,
        friction: 0.0,
    },
    Workload {
        scene: "pile",
        balls: 10_000,
        ticks: 1200,
        gravity: 0.0111,
        restitution: 0.0,
        friction: 0.5,
    },
];

#[derive(Deserialize)]
struct TraceRow {
    x: f32,
    y: f32,
    vx: f32,
    vy: f32,
    radius: f32,
}

#[derive(Deserialize)]
struct Bench {
    world: [f32; 2],
    tick_ms: Times,
}

#[derive(Deserialize)]
struct Times {
    mean: f64,
}

fn ballpit(arguments: &[&str]) -> Result<Vec<u8>> {
    let program = std::env::var("BALLPIT").context("run this with scripts/bench-rapier")?;
    let output = Command::new(program).args(arguments).output()?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output.stdout)
}

impl Workload {
    /// Runs a command on the built-in scene with this workload's friction.
    fn ballpit(&self, command: &str, options: &str) -> Result<Vec<u8>> {
        let mut file = tempfile::Builder::new().suffix(".toml").tempfile()?;
        writeln!(file, "friction = {}", self.friction)?;
        file.write_all(&ballpit(&["scenes", self.scene])?)?;
        let (path, balls) = (file.path().to_string_lossy(), self.balls.to_string());
        let mut arguments = vec![command, &path, "--balls", &balls];
        arguments.extend(options.split(' '));
        ballpit(&arguments)
    }

    fn bench_ballpit(&self) -> Result<Bench> {
        let options = format!("--ticks {} --threads 1 --no-draw --json", self.ticks);
        Ok(serde_json::from_slice(&self.ballpit("bench", &options)?)?)
    }

    fn collider(&self, shape: ColliderBuilder) -> ColliderBuilder {
        shape.friction(self.friction).restitution(self.restitution)
    }

    fn rapier_world(&self, size: [f32; 2]) -> Result<PhysicsWorld> {
        let mut world = PhysicsWorld::new();
        let speed_unit = METRES_A_PIXEL * TICKS_A_SECOND;
        world.gravity = Vector::new(0.0, self.gravity * speed_unit * TICKS_A_SECOND);

        // The walls are four boxes the size of the world, one against each side.
        let half = Vector::from(size) * METRES_A_PIXEL / 2.0;
        for side in [Vector::X, Vector::NEG_X, Vector::Y, Vector::NEG_Y] {
            let wall =
                ColliderBuilder::cuboid(half.x, half.y).translation(half + side * half * 2.0);
            world.insert_collider(self.collider(wall), None);
        }

        let trace = self.ballpit("trace", "--ticks 0")?;
        for row in csv::Reader::from_reader(&trace[..]).deserialize() {
            let ball: TraceRow = row?;
            let body = RigidBodyBuilder::dynamic()
                .translation(Vector::new(ball.x, ball.y) * METRES_A_PIXEL)
                .linvel(Vector::new(ball.vx, ball.vy) * speed_unit)
                .can_sleep(false);
            let shape = ColliderBuilder::ball(ball.radius * METRES_A_PIXEL);
            world.insert(body, self.collider(shape));
        }
        Ok(world)
    }

    /// Milliseconds a tick, for Ballpit and then for Rapier.
    fn round(&self) -> Result<[f64; 2]> {
        let ballpit = self.bench_ballpit()?;
        let mut world = self.rapier_world(ballpit.world)?;
        let start = Instant::now();
        (0..self.ticks).for_each(|_| world.step());
        let rapier_ms = start.elapsed().as_secs_f64() * 1e3 / self.ticks as f64;
        Ok([ballpit.tick_ms.mean, rapier_ms])
    }
}

fn main() -> Result<()> {
    println!("scene    balls  ticks  friction  Ballpit ms  Rapier ms  ratio  (lowest, highest)");
    for workload in WORKLOADS {
        let Workload {
            scene,
            balls,
            ticks,
            friction,
            ..
        } = workload;
        let rounds = (0..ROUNDS).map(|_| workload.round());
        let mut rounds: Vec<_> = rounds.collect::<Result<_>>()?;
        let ratio = |[ballpit, rapier]: &[f64; 2]| rapier / ballpit;
        rounds.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));
        let [ballpit, rapier] = rounds[ROUNDS / 2];
        let [lowest, median, highest] =
            [0, ROUNDS / 2, ROUNDS - 1].map(|rank| ratio(&rounds[rank]));
        println!(
            "{scene:<6} {balls:>7} {ticks:>6} {friction:>9} {ballpit:>11.2} {rapier:>10.1} {median:>6.1}  \
             ({lowest:.1}, {highest:.1})"
        );
    }
    Ok(())
}
