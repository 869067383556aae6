//! One plot with its controls: what it shows and against what, its legend, and its buttons.

use std::collections::BTreeSet;

use egui::{Popup, Response, ScrollArea, Ui, vec2};

use super::chart;
use super::sheet::Sheet;
use super::topic::{Source, Topic};
use crate::ui::Action;
use crate::ui::screen::Screen;
use crate::ui::widgets::{self, item};

const MENU_ROW: egui::Vec2 = vec2(210.0, 20.0);

/// Of all but the chart: two rows of buttons, one line of legend and the gaps.
pub fn controls_height(screen: Screen) -> f32 {
    2.0 * screen.target(22.0) + screen.target(18.0) + 8.0
}

pub struct Card {
    /// Tells it from the others for as long as it lives.
    pub serial: u64,
    topic: Topic,
    /// A topic, and the name of one of its series.
    against: (Topic, String),
    hidden: BTreeSet<String>,
    /// It was not asked for, and stays away until there is something for it to show.
    pub is_suggestion: bool,
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub chart_height: f32,
    pub is_large: bool,
    /// Of the scene's time.
    pub seconds: f64,
}

pub enum Request {
    Resize,
    Remove,
}

impl Card {
    pub fn new(serial: u64, topic: Topic, is_suggestion: bool) -> Self {
        Self {
            serial,
            topic,
            against: (Topic::Time, String::new()),
            hidden: BTreeSet::new(),
            is_suggestion,
        }
    }

    pub fn is_wanted(&self, source: Source) -> bool {
        !self.is_suggestion || self.topic.lack(source).is_none()
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        source: Source,
        layout: Layout,
        actions: &mut Vec<Action>,
    ) -> Option<Request> {
        let against = (self.against.0, self.against.1.as_str());
        let mut sheet = Sheet::new(source, self.topic, against, layout.seconds);
        for series in &mut sheet.series {
            series.is_hidden = self.hidden.contains(&series.name);
        }
        let lack = (self.topic.lack(source)).or(sheet.against.and_then(|it| it.lack(source)));
        ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
        let (topic, request) = egui::Sides::new().height(Screen::of(ui).target(22.0)).show(
            ui,
            |ui| self.choose_topic(ui),
            |ui| show_buttons(ui, &sheet, lack.is_none(), layout, actions),
        );
        ui.scope(|ui| match lack {
            Some(lack) => _ = widgets::caution(ui, Screen::of(ui).worded(lack)),
            None => chart::show(ui, &sheet, layout.chart_height),
        });
        ui.vertical_centered(|ui| self.show_x_axis(ui, &sheet));
        if lack.is_none() {
            self.show_legend(ui, &sheet);
        }
        if let Some(topic) = topic {
            *self = Self {
                against: self.against.clone(),
                ..Self::new(self.serial, topic, false)
            };
        }
        request
    }

    fn choose_topic(&self, ui: &mut Ui) -> Option<Topic> {
        let title = self.topic.title();
        let button = item(format!("{title} ▾"), "Choose what to plot").flat();
        let button = button
            .show_fitted(ui)
            .accessible_name(format!("Plot of {title}"));
        topic_menu(&button, Some(self.topic))
    }

    fn show_x_axis(&mut self, ui: &mut Ui, sheet: &Sheet) {
        let source = sheet.source;
        let name = widgets::titled(source.units, sheet.x.quantity, &sheet.x.full_name);
        if sheet.against.is_none() {
            widgets::note(ui, name);
            return;
        }
        let name = widgets::shortened(&name, 40);
        let button = item(format!("{name} ▾"), "Choose what to plot it against").flat();
        let button =
            (button.show_small(ui)).accessible_name(format!("{} against", self.topic.title()));
        let chosen = menu(&button, || {
            let series = Topic::all().flat_map(|topic| {
                let names = topic.series(source).into_iter();
                names.map(move |(name, _)| (topic, name))
            });
            let entry = |axis: (Topic, String)| {
                let name = widgets::shortened(&axis.0.full_name(&axis.1), 30);
                (item(name, axis.0.tip()).chosen(axis == self.against), axis)
            };
            series.map(entry).collect()
        });
        if let Some(axis) = chosen {
            (self.against, self.is_suggestion) = (axis, false);
        }
    }

