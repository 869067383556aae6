//! How long it takes just to move a million balls' state through memory: the floor for a tick.
//!
//! A tick of `gas` reads position, velocity, radius and id, and writes position, velocity, id and
//! the previous position to a second set of arrays. This does the same with no physics.

use std::hint::black_box;
use std::time::Instant;

use rayon::prelude::*;

const BALLS: usize = 1_000_000;
const FIELDS_READ: usize = 6;
const FIELDS_WRITTEN: usize = 7;
const STRIP: usize = 16_000;
const ROUNDS: usize = 101;

fn median_ms() -> f64 {
    let mut sets = [1.0f32, 2.0].map(|value| vec![value; BALLS * FIELDS_WRITTEN]);
    let mut times: Vec<f64> = (0..ROUNDS)
        .map(|_| {
            sets.swap(0, 1);
            let [from, to] = black_box(&mut sets);
            let strips = from.par_chunks(STRIP * FIELDS_WRITTEN);
            let start = Instant::now();
            (strips.zip(to.par_chunks_mut(STRIP * FIELDS_WRITTEN))).for_each(|(from, to)| {
                let read = from.len() / FIELDS_WRITTEN * FIELDS_READ;
                to[..read].copy_from_slice(&from[..read]);
                to[read..].fill(from[0]);
            });
            start.elapsed().as_secs_f64() * 1e3
        })
        .collect();
    times.sort_by(f64::total_cmp);
    times[ROUNDS / 2]
}

fn main() -> Result<(), rayon::ThreadPoolBuildError> {
    println!("threads  ms for {BALLS} balls");
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        println!("{threads:>7}  {:.2}", pool.build()?.install(median_ms));
    }
    Ok(())
}
