//! The Stress tab: the stress test, and under it how many balls there are and on which processor.

use egui::{Slider, Ui};

use super::stress::StressPanel;
use crate::session::{Command, Status};
use crate::simulation::Physics;
use crate::ui::widgets::{self, Tip, item};
use crate::ui::{Action, Input, Stress};

/// Above this a count takes long enough to place that it is sent only when the slider is let go.
const LIVE_COUNT: usize = 200_000;

#[derive(Default)]
pub struct ScaleTab {
    count: usize,
    is_dragging: bool,
    stress: StressPanel,
}

impl ScaleTab {
    pub fn follow(&mut self, status: &Status) {
        if !self.is_dragging {
            self.count = status.count;
        }
    }

    pub fn show(&mut self, ui: &mut Ui, input: &Input, actions: &mut Vec<Action>) {
        self.stress.show(ui, input, actions);
        let is_searching = matches!(input.stress, Stress::Running { .. });
        ui.add_enabled_ui(!is_searching, |ui| {
            self.show_count(ui, input.status, actions);
            show_processor(ui, input, actions);
        });
    }

    fn show_count(&mut self, ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
        widgets::captioned_section(ui, "Count", "restarts the scene");
        let slider = Slider::new(&mut self.count, 1..=status.scene.max_count.max(1))
            .logarithmic(true)
            .custom_formatter(|count, _| widgets::grouped(count as usize))
            .custom_parser(|text| text.replace([',', '_', ' '], "").parse().ok());
        let slider =
            widgets::slider(ui, "Balls", slider).tip("Start the scene again with this many balls");
        self.is_dragging = slider.dragged();
        let is_held_back = self.is_dragging && self.count > LIVE_COUNT;
        let is_let_go = slider.drag_stopped() && self.count != status.count;
        if (slider.changed() && !is_held_back) || is_let_go {
            actions.push(Command::SetCount(self.count).into());
        }
        let buttons = [
            item("Halve", "Start again with half the balls (-)"),
            item("Double", "Start again with twice the balls (+)"),
        ];
        match widgets::row(ui, buttons) {
            Some(0) => actions.push(Command::HalveCount.into()),
            Some(_) => actions.push(Command::DoubleCount.into()),
            None => {}
        }
    }
}

fn show_processor(ui: &mut Ui, input: &Input, actions: &mut Vec<Action>) {
    widgets::section(ui, "Physics runs on");
    let is_browser = input.desktop.is_browser;
    let processors = [
        (
            Physics::Cpu,
            item("CPU", "Move the balls on the processor's cores"),
        ),
        (
            Physics::Gpu,
            item("GPU", "Move the balls on the graphics adapter").enabled(!is_browser),
        ),
    ];
    let [cpu, gpu] = processors.map(|(physics, it)| it.chosen(physics == input.status.physics));
    let uses_gpu = input.status.physics == Physics::Gpu;
    let wants_gpu = widgets::row(ui, [cpu, gpu]).map(|index| index == 1);
    actions.extend(wants_gpu.filter(|&it| it != uses_gpu).map(Action::UseGpu));
    if is_browser {
        widgets::note(ui, "Physics on the GPU needs the desktop program.");
    }
    let graphics = input.graphics;
    let method = match graphics.splatted {
        true => "splats",
        false => "quads",
    };
    widgets::note(ui, format!("Drawn as {method} on {}.", graphics.adapter));
    if let Some(reason) = graphics.quads_only {
        widgets::caution(ui, format!("Drawing is slower: {reason}."));
    }
}
