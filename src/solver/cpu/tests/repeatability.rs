//! The same state gives the same bits, whatever runs it, and a steady tick allocates nothing.

use super::*;
use crate::ball::Body;
use crate::frame::Motions;
use crate::solver::cpu::lanes::BASELINE_ONLY;
use crate::solver::{Laws, Solver};

/// Each is large enough for several strips.
fn scenes() -> [CpuSolver; 7] {
    let gas = Setup::gas(115, 0.3, 0.24);
    let mixed = (gas.clone())
        .with(ball([100.0; 2], [0.1, 0.2], 30.0))
        .with(ball([250.0; 2], [32.0, 24.0], 1.0));
    [
        gas.on_cpu(ELASTIC),
        mixed.on_cpu(ELASTIC),
        mixed.on_cpu(laws(WEIGHT, 0.8)),
        Setup::gas(115, 0.7, 0.01).on_cpu(laws(WEIGHT, 0.0)),
        Setup::gas(100, 0.01, 1.0).on_cpu(ELASTIC),
        furnished(Setup::gas(135, 0.3, 0.24), ELASTIC),
        furnished(Setup::gas(100, 0.7, 0.05), ROUGH),
    ]
}

const ROUGH: Laws = Laws {
    gravity: [0.003, WEIGHT],
    restitution: 0.3,
    damping: 1.0,
    friction: 0.5,
    rolling: 0.05,
};

/// Among pegs, a turning arc and a drain, which each lie across several strips.
fn furnished(setup: Setup, laws: Laws) -> CpuSolver {
    let scene = written(
        "world = [500, 500]
        [[obstacle]]
        center = [10, 10]
        radius = 1
        repeat = { count = [8, 8], step = [25, 25] }
        [[obstacle]]
        center = [100, 100]
        radius = 60
        thickness = 0
        arc = [0, 200]
        turn = { speed = 0.1 }
        [[drain]]
        rect = [20, 0, 22, 120]",
    );
    let mut solver = setup.on_cpu(laws);
    solver.furnish(&scene.fixtures, 0).unwrap();
    solver
}

/// The balls that are left after that many ticks, in the solver's own order.
fn state_after(solver: &mut CpuSolver, ticks: usize) -> Vec<(usize, Body)> {
    (0..ticks).for_each(|_| solver.tick());
    let mut state = Vec::new();
    solver
        .visit(&mut |id, body| state.push((id, body)))
        .unwrap();
    state
}

fn on_threads<R: Send>(threads: usize, baseline: bool, work: impl FnOnce() -> R + Send) -> R {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .start_handler(move |_| BASELINE_ONLY.set(baseline));
    pool.build().unwrap().install(work)
}

#[test]
fn threads_and_vector_width_change_no_bit() {
    for solver in scenes() {
        let run = |threads, baseline| {
            on_threads(threads, baseline, || state_after(&mut solver.clone(), 60))
        };
        let expected = run(1, false);
        for (threads, baseline) in [(2, false), (5, true)] {
            assert!(run(threads, baseline) == expected, "{threads} threads");
        }
    }
}

#[test]
fn a_fork_goes_on_as_the_original_does() {
    let settled = Setup::gas(20, 0.7, 0.01).on_cpu(laws(WEIGHT, 0.0));
    for (mut solver, ticks) in scenes()
        .map(|solver| (solver, 20))
        .into_iter()
        .chain([(settled, 600)])
    {
        state_after(&mut solver, ticks);
        assert!(state_after(&mut solver.clone(), 20) == state_after(&mut solver, 20));
    }
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let cases = [
        (Setup::gas(2, 0.1, 0.5), ELASTIC, 50),
        (Setup::gas(50, 0.3, 0.24), ELASTIC, 100),
        (Setup::gas(200, 0.3, 0.24), ELASTIC, 100),
        (Setup::gas(50, 0.7, 0.01), laws(WEIGHT, 0.0), 600),
        (Setup::gas(50, 0.7, 0.01), ROUGH, 900),
    ];
    for (setup, laws, warm_up) in cases {
        // One thread, because allocations are counted for each.
        let allocations = on_threads(1, false, || {
            let (mut solver, mut motions) = (setup.on_cpu(laws), Motions::default());
            let mut run = |ticks| {
                for _ in 0..ticks {
                    solver.tick();
                    solver.publish(&mut motions, true).unwrap();
                }
            };
            run(warm_up);
            allocation_counter::measure(|| run(200)).count_total
        });
        assert_eq!(allocations, 0, "{} balls, {laws:?}", setup.bodies.len());
    }
}
