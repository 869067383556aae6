//! The rows of `trace --totals`.

use std::fmt::{self, Display, Formatter};
use std::io::Write;

use anyhow::Result;

use super::write_shortest;
use crate::fixture::Gauge;
use crate::output::table;
use crate::simulation::Totals;

const COLUMNS: [&str; 10] = [
    "tick",
    "seconds",
    "balls",
    "drained",
    "kinetic",
    "potential",
    "px",
    "py",
    "temperature",
    "pressure",
];

pub fn write_header(out: &mut impl Write, gauges: &[Gauge]) -> Result<()> {
    let names = gauges.iter().map(|gauge| gauge.name.as_str());
    let mut line = csv::Writer::from_writer(Vec::new());
    line.write_record(table::header(&COLUMNS, names))?;
    Ok(out.write_all(&line.into_inner()?)?)
}

pub struct Row(pub Totals);

impl Display for Row {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(totals) = self;
        write!(f, "{},", totals.tick)?;
        write_shortest(f, totals.seconds)?;
        write!(f, ",{},{}", totals.balls, totals.drained)?;
        let (energy, [px, py]) = (totals.energy, totals.momentum);
        // No time has passed at tick 0, so nothing has pushed the walls.
        let pressure = totals.pressure.map_or(0.0, |pressure| pressure.mean);
        let (kinetic, temperature) = (energy.kinetic(), totals.temperature);
        for number in [kinetic, energy.potential, px, py, temperature, pressure] {
            f.write_str(",")?;
            write_shortest(f, number)?;
        }
        (totals.gauges.iter()).try_for_each(|reading| write!(f, ",{}", reading.count))
    }
}
