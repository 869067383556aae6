//! Plots, the collision's table, and what they give a spreadsheet.

use super::instruments::pair_at;
use super::*;

/// A saved CSV file.
struct Table {
    headings: Vec<String>,
    rows: Vec<::csv::StringRecord>,
}

impl Table {
    /// Its cells that are not empty.
    fn column(&self, heading: &str) -> Vec<f64> {
        let index = self.headings.iter().position(|it| it == heading);
        let index = index.unwrap_or_else(|| panic!("no {heading} in {:?}", self.headings));
        let cells = self
            .rows
            .iter()
            .map(|row| &row[index])
            .filter(|cell| !cell.is_empty());
        cells.map(|cell| cell.parse().unwrap()).collect()
    }
}

impl Window {
    fn save_csv(&mut self, button: &str) -> Table {
        self.click(button);
        let request = self.take_requests().pop().unwrap();
        let (name, text) = request.split_once(", text: ").unwrap();
        assert!(name.ends_with(".csv\""), "{name}");
        // `Debug` and JSON quote such text alike.
        let text: String = serde_json::from_str(text.trim_end_matches(" }")).unwrap();
        let mut reader = ::csv::Reader::from_reader(text.as_bytes());
        Table {
            headings: reader.headers().unwrap().iter().map(String::from).collect(),
            rows: reader.records().map(Result::unwrap).collect(),
        }
    }

    fn pick(&mut self, menu: &str, entry: &str) {
        self.click(menu);
        self.click(entry);
    }
}

/// The solvers work in `f32`, whose seven digits a few dozen operations wear down to five.
fn assert_close(found: f64, expected: f64) {
    assert!(
        (found - expected).abs() < 1e-5 * expected.abs().max(1.0),
        "{found} is not {expected}"
    );
}

#[test]
fn momentum_and_energy_of_an_elastic_collision_add_up_from_the_csv_alone() {
    let mut window = Window::new(Driver::parse(
        "world = [760, 460]\ngravity = 0.05\n\
         [[ball]]\nposition = [100, 100]\nvelocity = [6, 1]\nmass = 1.3\nradius = 20\n\
         [[ball]]\nposition = [250, 135]\nvelocity = [-2, 0]\nmass = 3.1\nradius = 15",
    ));
    for label in ["Workbench", "metres", "Inspect", "Next"] {
        window.click(label);
    }
    window.run(25);
    let table = window.save_csv("Save the collision as CSV");
    let [mass, vx, vy] =
        ["Mass (kg)", "Velocity x (m/s)", "Velocity y (m/s)"].map(|it| table.column(it));
    assert!(
        (vx[0] - vx[2]).abs() > 1.0 && (vy[0] - vy[2]).abs() > 1.0,
        "it is oblique"
    );
    let momentum = |velocity: &[f64]| [0, 1, 2, 3].map(|it| mass[it] * velocity[it]);
    let energy = [0, 1, 2, 3].map(|it| 0.5 * mass[it] * (vx[it].powi(2) + vy[it].powi(2)));
    for (heading, [a, b, c, d]) in [
        ("Momentum x (kg*m/s)", momentum(&vx)),
        ("Momentum y (kg*m/s)", momentum(&vy)),
        ("Energy (J)", energy),
    ] {
        assert_close(c + d, a + b);
        let cells = table.column(heading);
        assert_eq!(cells.len(), 6);
        for (found, expected) in cells.into_iter().zip([a, b, a + b, c, d, c + d]) {
            assert_close(found, expected);
        }
    }
}

#[test]
fn the_inspector_tables_a_collision() {
    let mut window = pair_at("Inspect", "restitution = 0.5");
    window.click("Next");
    window.run(48);
    let [table, tick] =
        ["LAST COLLISION", "Position before"].map(|it| window.0.get_by_label(it).rect());
    assert!(table.top() < tick.top());
    window.run(12);
    // They close 380 px at 8 a tick. Half the speed is left, so a quarter of the 4.5 J and 1.5 J.
    window.assert_shows(&[
        "at 0.96 s",
        "Momentum x, kg·m/s",
        "Energy, J",
        "-1.5",
        "1.125",
        "0.375",
    ]);
    window.assert_usable();
}

#[test]
fn a_falling_balls_energy_is_split_and_adds_up() {
    let mut window = pair_at("Plots", "gravity = 0.1");
    window.run(20);
    let table = window.save_csv("Energy as CSV");
    let times = table.column("Time (s)");
    assert_eq!(times.len(), 21);
    let [total, kinetic, spin, potential] = ["total", "kinetic", "spin", "potential"]
        .map(|it| table.column(&format!("Energy: {it} (J)")));
    // 4 kg start 2.5 m up with 6 J, under 2.5 m/s².
    for (row, time) in times.into_iter().enumerate() {
        assert_close(time, 0.02 * row as f64);
        assert_close(kinetic[row], 6.0 + 2.0 * (2.5 * time).powi(2));
        assert_close(total[row], 31.0);
        assert_close(kinetic[row] + spin[row] + potential[row], 31.0);
    }
}

