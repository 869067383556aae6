//! A clip of what the model's display shows under several modes, each in a panel of its own.
//!
//! Above each panel stand the mode and its counts so far. Below it is a strip with a mark for each
//! recent refresh, which stands out at a repeat or a skip, as does the panel's frame. All of that is
//! the labels and lines of one more `Frame`, over which the panels' pictures are laid.

use std::time::Duration;

use anyhow::Result;
use image::RgbaImage;

use crate::ball::Color;
use crate::error::InputError;
use crate::frame::{Frame, Label, Line, Style};
use crate::output::record::Moment;
use crate::pacing::{DisplayModel, Mode, Sight};
use crate::render::{Offscreen, Shot};

/// Pixels: around and between the panels, above them for the titles, and below for the strips and
/// the caption.
const GAP: u32 = 12;
const HEAD: u32 = 52;
const FOOT: u32 = 62;
/// A smaller panel has no room for its title.
const LEAST_PANEL: [u32; 2] = [140, 40];
/// Without `--size`, a picture is no larger than this.
const LARGEST_DEFAULT: [f64; 2] = [1280.0, 720.0];
/// Between the marks of two refreshes, in pixels.
const PITCH: f32 = 7.0;

const BACKGROUND: Color = Color::rgb(0x1b, 0x1f, 0x27);
const TEXT: Color = Color::rgb(0xe6, 0xe9, 0xef);
const MUTED: Color = Color::rgb(0xa3, 0xac, 0xbc);
const EVEN: Color = Color::rgb(0x4a, 0x54, 0x68);
const REPEAT: Color = Color::rgb(0xf2, 0xbd, 0x62);
const SKIP: Color = Color::rgb(0xff, 0x6b, 0x66);

/// Where the panels are in the picture.
#[derive(Clone, Copy)]
pub struct Panels {
    pub picture: [u32; 2],
    pub panel: [u32; 2],
}

impl Panels {
    /// `natural` is the size that the scene would have alone.
    pub fn new(count: usize, natural: [u32; 2], picture: Option<[u32; 2]>) -> Result<Self> {
        let count = count as u32;
        let around = [GAP * (count + 1), HEAD + FOOT];
        let whole = |panel: [u32; 2]| [panel[0] * count + around[0], panel[1] + around[1]];
        let inside = |picture: [u32; 2]| {
            let [width, height] = [0, 1].map(|axis| picture[axis].saturating_sub(around[axis]));
            [width / count, height]
        };
        let picture = picture.unwrap_or_else(|| {
            let room = inside(LARGEST_DEFAULT.map(|side| side as u32));
            let fit = |axis: usize| f64::from(room[axis]) / f64::from(natural[axis]);
            let scale = fit(0).min(fit(1)).min(1.0);
            let side = |axis: usize| (f64::from(natural[axis]) * scale).round() as u32;
            whole([0, 1].map(|axis| side(axis).max(LEAST_PANEL[axis])))
        });
        let panel = inside(picture);
        if (0..2).any(|axis| panel[axis] < LEAST_PANEL[axis]) {
            let [width, height] = whole(LEAST_PANEL);
            let problem = format!("--size must be at least {width}x{height} for these modes");
            return Err(InputError::new(problem).into());
        }
        Ok(Self { picture, panel })
    }

    fn corner(&self, index: usize) -> [u32; 2] {
        [GAP + index as u32 * (self.panel[0] + GAP), HEAD]
    }
}

/// What the display shows under one mode.
struct Lane {
    mode: Mode,
    sights: Vec<Sight>,
    /// How many of them the clip has reached, and the repeats and skips among those.
    reached: usize,
    faults: [usize; 2],
}

pub struct SideBySide {
    panels: Panels,
    lanes: Vec<Lane>,
    tick_seconds: f64,
    caption: String,
}

impl SideBySide {
    /// For a clip of `length` on the display, played at `speed`.
    pub fn new(
        panels: Panels,
        modes: &[Mode],
        model: &DisplayModel,
        length: Duration,
        speed: f64,
    ) -> Result<Self> {
        let lane = |&mode: &Mode| {
            Ok(Lane {
                mode,
                sights: model.run(mode, length)?.sights().collect(),
                reached: 0,
                faults: [0; 2],
            })
        };
        let rate = match model.variable {
            Some(range) => format!("{}–{}", range.low, range.high),
            None => model.refresh_hz.to_string(),
        };
        let speed = (speed * 1e3).round() / 1e3;
        Ok(Self {
            panels,
            lanes: modes.iter().map(lane).collect::<Result<_>>()?,
            tick_seconds: model.tick_length.as_secs_f64(),
            caption: format!("A model of {rate} Hz, at {speed}× speed"),
        })
    }

