//! Gravity as a strength and a direction.

use egui::{Slider, Ui};
use glam::DVec2;

use crate::fixture::direction;
use crate::scene::Rules;
use crate::session::Status;
use crate::ui::widgets;

/// Degrees, clockwise on screen from +x.
const DOWN: f64 = 90.0;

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

    pub fn show(&mut self, ui: &mut Ui, rules: Rules, gravity: &mut [f64; 2]) {
        let before = (self.strength, self.degrees);
        // Logarithmic, since 0.2 suits the lab's balls and 0.01 a pile of small ones.
        let strength = Slider::new(&mut self.strength, 0.0..=1.0)
            .logarithmic(true)
            .smallest_positive(0.001)
            .max_decimals(4);
        widgets::slider(ui, "Gravity", strength).on_hover_text("Pixels a tick, added each tick");
        ui.add_enabled_ui(rules == Rules::Physical, |ui| {
            let degrees = Slider::new(&mut self.degrees, -90.0..=270.0)
                .max_decimals(0)
                .custom_formatter(|degrees, _| in_words(degrees))
                .custom_parser(|text| text.split('°').next()?.trim().parse().ok());
            widgets::slider(ui, "Direction of gravity", degrees)
                .on_hover_text("Degrees, clockwise from the right");
        });
        if (self.strength, self.degrees) != before {
            // Adding zero turns −0 into 0, which a saved scene would show.
            self.vector = (unit(self.degrees) * self.strength + 0.0).into();
            *gravity = self.vector;
        }
    }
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
