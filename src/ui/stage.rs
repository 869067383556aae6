//! The part of the window where the world is drawn: its camera, and the pointer on it.

use egui::emath::GuiRounding;
use egui::{CursorIcon, Mesh, PointerButton, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2, pos2};

use super::editor::Editor;
use super::{Action, Input, marks, theme};
use crate::render::{Camera, View};
use crate::session::Command;

/// How far from a ball a press still catches it, and how far stirring reaches, in logical pixels.
const SLACK: f64 = 4.0;
const STIR_REACH: f32 = 36.0;
/// Logical pixels. Chasing rounding errors would keep a paused window drawing.
const FOLLOW_SLACK: f32 = 0.05;
/// Logical pixels of scrolling that magnify by e.
const SCROLL_PER_ZOOM: f32 = 200.0;

/// Between world points and the window's.
#[derive(Clone, Copy)]
pub struct Mapping {
    view: View,
    corner: Pos2,
}

impl Mapping {
    /// Logical pixels for each world pixel.
    pub fn scale(&self) -> f32 {
        self.view.scale as f32
    }

    pub fn to_screen(self, point: [f32; 2]) -> Pos2 {
        let [x, y] = self.view.to_screen(point.map(f64::from));
        pos2(x as f32, y as f32) + self.corner.to_vec2()
    }

    pub fn to_world(self, point: Pos2) -> [f64; 2] {
        self.view.to_world(pair(point - self.corner))
    }
}

#[derive(Default)]
pub struct Stage {
    camera: Camera,
    /// The serial of the scene that the camera was set for.
    scene: u64,
    rect: Option<Rect>,
    corners: [[f64; 2]; 2],
    /// The session has been told of a press, and not yet of its release.
    hand_is_down: bool,
}

