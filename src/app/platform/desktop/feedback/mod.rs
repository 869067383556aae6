//! When frames were really shown, from the window systems that tell. wgpu does not.

#[cfg(target_os = "linux")]
mod wayland;
#[cfg(target_os = "linux")]
mod x11;

use std::sync::Arc;

use winit::window::Window;

use crate::pacing::Answer;

pub trait Feedback {
    /// Call just before each present. `swapchain` changes whenever the surface is configured.
    fn ask(&mut self, id: u64, swapchain: u64);

    /// What has been said since the last call. It never waits.
    fn answers(&mut self) -> Vec<Answer>;
}

/// `None` where display times cannot be had, which is no error: the figures are then estimates.
#[cfg(target_os = "linux")]
pub fn open(window: &Arc<Window>) -> Option<Box<dyn Feedback>> {
    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};

    Some(match window.window_handle().ok()?.as_raw() {
        RawWindowHandle::Wayland(_) => Box::new(wayland::Presentation::new(window)?),
        RawWindowHandle::Xlib(it) => Box::new(x11::Present::new(None, it.window.try_into().ok()?)?),
        _ => return None,
    })
}

#[cfg(not(target_os = "linux"))]
pub fn open(_: &Arc<Window>) -> Option<Box<dyn Feedback>> {
    None
}

/// A time on one of the system's clocks, on the program's. `None` if it cannot be a recent display
/// time, as when the server is on another machine.
#[cfg(target_os = "linux")]
fn on_our_clock(
    system_clock: nix::time::ClockId,
    time: std::time::Duration,
) -> Option<std::time::Duration> {
    use std::time::Duration;

    use crate::pacing::clock;

    /// A driver stamps the start of the scan-out, which may still be a little in the future.
    const SOON: Duration = Duration::from_millis(100);
    const LONG_AGO: Duration = Duration::from_secs(10);

    // The thread may be preempted between two clocks, so the quickest of a few readings is used.
    let reading = |_| {
        let before = clock::now();
        let theirs = Duration::from(system_clock.now().ok()?);
        let spent = clock::now() - before;
        Some((spent, before + spent / 2, theirs))
    };
    let (_, ours, theirs) = (0..3).filter_map(reading).min()?;
    let is_recent = (theirs.saturating_sub(LONG_AGO)..theirs + SOON).contains(&time);
    is_recent.then(|| (ours + time).checked_sub(theirs))?
}
