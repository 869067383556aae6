//! The part of the window where the world is drawn: its camera, and what is drawn over it.

use egui::emath::GuiRounding;
use egui::{
    Align2, Area, CursorIcon, Id, Mesh, PointerButton, Pos2, Rect, Response, Sense, Ui, Vec2, pos2,
    vec2,
};

use super::editor::Editor;
use super::hand::Hand;
use super::screen::Screen;
use super::widgets::item;
use super::{Action, Input, marks, theme};
use crate::render::{Camera, View};

/// Logical pixels. Chasing rounding errors would keep a paused window drawing.
const FOLLOW_SLACK: f32 = 0.05;
/// Logical pixels of scrolling that magnify by e.
const SCROLL_PER_ZOOM: f32 = 200.0;

/// Logical pixels. Two fingers that have moved further than this together mean to pan.
const PINCH_DRIFT: f32 = 60.0;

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
    hand: Hand,
    /// How far two fingers have panned, if the first of them came down on the stage.
    pinch: Option<Vec2>,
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
            true => self.hand.lift([0.0; 2], actions),
            false => self.hand.follow(ui, &response, mapping, input, actions),
        }
        // A dark world would otherwise run into the window around it, and hide its walls.
        let world = Rect::from_min_max(
            mapping.to_screen([0.0; 2]),
            mapping.to_screen(input.frame.world),
        );
        paint_edge(ui, world.intersect(rect));
        marks::paint(&ui.painter_at(rect), mapping, input);
        editor.use_stage(ui, &response, mapping, input, actions);
        // A phone's header has no room for it.
        if Screen::of(ui).is_phone() && !self.camera.is_fitted() {
            let corner = Area::new(Id::unique("fit"))
                .order(egui::Order::Middle)
                .pivot(Align2::RIGHT_TOP)
                .fixed_pos(rect.shrink(4.0).right_top());
            corner.show(ui, |ui| self.show_fit_button(ui, theme::FINGER));
        }
    }

    /// Shows nothing while the whole world is in view.
    pub fn show_fit_button(&mut self, ui: &mut Ui, height: f32) {
        let button = item("Fit", "Show the whole world (F)");
        if !self.camera.is_fitted() && button.show(ui, vec2(44.0, height)).clicked() {
            self.fit();
        }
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
        self.follow_fingers(ui, response, input, follow);
        let factor = ui.input(|input| {
            input.zoom_delta() * (input.smooth_scroll_delta().y / SCROLL_PER_ZOOM).exp()
        });
        if let Some(cursor) = response.hover_pos()
            && factor != 1.0
            && ui.multi_touch().is_none()
        {
            let Mapping { view, corner } = self.mapping(input);
            self.camera
                .zoom_about(&view, pair(cursor - corner), factor.into());
        }
        // A view that followed a carried ball would run away with it.
        if let Some(selection) = &input.status.selection
            && *follow
            && !self.hand.is_down()
        {
            let mapping = self.mapping(input);
            let ball = marks::centre(&selection.mark, mapping, input.blend);
            let offset = self.rect().center() - ball;
            if offset.length() > FOLLOW_SLACK {
                self.camera.pan(&mapping.view, pair(offset));
            }
        }
    }

    /// The world points under two fingers stay under them.
    fn follow_fingers(&mut self, ui: &Ui, response: &Response, input: &Input, follow: &mut bool) {
        if ui.input(|input| input.pointer.primary_pressed()) {
            self.pinch = response.is_pointer_button_down_on().then_some(Vec2::ZERO);
        }
        let (Some(fingers), Some(drift)) = (ui.multi_touch(), &mut self.pinch) else {
            return;
        };
        *drift += fingers.translation_delta;
        *follow &= drift.length() < PINCH_DRIFT;
        // Two fingers in one place have no distance to compare with.
        if fingers.zoom_delta.is_normal() {
            let Mapping { view, corner } = self.mapping(input);
            let middle = pair(fingers.center_pos - fingers.translation_delta - corner);
            (self.camera).zoom_about(&view, middle, fingers.zoom_delta.into());
        }
        let view = self.mapping(input).view;
        self.camera.pan(&view, pair(fingers.translation_delta));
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
