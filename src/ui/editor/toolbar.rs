//! The tools above or beside the stage, and a line on how to use the chosen one.

use egui::{Frame, Label, Margin, Panel, RichText, Ui, Vec2, vec2};

use super::Editor;
use super::icons::Icon;
use super::tile::Tile;
use crate::editor::Tool;
use crate::session::Build;
use crate::ui::screen::{Screen, Shape};
use crate::ui::widgets;
use crate::ui::{Action, Input, theme};

const TILE: Vec2 = vec2(52.0, 42.0);
const PHONE_TILE: Vec2 = vec2(46.0, 40.0);
/// On a sideways phone, more would leave too little of the stage.
const MOST_COLUMNS: f32 = 4.0;
/// Where there is no room for names.
const SMALL_SIDE: f32 = 25.0;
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
/// Snap, Undo and Redo, and for fingers Multi and Remove.
const OTHER_TILES: usize = 3;
const FINGER_TILES: usize = 2;

impl Editor {
    /// How the chosen tool is used, while the editor is open.
    pub fn usage(&self) -> Option<&'static str> {
        let chosen = TOOLS.iter().find(|it| self.is_open && it.0 == self.tool);
        chosen.map(|&(.., usage)| usage)
    }

    /// `is_cramped` is whether another panel has already taken room from the stage.
    pub fn show_tools(
        &mut self,
        ui: &mut Ui,
        input: &Input,
        is_cramped: bool,
        actions: &mut Vec<Action>,
    ) {
        if !self.is_open {
            return;
        }
        self.read_arrows(ui, input, actions);
        let screen = Screen::of(ui);
        let room = ui.available_size() - Vec2::X * 2.0 * f32::from(screen.margin());
        if room.x < LEAST_WIDTH {
            return;
        }
        match screen.is_phone() {
            true => self.show_on_a_phone(ui, input, room, is_cramped, actions),
            false => self.show_in_rows(ui, input, room, actions),
        }
    }

    /// All the tools at once, or one line of them that scrolls if the stage `is_cramped`. They take
    /// their room along the screen's long side, and the header tells how they are used.
    fn show_on_a_phone(
        &mut self,
        ui: &mut Ui,
        input: &Input,
        room: Vec2,
        is_cramped: bool,
        actions: &mut Vec<Action>,
    ) {
        let (screen, pitch) = (Screen::of(ui), PHONE_TILE + Vec2::splat(GAP));
        let (count, margin) = (tile_count(screen), screen.margin());
        let is_across = screen.shape == Shape::Upright;
        let fitting = ((room + Vec2::splat(GAP)) / pitch).floor().max(Vec2::ONE);
        let columns = match (is_across, is_cramped) {
            (true, true) => count,
            (true, false) => (count / (count / fitting.x).ceil()).ceil(),
            (false, true) => 1.0,
            (false, false) => (count / fitting.y).ceil().min(MOST_COLUMNS),
        };
        let mut size = PHONE_TILE;
        if is_across && !is_cramped {
            size.x = ((room.x + GAP) / columns - GAP).floor();
        }
        let (panel, thickness, right) = match is_across {
            true => (
                Panel::top("tools"),
                (count / columns).ceil() * pitch.y + GAP,
                margin,
            ),
            false => (
                Panel::left("tools"),
                columns * pitch.x - GAP + f32::from(margin),
                0,
            ),
        };
        let frame = Frame::NONE.inner_margin(Margin {
            left: margin,
            right,
            ..Margin::ZERO
        });
        let panel = panel.exact_size(thickness).resizable(false);
        panel
            .show_separator_line(false)
            .frame(frame)
            .show(ui, |ui| {
                widgets::strip(ui, "tools", is_across, |ui| {
                    self.show_grid(ui, input, columns, size, actions);
                });
            });
    }

    fn show_in_rows(&mut self, ui: &mut Ui, input: &Input, room: Vec2, actions: &mut Vec<Action>) {
        let screen = Screen::of(ui);
        let count = tile_count(screen);
        let rows_of =
            |tile: Vec2| (count / ((room.x + GAP) / (tile.x + GAP)).floor().max(1.0)).ceil();
        let has_names = rows_of(TILE) * TILE.y <= MOST_SHARE * room.y;
        let small = Vec2::splat(screen.target(SMALL_SIDE));
        let least = if has_names { TILE } else { small };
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
            self.show_grid(ui, input, columns, size, actions);
            if let Some(usage) = self.usage().filter(|_| has_names) {
                ui.add_space(GAP);
                let usage = RichText::new(screen.worded(usage)).small();
                ui.add(Label::new(usage.color(theme::MUTED)).truncate());
            }
        });
    }

    fn show_grid(
        &mut self,
        ui: &mut Ui,
        input: &Input,
        columns: f32,
        size: Vec2,
        actions: &mut Vec<Action>,
    ) {
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        ui.horizontal_wrapped(|ui| {
            ui.set_max_width(columns * (size.x + GAP));
            self.show_tiles(ui, input, size, actions);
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
        if Screen::of(ui).has_large_targets() {
            let tip = "While this is on, Select adds to the selection, as it does with Shift.";
            let multi = Tile::switch(Icon::Multi, "Multi", tip, self.extends);
            self.extends ^= multi.show(ui, size).clicked();
            let delete = Tile {
                icon: Icon::Delete,
                name: "Remove",
                tip: "Delete what is selected.",
                is_chosen: None,
                is_enabled: !workshop.selected.is_empty(),
            };
            actions.extend(
                delete
                    .show(ui, size)
                    .clicked()
                    .then(|| Build::Delete.into()),
            );
        } else {
            self.extends = false;
        }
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

fn tile_count(screen: Screen) -> f32 {
    let for_fingers = usize::from(screen.has_large_targets()) * FINGER_TILES;
    (TOOLS.len() + OTHER_TILES + for_fingers) as f32
}
