//! Drawing a sheet: its axes, its series, and the values under the pointer.

use egui::{FontId, PopupAnchor, Pos2, RectAlign, Response, RichText, Stroke, Tooltip, Ui};
use egui_plot::{AxisHints, Bar, BarChart, GridInput, GridMark, Line, PlotResponse};

use super::sheet::{Column, Point, Sheet};
use crate::ui::screen::Screen;
use crate::ui::theme;
use crate::ui::touch::{Pointer, TAP_SLACK};
use crate::ui::widgets::{self, Figure};

/// These are in points: between the numbers of each axis, and between the signs on a line.
const NUMBER_GAPS: [f32; 2] = [64.0, 30.0];
const SIGN_GAP: f32 = 70.0;
const AXIS_FONT: f32 = 11.5;
/// The readout has a line for each series, and must fit the window.
const MOST_READ_OUT: usize = 10;

type Drawn<'a> = (&'a Column<'a>, Vec<Vec<Point>>);

pub fn show(ui: &mut Ui, sheet: &Sheet, height: f32) {
    let width = ui.available_width();
    let place = egui::Rect::from_min_size(ui.cursor().min, egui::vec2(width, height));
    if !ui.is_rect_visible(place) {
        ui.allocate_space(place.size());
        return;
    }
    let most = 4 * width as usize;
    let drawn = Vec::from_iter(sheet.shown().map(|it| (it, sheet.stretches(it, most))));
    let unit = match (
        sheet.against,
        sheet.source.units.symbol(sheet.topic.quantity()),
    ) {
        (None, _) => "density",
        (_, "") => "balls",
        // One letter on its side is hard to read.
        (_, "J") => "joules",
        (_, "m") => "metres",
        (_, symbol) => symbol,
    };
    let unit = RichText::new(unit).size(AXIS_FONT).color(theme::MUTED);
    // With zero in view, rounding in a steady value is not blown up into a wild curve.
    let mut plot = widgets::plot("chart")
        .height(height)
        .show_axes(true)
        .show_grid(true)
        .grid_color(theme::RULE)
        .grid_spacing(1.0..=2.0)
        .x_grid_spacer(move |grid| marks(grid, (width - 60.0) / NUMBER_GAPS[0]))
        .y_grid_spacer(move |grid| marks(grid, (height - 16.0) / NUMBER_GAPS[1]))
        .custom_x_axes(vec![axis(AxisHints::new_x())])
        .custom_y_axes(vec![
            axis(AxisHints::new_y()).label(unit).min_thickness(52.0),
        ])
        .set_margin_fraction([0.02, 0.08].into())
        .include_y(0.0);
    let first = drawn
        .iter()
        .find_map(|(_, stretches)| stretches.first()?.first());
    plot = match (sheet.against.is_some_and(|it| it.is_clock()), first) {
        (true, Some((_, [start, _]))) => {
            let least = 10.0 * sheet.source.units.factor(sheet.x.quantity);
            plot.include_x(start + least)
        }
        _ => plot.include_x(0.0),
    };
    let plot = plot.show(ui, |plot| {
        for (index, (series, stretches)) in drawn.iter().enumerate() {
            for stretch in stretches {
                let points = Vec::from_iter(stretch.iter().map(|point| point.1));
                match series.sign.0 {
                    Figure::TallBar => plot.bar_chart(bars(&points, series)),
                    // The first is wider, so that it still shows under one that equals it.
                    _ => plot.line(
                        (Line::new("", points).color(series.sign.1))
                            .allow_band(false)
                            .width(if index == 0 && drawn.len() > 2 {
                                3.0
                            } else {
                                1.5
                            }),
                    ),
                }
            }
        }
    });
    if sheet.against.is_some() {
        paint_signs(ui, &plot, &drawn);
    }
    if let Some(row) = row_under_pointer(&plot, sheet, &drawn) {
        read_out(ui, &plot, sheet, row);
    }
}

