//! The grid against testing every pair.

use std::collections::BTreeSet;

use rand::prelude::*;
use rand_pcg::Pcg64;

use super::*;
use crate::ball::Body;
use crate::solver::cpu::grid::{Finds, Grid, Region, Search, Sweep};
use crate::solver::cpu::lanes::vectorised;
use crate::solver::cpu::plan::Plan;
use crate::solver::cpu::survey::Survey;

/// A clump of balls somewhere in a world of any shape, with a few of very different size or speed.
fn random_scene(random: &mut Pcg64, count: usize) -> Setup {
    let mut spread = |least: f64, most: f64| least * (most / least).powf(random.random());
    let area = count as f64 * spread(8.0, 300.0);
    let width = area.sqrt() * spread(0.2, 5.0);
    let clump = [width, area / width];
    let world = clump.map(|length| length * spread(0.5, 20.0).max(1.0));
    let corner = [0, 1].map(|axis| (world[axis] - clump[axis]) * spread(0.01, 1.0));
    let bodies = (0..count).map(|id| {
        let radius = if id % 29 == 0 {
            spread(0.02, 12.0)
        } else {
            spread(0.5, 1.0)
        };
        let pace = if id % 31 == 0 { spread(0.1, 40.0) } else { 0.4 };
        let mut unit = || spread(1.0, 2.0).log2();
        let position = [0, 1].map(|axis| corner[axis] + clump[axis] * unit());
        ball(
            position,
            [(); 2].map(|()| pace * (2.0 * unit() - 1.0)),
            radius,
        )
    });
    Setup::new(bodies, world)
}

/// The least distance between two paths in the coming `duration`.
fn nearest(a: &Body, b: &Body, duration: f64) -> f64 {
    let [x, y] = [0, 1].map(|axis| b.position[axis] - a.position[axis]);
    let [vx, vy] = [0, 1].map(|axis| b.velocity[axis] - a.velocity[axis]);
    let time = (-(x * vx + y * vy) / (vx * vx + vy * vy)).clamp(0.0, duration);
    ((x + vx * time).powi(2) + (y + vy * time).powi(2)).sqrt()
}

#[test]
fn the_grid_finds_every_pair_that_meets_and_finds_it_once() {
    let mut random = Pcg64::seed_from_u64(2);
    let mut meetings = 0;
    let counts = [2, 24, 25, 100, 700].repeat(20).into_iter();
    for (round, count) in counts.chain([13_000; 3]).enumerate() {
        let setup = random_scene(&mut random, count);
        let CpuSolver {
            mut balls,
            census,
            world,
            ..
        } = setup.on_cpu(ELASTIC);
        let step = Plan::new(&balls, &census, ELASTIC, (world, &Default::default()), 1)
            .unwrap()
            .step;
        let mut grid = Grid::default();
        let survey = Survey::of(&balls, &step);
        grid.sort(&mut balls, &step, survey, |_, _| {});

        let mut found = BTreeSet::new();
        let mut search = |region: Region, outliers: bool| {
            let mut finds = Finds::default();
            let (cells, paths) = (grid.cells(&region), balls.paths(region.balls));
            vectorised!(simd => {
                let sweep = Sweep::ahead(&step);
                let mut search = Search { simd, cells, paths, sweep, is_sketched: false };
                if round % 3 > 0 && cells.is_bulk() {
                    search.sketch(&mut finds);
                }
                match region.seam_row {
                    Some(row) => search.seam_pairs(row, &mut finds),
                    None if outliers => search.outlier_pairs(grid.outliers(), &mut finds),
                    None => search.bulk_pairs(&mut finds),
                }
            });
            for pair in finds.pairs {
                let [a, b] = pair.map(|index| paths.first + index as usize);
                assert!(
                    a != b && found.insert((a.min(b), a.max(b))),
                    "{a} and {b} again"
                );
            }
        };
        (grid.strips().chain(grid.seams())).for_each(|region| search(region, false));
        search(grid.everything(), true);

        // The search along chords is right for a ball of any size.
        let mut by_chords = Finds::default();
        let (cells, paths) = (grid.cells(&grid.everything()), balls.paths(0..count));
        vectorised!(simd => {
            let search = Search { simd, cells, paths, sweep: Sweep::ahead(&step), is_sketched: false };
            (0..count as u32).for_each(|ball| search.partners_of_large([ball; 2], &mut by_chords));
        });
        let by_chords = BTreeSet::from_iter(by_chords.pairs);

        let bodies: Vec<_> = (0..count).map(|index| balls.body(index)).collect();
        for (a, first) in bodies.iter().enumerate() {
            for (b, second) in bodies.iter().enumerate().skip(a + 1) {
                // The margin is for the rounding of an f32.
                let touching = 0.999 * (first.radius + second.radius);
                if nearest(first, second, step.duration.into()) < touching {
                    assert!(found.contains(&(a, b)), "{first:?} {second:?}");
                    let [a, b] = [a as u32, b as u32];
                    assert!(by_chords.contains(&[a, b]) && by_chords.contains(&[b, a]));
                    meetings += 1;
                }
            }
        }
    }
    assert!(meetings > 5000, "{meetings}");
}
