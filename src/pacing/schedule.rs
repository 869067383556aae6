//! The schedulers: when the next tick is due, when the next frame is, and what moment it shows.
//!
//! The window and the display model both run these, and neither has a pacing rule of its own.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Mode;

/// Fixed ticks make up this much lateness, which covers a thread that was briefly not scheduled.
/// Anything longer, such as a suspend, is dropped rather than replayed in a burst.
const MOST_CATCH_UP: Duration = Duration::from_millis(50);

/// How far past either end of a tick a picture may be drawn, in ticks. A tick is never handed over
/// exactly on time, and stopping at its end would turn that jitter into uneven motion.
const OVERRUN: f64 = 0.25;

/// The same for a picture that is drawn for a certain refresh, in seconds. Its moment is fixed, so
/// the overrun must also cover a frame that is begun late, and a latency that varies by a refresh.
pub const REACH: f64 = 0.025;

/// How long before a deadline sleeping gives way to spinning: more than a sleep usually overshoots.
const SPIN: Duration = Duration::from_micros(1500);

/// The simulation thread's schedule.
#[derive(Clone, Copy, Debug)]
pub struct TickSchedule {
    mode: Mode,
    /// The wall time that one tick stands for.
    period: Duration,
    /// What the sleeping modes aim for, in place of the period in whole milliseconds.
    sleep: Option<Duration>,
    due: Duration,
    /// A running mean of what a tick and its hand-over cost.
    cost: Duration,
    /// A running mean of the time from a tick's being due to its hand-over.
    delay: Duration,
    /// The sum of the periods of all ticks so far.
    simulated: Duration,
}

/// Places one tick in time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    /// Simulated time at the end of the tick.
    simulated: Duration,
    period: Duration,
    started: Duration,
    /// `None` shows only the tick's end.
    glide: Option<Glide>,
}

/// When a tick's motion is shown.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Glide {
    begin: Duration,
    length: Duration,
    /// How long after the tick was due `begin` is. `None` if ticks are too slow to keep time: the
    /// next then has no appointed time, so an overrun would be taken back.
    delay: Option<Duration>,
}

impl TickSchedule {
    pub fn new(mode: Mode, period: Duration, now: Duration) -> Self {
        let zero = Duration::ZERO;
        Self {
            mode,
            period,
            sleep: None,
            due: now,
            cost: zero,
            delay: zero,
            simulated: zero,
        }
    }

    pub fn with_sleep(self, sleep: Option<Duration>) -> Self {
        Self { sleep, ..self }
    }

    /// Begins again with a tick due at once, as after a pause.
    pub fn restart(&mut self, mode: Mode, period: Duration, now: Duration) {
        *self = Self {
            simulated: self.simulated,
            sleep: self.sleep,
            ..Self::new(mode, period, now)
        };
    }

    /// Changes the mode or the speed in mid-run, with no extra tick.
    pub fn retune(&mut self, mode: Mode, period: Duration, now: Duration) {
        if (mode, period) != (self.mode, self.period) {
            (self.mode, self.period) = (mode, period);
            self.due = self.due.min(now + period);
        }
    }

    pub fn due(&self) -> Duration {
        self.due
    }

    /// What the modes of one tick a frame take the period to be.
    pub fn timer_period(&self) -> Duration {
        let whole = whole_millis(self.period).max(Duration::from_millis(1));
        self.sleep.unwrap_or(whole)
    }

    /// Whether ticks cost more than the time they stand for.
    pub fn is_overloaded(&self) -> bool {
        self.cost > self.period
    }

