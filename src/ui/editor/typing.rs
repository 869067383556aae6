//! Between what is typed in a field and the value of a key.

use serde_json::{Value, json};

use crate::units::{Quantity, Units};

/// Why typed text has no value, as a sentence.
pub type Problem = String;

/// A quantity in the units on show.
#[derive(Clone, Copy)]
pub struct Scale {
    pub units: Units,
    pub quantity: Quantity,
    /// The key takes only whole numbers.
    pub is_whole: bool,
}

/// To this many significant digits, without the noise of a conversion.
fn rounded(value: f64, digits: usize) -> f64 {
    let decimals = digits - 1;
    format!("{value:.decimals$e}").parse().unwrap_or(value) + 0.0
}

impl Scale {
    pub fn show(self, value: &Value) -> String {
        let factor = self.units.factor(self.quantity);
        match (value.as_u64(), value.as_f64()) {
            (Some(whole), _) if factor == 1.0 => whole.to_string(),
            (_, Some(number)) => match rounded(number * factor, 7) {
                shown if shown == 0.0 || (1e-5..1e9).contains(&shown.abs()) => shown.to_string(),
                shown => format!("{shown:e}"),
            },
            _ => String::new(),
        }
    }

    /// Takes the unit after the number, a decimal comma, and commas between thousands.
    pub fn read(self, text: &str) -> Result<Value, Problem> {
        let symbol = self.units.symbol(self.quantity);
        let bare = text.trim().strip_suffix(symbol).unwrap_or(text);
        let mut digits = bare.replace([' ', '_'], "").replace('−', "-");
        let groups = Vec::from_iter(digits.split('.').next().unwrap_or("").split(','));
        let is_grouped = groups.len() > 1 && groups[1..].iter().all(|group| group.len() == 3);
        let is_fraction = matches!(groups[0], "0" | "-0" | "");
        let factor = self.units.factor(self.quantity);
        let is_count = self.is_whole && factor == 1.0;
        if is_grouped && !is_fraction {
            if groups.len() == 2 && !is_count && !digits.contains('.') {
                let [large, small] = ["", "."].map(|mark| digits.replace(',', mark));
                return Err(format!("Is that {large} or {small}? Type one of those."));
            }
            digits = digits.replace(',', "");
        }
        if let (true, Ok(whole)) = (is_count, digits.parse::<u64>()) {
            return Ok(json!(whole));
        }
        let number = digits
            .replace(',', ".")
            .parse::<f64>()
            .ok()
            .map(|number| number / factor);
        match number.filter(|number| number.is_finite()) {
            // A time in seconds is seldom a whole number of ticks.
            Some(number) if self.is_whole && !is_count => Ok(json!(number.round())),
            Some(number) if factor == 1.0 => Ok(json!(number)),
            Some(number) => Ok(json!(rounded(number, 12))),
            None if symbol.is_empty() => Err(format!("“{}” is not a number.", text.trim())),
            None => Err(format!("“{}” is not a number of {symbol}.", text.trim())),
        }
    }

    pub fn show_points(self, points: &Value) -> String {
        let line = |point: &Value| format!("{}, {}", self.show(&point[0]), self.show(&point[1]));
        Vec::from_iter(points.as_array().into_iter().flatten().map(line)).join("\n")
    }

    /// One point on each line. A line that is as it was shown keeps all the digits that it `had`.
    pub fn read_points(self, text: &str, had: &Value) -> Result<Value, Problem> {
        let shown = self.show_points(had);
        let kept = std::collections::HashMap::<_, _>::from_iter(shown.lines().zip(0..));
        let point = |(index, line): (usize, &str)| {
            if let Some(&at) = kept.get(line) {
                return Ok(had[at].clone());
            }
            let words = line.split([',', ';', ' ', '\t', '(', ')', '[', ']']);
            match Vec::from_iter(words.filter(|word| !word.is_empty()))[..] {
                [x, y] => Ok(json!([self.read(x)?, self.read(y)?])),
                _ => Err(format!(
                    "Line {} needs two numbers, such as 10, 2.5",
                    index + 1
                )),
            }
        };
        let lines = text.lines().enumerate();
        lines
            .filter(|(_, line)| !line.trim().is_empty())
            .map(point)
            .collect()
    }
}

pub fn show_colors(colors: &Value) -> String {
    let list = colors
        .as_array()
        .map_or(std::slice::from_ref(colors), Vec::as_slice);
    Vec::from_iter(list.iter().filter_map(Value::as_str)).join(", ")
}

/// The commas inside `rgb(1, 2, 3)` part no colours.
pub fn read_colors(text: &str) -> Value {
    let mut depth = 0;
    let names = text.split(|sign| {
        depth += i32::from(sign == '(') - i32::from(sign == ')');
        sign == ',' && depth == 0
    });
    names
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::System;

    fn scale(system: System, quantity: Quantity, is_whole: bool) -> Scale {
        let units = Units {
            system,
            pixels_per_metre: 100.0,
            ticks_per_s: 60.0,
        };
        Scale {
            units,
            quantity,
            is_whole,
        }
    }

    #[test]
    fn numbers_are_read_as_people_type_them() {
        let metres = scale(System::Metric, Quantity::Length, false);
        for text in ["1.25", " 1,25 ", "1.25 m", "1.25m", "+125e-2"] {
            assert_eq!(metres.read(text), Ok(json!(125.0)), "{text}");
        }
        assert_eq!(metres.read("−0,125"), Ok(json!(-12.5)));
        assert_eq!(metres.read("1,000.5"), Ok(json!(100_050.0)));
        assert!(metres.read("1,250").unwrap_err().contains("1250 or 1.250"));
        for text in ["3 cm", "inf", "NaN", "1e308", "1.2.3"] {
            assert!(
                metres.read(text).unwrap_err().contains("number of m"),
                "{text}"
            );
        }
        let count = scale(System::Metric, Quantity::Plain, true);
        assert_eq!(count.read("10,000"), Ok(json!(10_000)));
        assert_eq!(count.read("18446744073709551615"), Ok(json!(u64::MAX)));
        assert_eq!(
            scale(System::Metric, Quantity::Time, true).read("1.01"),
            Ok(json!(61.0))
        );
    }

    #[test]
    fn points_that_are_not_retyped_keep_their_digits() {
        let pixels = scale(System::Pixels, Quantity::Length, false);
        let had = json!([[0.123456789, 2.0], [3.0, 4.0]]);
        let text = pixels.show_points(&had).replace("3, 4", "\n(5; 6)");
        assert_eq!(
            pixels.read_points(&text, &had),
            Ok(json!([[0.123456789, 2.0], [5.0, 6.0]]))
        );
        assert!(
            pixels
                .read_points("1 2\n3", &had)
                .unwrap_err()
                .contains("Line 2")
        );
    }

    #[test]
    fn colours_are_parted_by_commas_outside_brackets() {
        assert_eq!(
            read_colors("red, rgb(1, 2, 3),"),
            json!(["red", "rgb(1, 2, 3)"])
        );
    }
}
