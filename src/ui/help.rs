//! The dialog that `?` opens: the keys, the pointer's gestures and the text size.

use egui::{Context, Id, Label, Modal, RichText, ScrollArea, Sense, Ui, Vec2, vec2};

use super::text_size::TextSize;
use super::{Desktop, keys, theme, widgets};

const LEAST_LIST_WIDTH: f32 = 235.0;
const MOST_WIDTH: f32 = 780.0;
const CAP: Vec2 = vec2(92.0, 20.0);

/// Returns whether it stays open.
pub fn show(ctx: &Context, desktop: Desktop, text_size: &mut TextSize) -> bool {
    let (keys, gestures) = (keys::listed(ctx), keys::gestures(desktop));
    let room = (ctx.content_rect().size() - vec2(60.0, 100.0)).max(Vec2::splat(1.0));
    let modal = Modal::new(Id::unique("help"))
        .frame(widgets::dialog_frame(ctx))
        .show(ctx, |ui| {
            ui.set_width(room.x.min(MOST_WIDTH));
            ui.set_max_height(room.y + theme::BUTTON_HEIGHT);
            ScrollArea::vertical()
                .auto_shrink([false, true])
                .max_height(room.y)
                .show(ui, |ui| {
                    widgets::scroll_by_page_keys(ui);
                    show_lists(ui, &keys, &gestures);
                });
            let foot = ui.horizontal(|ui| {
                ui.set_height(theme::BUTTON_HEIGHT);
                text_size.show(ui);
                widgets::close_button(ui)
            });
            foot.inner
        });
    !(modal.inner || modal.should_close())
}

/// The gestures have the last column, and the keys share the others.
fn show_lists(ui: &mut Ui, keys: &[(&str, &str)], gestures: &[(&str, &str)]) {
    let count = (ui.available_width() / LEAST_LIST_WIDTH) as usize;
    if count < 2 {
        list(ui, "Keys", keys);
        return list(ui, "Pointer", gestures);
    }
    ui.columns(count, |columns| {
        for (index, part) in keys.chunks(keys.len().div_ceil(count - 1)).enumerate() {
            list(
                &mut columns[index],
                if index == 0 { "Keys" } else { " " },
                part,
            );
        }
        list(&mut columns[count - 1], "Pointer", gestures);
    });
}

fn list(ui: &mut Ui, title: &str, rows: &[(&str, &str)]) {
    ui.heading(title);
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.spacing_mut().interact_size.y = CAP.y;
    for &(gesture, effect) in rows {
        ui.horizontal(|ui| {
            let (cap, _) = ui.allocate_exact_size(CAP, Sense::hover());
            ui.painter().rect_filled(cap, theme::CORNER, theme::WELL);
            let name = RichText::new(gesture).monospace().color(theme::ACCENT);
            ui.place(cap, Label::new(name).extend());
            ui.add(Label::new(effect).wrap());
        });
    }
    ui.add_space(8.0);
}
