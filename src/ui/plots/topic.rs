//! What can be plotted, and how each of its series is read from a sample.

use std::sync::Arc;

use crate::fixture::Gauge;
use crate::session::{Sample, Tracked};
use crate::simulation::Energy;
use crate::ui::Input;
use crate::ui::instruments::Instruments;
use crate::units::{Quantity, Units};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Time,
    Stopwatch,
    Energy,
    Momentum,
    Temperature,
    Pressure,
    Area,
    Count,
    Centre,
    /// The histogram, which is of the present alone.
    Speeds,
    GaugeCounts,
    GaugeTemperatures,
    Position,
    Height,
    AlongRuler,
    Velocity,
    Speed,
    BallMomentum,
    BallEnergy,
}

/// What the topics are read from.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub input: &'a Input<'a>,
    pub instruments: &'a Instruments,
    pub units: Units,
}

/// Reads a value in pixels and ticks, if the sample has it.
pub type Read<'a> = Box<dyn Fn(&Sample) -> Option<f64> + 'a>;

/// Each topic with its title, its quantity and its tooltip, in the order of the menus.
#[rustfmt::skip]
const TOPICS: [(Topic, &str, Quantity, &str); 19] = [
    (Topic::Time,              "Time",                  Quantity::Time,     "Since the scene began"),
    (Topic::Stopwatch,         "Stopwatch time",        Quantity::Time,     "The stopwatch's reading, while it runs"),
    (Topic::Energy,            "Energy",                Quantity::Energy,   "Of all the balls: kinetic, spin and potential, and their total"),
    (Topic::Momentum,          "Momentum",              Quantity::Momentum, "Of all the balls"),
    (Topic::Temperature,       "Temperature, kT",       Quantity::Energy,   "The mean kinetic energy of a ball about the centre of mass"),
    (Topic::Pressure,          "Pressure",              Quantity::Pressure, "On the outer walls, as a running mean"),
    (Topic::Area,              "Area",                  Quantity::Area,     "Of the whole world"),
    (Topic::Count,             "Number of balls",       Quantity::Plain,    "In the whole world"),
    (Topic::Centre,            "Centre of mass",        Quantity::Length,   "From the top left corner"),
    (Topic::Speeds,            "Speeds",                Quantity::Plain,    "A histogram of speed × √mass, averaged over time, beside the theory"),
    (Topic::GaugeCounts,       "Balls in gauges",       Quantity::Plain,    "How many are in each gauge"),
    (Topic::GaugeTemperatures, "kT in gauges",          Quantity::Energy,   "The temperature in each gauge"),
    (Topic::Position,          "Ball's position",       Quantity::Length,   "Of the selected ball, from the top left corner"),
    (Topic::Height,            "Ball's height",         Quantity::Length,   "Of the selected ball's centre above the floor"),
    (Topic::AlongRuler,        "Ball along the ruler",  Quantity::Length,   "Where the selected ball is on the ruler's scale"),
    (Topic::Velocity,          "Ball's velocity",       Quantity::Speed,    "Of the selected ball"),
    (Topic::Speed,             "Ball's speed",          Quantity::Speed,    "Of the selected ball"),
    (Topic::BallMomentum,      "Ball's momentum",       Quantity::Momentum, "Of the selected ball"),
    (Topic::BallEnergy,        "Ball's energy",         Quantity::Energy,   "Of the selected ball: kinetic, spin and potential, and their total"),
];

impl Topic {
    pub fn all() -> impl Iterator<Item = Self> {
        TOPICS.into_iter().map(|(topic, ..)| topic)
    }

