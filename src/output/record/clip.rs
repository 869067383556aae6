//! Which moments of a run a recording shows, so that it plays at the speed asked for.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::Format;

/// A time in a run: `fraction` of the way through the tick that ends at `tick`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub tick: u64,
    pub fraction: f32,
}

impl Moment {
    /// A time this close to a tick, in ticks, shows that tick.
    pub const SLACK: f64 = 1e-3;

    /// This many ticks from the start.
    pub fn after(ticks: f64) -> Self {
        let tick = (ticks - Self::SLACK).ceil().max(0.0);
        Self {
            tick: tick as u64,
            fraction: (1.0 + ticks - tick).min(1.0) as f32,
        }
    }

    pub fn later_by(self, ticks: u64) -> Self {
        Self {
            tick: self.tick + ticks,
            ..self
        }
    }

    pub fn ticks(self) -> f64 {
        self.tick as f64 - 1.0 + f64::from(self.fraction)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Clip {
    pub fps: f64,
    ticks_per_frame: f64,
    first_tick: u64,
    last_tick: u64,
}

impl Clip {
    /// Plays `ticks` at `speed` times their true rate. The frames come at `fps`, or else at that true
    /// rate, but no faster than the format takes them.
    pub fn played(
        ticks: RangeInclusive<u64>,
        tick_length: Duration,
        speed: f64,
        fps: Option<f64>,
        format: Format,
    ) -> Self {
        let tick_rate = 1.0 / tick_length.as_secs_f64();
        let fps = fps.unwrap_or(tick_rate).min(format.most_fps());
        Self {
            fps,
            // A tick of 1/60 s is not a whole number of nanoseconds, yet 30 FPS must be two ticks.
            ticks_per_frame: f64::from((tick_rate * speed / fps) as f32),
            first_tick: *ticks.start(),
            last_tick: *ticks.end(),
        }
    }

    pub fn end(self) -> Moment {
        Moment {
            tick: self.last_tick,
            fraction: 1.0,
        }
    }

    /// Evenly spaced from the first tick, and ending exactly on the last.
    pub fn moments(self) -> impl Iterator<Item = Moment> {
        let times = (0_u64..).map(move |frame| frame as f64 * self.ticks_per_frame);
        let length = (self.last_tick - self.first_tick) as f64;
        let before_end = times.take_while(move |&time| time < length - Moment::SLACK);
        let moment = move |time| Moment::after(time).later_by(self.first_tick);
        before_end.map(moment).chain([self.end()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TICK: Duration = Duration::from_nanos(16_666_667);

    /// The rate, and the time of each frame in tenths of a tick.
    fn frames(last_tick: u64, fps: Option<f64>, format: Format) -> (f64, Vec<u64>) {
        times(Clip::played(0..=last_tick, TICK, 1.0, fps, format))
    }

    fn times(clip: Clip) -> (f64, Vec<u64>) {
        let tenths = |at: Moment| at.tick * 10 + (at.fraction * 10.0).round() as u64 - 10;
        (clip.fps.round(), clip.moments().map(tenths).collect())
    }

    #[test]
    fn by_default_each_tick_is_a_frame() {
        assert_eq!(frames(3, None, Format::Mp4), (60.0, vec![0, 10, 20, 30]));
        assert_eq!(frames(0, None, Format::Mp4), (60.0, vec![0]));
    }

    #[test]
    fn a_stretch_plays_from_its_first_tick_at_any_speed() {
        let at = |speed| times(Clip::played(7..=9, TICK, speed, None, Format::Mp4));
        assert_eq!(at(0.5), (60.0, vec![70, 75, 80, 85, 90]));
        assert_eq!(at(2.0), (60.0, vec![70, 90]));
    }

    #[test]
    fn at_another_rate_frames_fall_between_ticks() {
        assert_eq!(
            frames(6, None, Format::Gif),
            (50.0, vec![0, 12, 24, 36, 48, 60])
        );
        assert_eq!(
            frames(5, Some(30.0), Format::Gif),
            (30.0, vec![0, 20, 40, 50])
        );
        assert_eq!(frames(1, Some(120.0), Format::Mp4), (120.0, vec![0, 5, 10]));
    }
}
