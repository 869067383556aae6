//! The selected ball and what happened to it, and what is drawn on all the balls.

use egui::Ui;

use super::collision;
use crate::ball::Body;
use crate::fixture::{Obstacle, Outline};
use crate::session::{Command, MAX_ARROWS, MAX_TRAILS, Selection, Status, TickStory};
use crate::solver::{Hit, Wall};
use crate::ui::marks::ARROW_TICKS;
use crate::ui::widgets::{self, Tip, item};
use crate::ui::{Action, Input, theme};
use crate::units::{Quantity, Units};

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
    pub fn show(&mut self, ui: &mut Ui, input: &Input, units: Units, actions: &mut Vec<Action>) {
        let status = input.status;
        // What comes and goes has a scope, so that the buttons after it keep their ids and the focus.
        ui.scope(|ui| match &status.selection {
            Some(selection) => show_ball(ui, selection, status, units),
            None => show_advice(ui, status),
        });
        show_picker(ui, status, actions);
        ui.scope(|ui| {
            if let Some(selection) = &status.selection {
                show_events(ui, selection, input, units, actions);
            }
        });
        self.show_overlays(ui, input, units);
    }

    fn show_overlays(&mut self, ui: &mut Ui, input: &Input, units: Units) {
        widgets::section(ui, "Show");
        ui.columns_const(|[left, right]| {
            for ui in [&mut *left, &mut *right] {
                ui.spacing_mut().item_spacing.y = 0.0;
            }
            let ahead = widgets::time(units, ARROW_TICKS as u64);
            widgets::checkbox(left, &mut self.arrows, "Arrows")
                .tip(format!("Where each ball would be in {ahead}"));
            widgets::checkbox(left, &mut self.trails, "Trails")
                .tip(format!("Of the selected ball and the first {MAX_TRAILS}"));
            let by_scene = input.frame.style.speed_scale.is_some();
            let mut by_speed = self.color_by_speed.unwrap_or(by_scene);
            let switch = widgets::checkbox(right, &mut by_speed, "Colour by speed");
            if switch.tip("From blue at rest to red").changed() {
                self.color_by_speed = Some(by_speed);
            }
            widgets::checkbox(right, &mut self.follow, "Follow the ball")
                .tip("While zoomed in, keep the selected ball in the middle");
        });
        if input.status.arrows.crowded {
            let most = widgets::grouped(MAX_ARROWS);
            widgets::caution(ui, format!("Zoom in to {most} balls to see arrows."));
        }
    }
}

fn show_events(
    ui: &mut Ui,
    selection: &Selection,
    input: &Input,
    units: Units,
    actions: &mut Vec<Action>,
) {
    let status = input.status;
    let tick = widgets::grouped(status.tick as usize);
    widgets::section(ui, &format!("Tick {tick}"));
    show_stepping(ui, actions);
    let story = selection.last_tick.as_ref().filter(|_| !status.running);
    let last = selection.last_collision.as_ref();
    // A collision that has just happened comes first, so that its table is in view.
    let is_fresh = story.is_some() && last.is_some_and(|last| last.tick == status.tick);
    ui.scope(|ui| match story {
        Some(story) => {
            show_story(ui, story, &input.frame.fixtures.obstacles);
            if !is_fresh {
                show_changes(ui, story, units);
            }
        }
        None => _ = widgets::note(ui, "Step to see what happens to the ball."),
    });
    match last {
        Some(last) => collision::show(ui, last, status, units, actions),
        None => {
            widgets::section(ui, "Last collision");
            let advice = "When it hits a ball, their momentum and energy appear here.";
            widgets::note(ui, advice);
        }
    }
    if let Some(story) = story.filter(|_| is_fresh) {
        widgets::section(ui, "Over the whole tick");
        show_changes(ui, story, units);
    }
}

fn show_advice(ui: &mut Ui, status: &Status) {
    widgets::section(ui, "Ball");
    let advice = match status.count {
        0 => "There are no balls. Click to add one.",
        _ => "Click a ball to select it. Drag one to throw it.",
    };
    widgets::advice(ui, advice);
}

fn show_ball(ui: &mut Ui, Selection { mark, body, .. }: &Selection, status: &Status, units: Units) {
    let amount = |quantity, value| widgets::amount(units, quantity, value);
    let caption = format!(
        "{}, radius {}",
        amount(Quantity::Mass, body.mass),
        amount(Quantity::Length, body.radius),
    );
    widgets::captioned_section(ui, &format!("Ball {}", mark.id), &caption);
    let mut rows = vec![
        ("Position", widgets::position(units, body.position)),
        ("Velocity", widgets::velocity(units, body.velocity)),
        ("Speed", amount(Quantity::Speed, speed(body))),
    ];
    if status.laws.friction > 0.0 || body.spin != 0.0 || body.angle != 0.0 {
        rows.extend([
            ("Angle", format!("{:.1}°", body.angle.rem_euclid(360.0))),
            ("Spin", amount(Quantity::Spin, body.spin)),
        ]);
    }
    widgets::readings(ui, "ball", &rows);
}

