//! Opening and saving by a typed name, which a browser does not allow.

use std::path::{Path, PathBuf};

use egui::{Key, Label, RichText, TextEdit, Ui, vec2};

use super::files::{SAVE_BUILT, SAVE_MOMENT, built_name, moment_name};
use crate::session::{Command, Status};
use crate::system::folders;
use crate::ui::screen::Screen;
use crate::ui::widgets::item;
use crate::ui::{theme, widgets};

const ROW_HEIGHT: f32 = 26.0;

#[derive(Default)]
pub struct TypedPath {
    typed: String,
}

impl TypedPath {
    pub fn show(&mut self, ui: &mut Ui, status: &Status) -> Option<Command> {
        let command = self.show_controls(ui, status);
        let folder = format!("In {}", folders::for_scenes().display());
        ui.add(Label::new(RichText::new(folder).small().color(theme::MUTED)).truncate());
        command
    }

    fn show_controls(&mut self, ui: &mut Ui, status: &Status) -> Option<Command> {
        let field = TextEdit::singleline(&mut self.typed)
            .hint_text(built_name(status))
            .align(egui::Align2::LEFT_CENTER)
            .margin(vec2(8.0, 5.0));
        let field = ui
            .add_sized(
                vec2(
                    ui.available_width().max(0.0),
                    Screen::of(ui).target(ROW_HEIGHT),
                ),
                field,
            )
            .accessible_name("Scene file")
            .on_hover_text("A name or a path for the buttons below. Enter opens it");
        let is_typed = !self.typed.trim().is_empty();
        let path = |suggested: String| {
            let name = if is_typed { &self.typed } else { &suggested };
            resolve(name, folders::for_scenes())
        };
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let row = [
            item("Open", "Open the file that is typed above").enabled(is_typed),
            item("Save scene", SAVE_BUILT),
            item("Save moment", SAVE_MOMENT),
        ];
        let pressed = widgets::row(ui, row).or((entered && is_typed).then_some(0))?;
        Some(match pressed {
            0 => Command::Open(path(String::new()).to_string_lossy().into_owned()),
            1 => Command::SaveBuilt(path(built_name(status))),
            _ => Command::Save(path(moment_name(status))),
        })
    }
}

/// The file that a typed or pasted name stands for. Explorer's "Copy as path" adds quotes.
fn resolve(name: &str, folder: &Path) -> PathBuf {
    let name = Path::new(name.trim().trim_matches('"'));
    let mut path = match (name.strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(name),
    };
    if path.extension().is_none() && !path.is_dir() {
        path.set_extension("toml");
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_read_as_people_type_and_paste_it() {
        let (folder, home) = (Path::new("/scenes"), dirs::home_dir().unwrap());
        for (name, path) in [
            (" mine ", folder.join("mine.toml")),
            ("\"/far/my file.txt\"", PathBuf::from("/far/my file.txt")),
            ("~/mine.toml", home.join("mine.toml")),
            ("~mine", folder.join("~mine.toml")),
        ] {
            assert_eq!(resolve(name, folder), path);
        }
    }
}
