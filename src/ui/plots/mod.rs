//! The Plots tab, and the one plot that may be shown large under the stage.
//!
//! A [`Card`] holds what the user chose. In each frame it makes a `Sheet` of columns over the
//! session's samples, which the chart draws and the CSV button saves.

mod card;
mod chart;
mod sheet;
mod topic;

use egui::{Frame, Margin, Panel, ScrollArea, Ui, Vec2, vec2};

pub use topic::Source;

use super::screen::{Screen, Shape};
use super::widgets::{self, item};
use super::{Action, theme};
use card::{Card, Layout, Request, controls_height};
use topic::Topic;

const CHART_HEIGHT: f32 = 96.0;
/// The large plot's share of the height between the bars, and the least that it can be read in.
const LARGE_SHARE: f32 = 0.6;
const LEAST_LARGE_HEIGHT: f32 = 180.0;
/// On a sideways phone it stands beside the stage, with this share of the width.
const SIDEWAYS_SHARE: f32 = 0.54;

/// Seconds of the scene's time.
const SPANS: [(f64, &str, &str); 3] = [
    (10.0, "10 s", "Plot the last ten seconds"),
    (60.0, "1 min", "Plot the last minute"),
    (f64::INFINITY, "All", "Plot all that was measured"),
];

pub struct Plots {
    cards: Vec<Card>,
    cards_made: u64,
    seconds: f64,
    /// The serial of the card that is shown large.
    large: Option<u64>,
}

impl Default for Plots {
    fn default() -> Self {
        use Topic::*;
        let topics = [Velocity, GaugeCounts, Energy, Momentum, Speeds];
        let cards = (0..)
            .zip(topics)
            .map(|(serial, it)| Card::new(serial, it, true));
        Self {
            cards: cards.collect(),
            cards_made: topics.len() as u64,
            seconds: SPANS[1].0,
            large: None,
        }
    }
}

impl Plots {
    /// Returns whether a plot was just enlarged.
    pub fn show(&mut self, ui: &mut Ui, source: Source, actions: &mut Vec<Action>) -> bool {
        ui.add_space(2.0);
        self.show_top(ui);
        let layout = Layout {
            chart_height: CHART_HEIGHT,
            is_large: false,
            seconds: self.seconds,
        };
        let before = self.large;
        self.cards.retain_mut(|card| {
            if !card.is_wanted(source) || self.large == Some(card.serial) {
                return true;
            }
            // Its own id keeps an open menu and the focus with it as others come and go.
            let own = egui::UiBuilder::new().scope_id(egui::Id::unique(("plot", card.serial)));
            let request = ui.scope_builder(own, |ui| card.show(ui, source, layout, actions));
            ui.separator();
            if let Some(Request::Resize) = request.inner {
                (self.large, card.is_suggestion) = (Some(card.serial), false);
            }
            !matches!(request.inner, Some(Request::Remove))
        });
        self.large != before
    }

    /// Takes its room from the stage, so that it hides nothing. Returns whether it was just shrunk.
    pub fn show_large(&mut self, ui: &mut Ui, source: Source, actions: &mut Vec<Action>) -> bool {
        let Some(card) = (self.cards.iter_mut()).find(|card| Some(card.serial) == self.large)
        else {
            return false;
        };
        let (screen, room) = (Screen::of(ui), ui.available_size().max(Vec2::ZERO));
        let margin = screen.margin();
        let (panel, size, outside) = match screen.shape {
            Shape::Sideways => {
                let outside = Margin {
                    right: margin,
                    bottom: margin / 2,
                    ..Margin::ZERO
                };
                (Panel::right("large plot"), SIDEWAYS_SHARE * room.x, outside)
            }
            _ => {
                let outside = Margin {
                    top: 6,
                    ..Margin::symmetric(margin, 0)
                };
                let height = (LARGE_SHARE * room.y).max(LEAST_LARGE_HEIGHT).min(room.y);
                (Panel::bottom("large plot"), height, outside)
            }
        };
        let frame = Frame::NONE
            .fill(theme::PANEL)
            .corner_radius(theme::CORNER + 2)
            .inner_margin(Margin::symmetric(12, 6))
            .outer_margin(outside);
        let panel = panel
            .exact_size(size)
            .resizable(false)
            .show_separator_line(false)
            .frame(frame);
        let request = panel.show(ui, |ui| {
            let layout = Layout {
                chart_height: (ui.available_height() - controls_height(screen)).max(60.0),
                is_large: true,
                seconds: self.seconds,
            };
            if screen.has_large_targets() {
                // The legend makes it scroll, and the bar would lie over the buttons.
                ui.spacing_mut().scroll.floating_allocated_width = 10.0;
            }
            let area = ScrollArea::vertical().auto_shrink(false);
            area.show(ui, |ui| card.show(ui, source, layout, actions))
                .inner
        });
        request.inner.is_some() && self.shrink()
    }

    pub fn has_large(&self) -> bool {
        self.large.is_some()
    }

    /// Returns whether a plot was large.
    pub fn shrink(&mut self) -> bool {
        self.large.take().is_some()
    }

    fn show_top(&mut self, ui: &mut Ui) {
        let add = |ui: &mut Ui| {
            let button = item("Add a plot", "Choose a reading to plot").show(ui, vec2(96.0, 24.0));
            card::topic_menu(&button, None)
        };
        let span = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (seconds, name, tip) in SPANS.into_iter().rev() {
                let button = item(name, tip).chosen(seconds == self.seconds);
                if button.show_small(ui).clicked() {
                    self.seconds = seconds;
                }
            }
            widgets::note(ui, "Last ");
        };
        if let (Some(topic), ()) = egui::Sides::new().show(ui, add, span) {
            self.cards
                .insert(0, Card::new(self.cards_made, topic, false));
            self.cards_made += 1;
        }
    }
}
