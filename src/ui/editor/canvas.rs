//! The editor on the stage: reporting the pointer, and drawing the selection and its handles.

use egui::{CursorIcon, Event, PointerButton, Pos2, Response, Ui};
use glam::DVec2;

use super::Editor;
use super::outlines::Pen;
use crate::editor::{Handle, Setting, Tool, handles};
use crate::scene::{Address, Kind, Part};
use crate::session::{Build, Chosen, ERASER_REACH};
use crate::ui::screen::Screen;
use crate::ui::stage::Mapping;
use crate::ui::touch::{Pointer, TAP_SLACK};
use crate::ui::{Action, Input, marks};

/// With more crowds than this, only the selected ones are outlined.
const MOST_CROWDS: usize = 100;

/// A press that moves less than this, in logical pixels, is a click.
const CLICK_SLACK: f32 = 3.0;

#[derive(Clone, Copy)]
pub enum Press {
    /// A finger has landed here. The session is told once it is clear that no pinch is beginning.
    Landed(Pos2),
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
            return self.end_press(Build::Release, actions);
        };
        let screen = Screen::of(ui);
        self.is_by_finger = screen.pointer != Pointer::Mouse;
        match screen.spares_the_stage {
            true => self.end_press(Build::Cancel, actions),
            false => self.report_pointer(ui, stage, mapping, tool, actions),
        }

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
        let is_under = |(_, at): &&(Handle, DVec2)| {
            f64::from(pen.at(*at).distance(pointer)) <= 1.5 * self.slack()
        };
        match (tool, grips.iter().find(is_under)) {
            (Tool::Select, _) if self.is_pressed() => {}
            (Tool::Select, Some((handle, _))) => {
                ui.set_cursor_icon(CursorIcon::Grab);
                stage.clone().on_hover_text_at_pointer(handle.purpose());
            }
            (Tool::Select, None) => {}
            (Tool::Erase, _) => pen.reach(pointer, (ERASER_REACH * self.slack()) as f32),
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
        let (precision, extends) = (self.precision(), self.extends);
        let begin = |at: Pos2, shift: bool| Build::Press {
            tool,
            at: mapping.to_world(at),
            precision,
            extends: extends || shift,
        };
        // Event by event, so that a slow frame loses no part of a stroke, and adds none after its end.
        for event in ui.input(|input| input.events.clone()) {
            match (event, self.press) {
                (
                    Event::PointerButton {
                        pos,
                        button: PointerButton::Primary,
                        pressed: true,
                        modifiers,
                    },
                    _,
                ) if is_on_stage => match self.is_by_finger {
                    true => self.press = Some(Press::Landed(pos)),
                    false => {
                        self.press = Some(Press::At(pos));
                        actions.push(begin(pos, modifiers.shift).into());
                    }
                },
                (Event::PointerMoved(to), Some(Press::Landed(from)))
                    if from.distance(to) < TAP_SLACK => {}
                (Event::PointerMoved(to), Some(Press::At(from)))
                    if from.distance(to) < CLICK_SLACK => {}
                (Event::PointerMoved(to), Some(press)) => {
                    if let Press::Landed(from) = press {
                        actions.push(begin(from, false).into());
                    }
                    self.press = Some(Press::Dragged);
                    actions.push(Build::Drag(mapping.to_world(to)).into());
                }
                (
                    Event::PointerButton {
                        button: PointerButton::Primary,
                        pressed: false,
                        modifiers,
                        ..
                    },
                    press,
                ) => {
                    if let Some(Press::Landed(at)) = press {
                        self.press = Some(Press::At(at));
                        actions.push(begin(at, modifiers.shift).into());
                    }
                    self.end_press(Build::Release, actions);
                }
                _ => {}
            }
        }
        if !ui.input(|input| input.pointer.primary_down()) {
            self.end_press(Build::Release, actions);
        }
    }

    /// Sends `ending` if the session knows of the press.
    pub(super) fn end_press(&mut self, ending: Build, actions: &mut Vec<Action>) {
        if let Some(Press::At(_) | Press::Dragged) = self.press.take() {
            actions.push(ending.into());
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
