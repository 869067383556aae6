//! One scene in the gallery: its picture, its name, and what to try.

use std::sync::Arc;

use egui::accesskit::Role;
use egui::{
    Align2, Button, Color32, ColorImage, Context, CornerRadius, CursorIcon, Galley, Image, Rect,
    Response, RichText, Sense, Stroke, StrokeKind, TextStyle, TextureHandle, TextureOptions, Ui,
    Vec2, WidgetInfo, vec2,
};

use super::exhibits::{EXHIBITS, Exhibit};
use crate::pacing::Mode;
use crate::scene::{Group, Scene, built_ins};
use crate::ui::screen::Screen;
use crate::ui::theme;

/// A picture's height over its width, as `scripts/gallery` draws them.
const ASPECT: f32 = 0.6;
const PADDING: f32 = 9.0;
const CORNER: u8 = theme::CORNER + 2;
/// Between a picture's edge and what lies on it.
const BADGE_INSET: f32 = 6.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Pick {
    New,
    /// With the original's pacing, if that was picked.
    Scene(&'static str, Option<Mode>),
}

pub struct Card {
    exhibit: &'static Exhibit,
    pub group: Group,
    description: String,
    original_pacing: Option<Mode>,
    picture: TextureHandle,
}

impl Card {
    pub fn all(ctx: &Context) -> Vec<Self> {
        let cards = built_ins().filter_map(|built_in| {
            let exhibit = EXHIBITS.iter().find(|it| it.name == built_in.name)?;
            let scene = Scene::parse(built_in.source, built_in.name).ok()?;
            let picture = image::load_from_memory(exhibit.picture).ok()?.into_rgb8();
            let size = [picture.width(), picture.height()].map(|side| side as usize);
            let picture = ColorImage::from_rgb(size, &picture);
            Some(Self {
                exhibit,
                group: built_in.group,
                description: scene.description,
                original_pacing: scene.pacing,
                picture: ctx.load_texture(exhibit.name, picture, TextureOptions::LINEAR),
            })
        });
        cards.collect()
    }

    fn show(&self, ui: &mut Ui, size: Vec2, words: Words, is_open: bool) -> (Response, bool) {
        let name = self.exhibit.name;
        let card = allocate(ui, size, name, is_open).on_hover_text(&self.description);
        let picture = Rect::from_min_size(card.rect.min, vec2(size.x, picture_height(size.x)));
        let top_corners = CornerRadius {
            sw: 0,
            se: 0,
            ..CORNER.into()
        };
        (Image::new(&self.picture).corner_radius(top_corners)).paint_at(ui, picture);
        words.paint(ui, picture.left_bottom() + Vec2::splat(PADDING));
        if is_open {
            paint_badge(ui, picture, "✔ Current");
        }
        paint_edge(ui, &card, is_open);
        let runs = (self.original_pacing).is_some_and(|mode| show_run(ui, picture, name, mode));
        (card, runs)
    }
}

/// Cards of one height, side by side. That of the `open` scene takes the focus, if it is sought.
pub fn show_row(
    ui: &mut Ui,
    cards: &[Card],
    width: f32,
    open: Option<&str>,
    seeks_focus: &mut bool,
) -> Option<Pick> {
    let lay_out = |it: &Card| {
        let to_try = Screen::of(ui).worded(it.exhibit.to_try);
        Words::new(ui, it.exhibit.name, &to_try, width)
    };
    let words = Vec::from_iter(cards.iter().map(lay_out));
    let tallest = words.iter().map(Words::height).fold(0.0, f32::max);
    let size = vec2(width, picture_height(width) + tallest + 2.0 * PADDING);
    let mut pick = None;
    ui.horizontal(|ui| {
        for (card, words) in cards.iter().zip(words) {
            let name = card.exhibit.name;
            let (response, runs) = card.show(ui, size, words, open == Some(name));
            // A dialog's first frame only measures it, so scrolling by that would miss the card.
            if *seeks_focus && open == Some(name) && !ui.is_sizing_pass() {
                *seeks_focus = !response.has_focus();
                response.request_focus();
            }
            if runs || response.clicked() {
                pick = Some(Pick::Scene(name, card.original_pacing.filter(|_| runs)));
            }
        }
    });
    pick
}

/// The card that begins a scene, which is as wide as a row.
pub fn show_new(ui: &mut Ui, width: f32) -> Option<Pick> {
    const NAME: &str = "New empty scene";
    const SIGN: f32 = 34.0;
    let to_try = "Build your own with balls, walls, pegs, sources and gauges.";
    let words = Words::new(ui, NAME, to_try, width - SIGN - PADDING);
    let size = vec2(width, words.height().max(SIGN) + 2.0 * PADDING);
    let card =
        allocate(ui, size, NAME, false).on_hover_text("An empty world, with the editor open");
    let centre = card.rect.left_center() + vec2(PADDING + SIGN / 2.0, 0.0);
    ui.painter()
        .circle_filled(centre, SIGN / 2.0, theme::CHOSEN);
    for arm in [Vec2::X, Vec2::Y].map(|axis| axis * SIGN / 5.0) {
        (ui.painter()).line_segment([centre - arm, centre + arm], (2.0, Color32::WHITE));
    }
    words.paint(ui, card.rect.min + vec2(SIGN + 2.0 * PADDING, PADDING));
    paint_edge(ui, &card, false);
    card.clicked().then_some(Pick::New)
}

fn picture_height(width: f32) -> f32 {
    (width * ASPECT).round()
}

/// A button, of which only the ground is painted.
fn allocate(ui: &mut Ui, size: Vec2, name: &str, is_open: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_open, name));
    let fill = ui.style().interact(&response).weak_bg_fill;
    ui.painter().rect_filled(rect, CORNER, fill);
    response.on_hover_cursor(CursorIcon::PointingHand)
}

