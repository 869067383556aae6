//! The same state gives the same bits, whatever runs it, and a steady tick allocates nothing.

use super::*;
use crate::frame::Motions;
use crate::solver::Solver;
use crate::solver::cpu::lanes::BASELINE_ONLY;

/// Each is large enough for several strips.
fn scenes() -> [CpuSolver; 5] {
    let gas = Setup::gas(100, 0.3, 0.24);
    let mixed = (gas.clone())
        .with(ball([100.0; 2], [0.1, 0.2], 30.0))
        .with(ball([250.0; 2], [32.0, 24.0], 1.0));
    [
        gas.on_cpu(ELASTIC),
        mixed.on_cpu(ELASTIC),
        mixed.on_cpu(laws(WEIGHT, 0.8)),
        Setup::gas(100, 0.7, 0.01).on_cpu(laws(WEIGHT, 0.0)),
        Setup::gas(100, 0.01, 1.0).on_cpu(ELASTIC),
    ]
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
        let run = |threads, baseline| on_threads(threads, baseline, || solver.clone().after(60));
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
        solver.after(ticks);
        assert!(solver.clone().after(20) == solver.after(20));
    }
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let cases = [
        (Setup::gas(2, 0.1, 0.5), ELASTIC, 50),
        (Setup::gas(50, 0.3, 0.24), ELASTIC, 100),
        (Setup::gas(200, 0.3, 0.24), ELASTIC, 100),
        (Setup::gas(50, 0.7, 0.01), laws(WEIGHT, 0.0), 600),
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
        assert_eq!(allocations, 0, "{} balls", setup.bodies.len());
    }
}
