//! The tools above the stage, and a line on how to use the chosen one.

use egui::accesskit::Role;
use egui::{
    Align2, FontId, Frame, Label, Margin, Panel, Response, RichText, Sense, Stroke, Ui, Vec2,
    WidgetInfo, vec2,
};

use super::Editor;
use super::icons::{self, Icon};
use crate::editor::Tool;
use crate::session::Build;
use crate::ui::widgets::Tip;
use crate::ui::{Action, Input, theme};

const TILE: Vec2 = vec2(52.0, 42.0);
/// Where there is no room for names.
const SMALL_TILE: Vec2 = vec2(25.0, 25.0);
/// Beside the workbench in a small window, the tools would leave no stage.
const LEAST_WIDTH: f32 = 200.0;
const GAP: f32 = 2.0;
/// The most of the stage's height that tiles with names may take.
const MOST_SHARE: f32 = 0.25;

/// Each tool's name, and how it is used. `None` is the hand.
#[rustfmt::skip]
pub const TOOLS: [(Option<Tool>, &str, &str); 13] = [
    (Some(Tool::Select), "Select", "Click a thing or drag a box around some. Drag to move. Shift adds."),
    (None, "Hand", "Throw a ball or stir the balls. This is play, which Reset takes back."),
    (Some(Tool::Ball), "Ball", "Click for a ball at rest, or drag to give it a velocity."),
    (Some(Tool::Crowd), "Crowd", "Drag a box to fill it with balls."),
    (Some(Tool::Wall), "Wall", "Drag a straight wall."),
    (Some(Tool::Freehand), "Draw", "Draw a wall freehand. End where you began to close it."),
    (Some(Tool::Peg), "Peg", "Click for a peg, or drag from its centre for a larger one."),
    (Some(Tool::PegGrid), "Pegs", "Drag a box to fill it with rows of pegs."),
    (Some(Tool::Ring), "Ring", "Drag from the centre of a ring."),
    (Some(Tool::Source), "Source", "Click for a source of balls, or drag to aim it."),
    (Some(Tool::Drain), "Drain", "Drag a box, or click for a round hole. It takes the balls that enter."),
    (Some(Tool::Gauge), "Gauge", "Drag a box that counts its balls and takes their temperature."),
    (Some(Tool::Erase), "Erase", "Click a thing, or drag over balls and walls."),
];
/// Snap, Undo and Redo.
const OTHER_TILES: usize = 3;

struct Tile<'a> {
    icon: Icon,
    name: &'a str,
    tip: &'a str,
    is_chosen: Option<bool>,
    is_enabled: bool,
}

impl Editor {
    pub fn show_tools(&mut self, ui: &mut Ui, input: &Input, actions: &mut Vec<Action>) {
        if !self.is_open {
            return;
        }
        self.read_arrows(ui, input, actions);
        let room = ui.available_size() - Vec2::X * 2.0 * f32::from(theme::MARGIN);
        if room.x < LEAST_WIDTH {
            return;
        }
        let count = (TOOLS.len() + OTHER_TILES) as f32;
        let rows_of =
            |tile: Vec2| (count / ((room.x + GAP) / (tile.x + GAP)).floor().max(1.0)).ceil();
        let has_names = rows_of(TILE) * TILE.y <= MOST_SHARE * room.y;
        let least = if has_names { TILE } else { SMALL_TILE };
        let (rows, hint) = (rows_of(least), if has_names { 22.0 } else { 0.0 });
        let columns = (count / rows).ceil();
        let size = vec2(
            ((room.x + GAP) / columns - GAP).floor().min(1.4 * least.x),
            least.y,
        );

        let frame = Frame::NONE.inner_margin(Margin::symmetric(theme::MARGIN, 0));
        let panel = Panel::top("tools").exact_size(rows * (size.y + GAP) + hint + GAP);
        let panel = panel.resizable(false).show_separator_line(false);
        panel.frame(frame).show(ui, |ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(GAP);
            ui.horizontal_wrapped(|ui| {
                ui.set_max_width(columns * (size.x + GAP));
                self.show_tiles(ui, input, size, actions);
            });
            if let Some((.., usage)) = TOOLS.iter().find(|it| has_names && it.0 == self.tool) {
                ui.add_space(GAP);
                ui.add(Label::new(RichText::new(*usage).small().color(theme::MUTED)).truncate());
            }
        });
    }

    fn show_tiles(&mut self, ui: &mut Ui, input: &Input, size: Vec2, actions: &mut Vec<Action>) {
        for (tool, name, tip) in TOOLS {
            let tile = Tile::switch(Icon::Tool(tool), name, tip, self.tool == tool);
            if tile.show(ui, size).clicked() {
                self.tool = tool;
            }
        }
        let tip = "Put points on a grid, which gets finer as you zoom in.";
        self.snaps ^= Tile::switch(Icon::Snap, "Snap", tip, self.snaps)
            .show(ui, size)
            .clicked();

        let workshop = &input.status.workshop;
        let modifier = if ui.os().is_mac() { "Cmd" } else { "Ctrl" };
        for (icon, name, step, key, command) in [
            (Icon::Undo, "Undo", &workshop.undo, "Z", Build::Undo),
            (Icon::Redo, "Redo", &workshop.redo, "Y", Build::Redo),
        ] {
            let what = step.as_deref().unwrap_or("has nothing to do");
            let tile = Tile {
                icon,
                name,
                tip: &format!("{name} {what} ({modifier}+{key})"),
                is_chosen: None,
                is_enabled: step.is_some(),
            };
            actions.extend(tile.show(ui, size).clicked().then(|| command.into()));
        }
    }
}

impl<'a> Tile<'a> {
    fn switch(icon: Icon, name: &'a str, tip: &'a str, is_on: bool) -> Self {
        Self {
            icon,
            name,
            tip,
            is_chosen: Some(is_on),
            is_enabled: true,
        }
    }

    fn show(&self, ui: &mut Ui, size: Vec2) -> Response {
        let sense = if self.is_enabled {
            Sense::click()
        } else {
            Sense::hover()
        };
        let (rect, response) = ui.allocate_exact_size(size, sense);
        response.widget_info(|| WidgetInfo {
            selected: self.is_chosen,
            ..WidgetInfo::labeled(Role::Button, self.is_enabled, self.name)
        });
        let is_chosen = self.is_chosen == Some(true);
        let look = match self.is_enabled {
            true => ui.style().interact_selectable(&response, is_chosen),
            false => ui.visuals().widgets.noninteractive,
        };
        let ink = if self.is_enabled {
            look.text_color()
        } else {
            theme::TRACK
        };
        let painter = ui.painter();
        painter.rect_filled(rect, theme::CORNER, look.weak_bg_fill);
        if is_chosen {
            let line = rect.shrink2(vec2(theme::CORNER.into(), 1.0));
            painter.hline(line.x_range(), line.bottom(), Stroke::new(2.0, ink));
        }
        if size.y < TILE.y {
            icons::paint(painter, self.icon, rect.center(), ink);
            return response.tip(format!("{}: {}", self.name, self.tip));
        }
        icons::paint(painter, self.icon, rect.center_top() + vec2(0.0, 14.0), ink);
        let foot = rect.center_bottom() - vec2(0.0, 3.0);
        painter.text(
            foot,
            Align2::CENTER_BOTTOM,
            self.name,
            FontId::proportional(12.0),
            ink,
        );
        response.tip(self.tip)
    }
}
