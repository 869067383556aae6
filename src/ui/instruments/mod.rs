//! The Measure tab, and the instruments that it puts on the stage.

mod ruler;
mod stopwatch;

use egui::{Painter, Pos2, Rect, RichText, Stroke, TextStyle, Ui, UiBuilder, Vec2, vec2};
use glam::DVec2;

pub use ruler::Ruler;
pub use stopwatch::Stopwatch;

use super::screen::Screen;
use super::stage::Stage;
use super::widgets::{self, Tip, item};
use super::{Action, Input, theme};
use crate::session::{Command, PRESSURE_SECONDS, Sample, Status};
use crate::units::{Quantity, Units};

/// What Heat multiplies the temperature by, and Cool divides it by.
const HEAT: f64 = 1.25;
const NO_VALUE: &str = "–";

#[derive(Default)]
pub struct Instruments {
    pub marks_centre: bool,
    has_ruler: bool,
    /// It stands in for Shift, which a touch screen lacks.
    ruler_snaps: bool,
    /// It is placed when the stage is next shown.
    pub ruler: Option<Ruler>,
    /// The serial of the scene that the ruler was placed in.
    scene: u64,
    pub stopwatch: Stopwatch,
}

impl Instruments {
    pub fn show(&mut self, ui: &mut Ui, status: &Status, units: Units, actions: &mut Vec<Action>) {
        let latest = status.measurements.latest.as_ref();
        ui.spacing_mut().item_spacing.y = 4.0;
        widgets::captioned_section(ui, "The world", "temperature is kT, an energy");
        show_world(ui, latest, units);
        let buttons = [
            item("Cool", "Lower the temperature by a fifth"),
            item("Heat", "Raise the temperature by a quarter"),
        ];
        if let Some(index) = widgets::row(ui, buttons.map(|it| it.enabled(status.count > 0))) {
            actions.push(Command::Heat([HEAT.recip(), HEAT][index]).into());
        }
        widgets::checkbox(ui, &mut self.marks_centre, "Mark the centre of mass")
            .tip("A ring with a cross, on the stage");
        self.show_ruler(ui, units);
        self.show_stopwatch(ui, status.tick, units);
        show_gauges(ui, latest, units);
    }

    /// Call after the stage, so that the ruler takes the pointer before the balls do.
    pub fn show_on_stage(&mut self, ui: &mut Ui, stage: &Stage, input: &Input, units: Units) {
        let status = input.status;
        if !(self.marks_centre || self.has_ruler || self.stopwatch.is_used()) {
            return;
        }
        let mut ui = ui.new_child(UiBuilder::new().max_rect(stage.rect()));
        ui.shrink_clip_rect(stage.rect());
        let mapping = stage.mapping(input);
        let latest = status.measurements.latest.as_ref();
        if let Some(centre) = latest.and_then(|sample| sample.totals.centre_of_mass)
            && self.marks_centre
        {
            paint_centre(ui.painter(), mapping.to_screen(centre.map(|it| it as f32)));
        }
        if self.stopwatch.is_used() {
            let time = widgets::time(units, self.stopwatch.reading(status.tick));
            paint_tag(ui.painter(), stage.rect().min, format!("Stopwatch {time}"));
        }
        if std::mem::replace(&mut self.scene, status.scene.serial) != self.scene {
            self.ruler = None;
        }
        if self.has_ruler {
            let world = DVec2::from(input.frame.world.map(f64::from));
            let in_view = (stage.corners()).map(|at| DVec2::from(at).min(world).max(DVec2::ZERO));
            let ruler = self.ruler.get_or_insert_with(|| Ruler::across(in_view));
            ruler.show(&ui, mapping, world, units, self.ruler_snaps);
        }
    }

    fn show_ruler(&mut self, ui: &mut Ui, units: Units) {
        let reading = self.ruler.map_or(String::new(), |ruler| {
            let length = widgets::amount(units, Quantity::Length, ruler.length());
            format!("{length} at {}", ruler.angle_in_words())
        });
        let switch = |ui: &mut Ui| {
            widgets::checkbox(ui, &mut self.has_ruler, "Ruler")
                .tip("Lay a ruler on the stage. Its angle is clockwise from the right")
        };
        let (switch, _) = egui::Sides::new().show(ui, switch, |ui| ui.label(reading));
        if switch.changed() {
            self.ruler = None;
        }
        if self.has_ruler && Screen::of(ui).is_touch {
            widgets::checkbox(ui, &mut self.ruler_snaps, "Turn it in steps of 15°")
                .tip("A dragged end keeps to these angles");
        }
    }

