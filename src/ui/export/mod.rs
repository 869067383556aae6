//! Taking pictures and clips out of the window.
//!
//! The controls make an [`Order`], which the window's loop carries out in the background.

mod progress;
mod stretch;

use egui::{Context, DragValue, Response, RichText, Ui};

use super::question::{Question, Wording};
use super::screen::Screen;
use super::stage::Stage;
use super::widgets::{Tip, item};
use super::{Action, Export, Input, Order, theme, widgets};
use crate::film::{Rect, Treatment, size_of_view, visible};
use crate::output::record::Format;
use crate::session::{MAX_ARROWS, Overlays};
use stretch::Stretch;

/// Pixels along a picture's longer side.
const DEFAULT_SIDE: u32 = 960;
const SIDES: std::ops::RangeInclusive<u32> = 64..=4096;
const ROW_HEIGHT: f32 = 26.0;

const PNG: &str = "Save the world as it is in view now, without the controls";
const GIF: &str = "Replay these ticks with your changes, in the present view, as a looping GIF";
const MP4: &str = "The same as a video, which needs ffmpeg";

pub struct Exports {
    side: u32,
    stretch: Stretch,
    /// What the stage showed in the last frame. `None` is the whole world.
    view: Option<Rect>,
    treatment: Treatment,
    /// Whether to quit in the middle of a clip.
    question: Option<Question>,
}

impl Default for Exports {
    fn default() -> Self {
        Self {
            side: DEFAULT_SIDE,
            stretch: Stretch::default(),
            view: None,
            treatment: Treatment::default(),
            question: None,
        }
    }
}

impl Exports {
    /// The controls, at the end of the Files tab.
    pub fn show(&mut self, ui: &mut Ui, input: &Input, actions: &mut Vec<Action>) {
        ui.spacing_mut().interact_size.y = Screen::of(ui).target(ROW_HEIGHT);
        let [width, height] = self.size(input);
        widgets::captioned_section(ui, "Picture", &format!("{width} × {height} px"));
        let is_free = !matches!(input.export, Export::Running { .. });
        let picture = ui.horizontal(|ui| {
            let side = DragValue::new(&mut self.side).range(SIDES).suffix(" px");
            field(ui, "Size", side).tip("The longer side of a picture or a clip");
            widgets::row(ui, [item("Save PNG…", PNG).enabled(is_free)])
        });
        let hindrance = self.stretch.show(ui, input.status);
        let can_record = is_free && hindrance.is_none();
        let is_browser = input.desktop.is_browser;
        let clips = [
            item("Save GIF…", GIF).enabled(can_record),
            item("Save MP4…", MP4).enabled(can_record && !is_browser),
        ];
        let clip = widgets::row(ui, clips);
        let clip = clip.map(|index| [Format::Gif, Format::Mp4][index]);
        let asked = picture.inner.map(|_| Format::Png).or(clip);
        if let Some(format) = asked {
            actions.push(Action::Export(Box::new(self.order(format, input))));
        }
        if let Some(hindrance) = hindrance {
            widgets::note(ui, hindrance);
        }
        if is_browser {
            widgets::note(ui, "An MP4 needs the desktop program.");
        }
        // The header has no room for a long path, nor for how to install ffmpeg.
        if let Export::Done(outcome) = input.export {
            let (color, text) = match outcome {
                Ok(news) => (theme::GOOD, news),
                Err(problem) => (theme::BAD, problem),
            };
            ui.label(RichText::new(text).small().color(color));
        }
    }

    fn size(&self, input: &Input) -> [u32; 2] {
        let shown = (self.view).map_or(input.frame.world.map(f64::from), size_of_view);
        let scale = f64::from(self.side) / shown[0].max(shown[1]);
        shown.map(|side| ((side * scale).round() as u32).max(1))
    }

    fn order(&self, format: Format, input: &Input) -> Order {
        let status = input.status;
        let ticks = (format != Format::Png).then(|| self.stretch.ticks(status));
        let when = match &ticks {
            Some(ticks) => format!("{}-{}", ticks.start(), ticks.end()),
            None => status.tick.to_string(),
        };
        Order {
            name: format!("{}-{when}.{}", status.scene.name, format.extension()),
            format,
            ticks,
            speed: self.stretch.speed(status),
            size: self.size(input),
            view: self.view,
            world: input.frame.world.map(f64::from),
            treatment: self.treatment,
        }
    }

    /// Runs in every frame, after the stage, whichever tab is open. `follows` is whether the view
    /// keeps the selected ball in its middle.
    pub fn show_dialogs(
        &mut self,
        ctx: &Context,
        input: &Input,
        (stage, overlays, follows): (&Stage, Overlays, bool),
        actions: &mut Vec<Action>,
    ) {
        let [[left, top], [right, bottom]] = stage.corners();
        let view = visible([left, top, right, bottom], input.frame.world.map(f64::from));
        self.view = view.filter(|_| !stage.camera().is_fitted());
        let selected = input.status.selection.as_ref().map(|it| it.mark.id);
        self.treatment = Treatment {
            most_arrows: overlays.arrows.map(|_| MAX_ARROWS),
            followed: selected.filter(|_| follows),
            system: overlays.system,
        };

        if let Export::Running { name, share } = input.export {
            if progress::show(ctx, stage.rect(), name, *share) {
                actions.push(Action::CancelExport);
            }
            if !input.desktop.is_browser {
                self.hold_back_quitting(ctx, name, actions);
            }
        }
        if let Some(quits) = self.question.as_ref().and_then(|it| it.show(ctx)) {
            self.question = None;
            actions.extend(quits.then_some(Action::Quit));
        }
        // Once the file is whole there is nothing left to ask.
        self.question
            .take_if(|_| !matches!(input.export, Export::Running { .. }));
    }

    fn hold_back_quitting(&mut self, ctx: &Context, name: &str, actions: &mut Vec<Action>) {
        let quits = actions.extract_if(.., |action| matches!(action, Action::Quit));
        if quits.count() > 0 {
            let wording = Wording {
                title: "Quit before the export is done?",
                text: format!(
                    "{name} is still being made. A clip that is cut short leaves no file."
                ),
                verb: "Quit",
            };
            self.question = Some(Question::new(ctx, wording));
        }
    }

    /// Closes or cancels what is open. Returns whether there was anything.
    pub fn escape(&mut self, input: &Input, actions: &mut Vec<Action>) -> bool {
        if self.question.take().is_some() {
            return true;
        }
        let is_running = matches!(input.export, Export::Running { .. });
        actions.extend(is_running.then_some(Action::CancelExport));
        is_running
    }
}

/// A number to drag or type, after its name.
fn field(ui: &mut Ui, name: &str, value: DragValue) -> Response {
    const NAME_WIDTH: f32 = 62.0;
    const VALUE_WIDTH: f32 = 80.0;
    let label = ui.label(name);
    ui.add_space((NAME_WIDTH - label.rect.width()).max(0.0));
    let value = value.update_while_editing(false);
    ui.add_sized([VALUE_WIDTH, Screen::of(ui).target(ROW_HEIGHT)], value)
        .labelled_by(label.id)
}
