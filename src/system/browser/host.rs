//! The little that a browser tells of the machine, and its clocks.

use std::alloc::System;
use std::cell::Cell;
use std::time::{Duration, SystemTime};

use cap::Cap;
use wasm_bindgen::prelude::*;

use crate::system::memory::Room;

/// Half of what wasm can address, which leaves room for arrays to grow and for the gaps between them.
const MOST_GB: f64 = 2.0;
/// For a browser that does not tell the device's memory. Phones end a tab that takes much more.
const USUAL_GB: f64 = 1.0;
const SHARE_OF_DEVICE: f64 = 0.25;

/// Counts what is in use. The size of a wasm memory cannot tell, since it never shrinks.
#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

thread_local! {
    /// How much earlier the page's clock began than this one, in milliseconds.
    static HEAD_START: Cell<f64> = const { Cell::new(0.0) };
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn performance_now() -> f64;
    #[wasm_bindgen(thread_local_v2, js_namespace = navigator, js_name = userAgent)]
    static USER_AGENT: String;
    #[wasm_bindgen(thread_local_v2, js_namespace = navigator, js_name = hardwareConcurrency)]
    static CORES: JsValue;
    #[wasm_bindgen(thread_local_v2, js_namespace = navigator, js_name = deviceMemory)]
    static DEVICE_GB: JsValue;
}

/// Puts a worker on its page's clock.
pub fn follow_page_clock(head_start_ms: f64) {
    HEAD_START.set(head_start_ms.max(0.0));
}

/// Since the page began to load. Browsers round it, to 0.1 ms or even 1 ms.
pub fn now() -> Duration {
    Duration::from_secs_f64((performance_now() + HEAD_START.get()) / 1e3)
}

pub fn date_now() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_millis(js_sys::Date::now() as u64)
}

/// A page's thread can only keep busy.
pub fn sleep(length: Duration) {
    let end = now() + length;
    while now() < end {}
}

pub fn cpu_time() -> Option<Duration> {
    None
}

pub fn command() -> String {
    "none: in a browser".to_owned()
}

pub fn cores() -> usize {
    CORES
        .with(JsValue::as_f64)
        .map_or(1, |cores| cores as usize)
}

pub fn os() -> String {
    USER_AGENT.with(String::clone)
}

pub fn cpu() -> Option<String> {
    None
}

/// A browser ends a tab without warning, and never says how much is free. So this is a ration.
pub fn room() -> Option<Room> {
    let of_device = DEVICE_GB
        .with(JsValue::as_f64)
        .map(|gb| gb * SHARE_OF_DEVICE);
    let ration = (of_device.unwrap_or(USUAL_GB).min(MOST_GB) * 1e9) as u64;
    Some(Room {
        bytes: ration.saturating_sub(ALLOCATOR.allocated() as u64),
        reason: "is left in this tab; the desktop program can take more",
    })
}
