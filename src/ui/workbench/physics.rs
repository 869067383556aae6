//! The laws, the speed of time, the rules, and clearing balls away.

use egui::Ui;

use super::gravity::GravityControls;
use crate::scene::{Rules, limits};
use crate::session::{Command, SPEEDS, Status};
use crate::solver::Laws;
use crate::ui::screen::Screen;
use crate::ui::widgets::{self, Tip};
use crate::ui::{Action, footer};
use crate::units::Units;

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

    pub fn show(&mut self, ui: &mut Ui, status: &Status, units: Units, actions: &mut Vec<Action>) {
        self.show_laws(ui, status.rules, units, actions);
        self.show_speed(ui, actions);
        show_rules(ui, status, actions);
        show_clearing(ui, status, actions);
    }

    fn show_laws(&mut self, ui: &mut Ui, rules: Rules, units: Units, actions: &mut Vec<Action>) {
        widgets::section(ui, "Laws");
        let before = self.laws;
        self.gravity.show(ui, rules, units, &mut self.laws.gravity);
        let Laws {
            restitution,
            damping,
            ..
        } = &mut self.laws;
        widgets::plain_slider(ui, "Restitution", restitution, 0.0..=1.0, |it| {
            it.max_decimals(2)
        })
        .tip("The share of its speed that a bounce keeps");
        widgets::plain_slider(ui, "Damping", damping, 0.9..=1.0, |it| it.max_decimals(4))
            .tip("The share of its speed that a ball keeps in each tick");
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
        let Laws {
            friction, rolling, ..
        } = &mut self.laws;
        widgets::plain_slider(ui, "Friction", friction, 0.0..=1.0, |it| it.max_decimals(2))
            .tip("The most force against sliding, as a share of the normal force");
        widgets::plain_slider(ui, "Rolling resistance", rolling, 0.0..=0.5, |it| {
            it.logarithmic(true)
                .smallest_positive(0.001)
                .max_decimals(3)
        })
        .tip("The most torque against turning, as a share of radius × normal force");
    }

    fn show_speed(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let before = self.speed;
        widgets::plain_slider(ui, "Speed", &mut self.speed, SPEEDS, |it| {
            it.logarithmic(true).max_decimals(2).suffix("×")
        })
        .tip("How fast the scene's time passes. The motion itself stays the same");
        let presets = [
            (0.1, "Slow motion", "A tenth of the speed"),
            (1.0, "Real time", "A second of the scene takes a second"),
        ];
        self.speed = widgets::options(ui, self.speed, &presets).unwrap_or(self.speed);
        if self.speed != before {
            actions.push(Command::SetSpeed(self.speed).into());
        }
    }
}

fn show_rules(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    widgets::section(ui, "Rules");
    let options = [
        (Rules::Physical, "Physical", "Newton's laws"),
        (
            Rules::Classic,
            "Classic",
            "The rules of the teaching programs, faults and all",
        ),
    ];
    if let Some(rules) = widgets::options(ui, status.rules, &options) {
        actions.push(Command::SetRules(rules).into());
    }
    let limit = widgets::grouped(limits::MAX_CLASSIC_BALLS);
    let text = match status.rules {
        Rules::Physical => format!(
            "Collisions keep momentum, and friction makes balls spin and roll. Classic rules take \
             at most {limit} balls."
        ),
        Rules::Classic => format!(
            "Balls that touch swap velocities. All pairs are tested, so at most {limit} can run."
        ),
    };
    widgets::note(ui, text);
}

fn show_clearing(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    let caption = format!("click to add, up to {}", widgets::grouped(status.limit));
    widgets::captioned_section(ui, "Balls", &Screen::of(ui).worded(&caption));
    let [(added, clear_added), (all, clear_all)] = footer::clearing(status);
    match widgets::row(ui, [added, all]) {
        Some(0) => actions.push(clear_added.into()),
        Some(_) => actions.push(clear_all.into()),
        None => {}
    }
}
