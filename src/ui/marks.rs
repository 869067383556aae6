//! What is drawn on the balls: the selection's ring, stuck pairs and velocity arrows.
//!
//! Marks are interpolated as the balls are, so they stay on them between ticks.

use egui::{Color32, Painter, Pos2, Stroke};
use glam::Vec2;

use super::Input;
use super::stage::Mapping;
use crate::frame::Line;
use crate::render;
use crate::session::{Mark, Selection};

/// An arrow ends where its ball would be after this many ticks.
pub const ARROW_TICKS: f32 = crate::ball::VELOCITY_TICKS as f32;
/// Logical pixels.
const RING_GAP: f32 = 4.0;

/// Shows on white and on black alike.
const STUCK: Color32 = Color32::from_rgb(0xf0, 0x8c, 0x00);

pub fn paint(painter: &Painter, mapping: Mapping, input: &Input) {
    let centre = |mark: &Mark| centre(mark, mapping, input.blend);
    let ring = |mark: &Mark, gap: f32, stroke: Stroke| {
        let radius = mark.radius * mapping.scale() + gap;
        painter.circle_stroke(centre(mark), radius, stroke);
    };

    let [red, green, blue, _] = input.frame.style.background.0;
    let paper = Color32::from_rgb(red, green, blue);
    let ink = Color32::from_gray(render::arrows::ink(input.frame.style.background).0[0]);
    if let Some(Selection { mark, .. }) = &input.status.selection {
        // A band clears the crowd around a tiny ball, where a ring alone would be lost.
        if mark.radius * mapping.scale() < 1.5 * RING_GAP {
            ring(mark, RING_GAP - 2.0, Stroke::new(6.0, paper));
        }
        ring(mark, RING_GAP - 1.0, Stroke::new(2.0, ink));
    }
    for [a, b] in &input.status.stuck {
        let stroke = Stroke::new(2.5, STUCK);
        ring(a, RING_GAP / 2.0, stroke);
        ring(b, RING_GAP / 2.0, stroke);
        painter.line_segment([centre(a), centre(b)], stroke);
    }
}

pub fn centre(mark: &Mark, mapping: Mapping, blend: f32) -> Pos2 {
    let from = mapping.to_screen(mark.motion.previous);
    from.lerp(mapping.to_screen(mark.motion.current), blend)
}

/// For the world's renderer, which draws thousands at a fraction of what egui's strokes cost.
pub fn arrows(mapping: Mapping, input: &Input) -> Vec<Line> {
    let arrow = |mark: &Mark| {
        let [from, to] = [mark.motion.previous, mark.motion.current].map(Vec2::from);
        let shaft = Vec2::from(mark.velocity) * ARROW_TICKS;
        (from.lerp(to, input.blend), shaft)
    };
    let arrows = input.status.arrows.marks.iter().map(arrow);
    let pixel = mapping.scale().recip();
    render::arrows::lines(arrows, pixel, input.frame.style.background).collect()
}
