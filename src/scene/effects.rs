//! Colour cycles and text. Both are functions of the tick alone, so they rewind for free.

use serde::{Deserialize, Serialize};

use crate::ball::Color;

/// Fades a ball's colour to another and back, for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColorCycle {
    pub to: Color,
    /// 255ths of the way, each tick. At least 1.
    pub step: u8,
}

impl ColorCycle {
    /// The original steps a counter, and clamps and turns it only once it has passed 0 or 255.
    /// So a sweep takes one tick more than the steps that fit.
    pub fn color_at(self, from: Color, tick: u64) -> Color {
        let step = u64::from(self.step);
        let sweep = 255 / step + 1;
        let travelled = tick % sweep * step;
        let outward = (tick / sweep).is_multiple_of(2);
        let share = if outward { travelled } else { 255 - travelled };
        Color(std::array::from_fn(|channel| {
            let [from, to] = [from, self.to].map(|color| u64::from(color.0[channel]));
            ((from * (255 - share) + to * share + 127) / 255) as u8
        }))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    pub message: String,
    /// The left end of the baseline.
    pub position: [f64; 2],
    pub size: f64,
    pub bold: bool,
    /// Shows one more character each tick, and then starts again from none.
    pub typewriter: bool,
    /// Never empty. A typewriter takes the next for each pass.
    pub colors: Vec<Color>,
}

impl Text {
    /// A quiet caption at the top left of `world`.
    pub fn caption(message: String, world: [f64; 2]) -> Self {
        let size = (world[0].min(world[1]) / 20.0).max(1.0);
        Self {
            message,
            position: [size * 0.75, size * 1.5],
            size,
            bold: false,
            typewriter: false,
            colors: vec![Color::rgb(0x8b, 0x98, 0xad)],
        }
    }

    pub fn at(&self, tick: u64) -> (&str, Color) {
        if !self.typewriter {
            return (&self.message, self.colors[0]);
        }
        let pass = self.message.chars().count() as u64 + 1;
        // The original has typed a character by the time of its first frame.
        let typed = tick + 1;
        let end = self.message.char_indices().nth((typed % pass) as usize);
        (
            &self.message[..end.map_or(self.message.len(), |(index, _)| index)],
            self.colors[(typed / pass % self.colors.len() as u64) as usize],
        )
    }
}
