//! Keeping the window going while Windows holds the event loop.
//!
//! While a window is dragged or resized, or its menu is open, Windows runs a modal loop of its own
//! (winit#3272). Events still arrive, wake-ups and redraws among them, but `about_to_wait` is not
//! called and `ControlFlow` has no effect. Nothing announces this, so it is known by a turn of the
//! loop that lasts too long. From then on each event is followed by the agenda, and an alarm on
//! another thread stands in for the loop's timer.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::pacing::clock;

/// Two refreshes at 60 Hz. A frame that is merely this slow costs one needless agenda.
const LONGEST_TURN: Duration = Duration::from_millis(34);

/// The points in a turn of winit's loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Woke,
    /// After a window's event or a wake-up.
    Event,
    AboutToWait,
}

/// Sets the time at which the loop is sent a wake-up, or cancels it.
type Alarm = Box<dyn FnMut(Option<Duration>)>;

pub struct ModalLoop {
    /// `None` on a system that never holds the loop.
    alarm: Option<Alarm>,
    woke_at: Duration,
}

impl ModalLoop {
    pub fn new(wake: impl Fn() + Send + 'static) -> Result<Self> {
        Ok(Self {
            alarm: cfg!(windows).then(|| spawn_alarm(wake)).transpose()?,
            woke_at: clock::now(),
        })
    }

    /// Runs `agenda` if this is a moment for it. That returns when it must run next.
    pub fn follow(
        &mut self,
        moment: Moment,
        now: Duration,
        agenda: impl FnOnce() -> Result<Duration>,
    ) -> Result<()> {
        match (moment, &mut self.alarm) {
            (Moment::AboutToWait, alarm) => {
                alarm.iter_mut().for_each(|set| set(None));
                agenda()?;
            }
            (Moment::Woke, Some(set)) => {
                self.woke_at = now;
                set(Some(now + LONGEST_TURN));
            }
            (Moment::Event, Some(set)) if now >= self.woke_at + LONGEST_TURN => {
                set(Some(agenda()?));
            }
            (Moment::Woke | Moment::Event, _) => {}
        }
        Ok(())
    }
}

/// The thread ends when the alarm is dropped.
fn spawn_alarm(wake: impl Fn() + Send + 'static) -> Result<Alarm> {
    let (settings, inbox) = mpsc::channel();
    let ring = move || {
        let mut due: Option<Duration> = None;
        loop {
            let left = due.map_or(Duration::MAX, |due| due.saturating_sub(clock::now()));
            match inbox.recv_timeout(left) {
                Ok(setting) => due = setting,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    if due.take_if(|due| clock::now() >= *due).is_some() {
                        wake();
                    }
                }
            }
        }
    };
    let thread = thread::Builder::new().name("alarm".into()).spawn(ring);
    thread.context("cannot start the event loop's alarm")?;
    Ok(Box::new(move |due| _ = settings.send(due)))
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::rc::Rc;

    use super::Moment::*;
    use super::*;

    /// A window on Windows, whose agenda always wants to run again 10 ms later.
    struct Window {
        modal_loop: ModalLoop,
        alarm: Rc<Cell<Option<Duration>>>,
        agendas_ms: Vec<u64>,
    }

    impl Window {
        fn new() -> Self {
            let alarm = Rc::new(Cell::new(None));
            let setting = Rc::clone(&alarm);
            let modal_loop = ModalLoop {
                alarm: Some(Box::new(move |due| setting.set(due))),
                woke_at: Duration::ZERO,
            };
            Self {
                modal_loop,
                alarm,
                agendas_ms: Vec::new(),
            }
        }

        fn play(&mut self, moments: &[(Moment, u64)]) {
            for &(moment, millis) in moments {
                let agenda = || {
                    self.agendas_ms.push(millis);
                    Ok(Duration::from_millis(millis + 10))
                };
                let now = Duration::from_millis(millis);
                self.modal_loop.follow(moment, now, agenda).unwrap();
            }
        }
    }

    #[test]
    fn an_ordinary_turn_has_one_agenda_and_leaves_no_alarm() {
        let mut window = Window::new();
        window.play(&[(Woke, 100), (Event, 101), (Event, 117), (AboutToWait, 118)]);
        assert_eq!((window.agendas_ms, window.alarm.get()), (vec![118], None));
    }

    #[test]
    fn a_title_bar_that_is_held_still_does_not_stop_the_agenda() {
        let mut window = Window::new();
        window.play(&[(Woke, 100)]);
        for _ in 0..4 {
            let rings_at = window.alarm.take().expect("nothing would wake the loop");
            window.play(&[(Event, rings_at.as_millis() as u64)]);
        }
        // The solver's wake-up or a resize gets an agenda at once, and then the drag ends.
        window.play(&[(Event, 166), (AboutToWait, 170), (Woke, 180), (Event, 181)]);
        assert_eq!(window.agendas_ms, [134, 144, 154, 164, 166, 170]);
    }

    #[test]
    fn the_alarm_rings_once_and_no_sooner_than_its_latest_setting() {
        let (bell, rings) = mpsc::channel();
        let mut set = spawn_alarm(move || _ = bell.send(clock::now())).unwrap();
        let due = clock::now() + Duration::from_millis(20);
        set(Some(due + Duration::from_secs(3600)));
        set(Some(due));
        assert!(rings.recv_timeout(Duration::from_secs(60)).unwrap() >= due);
        drop(set);
        assert!(rings.recv().is_err());
    }
}
