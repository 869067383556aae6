//! Joins each frame of the window to the news of when it was shown.
//!
//! That news comes some refreshes after the frame, or never. So frames wait here, and leave in
//! order, each with what the system said and with an estimate. The two are kept apart, so that no
//! estimate can be taken for a measurement.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::display::{Display, Refresh};
use super::{FrameRecord, LoopReport, Mode, PresentMode, Work};

/// How long a frame waits for its answer.
const PATIENCE: Duration = Duration::from_millis(1200);
/// A counter that moved further than this from one frame to the next is another monitor's.
const MOST_COUNTED: u64 = 1000;

/// What the system says of one present.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    pub id: u64,
    /// `None` if the frame was thrown away.
    pub sighting: Option<Sighting>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sighting {
    pub time: Duration,
    /// Of a display that has a fixed one, where the system tells.
    pub period: Option<Duration>,
    /// The display's count of its refreshes, where it has one.
    pub count: Option<u64>,
}

/// A frame of the animation, and all that will be known of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    pub mode: Mode,
    pub present_mode: PresentMode,
    /// What was being added when it was drawn.
    pub work: Work,
    pub record: FrameRecord,
    /// No pause came between the frame before and this one.
    pub follows: bool,
    pub fate: Fate,
    /// `None` where no display keeps time.
    pub estimate: Option<Refresh>,
}

/// What was measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fate {
    Shown(Refresh),
    Dropped,
    #[default]
    Unknown,
}

struct Waiting {
    entry: Entry,
    /// Its own present, and those that drew the same tick again for the interface.
    ids: RangeInclusive<u64>,
    unanswered: u32,
    sighting: Option<Sighting>,
}

#[derive(Default)]
pub struct Ledger {
    waiting: VecDeque<Waiting>,
    /// Answers are worth waiting for.
    is_answered: bool,
    /// Some compositors say of every frame that it was thrown away, so that is believed only of one
    /// that has also shown a frame.
    has_sighted: bool,
    follows: bool,
    measured: Numbering,
    estimated: Numbering,
    /// For the estimates of frames that do not wait for the display.
    ideal: Option<Display>,
}

impl Ledger {
    pub fn new(expects_answers: bool) -> Self {
        Self {
            is_answered: expects_answers,
            ..Self::default()
        }
    }

    /// Adds a frame of the animation. `forecast` is when Fifo is expected to show it.
    pub fn add(
        &mut self,
        id: u64,
        record: FrameRecord,
        forecast: Option<Duration>,
        report: &LoopReport,
    ) {
        let entry = Entry {
            mode: report.mode,
            present_mode: report.present_mode,
            work: report.work,
            record,
            follows: std::mem::replace(&mut self.follows, true),
            fate: Fate::Unknown,
            estimate: self.estimate(&record, forecast, report),
        };
        self.waiting.push_back(Waiting {
            entry,
            ids: id..=id,
            unanswered: 1,
            sighting: None,
        });
    }

    /// Present `id` showed the same tick as the frame before, so either puts that tick on display.
    pub fn add_copy(&mut self, id: u64) {
        if let Some(last) = self.waiting.back_mut() {
            last.ids = *last.ids.start()..=id;
            last.unanswered += 1;
        }
    }

    fn estimate(
        &mut self,
        record: &FrameRecord,
        forecast: Option<Duration>,
        report: &LoopReport,
    ) -> Option<Refresh> {
        let is_fifo = report.present_mode == PresentMode::Fifo;
        let is_unruled = is_fifo && report.vsync_effective == Some(false);
        let hz = report.true_hz.or(report.refresh_hz);
        let hz = hz.filter(|_| !is_unruled)?;
        let ideal = || Display::new(hz, None, report.present_mode);
        let time = forecast.unwrap_or_else(|| {
            let display = self.ideal.get_or_insert_with(ideal);
            display.present(record.taken).time
        });
        Some(self.estimated.number(Sighting {
            time,
            period: Some(Duration::from_secs_f64(hz.recip())),
            count: None,
        }))
    }

    /// No figure may span this moment.
    pub fn interrupt(&mut self) {
        (self.follows, self.ideal) = (false, None);
    }

