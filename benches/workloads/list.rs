//! The workloads: kinds of crowd that cost the solver in different ways.

pub struct Workload {
    pub name: &'static str,
    pub scene: Scene,
    /// `None` for as many as the scene has.
    pub balls: Option<usize>,
    pub ticks: usize,
}

pub enum Scene {
    /// Its name, and keys to put before its own.
    BuiltIn(&'static str, &'static str),
    /// Laws, and the keys of one crowd in a world that is made to fit it.
    Crowd(&'static str, &'static str),
    /// A whole scene file.
    Written(&'static str),
}

/// A large, heavy ball drives a shock through a gas.
const PLOUGH: &str = "world = [600, 600]
ball = [{ position = [100, 300], velocity = [2, 0.3], radius = 80, mass = 1e6 }]
crowd = [{ count = 20_000, radius = 1, speed = 0.24 }]";

const fn built_in(name: &'static str, balls: Option<usize>, ticks: usize) -> Workload {
    let scene = Scene::BuiltIn(name, "");
    Workload {
        name,
        scene,
        balls,
        ticks,
    }
}

const fn crowd(name: &'static str, laws: &'static str, keys: &'static str) -> Workload {
    Workload {
        name,
        scene: Scene::Crowd(laws, keys),
        balls: Some(20_000),
        ticks: 300,
    }
}

pub const WORKLOADS: [Workload; 17] = [
    built_in("gas", Some(100_000), 300),
    built_in("pile", Some(10_000), 1200),
    Workload {
        name: "rough-pile",
        scene: Scene::BuiltIn("pile", "friction = 0.5"),
        balls: Some(10_000),
        ticks: 1200,
    },
    crowd("dense", "", "radius = 1, cover = 0.75, speed = 0.24"),
    crowd(
        "liquid",
        "",
        "radius = [0.8, 1.2], cover = 0.6, speed = 0.5",
    ),
    crowd(
        "cooling",
        "restitution = 0",
        "radius = 1, cover = 0.5, speed = 1",
    ),
    crowd(
        "granular",
        "restitution = 0.7",
        "radius = [1, 2], cover = 0.4, speed = 1",
    ),
    crowd(
        "bouncy",
        "gravity = 0.0111\nrestitution = 0.8",
        "radius = 1, cover = 0.3, speed = 0.24",
    ),
    crowd(
        "gravel",
        "gravity = 0.02\nrestitution = 0.4",
        "radius = [1, 3], cover = 0.45, speed = 0.3",
    ),
    crowd("mixed", "", "radius = [1, 100], cover = 0.3, speed = 12"),
    crowd(
        "one-mass",
        "",
        "radius = [1, 20], mass = 1, cover = 0.4, speed = 2",
    ),
    crowd(
        "atmosphere",
        "gravity = 0.002",
        "radius = [1, 10], cover = 0.15, speed = 2",
    ),
    Workload {
        name: "plough",
        scene: Scene::Written(PLOUGH),
        balls: None,
        ticks: 100,
    },
    built_in("galton", None, 3000),
    built_in("hourglass", None, 600),
    built_in("drum", None, 600),
    built_in("fountain", None, 1500),
];
