//! One field of the form: its label, its controls, and why its value was refused.

use egui::color_picker::{Alpha, color_edit_button_srgba};
use egui::text::{CCursor, CCursorRange};
use egui::{Align, Color32, ComboBox, Id, Key, Label, Layout, RichText, TextEdit, Ui, vec2};
use serde_json::{Value, json};

use super::fields::{Control, Field};
use super::palette;
use super::typing::{Problem, Scale, read_colors, show_colors};
use crate::session::{Build, Refusal};
use crate::simulation::Target;
use crate::ui::screen::Screen;
use crate::ui::theme;
use crate::ui::widgets::{self, Tip};
use crate::units::{Quantity, System, Units};

const LABEL_WIDTH: f32 = 116.0;
const ROW_HEIGHT: f32 = 24.0;
const GAP: f32 = 4.0;
/// A longer list would be slow to lay out in every frame.
const MOST_POINTS: usize = 1_000;

/// The part that a form is of.
pub struct Subject<'a> {
    pub targets: &'a [Target],
    pub keys: &'a Value,
    pub units: Units,
    /// The size of the world, which an automatic one has no key for.
    pub world: [f64; 2],
    pub refusal: Option<&'a Refusal>,
}

/// What is being typed, and what was typed last.
#[derive(Default)]
pub struct Entry {
    /// One box, or two in the frame in which the focus passes between them.
    typing: Vec<Typing>,
    /// The label of the field that last gave an answer.
    answered: &'static str,
    /// It stays in its box while it is refused.
    entered: Option<(Id, String)>,
    /// Of text that has no value, and so never reached the session.
    problem: Option<Refusal>,
}

struct Typing {
    id: Id,
    /// The text when the box took the focus.
    had: String,
    text: String,
    /// egui's count of passes when it was last shown.
    pass: u64,
}

/// A new value for the key, or `None` to remove it.
type Answer = Result<Option<Value>, Problem>;

/// A field as it is being shown.
struct Row<'a> {
    entry: &'a mut Entry,
    field: &'a Field,
    subject: &'a Subject<'a>,
    value: Value,
    is_refused: bool,
    /// The value comes from a picker, which passes through many.
    continues: bool,
}

impl Entry {
    pub fn show(&mut self, ui: &mut Ui, field: &Field, subject: &Subject) -> Option<Build> {
        // What was typed for a part that is no longer shown must not be set when it comes back.
        let pass = ui.cumulative_pass_nr();
        self.typing.retain(|typing| typing.pass + 1 >= pass);
        let is_mine = |it: &&Refusal| {
            (self.answered, it.key, &it.targets[..]) == (field.label, field.key, subject.targets)
        };
        let refusal = (self.problem.as_ref().filter(is_mine)).or(subject.refusal.filter(is_mine));
        let refusal = refusal.map(|it| explain(&it.text, field, subject.units));
        let mut row = Row {
            entry: self,
            field,
            subject,
            value: field.value(subject.keys).clone(),
            is_refused: refusal.is_some(),
            continues: false,
        };
        let answer = row.show(ui);
        let continues = row.continues;
        if let Some(text) = refusal {
            ui.label(RichText::new(format!("⚠ {text}")).small().color(theme::BAD));
        }
        let (targets, key) = (subject.targets.to_vec(), field.key);
        let answer = answer?;
        (self.problem, self.answered) = (None, field.label);
        match answer {
            Ok(value) => Some(Build::Set {
                targets,
                key,
                value,
                continues,
            }),
            Err(text) => {
                self.problem = Some(Refusal { targets, key, text });
                None
            }
        }
    }
}

/// The reader of files names keys, and counts in pixels and ticks.
fn explain(text: &str, field: &Field, units: Units) -> String {
    let key = field.key.rsplit('/').next().unwrap_or_default();
    let text = match text.strip_prefix(&format!("`{key}`")) {
        Some(rest) => format!("{}{rest}", field.label),
        None => text.to_owned(),
    };
    let pixels = Units {
        system: System::Pixels,
        ..units
    };
    let quantity = quantity(field.control);
    match units.factor(quantity) != 1.0 && text.contains("must be") {
        true => format!("{} (in {})", text.replace('`', ""), pixels.symbol(quantity)),
        false => text.replace('`', ""),
    }
}

fn row_height(ui: &Ui) -> f32 {
    Screen::of(ui).target(ROW_HEIGHT)
}

fn quantity(control: Control) -> Quantity {
    match control {
        Control::Number(quantity) | Control::Whole(quantity) | Control::Numbers(quantity, _) => {
            quantity
        }
        Control::Span | Control::Points => Quantity::Length,
        _ => Quantity::Plain,
    }
}

