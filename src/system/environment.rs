//! What a measurement was run on and with.
//!
//! People post their results, so nothing here may name the user, the host or a folder.

use serde::Serialize;

use super::host;
pub use super::host::date_now;
use super::terminal::printable;

pub(super) const UNKNOWN: &str = "unknown";
/// Options whose values are the user's own words or folders, and what stands for each.
const WITHHELD: [(&str, &str); 3] = [
    ("--out", "DIR"),
    ("--frame-log", "FILE"),
    ("--message", "TEXT"),
];

#[derive(Clone, Debug, Serialize)]
pub struct Environment {
    pub version: &'static str,
    pub command: String,
    /// RFC 3339, in UTC.
    pub date: String,
    pub os: String,
    pub cpu: String,
    /// The logical cores that the process may use.
    pub cores: usize,
    /// The graphics API and its driver, if an adapter was opened.
    pub backend: Option<String>,
    pub driver: Option<String>,
}

impl Environment {
    /// Of this process, now, with no adapter.
    pub fn here() -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION"),
            command: host::command(),
            date: humantime::format_rfc3339_seconds(date_now()).to_string(),
            os: host::os(),
            cpu: host::cpu().unwrap_or_else(|| UNKNOWN.to_owned()),
            cores: host::cores(),
            backend: None,
            driver: None,
        }
    }

    /// Names and values, for a report.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let facts = [
            ("Graphics API", self.backend.clone()),
            ("Driver", self.driver.clone()),
            ("Processor", Some(self.cpu.clone())),
            ("Cores", Some(self.cores.to_string())),
            ("System", Some(self.os.clone())),
            ("Ballpit", Some(self.version.to_owned())),
            ("Command", Some(self.command.clone())),
            ("Date", Some(self.date.clone())),
        ];
        let known = |(name, value): (_, Option<String>)| Some((name, value?));
        facts.into_iter().filter_map(known).collect()
    }
}

/// The command line as a shell would take it, with a path cut down to its file's name.
pub(super) fn command(arguments: impl Iterator<Item = String>) -> String {
    let mut words = vec!["ballpit".to_owned()];
    let mut push = |word: &str| {
        let after = words.last().map(String::as_str);
        let stand_in = WITHHELD.iter().find(|(option, _)| Some(*option) == after);
        words.push(printable(stand_in.map_or(file_name(word), |(_, it)| it)));
    };
    for argument in arguments {
        match argument.split_once('=') {
            Some((option, value)) if option.starts_with("--") => {
                push(option);
                push(value);
            }
            _ => push(&argument),
        }
    }
    // Only a NUL cannot be quoted, and `printable` has spelt those out.
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}

/// A message about a scene, which may begin with `PATH, line N`, without that path's folders.
pub fn without_folders(message: &str) -> String {
    match message.rsplit_once(", line ") {
        Some((path, rest)) => format!("{}, line {rest}", file_name(path)),
        None => message.to_owned(),
    }
}

/// Of a path in the style of any system.
fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whoever builds a kernel may put their own name or their host's after its number.
pub(super) fn release_number(kernel: &str) -> &str {
    let mut parts = kernel.split(|c: char| !c.is_ascii_digit() && c != '.');
    let number = parts.next().filter(|number| !number.is_empty());
    number.unwrap_or(UNKNOWN)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recorded(words: &[&str]) -> String {
        command(words.iter().map(|&word| word.to_owned()))
    }

    #[test]
    fn a_command_keeps_its_options_and_loses_its_folders() {
        assert_eq!(
            recorded(&["stress", "/home/ann/a.toml", "--out", "ann", "--fps=30"]),
            "ballpit stress a.toml --out DIR --fps 30"
        );
        assert_eq!(
            recorded(&[
                r"C:\Users\ann\a.toml",
                "--out=/home/ann",
                "--message=by ann"
            ]),
            "ballpit a.toml --out DIR --message TEXT"
        );
    }

    #[test]
    fn a_command_can_be_pasted_into_a_shell() {
        assert_eq!(
            recorded(&["bench", "a b; $(c).toml"]),
            "ballpit bench 'a b; $(c).toml'"
        );
    }

    #[test]
    fn a_message_loses_the_folders_of_its_scene_and_nothing_else() {
        let said = [r"C:\Users\Ann Lee\a.toml, line 4: 3 px/tick", "3 px/tick"];
        assert_eq!(
            said.map(without_folders),
            ["a.toml, line 4: 3 px/tick", "3 px/tick"]
        );
    }

    #[test]
    fn a_kernel_is_known_by_its_number_alone() {
        let numbers = ["6.8.1-ann-laptop", "26100", "ann"].map(release_number);
        assert_eq!(numbers, ["6.8.1", "26100", UNKNOWN]);
    }
}
