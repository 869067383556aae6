//! A ring at the pointer, drawn with the frame. The system's own pointer is not, so the gap between
//! the two as they move is the latency.

use egui::{Align2, Color32, Context, FontId, Id, LayerId, Order, Stroke, vec2};

use super::theme;
use crate::pacing::LoopReport;

const RADIUS: f32 = 14.0;

pub fn paint(ctx: &Context, report: &LoopReport) {
    let Some(pointer) = ctx.pointer_hover_pos() else {
        return;
    };
    let painter = ctx.layer_painter(LayerId::new(Order::Tooltip, Id::unique("marker")));
    // The dark edge keeps it in view on a light scene.
    painter.circle_stroke(pointer, RADIUS - 1.0, Stroke::new(5.0, Color32::BLACK));
    painter.circle_stroke(pointer, RADIUS, Stroke::new(3.0, theme::GOOD));
    if let Some(it) = report.on_display.filter(|_| report.fps > 0.0) {
        let mark = if it.is_estimated { "≈" } else { "" };
        let text = format!("{mark}{:.0} ms", it.latency_ms);
        let text = painter.layout_no_wrap(text, FontId::proportional(12.5), theme::GOOD);
        let place =
            Align2::CENTER_BOTTOM.anchor_size(pointer - vec2(0.0, RADIUS + 8.0), text.size());
        painter.rect_filled(place.expand(2.0), 3.0, theme::WELL);
        painter.galley(place.min, text, theme::GOOD);
    }
}
