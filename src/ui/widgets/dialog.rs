//! Dialogs that fit any window.

use egui::{Context, Frame, Id, Label, Modal, RichText, ScrollArea, Ui, Vec2};

use super::{Tip, scroll_by_page_keys};
use crate::ui::screen::Screen;
use crate::ui::theme;

const PHONE_PADDING: i8 = 12;

pub fn dialog_frame(ctx: &Context) -> Frame {
    Frame::popup(&ctx.global_style())
        .inner_margin(padding(ctx))
        .corner_radius(2 * theme::CORNER)
}

/// The most that can go in a [`dialog_frame`] that keeps off the window's edges.
pub fn dialog_room(ctx: &Context) -> Vec2 {
    let around = f32::from(padding(ctx) + Screen::of(ctx).margin());
    (ctx.content_rect().size() - Vec2::splat(2.0 * around)).max(Vec2::splat(8.0))
}

fn padding(ctx: &Context) -> i8 {
    match Screen::of(ctx).is_phone() {
        true => PHONE_PADDING,
        false => theme::MARGIN,
    }
}

/// Shows a titled dialog over everything. Returns whether it stays open.
pub fn dialog(ctx: &Context, title: &str, width: f32, body: impl FnOnce(&mut Ui)) -> bool {
    let room = dialog_room(ctx);
    let modal = Modal::new(Id::unique(title)).frame(dialog_frame(ctx));
    let response = modal.show(ctx, |ui| {
        ui.set_width(width.min(room.x));
        let (_, closed) = egui::Sides::new().shrink_left().show(
            ui,
            |ui| ui.add(Label::new(RichText::new(title).heading()).truncate()),
            |ui| ui.button("Close").tip("Close this (Esc)").clicked(),
        );
        let title_height = ui.spacing().interact_size.y + ui.spacing().item_spacing.y;
        let height = (room.y - title_height).max(0.0);
        // The bar would otherwise lie over the right edge of the controls.
        ui.spacing_mut().scroll.floating_allocated_width = 12.0;
        ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .show(ui, |ui| {
                scroll_by_page_keys(ui);
                body(ui);
            });
        closed
    });
    !(response.inner || response.backdrop_response.clicked())
}
