//! All of the window that differs between a desktop and a browser. Both sides have these names.

#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
use desktop as here;
#[cfg(not(target_family = "wasm"))]
pub use desktop::{Setup, compare, show, stress};
#[cfg(target_family = "wasm")]
use web as here;

pub use here::{
    Exporter, FileDialogs, KeeperThread, Mailbox, Pane, Parcel, SimThread, is_interrupted,
};
#[cfg(target_family = "wasm")]
pub use web::Textures;
