//! Which moments of a run a recording shows, so that it plays at the scene's true speed.

use std::time::Duration;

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

    pub fn ticks(self) -> f64 {
        self.tick as f64 - 1.0 + f64::from(self.fraction)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Clip {
    pub fps: f64,
    ticks_per_frame: f64,
    last_tick: u64,
}

impl Clip {
    /// Ticks 0 to `last_tick`, at `fps` or else at a frame a tick, but at no more than `most_fps`.
    pub fn new(last_tick: u64, tick_length: Duration, fps: Option<f64>, most_fps: f64) -> Self {
        let tick_rate = 1.0 / tick_length.as_secs_f64();
        let fps = fps.unwrap_or(tick_rate).min(most_fps);
        Self {
            fps,
            // A tick of 1/60 s is not a whole number of nanoseconds, yet 30 FPS must be two ticks.
            ticks_per_frame: f64::from((tick_rate / fps) as f32),
            last_tick,
        }
    }

    pub fn end(self) -> Moment {
        Moment {
            tick: self.last_tick,
            fraction: 1.0,
        }
    }

    /// Evenly spaced from tick 0, and ending exactly on the last tick.
    pub fn moments(self) -> impl Iterator<Item = Moment> {
        let times = (0_u64..).map(move |frame| frame as f64 * self.ticks_per_frame);
        let before_end =
            times.take_while(move |&time| time < self.last_tick as f64 - Moment::SLACK);
        before_end.map(Moment::after).chain([self.end()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rate, and the time of each frame in tenths of a tick.
    fn frames(last_tick: u64, fps: Option<f64>, most_fps: f64) -> (f64, Vec<u64>) {
        let clip = Clip::new(last_tick, Duration::from_nanos(16_666_667), fps, most_fps);
        let tenths = |at: Moment| at.tick * 10 + (at.fraction * 10.0).round() as u64 - 10;
        (clip.fps.round(), clip.moments().map(tenths).collect())
    }

    #[test]
    fn by_default_each_tick_is_a_frame() {
        assert_eq!(frames(3, None, 240.0), (60.0, vec![0, 10, 20, 30]));
        assert_eq!(frames(0, None, 240.0), (60.0, vec![0]));
    }

    #[test]
    fn at_another_rate_frames_fall_between_ticks() {
        assert_eq!(frames(6, None, 50.0), (50.0, vec![0, 12, 24, 36, 48, 60]));
        assert_eq!(frames(5, Some(30.0), 50.0), (30.0, vec![0, 20, 40, 50]));
        assert_eq!(frames(1, Some(120.0), 240.0), (120.0, vec![0, 5, 10]));
    }
}
