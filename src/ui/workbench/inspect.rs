//! The selected ball and what happened to it, and what is drawn on all the balls.

use egui::{Button, Ui};

use crate::ball::Body;
use crate::session::{Command, MAX_ARROWS, MAX_TRAILS, Selection, Status, TickStory};
use crate::solver::{Hit, Wall};
use crate::ui::marks::ARROW_TICKS;
use crate::ui::{Action, Input, theme, widgets};

/// In radii a tick. Slower than this, a ball leans on what it touches.
const REST_SPEED: f64 = 0.005;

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
            let tick = widgets::grouped(status.tick as usize);
            widgets::section(ui, &format!("Tick {tick}"));
            show_stepping(ui, actions);
            match selection.last_tick.as_ref().filter(|_| !status.running) {
                Some(story) => show_story(ui, story),
                None => _ = widgets::note(ui, "Step to see what happens to the ball."),
            }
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
    let caption = format!(
        "radius {}, speed {:.3}",
        widgets::number(body.radius),
        speed(body)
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

fn show_stepping(ui: &mut Ui, actions: &mut Vec<Action>) {
    let buttons = ["Step", "Run to its next hit"].map(|name| (true, Button::new(name)));
    match widgets::button_row(ui, buttons.into_iter()) {
        Some(0) => actions.push(Command::Step.into()),
        Some(_) => actions.push(Command::RunToHit.into()),
        None => {}
    }
}

fn show_story(ui: &mut Ui, story: &TickStory) {
    let color = match story.is_free_flight() {
        true => theme::TEXT,
        false => theme::WARN,
    };
    ui.colored_label(color, tell(story));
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
    let is_at_rest = [story.before, story.after]
        .iter()
        .all(|body| speed(body) < REST_SPEED * body.radius);
    match story.hits.as_deref() {
        None => format!("{motion}. This solver does not record what a ball hits."),
        Some([]) => format!("{motion}."),
        Some(hits) if is_at_rest => format!("Rested against {}.", list(hits)),
        Some(hits) => format!("Hit {}.", list(hits)),
    }
}

fn speed(body: &Body) -> f64 {
    body.velocity[0].hypot(body.velocity[1])
}

/// As "ball 3, ball 7 and the floor", or with more balls than that, their number.
fn list(hits: &[Hit]) -> String {
    let mut balls = Vec::new();
    let mut walls = Vec::new();
    for hit in hits {
        match hit {
            Hit::Ball(id) => balls.push(format!("ball {id}")),
            Hit::Wall(wall) => walls.push(name(*wall).to_owned()),
            Hit::Obstacle(place) => walls.push(format!("obstacle {}", place + 1)),
        }
    }
    if balls.len() > 2 {
        balls = vec![format!("{} balls", balls.len())];
    }
    match [balls, walls].concat().as_slice() {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        names => names.concat(),
    }
}

fn name(wall: Wall) -> &'static str {
    match wall {
        Wall::Left => "the left wall",
        Wall::Right => "the right wall",
        Wall::Top => "the top wall",
        Wall::Bottom => "the floor",
    }
}
