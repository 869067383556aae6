//! Opening and saving files, and taking up unsaved work again.

use std::path::{Path, PathBuf};

use egui::{Button, CollapsingHeader, Key, Label, RichText, TextEdit, Ui, Vec2, vec2};
use indicatif::HumanDuration;

use crate::output::drafts::Draft;
use crate::session::{Command, Status};
use crate::system::folders;
use crate::ui::{Action, Browse, Input, theme, widgets};

const BUTTONS_WIDTH: f32 = 120.0;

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
        let dialogs = ["Open…", "Save as…"].map(|name| (true, Button::new(name)));
        match widgets::button_row(ui, dialogs.into_iter()) {
            Some(0) => actions.push(Action::Browse(Browse::Open)),
            Some(_) => actions.push(save_as(input.status)),
            None => {}
        }
        let command = ui.horizontal(|ui| self.show_typed_path(ui, input.status));
        actions.extend(command.inner.map(Action::from));
        let folder = format!("In {}", folders::for_scenes().display());
        ui.add(Label::new(RichText::new(folder).small().color(theme::MUTED)).truncate());
        show_drafts(ui, &input.kept.drafts, actions);
    }

    fn show_typed_path(&mut self, ui: &mut Ui, status: &Status) -> Option<Command> {
        ui.spacing_mut().item_spacing.x = 4.0;
        let suggested = suggested_name(status);
        let field = TextEdit::singleline(&mut self.typed)
            .hint_text(&suggested)
            .margin(vec2(8.0, 5.0));
        let size = vec2(ui.available_width() - BUTTONS_WIDTH, 26.0);
        let field = ui
            .add_sized(size.max(Vec2::ZERO), field)
            .accessible_name("Scene file");
        let is_typed = !self.typed.trim().is_empty();
        let name = if is_typed { &self.typed } else { &suggested };
        let path = || resolve(name, folders::for_scenes());

        let buttons = [(is_typed, Button::new("Open")), (true, Button::new("Save"))];
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        match widgets::button_row(ui, buttons.into_iter()) {
            Some(1) => Some(Command::Save(path())),
            clicked => (clicked.is_some() || (entered && is_typed))
                .then(|| Command::Open(path().to_string_lossy().into_owned())),
        }
    }
}

pub fn save_as(status: &Status) -> Action {
    Action::Browse(Browse::Save {
        name: suggested_name(status),
    })
}

fn suggested_name(status: &Status) -> String {
    format!("{}-{}.toml", status.scene.name, status.tick)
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

fn show_drafts(ui: &mut Ui, drafts: &[Draft], actions: &mut Vec<Action>) {
    if drafts.is_empty() {
        return;
    }
    let list = CollapsingHeader::new(format!("Unsaved work ({})", drafts.len())).id_salt("drafts");
    list.show_unindented(ui, |ui| {
        for draft in drafts {
            let age = HumanDuration(draft.written.elapsed().unwrap_or_default());
            let button = Button::new(&draft.scene)
                .right_text(RichText::new(format!("{age} ago")).small())
                .truncate()
                .min_size(vec2(ui.available_width(), 0.0));
            if ui.add(button).clicked() {
                actions.push(Command::Restore(draft.clone()).into());
            }
        }
    });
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
