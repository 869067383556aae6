//! The panel beside or under the stage, and its tabs.

mod collision;
mod files;
mod gravity;
mod inspect;
mod lessons;
mod physics;
mod recording;
mod scale;
mod stress;
mod tabs;
#[cfg(not(target_family = "wasm"))]
mod typed_path;

use egui::{Frame, Id, Margin, Panel, ScrollArea, Ui, UiBuilder};

use super::editor::Editor;
use super::export::Exports;
use super::instruments::Instruments;
use super::pacing::PacingTab;
use super::plots::{Plots, Source};
use super::screen::Screen;
use super::{Action, Input, Stress, footer, theme, widgets};
use crate::pacing::Comparing;
use crate::session::{Overlays, Status};
use crate::units::{System, Units};
use files::Files;
pub use files::save_as;
use inspect::InspectTab;
use lessons::LessonsTab;
use physics::PhysicsTab;
use recording::Recording;
use scale::ScaleTab;
use tabs::{Tab, Tabs};

const WIDTH: f32 = 300.0;
const PADDING: i8 = 14;
/// In a lower panel the tabs scroll away with what is under them.
const FIXED_TABS_HEIGHT: f32 = 260.0;
/// A sheet's share of the height between the bars, and of what an on-screen keyboard leaves.
const SHEET_SHARE: f32 = 0.58;
const TYPING_SHEET_SHARE: f32 = 0.75;
/// A tablet's sheet gains little by being higher than this, and its stage would lose.
const MOST_SHEET_HEIGHT: f32 = 400.0;

#[derive(Default)]
pub struct Workbench {
    pub is_open: bool,
    tab: Tab,
    tabs: Tabs,
    pub system: System,
    recording: Recording,
    pub editor: Editor,
    /// The editor was open in the last frame.
    was_building: bool,
    files: Files,
    pub exports: Exports,
    physics: PhysicsTab,
    pub inspect: InspectTab,
    pub instruments: Instruments,
    pub plots: Plots,
    /// Once begun, it goes on under the other tabs, so that a visit to them leaves no gap in a plot.
    is_measuring: bool,
    pub pacing: PacingTab,
    scale: ScaleTab,
    pub lessons: LessonsTab,
}

