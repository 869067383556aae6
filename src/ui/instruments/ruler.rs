//! A ruler that lies in the world, and is moved by either end or as a whole.

use egui::accesskit::Role;
use egui::{
    CursorIcon, EventFilter, Key, Painter, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2,
    WidgetInfo,
};
use glam::DVec2;

use super::paint_tag;
use crate::ui::screen::Screen;
use crate::ui::stage::Mapping;
use crate::ui::theme;
use crate::ui::widgets::{self, Tip};
use crate::units::{Quantity, Units};

/// These four are in points.
const GRIP: f32 = 20.0;
const HALF_WIDTH: f32 = 7.0;
const LEAST_MARK_GAP: f32 = 4.0;
const LONG_STEP: f32 = 10.0;
/// While Shift is down, a dragged end keeps to multiples of this.
const SNAP_DEGREES: f64 = 15.0;

#[derive(Clone, Copy)]
pub struct Ruler {
    /// In the world. The scale counts from the first.
    ends: [DVec2; 2],
    /// From the pointer to the end that it holds, or to the first if it holds both.
    grip_offset: Option<DVec2>,
}

impl Ruler {
    /// Level, across the middle half of what is in view.
    pub fn across([low, high]: [DVec2; 2]) -> Self {
        let (middle, reach) = (low.midpoint(high), DVec2::X * (high.x - low.x) / 4.0);
        Self {
            ends: [middle - reach, middle + reach],
            grip_offset: None,
        }
    }

    pub fn length(&self) -> f64 {
        self.span().length()
    }

    /// Clockwise on screen from +x, between −180 and 180.
    pub fn degrees(&self) -> f64 {
        self.span().to_angle().to_degrees()
    }

    /// Where `point` falls on the scale.
    pub fn along(&self, point: [f64; 2]) -> f64 {
        (DVec2::from(point) - self.ends[0]).dot(self.span().normalize_or(DVec2::X))
    }

    pub fn angle_in_words(&self) -> String {
        format!("{}°", (10.0 * self.degrees()).round() / 10.0 + 0.0)
    }

    /// `ui` is clipped to the stage. If it `snaps`, it does so without Shift.
    pub fn show(&mut self, ui: &Ui, mapping: Mapping, world: DVec2, units: Units, snaps: bool) {
        let [from, to] = self.on_screen(mapping);
        // A widget is an upright box, so the one for the whole ruler slides along under the pointer.
        let nearest = |pointer: Pos2| {
            let share = (pointer - from).dot(to - from) / from.distance_sq(to).max(1.0);
            Some(from.lerp(to, share.clamp(0.0, 1.0))).filter(|at| at.distance(pointer) < GRIP)
        };
        let middle = ui.pointer_hover_pos().and_then(nearest);
        let whole = grip(ui, "Whole ruler", middle.unwrap_or(from.lerp(to, 0.5)))
            .tip("Drag to move the ruler, or use the arrow keys");
        if let Some(first) = self.moved(ui, &whole, 0, mapping) {
            let [low, high] = [DVec2::min, DVec2::max].map(|pick| pick(self.ends[0], self.ends[1]));
            let shift = (first - self.ends[0]).max(-low).min(world - high);
            self.ends = self.ends.map(|end| end + shift);
        }
        for (index, (name, at)) in [("Ruler's start", from), ("Ruler's end", to)]
            .into_iter()
            .enumerate()
        {
            let end = grip(ui, name, at)
                .tip("Drag this end, or use the arrow keys. Shift keeps to steps of 15°");
            if let Some(mut place) = self.moved(ui, &end, index, mapping) {
                if end.dragged() && (snaps || ui.input(|input| input.modifiers.shift)) {
                    place = snapped(self.ends[1 - index], place);
                }
                self.ends[index] = place;
            }
        }
        // The world may have shrunk, too.
        self.ends = self.ends.map(|end| end.min(world).max(DVec2::ZERO));
        self.paint(ui.painter(), mapping, units);
    }

    fn span(&self) -> DVec2 {
        self.ends[1] - self.ends[0]
    }

    fn on_screen(&self, mapping: Mapping) -> [Pos2; 2] {
        self.ends.map(|end| mapping.to_screen(end.as_vec2().into()))
    }

