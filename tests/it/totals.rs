//! `trace --totals`, read as a pupil's spreadsheet would read it.

use std::collections::HashMap;
use std::f64::consts::PI;

use crate::program::{SceneFile, output, refusal};

const HEADER: &str = "tick,seconds,balls,drained,kinetic,potential,px,py,temperature,pressure";

/// The numbers of each row, by column. `options` are separated by spaces.
fn table(scene: &str, options: &str) -> Vec<HashMap<String, f64>> {
    let arguments = Vec::from_iter(["trace", scene].into_iter().chain(options.split(' ')));
    let text = output(&arguments);
    let numbers = |row: HashMap<String, String>| {
        let cells = row.into_iter();
        (cells.filter_map(|(column, cell)| Some((column, cell.parse().ok()?)))).collect()
    };
    let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize();
    rows.map(|row| numbers(row.unwrap())).collect()
}

/// Henderson's equation gives PA/NkT = 2.063 at 30% cover. The first span is left for mixing.
fn assert_gas_follows_theory(options: &str) {
    let rows = table("gas", &format!("--totals {options}"));
    let area = rows[0]["balls"] * PI / 0.3;
    let ratios =
        (rows[2..].iter()).map(|row| row["pressure"] * area / (row["balls"] * row["temperature"]));
    let ratio = ratios.sum::<f64>() / (rows.len() - 2) as f64;
    assert!((ratio / 2.063 - 1.0).abs() < 0.03, "{ratio}");
}

#[test]
fn a_gas_has_the_pressure_of_hard_discs() {
    assert_gas_follows_theory("--ticks 2000 --every 200");
}

#[test]
fn a_gas_has_the_pressure_of_hard_discs_on_the_gpu() {
    assert_gas_follows_theory("--balls 4000 --ticks 900 --every 100 --physics gpu");
}

#[test]
fn an_elastic_collision_adds_up_from_either_table() {
    let scene = SceneFile::new(
        "world = [600, 400]
        [[ball]]\nposition = [200, 200]\nvelocity = [4, 0]\nmass = 2
        [[ball]]\nposition = [260, 215]\nvelocity = [-1, 0]\nmass = 5",
    );
    let balls = table(scene.path(), "--ticks 20 --with mass");
    let totals = table(scene.path(), "--ticks 20 --totals");
    assert_eq!((balls.len(), totals.len()), (42, 21));
    assert!(balls[41]["vy"] > 0.5, "they did not meet");
    for (pair, totals) in balls.chunks(2).zip(totals) {
        let mut sums = [0.0; 3];
        for ball in pair {
            let [mass, vx, vy] = ["mass", "vx", "vy"].map(|column| ball[column]);
            let own = [mass * vx, mass * vy, 0.5 * mass * (vx * vx + vy * vy)];
            sums = [0, 1, 2].map(|at| sums[at] + own[at]);
        }
        for found in [sums, ["px", "py", "kinetic"].map(|column| totals[column])] {
            let mut errors = found.iter().zip([3.0, 0.0, 18.5]).map(|(a, b)| a - b);
            // The velocities are `f32`.
            assert!(errors.all(|error| error.abs() < 1e-5), "{found:?}");
        }
    }
}

#[test]
fn rows_count_the_drained_balls_and_those_in_each_gauge() {
    // Ball n enters at x = 10 in tick 2n + 1, moves 5 px a tick, and is drained in tick 2n + 20.
    let scene = SceneFile::new(
        "world = [200, 100]\ntick_ms = 20
        [[source]]\nposition = [10, 50]\nvelocity = [5, 0]\nrate = 0.5\nradius = 2
        [[drain]]\nrect = [102, 0, 200, 100]
        [[gauge]]\nname = 'near'\nrect = [0, 0, 42, 100]
        [[gauge]]\nname = 'far'\nrect = [42, 0, 200, 100]",
    );
    for physics in ["cpu", "gpu"] {
        let options = format!("--ticks 35 --every 30 --totals --physics {physics}");
        let columns = ["tick", "seconds", "balls", "drained", "near", "far"];
        let rows = table(scene.path(), &options);
        let rows = Vec::from_iter(rows.iter().map(|row| columns.map(|column| row[column])));
        let later = [
            [30.0, 0.6, 9.0, 6.0, 3.0, 6.0],
            [35.0, 0.7, 10.0, 8.0, 4.0, 6.0],
        ];
        assert_eq!(rows, [[0.0; 6], later[0], later[1]], "{physics}");
    }
}

#[test]
fn the_names_of_gauges_stay_text_and_apart_from_the_other_columns() {
    let gauges = ["=1+1", "a, \"b\"", "balls"]
        .map(|name| format!("[[gauge]]\nname = '{name}'\nrect = [0, 0, 9, 9]\n"));
    let scene = SceneFile::new(format!("world = [100, 100]\n{}", gauges.concat()));
    let expected = format!(
        "{HEADER},'=1+1,\"a, \"\"b\"\"\",balls (2)\n0{}\n",
        ",0".repeat(12)
    );
    assert_eq!(
        output(&["trace", scene.path(), "--ticks", "0", "--totals"]),
        expected
    );
}

#[test]
fn columns_of_single_balls_are_refused() {
    let message = refusal(&["trace", "lab", "--ticks", "1", "--totals", "--with", "mass"]);
    assert!(message.contains("--with") && message.contains("--totals"));
}