fn paint_edge(ui: &Ui, card: &Response, is_open: bool) {
    let stroke = match () {
        () if is_open => Stroke::new(2.0, theme::ACCENT),
        () if card.hovered() => Stroke::new(1.5, theme::MUTED),
        () => Stroke::new(1.0, theme::RULE),
    };
    (ui.painter()).rect_stroke(card.rect, CORNER, stroke, StrokeKind::Inside);
}

fn paint_badge(ui: &Ui, picture: Rect, text: &str) {
    let (font, padding) = (TextStyle::Small.resolve(ui.style()), vec2(7.0, 3.0));
    let text = (ui.painter()).layout_no_wrap(text.to_owned(), font, Color32::WHITE);
    let corner = picture.shrink(BADGE_INSET).right_top();
    let badge = Align2::RIGHT_TOP.anchor_size(corner, text.size() + 2.0 * padding);
    (ui.painter()).rect_filled(badge, theme::CORNER, theme::CHOSEN);
    (ui.painter()).galley(badge.min + padding, text, Color32::WHITE);
}

/// The button on a classic's picture. Returns whether it was clicked.
fn show_run(ui: &mut Ui, picture: Rect, scene: &str, mode: Mode) -> bool {
    let text = format!("▶ {mode}");
    let font = TextStyle::Small.resolve(ui.style());
    let set = (ui.painter()).layout_no_wrap(text.clone(), font, theme::TEXT);
    let size = vec2(
        set.size().x + 2.0 * ui.spacing().button_padding.x + 2.0,
        Screen::of(ui).target(22.0),
    );
    let place = Align2::RIGHT_BOTTOM.anchor_size(picture.shrink(BADGE_INSET).right_bottom(), size);
    let name = format!("Run {scene} under its original's pacing, {mode}");
    let run = ui.place(
        place,
        Button::new(RichText::new(text).small())
            .small()
            .min_size(size * Vec2::Y),
    );
    run.accessible_name(&name).on_hover_text(name).clicked()
}

/// A name, and the line under it.
struct Words([Arc<Galley>; 2]);

impl Words {
    const GAP: f32 = 2.0;

    fn new(ui: &Ui, name: &str, line: &str, card_width: f32) -> Self {
        let set = |text: &str, style: TextStyle, color| {
            let (font, width) = (style.resolve(ui.style()), card_width - 2.0 * PADDING);
            (ui.painter()).layout(text.to_owned(), font, color, width.max(1.0))
        };
        let name = set(name, TextStyle::Body, Color32::WHITE);
        Self([name, set(line, TextStyle::Small, theme::MUTED)])
    }

    fn height(&self) -> f32 {
        self.0[0].size().y + Self::GAP + self.0[1].size().y
    }

    fn paint(self, ui: &Ui, mut corner: egui::Pos2) {
        for galley in self.0 {
            let height = galley.size().y;
            ui.painter().galley(corner, galley, theme::TEXT);
            corner.y += height + Self::GAP;
        }
    }
}