fn axis(hints: AxisHints<'_>) -> AxisHints<'_> {
    hints
        .formatter(|mark, _| axis_number(mark))
        .label_spacing(1.0..=2.0)
        .tick_label_font(FontId::proportional(AXIS_FONT))
        .tick_label_color(theme::MUTED)
}

/// About `count` round numbers: multiples of 1, 2 or 5 times a power of ten.
fn marks(GridInput { bounds, .. }: GridInput, count: f32) -> Vec<GridMark> {
    let rough = (bounds.1 - bounds.0) / f64::from(count.max(2.0));
    let power = 10f64.powf(rough.log10().floor());
    let steps = [1.0, 2.0, 5.0, 10.0].map(|multiple| multiple * power);
    let Some(step_size) = (steps.into_iter()).find(|&step| step.is_normal() && step >= 0.7 * rough)
    else {
        return Vec::new();
    };
    let multiples = (bounds.0 / step_size).ceil() as i64..=(bounds.1 / step_size).floor() as i64;
    let mark = |multiple| GridMark {
        value: multiple as f64 * step_size,
        step_size,
    };
    multiples.map(mark).collect()
}

fn axis_number(GridMark { value, step_size }: GridMark) -> String {
    if value == 0.0 {
        return "0".to_owned();
    }
    if (0.999e-3..1e5).contains(&step_size) {
        let decimals = (-(1.001 * step_size).log10().floor()).max(0.0) as usize;
        return format!("{value:.decimals$}");
    }
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    format!("{rounded:e}")
}

fn bars(points: &[[f64; 2]], series: &Column) -> BarChart {
    // The first bin begins at zero.
    let width = 1.6 * points[0][0];
    let bar =
        |&[x, y]: &[f64; 2]| (Bar::new(x, y).width(width).fill(series.sign.1)).stroke(Stroke::NONE);
    BarChart::new("", points.iter().map(bar).collect()).allow_hover(false)
}

fn on_screen(plot: &PlotResponse<()>, point: [f64; 2]) -> Pos2 {
    plot.transform.position_from_point(&point.into())
}

/// Each series has its signs at other rows, so that lines which coincide show all of them.
fn paint_signs(ui: &Ui, plot: &PlotResponse<()>, drawn: &[Drawn]) {
    let painter = ui.painter_at(plot.response.rect);
    let count = (plot.response.rect.width() / SIGN_GAP).max(1.0) as usize;
    for (index, (series, stretches)) in drawn.iter().enumerate() {
        let points = Vec::from_iter(stretches.iter().flatten());
        let offset = (index as f32 + 0.5) / drawn.len() as f32;
        for sign in 0..count {
            let share = (sign as f32 + offset) / count as f32;
            if let Some(point) = points.get((share * points.len() as f32) as usize) {
                let at = on_screen(plot, point.1);
                painter.circle_filled(at, 5.0, theme::WELL);
                series.sign.paint(&painter, at);
            }
        }
    }
}

/// Where x only rises, the pointer's height does not matter.
fn row_under_pointer(plot: &PlotResponse<()>, sheet: &Sheet, drawn: &[Drawn]) -> Option<usize> {
    let pointer = plot
        .response
        .hover_pos()
        .or_else(|| finger_on(&plot.response))?;
    let nearest = |distances: &mut dyn Iterator<Item = (usize, f32)>| {
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    };
    if sheet.against.is_none_or(|topic| topic.is_clock()) {
        let distance = |row| {
            sheet.shown().find_map(|series| series.value(row))?;
            let x = plot.transform.position_from_point_x(sheet.x.value(row)?);
            Some((row, (x - pointer.x).abs()))
        };
        return nearest(&mut sheet.rows.clone().filter_map(distance));
    }
    let points = drawn.iter().flat_map(|(_, stretches)| stretches).flatten();
    nearest(&mut points.map(|&(row, at)| (row, on_screen(plot, at).distance(pointer))))
}

/// A finger that rests on the chart or slides along it, and is not scrolling the panel.
fn finger_on(chart: &Response) -> Option<Pos2> {
    let is_on = Screen::of(&chart.ctx).pointer == Pointer::Finger && chart.contains_pointer();
    let pointer = chart
        .ctx
        .input(|input| input.pointer.press_origin().zip(input.pointer.latest_pos()));
    let (from, at) = pointer.filter(|_| is_on)?;
    let moved = (at - from).abs();
    (moved.y < TAP_SLACK.max(moved.x)).then_some(at)
}

fn read_out(ui: &Ui, plot: &PlotResponse<()>, sheet: &Sheet, row: usize) {
    let Some(x) = sheet.x.value(row) else {
        return;
    };
    let values = Vec::from_iter((sheet.shown()).filter_map(|it| Some((it, it.value(row)?))));
    let painter = ui.painter_at(plot.response.rect);
    let across = plot.transform.position_from_point_x(x);
    painter.vline(across, plot.response.rect.y_range(), (1.0, theme::MUTED));
    for &(_, y) in &values {
        painter.circle_stroke(on_screen(plot, [x, y]), 4.0, (1.5, theme::TEXT));
    }
    let text = |name: &str, column: &Column, value: f64| {
        let unit = sheet.source.units.symbol(column.quantity);
        format!("{name} = {} {unit}", widgets::fine_number(value))
    };
    let (ctx, id) = (ui.ctx().clone(), plot.response.id);
    let mut tooltip = Tooltip::always_open(ctx, ui.layer_id(), id, PopupAnchor::Pointer).gap(14.0);
    if Screen::of(ui).pointer == Pointer::Finger {
        // The hand hides what is under the finger.
        tooltip.popup = tooltip.popup.align(RectAlign::TOP).gap(theme::FINGER);
    }
    tooltip.show(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.label(text(&sheet.x.full_name, &sheet.x, x));
        for &(series, y) in values.iter().take(MOST_READ_OUT) {
            let name = if series.name.is_empty() {
                &series.full_name
            } else {
                &series.name
            };
            ui.label(text(name, series, y));
        }
        if values.len() > MOST_READ_OUT {
            widgets::note(ui, "Hide some series to read the others.");
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_has_round_numbers_that_differ() {
        for (bounds, expected) in [
            ((-0.05, 0.75), ["0", "0.2", "0.4", "0.6"].as_slice()),
            ((35_988.0, 36_008.0), &["35990", "35995", "36000", "36005"]),
            ((0.0, 1.6e7), &["0", "5e6", "1e7", "1.5e7"]),
            ((3.0, 3.0), &[]),
        ] {
            let grid = GridInput {
                bounds,
                base_step_size: 0.0,
            };
            let numbers = Vec::from_iter(marks(grid, 4.0).into_iter().map(axis_number));
            assert_eq!(numbers, expected);
        }
    }
}
