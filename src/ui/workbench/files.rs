//! Opening and saving files, and taking up unsaved work again.

use std::path::{Path, PathBuf};

use egui::{Button, CollapsingHeader, Key, Label, RichText, TextEdit, Ui, vec2};
use indicatif::HumanDuration;

use crate::output::drafts::Draft;
use crate::session::{Command, Status};
use crate::system::folders;
use crate::ui::widgets::item;
use crate::ui::{Action, Browse, Input, theme, widgets};

const ROW_HEIGHT: f32 = 26.0;
const SAVE_BUILT: &str = "Save the scene as it was built, in a short file";
const SAVE_MOMENT: &str = "Save every ball where it is now, to go on from this tick";

#[derive(Default)]
pub struct Files {
    typed: String,
}

impl Files {
    pub fn show(&mut self, ui: &mut Ui, input: &Input, actions: &mut Vec<Action>) {
        let caption = match input.desktop.takes_drops {
            true => "or drop one on the window",
            false => "",
        };
        widgets::captioned_section(ui, "File", caption);
        let status = input.status;
        let dialogs = [
            item("Open…", "Choose a scene file to open"),
            item("Save scene…", SAVE_BUILT),
            item("Save moment…", SAVE_MOMENT),
        ];
        actions.extend(widgets::row(ui, dialogs).map(|index| match index {
            0 => Action::Browse(Browse::Open),
            1 => save_as(status),
            _ => Action::Browse(Browse::Save {
                name: moment_name(status),
            }),
        }));
        actions.extend(self.show_typed_path(ui, status).map(Action::from));
        let folder = format!("In {}", folders::for_scenes().display());
        ui.add(Label::new(RichText::new(folder).small().color(theme::MUTED)).truncate());
        show_drafts(ui, &input.kept.drafts, actions);
    }

    fn show_typed_path(&mut self, ui: &mut Ui, status: &Status) -> Option<Command> {
        let field = TextEdit::singleline(&mut self.typed)
            .hint_text(built_name(status))
            .margin(vec2(8.0, 5.0));
        let field = ui
            .add_sized(vec2(ui.available_width().max(0.0), ROW_HEIGHT), field)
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

pub fn save_as(status: &Status) -> Action {
    let name = built_name(status);
    Action::Browse(Browse::SaveBuilt { name })
}

fn built_name(status: &Status) -> String {
    format!("{}.toml", status.scene.name)
}

fn moment_name(status: &Status) -> String {
    format!("{}-{}.toml", status.scene.name, status.tick)
}

/// The file that a typed or pasted name stands for. Explorer's "Copy as path" adds quotes.
fn resolve(name: &str, folder: &Path) -> PathBuf {
    let name = Path::new(name.trim().trim_matches('"'));
    let mut path = match (name.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(name),
    };
    if path.extension().is_none() && !path.is_dir() {
        path.set_extension("toml");
    }
    path
}

fn show_drafts(ui: &mut Ui, drafts: &[Draft], actions: &mut Vec<Action>) {
    if drafts.is_empty() {
        return;
    }
    let list = CollapsingHeader::new(format!("Unsaved work ({})", drafts.len())).id_salt("drafts");
    let list = list.show_unindented(ui, |ui| {
        for draft in drafts {
            let age = HumanDuration(draft.written.elapsed().unwrap_or_default());
            let button = Button::new(&draft.scene)
                .right_text(RichText::new(format!("{age} ago")).small())
                .truncate()
                .min_size(vec2(ui.available_width(), 0.0));
            let button = ui.add(button).on_hover_text("Take up this work again");
            if button.clicked() {
                actions.push(Command::Restore(draft.clone()).into());
            }
        }
    });
    (list.header_response).on_hover_text("Changes that were kept when you left a scene unsaved");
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
