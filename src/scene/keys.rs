//! Reading and setting a part's keys by name, as a form does.
//!
//! A part is written as a file, the key is set, and the file is read again. So a form takes exactly
//! the values that a file does, and refuses the others in the same words. The keys pass as a JSON
//! tree only because TOML's own cannot hold a seed of 64 bits.

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Map, Value, json};

use super::{Growth, Kind, Part, Rules, Scene};

impl Part {
    /// The keys that a file would give it.
    pub fn keys(&self) -> Result<Value> {
        let mut scene = Scene::empty();
        match self {
            Self::World(settings) => scene = Scene::clone(settings),
            _ => scene.splice(self.kind().at(0), false, Some(self.clone())),
        }
        let mut file: Value = toml::from_str(&scene.to_toml())?;
        let mut keys = match self.kind() {
            Kind::World => file,
            kind => file[kind.name()][0].take(),
        };
        // A file has these two only when it has both.
        match self {
            Self::World(it) if it.growth == Growth::Auto => keys["world"] = json!("auto"),
            Self::Crowd(it) if it.cover.is_some() => keys["cover"] = json!(it.cover),
            _ => {}
        }
        Ok(keys)
    }

    /// The same part of `scene`, with a key set, or else removed. `path` is like `repeat/step`.
    pub fn with_key(&self, path: &str, value: Option<Value>, scene: &Scene) -> Result<Self> {
        let mut keys = self.keys()?;
        let (table, key) = match path.split_once('/') {
            Some((table, key)) => (keys.get_mut(table), key),
            None => (Some(&mut keys), path),
        };
        let table = table.and_then(Value::as_object_mut);
        let table = table.with_context(|| format!("there is no `{path}`"))?;
        match value {
            Some(value) => table.insert(key.to_owned(), value),
            None => table.remove(key),
        };
        drop_conflicts(table, path);

        let kind = self.kind();
        let file = match kind {
            Kind::World => with_crowds(keys, scene)?,
            _ => {
                let is_piled = scene.growth == Growth::Auto && keys["layout"] == "pile";
                let is_auto = is_piled || keys.get("cover").is_some();
                json!({
                    "world": if is_auto { json!("auto") } else { json!(scene.world) },
                    "rules": scene.rules.name(),
                    kind.name(): [keys],
                })
            }
        };
        let mut read = parse(&toml::to_string(&file)?)?;
        for crowd in &mut read.crowds {
            (crowd.origin, crowd.sized_to_fit) = (super::crowd::EDITED.to_owned(), false);
        }
        (read.name, read.path) = (scene.name.clone(), scene.path.clone());
        read.part(kind.at(0)).context("the part was not read")
    }
}

/// An automatic world takes its size from the crowds.
fn with_crowds(mut file: Value, scene: &Scene) -> Result<Value> {
    if file["world"].is_string() {
        let crowds = (scene.crowds.iter()).map(|crowd| Part::Crowd(crowd.clone()).keys());
        file["crowd"] = crowds.collect::<Result<_>>()?;
    }
    Ok(file)
}

/// Removes the keys that a file may not have beside what has just been set.
fn drop_conflicts(table: &mut Map<String, Value>, path: &str) {
    let is_set = table.get(path).is_some_and(|value| value != false);
    let conflicts: &[&str] = match (path, is_set) {
        ("world", _) | ("follow_window", false) => &["follow_window", "min_world"],
        ("thickness", false) => &["arc"],
        ("floor_bounce", true) => &["restitution"],
        ("restitution", true) => &["floor_bounce"],
        ("rules", true) if table[path] == Rules::Physical.name() => {
            if let Some(bounce) = table.remove("floor_bounce") {
                table.insert("restitution".to_owned(), bounce);
            }
            &["walls", "stop_speed"]
        }
        _ => &[],
    };
    table.retain(|key, _| !conflicts.contains(&key.as_str()));
}

/// The error has no file or line, since the user has written neither.
fn parse(text: &str) -> Result<Scene> {
    Scene::parse(text, "").map_err(|error| {
        let message = error.to_string();
        let problem = message.split_once(": ").map_or(&*message, |parts| parts.1);
        anyhow!("{problem}")
    })
}

impl Scene {
    /// Refuses a scene whose file would not open. Each part must be sound on its own.
    pub fn check(&self) -> Result<()> {
        self.rules.check_count(self.count())?;
        // Reading very many balls would be slow, and only these can clash with the other parts.
        let misfit = self.balls.iter().find(|listed| {
            let body = listed.ball.body;
            let is_outside = |axis: usize| {
                let side = self.world[axis];
                2.0 * body.radius > side || !(0.0..=side).contains(&body.position[axis])
            };
            match self.rules {
                Rules::Physical => (0..2).any(is_outside),
                Rules::Classic => body.is_turned(),
            }
        });
        let trails: usize = self.balls.iter().map(|listed| listed.trail).sum();
        let most = super::limits::MAX_TOTAL_TRAIL_TICKS;
        ensure!(
            trails as u64 <= most,
            "the scene's trails would pass their limit of {most} ticks in all"
        );
        let sample = Self {
            balls: misfit.into_iter().copied().collect(),
            crowds: self.crowds.clone(),
            fixtures: self.fixtures.clone(),
            gauges: self.gauges.clone(),
            ..self.settings()
        };
        parse(&sample.to_toml()).map(drop)
    }
}