impl Stage {
    /// While `follow` is on, the view keeps the selected ball in its middle. Panning turns it off.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        input: &Input,
        follow: &mut bool,
        editor: &mut Editor,
        actions: &mut Vec<Action>,
    ) {
        if std::mem::replace(&mut self.scene, input.status.scene.serial) != self.scene {
            self.fit();
        }
        let size = ui.available_size().max(Vec2::ZERO);
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        self.rect = Some(rect);
        self.camera.hold(input.frame.world, editor.is_pressed());
        self.move_camera(ui, &response, input, follow);

        let mapping = self.mapping(input);
        self.corners = [rect.min, rect.max].map(|corner| mapping.to_world(corner));
        match editor.has_the_pointer() {
            true => self.lift_hand([0.0; 2], actions),
            false => self.use_hand(ui, &response, input, actions),
        }
        // A dark world would otherwise run into the window around it, and hide its walls.
        let world = Rect::from_min_max(
            mapping.to_screen([0.0; 2]),
            mapping.to_screen(input.frame.world),
        );
        paint_edge(ui, world.intersect(rect));
        marks::paint(&ui.painter_at(rect), mapping, input);
        editor.use_stage(ui, &response, mapping, input, actions);
    }

    pub fn rect(&self) -> Rect {
        self.rect.unwrap_or(Rect::ZERO)
    }

    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// The top left and bottom right of what is in view, in the world.
    pub fn corners(&self) -> [[f64; 2]; 2] {
        self.corners
    }

    pub fn fit(&mut self) {
        self.camera.fit();
    }

    pub fn mapping(&self, input: &Input) -> Mapping {
        let rect = self.rect();
        Mapping {
            view: self.camera.view(input.frame.world, rect.size().into()),
            corner: rect.min,
        }
    }

    fn move_camera(&mut self, ui: &Ui, response: &Response, input: &Input, follow: &mut bool) {
        if response.dragged_by(PointerButton::Secondary)
            || response.dragged_by(PointerButton::Middle)
        {
            let view = self.mapping(input).view;
            self.camera.pan(&view, pair(response.drag_delta()));
            ui.set_cursor_icon(CursorIcon::Move);
            *follow = false;
        }
        let factor = ui.input(|input| {
            input.zoom_delta() * (input.smooth_scroll_delta().y / SCROLL_PER_ZOOM).exp()
        });
        if let Some(cursor) = response.hover_pos()
            && factor != 1.0
        {
            let Mapping { view, corner } = self.mapping(input);
            self.camera
                .zoom_about(&view, pair(cursor - corner), factor.into());
        }
        // A view that followed a carried ball would run away with it.
        if let Some(selection) = &input.status.selection
            && *follow
            && !self.hand_is_down
        {
            let mapping = self.mapping(input);
            let ball = marks::centre(&selection.mark, mapping, input.blend);
            let offset = self.rect().center() - ball;
            if offset.length() > FOLLOW_SLACK {
                self.camera.pan(&mapping.view, pair(offset));
            }
        }
    }

    fn use_hand(&mut self, ui: &Ui, response: &Response, input: &Input, actions: &mut Vec<Action>) {
        let mapping = self.mapping(input);
        let scale = mapping.view.scale;
        let (pointer, shift) = ui.input(|input| (input.pointer.clone(), input.modifiers.shift));
        let Some(position) = pointer.interact_pos() else {
            return self.lift_hand([0.0; 2], actions);
        };

        // A quick click can begin and end within one frame.
        let is_on_stage = response.is_pointer_button_down_on() || response.clicked();
        if pointer.primary_pressed() && is_on_stage {
            let at = mapping.to_world(pointer.press_origin().unwrap_or(position));
            self.hand_is_down = !shift;
            let slack = SLACK / scale;
            actions.push(Action::Session(match shift {
                true => Command::Add(at),
                false => Command::Press { at, slack },
            }));
        }
        if self.hand_is_down && response.dragged_by(PointerButton::Primary) {
            if response.drag_started() || pointer.delta() != Vec2::ZERO {
                let (to, reach) = (mapping.to_world(position), f64::from(STIR_REACH) / scale);
                actions.push(Command::Drag { to, reach }.into());
            }
            ui.set_cursor_icon(CursorIcon::Grabbing);
            if input.status.stirring {
                let stroke = Stroke::new(1.5, theme::ACCENT);
                ui.painter_at(self.rect())
                    .circle_stroke(position, STIR_REACH, stroke);
            }
        }
        if !pointer.primary_down() {
            // Thrown so that it leaves at the pointer's speed on the screen, in slow motion too.
            let ticks_per_s = input.status.scene.ticks_per_s * input.status.speed;
            let velocity = pair(pointer.velocity()).map(|v| v / scale / ticks_per_s.max(1e-3));
            self.lift_hand(velocity, actions);
        }
    }

    fn lift_hand(&mut self, velocity: [f64; 2], actions: &mut Vec<Action>) {
        if std::mem::take(&mut self.hand_is_down) {
            actions.push(Command::Release(velocity).into());
        }
    }
}

/// Four bars on whole pixels. A stroke's soft edges would be three times the triangles, and long thin
/// triangles are what a software adapter is slowest at.
fn paint_edge(ui: &Ui, inner: Rect) {
    let [inner, outer] =
        [inner, inner.expand(1.0)].map(|it| it.round_to_pixels(ui.pixels_per_point()));
    let mut bars = Mesh::default();
    for bar in [
        outer.with_max_y(inner.top()),
        outer.with_min_y(inner.bottom()),
        Rect::from_x_y_ranges(outer.left()..=inner.left(), inner.y_range()),
        Rect::from_x_y_ranges(inner.right()..=outer.right(), inner.y_range()),
    ] {
        bars.add_colored_rect(bar, theme::RULE);
    }
    ui.layer_painter(ui.layer_id()).add(bars);
}

fn pair(vector: Vec2) -> [f64; 2] {
    [vector.x.into(), vector.y.into()]
}
