//! The result of a measured comparison.

use egui::{Align, Context, Grid, Layout, RichText, ScrollArea, Ui};

use super::{theme, widgets};
use crate::pacing::Comparison;

/// Returns whether it stays open.
pub fn show(ctx: &Context, comparison: &Comparison) -> bool {
    super::dialog(ctx, "Pacing, as measured", 720.0, |ui| {
        widgets::note(ui, comparison.headline());
        ScrollArea::horizontal().show(ui, |ui| show_table(ui, comparison));
        widgets::note(ui, comparison.footnote());
        ui.separator();
        ui.spacing_mut().item_spacing.y = 3.0;
        for line in &comparison.verdict {
            ui.label(line);
        }
        ui.separator();
        widgets::note(
            ui,
            "On the desktop, the command ballpit compare measures for longer, and can write a report.",
        );
    })
}

fn show_table(ui: &mut Ui, comparison: &Comparison) {
    let row = |ui: &mut Ui, cells: &mut dyn Iterator<Item = RichText>| {
        for (column, cell) in cells.enumerate() {
            let layout = match column {
                0 | 1 => Layout::left_to_right(Align::Center),
                _ => Layout::right_to_left(Align::Center),
            };
            ui.with_layout(layout, |ui| ui.label(cell));
        }
        ui.end_row();
    };
    let grid = Grid::new("comparison")
        .min_row_height(20.0)
        .spacing([11.0, 2.0]);
    grid.striped(true).show(ui, |ui| {
        let title = |title| RichText::new(title).small().color(theme::MUTED);
        row(ui, &mut comparison.head().into_iter().map(title));
        for cells in comparison.rows() {
            row(ui, &mut cells.into_iter().map(RichText::new));
        }
    });
}
