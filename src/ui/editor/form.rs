//! The Edit tab: what is selected, what can be done with it, and its values.

use egui::{ComboBox, Ui};

use super::entry::Subject;
use super::toolbar::TOOLS;
use super::{Editor, fields};
use crate::editor::Tool;
use crate::fixture::Outline;
use crate::scene::{Address, Kind, Part, Rules, Scene};
use crate::session::{Build, Chosen, Command, Status};
use crate::simulation::Target;
use crate::ui::widgets::{self, Tip, item};
use crate::ui::workbench::save_as;
use crate::ui::{Action, Input};
use crate::units::{Quantity, Units};

/// The list of parts has no more of each kind. The others are picked on the stage.
const MOST_LISTED: usize = 200;
const WORLD: Target = Target::Part(Address::WORLD);

impl Editor {
    pub fn show_form(
        &mut self,
        ui: &mut Ui,
        input: &Input,
        units: Units,
        actions: &mut Vec<Action>,
    ) {
        let (status, workshop) = (input.status, &input.status.workshop);
        let Some(scene) = &workshop.scene else {
            return;
        };
        let selected = &workshop.selected[..];
        ui.add_space(4.0);
        ui.spacing_mut().item_spacing.y = 4.0;
        show_list(ui, scene, selected, actions);
        self.show_buttons(ui, status, units, actions);
        if let Some(text) = remark(selected, status) {
            widgets::note(ui, text);
        }
        let world = Part::World(Box::new(scene.settings()));
        let part = selected.first().map_or(&world, |chosen| &chosen.part);
        if selected
            .iter()
            .any(|chosen| chosen.part.kind() != part.kind())
        {
            return;
        }
        if self.keys.as_ref().is_none_or(|(of, _)| of != part) {
            self.keys = part.keys().ok().map(|keys| (part.clone(), keys));
        }
        let Some((_, keys)) = &self.keys else {
            return;
        };
        let mut targets = Vec::from_iter(selected.iter().map(|chosen| chosen.target));
        targets.extend(selected.is_empty().then_some(WORLD));
        let subject = Subject {
            targets: &targets,
            keys,
            units,
            world: scene.world,
            refusal: workshop.refusal.as_ref(),
        };
        let is_loose = targets.iter().any(|it| matches!(it, Target::Loose { .. }));
        for field in fields::of(part.kind()) {
            let is_out_of_place = (field.is_own && targets.len() > 1)
                || (field.is_physical && scene.rules != Rules::Physical)
                || (field.is_listed && is_loose);
            if field.applies(keys) && !is_out_of_place {
                actions.extend(self.entry.show(ui, field, &subject).map(Action::from));
            }
        }
    }

    fn show_buttons(&self, ui: &mut Ui, status: &Status, units: Units, actions: &mut Vec<Action>) {
        let selected = &status.workshop.selected;
        if selected.is_empty() {
            let buttons = [
                item(
                    "New scene",
                    "Start from an empty world. Unsaved work is kept",
                ),
                item(
                    "Save scene…",
                    "Write the scene as it is built to a short file",
                ),
            ];
            match widgets::row(ui, buttons) {
                Some(0) => actions.push(Command::New.into()),
                Some(_) => actions.push(save_as(status)),
                None => {}
            }
        } else {
            let has_balls = selected.iter().any(|chosen| chosen.mark.is_some());
            let buttons = [
                item("Duplicate", "Make a copy beside it (Ctrl+D, or Cmd+D)"),
                item("Delete", "Remove what is selected (Delete)"),
                item("Balls as CSV", "Save the selected balls as a table").enabled(has_balls),
            ];
            match widgets::row(ui, buttons) {
                Some(0) => actions.push(self.duplicate().into()),
                Some(1) => actions.push(Build::Delete.into()),
                Some(_) => actions.push(Action::SaveCsv {
                    name: format!("{}-balls-{}.csv", status.scene.name, status.tick),
                    text: table(status, units),
                }),
                None => {}
            }
        }
        let makes = |tool: &Tool| !matches!(tool, Tool::Select | Tool::Erase);
        if let Some(tool) = self.tool.filter(makes)
            && let Some((_, name, _)) = TOOLS.iter().find(|it| it.0 == self.tool)
            && widgets::wide(
                ui,
                &format!("{name}: add in the middle"),
                "Uses the tool without the pointer",
            )
        {
            actions.extend(
                self.stroke_in_the_middle(tool)
                    .into_iter()
                    .map(Action::from),
            );
        }
    }
}