    /// Notes a tick that ran from `start` to `end`, and schedules the next.
    pub fn ticked(&mut self, start: Duration, end: Duration) -> Stamp {
        self.simulated += self.period;
        self.cost = (self.cost * 7 + (end - start)) / 8;
        let whole = self.timer_period();
        let mut glide = None;
        self.due = match self.mode {
            Mode::Sleep => end + whole.saturating_sub(whole_millis(end) - whole_millis(start)),
            Mode::FixedSleep => end + whole,
            Mode::Timer => {
                // This tick answered every firing up to its start.
                let merged = start.saturating_sub(self.due).as_nanos() / whole.as_nanos();
                self.due + Duration::from_nanos_u128(whole.as_nanos() * (merged + 1))
            }
            Mode::Vsync | Mode::LowLatency | Mode::Deadline | Mode::Uncapped => {
                let next = self.due + self.period;
                if end > next + MOST_CATCH_UP || (self.is_overloaded() && end > next) {
                    glide = Some(Glide {
                        begin: end,
                        length: self.cost.max(self.period),
                        delay: None,
                    });
                    end
                } else {
                    let delay = end.saturating_sub(self.due).min(self.period);
                    self.delay = (self.delay * 31 + delay) / 32;
                    glide = Some(Glide {
                        begin: self.due + self.delay,
                        length: self.period,
                        delay: Some(self.delay),
                    });
                    next
                }
            }
        };
        Stamp {
            simulated: self.simulated,
            period: self.period,
            started: start,
            glide,
        }
    }
}

/// What a clock that counts milliseconds reads.
fn whole_millis(time: Duration) -> Duration {
    Duration::from_millis(time.as_millis() as u64)
}

impl Stamp {
    /// The same tick, shown at its end.
    pub fn at_rest(self) -> Self {
        Self {
            glide: None,
            ..self
        }
    }

    /// How far a picture drawn at `now` is from the start of the tick (0) to its end (1).
    pub fn blend(&self, now: Duration) -> f64 {
        self.blend_within(now.as_secs_f64(), 0.0)
    }

    /// The same for a picture that is to show the moment `lead` seconds later.
    pub fn blend_ahead(&self, now: Duration, lead: f64) -> f64 {
        self.blend_within(now.as_secs_f64() + lead, REACH)
    }

    fn blend_within(&self, time: f64, reach: f64) -> f64 {
        self.glide.map_or(1.0, |glide| {
            let length = glide.length.as_secs_f64();
            let overrun = glide.delay.map_or(0.0, |_| OVERRUN.max(reach / length));
            ((time - glide.begin.as_secs_f64()) / length).clamp(-overrun, 1.0 + overrun)
        })
    }

    /// The moment that `blend(now)` shows, in seconds on the clock that ticks are due by. `None`
    /// unless they keep to that clock.
    pub fn newest_moment(&self, now: Duration) -> Option<f64> {
        Some(now.as_secs_f64() - self.glide?.delay?.as_secs_f64())
    }

    /// When the work began for a frame of this tick that the render thread began at `drawn`.
    pub fn start_of_work(&self, mode: Mode, drawn: Duration) -> Duration {
        match mode.interpolates() {
            true => drawn,
            false => self.started,
        }
    }

    /// The simulated time that a picture with this blend shows, in seconds.
    pub fn simulated(&self, blend: f64) -> f64 {
        self.simulated.as_secs_f64() - (1.0 - blend) * self.period.as_secs_f64()
    }
}

/// The render thread's schedule.
#[derive(Clone, Copy, Debug, Default)]
pub struct FrameSchedule {
    deadline: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextFrame {
    /// At once. Under Fifo, the display and `Vsync` do the waiting.
    Now,
    /// When the simulation thread hands over a tick.
    AfterTick,
    /// Sleep until `wake`, then spin until `deadline`.
    At { wake: Duration, deadline: Duration },
}

impl FrameSchedule {
    pub fn next(&self, mode: Mode) -> NextFrame {
        match mode {
            Mode::Vsync | Mode::LowLatency | Mode::Uncapped => NextFrame::Now,
            Mode::Sleep | Mode::FixedSleep | Mode::Timer => NextFrame::AfterTick,
            Mode::Deadline => NextFrame::At {
                wake: self.deadline.saturating_sub(SPIN),
                deadline: self.deadline,
            },
        }
    }