    /// Where the pointer or the arrow keys take the end at `index`, if they do.
    fn moved(&mut self, ui: &Ui, grip: &Response, index: usize, mapping: Mapping) -> Option<DVec2> {
        let end = self.ends[index];
        if grip.drag_stopped() {
            self.grip_offset = None;
        }
        if let Some(pointer) = grip.interact_pointer_pos()
            && grip.dragged_by(egui::PointerButton::Primary)
        {
            let pressed = ui.input(|input| input.pointer.press_origin());
            let [pressed, pointer] =
                [pressed.unwrap_or(pointer), pointer].map(|at| DVec2::from(mapping.to_world(at)));
            return Some(pointer + *self.grip_offset.get_or_insert(end - pressed));
        }
        let step = arrow_keys(ui, grip) / mapping.scale();
        (step != Vec2::ZERO).then(|| end + DVec2::new(step.x.into(), step.y.into()))
    }

    fn paint(&self, painter: &Painter, mapping: Mapping, units: Units) {
        let [from, to] = self.on_screen(mapping);
        let along = if from == to {
            Vec2::X
        } else {
            (to - from).normalized()
        };
        // Towards the top of the screen.
        let side = along.rot90() * along.x.signum();
        let band = Stroke::new(2.0 * HALF_WIDTH, theme::FOCUS.gamma_multiply(0.65));
        painter.line_segment([from, to], band);

        // Marks are a power of ten of the unit apart, with every fifth longer.
        let points_per_unit = mapping.scale() / units.factor(Quantity::Length) as f32;
        let gap = points_per_unit * 10f32.powf((LEAST_MARK_GAP / points_per_unit).log10().ceil());
        let view = painter.clip_rect();
        let (centre, reach) = (
            (view.center() - from).dot(along),
            view.size().length() / 2.0,
        );
        let [first, last] = [
            (centre - reach).max(0.0),
            (centre + reach).min(from.distance(to)),
        ];
        let ink = Stroke::new(1.0, theme::WELL);
        for mark in (first / gap).ceil() as i64..=(last / gap).floor() as i64 {
            let foot = from + along * gap * mark as f32 + side * HALF_WIDTH;
            let length = if mark % 5 == 0 { 1.5 } else { 0.7 } * HALF_WIDTH;
            painter.line_segment([foot, foot - side * length], ink);
        }
        for end in [from, to] {
            painter.circle_stroke(end, HALF_WIDTH - 1.5, Stroke::new(4.0, theme::WELL));
            painter.circle_stroke(end, HALF_WIDTH - 0.5, Stroke::new(2.0, theme::FOCUS));
        }
        let length = widgets::amount(units, Quantity::Length, self.length());
        let text = format!("{length} at {}", self.angle_in_words());
        let aside = side * (24.0 + 42.0 * side.x.abs());
        paint_tag(painter, from.lerp(to, 0.5) + aside, text);
    }
}

fn grip(ui: &Ui, name: &str, centre: Pos2) -> Response {
    let place = Rect::from_center_size(centre, Vec2::splat(Screen::of(ui).target(GRIP)));
    let grip = ui.interact(place, egui::Id::unique(name), Sense::drag());
    grip.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    grip.on_hover_and_drag_cursor(CursorIcon::Move)
}

/// In points. While `grip` has the focus the arrows move it, and not the focus.
fn arrow_keys(ui: &Ui, grip: &Response) -> Vec2 {
    if !grip.has_focus() {
        return Vec2::ZERO;
    }
    let arrows = EventFilter {
        horizontal_arrows: true,
        vertical_arrows: true,
        ..EventFilter::default()
    };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(grip.id, arrows));
    ui.input(|input| {
        let net = |more, less| input.num_presses(more) as f32 - input.num_presses(less) as f32;
        let steps = Vec2::new(
            net(Key::ArrowRight, Key::ArrowLeft),
            net(Key::ArrowDown, Key::ArrowUp),
        );
        steps
            * if input.modifiers.shift {
                LONG_STEP
            } else {
                1.0
            }
    })
}

fn snapped(pivot: DVec2, end: DVec2) -> DVec2 {
    let step = SNAP_DEGREES.to_radians();
    let direction = DVec2::from_angle(((end - pivot).to_angle() / step).round() * step);
    pivot + direction * (end - pivot).dot(direction)
}
