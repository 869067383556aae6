//! Lets options stand before the command: `ballpit --balls 500 trace gas`.

use std::ffi::OsString;

/// Moves the first word that names a command, and is no option's value, to the front.
pub fn command_first(mut arguments: Vec<OsString>, cli: clap::Command) -> Vec<OsString> {
    let takes_value = |word: &str| {
        let commands = std::iter::once(&cli).chain(cli.get_subcommands());
        let mut options = commands.flat_map(clap::Command::get_arguments);
        let long = word.strip_prefix("--");
        long.is_some() && options.any(|o| o.get_long() == long && o.get_action().takes_values())
    };
    let mut index = 1;
    while let Some(argument) = arguments.get(index) {
        let word = argument.to_string_lossy();
        if word == "--" || word == "help" {
            break;
        }
        if let Some(command) = cli.find_subcommand(word.to_lowercase()) {
            arguments.remove(index);
            arguments.insert(1, command.get_name().into());
            break;
        }
        index += if takes_value(&word) { 2 } else { 1 };
    }
    arguments
}
