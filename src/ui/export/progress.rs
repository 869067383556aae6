//! A box over the foot of the stage while a picture or a clip is being made.

use egui::{Align2, Area, Button, Context, Id, Label, ProgressBar, Rect, RichText, vec2};

use crate::ui::{theme, widgets};

const BAR_WIDTH: f32 = 220.0;
/// Seconds between pictures of the bar, while nothing else moves.
const REPAINT_EVERY: f32 = 0.1;

/// Returns whether Cancel was clicked.
pub fn show(ctx: &Context, stage: Rect, name: &str, share: f32) -> bool {
    ctx.request_repaint_after_secs(REPAINT_EVERY);
    let area = Area::new(Id::unique("export"))
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(stage.center_bottom() - vec2(0.0, 12.0));
    let frame = widgets::dialog_frame(ctx).inner_margin(10);
    let content = |ui: &mut egui::Ui| {
        ui.vertical(|ui| {
            ui.set_width(BAR_WIDTH);
            let text = format!("{:.0}%  ·  Saving {name}", (100.0 * share).floor());
            ui.add(Label::new(RichText::new(text).small()).truncate());
            let bar = ProgressBar::new(share).desired_height(6.0);
            ui.add(bar.fill(theme::ACCENT));
        });
        widgets::bar_button(ui, 72.0, Button::new("Cancel"))
            .accessible_name("Cancel the export")
            .on_hover_text("Stop, and leave no file (Esc)")
            .clicked()
    };
    let shown = area.show(ctx, |ui| frame.show(ui, |ui| ui.horizontal(content).inner));
    shown.inner.inner
}
