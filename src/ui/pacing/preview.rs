//! Two modes side by side in slow motion, as the display model predicts them.
//!
//! Each lane leaves a mark wherever a refresh showed the ball. Even marks are smooth motion, a
//! wide gap is a skipped frame, and a stack is a repeated one.

use std::time::Duration;

use egui::{Context, Sense, Stroke, Ui, pos2, vec2};

use super::live::{REPEAT, SKIP};
use super::widgets::{Figure, Sign};
use super::{choose_mode, live, model_controls, theme, widgets};
use crate::pacing::{DisplayModel, Figures, LoopReport, Mode, Sight};

/// The refreshes in one crossing of the lane.
const REFRESHES: usize = 32;
/// How many of them are played in a second.
const PLAYED_PER_S: f64 = 6.0;
/// Long enough for the figures to show a slow beat.
const MODELLED: Duration = Duration::from_secs(2);
/// Points. Each lane has four figures under it.
const SIDE_BY_SIDE_WIDTH: f32 = 580.0;
const SHOWN: Sign = Sign(Figure::Disc, theme::ACCENT);

#[derive(Default)]
pub struct Preview {
    pub is_open: bool,
    /// Taken from the window when the view first opens.
    settings: Option<Settings>,
    lanes: Vec<Lane>,
}

#[derive(Clone, Copy, PartialEq)]
struct Settings {
    modes: [Mode; 2],
    model: DisplayModel,
}

struct Lane {
    figures: Figures,
    marks: Vec<Mark>,
}

/// What one refresh shows.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Mark {
    /// Simulated time and true time, in the mean time between two refreshes.
    place: f32,
    true_place: f32,
    /// How many refreshes before it showed the same frame.
    repeats: u32,
    follows_skip: bool,
}

impl Preview {
    pub fn show(&mut self, ctx: &Context, report: &LoopReport) {
        if !self.is_open {
            self.settings = None;
            return;
        }
        let mut settings = self.settings.unwrap_or_else(|| Settings::like(report));
        self.is_open = super::dialog(ctx, "A model, in slow motion", 680.0, |ui| {
            let text = "Not a measurement: the schedulers in front of an ideal display, at";
            widgets::note(ui, format!("{text} {PLAYED_PER_S} refreshes a second."));
            two_parts(ui, |ui, side| {
                let mode = &mut settings.modes[side];
                *mode = choose_mode(ui, *mode).unwrap_or(*mode);
                if let Some(lane) = self.lanes.get(side) {
                    lane.show(ui);
                }
            });
            let key = [
                (Sign(Figure::Tick, theme::MUTED), "true place"),
                (SHOWN, "as shown"),
                (REPEAT, "repeated"),
                (SKIP, "after a skip"),
            ];
            widgets::legend(ui, &key);
            two_parts(ui, |ui, side| match side {
                0 => model_controls::show_display(ui, &mut settings.model),
                _ => model_controls::show_loop(ui, &mut settings.model),
            });
        });
        if self.settings.replace(settings) != Some(settings) {
            let lanes = settings.modes.into_iter();
            self.lanes = lanes
                .filter_map(|mode| Lane::new(&settings.model, mode))
                .collect();
            ctx.request_repaint();
        }
        let next_step = (1.0 - (ctx.time() * PLAYED_PER_S).fract()) / PLAYED_PER_S;
        ctx.request_repaint_after_secs(next_step as f32);
    }
}

impl Settings {
    fn like(report: &LoopReport) -> Self {
        let other = if report.mode == Mode::Vsync {
            Mode::Sleep
        } else {
            report.mode
        };
        let model = DisplayModel {
            queue: report.queue,
            work: report.work,
            ..DisplayModel::ideal(
                report.refresh_hz.unwrap_or(60.0),
                report.tick_length.max(Duration::from_millis(1)),
            )
        };
        Self {
            modes: [Mode::Vsync, other],
            model,
        }
    }
}

