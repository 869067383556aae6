//! A box over the foot of the stage while a picture or a clip is being made.

use egui::{Align2, Area, Button, Context, Id, Label, ProgressBar, Rect, RichText, Ui, vec2};

use crate::ui::{theme, widgets};

const BAR_WIDTH: f32 = 220.0;
const BUTTON_WIDTH: f32 = 72.0;
const PADDING: i8 = 10;
/// Seconds between pictures of the bar, while nothing else moves.
const REPAINT_EVERY: f32 = 0.1;

/// Returns whether Cancel was clicked.
pub fn show(ctx: &Context, stage: Rect, name: &str, share: f32) -> bool {
    ctx.request_repaint_after_secs(REPAINT_EVERY);
    // On a narrow stage the button goes under the bar, so that the box covers no panel.
    let room = stage.width() - 4.0 * f32::from(PADDING);
    let is_narrow = room < BAR_WIDTH + BUTTON_WIDTH;
    let bar_width = room.clamp(BUTTON_WIDTH, BAR_WIDTH);
    let content = |ui: &mut Ui| {
        ui.vertical(|ui| {
            ui.set_width(bar_width);
            let text = format!("{:.0}%  ·  Saving {name}", (100.0 * share).floor());
            ui.add(Label::new(RichText::new(text).small()).truncate());
            let bar = ProgressBar::new(share).desired_height(6.0);
            ui.add(bar.fill(theme::ACCENT));
        });
        let width = if is_narrow { bar_width } else { BUTTON_WIDTH };
        widgets::bar_button(ui, width, Button::new("Cancel"))
            .accessible_name("Cancel the export")
            .on_hover_text("Stop, and leave no file (Esc)")
            .clicked()
    };
    let lay_out = |ui: &mut Ui| match is_narrow {
        true => content(ui),
        false => ui.horizontal(content).inner,
    };
    let frame = widgets::dialog_frame(ctx).inner_margin(PADDING);
    let area = Area::new(Id::unique("export"))
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(stage.center_bottom() - vec2(0.0, PADDING.into()));
    area.show(ctx, |ui| frame.show(ui, lay_out).inner).inner
}
