//! Numbers as they are read. Values come in pixels and ticks, and leave in the units on show.

use crate::units::{Quantity, System, Units};

/// `1234567` as `1,234,567`.
pub fn grouped(number: usize) -> String {
    indicatif::HumanCount(number as u64).to_string()
}

/// To four significant digits, without trailing zeros.
pub fn number(value: f64) -> String {
    significant(value, 4)
}

/// To five, for readings that are compared with each other.
pub fn fine_number(value: f64) -> String {
    significant(value, 5)
}

fn significant(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    match rounded.abs() {
        0.0 => "0".to_owned(),
        1e-4..1e7 => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}

/// As `3.2 m/s`.
pub fn amount(units: Units, quantity: Quantity, value: f64) -> String {
    with_unit(units, quantity, number(value * units.factor(quantity)))
}

/// As `Speed, m/s`.
pub fn titled(units: Units, quantity: Quantity, name: &str) -> String {
    match units.symbol(quantity) {
        "" => name.to_owned(),
        symbol => format!("{name}, {symbol}"),
    }
}

pub fn position(units: Units, position: [f64; 2]) -> String {
    pair(units, Quantity::Length, position, 2)
}

pub fn velocity(units: Units, velocity: [f64; 2]) -> String {
    pair(units, Quantity::Speed, velocity, 3)
}

/// With enough decimals to tell one tick from the next.
pub fn time(units: Units, ticks: u64) -> String {
    match (units.system, ticks) {
        (System::Pixels, 1) => "1 tick".to_owned(),
        (System::Pixels, _) => format!("{} ticks", grouped(ticks as usize)),
        (System::Metric, _) => {
            let decimals = units.ticks_per_s.log10().ceil().clamp(2.0, 9.0) as usize;
            format!("{:.decimals$} s", ticks as f64 / units.ticks_per_s)
        }
    }
}

/// As fine as `decimals` would be in pixels and ticks. Fixed decimals hold a changing number still.
fn pair(units: Units, quantity: Quantity, pair: [f64; 2], decimals: u8) -> String {
    let factor = units.factor(quantity);
    let decimals = (f64::from(decimals) - factor.log10().round()).clamp(0.0, 9.0) as usize;
    let [x, y] = pair.map(|value| value * factor);
    with_unit(units, quantity, format!("({x:.decimals$}, {y:.decimals$})"))
}

fn with_unit(units: Units, quantity: Quantity, number: String) -> String {
    let symbol = units.symbol(quantity);
    match symbol.starts_with(char::is_alphabetic) {
        true => format!("{number} {symbol}"),
        false => number + symbol,
    }
}