    /// The picture at `now`, which must not go back. `draw` gives a panel's scene at a moment.
    pub fn picture(
        &mut self,
        now: Moment,
        screen: &mut Offscreen,
        mut draw: impl FnMut(usize, Moment) -> Result<RgbaImage>,
    ) -> Result<RgbaImage> {
        let mut frame = Frame {
            world: self.panels.picture.map(|side| side as f32),
            style: Style {
                background: BACKGROUND,
                ..Style::default()
            },
            ..Frame::default()
        };
        let bottom = frame.world[1] - GAP as f32;
        frame.labels = vec![label(&self.caption, [GAP as f32, bottom], 13.0, MUTED)];
        for (index, lane) in self.lanes.iter_mut().enumerate() {
            lane.reach((now.ticks() + Moment::SLACK) * self.tick_seconds);
            let [left, top] = self.panels.corner(index).map(|it| it as f32);
            let [width, height] = self.panels.panel.map(|it| it as f32);
            lane.write_title(&mut frame, left, width);
            lane.mark(&mut frame, [left, top, left + width, top + height]);
        }
        screen.draw(&frame, &Shot::default())?;
        let mut picture = screen.picture()?;
        for (index, lane) in self.lanes.iter().enumerate() {
            let simulated = lane.sights[lane.reached - 1].simulated;
            let panel = draw(index, Moment::after(simulated / self.tick_seconds))?;
            let [x, y] = self.panels.corner(index).map(i64::from);
            image::imageops::replace(&mut picture, &panel, x, y);
        }
        Ok(picture)
    }
}

impl Lane {
    fn reach(&mut self, seconds: f64) {
        while let Some(sight) = self
            .sights
            .get(self.reached)
            .filter(|it| it.time <= seconds)
        {
            self.faults[0] += usize::from(sight.repeats > 0);
            self.faults[1] += sight.skips;
            self.reached += 1;
        }
    }

    fn write_title(&self, frame: &mut Frame, left: f32, width: f32) {
        frame.labels.push(Label {
            bold: true,
            ..label(self.mode.name(), [left, 23.0], 16.0, TEXT)
        });
        // The two counts take about 15 ems.
        let size = (width / 15.0).min(13.0);
        let kinds = [("repeats", REPEAT, 0.0), ("skips", SKIP, 7.8 * size)];
        for (count, (name, color, offset)) in self.faults.into_iter().zip(kinds) {
            let color = if count > 0 { color } else { MUTED };
            let text = format!("{name}: {count}");
            frame
                .labels
                .push(label(&text, [left + offset, 42.0], size, color));
        }
    }

    /// Draws the strip and the frame of the panel with these edges.
    fn mark(&self, frame: &mut Frame, [left, top, right, bottom]: [f32; 4]) {
        let mut line = |from, to, width, color| {
            frame.lines.push(Line {
                from,
                to,
                width,
                color,
            })
        };
        // The strip fills from the left, and then moves along.
        let room = ((right - left) / PITCH) as usize;
        let recent = &self.sights[self.reached.saturating_sub(room)..self.reached];
        for (place, sight) in recent.iter().enumerate() {
            // A repeat points down and a skip up, so that they differ in more than colour.
            let (x, middle) = (left + PITCH * place as f32 + 2.0, bottom + 20.0);
            let (above, below) = match color(sight) {
                REPEAT => (2.0, 10.0),
                SKIP => (10.0, 2.0),
                _ => (2.0, 2.0),
            };
            line([x, middle - above], [x, middle + below], 4.0, color(sight));
        }
        let color = color(&self.sights[self.reached - 1]);
        let width = if color == EVEN { 2.0 } else { 8.0 };
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
        for side in 0..4 {
            line(corners[side], corners[(side + 1) % 4], width, color);
        }
    }
}

fn color(sight: &Sight) -> Color {
    match sight {
        Sight { repeats: 1.., .. } => REPEAT,
        Sight { skips: 1.., .. } => SKIP,
        _ => EVEN,
    }
}

fn label(text: &str, position: [f32; 2], size: f32, color: Color) -> Label {
    Label {
        text: text.into(),
        position,
        size,
        bold: false,
        color,
    }
}
