//! The workbench's tabs: two rows, or on a phone one row that scrolls.

use egui::{Align, Frame, Margin, Ui};

use crate::ui::screen::Screen;
use crate::ui::theme;
use crate::ui::widgets::{self, Item};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tab {
    Build,
    Files,
    #[default]
    Physics,
    Inspect,
    Measure,
    Plots,
    Pacing,
    Scale,
    Lessons,
}

/// Each tab with its name and its tooltip.
#[rustfmt::skip]
const TAB_ROWS: [&[(Tab, &str, &str)]; 2] = [
    &[
        (Tab::Build,   "Edit",    "Type the values of the scene and of what is in it"),
        (Tab::Physics, "Physics", "Gravity, bounce, friction and the speed of time"),
        (Tab::Inspect, "Inspect", "One ball, tick by tick, and its collisions"),
        (Tab::Measure, "Measure", "Temperature, pressure, gauges, a ruler and a stopwatch"),
        (Tab::Plots,   "Plots",   "Any reading against time or against another"),
    ],
    &[
        (Tab::Files,   "Files",        "Open and save scenes, and take pictures and clips"),
        (Tab::Pacing,  "Pacing",       "How frames are timed, and why motion stutters"),
        (Tab::Scale,   "Stress",       "How many balls this machine holds"),
        (Tab::Lessons, "How it works", "The two threads, and deliberate faults"),
    ],
];

#[derive(Default)]
pub struct Tabs {
    /// The tab that was last scrolled to.
    centred: Option<Tab>,
}

impl Tabs {
    /// The tabs lie flat in a well, so that they are not taken for the buttons under them.
    pub fn show(&mut self, ui: &mut Ui, chosen: &mut Tab) {
        let is_phone = Screen::of(ui).is_phone();
        let well = Frame::NONE
            .fill(theme::WELL)
            .corner_radius(theme::CORNER + 2)
            .inner_margin(if is_phone { 2 } else { 3 })
            .outer_margin(Margin {
                bottom: 0,
                ..Margin::same(if is_phone { 3 } else { 6 })
            });
        well.show(ui, |ui| match is_phone {
            true => widgets::strip(ui, "tabs", true, |ui| self.show_in_a_line(ui, chosen)),
            false => show_in_rows(ui, chosen),
        });
    }

    /// The chosen tab goes to the middle, which brings its neighbours into view.
    fn show_in_a_line(&mut self, ui: &mut Ui, chosen: &mut Tab) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            for entry in TAB_ROWS.into_iter().flatten() {
                let button = button(entry, *chosen).show_fitted(ui);
                if button.clicked() {
                    *chosen = entry.0;
                }
                if *chosen == entry.0 && self.centred.replace(entry.0) != self.centred {
                    button.scroll_to_me(Some(Align::Center));
                }
            }
        });
    }
}

fn show_in_rows(ui: &mut Ui, chosen: &mut Tab) {
    ui.spacing_mut().item_spacing.y = 2.0;
    for row in TAB_ROWS {
        if let Some(index) = widgets::row(ui, row.iter().map(|entry| button(entry, *chosen))) {
            *chosen = row[index].0;
        }
    }
}

fn button(&(tab, name, tip): &(Tab, &'static str, &'static str), chosen: Tab) -> Item<'static> {
    widgets::item(name, tip).chosen(tab == chosen).flat()
}
