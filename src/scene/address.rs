//! What a page's address asks for: `?scene=gas&balls=5000&start`, or a shared scene after the `#`.

use super::count::whole;
use super::hints::{excerpt, hint};
use super::link::percent_decoded;
use super::{BuiltIn, Overrides, Scene, built_ins, read};
use crate::error::InputError;
use crate::pacing::Mode;

const DEFAULT_SCENE: &str = "demo";

#[derive(Clone, Debug)]
pub struct PageAddress {
    /// With the overrides applied.
    pub scene: Scene,
    pub overrides: Overrides,
    pub start: bool,
    pub mode: Mode,
    /// Why the demo stands in for what was asked.
    pub problem: Option<String>,
}

impl PageAddress {
    /// Each part may come with its `?` or `#`. A scene in the fragment wins over one named in the
    /// query, and the other options apply to either.
    pub fn read(query: &str, fragment: &str) -> Self {
        Self::try_read(query, fragment).unwrap_or_else(|error| Self {
            problem: Some(format!("This is the demo, because {error}")),
            ..Self::try_read("", "").expect("the demo is sound")
        })
    }

    fn try_read(query: &str, fragment: &str) -> Result<Self, InputError> {
        let (mut name, mut overrides) = (DEFAULT_SCENE.to_owned(), Overrides::default());
        let (mut start, mut mode) = (false, Mode::default());
        for pair in query.trim_start_matches('?').split('&') {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            let [key, value] = [key, value].map(|it| percent_decoded(&it.replace('+', " ")));
            let bad = |why: String| {
                InputError::new(format!(
                    "the address has `{key}={}`: {why}",
                    excerpt(&value)
                ))
            };
            match &*key.to_ascii_lowercase() {
                "scene" => name.clone_from(&value),
                "balls" => overrides.balls = Some(count(&value).map_err(bad)?),
                "seed" => overrides.seed = Some(seed(&value).map_err(bad)?),
                "message" => overrides.message = Some(message(&value).map_err(bad)?),
                "start" => start = switch(&value).map_err(bad)?,
                "pacing" => mode = pacing(&value).map_err(bad)?,
                // Other sites add keys of their own, to follow their visitors.
                _ => {}
            }
        }
        // Some sites also add a fragment such as `#_=_`.
        let scene = match fragment.contains(char::is_alphanumeric) {
            true => Scene::from_link(fragment)?,
            false => built_in(name.trim())?,
        };
        Ok(Self {
            scene: scene.overridden(&overrides)?,
            overrides,
            start,
            mode,
            problem: None,
        })
    }
}

fn built_in(name: &str) -> Result<Scene, InputError> {
    let Some(built_in) = BuiltIn::find(name) else {
        let hint = super::suggestion(name, built_ins().map(|scene| scene.name));
        return Err(InputError::new(format!(
            "there is no scene `{}`; {}",
            excerpt(name),
            hint.as_deref().unwrap_or("the gallery has them all")
        )));
    };
    Scene::parse(built_in.source, built_in.name)
}

fn count(text: &str) -> Result<usize, String> {
    // A browser's `usize` has 32 bits. The scene refuses a count past its own limit.
    usize::try_from(whole(text)?).map_err(|_| "that is too many balls".to_owned())
}

fn seed(text: &str) -> Result<u64, String> {
    (text.trim().parse()).map_err(|_| format!("expected a whole number from 0 to {}", u64::MAX))
}

fn message(text: &str) -> Result<String, String> {
    read::check_message(text).map_err(|problem| format!("it {problem}"))?;
    Ok(text.to_owned())
}

fn switch(text: &str) -> Result<bool, String> {
    match &*text.trim().to_ascii_lowercase() {
        "" | "1" | "true" | "yes" => Ok(true),
        "0" | "false" | "no" => Ok(false),
        _ => Err("expected true, false or no value".to_owned()),
    }
}

fn pacing(text: &str) -> Result<Mode, String> {
    Mode::from_name(text.trim()).ok_or_else(|| hint(text, &Mode::ALL.map(Mode::name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_address_opens_the_demo_paused() {
        for (query, fragment) in [("", ""), ("?", "#"), ("?utm_source=x&=&%", "#_=_")] {
            let address = PageAddress::read(query, fragment);
            assert_eq!((&*address.scene.name, address.start), ("demo", false));
            assert_eq!((address.problem, address.mode), (None, Mode::Vsync));
        }
    }

    #[test]
    fn the_options_are_those_of_the_command_line() {
        let query = "?Scene=GAS&balls=5e3&seed=3&start&pacing=sleep&message=caf%C3%A9+%2B+5%é";
        let address = PageAddress::read(query, "");
        let scene = &address.scene;
        assert_eq!((&*scene.name, scene.count(), scene.seed), ("gas", 5000, 3));
        assert_eq!(scene.text.as_ref().unwrap().message, "café + 5%é");
        assert_eq!((address.start, address.mode), (true, Mode::Sleep));
        assert_eq!(address.overrides.balls, Some(5000));
        assert!(!PageAddress::read("start=false", "").start);
    }

    #[test]
    fn a_shared_scene_wins_and_takes_the_options() {
        let fragment = Scene::empty().to_fragment().unwrap();
        let address = PageAddress::read("?scene=gas&balls=7", &format!("#{fragment}"));
        assert_eq!(address.scene.name, "untitled");
        assert_eq!(address.scene.count(), 7);
    }

    #[test]
    fn anything_bad_gives_the_demo_and_the_cause() {
        let long = format!("message={}", "a".repeat(1001));
        for (query, fragment, cause) in [
            ("scene=gass&start", "", "did you mean `gas`"),
            ("scene=Cargo.toml", "", "no scene `Cargo.toml`"),
            ("scene=%1B[2J", "", r"`\u{1b}[2J`"),
            ("scene=gas&balls=-1", "", "`balls=-1`"),
            ("scene=gas&balls=1e9", "", "at most 100000000"),
            ("scene=lab&balls=5001", "", "at most 5000"),
            ("seed=x", "", "`seed=x`"),
            ("start=soon", "", "`start=soon`"),
            ("pacing=vsinc", "", "did you mean `vsync`"),
            (&long, "", "1001 characters"),
            ("start", "#v1-AAAA", "cut short"),
        ] {
            let address = PageAddress::read(query, fragment);
            assert_eq!((&*address.scene.name, address.start), ("demo", false));
            assert_eq!(address.overrides, Overrides::default());
            let problem = address.problem.unwrap();
            assert!(problem.contains(cause), "{problem}");
        }
    }
}
