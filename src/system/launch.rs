//! Telling a double click from a command, and showing an error when there is no terminal.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use super::terminal::{printable_lines, tell};

const TITLE: &str = "Ballpit";

static IS_DOUBLE_CLICK: LazyLock<bool> = LazyLock::new(|| Signs::read().mean_double_click());

/// What the process can see of how it was started.
#[derive(Clone, Copy, Debug)]
struct Signs {
    /// As `std::env::consts::OS` names it.
    system: &'static str,
    /// A desktop passes the files that were dropped on the program, and never an option.
    has_only_files: bool,
    has_terminal: bool,
    /// No shell started it: it has its console to itself on Windows, or is launchd's child on macOS.
    is_alone: bool,
}

impl Signs {
    fn read() -> Self {
        let mut arguments = std::env::args_os().skip(1);
        Self {
            system: std::env::consts::OS,
            has_only_files: arguments.all(|word| Path::new(&word).is_file()),
            has_terminal: io::stderr().is_terminal() || io::stdin().is_terminal(),
            is_alone: is_alone(),
        }
    }

    fn mean_double_click(self) -> bool {
        self.has_only_files
            && match self.system {
                // Explorer makes a console for the program, which vanishes with any error in it.
                "windows" => self.has_terminal && self.is_alone,
                "macos" => !self.has_terminal && self.is_alone,
                // A script looks the same, so there the dialog is not waited for.
                _ => !self.has_terminal,
            }
    }
}

#[cfg(unix)]
fn is_alone() -> bool {
    std::os::unix::process::parent_id() == 1
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "std cannot tell who shares a console")]
fn is_alone() -> bool {
    let mut ids = [0; 2];
    // SAFETY: The length given is that of the array.
    unsafe { windows_sys::Win32::System::Console::GetConsoleProcessList(ids.as_mut_ptr(), 2) == 1 }
}

pub fn is_double_click() -> bool {
    *IS_DOUBLE_CLICK
}

/// Closes the empty console that Windows opens for a double click.
pub fn close_own_console() {
    #[cfg(windows)]
    #[expect(unsafe_code, reason = "std cannot leave a console")]
    if is_double_click() {
        // SAFETY: Nothing has kept a handle of the console; std looks them up at each write.
        unsafe { windows_sys::Win32::System::Console::FreeConsole() };
    }
}

/// Tells why the program ends, on stderr and, where no one would see that, in a dialog.
pub fn report(error: &anyhow::Error) {
    tell(format_args!("error: {error:#}"));
    alert(&format!("{error:#}"));
}

/// Shows an error dialog, if the program was started by a double click.
pub fn alert(message: &str) {
    if !is_double_click() {
        return;
    }
    let message = printable_lines(message);
    if cfg!(any(windows, target_os = "macos")) {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
        dialog.set_title(TITLE).set_description(message).show();
    } else {
        leave_dialog_behind(&format!("{TITLE} stopped: {message}"));
    }
}

/// rfd would wait for the answer, and knows only the first of these programs.
fn leave_dialog_behind(message: &str) {
    let dialogs: [(&str, &[&str]); 3] = [
        (
            "zenity",
            &["--title", TITLE, "--error", "--no-markup", "--text"],
        ),
        ("kdialog", &["--title", TITLE, "--error"]),
        ("xmessage", &["-center"]),
    ];
    for (program, options) in dialogs {
        let mut command = Command::new(program);
        command.args(options).arg(message).stdin(Stdio::null());
        command.stdout(Stdio::null()).stderr(Stdio::null());
        if command.spawn().is_ok() {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_double_click_is_told_from_a_shell_and_from_a_script() {
        for (start, system, has_terminal, is_alone, expected) in [
            ("Explorer", "windows", true, true, true),
            ("PowerShell", "windows", true, false, false),
            ("a service", "windows", false, true, false),
            ("Finder", "macos", false, true, true),
            ("Terminal", "macos", true, false, false),
            ("a script", "macos", false, false, false),
            ("a file manager", "linux", false, false, true),
            ("a shell", "linux", true, false, false),
        ] {
            let mut signs = Signs {
                system,
                has_only_files: true,
                has_terminal,
                is_alone,
            };
            assert_eq!(signs.mean_double_click(), expected, "{start} on {system}");
            signs.has_only_files = false;
            assert!(!signs.mean_double_click(), "{start} with an option");
        }
    }
}