#[test]
fn a_balls_speed_is_plotted_against_its_height() {
    let mut window = pair_at("Plots", "gravity = 0.1");
    window.pick("Add a plot", "Ball's speed");
    assert!(window.shows("Click a ball"));
    window.click_world([100.0, 200.0]);
    window.pick("Ball's speed against", "Ball's height");
    window.run(20);
    let table = window.save_csv("Ball's speed as CSV");
    assert_eq!(
        table.headings,
        ["Time (s)", "Ball's height (m)", "Ball's speed (m/s)"]
    );
    let [heights, speeds] = [1, 2].map(|index| table.column(&table.headings[index]));
    assert_eq!(heights.len(), 21);
    for (height, speed) in heights.into_iter().zip(speeds) {
        assert_close(speed * speed, 9.0 + 2.0 * 2.5 * (2.6 - height));
    }
}

#[test]
fn the_ruler_and_the_stopwatch_give_a_distance_against_a_time() {
    let mut window = pair_at("Measure", "");
    window.click_world([100.0, 200.0]);
    window.run(20);
    window.click("Ruler");
    window.click("Start timing");
    // Measuring goes on under a tab that shows none of it.
    window.click("Physics");
    window.run(5);
    window.click("Plots");
    window.pick("Plot of Energy", "Ball along the ruler");
    window.pick("Ball along the ruler against", "Stopwatch time");
    let table = window.save_csv("Ball along the ruler as CSV");
    let [times, places] = [1, 2].map(|index| table.column(&table.headings[index]));
    assert_eq!(times.len(), 6);
    // The ruler begins at 1.9 m, and the ball is at 2.2 m when the watch starts.
    for (time, place) in times.into_iter().zip(places) {
        assert_close(place, 0.3 + 3.0 * time);
    }
}

#[test]
fn gauges_get_a_plot_and_their_names_stay_text() {
    let gauge = "[[gauge]]\nname = '=1+1, \"x\"'\nrect = [0, 0, 120, 460]";
    let mut window = pair_at("Plots", gauge);
    window.run(5);
    let table = window.save_csv("Balls in gauges as CSV");
    assert_eq!(
        table.column("Balls in gauges: =1+1, \"x\""),
        [1.0, 1.0, 1.0, 1.0, 0.0, 0.0]
    );
}

#[test]
fn the_histogram_is_a_density_beside_the_theory() {
    let table = pair_at("Plots", "").save_csv("Speeds as CSV");
    for heading in ["measured", "Maxwell-Boltzmann"] {
        // The midpoint rule over 24 bins of an eighth is off by h²/12, which is 0.0013.
        let area = table.column(heading).iter().sum::<f64>() / 8.0;
        assert!((area - 1.0).abs() < 0.002, "{heading}: {area}");
    }
}

#[test]
fn the_span_and_the_legend_choose_what_is_saved() {
    let mut window = pair_at("Plots", "");
    window.run(520);
    window.click("10 s");
    window.click("spin 0 J");
    let table = window.save_csv("Energy as CSV");
    assert_eq!((table.headings.len(), table.rows.len()), (4, 501));
    window.click("Remove Energy");
    assert!(!window.shows("Energy as CSV") && window.shows("Momentum as CSV"));
}

#[test]
fn a_large_plot_covers_nothing_and_reads_out_under_the_pointer() {
    let mut window = pair_at("Plots", "");
    window.click("Enlarge Energy");
    window.run(20);
    let [top, foot] =
        ["Energy as CSV", "Energy against"].map(|it| window.0.get_by_label(it).rect());
    assert!(window.stage().bottom() <= top.top() && window.stage().height() > 150.0);
    window
        .0
        .hover_at(egui::pos2(top.right(), top.bottom().midpoint(foot.top())));
    window.settle();
    // The button is 93% of the way along the chart, and a tick is 5%.
    assert!(window.shows("Time = 0.38 s") && window.shows("kinetic = 6 J"));
    window.click("Shrink Energy");
    assert!(window.shows("Enlarge Energy"));
}

#[test]
fn a_plot_is_chosen_by_keyboard_and_esc_closes_only_its_menu() {
    let mut window = pair_at("Plots", "");
    window.focus("Plot of Energy");
    for key in [Key::Enter, Key::Escape] {
        window.press(key);
    }
    assert!(!window.shows("Ball's height") && window.shows("Plot of Energy"));
    window.focus("Plot of Energy");
    window.press(Key::Enter);
    window.focus("Pressure");
    window.press(Key::Enter);
    assert!(window.0.get_by_label("Plot of Pressure").is_focused());
}
