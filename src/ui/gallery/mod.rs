//! The built-in scenes as pictures, over the whole window.

mod card;
mod exhibits;

use egui::{Button, Color32, Context, Id, Modal, RichText, ScrollArea, Ui, Vec2, vec2};

use super::screen::Screen;
use super::{Action, Input, theme, widgets};
use crate::pacing::Mode;
use crate::session::{Command, Status};
use card::{Card, Pick};

/// The window has as many columns as fit at this width, up to the most.
const NARROWEST_CARD: f32 = 164.0;
/// Two of these fit across an upright phone.
const NARROWEST_PHONE_CARD: f32 = 140.0;
const MOST_COLUMNS: f32 = 4.0;
const WIDEST_CARD: f32 = 250.0;
const GAP: f32 = 10.0;
/// Between the window's edge and the gallery's, and again inside that.
const INSET: i8 = 14;
/// Beside the cards.
const SCROLL_BAR: f32 = 10.0;

#[derive(Default)]
pub struct Gallery {
    pub is_open: bool,
    /// The keyboard has yet to be put on the open scene's card.
    seeks_focus: bool,
    /// Decoded when first shown.
    cards: Vec<Card>,
    /// The mode from before a classic was run under its own, and that one.
    borrowed_pacing: Option<(Mode, Mode)>,
}

impl Gallery {
    /// Returns whether a new scene was begun, which calls for the editor.
    pub fn show(&mut self, ctx: &Context, input: &Input, actions: &mut Vec<Action>) -> bool {
        if !self.is_open {
            self.seeks_focus = true;
            return false;
        }
        if self.cards.is_empty() {
            self.cards = Card::all(ctx);
        }
        let inset = INSET.min(Screen::of(ctx).margin());
        let room = ctx.content_rect().size() - Vec2::splat(4.0 * f32::from(inset));
        let widest = MOST_COLUMNS * (WIDEST_CARD + GAP) - GAP + SCROLL_BAR;
        let room = vec2(room.x.min(widest), room.y).max(Vec2::splat(1.0));
        let modal = Modal::new(Id::unique("gallery"))
            .frame(widgets::dialog_frame(ctx).inner_margin(inset))
            .show(ctx, |ui| {
                ui.set_min_size(room);
                ui.set_max_size(room);
                let closes = show_title(ui);
                let cards = ScrollArea::vertical().auto_shrink(false);
                let cards = cards.show(ui, |ui| self.show_cards(ui, input.status));
                (closes, cards.inner)
            });
        let (closes, pick) = modal.inner;
        self.is_open = !(closes || pick.is_some() || modal.backdrop_response.clicked());

        let (command, pacing) = match pick {
            None => return false,
            Some(Pick::New) => (Command::New, None),
            Some(Pick::Scene(name, pacing)) => (Command::Open(name.to_owned()), pacing),
        };
        actions.push(command.into());
        self.set_pacing(pacing, input.report.mode, actions);
        pick == Some(Pick::New)
    }

    fn show_cards(&mut self, ui: &mut Ui, status: &Status) -> Option<Pick> {
        let room = (ui.available_width() - SCROLL_BAR).max(1.0);
        let narrowest = match Screen::of(ui).is_phone() {
            true => NARROWEST_PHONE_CARD,
            false => NARROWEST_CARD,
        };
        let columns = ((room + GAP) / (narrowest + GAP)).floor();
        let columns = columns.clamp(1.0, MOST_COLUMNS);
        let width = (room + GAP) / columns - GAP;
        widgets::scroll_by_page_keys(ui);
        ui.set_width(room);
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);

        let is_file = (status.scene.recipe.as_ref()).is_some_and(|scene| scene.path.is_some());
        let open = (!is_file).then_some(&*status.scene.name);
        let mut pick = card::show_new(ui, room);
        for group in self.cards.chunk_by(|a, b| a.group == b.group) {
            widgets::section(ui, group[0].group.title());
            for row in group.chunks(columns as usize) {
                pick = card::show_row(ui, row, width, open, &mut self.seeks_focus).or(pick);
            }
        }
        pick
    }

    /// Runs the scene under its `original` pacing, or else gives back the mode from before that.
    fn set_pacing(&mut self, original: Option<Mode>, now: Mode, actions: &mut Vec<Action>) {
        let own = match self.borrowed_pacing.take() {
            Some((before, borrowed)) if borrowed == now => before,
            _ => now,
        };
        let wanted = original.unwrap_or(own);
        if wanted != now {
            actions.push(Action::SetPacing(wanted));
        }
        if original.is_some() {
            self.borrowed_pacing = Some((own, wanted));
            actions.push(Command::Start.into());
        }
    }
}

/// Returns whether Close was clicked.
fn show_title(ui: &mut Ui) -> bool {
    let sides = egui::Sides::new().height(Screen::of(ui).target(theme::BUTTON_HEIGHT));
    let title = |ui: &mut Ui| {
        ui.label(
            RichText::new("Choose a scene")
                .heading()
                .color(Color32::WHITE),
        );
    };
    let close = |ui: &mut Ui| {
        widgets::bar_button(ui, 72.0, Button::new("Close"))
            .on_hover_text("Back to the open scene (Esc)")
            .clicked()
    };
    sides.show(ui, title, close).1
}