/// Names what is selected, and selects any part by keyboard.
fn show_list(ui: &mut Ui, scene: &Scene, selected: &[Chosen], actions: &mut Vec<Action>) {
    let name = match selected {
        [] => "The world".to_owned(),
        [
            Chosen {
                target: Target::Part(at),
                ..
            },
        ] => title(scene, *at),
        [
            Chosen {
                target: Target::Loose { id, .. },
                ..
            },
        ] => format!("Ball {id}"),
        several => format!("{} things", widgets::grouped(several.len())),
    };
    let tip = "Choose what to edit";
    let list = ComboBox::from_id_salt("parts").width(ui.available_width());
    let list = list.truncate().selected_text(name).show_ui(ui, |ui| {
        for at in Kind::ALL
            .into_iter()
            .flat_map(|kind| scene.addresses(kind).take(MOST_LISTED))
        {
            let is_chosen = selected.iter().any(|it| it.target == Target::Part(at));
            if ui
                .selectable_label(is_chosen, title(scene, at))
                .tip(tip)
                .clicked()
            {
                actions.push(Build::Select(vec![Target::Part(at)]).into());
                ui.close();
            }
        }
    });
    list.response.accessible_name("Editing").tip(tip);
}

/// Balls count from 0, as their ids do. The other parts count from 1, as messages do.
fn title(scene: &Scene, Address { kind, index }: Address) -> String {
    let number = index + 1;
    match kind {
        Kind::World => "The world".to_owned(),
        Kind::Ball => format!("Ball {index} of the scene"),
        Kind::Crowd => format!("Crowd {number}"),
        Kind::Source => format!("Source {number}"),
        Kind::Drain => format!("Drain {number}"),
        Kind::Gauge => format!("Gauge: {}", scene.gauges[index].name),
        Kind::Obstacle => match scene.fixtures.obstacles[index].outline {
            Outline::Polyline { .. } => format!("Obstacle {number}: wall"),
            Outline::Peg { .. } => format!("Obstacle {number}: peg"),
            Outline::Ring { .. } => format!("Obstacle {number}: ring"),
        },
    }
}

/// What a person might not expect of an edit to the selection.
fn remark(selected: &[Chosen], status: &Status) -> Option<String> {
    let first = selected.first()?;
    let lasts = "A change lasts until Reset. Duplicate makes a copy that stays.";
    Some(match (first.target, &first.part, first.crowd) {
        _ if selected
            .iter()
            .any(|it| it.part.kind() != first.part.kind()) =>
        {
            "Select things of one kind to set their values together.".to_owned()
        }
        _ if selected.len() > 1 => {
            "These are the first one's values. A new one goes to all.".to_owned()
        }
        (Target::Loose { .. }, _, Some(crowd)) => format!("One of crowd {}. {lasts}", crowd + 1),
        (Target::Loose { .. }, ..) => format!("It is not part of the scene. {lasts}"),
        (_, Part::Ball(_), _) if first.mark.is_none() => {
            "It has gone. Reset brings it back like this.".to_owned()
        }
        (_, Part::Ball(_), _) if status.tick > 0 => {
            "As it is now. A value that you change is its start too.".to_owned()
        }
        (_, Part::Crowd(_), _) if status.tick > 0 => "A change pours it again.".to_owned(),
        _ => return None,
    })
}

/// The selected balls, with the unit of each column in its name.
fn table(status: &Status, units: Units) -> String {
    use Quantity::*;
    let columns = [
        ("time", Time),
        ("x", Length),
        ("y", Length),
        ("vx", Speed),
        ("vy", Speed),
        ("radius", Length),
        ("mass", Mass),
        ("angle", Angle),
        ("spin", Spin),
    ];
    let names = columns.map(|(name, quantity)| format!("{name} ({})", units.symbol(quantity)));
    let mut text = format!("ball,{}\n", names.join(","));
    for chosen in &status.workshop.selected {
        if let (Part::Ball(listed), Some(mark)) = (&chosen.part, chosen.mark) {
            let body = listed.ball.body;
            let ([x, y], [vx, vy]) = (body.position, body.velocity);
            let values = [
                status.tick as f64,
                x,
                y,
                vx,
                vy,
                body.radius,
                body.mass,
                body.angle,
                body.spin,
            ];
            let cell = |(value, (_, quantity)): (f64, (_, Quantity))| {
                format!(",{}", value * units.factor(quantity))
            };
            text += &mark.id.to_string();
            text.extend(
                values
                    .into_iter()
                    .zip(columns)
                    .map(cell)
                    .chain(["\n".to_owned()]),
            );
        }
    }
    text
}
