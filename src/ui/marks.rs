//! What is drawn on the balls: the selection's ring, stuck pairs and velocity arrows.
//!
//! Marks are interpolated as the balls are, so they stay on them between ticks.

use egui::emath::Rot2;
use egui::{Color32, Painter, Pos2, Stroke, Vec2};

use super::Input;
use super::stage::Mapping;
use crate::session::{Mark, Selection};

/// An arrow ends where its ball would be after this many ticks.
pub const ARROW_TICKS: f32 = crate::editor::VELOCITY_TICKS as f32;
/// Logical pixels.
const ARROW_HEAD: f32 = 7.0;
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
    let ink = match paper.intensity() > 0.5 {
        true => Color32::from_gray(30),
        false => Color32::from_gray(240),
    };
    if let Some(Selection { mark, .. }) = &input.status.selection {
        // A band clears the crowd around a tiny ball, where a ring alone would be lost.
        if mark.radius * mapping.scale() < 1.5 * RING_GAP {
            ring(mark, RING_GAP - 2.0, Stroke::new(6.0, paper));
        }
        ring(mark, RING_GAP - 1.0, Stroke::new(2.0, ink));
    }
    for mark in &input.status.arrows.marks {
        let vector = Vec2::from(mark.velocity) * ARROW_TICKS * mapping.scale();
        arrow(painter, centre(mark), vector, ink);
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

/// Unlike egui's own, its head does not grow with its length.
fn arrow(painter: &Painter, from: Pos2, vector: Vec2, color: Color32) {
    let length = vector.length();
    if length < 1.0 {
        return;
    }
    let (tip, stroke) = (from + vector, Stroke::new(1.5, color));
    let back = -vector / length * ARROW_HEAD.min(length / 2.0);
    let [left, right] = [-0.45, 0.45].map(|angle| tip + Rot2::from_angle(angle) * back);
    painter.line_segment([from, tip], stroke);
    painter.line(vec![left, tip, right], stroke);
}
