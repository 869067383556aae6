//! The means to check this build from a script: its physics against the desktop's, its speed, and
//! the places of its controls. A `query` is as in the page's address.

use std::cell::RefCell;
use std::fmt::Write;

use anyhow::{Result, bail};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::host::thrown;
use crate::pacing::clock;
use crate::scene::PageAddress;
use crate::simulation::{Backend, Drawing, Needs, Simulation};

thread_local! {
    /// `None` until they are asked for, since listing them takes time in every frame.
    static CONTROLS: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Those of the latest frame since the first call, as JSON.
#[wasm_bindgen]
pub fn controls() -> String {
    CONTROLS.with_borrow_mut(|list| list.get_or_insert_with(|| "[]".into()).clone())
}

pub(super) fn note_controls(context: &egui::Context, output: &egui::PlatformOutput) {
    CONTROLS.with_borrow_mut(|list| {
        let Some(list) = list else { return };
        context.enable_accesskit();
        let nodes = output.accesskit_update.iter().flat_map(|it| &it.nodes);
        let controls = nodes.filter_map(|(_, node)| {
            let rect = node.bounds()?;
            Some(json!({
                "name": node.label().or(node.value())?,
                "value": node.value(),
                "role": format!("{:?}", node.role()),
                "rect": [rect.x0, rect.y0, rect.x1, rect.y1],
            }))
        });
        *list = Value::from_iter(controls).to_string();
    });
}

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
