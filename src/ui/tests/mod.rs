//! Each control, worked through egui's accessibility tree against a real session.

mod browser;
mod built_ins;
mod editor;
mod export;
mod finish;
mod first_view;
mod gallery;
mod instruments;
mod pacing;
mod phone;
mod plots;
mod pointer;
mod share;
mod stress;
mod touch;
mod unsaved;
mod workbench;

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::*;
use crate::pacing::LoopReport;
use crate::session::testing::Driver;

/// Stands in for the window's loop.
struct App {
    ui: Ui,
    driver: Driver,
    report: LoopReport,
    stress: Stress,
    export: Export,
    desktop: Desktop,
    /// What was asked of the loop, as `Debug` writes it.
    requests: Vec<String>,
    /// Commands that a busy session has yet to see, or `None` if it keeps up.
    backlog: Option<Vec<Command>>,
}

impl App {
    fn frame(&mut self, ui: &mut egui::Ui) {
        let input = Input {
            frame: &self.driver.frame,
            status: &self.driver.status,
            report: &self.report,
            blend: 1.0,
            graphics: Graphics::default(),
            stress: &self.stress,
            export: &self.export,
            kept: &self.driver.kept,
            desktop: self.desktop,
            error: None,
        };
        for action in self.ui.show(ui, &input).actions {
            match (action, &mut self.backlog) {
                (Action::Session(command), Some(backlog)) => backlog.push(command),
                (Action::Session(command), None) => self.driver.send([command]),
                (request, _) => self.requests.push(format!("{request:?}")),
            }
        }
    }
}

struct Window(Harness<'static, App>);

impl Window {
    fn new(driver: Driver) -> Self {
        let app = App {
            ui: Ui::default(),
            driver,
            report: LoopReport::default(),
            stress: Stress::Idle,
            export: Export::Idle,
            desktop: Desktop::default(),
            requests: Vec::new(),
            backlog: None,
        };
        let harness = Harness::builder()
            .with_size([800.0, 600.0])
            .with_step_dt(1.0 / 60.0)
            .with_os(egui::os::OperatingSystem::Nix)
            .with_context_setup(theme::install)
            .build_ui_state(
                |ui, app: &mut App| {
                    // The harness puts a margin around its root, which a window does not.
                    let whole = egui::UiBuilder::new().max_rect(ui.content_rect());
                    app.frame(&mut ui.new_child(whole));
                },
                app,
            );
        let mut window = Self(harness);
        window.settle();
        window
    }

    fn open(scene: &str) -> Self {
        Self::new(Driver::open(scene))
    }

    fn at_tab(scene: &str, tab: &str) -> Self {
        let mut window = Self::open(scene);
        window.click("Workbench");
        window.click(tab);
        window
    }

    fn app(&mut self) -> &mut App {
        self.0.state_mut()
    }

    fn status(&self) -> &crate::session::Status {
        &self.0.state().driver.status
    }

    fn take_requests(&mut self) -> Vec<String> {
        std::mem::take(&mut self.app().requests)
    }

    fn settle(&mut self) {
        self.0.run_steps(3);
    }

    fn wait(&mut self, seconds: f64) {
        self.0.run_steps((seconds * 60.0) as usize);
    }

    fn run(&mut self, ticks: u64) {
        self.app().driver.run(ticks);
        self.settle();
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    /// Scrolls to the control and clicks it with the pointer, so it must be in reach.
    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).scroll_to_me();
        self.settle();
        self.0.get_by_label(label).click();
        self.settle();
    }

    /// Answers a question after the time that it takes to read it.
    fn answer(&mut self, label: &str) {
        self.wait(0.6);
        self.click(label);
    }

    fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    fn slider(&self, label: &str) -> Rect {
        self.0.get_by_role_and_label(Role::Slider, label).rect()
    }

    /// Clicks the slider this far along.
    fn slide(&mut self, label: &str, fraction: f32) {
        let at = self.slider(label).shrink(1.0).lerp_inside([fraction, 0.5]);
        self.drag(PointerButton::Primary, &[at]);
    }

    /// Presses at the first point, passes through the others a frame apart, and lets go.
    fn drag(&mut self, button: PointerButton, path: &[Pos2]) {
        self.0.hover_at(path[0]);
        self.button(button, path[0], true);
        path[1..].iter().for_each(|&at| self.0.hover_at(at));
        self.button(button, path[path.len() - 1], false);
        self.settle();
    }

    fn button(&self, button: PointerButton, pos: Pos2, pressed: bool) {
        self.0.event(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }

    fn zoom_in(&mut self, cursor: Pos2) {
        self.0.hover_at(cursor);
        self.0.event(Event::MouseWheel {
            unit: egui::MouseWheelUnit::Line,
            delta: vec2(0.0, 5.0),
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Wheel,
            modifiers: Modifiers::NONE,
        });
        self.wait(1.0);
    }

    fn stage(&self) -> Rect {
        self.0.state().ui.stage.rect()
    }

    fn on_screen(&self, point: [f64; 2]) -> Pos2 {
        let App { ui, driver, .. } = self.0.state();
        let stage = self.stage();
        let view = ui
            .stage
            .camera()
            .view(driver.frame.world, stage.size().into());
        let [x, y] = view.to_screen(point);
        stage.min + vec2(x as f32, y as f32)
    }

    fn click_world(&mut self, point: [f64; 2]) {
        self.drag(PointerButton::Primary, &[self.on_screen(point)]);
    }
}
