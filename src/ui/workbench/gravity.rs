//! Gravity as a strength and a direction.

use egui::{Slider, Ui};
use glam::DVec2;

use crate::fixture::direction;
use crate::scene::Rules;
use crate::scene::limits::MAX_GRAVITY;
use crate::session::Status;
use crate::ui::widgets::{self, Tip};
use crate::units::{Quantity, Units};

/// Degrees, clockwise on screen from +x.
const DOWN: f64 = 90.0;
/// m/s².
const EARTH: f64 = 9.81;
const MOON: f64 = 1.62;
const PRESETS: [(&str, f64); 3] = [("Earth", EARTH), ("Moon", MOON), ("None", 0.0)];

pub struct GravityControls {
    /// The vector that the two sliders stand for. It is left as it is until one of them moves.
    vector: [f64; 2],
    strength: f64,
    /// From −90 to 270, which has down in the middle. It is kept while the strength is zero.
    degrees: f64,
    /// The scene's serial number and its rules, which the direction was chosen for.
    chosen_for: (u64, Rules),
}

impl Default for GravityControls {
    fn default() -> Self {
        Self {
            vector: [0.0; 2],
            strength: 0.0,
            degrees: DOWN,
            chosen_for: Default::default(),
        }
    }
}

impl GravityControls {
    pub fn follow(&mut self, status: &Status) {
        let chosen_for = (status.scene.serial, status.rules);
        if (self.vector, self.chosen_for) == (status.laws.gravity, chosen_for) {
            return;
        }
        let [x, y] = status.laws.gravity;
        let strength = x.hypot(y);
        let from_up = (y.atan2(x).to_degrees() + 90.0).rem_euclid(360.0);
        *self = Self {
            vector: [x, y],
            strength,
            degrees: if strength > 0.0 { from_up - 90.0 } else { DOWN },
            chosen_for,
        };
    }

    pub fn show(&mut self, ui: &mut Ui, rules: Rules, units: Units, gravity: &mut [f64; 2]) {
        let before = (self.strength, self.degrees);
        self.show_strength(ui, units);
        self.show_presets(ui, units);
        ui.add_enabled_ui(rules == Rules::Physical, |ui| {
            let shown = in_words(self.degrees);
            let degrees = Slider::new(&mut self.degrees, -90.0..=270.0)
                .max_decimals(0)
                .custom_formatter(|degrees, _| in_words(degrees))
                .custom_parser(widgets::parser_of_changes(shown));
            widgets::slider(ui, "Direction of gravity", degrees)
                .tip("Degrees, clockwise from the right");
        });
        if (self.strength, self.degrees) != before {
            // Adding zero turns −0 into 0, which a saved scene would show.
            self.vector = (unit(self.degrees) * self.strength + 0.0).into();
            *gravity = self.vector;
        }
    }

    fn show_strength(&mut self, ui: &mut Ui, units: Units) {
        let factor = units.factor(Quantity::Acceleration);
        let most = (2.0 * in_pixels(EARTH, units)).clamp(1.0, MAX_GRAVITY);
        let least = in_pixels(MOON, units).min(0.001);
        let mut shown = self.strength * factor;
        let text = widgets::number(shown);
        // Logarithmic, since 0.2 px/tick² suits the lab's balls and 0.01 a pile of small ones.
        let slider = Slider::new(&mut shown, 0.0..=most * factor)
            .logarithmic(true)
            .smallest_positive(least * factor)
            .custom_formatter(|value, _| widgets::number(value))
            .custom_parser(widgets::parser_of_changes(text));
        let label = widgets::titled(units, Quantity::Acceleration, "Gravity");
        widgets::slider(ui, &label, slider).tip("The acceleration of a falling ball");
        if shown != self.strength * factor {
            self.strength = (shown / factor).min(most);
        }
    }

    fn show_presets(&mut self, ui: &mut Ui, units: Units) {
        let scale = widgets::number(units.pixels_per_metre);
        let items = PRESETS.map(|(name, metric)| {
            let strength = in_pixels(metric, units);
            let tip = format!("{metric} m/s², at this scene's {scale} pixels a metre");
            // The strength comes back from the session as the length of a vector, a little rounded.
            (widgets::item(name, tip).enabled(strength <= MAX_GRAVITY))
                .chosen((self.strength - strength).abs() <= 1e-9 * strength)
        });
        if let Some(index) = widgets::row(ui, items) {
            self.strength = in_pixels(PRESETS[index].1, units);
        }
        let earth = in_pixels(EARTH, units);
        if earth > MAX_GRAVITY {
            let earth = widgets::number(earth);
            let why = format!(
                "At {scale} pixels a metre, Earth's gravity is {earth} px/tick², and the limit is \
                 {MAX_GRAVITY}. Give the scene fewer pixels a metre, or a shorter tick."
            );
            widgets::caution(ui, why);
        }
    }
}

/// An acceleration in m/s², as px/tick².
fn in_pixels(metric: f64, units: Units) -> f64 {
    metric * units.pixels_per_metre / units.ticks_per_s.powi(2)
}

/// Exact along the axes, so that gravity which points down has no sideways part at all.
fn unit(degrees: f64) -> DVec2 {
    let unit = direction(degrees.to_radians());
    if degrees % 90.0 == 0.0 {
        unit.round()
    } else {
        unit
    }
}

fn in_words(degrees: f64) -> String {
    let word = match degrees.rem_euclid(360.0) {
        0.0 => " right",
        DOWN => " down",
        180.0 => " left",
        270.0 => " up",
        _ => "",
    };
    format!("{}°{word}", degrees.round() + 0.0)
}
