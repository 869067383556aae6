//! Every built-in physical scene can be built from an empty one, with the tools and the form alone.

use serde_json::Value;

use super::*;
use crate::fixture::{Drain, Outline};
use crate::scene::{Address, Kind, Part, Rules, Scene, built_ins};
use crate::ui::editor::fields::{self, Control, Field};

fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            let between = if items[0].is_array() { "\n" } else { ", " };
            Vec::from_iter(items.iter().map(text_of)).join(between)
        }
        other => other.to_string(),
    }
}

impl Window {
    fn keys(&self, at: Address) -> Value {
        self.scene().part(at).unwrap().keys().unwrap()
    }

    fn fill(&mut self, field: &Field, [had, wanted]: [&Value; 2]) {
        let mut type_each = |names: &[&str], wanted: &Value| {
            for (at, name) in names.iter().enumerate() {
                self.type_in(&format!("{} {name}", field.label), &text_of(&wanted[at]));
            }
        };
        match field.control {
            Control::Heading => {}
            Control::Presence(_) if had.is_null() == wanted.is_null() => {}
            Control::Auto if (had == "auto") == (wanted == "auto") => {}
            Control::Flag | Control::Presence(_) | Control::Auto => self.click(field.label),
            Control::Numbers(_, names) if wanted.is_number() => {
                type_each(names, &serde_json::json!([0, wanted]))
            }
            Control::Numbers(..) if wanted.is_string() => {}
            Control::Numbers(_, names) | Control::Wholes(names) => type_each(names, wanted),
            Control::Span => type_each(&["least", "greatest"], wanted),
            Control::Choice(_) => {
                let list = self.0.get_by_role_and_label(Role::ComboBox, field.label);
                list.click_accesskit();
                self.settle();
                self.click(&text_of(wanted));
            }
            _ => self.type_in(field.label, &text_of(wanted)),
        }
    }

    /// Goes down the form, and again if a value was refused because of one further down.
    fn copy(&mut self, at: Address, part: &Part) {
        let wanted = part.keys().unwrap();
        for field in fields::of(at.kind).repeat(3) {
            let had = self.keys(at);
            let values = [&had, &wanted].map(|keys| field.value(keys));
            if field.applies(&had) && values[0] != values[1] {
                self.fill(&field, values);
            }
        }
    }

    fn add_like(&mut self, part: &Part) {
        let tool = match part {
            Part::Obstacle(it) if matches!(it.outline, Outline::Polyline { .. }) => "Wall",
            Part::Obstacle(_) => "Peg",
            Part::Source(_) => "Source",
            Part::Drain(_) => "Drain",
            Part::Gauge(_) => "Gauge",
            Part::Ball(_) => "Ball",
            Part::Crowd(_) | Part::World(_) => "Crowd",
        };
        self.0.get_by_role_and_label(Role::Button, tool).click();
        self.settle();
        let path = match part {
            Part::Drain(Drain::Rect(_)) => vec![[0.1, 0.1], [0.2, 0.2]],
            // A new crowd needs room, which there is where it belongs.
            Part::Crowd(crowd) => {
                let [left, top, right, bottom] = crowd.region.map(|share| share.clamp(0.01, 0.99));
                vec![[left, top], [left.midpoint(right), top.midpoint(bottom)]]
            }
            _ => return self.click(&format!("{tool}: add in the middle")),
        };
        let [width, height] = self.scene().world;
        let path = Vec::from_iter(
            path.iter()
                .map(|[x, y]| self.on_screen([x * width, y * height])),
        );
        self.drag(PointerButton::Primary, &path);
    }
}

#[test]
fn each_physical_scene_is_built_from_an_empty_one() {
    for built_in in built_ins() {
        let wanted = Scene::parse(built_in.source, built_in.name).unwrap();
        if wanted.rules != Rules::Physical {
            continue;
        }
        let mut window = Window::building();
        let world = wanted.part(Address::WORLD).unwrap();
        window.copy(Address::WORLD, &world);
        for at in Kind::ALL[1..]
            .iter()
            .flat_map(|&kind| wanted.addresses(kind))
        {
            let part = wanted.part(at).unwrap();
            window.add_like(&part);
            assert!(
                window.scene().part(at).is_some(),
                "{} {at:?}: {}",
                built_in.name,
                window.app().driver.notice()
            );
            window.copy(at, &part);
        }
        window
            .app()
            .driver
            .send([Command::Build(Build::Select(Vec::new()))]);
        window.settle();
        window.copy(Address::WORLD, &world);
        assert_eq!(
            window.scene().to_toml(),
            wanted.to_toml(),
            "{}",
            built_in.name
        );
    }
}
