//! Showing pixels and ticks as metres and seconds. Nothing is computed or stored in these units.

use serde::{Deserialize, Serialize};

/// What a number measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// A count, a share or a coefficient.
    Plain,
    Length,
    Time,
    Speed,
    Acceleration,
    Mass,
    Momentum,
    /// Also a temperature, which is given as kT.
    Energy,
    /// In two dimensions, a force for each length of wall.
    Pressure,
    Area,
    Angle,
    Spin,
    /// Balls in a time.
    Rate,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum System {
    /// Metres, seconds, kilograms and joules.
    Metric,
    /// Pixels and ticks, as in a scene file.
    #[default]
    Pixels,
}

/// A system, with a scene's scales.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Units {
    pub system: System,
    pub pixels_per_metre: f64,
    pub ticks_per_s: f64,
}

impl Quantity {
    /// The powers of length and of time in it. Mass is in kilograms in both systems.
    fn dimensions(self) -> [i32; 2] {
        match self {
            Self::Plain | Self::Mass | Self::Angle => [0, 0],
            Self::Length => [1, 0],
            Self::Area => [2, 0],
            Self::Time => [0, 1],
            Self::Speed | Self::Momentum => [1, -1],
            Self::Acceleration => [1, -2],
            Self::Energy => [2, -2],
            Self::Pressure => [0, -2],
            Self::Spin | Self::Rate => [0, -1],
        }
    }
}

impl Units {
    /// What a value in pixels and ticks is multiplied by to be shown.
    pub fn factor(self, quantity: Quantity) -> f64 {
        let [length, time] = quantity.dimensions();
        match self.system {
            System::Metric => self.pixels_per_metre.powi(-length) * self.ticks_per_s.powi(-time),
            System::Pixels => 1.0,
        }
    }

    pub fn symbol(self, quantity: Quantity) -> &'static str {
        let (metric, pixels) = match quantity {
            Quantity::Plain => ("", ""),
            Quantity::Length => ("m", "px"),
            Quantity::Area => ("m²", "px²"),
            Quantity::Time => ("s", "ticks"),
            Quantity::Speed => ("m/s", "px/tick"),
            Quantity::Acceleration => ("m/s²", "px/tick²"),
            Quantity::Mass => ("kg", "kg"),
            Quantity::Momentum => ("kg·m/s", "kg·px/tick"),
            Quantity::Energy => ("J", "kg·px²/tick²"),
            Quantity::Pressure => ("N/m", "kg/tick²"),
            Quantity::Angle => ("°", "°"),
            Quantity::Spin => ("°/s", "°/tick"),
            Quantity::Rate => ("/s", "/tick"),
        };
        match self.system {
            System::Metric => metric,
            System::Pixels => pixels,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn metric_values_follow_from_the_two_scales() {
        let units = Units {
            system: System::Metric,
            pixels_per_metre: 100.0,
            ticks_per_s: 50.0,
        };
        // One px/tick is 0.5 m/s.
        for (quantity, expected) in [
            (Quantity::Length, 0.01),
            (Quantity::Time, 0.02),
            (Quantity::Speed, 0.5),
            (Quantity::Acceleration, 25.0),
            (Quantity::Energy, 0.25),
            (Quantity::Pressure, 2500.0),
            (Quantity::Spin, 50.0),
            (Quantity::Mass, 1.0),
        ] {
            let ratio = units.factor(quantity) / expected;
            assert!((ratio - 1.0).abs() < 1e-12, "{quantity:?}");
        }
    }
}
