//! What `trace` and `bench --no-draw` are to the desktop: the means to check this build's physics
//! against it, and to time it. `query` is as in the page's address.

use std::fmt::Write;

use anyhow::{Result, bail};
use wasm_bindgen::prelude::*;

use super::host::thrown;
use crate::pacing::clock;
use crate::scene::PageAddress;
use crate::simulation::{Backend, Drawing, Needs, Simulation};

/// A line of `id,x,y,vx,vy` for each ball after this many ticks, in numbers that read back exactly.
#[wasm_bindgen]
pub fn trace(query: &str, ticks: u32) -> Result<String, JsError> {
    let members = run(query, ticks).and_then(|simulation| simulation.members(|_| true));
    let mut lines = String::new();
    for member in members.map_err(thrown)? {
        let ([x, y], [vx, vy]) = (member.body.position, member.body.velocity);
        writeln!(lines, "{},{x},{y},{vx},{vy}", member.id)?;
    }
    Ok(lines)
}

/// The mean of this many ticks, after the warm-up.
#[wasm_bindgen]
pub fn tick_ms(query: &str, warm_up: u32, ticks: u32) -> Result<f64, JsError> {
    let mut simulation = run(query, warm_up).map_err(thrown)?;
    let start = clock::now();
    (0..ticks)
        .try_for_each(|_| simulation.step())
        .map_err(thrown)?;
    Ok(clock::millis(clock::now() - start) / f64::from(ticks))
}

fn run(query: &str, ticks: u32) -> Result<Simulation> {
    let PageAddress { scene, problem, .. } = PageAddress::read(query, "");
    if let Some(problem) = problem {
        bail!(problem);
    }
    Needs::of(&scene, &Backend::Cpu, Drawing::None).check(scene.count())?;
    let mut simulation = Simulation::new(scene, &Backend::Cpu)?;
    (0..ticks).try_for_each(|_| simulation.step())?;
    simulation.settle()?;
    Ok(simulation)
}