    /// Each entry has its series' latest value, and hides or shows it.
    fn show_legend(&mut self, ui: &mut Ui, sheet: &Sheet) {
        let latest = sheet
            .rows
            .clone()
            .next_back()
            .filter(|_| sheet.against.is_some());
        // Columns keep the entries still as their numbers change.
        let columns = (ui.available_width() / 130.0).max(1.0).floor();
        let columns = columns.min(sheet.series.len().max(1) as f32);
        let width = (ui.available_width() / columns - 2.0).clamp(1.0, 270.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = 18.0;
        // A unit that would crowd out the names is left to the axis.
        let unit = sheet.source.units.symbol(sheet.topic.quantity());
        let fits = width > 200.0 || unit.chars().count() <= 3;
        let text = |value| match fits && !unit.is_empty() {
            true => format!("{} {unit}", widgets::fine_number(value)),
            false => widgets::fine_number(value),
        };
        for line in sheet.series.chunks(columns as usize) {
            ui.horizontal(|ui| {
                for series in line {
                    let name = match series.name.as_str() {
                        "" => "now",
                        name => name,
                    };
                    let value = latest.and_then(|row| series.value(row));
                    let value = value.map_or(String::new(), text);
                    let entry = (series.sign, name, value.as_str());
                    if widgets::legend_switch(ui, entry, !series.is_hidden, width).clicked()
                        && !self.hidden.remove(&series.name)
                    {
                        self.hidden.insert(series.name.clone());
                    }
                }
            });
        }
    }
}

/// In a layout from right to left.
fn show_buttons(
    ui: &mut Ui,
    sheet: &Sheet,
    has_values: bool,
    layout: Layout,
    actions: &mut Vec<Action>,
) -> Option<Request> {
    let title = sheet.topic.title();
    let mut is_clicked =
        |button: widgets::Item, name: String| button.show_small(ui).accessible_name(name).clicked();
    let mut request = None;
    if layout.is_large {
        let shrink = item("Shrink", "Put this plot back in the workbench");
        request = is_clicked(shrink, format!("Shrink {title}")).then_some(Request::Resize);
    } else {
        if is_clicked(item("×", "Remove this plot"), format!("Remove {title}")) {
            request = Some(Request::Remove);
        }
        let enlarge = item("Enlarge", "Show this plot large, under the stage");
        if is_clicked(enlarge, format!("Enlarge {title}")) {
            request = Some(Request::Resize);
        }
    }
    let save = item("CSV", "Save this plot's numbers for a spreadsheet").enabled(has_values);
    if is_clicked(save, format!("{title} as CSV")) {
        actions.push(sheet.save());
    }
    request
}

pub fn topic_menu(button: &Response, chosen: Option<Topic>) -> Option<Topic> {
    let entry = |it: Topic| (item(it.title(), it.tip()).chosen(Some(it) == chosen), it);
    menu(button, || {
        (Topic::all().filter(|topic| !topic.is_clock()).map(entry)).collect()
    })
}

/// The list that `button` opens. Returns what was picked from it.
fn menu<T>(
    button: &Response,
    entries: impl FnOnce() -> Vec<(widgets::Item<'static>, T)>,
) -> Option<T> {
    let list = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut picked = None;
        for (entry, value) in entries() {
            let entry = entry.flat().show_in_list(ui, MENU_ROW);
            if entry.clicked() {
                picked = Some(value);
                ui.close();
            }
            // Someone at the keyboard goes on from where they opened the list.
            if entry.clicked() && entry.has_focus() {
                button.request_focus();
            }
        }
        picked
    };
    let height = 0.6 * button.ctx.content_rect().height();
    let popup = Popup::menu(button).show(|ui| {
        let area = ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height);
        area.show(ui, list).inner
    });
    popup?.inner
}
