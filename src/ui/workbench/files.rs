//! Opening and saving files, and taking up unsaved work again.

use egui::{Button, CollapsingHeader, RichText, Ui, vec2};
use indicatif::HumanDuration;

use crate::output::drafts::Draft;
use crate::session::{Command, Status};
use crate::system::host::date_now;
use crate::ui::screen::Screen;
use crate::ui::widgets::item;
use crate::ui::{Action, Browse, Input, widgets};

pub const SAVE_BUILT: &str = "Save the scene as it was built, in a short file";
pub const SAVE_MOMENT: &str = "Save every ball where it is now, to go on from this tick";
const IN_A_BROWSER: &str = "A save goes to your downloads. Reloading a file as you edit it needs \
                            the desktop program.";

#[derive(Default)]
pub struct Files {
    #[cfg(not(target_family = "wasm"))]
    typed_path: super::typed_path::TypedPath,
}

impl Files {
    pub fn show(&mut self, ui: &mut Ui, input: &Input, actions: &mut Vec<Action>) {
        let caption = match input.desktop.takes_drops && !Screen::of(ui).is_touch {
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
        if input.desktop.is_browser {
            widgets::note(ui, IN_A_BROWSER);
        } else {
            #[cfg(not(target_family = "wasm"))]
            actions.extend(self.typed_path.show(ui, status).map(Action::from));
        }
        show_drafts(ui, &input.kept.drafts, actions);
    }
}

pub fn save_as(status: &Status) -> Action {
    let name = built_name(status);
    Action::Browse(Browse::SaveBuilt { name })
}

pub fn built_name(status: &Status) -> String {
    format!("{}.toml", status.scene.name)
}

pub fn moment_name(status: &Status) -> String {
    format!("{}-{}.toml", status.scene.name, status.tick)
}

fn show_drafts(ui: &mut Ui, drafts: &[Draft], actions: &mut Vec<Action>) {
    if drafts.is_empty() {
        return;
    }
    let list = CollapsingHeader::new(format!("Unsaved work ({})", drafts.len())).id_salt("drafts");
    let list = list.show_unindented(ui, |ui| {
        for draft in drafts {
            let age = date_now().duration_since(draft.written);
            let age = HumanDuration(age.unwrap_or_default());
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
