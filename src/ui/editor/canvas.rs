//! The editor on the stage: reporting the pointer, and drawing the selection and its handles.

use egui::{CursorIcon, Event, PointerButton, Pos2, Response, Ui};
use glam::DVec2;

use super::outlines::Pen;
use super::{Editor, SLACK};
use crate::editor::{Handle, Setting, Tool, handles};
use crate::scene::{Address, Kind, Part};
use crate::session::{Build, Chosen, ERASER_REACH};
use crate::ui::stage::Mapping;
use crate::ui::{Action, Input, marks};

/// With more crowds than this, only the selected ones are outlined.
const MOST_CROWDS: usize = 100;

/// A press that moves less than this, in logical pixels, is a click.
const CLICK_SLACK: f32 = 3.0;

pub enum Press {
    At(Pos2),
    Dragged,
}

impl Editor {
    pub fn use_stage(
        &mut self,
        ui: &Ui,
        stage: &Response,
        mapping: Mapping,
        input: &Input,
        actions: &mut Vec<Action>,
    ) {
        let setting = Setting {
            world: input.frame.world.map(f64::from).into(),
            age: input.frame.age,
        };
        self.scale = f64::from(mapping.scale()).max(f64::MIN_POSITIVE);
        let corners = [stage.rect.min, stage.rect.max].map(|at| DVec2::from(mapping.to_world(at)));
        self.in_view = corners.map(|corner| corner.clamp(DVec2::ZERO, setting.world));
        let Some(tool) = self.tool.filter(|_| self.is_open) else {
            return self.release(actions);
        };
        self.report_pointer(ui, stage, mapping, tool, actions);

        let pen = Pen::new(
            ui.painter_at(stage.rect),
            mapping,
            setting,
            input.frame.style.background,
        );
        if self.snaps {
            pen.grid(self.in_view, self.grid_step());
        }
        let grips = self.paint(&pen, input, setting, tool);
        let Some(pointer) = stage.hover_pos() else {
            return;
        };
        let is_under =
            |(_, at): &&(Handle, DVec2)| f64::from(pen.at(*at).distance(pointer)) <= 1.5 * SLACK;
        match (tool, grips.iter().find(is_under)) {
            (Tool::Select, _) if self.is_pressed() => {}
            (Tool::Select, Some((handle, _))) => {
                ui.set_cursor_icon(CursorIcon::Grab);
                stage.clone().on_hover_text_at_pointer(handle.purpose());
            }
            (Tool::Select, None) => {}
            (Tool::Erase, _) => pen.reach(pointer, (ERASER_REACH * SLACK) as f32),
            _ => ui.set_cursor_icon(CursorIcon::Crosshair),
        }
    }

    fn report_pointer(
        &mut self,
        ui: &Ui,
        stage: &Response,
        mapping: Mapping,
        tool: Tool,
        actions: &mut Vec<Action>,
    ) {
        let is_on_stage =
            stage.is_pointer_button_down_on() || stage.clicked() || stage.drag_stopped();
        // Event by event, so that a slow frame loses no part of a stroke, and adds none after its end.
        for event in ui.input(|input| input.events.clone()) {
            match (event, &mut self.press) {
                (
                    Event::PointerButton {
                        pos,
                        button: PointerButton::Primary,
                        pressed: true,
                        modifiers,
                    },
                    _,
                ) if is_on_stage => {
                    self.press = Some(Press::At(pos));
                    let press = Build::Press {
                        tool,
                        at: mapping.to_world(pos),
                        precision: self.precision(),
                        extends: modifiers.shift,
                    };
                    actions.push(press.into());
                }
                (Event::PointerMoved(to), Some(Press::At(from)))
                    if from.distance(to) < CLICK_SLACK => {}
                (Event::PointerMoved(to), Some(press)) => {
                    *press = Press::Dragged;
                    actions.push(Build::Drag(mapping.to_world(to)).into());
                }
                (
                    Event::PointerButton {
                        button: PointerButton::Primary,
                        pressed: false,
                        ..
                    },
                    _,
                ) => self.release(actions),
                _ => {}
            }
        }
        if !ui.input(|input| input.pointer.primary_down()) {
            self.release(actions);
        }
    }

    fn release(&mut self, actions: &mut Vec<Action>) {
        if self.press.take().is_some() {
            actions.push(Build::Release.into());
        }
    }

    /// Returns the handles that it drew.
    fn paint(
        &self,
        pen: &Pen,
        input: &Input,
        setting: Setting,
        tool: Tool,
    ) -> Vec<(Handle, DVec2)> {
        let workshop = &input.status.workshop;
        let Some(scene) = &workshop.scene else {
            return Vec::new();
        };
        if scene.crowds.len() <= MOST_CROWDS {
            let crowds = scene.addresses(Kind::Crowd).filter_map(|at| scene.part(at));
            crowds.for_each(|crowd| pen.hint(&crowd));
        }
        let drawn = |chosen: &Chosen| {
            let mut part = chosen.part.clone();
            if let (Part::Ball(listed), Some(mark)) = (&mut part, &chosen.mark) {
                let centre = marks::centre(mark, pen.mapping, input.blend);
                listed.ball.body.position = pen.mapping.to_world(centre);
            }
            part
        };
        workshop
            .selected
            .iter()
            .for_each(|chosen| pen.selected(&drawn(chosen)));
        workshop.ghosts.iter().for_each(|ghost| pen.ghost(ghost));
        workshop.band.iter().for_each(|&corners| pen.band(corners));
        if tool != Tool::Select {
            return Vec::new();
        }
        let single = match &workshop.selected[..] {
            [chosen] => Some(drawn(chosen)),
            _ => None,
        };
        let mut grips = Vec::new();
        for part in single.iter().chain(&scene.part(Address::WORLD)) {
            let own = handles(part, setting, self.precision().slack);
            own.iter()
                .for_each(|&(handle, at)| pen.handle(part, handle, at));
            grips.extend(own);
        }
        grips
    }
}
