//! Drawing parts over the world: what is selected, what a stroke will make, and handles.

use egui::emath::Rot2;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};
use glam::DVec2;

use crate::ball::Color;
use crate::ball::VELOCITY_TICKS;
use crate::editor::{Handle, Setting, anchor, bounds};
use crate::fixture::{Drain, Piece, Spine};
use crate::scene::Part;
use crate::ui::screen::Screen;
use crate::ui::stage::Mapping;
use crate::ui::{theme, widgets};

/// An obstacle with more is shown by its first pieces and its box.
const MOST_PIECES: usize = 2_000;
const ARC_CHORDS: usize = 64;
/// Logical pixels.
const HANDLE_RADIUS: f32 = 4.5;
/// How much larger handles are drawn on a touch screen.
const FINGER_GROWTH: f32 = 1.5;
const BOX_GAP: f32 = 4.0;

pub struct Pen {
    painter: Painter,
    pub mapping: Mapping,
    setting: Setting,
    /// The world's background, and a colour that stands out from it.
    paper: Color32,
    ink: Color32,
}

impl Pen {
    pub fn new(
        painter: Painter,
        mapping: Mapping,
        setting: Setting,
        Color([r, g, b, _]): Color,
    ) -> Self {
        let paper = Color32::from_rgb(r, g, b);
        let ink = if paper.intensity() > 0.5 {
            theme::CHOSEN
        } else {
            theme::ACCENT
        };
        Self {
            painter,
            mapping,
            setting,
            paper,
            ink,
        }
    }

    pub fn at(&self, point: DVec2) -> Pos2 {
        self.mapping.to_screen(point.as_vec2().into())
    }

    fn length(&self, length: f64) -> f32 {
        length as f32 * self.mapping.scale()
    }

    fn rect(&self, [a, b]: [DVec2; 2]) -> Rect {
        Rect::from_two_pos(self.at(a), self.at(b))
    }

    pub fn grid(&self, [low, high]: [DVec2; 2], step: f64) {
        let (stroke, rect) = (
            Stroke::new(1.0, self.ink.gamma_multiply(0.16)),
            self.rect([low, high]),
        );
        let lines = |axis: usize| (low[axis] / step).ceil() as i64..=(high[axis] / step) as i64;
        let place = |line: i64| self.at(DVec2::splat(line as f64 * step));
        lines(0).for_each(|line| _ = self.painter.vline(place(line).x, rect.y_range(), stroke));
        lines(1).for_each(|line| _ = self.painter.hline(rect.x_range(), place(line).y, stroke));
    }

    /// Dashes over a solid line of the background's colour, so that it shows among balls too.
    fn dashed(&self, rect: Rect, stroke: Stroke) {
        // Far off the stage, a zoomed box would have millions of dashes.
        let rect = rect.intersect(self.painter.clip_rect().expand(BOX_GAP));
        if rect.is_negative() {
            return;
        }
        let under = Stroke::new(stroke.width, self.paper.gamma_multiply_u8(stroke.color.a()));
        self.painter
            .rect_stroke(rect, 0.0, under, StrokeKind::Middle);
        let corners = [
            rect.left_top(),
            rect.right_top(),
            rect.right_bottom(),
            rect.left_bottom(),
            rect.left_top(),
        ];
        self.painter
            .extend(Shape::dashed_line(&corners, stroke, 5.0, 4.0));
    }

    /// Shows where a part that the world does not draw can be grabbed.
    pub fn hint(&self, part: &Part) {
        let rect = self.rect(bounds(part, self.setting)).shrink(0.5);
        self.dashed(rect, Stroke::new(1.0, self.ink.gamma_multiply(0.6)));
    }

    pub fn selected(&self, part: &Part) {
        let rect = self.rect(bounds(part, self.setting));
        let stroke = Stroke::new(2.0, self.ink);
        match part {
            Part::Ball(_) => {
                let radius = rect.width() / 2.0 + 2.5;
                self.painter.circle_stroke(rect.center(), radius, stroke);
            }
            Part::Crowd(_) | Part::Gauge(_) | Part::Drain(Drain::Rect(_)) => {
                self.dashed(rect, stroke)
            }
            _ => {
                self.fill(part, self.ink.gamma_multiply(0.6));
                self.dashed(rect.expand(BOX_GAP), Stroke::new(1.0, self.ink));
            }
        }
    }

    pub fn ghost(&self, part: &Part) {
        let rect = self.rect(bounds(part, self.setting));
        self.fill(part, self.ink.gamma_multiply(0.7));
        let arrow = |velocity: [f64; 2]| {
            let from = anchor(part, self.setting.world);
            self.arrow(
                self.at(from),
                self.at(from + DVec2::from(velocity) * VELOCITY_TICKS),
            );
        };
        match part {
            Part::Ball(listed) => arrow(listed.ball.body.velocity),
            Part::Source(source) => arrow(source.velocity),
            Part::World(settings) => self.band([DVec2::ZERO, settings.world.into()]),
            Part::Obstacle(_) | Part::Drain(Drain::Disc { .. }) => {}
            Part::Crowd(crowd) => {
                self.band(bounds(part, self.setting));
                let (text, font) = (
                    format!("{} balls", widgets::grouped(crowd.count)),
                    FontId::proportional(14.0),
                );
                self.painter
                    .text(rect.center(), Align2::CENTER_CENTER, text, font, self.ink);
            }
            Part::Gauge(_) | Part::Drain(_) => self.band(bounds(part, self.setting)),
        }
    }

