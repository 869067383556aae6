//! Follows the display for the modes that wait for it: which refresh a frame will be shown at, when
//! `low-latency` should begin it, and what moment it should show.
//!
//! Under Fifo a frame is shown at the first refresh after it is ready, and after the one before it.
//! Where the system reports display times, they correct this forecast. Elsewhere it is all there is,
//! and the grid is fitted to the times at which Fifo lets the loop go on. With no grid, a frame is
//! begun at once and shows the moment at which it was begun.
//!
//! For each frame call `released`, `blend` and `presented`, in that order. Inside, times are seconds.

use std::collections::VecDeque;
use std::time::Duration;

use super::aim::Aim;
use super::budget::Budget;
use super::grid::{Evidence, Grid};
use super::{Mode, Stamp};

/// This long after the last display time, the system is taken to have stopped reporting them.
const SILENCE: f64 = 1.5;
/// More frames than any swapchain holds.
const REMEMBERED: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Vsync {
    /// How many finished frames may wait while the next is drawn.
    queue: u32,
    reported_period: Option<f64>,
    grid: Option<Grid>,
    last_shown: Option<f64>,
    /// The refresh at which the last frame that was presented will be shown.
    queue_end: f64,
    budget: Budget,
    aim: Option<Aim>,
    /// The frame in hand, and those that were presented and are not known to have been shown.
    current: Flight,
    presented: VecDeque<Flight>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Flight {
    id: u64,
    planned_start: f64,
    /// The refresh that it was held back for, if it was.
    deadline: Option<f64>,
    taken: f64,
}

impl Vsync {
    /// `reported_hz` is the monitor's rate, as the system rounds it.
    pub fn set_display(&mut self, reported_hz: Option<f64>, queue: u32) {
        self.queue = queue;
        let period = reported_hz.map(f64::recip);
        if std::mem::replace(&mut self.reported_period, period) != period {
            (self.grid, self.aim) = (None, None);
        }
    }

    /// Frames have stopped, or changed their pacing.
    pub fn interrupt(&mut self) {
        (self.budget, self.aim) = (Budget::default(), None);
        self.presented.clear();
    }

    /// The display's true rate.
    pub fn hz(&self) -> Option<f64> {
        self.grid?.proven_hz()
    }

    fn trusted_grid(&self) -> Option<Grid> {
        self.grid.filter(Grid::is_trusted)
    }

    /// The system says that frame `id` was shown at `time`, and perhaps what the period is.
    pub fn shown(&mut self, id: u64, time: Duration, period: Option<Duration>) {
        let time = time.as_secs_f64();
        self.last_shown = Some(time);
        let period = period.map(|it| it.as_secs_f64()).or(self.reported_period);
        let Some(period) = period else {
            return;
        };
        Grid::observe(&mut self.grid, time, Evidence::Shown, period);
        while let Some(flight) = self.presented.pop_front_if(|flight| flight.id <= id) {
            if flight.id == id {
                self.check_deadline(flight, time);
            }
        }
        if let Some(grid) = self.grid {
            let after = |end: f64, flight: &Flight| shown_at(&grid, end, flight.taken);
            self.queue_end = self.presented.iter().fold(time, after);
        }
    }

    fn check_deadline(&mut self, flight: Flight, shown: f64) {
        let Some((deadline, grid)) = flight.deadline.zip(self.trusted_grid()) else {
            return;
        };
        let slack = deadline - flight.taken;
        match grid.steps(deadline, shown) > 0.0 {
            true => self.budget.missed(slack, grid.period()),
            false => self.budget.met(slack),
        }
    }

    /// Fifo has let the loop go on. Returns when to begin the frame.
    pub fn released(&mut self, mode: Mode, now: Duration) -> Duration {
        let time = now.as_secs_f64();
        if self.last_shown.is_none_or(|last| time > last + SILENCE) {
            self.fit_to_release(mode, time);
        }
        self.current = Flight {
            planned_start: time,
            ..Flight::default()
        };
        let Some(grid) = self.trusted_grid().filter(|_| mode == Mode::LowLatency) else {
            return now;
        };
        let deadline = self.target(&grid, time);
        let start = deadline - self.budget.safe(grid.period());
        if start <= time {
            return now;
        }
        (self.current.planned_start, self.current.deadline) = (start, Some(deadline));
        Duration::from_secs_f64(start)
    }

    fn fit_to_release(&mut self, mode: Mode, time: f64) {
        let Some(period) = self.reported_period else {
            return;
        };
        Grid::observe(&mut self.grid, time, Evidence::Released, period);
        let queue = match mode {
            Mode::LowLatency => 0,
            _ => self.queue,
        };
        if let Some(grid) = self.grid {
            let furthest = grid.nearest(time) + f64::from(queue) * grid.period();
            self.queue_end = self.queue_end.min(furthest);
        }
        // With no queue, the loop is released when its last frame is shown.
        if let Some(&flight) = self.presented.back().filter(|_| queue == 0) {
            self.check_deadline(flight, time);
        }
    }

    /// The refresh that a frame begun at `start` will be shown at, if it takes as long as usual.
    fn target(&self, grid: &Grid, start: f64) -> f64 {
        shown_at(grid, self.queue_end, start + self.budget.usual())
    }

    /// How far through the tick of `stamp` to draw the frame that is begun at `began`.
    pub fn blend(&mut self, stamp: &Stamp, began: Duration) -> f64 {
        let Some((grid, newest)) = self.trusted_grid().zip(stamp.newest_moment(began)) else {
            self.aim = None;
            return stamp.blend(began);
        };
        let target = self.target(&grid, began.as_secs_f64());
        let aim = self.aim.get_or_insert(Aim::new(target, newest));
        stamp.blend_ahead(began, aim.lead(&grid, target, newest))
    }

    /// Present has returned. Returns when the frame is expected to be shown.
    pub fn presented(&mut self, id: u64, began: Duration, taken: Duration) -> Option<Duration> {
        let grid = self.grid?;
        let [began, taken] = [began, taken].map(|time| time.as_secs_f64());
        let span = taken - self.current.planned_start;
        self.budget.note(taken - began, span, grid.period());
        if self.presented.len() == REMEMBERED {
            self.presented.pop_front();
        }
        self.presented.push_back(Flight {
            id,
            taken,
            ..self.current
        });
        self.queue_end = shown_at(&grid, self.queue_end, taken);
        Duration::try_from_secs_f64(self.queue_end).ok()
    }
}

/// The refresh at which Fifo shows a frame that is ready at `ready`, after one shown at `previous`.
fn shown_at(grid: &Grid, previous: f64, ready: f64) -> f64 {
    grid.after(ready)
        .max(grid.nearest(previous + grid.period()))
}

#[cfg(test)]
mod tests {
    use super::super::TickSchedule;
    use super::super::clock::millis;
    use super::*;

    /// A loop with no queue and 10 ms ticks, on a display that says when it shows each frame.
    struct Loop {
        vsync: Vsync,
        ticks: TickSchedule,
        stamp: Stamp,
        now: Duration,
        frames: u64,
    }

    /// One frame, in milliseconds.
    struct Seen {
        time: f64,
        simulated: f64,
        latency: f64,
    }

    impl Loop {
        fn new() -> Self {
            Self {
                vsync: Vsync::default(),
                ticks: TickSchedule::new(Mode::Vsync, Duration::from_millis(10), Duration::ZERO),
                stamp: Stamp::default(),
                now: Duration::ZERO,
                frames: 0,
            }
        }

        /// The display refreshes at multiples of `period_ms`, and must have a frame `lead_ms` before.
        fn frame(&mut self, mode: Mode, [period_ms, lead_ms, work_ms]: [u64; 3]) -> Seen {
            self.frames += 1;
            let late = Duration::from_micros(self.frames * 773 % 1000);
            let began = self.vsync.released(mode, self.now + late);
            while self.ticks.due() <= began {
                self.stamp = self.ticks.ticked(self.ticks.due(), self.ticks.due());
            }
            let blend = self.vsync.blend(&self.stamp, began);
            let taken = began + Duration::from_millis(work_ms);
            self.vsync.presented(self.frames, began, taken);
            let refresh = (taken.as_millis() as u64 + lead_ms) / period_ms + 1;
            self.now = Duration::from_millis(refresh * period_ms);
            let period = Duration::from_millis(period_ms);
            self.vsync.shown(self.frames, self.now, Some(period));
            Seen {
                time: millis(self.now),
                simulated: self.stamp.simulated(blend) * 1e3,
                latency: millis(self.now - began),
            }
        }

        fn run(&mut self, mode: Mode, frames: usize, conditions: [u64; 3]) -> Vec<Seen> {
            (0..frames).map(|_| self.frame(mode, conditions)).collect()
        }
    }

    /// The animation errors of more than 0.01 ms, to the nearest millisecond.
    fn errors(seen: &[Seen]) -> Vec<f64> {
        let error = |[a, b]: &[Seen; 2]| (b.simulated - a.simulated) - (b.time - a.time);
        let all = seen.array_windows().map(error);
        all.filter(|it| it.abs() > 0.01).map(f64::round).collect()
    }

    #[test]
    fn after_a_missed_refresh_the_next_frame_is_back_on_time() {
        let mut it = Loop::new();
        it.run(Mode::Vsync, 10, [16, 0, 4]);
        let mut seen = it.run(Mode::Vsync, 20, [16, 0, 4]);
        seen.push(it.frame(Mode::Vsync, [16, 0, 40]));
        seen.extend(it.run(Mode::Vsync, 20, [16, 0, 4]));
        assert_eq!(errors(&seen), [-32.0, 32.0]);
    }

    #[test]
    fn it_is_even_again_soon_after_another_monitor_or_heavier_work() {
        let mut it = Loop::new();
        for conditions in [[16, 0, 4], [7, 0, 4], [33, 0, 4], [33, 0, 40], [16, 0, 1]] {
            it.run(Mode::Vsync, 30, conditions);
            let seen = it.run(Mode::Vsync, 200, conditions);
            assert!(errors(&seen).is_empty(), "{conditions:?}");
            let hz = it.vsync.hz().unwrap();
            assert!((hz * conditions[0] as f64 - 1e3).abs() < 1e-3);
        }
    }

    #[test]
    fn low_latency_learns_how_early_the_compositor_wants_a_frame() {
        let mut it = Loop::new();
        let conditions = [20, 7, 2];
        it.run(Mode::LowLatency, 50, conditions);
        let seen = it.run(Mode::LowLatency, 500, conditions);
        // Forgetting may cost a miss in these ten seconds.
        assert!(seen[499].time - seen[0].time <= 500.0 * 20.0);
        // The work and the compositor's lead take 9 ms, and the margin grows by 1.25 ms at a time.
        let early = seen.iter().filter(|it| it.latency <= 10.3).count();
        assert!(early >= 499, "{early}");
    }
}