    pub fn answer(&mut self, answer: Answer) {
        self.is_answered = true;
        self.has_sighted |= answer.sighting.is_some();
        let mut waiting = self.waiting.iter_mut();
        if let Some(it) = waiting.find(|it| it.ids.contains(&answer.id)) {
            it.unanswered = it.unanswered.saturating_sub(1);
            it.sighting = it.sighting.or(answer.sighting);
        }
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// The oldest frame, once no more will be learnt of it.
    pub fn settle(&mut self, now: Duration) -> Option<Entry> {
        let oldest = self.waiting.front()?;
        let is_known = oldest.sighting.is_some() || oldest.unanswered == 0;
        if !is_known && self.is_answered && now < oldest.entry.record.taken + PATIENCE {
            return None;
        }
        // One lost answer among others is no reason to stop waiting.
        self.is_answered &= is_known || self.waiting.iter().any(|it| it.unanswered == 0);
        let oldest = self.waiting.pop_front()?;
        let fate = match oldest.sighting {
            Some(sighting) => Fate::Shown(self.measured.number(sighting)),
            None if is_known && self.has_sighted => Fate::Dropped,
            None => Fate::Unknown,
        };
        Some(Entry {
            fate,
            ..oldest.entry
        })
    }
}

/// Numbers the refreshes at which frames appear, across any change of monitor.
#[derive(Default)]
struct Numbering(Option<(Refresh, Option<u64>)>);

impl Numbering {
    fn number(&mut self, sighting: Sighting) -> Refresh {
        let mut refresh = Refresh {
            number: 0,
            time: sighting.time,
        };
        if let Some((last, last_count)) = self.0 {
            refresh.time = refresh.time.max(last.time);
            let passed = refresh.time - last.time;
            let timed = (sighting.period).map(|it| passed.div_duration_f64(it).round() as u64);
            let counted = sighting.count.zip(last_count);
            let counted = counted.and_then(|(count, last)| count.checked_sub(last));
            let steps = timed.or(counted.filter(|&steps| steps <= MOST_COUNTED));
            refresh.number = last.number + steps.unwrap_or(1);
        }
        self.0 = Some((refresh, sighting.count));
        refresh
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    /// Frames 1 to `count`, presented 10 ms apart, under Mailbox on a 50 Hz display.
    fn ledger(expects_answers: bool, count: u64) -> Ledger {
        let report = LoopReport {
            present_mode: PresentMode::Mailbox,
            refresh_hz: Some(50.0),
            ..LoopReport::default()
        };
        let mut ledger = Ledger::new(expects_answers);
        for id in 1..=count {
            let record = FrameRecord {
                taken: ms(10 * id),
                ..FrameRecord::default()
            };
            ledger.add(id, record, None, &report);
        }
        ledger
    }

    fn shown(id: u64, time_ms: u64, period: Option<Duration>, count: Option<u64>) -> Answer {
        let time = ms(time_ms);
        let sighting = Some(Sighting {
            time,
            period,
            count,
        });
        Answer { id, sighting }
    }

    fn thrown_away(id: u64) -> Answer {
        Answer { id, sighting: None }
    }

    fn fates(ledger: &mut Ledger, now_ms: u64) -> Vec<Fate> {
        let entries = std::iter::from_fn(|| ledger.settle(ms(now_ms)));
        entries.map(|entry| entry.fate).collect()
    }

    fn at(number: u64, time_ms: u64) -> Fate {
        let time = ms(time_ms);
        Fate::Shown(Refresh { number, time })
    }

    #[test]
    fn frames_leave_in_order_whatever_the_order_of_the_answers() {
        let mut ledger = ledger(true, 4);
        ledger.answer(thrown_away(2));
        assert_eq!(fates(&mut ledger, 50), []);
        ledger.answer(shown(1, 20, Some(ms(20)), None));
        ledger.answer(shown(3, 60, Some(ms(20)), None));
        assert_eq!(
            fates(&mut ledger, 70),
            [at(0, 20), Fate::Dropped, at(2, 60)]
        );
        assert_eq!(fates(&mut ledger, 5000), [Fate::Unknown]);
    }

    #[test]
    fn with_no_period_the_displays_counter_tells_the_repeats() {
        let mut ledger = ledger(true, 4);
        for (id, count) in [(1, 700), (2, 703), (3, 9), (4, 10)] {
            ledger.answer(shown(id, 20 * id, None, Some(count)));
        }
        let expected = [at(0, 20), at(3, 40), at(4, 60), at(5, 80)];
        assert_eq!(fates(&mut ledger, 90), expected);
    }

    #[test]
    fn a_tick_is_shown_if_the_interfaces_copy_of_it_is() {
        let mut ledger = ledger(true, 1);
        ledger.add_copy(2);
        ledger.answer(thrown_away(1));
        assert_eq!(fates(&mut ledger, 30), []);
        ledger.answer(shown(2, 40, None, None));
        assert_eq!(fates(&mut ledger, 50), [at(0, 40)]);
    }

    #[test]
    fn a_compositor_that_never_shows_a_frame_measures_nothing() {
        let mut ledger = ledger(true, 2);
        ledger.answer(thrown_away(1));
        ledger.answer(thrown_away(2));
        assert_eq!(fates(&mut ledger, 30), [Fate::Unknown; 2]);
    }

    #[test]
    fn with_no_one_to_answer_frames_leave_at_once_with_an_estimate() {
        let mut ledger = ledger(false, 5);
        let entries = Vec::from_iter(std::iter::from_fn(|| ledger.settle(ms(50))));
        assert!(entries.iter().all(|entry| entry.fate == Fate::Unknown));
        let numbers = entries.iter().map(|entry| entry.estimate.unwrap().number);
        assert_eq!(Vec::from_iter(numbers), [0, 1, 1, 2, 2]);
    }
}