    pub fn title(self) -> &'static str {
        TOPICS[self as usize].1
    }

    pub fn quantity(self) -> Quantity {
        TOPICS[self as usize].2
    }

    pub fn tip(self) -> &'static str {
        TOPICS[self as usize].3
    }

    pub fn is_clock(self) -> bool {
        matches!(self, Self::Time | Self::Stopwatch)
    }

    /// What the user must do before there is anything to plot.
    pub fn lack(self, source: Source) -> Option<&'static str> {
        use Topic::*;
        let instruments = source.instruments;
        match self {
            Stopwatch if !instruments.stopwatch.is_used() => {
                Some("Start the stopwatch under Measure.")
            }
            GaugeCounts | GaugeTemperatures if source.gauges().is_empty() => {
                Some("This scene has no gauge. Build has a tool to draw one.")
            }
            Position | Height | AlongRuler | Velocity | Speed | BallMomentum | BallEnergy
                if source.selected().is_none() =>
            {
                Some("Click a ball to select it.")
            }
            AlongRuler if instruments.ruler.is_none() => Some("Switch on the ruler under Measure."),
            _ => None,
        }
    }

    /// Each series with its name, which is empty if it is the topic's only one.
    pub fn series(self, source: Source<'_>) -> Vec<(String, Read<'_>)> {
        let selected = source.selected();
        let ball = move |sample: &Sample| sample.ball.filter(|ball| Some(ball.id) == selected);
        let momentum = |Tracked { body, .. }| body.velocity.map(|part| body.mass * part);
        let (watch, ruler) = (&source.instruments.stopwatch, source.instruments.ruler);
        let floor = f64::from(source.input.frame.world[1]);
        match self {
            Self::Time => one(|it| Some(it.totals.tick as f64)),
            Self::Stopwatch => one(move |it| {
                let tick = it.totals.tick;
                let is_timed = watch.is_running(tick) || watch.is_running(tick.saturating_sub(1));
                is_timed.then(|| watch.reading(tick) as f64)
            }),
            Self::Energy => energies(|it| Some(it.totals.energy)),
            Self::Momentum => axes(|it| Some(it.totals.momentum)),
            Self::Temperature => one(|it| Some(it.totals.temperature)),
            Self::Pressure => one(|it| Some(it.steady_pressure?.mean)),
            Self::Area => one(|it| Some(it.totals.area)),
            Self::Count => one(|it| Some(it.totals.balls as f64)),
            Self::Centre => axes(|it| it.totals.centre_of_mass),
            Self::Speeds => Vec::new(),
            Self::GaugeCounts => gauges(source, |reading| reading.count as f64),
            Self::GaugeTemperatures => gauges(source, |reading| reading.temperature),
            Self::Position => axes(move |it| Some(ball(it)?.body.position)),
            Self::Height => one(move |it| Some(floor - ball(it)?.body.position[1])),
            Self::AlongRuler => one(move |it| Some(ruler?.along(ball(it)?.body.position))),
            Self::Velocity => axes(move |it| Some(ball(it)?.body.velocity)),
            Self::Speed => {
                one(move |it| ball(it).map(|it| it.body.velocity).map(|[x, y]| x.hypot(y)))
            }
            Self::BallMomentum => axes(move |it| ball(it).map(momentum)),
            Self::BallEnergy => energies(move |it| Some(ball(it)?.energy)),
        }
    }

    /// The name of one of its series, for where the topic is not named beside it.
    pub fn full_name(self, series: &str) -> String {
        match series {
            "" => self.title().to_owned(),
            _ => format!("{}: {series}", self.title()),
        }
    }
}

impl Source<'_> {
    fn selected(self) -> Option<usize> {
        (self.input.status.selection.as_ref()).map(|selection| selection.mark.id)
    }

    fn gauges(self) -> Arc<[Gauge]> {
        let latest = self.input.status.measurements.latest.as_ref();
        latest.map_or_else(Arc::default, |sample| sample.gauges.clone())
    }
}

fn one<'a>(read: impl Fn(&Sample) -> Option<f64> + 'a) -> Vec<(String, Read<'a>)> {
    vec![(String::new(), Box::new(read))]
}

fn axes<'a>(read: impl Fn(&Sample) -> Option<[f64; 2]> + Copy + 'a) -> Vec<(String, Read<'a>)> {
    let axis = |index: usize| Box::new(move |it: &Sample| Some(read(it)?[index])) as Read;
    vec![("x".into(), axis(0)), ("y (down)".into(), axis(1))]
}

fn energies<'a>(read: impl Fn(&Sample) -> Option<Energy> + Copy + 'a) -> Vec<(String, Read<'a>)> {
    let part = |pick: fn(Energy) -> f64| Box::new(move |it: &Sample| read(it).map(pick)) as Read;
    vec![
        ("total".into(), part(Energy::total)),
        ("kinetic".into(), part(|energy| energy.translation)),
        ("spin".into(), part(|energy| energy.spin)),
        ("potential".into(), part(|energy| energy.potential)),
    ]
}

fn gauges(source: Source<'_>, pick: fn(crate::frame::Reading) -> f64) -> Vec<(String, Read<'_>)> {
    let all = source.gauges();
    let series = all.iter().enumerate().map(|(index, gauge)| {
        let all = all.clone();
        // Nearly every sample shares this list, which saves searching for the gauge by its name.
        let read = move |it: &Sample| match Arc::ptr_eq(&it.gauges, &all) {
            true => it.totals.gauges.get(index).copied().map(pick),
            false => it.reading(&all[index]).map(pick),
        };
        (gauge.name.clone(), Box::new(read) as Read)
    });
    series.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_in_the_order_of_the_topics() {
        assert!((Topic::all().enumerate()).all(|(index, topic)| topic as usize == index));
    }
}
