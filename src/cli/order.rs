//! Lets options stand before the command: `ballpit --balls 500 trace gas`.

use std::ffi::OsString;
use std::path::Path;

use crate::error::InputError;
use crate::scene::{built_ins, suggestion};
use crate::system::terminal::shown;

/// Moves the first word that names a command, and is no option's value, to the front.
pub fn command_first(
    mut arguments: Vec<OsString>,
    cli: clap::Command,
) -> Result<Vec<OsString>, InputError> {
    let takes_value = |word: &str| {
        let commands = std::iter::once(&cli).chain(cli.get_subcommands());
        let mut options = commands.flat_map(clap::Command::get_arguments);
        let long = word.strip_prefix("--");
        long.is_some() && options.any(|o| o.get_long() == long && o.get_action().takes_values())
    };
    let mut index = 1;
    let mut first_word = None;
    while let Some(argument) = arguments.get(index) {
        let word = argument.to_string_lossy();
        if word == "--" || word == "help" {
            return Ok(arguments);
        }
        if let Some(command) = cli.find_subcommand(word.to_lowercase()) {
            arguments.remove(index);
            arguments.insert(1, command.get_name().into());
            return Ok(arguments);
        }
        if !word.starts_with('-') {
            first_word.get_or_insert_with(|| word.to_string());
        }
        index += if takes_value(&word) { 2 } else { 1 };
    }
    first_word.map_or(Ok(()), |word| refuse_misspelt_command(&word, &cli))?;
    Ok(arguments)
}

/// The parser would take such a word for a scene, and complain of what follows it.
fn refuse_misspelt_command(word: &str, cli: &clap::Command) -> Result<(), InputError> {
    let path = Path::new(word);
    let may_be_scene = path.extension().is_some()
        || path.exists()
        || suggestion(word, built_ins().map(|scene| scene.name)).is_some();
    match suggestion(word, cli.get_subcommands().map(clap::Command::get_name)) {
        Some(hint) if !may_be_scene => Err(InputError::new(format!(
            "no command, built-in scene or file `{}`; {hint}",
            shown(path)
        ))),
        _ => Ok(()),
    }
}
