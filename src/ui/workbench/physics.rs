//! The laws, the speed of time, the rules, and clearing balls away.

use egui::{Button, Slider, Ui};

use super::gravity::GravityControls;
use crate::scene::{Rules, limits};
use crate::session::{Command, SPEEDS, Status};
use crate::solver::Laws;
use crate::ui::{Action, widgets};

#[derive(Default)]
pub struct PhysicsTab {
    laws: Laws,
    gravity: GravityControls,
    speed: f64,
}

impl PhysicsTab {
    pub fn follow(&mut self, status: &Status) {
        self.laws = status.laws;
        self.gravity.follow(status);
        self.speed = status.speed;
    }

    pub fn show(&mut self, ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
        self.show_laws(ui, status.rules, actions);
        self.show_speed(ui, actions);
        show_rules(ui, status, actions);
        show_clearing(ui, status, actions);
    }

    fn show_laws(&mut self, ui: &mut Ui, rules: Rules, actions: &mut Vec<Action>) {
        widgets::section(ui, "Laws");
        let before = self.laws;
        self.gravity.show(ui, rules, &mut self.laws.gravity);
        let restitution = Slider::new(&mut self.laws.restitution, 0.0..=1.0).max_decimals(2);
        widgets::slider(ui, "Restitution", restitution)
            .on_hover_text("The share of its speed that a bounce keeps");
        let damping = Slider::new(&mut self.laws.damping, 0.9..=1.0).max_decimals(4);
        widgets::slider(ui, "Damping", damping)
            .on_hover_text("The share of its speed that a ball keeps in each tick");
        ui.add_enabled_ui(rules == Rules::Physical, |ui| self.show_roughness(ui));
        if rules == Rules::Classic {
            widgets::note(
                ui,
                "Classic rules have no friction, spin or sideways gravity.",
            );
        }
        if self.laws != before {
            actions.push(Command::SetLaws(self.laws).into());
        }
    }

    fn show_roughness(&mut self, ui: &mut Ui) {
        let friction = Slider::new(&mut self.laws.friction, 0.0..=1.0).max_decimals(2);
        widgets::slider(ui, "Friction", friction)
            .on_hover_text("The most force against sliding, as a share of the normal force");
        let rolling = Slider::new(&mut self.laws.rolling, 0.0..=0.5)
            .logarithmic(true)
            .smallest_positive(0.001)
            .max_decimals(3);
        widgets::slider(ui, "Rolling resistance", rolling)
            .on_hover_text("The most torque against turning, as a share of radius × normal force");
    }

    fn show_speed(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let before = self.speed;
        let speed = Slider::new(&mut self.speed, SPEEDS)
            .logarithmic(true)
            .max_decimals(2)
            .suffix("×");
        widgets::slider(ui, "Speed", speed);
        let presets = [(0.1, "Slow motion"), (1.0, "Real time")];
        self.speed = widgets::choice(ui, self.speed, &presets).unwrap_or(self.speed);
        if self.speed != before {
            actions.push(Command::SetSpeed(self.speed).into());
        }
    }
}

fn show_rules(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    widgets::section(ui, "Rules");
    let options = [(Rules::Physical, "Physical"), (Rules::Classic, "Classic")];
    if let Some(rules) = widgets::choice(ui, status.rules, &options) {
        actions.push(Command::SetRules(rules).into());
    }
    let limit = widgets::grouped(limits::MAX_CLASSIC_BALLS);
    let text = match status.rules {
        Rules::Physical => format!(
            "Balls push along the line between their centres. Classic rules take at most {limit}."
        ),
        Rules::Classic => format!(
            "Balls that touch swap velocities. All pairs are tested, so at most {limit} can run."
        ),
    };
    widgets::note(ui, text);
}

fn show_clearing(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    let caption = format!("click to add, up to {}", widgets::grouped(status.limit));
    widgets::captioned_section(ui, "Balls", &caption);
    let buttons = [
        (status.added > 0, Button::new("Clear added")),
        (status.count > 0, Button::new("Clear all")),
    ];
    match widgets::button_row(ui, buttons.into_iter()) {
        Some(0) => actions.push(Command::ClearAdded.into()),
        Some(_) => actions.push(Command::ClearAll.into()),
        None => {}
    }
}
