//! The functions of the global `host`, which `web/page.js` and `web/worker.js` each set up.

use std::time::{SystemTime, UNIX_EPOCH};

use js_sys::Array;
use wasm_bindgen::prelude::*;

use crate::system::files::{self, Outgoing};

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    // In both.
    pub fn post(packet: &Array);
    /// Ends the page's work, and says why.
    pub fn fail(reason: &str);
    fn download(name: &str, bytes: &[u8]);

    // In the worker.
    fn store(path: &str, bytes: &[u8], written_ms: f64);
    fn erase(path: &str, written_ms: f64);
    /// Sets `setInterval` or `setTimeout` going for the next tick, in place of any that is set.
    #[wasm_bindgen(js_name = setTickTimer)]
    pub fn set_tick_timer(ms: f64, repeats: bool);
    #[wasm_bindgen(js_name = clearTickTimer)]
    pub fn clear_tick_timer();

    // In the page.
    /// Asks for a turn as soon as this task is over.
    pub fn wake();
    #[wasm_bindgen(js_name = pickFile)]
    pub fn pick_file();
    pub fn copy(text: &str);
    #[wasm_bindgen(js_name = setPointer)]
    pub fn set_pointer(css_cursor: &str);
    /// Gives the keyboard to a field whose top is at `y`, or takes it back.
    #[wasm_bindgen(js_name = setTyping)]
    pub fn set_typing(y: Option<f32>);
    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(title: &str);
    /// For screen readers.
    pub fn describe(balls: &str, state: &str, fps: f64, notice: &str);
    #[wasm_bindgen(js_name = isFullScreen)]
    pub fn is_full_screen() -> bool;
    #[wasm_bindgen(js_name = toggleFullScreen)]
    pub fn toggle_full_screen();
}

/// A panic ends the module, so the host must hear of it first.
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| fail(&panic.to_string())));
}

/// Downloads, stores and erases the files that have changed.
pub fn deliver_files() {
    for outgoing in files::take_outgoing() {
        match outgoing {
            Outgoing::Download { name, bytes } => download(&name, &bytes),
            Outgoing::Store(path, file) => {
                store(&path.to_string_lossy(), &file.bytes, millis(file.written))
            }
            Outgoing::Erase(path, written) => erase(&path.to_string_lossy(), millis(written)),
        }
    }
}

fn millis(date: SystemTime) -> f64 {
    date.duration_since(UNIX_EPOCH)
        .unwrap_or_default()
        .as_millis() as f64
}

/// An error as a script catches it.
pub fn thrown(error: anyhow::Error) -> JsError {
    JsError::new(&format!("{error:#}"))
}
