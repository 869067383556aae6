//! The dialog that `?` opens: the keys, the gestures and the text size.

use egui::{Context, Id, Label, Modal, RichText, ScrollArea, Sense, Ui, Vec2, vec2};

use super::screen::Screen;
use super::text_size::{self, TextSize};
use super::{Desktop, keys, theme, widgets};

const LEAST_LIST_WIDTH: f32 = 235.0;
const MOST_WIDTH: f32 = 780.0;
const CAP: Vec2 = vec2(92.0, 20.0);
const IN_A_BROWSER: &str = "In a browser, a scene opens from the picker or by a drop, and saves go \
                            to your downloads. Physics on the GPU, MP4 clips and reloading a file \
                            as you edit it need the desktop program.";

/// Returns whether it stays open.
pub fn show(ctx: &Context, desktop: Desktop, text_size: &mut TextSize) -> bool {
    let screen = Screen::of(ctx);
    let foot = screen.target(theme::BUTTON_HEIGHT);
    let room = match screen.is_phone() {
        true => widgets::dialog_room(ctx) - vec2(0.0, foot + 6.0),
        false => ctx.content_rect().size() - vec2(60.0, 70.0 + foot),
    };
    let room = room.max(Vec2::splat(1.0));
    let modal = Modal::new(Id::unique("help"))
        .frame(widgets::dialog_frame(ctx))
        .show(ctx, |ui| {
            ui.set_width(room.x.min(MOST_WIDTH));
            ui.set_max_height(room.y + foot);
            ScrollArea::vertical()
                .auto_shrink([false, true])
                .max_height(room.y)
                .show(ui, |ui| {
                    widgets::scroll_by_page_keys(ui);
                    show_lists(ui, desktop);
                    if desktop.is_browser {
                        widgets::note(ui, IN_A_BROWSER);
                    }
                });
            let foot = ui.horizontal(|ui| {
                ui.set_height(foot);
                if text_size::has_choice(ctx) || !screen.is_phone() {
                    text_size.show(ui);
                }
                widgets::close_button(ui)
            });
            foot.inner
        });
    !(modal.inner || modal.should_close())
}

/// The gestures have the last column, and the keys share the others. On a touch screen the
/// gestures come first, with those of fingers on top.
fn show_lists(ui: &mut Ui, desktop: Desktop) {
    let is_touch = Screen::of(ui).is_touch;
    let (keys, pointer) = (keys::listed(ui, desktop), keys::gestures(desktop));
    let show_gestures = |ui: &mut Ui| {
        if is_touch {
            list(ui, "Touch", &keys::TOUCHES);
        }
        list(ui, "Pointer", &pointer);
        if desktop.is_browser && !is_touch {
            list(ui, "Touch", &keys::TOUCHES);
        }
    };
    let count = (ui.available_width() / LEAST_LIST_WIDTH) as usize;
    match (count, is_touch) {
        (..2, true) => {
            show_gestures(ui);
            list(ui, "Keys", &keys);
        }
        (..2, false) => {
            list(ui, "Keys", &keys);
            show_gestures(ui);
        }
        _ => ui.columns(count, |columns| {
            let first = usize::from(is_touch);
            for (index, part) in keys.chunks(keys.len().div_ceil(count - 1)).enumerate() {
                let title = if index == 0 { "Keys" } else { " " };
                list(&mut columns[first + index], title, part);
            }
            show_gestures(&mut columns[if is_touch { 0 } else { count - 1 }]);
        }),
    }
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
