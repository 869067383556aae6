//! Display times from X11's Present extension.
//!
//! The server sends `CompleteNotify` for every present on a window to any client that asks, so a
//! connection of our own hears of the driver's. A driver that presents in another way, as Mesa's
//! software ones do, causes no events.

use std::collections::VecDeque;
use std::time::Duration;

use nix::time::ClockId;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::present::{CompleteKind, CompleteMode, ConnectionExt, EventMask};
use x11rb::rust_connection::RustConnection;

use super::{Feedback, on_our_clock};
use crate::pacing::{Answer, Sighting, clock};

/// With this many presents unanswered, the driver is not using the extension.
const MOST_UNANSWERED: usize = 256;

pub struct Present {
    connection: RustConnection,
    order: Order,
}

impl Present {
    /// `display` is a name such as `:0`, or `None` for the one in `DISPLAY`.
    pub fn new(display: Option<&str>, window: u32) -> Option<Self> {
        let (connection, _) = x11rb::connect(display).ok()?;
        connection.present_query_version(1, 0).ok()?.reply().ok()?;
        let selection = connection.generate_id().ok()?;
        let request =
            connection.present_select_input(selection, window, EventMask::COMPLETE_NOTIFY);
        request.ok()?.check().ok()?;
        Some(Self {
            connection,
            order: Order::default(),
        })
    }
}

impl Feedback for Present {
    fn ask(&mut self, id: u64, swapchain: u64) {
        self.order.push(Asked {
            id,
            swapchain,
            time: clock::now(),
        });
    }

    fn answers(&mut self) -> Vec<Answer> {
        let mut answers = Vec::new();
        // A broken connection ends the event loop, which reports it.
        while let Ok(Some(event)) = self.connection.poll_for_event() {
            if let Event::PresentCompleteNotify(event) = event
                && event.kind == CompleteKind::PIXMAP
                && let Some(asked) = self.order.complete(event.serial)
            {
                let id = asked.id;
                let time = on_our_clock(ClockId::CLOCK_MONOTONIC, Duration::from_micros(event.ust));
                let sighting = time.map(|time| Sighting {
                    // A present that tears is stamped with the refresh that was already under way.
                    time: time.max(asked.time),
                    period: None,
                    count: Some(event.msc),
                });
                if event.mode == CompleteMode::SKIP {
                    answers.push(Answer { id, sighting: None });
                } else if sighting.is_some() {
                    answers.push(Answer { id, sighting });
                }
            }
        }
        answers
    }
}

#[derive(Clone, Copy)]
struct Asked {
    id: u64,
    swapchain: u64,
    time: Duration,
}

/// Tells which present an event is about. The serials are the driver's: they go up by one with each
/// present, and may begin again with a new swapchain, whose forerunner's last frames may be lost.
#[derive(Default)]
struct Order {
    unanswered: VecDeque<Asked>,
    /// The serial and the swapchain of the last that was answered.
    last: Option<(u32, u64)>,
}

impl Order {
    fn push(&mut self, asked: Asked) {
        if self.unanswered.len() == MOST_UNANSWERED {
            self.unanswered.pop_front();
        }
        self.unanswered.push_back(asked);
    }

    fn complete(&mut self, serial: u32) -> Option<Asked> {
        let mut place = 0;
        if let Some((last, swapchain)) = self.last {
            let older = self
                .unanswered
                .partition_point(|it| it.swapchain <= swapchain);
            // A small step forward passes over frames that completed out of turn, or not at all.
            place = (serial.wrapping_sub(last).wrapping_sub(1) as usize).min(older);
        }
        let asked = *self.unanswered.get(place)?;
        self.unanswered.drain(..=place);
        self.last = Some((serial, asked.swapchain));
        Some(asked)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use x11rb::protocol::xproto::{ConnectionExt as _, CreateWindowAux, WindowClass};

    use super::*;

    #[test]
    fn events_find_their_presents_across_gaps_and_a_new_swapchain() {
        let mut order = Order::default();
        for (id, swapchain) in [(10, 1), (11, 1), (12, 1), (13, 1), (14, 2), (15, 2)] {
            let time = Duration::ZERO;
            order.push(Asked {
                id,
                swapchain,
                time,
            });
        }
        let ids = [1, 3, 1, 2, 3].map(|serial| order.complete(serial).map(|it| it.id));
        assert_eq!(ids, [Some(10), Some(12), Some(14), Some(15), None]);
    }

    /// Software drivers do not use the extension, so this test presents as a driver would.
    #[test]
    fn a_real_server_tells_of_another_clients_presents() {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -terminate -nolisten tcp -screen 0 64x64x24".split(' '));
        let server = xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = server.expect("install xvfb");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.unwrap().unwrap());

        let (driver, _) = x11rb::connect(Some(&display)).unwrap();
        let [window, pixmap] = [(); 2].map(|()| driver.generate_id().unwrap());
        let (root, class) = (driver.setup().roots[0].root, WindowClass::INPUT_OUTPUT);
        let plain = CreateWindowAux::new();
        (driver.create_window(24, window, root, 0, 0, 8, 8, 0, class, 0, &plain)).unwrap();
        driver.create_pixmap(24, pixmap, window, 8, 8).unwrap();
        driver.map_window(window).unwrap().check().unwrap();

        let mut present = Present::new(Some(&display), window).unwrap();
        let before = clock::now();
        // Both are for the next refresh, so the first is thrown away, unless one falls between them.
        for serial in [1, 2] {
            present.ask(u64::from(serial) + 40, 0);
            let (none, all) = (x11rb::NONE, x11rb::NONE);
            (driver.present_pixmap(
                window,
                pixmap,
                serial,
                all,
                all,
                0,
                0,
                none,
                none,
                none,
                0,
                0,
                0,
                0,
                &[],
            ))
            .unwrap();
        }
        driver.flush().unwrap();
        let mut answers = Vec::new();
        while answers.len() < 2 {
            assert!(
                clock::now() < before + Duration::from_secs(60),
                "{answers:?}"
            );
            std::thread::sleep(Duration::from_millis(5));
            answers.extend(present.answers());
        }
        assert_eq!([answers[0].id, answers[1].id], [41, 42]);
        let sighting = answers[1].sighting.unwrap();
        assert!((before..clock::now()).contains(&sighting.time) && sighting.count.is_some());
        // The server ends with its last client.
        drop((driver, present));
        server.wait().unwrap();
    }
}
