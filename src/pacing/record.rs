//! What is kept of each frame, and of a run of frames under one mode.

use std::time::Duration;

use super::clock::millis;
use super::display::Refresh;
use super::ledger::{Entry, Fate};
use super::{Mode, PresentMode};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameRecord {
    pub tick: u64,
    /// The simulated time that the picture shows, in seconds.
    pub simulated: f64,
    /// When the frame's work began. Where each tick is a frame, that is with the tick.
    pub began: Duration,
    /// When present was called.
    pub finished: Duration,
    /// When it returned.
    pub taken: Duration,
}

/// At least two frames in a row.
#[derive(Clone, Debug)]
pub struct Run {
    pub mode: Mode,
    pub present_mode: PresentMode,
    pub vsync_effective: Option<bool>,
    pub cpu_pct: Option<f64>,
    pub frames: Vec<FrameRecord>,
    /// The frames that reached the display, at least two, unless no display keeps time.
    pub shown: Option<Vec<Shown>>,
    /// Display times were neither measured nor modelled.
    pub is_estimated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shown {
    /// An index into `Run::frames`.
    pub frame: usize,
    pub refresh: Refresh,
}

/// What one refresh shows. Times are in seconds from the run's first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    pub time: f64,
    pub simulated: f64,
    /// How many refreshes before it showed the same frame.
    pub repeats: u32,
    /// How many frames were thrown away since the refresh before.
    pub skips: usize,
}

impl Shown {
    /// Joins `shown`, in place of a frame that was waiting for the same refresh.
    pub fn join(self, shown: &mut Vec<Self>) {
        shown.pop_if(|last| last.refresh.number == self.refresh.number);
        shown.push(self);
    }
}

impl Run {
    /// A run of the window. It counts as measured only if the fate of every frame was.
    pub fn of_entries(entries: &[Entry]) -> Self {
        let gather = |refresh: fn(&Entry) -> Option<Refresh>| {
            let mut shown = Vec::new();
            for (frame, entry) in entries.iter().enumerate() {
                if let Some(refresh) = refresh(entry) {
                    Shown { frame, refresh }.join(&mut shown);
                }
            }
            let has_length = shown.first()?.refresh.time < shown.last()?.refresh.time;
            has_length.then_some(shown)
        };
        let measured = gather(|entry| match entry.fate {
            Fate::Shown(refresh) => Some(refresh),
            Fate::Dropped | Fate::Unknown => None,
        });
        let measured = measured.filter(|_| entries.iter().all(|it| it.fate != Fate::Unknown));
        let can_estimate = entries.iter().all(|entry| entry.estimate.is_some());
        Self {
            mode: entries[0].mode,
            present_mode: entries[0].present_mode,
            vsync_effective: None,
            cpu_pct: None,
            frames: entries.iter().map(|entry| entry.record).collect(),
            is_estimated: measured.is_none(),
            shown: measured.or_else(|| gather(|entry| entry.estimate).filter(|_| can_estimate)),
        }
    }

    /// Between presents, in milliseconds.
    pub fn intervals_ms(&self) -> Vec<f64> {
        let interval = |[a, b]: &[FrameRecord; 2]| millis(b.finished - a.finished);
        self.frames.array_windows().map(interval).collect()
    }

    /// For each frame shown, from the start of its work to its display, in milliseconds.
    pub fn latencies_ms(&self) -> Option<Vec<f64>> {
        let latency = |it: &Shown| it.refresh.time.saturating_sub(self.frames[it.frame].began);
        let shown = self.shown.as_ref()?;
        Some(shown.iter().map(latency).map(millis).collect())
    }

    /// For each frame seen, when it appeared and the simulated time it showed, in seconds from the
    /// first. Without display times, every frame counts as seen when it was presented.
    pub fn seen(&self) -> Vec<[f64; 2]> {
        let point = |time: Duration, frame: &FrameRecord| [time.as_secs_f64(), frame.simulated];
        let mut seen: Vec<_> = match &self.shown {
            Some(shown) => shown
                .iter()
                .map(|shown| point(shown.refresh.time, &self.frames[shown.frame]))
                .collect(),
            None => self
                .frames
                .iter()
                .map(|frame| point(frame.finished, frame))
                .collect(),
        };
        let first = seen[0];
        for point in &mut seen {
            *point = [point[0] - first[0], point[1] - first[1]];
        }
        seen
    }

    /// Every refresh from the first frame shown to the last. Repeats are spread evenly between two
    /// frames, which is exact unless the refresh rate is variable.
    pub fn sights(&self) -> impl Iterator<Item = Sight> {
        let shown = self.shown.as_deref().unwrap_or_default();
        shown.iter().enumerate().flat_map(move |(index, this)| {
            let (first, next) = (shown[0], shown.get(index + 1).unwrap_or(this));
            let stay = (next.refresh.number - this.refresh.number).max(1) as u32;
            let period = (next.refresh.time - this.refresh.time) / stay;
            let skips = shown[..index].last().map(|it| this.frame - it.frame - 1);
            (0..stay).map(move |repeats| Sight {
                time: (this.refresh.time - first.refresh.time + period * repeats).as_secs_f64(),
                simulated: self.frames[this.frame].simulated - self.frames[first.frame].simulated,
                repeats,
                skips: skips.filter(|_| repeats == 0).unwrap_or(0),
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_frame_of_unknown_fate_makes_a_whole_run_an_estimate() {
        let refresh = |number| Refresh {
            number,
            time: Duration::from_millis(10 * number),
        };
        let mut entries = [0, 1, 2].map(|number| Entry {
            fate: Fate::Shown(refresh(2 * number)),
            estimate: Some(refresh(number)),
            ..Entry::default()
        });
        let outcome = |entries: &[Entry]| {
            let run = Run::of_entries(entries);
            (run.is_estimated, run.sights().count())
        };
        assert_eq!(outcome(&entries), (false, 5));
        entries[1].fate = Fate::Unknown;
        assert_eq!(outcome(&entries), (true, 3));
        entries[1].estimate = None;
        assert_eq!(outcome(&entries), (true, 0));
    }
}
