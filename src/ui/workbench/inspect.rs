//! The selected ball and what happened to it, and what is drawn on all the balls.

use egui::{Button, Ui};

use crate::model::{Hit, Wall};
use crate::session::{Command, MAX_ARROWS, MAX_TRAILS, Selection, Status, TickStory};
use crate::ui::marks::ARROW_TICKS;
use crate::ui::{Action, Input, widgets};

#[derive(Default)]
pub struct InspectTab {
    pub arrows: bool,
    pub trails: bool,
    /// `None` until the user chooses, which leaves it to the scene.
    pub color_by_speed: Option<bool>,
}

impl InspectTab {
    pub fn show(&mut self, ui: &mut Ui, input: &Input, actions: &mut Vec<Action>) {
        self.show_overlays(ui, input);
        let status = input.status;
        match &status.selection {
            Some(selection) => show_ball(ui, selection),
            None => {
                widgets::section(ui, "Ball");
                widgets::note(ui, "Click a ball to select it. Drag one to throw it.");
            }
        }
        show_picker(ui, status, actions);
        if let Some(selection) = &status.selection {
            show_last_tick(ui, status, selection);
        }
    }

    fn show_overlays(&mut self, ui: &mut Ui, input: &Input) {
        widgets::section(ui, "Show");
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.arrows, "Arrows")
                .on_hover_text(format!("Where each ball would be in {ARROW_TICKS} ticks"));
            ui.checkbox(&mut self.trails, "Trails")
                .on_hover_text(format!("Of the selected ball and the first {MAX_TRAILS}"));
            let by_scene = input.frame.style.speed_scale.is_some();
            let mut by_speed = self.color_by_speed.unwrap_or(by_scene);
            if ui.checkbox(&mut by_speed, "Colour by speed").changed() {
                self.color_by_speed = Some(by_speed);
            }
        });
        if input.status.arrows.crowded {
            let most = widgets::grouped(MAX_ARROWS);
            widgets::caution(ui, format!("Zoom in to {most} balls to see arrows."));
        }
    }
}

fn show_ball(ui: &mut Ui, Selection { mark, body, .. }: &Selection) {
    widgets::section(ui, &format!("Ball {}", mark.id));
    let [vx, vy] = body.velocity;
    let rows = [
        ("Position, px", widgets::position(body.position)),
        ("Velocity, px/tick", widgets::velocity(body.velocity)),
        ("Speed", format!("{:.3}", vx.hypot(vy))),
        ("Radius", widgets::number(body.radius)),
        ("Mass", widgets::number(body.mass)),
    ];
    widgets::readings(ui, "ball", &rows);
}

fn show_picker(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    let (count, selected) = (status.count, status.selection.as_ref());
    let id = selected.map(|selection| selection.mark.id);
    let buttons = [
        (count > 0, Button::new("Previous")),
        (count > 0, Button::new("Next")),
        (id.is_some(), Button::new("Deselect")),
    ];
    let chosen = match widgets::button_row(ui, buttons.into_iter()) {
        Some(0) => Some((id.unwrap_or(0) + count - 1) % count),
        Some(1) => Some(id.map_or(0, |id| (id + 1) % count)),
        Some(_) => None,
        None => return,
    };
    actions.push(Command::Select(chosen).into());
}

fn show_last_tick(ui: &mut Ui, status: &Status, selection: &Selection) {
    let Some(story) = selection.last_tick.as_ref().filter(|_| !status.running) else {
        widgets::section(ui, "This tick");
        widgets::note(ui, "Press . to go one tick and see what happens to it.");
        return;
    };
    let tick = widgets::grouped(status.tick as usize);
    widgets::section(ui, &format!("Tick {tick}"));
    ui.label(tell(story));
    let rows = [
        ("Position before", widgets::position(story.before.position)),
        ("Position after", widgets::position(story.after.position)),
        ("Velocity before", widgets::velocity(story.before.velocity)),
        ("Velocity after", widgets::velocity(story.after.velocity)),
    ];
    widgets::readings(ui, "tick", &rows);
}

fn tell(story: &TickStory) -> String {
    let motion = match story.before.position == story.after.position {
        true => "Stayed still",
        false => "Moved",
    };
    match story.hits.as_deref() {
        None => format!("{motion}. This solver does not record what a ball hits."),
        Some([]) => format!("{motion}."),
        Some(hits) => {
            let names: Vec<_> = hits.iter().map(name).collect();
            format!("Hit {}.", names.join(" and "))
        }
    }
}

fn name(hit: &Hit) -> String {
    match hit {
        Hit::Ball(id) => format!("ball {id}"),
        Hit::Wall(Wall::Left) => "the left wall".to_owned(),
        Hit::Wall(Wall::Right) => "the right wall".to_owned(),
        Hit::Wall(Wall::Top) => "the top wall".to_owned(),
        Hit::Wall(Wall::Bottom) => "the floor".to_owned(),
    }
}
