//! The scenes that come with the program. Each is an ordinary scene file.

use super::Scene;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Showcase,
    World,
    Classic,
    Exercise,
}

impl Group {
    pub fn title(self) -> &'static str {
        match self {
            Self::Showcase => "Physical rules",
            Self::World => "Obstacles and flow",
            Self::Classic => "The classics",
            Self::Exercise => "The lab's exercises",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    pub name: &'static str,
    pub group: Group,
    pub source: &'static str,
}

macro_rules! built_in {
    ($group:ident, $name:literal) => {
        BuiltIn {
            name: $name,
            group: Group::$group,
            source: include_str!(concat!("../../scenes/", $name, ".toml")),
        }
    };
}

const ALL: &[BuiltIn] = &[
    built_in!(Showcase, "demo"),
    built_in!(Showcase, "gas"),
    built_in!(Showcase, "pile"),
    built_in!(Showcase, "cradle"),
    built_in!(Showcase, "billiards"),
    built_in!(Showcase, "brownian"),
    built_in!(Showcase, "mixing"),
    built_in!(Showcase, "judder"),
    built_in!(World, "galton"),
    built_in!(World, "hourglass"),
    built_in!(World, "fountain"),
    built_in!(World, "drum"),
    built_in!(World, "ramp"),
    built_in!(World, "pool"),
    built_in!(World, "piston"),
    built_in!(World, "effusion"),
    built_in!(Classic, "lab"),
    built_in!(Classic, "applet"),
    built_in!(Classic, "pulse"),
    built_in!(Classic, "drift"),
    built_in!(Classic, "square-still"),
    built_in!(Classic, "square-slide"),
    built_in!(Classic, "square"),
    built_in!(Classic, "welcome"),
    built_in!(Exercise, "four-balls"),
    built_in!(Exercise, "damping"),
    built_in!(Exercise, "gravity"),
];

/// In the order to list them, group by group.
pub fn built_ins() -> impl Iterator<Item = BuiltIn> {
    ALL.iter().copied()
}

impl BuiltIn {
    /// The one of this name, in any letter case.
    pub fn find(name: &str) -> Option<Self> {
        built_ins().find(|built_in| built_in.name.eq_ignore_ascii_case(name))
    }

    /// Reads the source, so keep the result rather than ask each frame.
    pub fn description(&self) -> String {
        Scene::parse(self.source, self.name).map_or_else(|e| e.to_string(), |s| s.description)
    }
}
