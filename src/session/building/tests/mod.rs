mod any_edits;
mod keeping;
mod live;

use serde_json::json;

use super::*;
use crate::ball::Body;
use crate::session::testing::Driver;
use crate::session::{Command, Overlays};
use crate::simulation::Backend;

const PRECISION: Precision = Precision {
    slack: 2.0,
    step: 1.0,
};
const WORLD: Target = Target::Part(Address::WORLD);

const fn part(kind: Kind, index: usize) -> Target {
    Target::Part(kind.at(index))
}

fn press(tool: Tool, at: [f64; 2]) -> Build {
    Build::Press {
        tool,
        at,
        precision: PRECISION,
        extends: false,
    }
}

fn stroke(tool: Tool, path: &[[f64; 2]]) -> Vec<Build> {
    let drags = path[1..].iter().copied().map(Build::Drag);
    Vec::from_iter(
        [press(tool, path[0])]
            .into_iter()
            .chain(drags)
            .chain([Build::Release]),
    )
}

fn set(target: Target, key: &'static str, value: Value) -> Build {
    Build::Set {
        targets: vec![target],
        key,
        value: Some(value).filter(|value| !value.is_null()),
        continues: false,
    }
}

fn backends() -> [Backend; 2] {
    [
        Backend::Cpu,
        Backend::Gpu(crate::device::testing::for_tests()),
    ]
}

impl Driver {
    fn editing(mut self, backend: Backend) -> Self {
        let overlays = Overlays {
            editor: true,
            ..Overlays::default()
        };
        self.send([Command::SetBackend(backend), Command::Show(overlays)]);
        self
    }

    fn try_to_build(&mut self, commands: impl IntoIterator<Item = Build>) {
        (commands.into_iter()).for_each(|command| self.send([Command::Build(command)]));
    }

    #[track_caller]
    fn build(&mut self, commands: impl IntoIterator<Item = Build>) {
        for command in commands {
            self.try_to_build([command]);
            assert_eq!((self.notice(), &self.status.workshop.refusal), ("", &None));
        }
    }

    fn file(&self) -> String {
        self.session.building.built.to_toml()
    }

    fn trace(&mut self, ticks: u64) -> [Vec<Body>; 2] {
        let first = self.bodies();
        self.run(ticks);
        [first, self.bodies()]
    }
}