impl Workbench {
    /// While `is_waiting` the status is behind the controls, which then keep their own values.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        input: &Input,
        is_waiting: bool,
        actions: &mut Vec<Action>,
    ) {
        if !is_waiting {
            self.physics.follow(input.status);
            self.scale.follow(input.status);
        }
        let screen = Screen::of(ui);
        self.follow_editor(!screen.is_phone() && ui.available_width() >= 2.0 * WIDTH);
        self.instruments.stopwatch.follow(input.status);
        self.update_recording(input);
        if !self.is_open {
            return;
        }
        // A phone has room for only one of the two.
        if screen.is_phone() {
            self.plots.shrink();
        }
        panel(screen, ui.available_height()).show(ui, |ui| {
            let is_low = match screen.is_phone() {
                true => screen.has_keyboard_up,
                false => ui.available_height() < FIXED_TABS_HEIGHT,
            };
            if !is_low {
                self.tabs.show(ui, &mut self.tab);
            }
            ScrollArea::vertical()
                .id_salt(self.tab)
                .auto_shrink(false)
                .min_scrolled_height(0.0)
                .show(ui, |ui| {
                    widgets::scroll_by_page_keys(ui);
                    if is_low && !screen.is_phone() {
                        self.tabs.show(ui, &mut self.tab);
                    }
                    // Its own id keeps the focus on a field while the bars and tabs come and go.
                    let own = UiBuilder::new().scope_id(Id::unique(("tab", self.tab)));
                    ui.scope_builder(own, |ui| {
                        Frame::NONE
                            .inner_margin(Margin::symmetric(PADDING, 0))
                            .show(ui, |ui| self.show_tab(ui, input, actions));
                    });
                });
        });
    }

    /// Whether it or a large plot takes room from the stage.
    pub fn has_panel(&self) -> bool {
        self.is_open || self.plots.has_large()
    }

    pub fn show_large_plot(&mut self, ui: &mut Ui, input: &Input, actions: &mut Vec<Action>) {
        let source = Source {
            input,
            instruments: &self.instruments,
            units: self.units(input.status),
        };
        if self.plots.show_large(ui, source, actions) {
            (self.is_open, self.tab) = (true, Tab::Plots);
        }
    }

    /// The Edit tab opens with the editor if the window `has_room`, and closes with it. Choosing
    /// that tab opens the editor.
    fn follow_editor(&mut self, has_room: bool) {
        match (self.was_building, self.editor.is_open, self.tab) {
            (false, true, _) => (self.is_open, self.tab) = (has_room, Tab::Build),
            (true, false, Tab::Build) => (self.is_open, self.tab) = (false, Tab::default()),
            (false, false, Tab::Build) => (self.editor.is_open, self.is_open) = (true, true),
            _ => {}
        }
        self.was_building = self.editor.is_open;
    }

    pub fn units(&self, status: &Status) -> Units {
        Units {
            system: self.system,
            pixels_per_metre: status.scene.pixels_per_metre,
            ticks_per_s: status.scene.ticks_per_s,
        }
    }

    pub fn switch_units(&mut self) {
        self.system = match self.system {
            System::Metric => System::Pixels,
            System::Pixels => System::Metric,
        };
    }

    fn update_recording(&mut self, input: &Input) {
        // Checkpoints and samples would disturb what these two tabs measure.
        let is_wanted = self.is_open && !matches!(self.tab, Tab::Pacing | Tab::Scale);
        (self.recording).update(input.status, is_wanted || self.plots.has_large());
        self.is_measuring = self.plots.has_large()
            || (is_wanted && (self.is_measuring || matches!(self.tab, Tab::Measure | Tab::Plots)));
        if matches!(input.stress, Stress::Running { .. })
            || matches!(input.report.comparing, Comparing::Running(_))
        {
            self.recording.stop();
        }
    }

    /// What the session must work out for the controls as they stand.
    pub fn overlays(&self, input: &Input, in_view: [[f64; 2]; 2]) -> Overlays {
        if matches!(input.stress, Stress::Running { .. }) {
            return Overlays::default();
        }
        Overlays {
            arrows: self.inspect.arrows.then_some(in_view),
            trails: self.inspect.trails,
            color_by_speed: self.inspect.color_by_speed,
            measurements: self.is_measuring || self.instruments.marks_centre,
            editor: self.editor.is_open,
            timeline: self.recording.is_on(),
            half_moved: self.lessons.half_moved,
            system: self.system,
        }
    }

    fn show_tab(&mut self, ui: &mut Ui, input: &Input, actions: &mut Vec<Action>) {
        let units = self.units(input.status);
        if matches!(self.tab, Tab::Pacing | Tab::Scale) {
            self.recording.show_warning(ui, input.status);
        }
        match self.tab {
            Tab::Build => self.editor.show_form(ui, input, units, actions),
            Tab::Files => {
                self.files.show(ui, input, actions);
                self.exports.show(ui, input, actions);
            }
            Tab::Physics => self.physics.show(ui, input.status, units, actions),
            Tab::Inspect => self.inspect.show(ui, input, units, actions),
            Tab::Measure => self.instruments.show(ui, input.status, units, actions),
            Tab::Plots => {
                let source = Source {
                    input,
                    instruments: &self.instruments,
                    units,
                };
                // A large plot gets the whole width.
                self.is_open &= !self.plots.show(ui, source, actions);
            }
            Tab::Pacing => self.pacing.show(ui, input, actions),
            Tab::Scale => self.scale.show(ui, input, actions),
            Tab::Lessons => self.lessons.show(ui, input, actions),
        }
        if Screen::of(ui).is_phone() {
            footer::show_rest(ui, input, units, &mut self.system);
        }
    }
}

/// `height` is what the bars leave.
fn panel(screen: Screen, height: f32) -> Panel {
    let margin = screen.margin();
    let (panel, size, outside) = match screen.has_sheet() {
        true => {
            let share = match screen.has_keyboard_up {
                true => TYPING_SHEET_SHARE,
                false => SHEET_SHARE,
            };
            let outside = Margin {
                top: 6,
                ..Margin::symmetric(margin, 0)
            };
            (
                Panel::bottom("workbench"),
                (share * height).round().min(MOST_SHEET_HEIGHT),
                outside,
            )
        }
        false => {
            let outside = Margin {
                right: margin,
                bottom: if screen.is_phone() { margin / 2 } else { 0 },
                ..Margin::ZERO
            };
            (
                Panel::right("workbench"),
                WIDTH + f32::from(margin),
                outside,
            )
        }
    };
    let frame = Frame::NONE
        .fill(theme::PANEL)
        .corner_radius(theme::CORNER + 2)
        .inner_margin(Margin {
            bottom: theme::CORNER as i8 + 2,
            ..Margin::ZERO
        })
        .outer_margin(outside);
    panel
        .exact_size(size.max(0.0))
        .resizable(false)
        .show_separator_line(false)
        .frame(frame)
}
