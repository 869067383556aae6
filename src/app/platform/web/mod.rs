//! A page in a browser, with a worker in the place of the simulation thread.
//!
//! Both run the same wasm module, in memories of their own, and `post` carries everything between
//! them. The scripts in `web/` hold the DOM, the timers and the storage: they call `page` and
//! `worker`, and answer through `host`.

mod dialogs;
mod exporter;
mod graphics;
mod host;
mod input;
mod link;
mod page;
mod pane;
mod post;
mod probes;
mod shoot;
mod worker;

pub use dialogs::FileDialogs;
pub use exporter::{Exporter, Parcel};
pub use graphics::Textures;
pub use link::{KeeperThread, Mailbox, SimThread};
pub use pane::Pane;

/// Nothing can ask a page to end.
pub fn is_interrupted() -> bool {
    false
}