/// Side by side where there is room, and otherwise one under the other.
fn two_parts(ui: &mut Ui, mut show: impl FnMut(&mut Ui, usize)) {
    ui.add_space(4.0);
    ui.scope(|ui| {
        if ui.available_width() < SIDE_BY_SIDE_WIDTH {
            return (0..2).for_each(|side| show(ui, side));
        }
        let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 28.0);
        ui.columns(2, |columns| {
            for (side, ui) in columns.iter_mut().enumerate() {
                ui.spacing_mut().item_spacing.x = gap;
                show(ui, side);
            }
        });
    });
    ui.add_space(4.0);
}

impl Lane {
    fn new(model: &DisplayModel, mode: Mode) -> Option<Self> {
        let run = model.run(mode, MODELLED).ok()?;
        let sights = Vec::from_iter(run.sights().take(REFRESHES));
        let period = sights.last()?.time / (sights.len() - 1) as f64;
        let mark = |sight: Sight| Mark {
            place: (sight.simulated / period) as f32,
            true_place: (sight.time / period) as f32,
            repeats: sight.repeats,
            follows_skip: sight.skips > 0,
        };
        let marks = sights.into_iter().map(mark).collect();
        Some(Self {
            figures: Figures::of(&run),
            marks,
        })
    }

    fn show(&self, ui: &mut Ui) {
        self.paint(ui, (ui.time() * PLAYED_PER_S) as usize % REFRESHES);
        let it = &self.figures;
        let tenths = |value: Option<f64>| value.map(|value| format!("{value:.1}"));
        let figures = [
            ("speed error", Some(format!("{:+.1}%", it.speed_error_pct))),
            ("repeat/s", tenths(it.repeated_per_s)),
            ("skip/s", tenths(it.skipped_per_s)),
            ("latency, ms", tenths(it.latency_ms.map(|it| it.mean))),
        ];
        live::show_row(ui, figures);
    }

    fn paint(&self, ui: &mut Ui, refresh: usize) {
        let (response, painter) =
            ui.allocate_painter(vec2(ui.available_width(), 84.0), Sense::hover());
        let lane = response.rect;
        painter.rect_filled(lane, theme::CORNER, theme::WELL);
        // With room for a ball that runs a little fast.
        let pitch = (lane.width() - 36.0) / (REFRESHES + 1) as f32;
        let x = |place: f32| lane.left() + 18.0 + place * pitch;
        let marks = &self.marks[..self.marks.len().min(refresh + 1)];
        for mark in marks {
            let y = lane.bottom() - 24.0 - 7.0 * mark.repeats.min(3) as f32;
            mark.sign().paint(&painter, pos2(x(mark.place), y));
            let tick = lane.bottom() - 15.0..=lane.bottom() - 8.0;
            painter.vline(x(mark.true_place), tick, Stroke::new(1.0, theme::MUTED));
        }
        let centre = |place| pos2(x(place), lane.top() + 22.0);
        if let Some(mark) = marks.last() {
            painter.circle_filled(centre(mark.place), 13.0, mark.sign().1);
            painter.circle_stroke(
                centre(mark.true_place),
                15.0,
                Stroke::new(1.0, theme::MUTED),
            );
        }
    }
}

impl Mark {
    fn sign(self) -> Sign {
        match self {
            Self { repeats: 1.., .. } => REPEAT,
            Self {
                follows_skip: true, ..
            } => SKIP,
            _ => SHOWN,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_show_each_repeat_and_skip() {
        let work = crate::pacing::Work::even(Duration::from_millis(4));
        let report = LoopReport {
            tick_length: Duration::from_secs(1) / 60,
            work,
            ..Default::default()
        };
        let faults = |mode| {
            let marks = Lane::new(&Settings::like(&report).model, mode)
                .unwrap()
                .marks;
            let count = |sign| {
                marks[1..=24]
                    .iter()
                    .filter(|mark| mark.sign() == sign)
                    .count()
            };
            [count(REPEAT), count(SKIP)]
        };
        // In 24 refreshes, or 400 ms, a 16 ms loop draws 25 frames and a 20 ms loop draws 20.
        assert_eq!(
            [Mode::Vsync, Mode::Sleep, Mode::FixedSleep].map(faults),
            [[0, 0], [0, 1], [4, 0]]
        );
    }
}
