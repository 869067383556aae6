//! The Scenes tab: files, and the picker of built-in scenes.

use egui::text::LayoutJob;
use egui::{Button, Color32, TextFormat, TextStyle, Ui, Vec2, vec2};

use super::files::Files;
use crate::pacing::Mode;
use crate::scene::{Overrides, Scene, built_ins};
use crate::session::Command;
use crate::ui::{Action, Input, theme, widgets};

/// The first row of a scene's card, and the button in it.
const NAME_HEIGHT: f32 = 23.0;
const RUN_SIZE: Vec2 = vec2(104.0, 20.0);

struct Entry {
    name: &'static str,
    group: &'static str,
    description: String,
    original_pacing: Option<Mode>,
}

#[derive(Default)]
pub struct ScenesTab {
    /// Read when first shown.
    entries: Vec<Entry>,
    /// The mode from before a classic was run under its own, and that one.
    borrowed_pacing: Option<(Mode, Mode)>,
    files: Files,
}

impl ScenesTab {
    pub fn show(&mut self, ui: &mut Ui, input: &Input, actions: &mut Vec<Action>) {
        if self.entries.is_empty() {
            self.entries = entries();
        }
        self.files.show(ui, input, actions);
        let mut picked = None;
        for group in self.entries.chunk_by(|a, b| a.group == b.group) {
            widgets::section(ui, group[0].group);
            for entry in group {
                picked = show_entry(ui, entry, &input.status.scene.name).or(picked);
            }
        }
        if let Some((name, pacing)) = picked {
            actions.push(Command::Open(name.to_owned()).into());
            self.set_pacing(pacing, input.report.mode, actions);
        }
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

fn entries() -> Vec<Entry> {
    built_ins()
        .map(|built_in| Entry {
            name: built_in.name,
            group: built_in.group.title(),
            description: built_in.description(),
            original_pacing: Scene::load(built_in.name, &Overrides::default())
                .ok()
                .and_then(|scene| scene.pacing),
        })
        .collect()
}

/// Returns the scene if it was picked, with the original's pacing if that was.
fn show_entry(ui: &mut Ui, entry: &Entry, open: &str) -> Option<(&'static str, Option<Mode>)> {
    let is_open = entry.name == open;
    let format = |style: TextStyle, color| TextFormat::simple(style.resolve(ui.style()), color);
    let muted = if is_open { theme::TEXT } else { theme::MUTED };
    let mut text = LayoutJob::default();
    let name = TextFormat {
        line_height: entry.original_pacing.map(|_| NAME_HEIGHT),
        ..format(TextStyle::Body, Color32::WHITE)
    };
    text.append(&format!("{}\n", entry.name), 0.0, name);
    text.append(&entry.description, 0.0, format(TextStyle::Small, muted));
    let card = Button::new(text)
        .wrap()
        .selected(is_open)
        .min_size(vec2(ui.available_width(), 0.0));
    let card = ui.add(card).accessible_name(entry.name);

    if let Some(mode) = entry.original_pacing {
        let corner = card.rect.right_top() + vec2(-5.0, 4.0);
        let place = egui::Align2::RIGHT_TOP.anchor_size(corner, RUN_SIZE);
        let run = Button::new(egui::RichText::new(format!("▶ {mode}")).small())
            .small()
            .fill(theme::PANEL);
        let name = format!("Run {} under its original's pacing, {mode}", entry.name);
        let run = ui.place(place, run).accessible_name(&name);
        if run.on_hover_text(name).clicked() {
            return Some((entry.name, Some(mode)));
        }
    }
    card.clicked().then_some((entry.name, None))
}
