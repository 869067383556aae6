//! What a desktop gives a window: file dialogs, the clipboard, an icon, and a start with no terminal.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

use crate::display::{Display, wait_for};
use crate::program::trace;
use crate::window::{open_files_tab, see_demo};

/// Puts a script in the place of the desktop's dialogs. It notes its arguments in `asked`, and
/// answers with the path of `chosen`. Returns the variable that makes the program find it.
pub fn fake_zenity(display: &Display, chosen: &str) -> String {
    let script = format!("#!/bin/sh\necho \"$PWD $*\" >>~/asked\necho ~/{chosen}\n");
    fs::write(display.path("zenity"), script).unwrap();
    fs::set_permissions(display.path("zenity"), fs::Permissions::from_mode(0o755)).unwrap();
    format!("PATH={}", display.path("").display())
}

pub fn asked(display: &Display) -> String {
    let read = || fs::read_to_string(display.path("asked")).ok();
    wait_for("a dialog", || read().filter(|text| text.ends_with('\n')))
}

#[test]
fn the_dialogs_save_through_a_link_and_open_what_was_saved() {
    let display = Display::xvfb();
    fs::create_dir_all(display.path(".config")).unwrap();
    fs::create_dir(display.path("Papers")).unwrap();
    let folders = "XDG_DOCUMENTS_DIR=\"$HOME/Papers\"\n";
    fs::write(display.path(".config/user-dirs.dirs"), folders).unwrap();
    symlink("real.toml", display.path("chosen.toml")).unwrap();

    let _ballpit = display.start(&fake_zenity(&display, "chosen.toml"));
    display.focus("demo");
    display.xdotool("key period period");
    see_demo(&display, 2.0, 1.0);
    display.xdotool("key ctrl+s");
    let asked = asked(&display);
    assert!(
        asked.contains("/Papers ") && asked.contains("demo.toml"),
        "{asked}"
    );
    let real = display.path("real.toml");
    wait_for("the file", || real.exists().then_some(()));
    assert_eq!(trace(real.to_str().unwrap(), "--ticks 0")[0].x, 100.0);
    display.xdotool("key ctrl+o");
    display.focus("chosen");
}

#[test]
fn a_path_can_be_pasted() {
    let display = Display::xvfb();
    fs::write(display.path("pasted.toml"), "world = [90, 90]").unwrap();
    let mut xclip = display.command("xclip");
    xclip
        .args(["-selection", "clipboard"])
        .stdin(Stdio::piped());
    // It stays behind to serve the text, until its display ends.
    xclip.stdout(Stdio::null()).stderr(Stdio::null());
    let mut xclip = xclip.spawn().expect("install xclip");
    write!(
        xclip.stdin.take().unwrap(),
        "{}",
        display.path("pasted.toml").display()
    )
    .unwrap();
    xclip.wait().unwrap();

    let _ballpit = display.start("demo");
    display.focus("demo");
    open_files_tab(&display);
    wait_for("the scene", || {
        display
            .xdotool("mousemove 560 200 click 1 sleep 0.2 key ctrl+a ctrl+v sleep 0.2 key Return");
        display.ask("xdotool", "search --name ^Ballpit:.pasted$")
    });
}

#[test]
fn the_window_has_an_icon_and_the_class_that_its_desktop_file_names() {
    let display = Display::xvfb();
    let _ballpit = display.start("demo");
    let window = display.focus("demo");
    let question = format!("-id {window} -len 16 -f _NET_WM_ICON 32c _NET_WM_ICON WM_CLASS");
    let properties = display.ask("xprop", &question).unwrap();
    assert!(properties.contains("= 64, 64"), "{properties}");
    assert!(properties.contains("\"ballpit\""), "{properties}");
}

#[test]
fn an_error_after_a_double_click_is_shown_in_a_dialog_and_one_from_a_command_is_not() {
    let display = Display::xvfb();
    let zenity = fake_zenity(&display, "chosen.toml");
    fs::write(display.path("bad.toml"), "wrold = 1").unwrap();
    for line in ["bad.toml --start", "bad.toml"] {
        display
            .start(&format!("{zenity} {line}"))
            .fails(2, &["wrold"]);
    }
    let asked = asked(&display);
    assert_eq!(asked.matches("--error").count(), 1, "{asked}");
    assert!(asked.contains("did you mean `world`"), "{asked}");
}