    /// Notes a frame begun at `start`. A deadline missed by a whole `interval` is not made up.
    pub fn drew(&mut self, start: Duration, interval: Duration) {
        if start >= self.deadline + interval {
            self.deadline = start + interval;
        } else if start >= self.deadline {
            self.deadline += interval;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TICK: Duration = Duration::from_nanos(16_666_667);

    fn ms(millis: f64) -> Duration {
        Duration::from_secs_f64(millis / 1e3)
    }

    /// When each tick starts, in milliseconds, given what each costs.
    fn starts(mode: Mode, period: Duration, costs: &[f64]) -> Vec<f64> {
        let mut schedule = TickSchedule::new(mode, period, Duration::ZERO);
        let mut now = Duration::ZERO;
        let tick = |&cost: &f64| {
            let start = now.max(schedule.due());
            now = start + ms(cost);
            schedule.ticked(start, now);
            super::super::clock::millis(start)
        };
        costs.iter().map(tick).collect()
    }

    #[test]
    fn sleep_takes_the_work_off_whole_milliseconds() {
        let costs = [4.0, 4.5, 4.5, 20.0, 0.0];
        assert_eq!(
            starts(Mode::Sleep, TICK, &costs),
            [0.0, 16.0, 32.5, 48.0, 68.0]
        );
    }

    #[test]
    fn fixed_sleep_adds_the_work() {
        assert_eq!(
            starts(Mode::FixedSleep, TICK, &[4.0, 0.5, 0.0]),
            [0.0, 20.0, 36.5]
        );
    }

    #[test]
    fn late_timer_firings_merge_and_keep_their_phase() {
        let costs = [1.0, 50.0, 1.0, 1.0, 1.0];
        assert_eq!(
            starts(Mode::Timer, TICK, &costs),
            [0.0, 16.0, 66.0, 80.0, 96.0]
        );
    }

    #[test]
    fn fixed_ticks_make_up_a_short_delay_but_not_a_suspend() {
        let short = starts(Mode::Vsync, ms(10.0), &[25.0, 1.0, 1.0, 1.0]);
        assert_eq!(short, [0.0, 25.0, 26.0, 30.0]);
        let suspend = starts(Mode::Vsync, ms(10.0), &[60_000.0, 1.0, 1.0, 1.0]);
        assert_eq!(suspend, [0.0, 60_000.0, 60_010.0, 60_020.0]);
    }

    #[test]
    fn slow_ticks_leave_no_debt() {
        let costs = [[30.0; 100].as_slice(), &[1.0; 3]].concat();
        assert_eq!(
            starts(Mode::Vsync, ms(10.0), &costs)[100..],
            [3000.0, 3010.0, 3020.0]
        );
    }

    #[test]
    fn slow_ticks_are_reported_and_glide_for_as_long_as_they_take() {
        let mut schedule = TickSchedule::new(Mode::Vsync, ms(10.0), Duration::ZERO);
        let stamps = (0..100).map(|n| schedule.ticked(ms(40.0) * n, ms(40.0) * (n + 1)));
        let last = stamps.collect::<Vec<_>>()[99];
        assert!(schedule.is_overloaded());
        assert!((last.blend(ms(4020.0)) - 0.5).abs() < 1e-3);
        assert_eq!(last.blend(ms(4100.0)), 1.0);
        assert_eq!(last.at_rest().blend(ms(4020.0)), 1.0);
    }

    #[test]
    fn deadlines_are_absolute_until_one_is_missed() {
        let mut schedule = FrameSchedule::default();
        let deadlines = [0.0, 12.0, 15.0, 55.0].map(|start| {
            schedule.drew(ms(start), ms(10.0));
            schedule.deadline
        });
        assert_eq!(deadlines, [10.0, 20.0, 20.0, 65.0].map(ms));
    }
}