impl Row<'_> {
    fn scale(&self) -> Scale {
        Scale {
            units: self.subject.units,
            quantity: quantity(self.field.control),
            is_whole: matches!(self.field.control, Control::Whole(_) | Control::Wholes(_)),
        }
    }

    fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        let Field { label, control, .. } = *self.field;
        match control {
            Control::Heading => {
                widgets::section(ui, label);
                None
            }
            Control::Flag => self
                .tick(ui, self.value == true)
                .map(|is_on| Ok(Some(json!(is_on)))),
            Control::Presence(first) => {
                let is_on = self.tick(ui, !self.value.is_null())?;
                Some(Ok(serde_json::from_str(first).ok().filter(|_| is_on)))
            }
            Control::Auto => Some(Ok(Some(match self.tick(ui, self.value == "auto")? {
                true => json!("auto"),
                false => json!(self.subject.world),
            }))),
            Control::Number(_) | Control::Whole(_) => self.beside_label(ui, Self::number),
            Control::Numbers(_, names) | Control::Wholes(names) if names.len() > 2 => {
                self.label(ui);
                ui.horizontal(|ui| self.numbers(ui, names)).inner
            }
            Control::Numbers(_, names) | Control::Wholes(names) => {
                self.beside_label(ui, |row, ui| row.numbers(ui, names))
            }
            Control::Span => {
                self.beside_label(ui, |row, ui| row.numbers(ui, &["least", "greatest"]))
            }
            Control::Points => self.points(ui),
            Control::Choice(names) => self.beside_label(ui, |row, ui| row.choice(ui, names)),
            Control::Color | Control::Colors => self.beside_label(ui, Self::colors),
            Control::Text => self.beside_label(ui, |row, ui| {
                let shown = row.value.as_str().unwrap_or_default().to_owned();
                Some(Ok(Some(json!(row.text_box(
                    ui,
                    "",
                    shown,
                    ui.available_width()
                )?))))
            }),
        }
    }

    fn tick(&self, ui: &mut Ui, mut is_on: bool) -> Option<bool> {
        let response = widgets::checkbox(ui, &mut is_on, self.field.label);
        response.tip(self.field.tip).changed().then_some(is_on)
    }

    fn label(&self, ui: &mut Ui) {
        let text = widgets::titled(self.subject.units, self.scale().quantity, self.field.label);
        ui.add(Label::new(RichText::new(text).small().color(theme::MUTED)).wrap());
    }

    fn beside_label(
        &mut self,
        ui: &mut Ui,
        controls: impl FnOnce(&mut Self, &mut Ui) -> Option<Answer>,
    ) -> Option<Answer> {
        let row = ui.horizontal(|ui| {
            let layout = Layout::left_to_right(Align::Center);
            ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, row_height(ui)), layout, |ui| {
                ui.set_min_width(LABEL_WIDTH);
                self.label(ui);
            });
            controls(self, ui)
        });
        row.inner
    }

    /// Returns the text once it has been changed and the focus has left. Esc gives it up.
    fn text_box(&mut self, ui: &mut Ui, name: &str, shown: String, width: f32) -> Option<String> {
        let Field {
            label,
            tip,
            blank,
            control,
            ..
        } = *self.field;
        let id = Id::unique((self.subject.targets.first(), label, name));
        let typing = (self.entry.typing.extract_if(.., |it| it.id == id)).next();
        let refused = (self.entry.entered.as_ref()).filter(|it| it.0 == id && self.is_refused);
        let first = refused.map_or(shown, |it| it.1.clone());
        let (had, mut text) = typing.map_or((first.clone(), first), |it| (it.had, it.text));
        let edit = match control {
            Control::Points => TextEdit::multiline(&mut text).desired_rows(2),
            _ => TextEdit::singleline(&mut text).align(egui::Align2::LEFT_CENTER),
        };
        let blank = match (self.field.key, self.subject.keys["radius"].as_f64()) {
            ("mass", Some(radius)) => format!("{} ({blank})", widgets::number(radius * radius)),
            _ => blank.to_owned(),
        };
        let edit = edit.id(id).hint_text(blank).margin(vec2(5.0, 3.0));
        let edit = edit.text_color_opt(refused.map(|_| theme::BAD));
        let response = ui.add_sized([width.max(1.0), row_height(ui)], edit);
        let tip = match name {
            "" => tip.to_owned(),
            _ => format!("{label}, {name}. {tip}"),
        };
        let response = response
            .accessible_name(format!("{label} {name}").trim_end())
            .tip(tip);
        if response.gained_focus()
            && control != Control::Points
            && let Some(mut state) = TextEdit::load_state(ui, id)
        {
            let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
            state.cursor.set_char_range(Some(all));
            state.store(ui, id);
        }
        if response.has_focus() {
            let pass = ui.cumulative_pass_nr();
            self.entry.typing.push(Typing {
                id,
                had,
                text,
                pass,
            });
            return None;
        }
        let is_entered = text != had && !ui.input(|input| input.key_pressed(Key::Escape));
        is_entered.then(|| self.entry.entered.insert((id, text)).1.clone())
    }

    fn number(&mut self, ui: &mut Ui) -> Option<Answer> {
        let scale = self.scale();
        let text = self.text_box(ui, "", scale.show(&self.value), ui.available_width())?;
        Some(
            (!text.trim().is_empty())
                .then(|| scale.read(&text))
                .transpose(),
        )
    }

    fn numbers(&mut self, ui: &mut Ui, names: &[&str]) -> Option<Answer> {
        let had = match (&self.value, self.field.key) {
            (Value::Number(down), "gravity") => json!([0, down]),
            (Value::String(_), "world") => json!(self.subject.world),
            (value, _) => value.clone(),
        };
        let (scale, count) = (self.scale(), names.len() as f32);
        ui.spacing_mut().item_spacing.x = GAP;
        let width = (ui.available_width() - GAP * (count - 1.0)) / count;
        let mut typed = None;
        for (at, name) in names.iter().enumerate() {
            let text = self.text_box(ui, name, scale.show(&had[at]), width);
            typed = text.map(|text| (at, text)).or(typed);
        }
        let (at, text) = typed?;
        if text.trim().is_empty() && !self.field.blank.is_empty() {
            return Some(Ok(None));
        }
        Some(scale.read(&text).map(|number| {
            let mut all = had
                .as_array()
                .cloned()
                .unwrap_or(vec![json!(0); names.len()]);
            let is_one_size = at == 0 && all[0] == all[1];
            all[at] = number.clone();
            if self.field.control == Control::Span
                && (is_one_size || all[0].as_f64() > all[1].as_f64())
            {
                all.fill(number);
            }
            // Classic rules take gravity only as one number.
            let is_down = self.field.key == "gravity" && all[0].as_f64() == Some(0.0);
            Some(if is_down { all.remove(1) } else { all.into() })
        }))
    }

    fn points(&mut self, ui: &mut Ui) -> Option<Answer> {
        self.label(ui);
        if self.value.get(MOST_POINTS).is_some() {
            widgets::note(
                ui,
                format!("There are more than {MOST_POINTS}, so they are not listed."),
            );
            return None;
        }
        let scale = self.scale();
        // A finger scrolls the whole form, so it could not reach the end of an inner list.
        let height = match Screen::of(ui).is_touch {
            true => (MOST_POINTS as f32) * ROW_HEIGHT,
            false => 4.0 * ROW_HEIGHT,
        };
        let list = egui::ScrollArea::vertical()
            .id_salt("points")
            .min_scrolled_height(height)
            .max_height(height);
        let text = list.show(ui, |ui| {
            self.text_box(ui, "", scale.show_points(&self.value), ui.available_width())
        });
        Some(scale.read_points(&text.inner?, &self.value).map(Some))
    }

    fn choice(&mut self, ui: &mut Ui, names: &[&str]) -> Option<Answer> {
        let Field { label, tip, .. } = *self.field;
        let was = self.value.as_str().unwrap_or(names[0]);
        let mut chosen = was;
        let title = |name: &str| {
            if name.is_empty() {
                "none".to_owned()
            } else {
                name.to_owned()
            }
        };
        let list = ComboBox::from_id_salt(label).width(ui.available_width());
        let list = list.selected_text(title(was)).show_ui(ui, |ui| {
            for &name in names {
                ui.selectable_value(&mut chosen, name, title(name)).tip(tip);
            }
        });
        list.response.accessible_name(label).tip(tip);
        (chosen != was).then(|| Ok((!chosen.is_empty()).then(|| json!(chosen))))
    }

    fn colors(&mut self, ui: &mut Ui) -> Option<Answer> {
        let first = self.value.get(0).unwrap_or(&self.value).as_str();
        let mut color = first
            .and_then(|code| Color32::from_hex(code).ok())
            .unwrap_or(Color32::GRAY);
        ui.spacing_mut().item_spacing.x = GAP;
        ui.spacing_mut().interact_size = egui::Vec2::splat(row_height(ui));
        let picker = match Screen::of(ui).has_large_targets() {
            true => palette::show(ui, &mut color),
            false => color_edit_button_srgba(ui, &mut color, Alpha::Opaque),
        };
        let picker = picker.accessible_name(format!("Pick: {}", self.field.label));
        self.continues = picker.tip("Pick a colour").changed();
        let typed = self.text_box(ui, "", show_colors(&self.value), ui.available_width());
        let text = typed.or(self.continues.then(|| color.to_hex()))?;
        Some(Ok((!text.trim().is_empty()).then(|| {
            match self.field.control {
                Control::Colors => read_colors(&text),
                _ => json!(text.trim()),
            }
        })))
    }
}
