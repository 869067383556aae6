//! The letters between the page and its worker.
//!
//! A packet is an array of byte arrays, whose buffers are transferred. The first is the letter, in
//! postcard. The rest are what would be slow to encode: a frame's arrays, or a file.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bytemuck::Pod;
use js_sys::{Array, Uint8Array};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;

use super::host;
use crate::app::sim_loop::{Message, Snapshot};
use crate::frame::{Frame, Motions};
use crate::render::Shot;
use crate::scene::Scene;
use crate::session::Kept;
use crate::stress::Search;
use crate::ui::Order;
use crate::wire;

#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    Sim(Message),
    /// Begins a stress test of the solver alone. Both count as messages.
    Search(#[serde(with = "wire::as_json")] Box<Search>, Box<Scene>),
    StopSearch,
    /// A snapshot has arrived, so there is room for another.
    Received,
    Hidden(bool),
    /// Its bytes come with it.
    File(PathBuf),
    /// Begins the export of this number, in place of any other. Its pictures come one at a time.
    Shoot(u32, Box<Order>),
    NextPicture,
    StopShooting,
}

/// Those with a frame have its arrays with them.
#[derive(Serialize, Deserialize)]
pub enum ToPage<S = Box<Snapshot>, F = Box<Frame>> {
    Snapshot(S),
    Kept(Kept),
    Search(#[serde(with = "wire::as_json")] Result<Box<Search>, String>),
    Picture(u32, Result<Picture<F>, String>),
}

pub type Borrowed<'a> = ToPage<&'a Snapshot, &'a Frame>;

#[derive(Serialize, Deserialize)]
pub struct Picture<F = Box<Frame>> {
    pub frame: F,
    pub shot: Shot,
    pub fps: f64,
    /// How much of the export is done with this one. Only the last has 1.
    pub share: f32,
}

pub fn send(letter: &impl Serialize, enclosures: &[&[u8]]) {
    let letter = postcard::to_stdvec(letter).expect("only what can be serialised is sent");
    let parts = [&letter[..]].into_iter().chain(enclosures.iter().copied());
    host::post(&parts.map(Uint8Array::from).collect());
}

pub fn read<T: DeserializeOwned>(packet: &Array) -> Result<T> {
    postcard::from_bytes(&enclosure(packet, 0).to_vec()).context("a letter could not be read")
}

pub fn enclosure(packet: &Array, place: u32) -> Uint8Array {
    packet.get(place).unchecked_into()
}

/// The arrays to enclose with `frame`. Its looks go only if they are not those last sent.
pub fn arrays<'a>(frame: &'a Frame, sent_looks: &mut u64) -> Vec<&'a [u8]> {
    let Motions::Host(host) = &frame.motions else {
        unreachable!("a worker has no device");
    };
    let mut arrays = vec![
        bytemuck::cast_slice(&host.motions),
        bytemuck::cast_slice(&host.speeds),
        bytemuck::cast_slice(&host.rotations),
    ];
    if std::mem::replace(sent_looks, frame.looks_version) != frame.looks_version {
        arrays.push(bytemuck::cast_slice(&frame.looks));
    }
    arrays
}

/// Fills a frame that has arrived with its arrays, in the memory of the one `before` it.
pub fn fill(frame: &mut Frame, before: &mut Frame, packet: &Array) {
    std::mem::swap(&mut frame.motions, &mut before.motions);
    std::mem::swap(&mut frame.looks, &mut before.looks);
    let host = frame.motions.host_mut();
    copy(packet, 1, &mut host.motions);
    copy(packet, 2, &mut host.speeds);
    copy(packet, 3, &mut host.rotations);
    if packet.length() > 4 {
        copy(packet, 4, &mut frame.looks);
    }
}

fn copy<T: Pod>(packet: &Array, place: u32, to: &mut Vec<T>) {
    let bytes = enclosure(packet, place);
    to.resize(bytes.length() as usize / size_of::<T>(), T::zeroed());
    bytes.copy_to(bytemuck::cast_slice_mut(to));
}