    pub fn band(&self, corners: [DVec2; 2]) {
        let rect = self.rect(corners);
        self.painter
            .rect_filled(rect, 0.0, self.ink.gamma_multiply(0.12));
        self.dashed(rect, Stroke::new(1.5, self.ink));
    }

    pub fn reach(&self, centre: Pos2, radius: f32) {
        self.painter
            .circle_stroke(centre, radius, Stroke::new(1.5, self.ink));
    }

    /// Covers the parts that have a body.
    fn fill(&self, part: &Part, color: Color32) {
        let disc = |radius: f64| {
            let centre = self.at(anchor(part, self.setting.world));
            self.painter
                .circle_filled(centre, self.length(radius).max(2.0), color);
        };
        match part {
            Part::Ball(listed) => disc(listed.ball.body.radius),
            Part::Source(source) => disc(source.radius[1]),
            Part::Drain(Drain::Disc { radius, .. }) => disc(*radius),
            Part::Obstacle(obstacle) => {
                let pieces = obstacle.pieces_at(self.setting.age).take(MOST_PIECES);
                pieces.for_each(|piece| self.piece(piece, color));
            }
            _ => {}
        }
    }

    fn piece(&self, Piece { spine, radius }: Piece, color: Color32) {
        let half = self.length(radius).max(1.0);
        let stroke = Stroke::new(2.0 * half, color);
        match spine {
            Spine::Segment([from, to]) if from == to => {
                self.painter.circle_filled(self.at(from), half, color)
            }
            Spine::Segment(ends) => self
                .painter
                .line_segment(ends.map(|end| self.at(end)), stroke),
            Spine::Arc {
                center,
                radius,
                middle,
                half_span,
            } => {
                let turn = |chord: usize| {
                    half_span.to_angle() * (2.0 * chord as f64 / ARC_CHORDS as f64 - 1.0)
                };
                let point = |chord| {
                    self.at(center + radius * middle.rotate(DVec2::from_angle(turn(chord))))
                };
                self.painter
                    .line((0..=ARC_CHORDS).map(point).collect(), stroke)
            }
        };
    }

    fn arrow(&self, from: Pos2, tip: Pos2) {
        if from.distance(tip) < 1.0 {
            return;
        }
        let back = (from - tip).normalized() * 2.6 * HANDLE_RADIUS;
        let nose = tip - back * 0.4;
        let [left, right] = [-0.5, 0.5].map(|angle| nose + Rot2::from_angle(angle) * back);
        self.painter
            .line_segment([from, tip], Stroke::new(2.0, self.ink));
        let edge = Stroke::new(1.5, self.ink);
        self.painter.add(Shape::convex_polygon(
            vec![nose, left, right],
            Color32::WHITE,
            edge,
        ));
    }

    /// Each purpose has its own shape.
    pub fn handle(&self, part: &Part, handle: Handle, at: DVec2) {
        let (mut at, edge) = (self.at(at), Stroke::new(1.5, self.ink));
        // A wall is often the edge of the stage, which would cut its handle in half.
        if let Handle::Wall(axis) = handle {
            at[axis] -= BOX_GAP;
        }
        let growth = match Screen::of(self.painter.ctx()).is_touch {
            true => FINGER_GROWTH,
            false => 1.0,
        };
        let block = |size: Vec2, corner: f32| {
            let rect = Rect::from_center_size(at, growth * size);
            self.painter
                .rect(rect, corner, Color32::WHITE, edge, StrokeKind::Middle);
        };
        let across = Vec2::splat(2.0 * HANDLE_RADIUS);
        match handle {
            Handle::Velocity => self.arrow(self.at(anchor(part, self.setting.world)), at),
            Handle::Slide => {
                let Part::Obstacle(obstacle) = part else {
                    return;
                };
                self.arrow(self.at(obstacle.pivot()), at);
            }
            Handle::Wall(0) => block(vec2(7.0, 30.0), 3.0),
            Handle::Wall(_) => block(vec2(30.0, 7.0), 3.0),
            Handle::Corner(_) | Handle::Copies | Handle::Point(_) | Handle::ArcEnd(_) => {
                block(across, 1.0)
            }
            Handle::Radius | Handle::Width => block(across * 1.1, across.x),
            Handle::Bend(_) => {
                _ = self
                    .painter
                    .circle(at, growth * (HANDLE_RADIUS - 1.0), self.paper, edge)
            }
        }
    }
}