    fn show_stopwatch(&mut self, ui: &mut Ui, tick: u64, units: Units) {
        let watch = &mut self.stopwatch;
        widgets::captioned_section(ui, "Stopwatch", "in the scene's time");
        let reading = RichText::new(widgets::time(units, watch.reading(tick))).heading();
        let toggle = match watch.is_running(tick) {
            true => item("Stop timing", "Hold the reading"),
            false => item(
                "Start timing",
                "Count the time for as long as the scene runs",
            ),
        };
        let zero = item("Zero", "Set the reading to zero").enabled(watch.is_used());
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            if zero.show(ui, vec2(48.0, 26.0)).clicked() {
                watch.zero(tick);
            }
            if toggle.show(ui, vec2(92.0, 26.0)).clicked() {
                watch.press(tick);
            }
        };
        (egui::Sides::new().height(Screen::of(ui).target(26.0))).show(
            ui,
            |ui| ui.label(reading),
            buttons,
        );
    }
}

fn show_world(ui: &mut Ui, latest: Option<&Sample>, units: Units) {
    let amount = |quantity, value: Option<f64>| {
        value.map_or(NO_VALUE.into(), |it| widgets::amount(units, quantity, it))
    };
    let totals = latest.map(|sample| &sample.totals);
    let temperature = amount(Quantity::Energy, totals.map(|it| it.temperature));
    let pressure = match latest.and_then(|sample| sample.steady_pressure) {
        Some(pressure) => amount(Quantity::Pressure, Some(pressure.mean)),
        None => "run to measure it".to_owned(),
    };
    let centre = (totals.and_then(|it| it.centre_of_mass))
        .map_or(NO_VALUE.into(), |at| widgets::position(units, at));
    let mean =
        format!("Force on each length of the outer walls, over the last {PRESSURE_SECONDS} s");
    let rows = [
        (
            "Temperature",
            temperature,
            "The mean kinetic energy of a ball about the centre of mass",
        ),
        ("Pressure", pressure, &mean),
        (
            "Area",
            amount(Quantity::Area, totals.map(|it| it.area)),
            "Of the whole world",
        ),
        (
            "Centre of mass",
            centre,
            "From the top left corner, with y down",
        ),
    ];
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (name, value, tip) in rows {
            let row = ui.scope(|ui| widgets::readings(ui, name, &[(name, value)]));
            row.response.on_hover_text(tip);
        }
    });
}

fn show_gauges(ui: &mut Ui, latest: Option<&Sample>, units: Units) {
    widgets::captioned_section(ui, "Gauges", "count and temperature");
    let Some(sample) = latest.filter(|sample| !sample.gauges.is_empty()) else {
        widgets::note(
            ui,
            "A gauge measures a part of the world. Build has a tool to draw one.",
        );
        return;
    };
    let readings = sample.gauges.iter().zip(&sample.totals.gauges);
    let rows = Vec::from_iter(readings.map(|(gauge, reading)| {
        let balls = if reading.count == 1 { "ball" } else { "balls" };
        let temperature = widgets::amount(units, Quantity::Energy, reading.temperature);
        let text = format!("{} {balls}, {temperature}", widgets::grouped(reading.count));
        (gauge.name.as_str(), text)
    }));
    widgets::readings(ui, "gauges", &rows);
}

/// Light on dark, so that it shows on any scene.
fn paint_centre(painter: &Painter, centre: Pos2) {
    for stroke in [
        Stroke::new(4.0, theme::WELL),
        Stroke::new(2.0, theme::FOCUS),
    ] {
        painter.circle_stroke(centre, 8.0 - stroke.width / 2.0, stroke);
        for arm in [Vec2::X, Vec2::Y] {
            painter.line_segment([centre - 12.0 * arm, centre + 12.0 * arm], stroke);
        }
    }
}

/// A reading on the stage, as near to `centre` as keeps it in view.
fn paint_tag(painter: &Painter, centre: Pos2, text: String) {
    let font = TextStyle::Body.resolve(&painter.ctx().global_style());
    let text = painter.layout(
        text,
        font,
        theme::TEXT,
        (painter.clip_rect().width() - 20.0).max(1.0),
    );
    let size = text.size() + vec2(12.0, 6.0);
    let room = painter.clip_rect().shrink2(size / 2.0 + Vec2::splat(4.0));
    let tag = Rect::from_center_size(centre.min(room.max).max(room.min), size);
    painter.rect_filled(tag, theme::CORNER, theme::WELL.gamma_multiply(0.9));
    painter.galley(tag.center() - text.size() / 2.0, text, theme::TEXT);
}
