//! The selected ball and what happened to it, and what is drawn on all the balls.

use egui::{Button, Ui};

use crate::model::{Hit, Wall};
use crate::session::{Command, MAX_ARROWS, MAX_TRAILS, Selection, Status, TickStory};
use crate::ui::marks::ARROW_TICKS;
use crate::ui::{Action, Input, theme, widgets};

#[derive(Default)]
pub struct InspectTab {
    pub arrows: bool,
    pub trails: bool,
    pub follow: bool,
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
        ui.columns_const(|[left, right]| {
            for ui in [&mut *left, &mut *right] {
                ui.spacing_mut().item_spacing.y = 0.0;
            }
            widgets::checkbox(left, &mut self.arrows, "Arrows")
                .on_hover_text(format!("Where each ball would be in {ARROW_TICKS} ticks"));
            widgets::checkbox(left, &mut self.trails, "Trails")
                .on_hover_text(format!("Of the selected ball and the first {MAX_TRAILS}"));
            let by_scene = input.frame.style.speed_scale.is_some();
            let mut by_speed = self.color_by_speed.unwrap_or(by_scene);
            let switch = widgets::checkbox(right, &mut by_speed, "Colour by speed");
            if switch.on_hover_text("From blue at rest to red").changed() {
                self.color_by_speed = Some(by_speed);
            }
            widgets::checkbox(right, &mut self.follow, "Follow the ball")
                .on_hover_text("While zoomed in, keep the selected ball in the middle");
        });
        if input.status.arrows.crowded {
            let most = widgets::grouped(MAX_ARROWS);
            widgets::caution(ui, format!("Zoom in to {most} balls to see arrows."));
        }
    }
}

fn show_ball(ui: &mut Ui, Selection { mark, body, .. }: &Selection) {
    let [vx, vy] = body.velocity;
    let caption = format!(
        "radius {}, speed {:.3}",
        widgets::number(body.radius),
        vx.hypot(vy)
    );
    widgets::captioned_section(ui, &format!("Ball {}", mark.id), &caption);
    let rows = [
        ("Position, px", widgets::position(body.position)),
        ("Velocity, px/tick", widgets::velocity(body.velocity)),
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
        widgets::note(
            ui,
            "Go one tick, with ▶ below or the full stop key, to see what happens to the ball.",
        );
        return;
    };
    let tick = widgets::grouped(status.tick as usize);
    widgets::section(ui, &format!("Tick {tick}"));
    let has_hit = story.hits.as_ref().is_some_and(|hits| !hits.is_empty());
    ui.colored_label(if has_hit { theme::WARN } else { theme::TEXT }, tell(story));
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
