//! The momentum and energy of two balls before and after they collide.

use egui::{Align, Layout, RichText, Ui, UiBuilder, vec2};

use crate::ball::Moving;
use crate::session::{Collision, Status};
use crate::ui::{Action, csv, theme, widgets};
use crate::units::{Quantity, Units};

const LINE_HEIGHT: f32 = 17.0;
const VALUE_WIDTH: f32 = 76.0;
/// The solvers work in `f32`, so a sum this much smaller than its parts is rounding.
const ROUNDING: f64 = 1e-6;

type Figure = (&'static str, Quantity, fn(&Moving) -> f64);

/// Those that add up over the two balls. The energy includes that of spin.
#[rustfmt::skip]
const SUMS: [Figure; 4] = [
    ("Momentum x",  Quantity::Momentum, |it| it.momentum()[0]),
    ("Momentum y",  Quantity::Momentum, |it| it.momentum()[1]),
    ("Energy",      Quantity::Energy,   |it| it.kinetic()),
    ("Spin energy", Quantity::Energy,   |it| it.spin_energy()),
];
#[rustfmt::skip]
const OF_EACH: [Figure; 5] = [
    ("Mass",       Quantity::Mass,   |it| it.mass),
    ("Radius",     Quantity::Length, |it| it.radius),
    ("Velocity x", Quantity::Speed,  |it| it.velocity[0]),
    ("Velocity y", Quantity::Speed,  |it| it.velocity[1]),
    ("Spin",       Quantity::Spin,   |it| it.spin),
];

pub fn show(
    ui: &mut Ui,
    collision: &Collision,
    status: &Status,
    units: Units,
    actions: &mut Vec<Action>,
) {
    let when = format!("at {}", widgets::time(units, collision.tick));
    widgets::captioned_section(ui, "Last collision", &when);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let heads = ["before", "after"].map(|it| RichText::new(it).small().color(theme::MUTED));
        line(ui, RichText::new(""), heads);
        let has_spin =
            (collision.balls.iter()).any(|it| it.before.spin != 0.0 || it.after.spin != 0.0);
        for figure in &SUMS[..if has_spin { 4 } else { 3 }] {
            show_sum(ui, collision, figure, units);
        }
        if collision.impacts > 1 {
            let count = collision.impacts;
            widgets::note(ui, format!("The last of its {count} impacts in that tick."));
        }
    });
    let tip = "Both balls before and after, for a spreadsheet";
    if widgets::wide(ui, "Save the collision as CSV", tip) {
        actions.push(save(collision, status, units));
    }
}

fn show_sum(ui: &mut Ui, collision: &Collision, &(name, quantity, read): &Figure, units: Units) {
    widgets::note(ui, widgets::titled(units, quantity, name));
    let [a, b] = (collision.balls).map(|ball| [read(&ball.before), read(&ball.after)]);
    let largest = a
        .iter()
        .chain(&b)
        .fold(0.0, |most: f64, it| most.max(it.abs()));
    let text = |value: f64| {
        let value = if value.abs() < ROUNDING * largest {
            0.0
        } else {
            value
        };
        RichText::new(widgets::number(value * units.factor(quantity)))
    };
    for (ball, values) in collision.balls.iter().zip([a, b]) {
        let name = RichText::new(format!("   ball {}", ball.id));
        line(ui, name.color(theme::MUTED), values.map(text));
    }
    let rule = ui.cursor().top();
    (ui.painter()).hline(ui.max_rect().x_range(), rule, (1.0, theme::RULE));
    let totals = [a[0] + b[0], a[1] + b[1]].map(|total| text(total).color(theme::ACCENT));
    line(ui, RichText::new("   total").color(theme::ACCENT), totals);
    ui.add_space(4.0);
}

fn line(ui: &mut Ui, name: RichText, [before, after]: [RichText; 2]) {
    let (_, place) = ui.allocate_space(vec2(ui.available_width(), LINE_HEIGHT));
    let (left, right) = (Layout::left_to_right, Layout::right_to_left);
    for (text, layout, inset) in [
        (name, left(Align::Center), 0.0),
        (before, right(Align::Center), VALUE_WIDTH),
        (after, right(Align::Center), 0.0),
    ] {
        let cell = UiBuilder::new().max_rect(place.with_max_x(place.right() - inset));
        ui.new_child(cell.layout(layout)).label(text);
    }
}

/// A row for each ball and one for their total, before and then after.
fn save(collision: &Collision, status: &Status, units: Units) -> Action {
    let figures = || OF_EACH.iter().chain(&SUMS);
    let mut headings = vec![
        csv::heading(units, Quantity::Time, "Time"),
        "Moment".into(),
        "Ball".into(),
    ];
    headings.extend(figures().map(|&(name, quantity, _)| csv::heading(units, quantity, name)));

    let value = |&(_, quantity, read): &Figure, it: &Moving| read(it) * units.factor(quantity);
    let time = csv::cell(Some(collision.tick as f64 * units.factor(Quantity::Time)));
    let mut rows = Vec::new();
    for (moment, [a, b]) in [
        ("before", collision.balls.map(|ball| ball.before)),
        ("after", collision.balls.map(|ball| ball.after)),
    ] {
        let mut add = |ball: String, values: Vec<Option<f64>>| {
            let names = [time.clone(), moment.to_owned(), ball];
            rows.push(Vec::from_iter(
                names.into_iter().chain(values.into_iter().map(csv::cell)),
            ));
        };
        for (ball, moving) in collision.balls.iter().zip([a, b]) {
            let values = figures().map(|figure| Some(value(figure, &moving)));
            add(ball.id.to_string(), values.collect());
        }
        let totals = SUMS.iter().map(|it| Some(value(it, &a) + value(it, &b)));
        add(
            "total".into(),
            OF_EACH.iter().map(|_| None).chain(totals).collect(),
        );
    }
    csv::save(status, "collision", &headings, rows.into_iter())
}