fn show_picker(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    let count = status.count;
    let buttons = [
        item("Previous", "Select the ball before this one").enabled(count > 0),
        item("Next", "Select the ball after this one").enabled(count > 0),
        item("Deselect", "Select no ball").enabled(status.selection.is_some()),
    ];
    let command = match widgets::row(ui, buttons) {
        Some(0) => Command::SelectPrevious,
        Some(1) => Command::SelectNext,
        Some(_) => Command::Select(None),
        None => return,
    };
    actions.push(command.into());
}

fn show_stepping(ui: &mut Ui, actions: &mut Vec<Action>) {
    let buttons = [
        item("Step", "Go on by one tick (.)"),
        item(
            "Run to its next hit",
            "Run, and pause when this ball hits something",
        ),
    ];
    match widgets::row(ui, buttons) {
        Some(0) => actions.push(Command::Step.into()),
        Some(_) => actions.push(Command::RunToHit.into()),
        None => {}
    }
}

fn show_story(ui: &mut Ui, story: &TickStory, obstacles: &[Obstacle]) {
    let color = match story.is_free_flight() {
        true => theme::TEXT,
        false => theme::WARN,
    };
    ui.colored_label(color, tell(story, obstacles));
}

fn show_changes(ui: &mut Ui, story: &TickStory, units: Units) {
    let TickStory { before, after, .. } = story;
    let mut rows = vec![
        ("Position before", widgets::position(units, before.position)),
        ("Position after", widgets::position(units, after.position)),
        ("Velocity before", widgets::velocity(units, before.velocity)),
        ("Velocity after", widgets::velocity(units, after.velocity)),
    ];
    if before.spin != after.spin {
        let spin = |body: &Body| widgets::amount(units, Quantity::Spin, body.spin);
        rows.extend([("Spin before", spin(before)), ("Spin after", spin(after))]);
    }
    widgets::readings(ui, "tick", &rows);
}

fn tell(story: &TickStory, obstacles: &[Obstacle]) -> String {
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
        Some(hits) if is_at_rest => format!("Rested against {}.", list(hits, obstacles)),
        Some(hits) => format!("Hit {}.", list(hits, obstacles)),
    }
}

fn speed(body: &Body) -> f64 {
    body.velocity[0].hypot(body.velocity[1])
}

/// As "ball 3, ball 7 and the floor", or with more balls than that, their number.
fn list(hits: &[Hit], obstacles: &[Obstacle]) -> String {
    let mut balls = Vec::new();
    let mut walls = Vec::new();
    for (index, hit) in hits.iter().enumerate() {
        match hit {
            Hit::Ball(id) => balls.push(format!("ball {id}")),
            Hit::Wall(wall) => walls.push(name(*wall).to_owned()),
            // Two pegs of one grid are one obstacle.
            Hit::Obstacle(_) if hits[..index].contains(hit) => {}
            Hit::Obstacle(place) => walls.push(describe(obstacles, *place)),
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

/// As "a peg (obstacle 2)". The number counts the scene file's obstacles from 1.
fn describe(obstacles: &[Obstacle], place: usize) -> String {
    let kind = match obstacles.get(place).map(|obstacle| &obstacle.outline) {
        Some(Outline::Peg { .. }) => "a peg",
        Some(Outline::Ring { arc: None, .. }) => "a ring",
        Some(Outline::Ring { .. }) => "an arc",
        Some(Outline::Polyline { .. }) | None => "a wall",
    };
    format!("{kind} (obstacle {})", place + 1)
}

fn name(wall: Wall) -> &'static str {
    match wall {
        Wall::Left => "the left wall",
        Wall::Right => "the right wall",
        Wall::Top => "the top wall",
        Wall::Bottom => "the floor",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_obstacle_is_named_once_by_its_kind_and_its_place_in_the_file() {
        let (center, radius) = ([0.0; 2], 1.0);
        let arc = Outline::Ring {
            center,
            radius,
            thickness: 1.0,
            arc: Some([0.0, 90.0]),
        };
        let obstacles = [Outline::Peg { center, radius }, arc].map(Obstacle::from);
        let hits = [
            Hit::Obstacle(0),
            Hit::Ball(4),
            Hit::Obstacle(1),
            Hit::Obstacle(0),
        ];
        assert_eq!(
            list(&hits, &obstacles),
            "ball 4, a peg (obstacle 1) and an arc (obstacle 2)"
        );
    }
}
