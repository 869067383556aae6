//! Display times from Wayland's `wp_presentation`.
//!
//! Feedback is asked for on winit's surface, and belongs to its next commit, which the driver makes
//! as it presents. The answers come to a queue of our own on winit's connection, whose socket the
//! event loop reads.

use std::sync::Arc;
use std::time::Duration;

use nix::time::ClockId;
use wayland_client::backend::{Backend, ObjectId};
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle};
use wayland_protocols::wp::presentation_time::client::wp_presentation::{self, WpPresentation};
use wayland_protocols::wp::presentation_time::client::wp_presentation_feedback::{
    Event, WpPresentationFeedback,
};
use winit::raw_window_handle::{
    HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle,
};
use winit::window::Window;

use super::{Feedback, on_our_clock};
use crate::pacing::{Answer, Sighting};

pub struct Presentation {
    presentation: WpPresentation,
    surface: WlSurface,
    queue: EventQueue<Inbox>,
    inbox: Inbox,
    /// Keeps the display and the surface alive, so it must be the last field.
    _window: Arc<Window>,
}

#[derive(Default)]
struct Inbox {
    clock: Option<ClockId>,
    answers: Vec<Answer>,
}

impl Presentation {
    #[expect(unsafe_code, reason = "winit shares its connection only as pointers")]
    pub fn new(window: &Arc<Window>) -> Option<Self> {
        let (RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(handle)) = (
            window.display_handle().ok()?.as_raw(),
            window.window_handle().ok()?.as_raw(),
        ) else {
            return None;
        };
        // SAFETY: These point to a `wl_display` and a `wl_surface` that live as long as the window,
        // and all that is made from them here is dropped before `_window`.
        let (backend, surface) = unsafe {
            (
                Backend::from_foreign_display(display.display.as_ptr().cast()),
                ObjectId::from_ptr(WlSurface::interface(), handle.surface.as_ptr().cast()),
            )
        };
        let connection = Connection::from_backend(backend);
        let (globals, queue) = registry_queue_init(&connection).ok()?;
        Some(Self {
            presentation: globals.bind(&queue.handle(), 1..=1, ()).ok()?,
            surface: WlSurface::from_id(&connection, surface.ok()?).ok()?,
            queue,
            inbox: Inbox::default(),
            _window: Arc::clone(window),
        })
    }
}

impl Feedback for Presentation {
    fn ask(&mut self, id: u64, _: u64) {
        self.presentation
            .feedback(&self.surface, &self.queue.handle(), id);
    }

    fn answers(&mut self) -> Vec<Answer> {
        // A broken connection ends the event loop, which reports it.
        self.queue.dispatch_pending(&mut self.inbox).ok();
        std::mem::take(&mut self.inbox.answers)
    }
}

impl Dispatch<WpPresentationFeedback, u64> for Inbox {
    fn event(
        inbox: &mut Self,
        _: &WpPresentationFeedback,
        event: Event,
        &id: &u64,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        let joined = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let sighting = match event {
            Event::Presented {
                tv_sec_hi,
                tv_sec_lo,
                tv_nsec,
                refresh,
                seq_hi,
                seq_lo,
                ..
            } => {
                let time = Duration::from_secs(joined(tv_sec_hi, tv_sec_lo))
                    .saturating_add(Duration::from_nanos(tv_nsec.into()));
                let Some(time) = inbox.clock.and_then(|clock| on_our_clock(clock, time)) else {
                    return;
                };
                // The protocol sends zero for a period or a count that the display does not have.
                Some(Sighting {
                    time,
                    period: (refresh > 0).then(|| Duration::from_nanos(refresh.into())),
                    count: Some(joined(seq_hi, seq_lo)).filter(|&count| count > 0),
                })
            }
            Event::Discarded => None,
            _ => return,
        };
        inbox.answers.push(Answer { id, sighting });
    }
}

impl Dispatch<WpPresentation, ()> for Inbox {
    fn event(
        inbox: &mut Self,
        _: &WpPresentation,
        event: wp_presentation::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wp_presentation::Event::ClockId { clk_id } = event {
            inbox.clock = clk_id.try_into().ok().map(ClockId::from_raw);
        }
    }
}

/// Globals that come and go later are of no interest.
impl Dispatch<WlRegistry, GlobalListContents> for Inbox {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}
