//! Round counts, which have no more digits than are known.

/// A count with commas between its thousands.
pub fn grouped(count: usize) -> String {
    indicatif::HumanCount(count as u64).to_string()
}

/// The round counts on either side of `count`, where a difference under `known_to` means nothing.
pub fn around(count: f64, known_to: f64) -> [usize; 2] {
    // At least one significant digit, and at most three.
    let first_digit = power_of_ten_within(count);
    let known_to = known_to.min(first_digit).max(first_digit / 100.0);
    let ten = power_of_ten_within(known_to);
    let unit = if 5.0 * ten <= known_to {
        5.0 * ten
    } else {
        ten
    };
    // A count that was round before it went through a logarithm must stay as it was.
    let units = count / unit;
    [(units + 1e-6).floor(), (units - 1e-6).ceil()].map(|units| (units * unit) as usize)
}

fn power_of_ten_within(value: f64) -> f64 {
    10_usize.pow((value as usize).max(1).ilog10()) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_keeps_the_digits_that_are_known() {
        for (known_to, expected) in [
            (1.0, [876_000, 877_000]),
            (7_000.0, [875_000, 880_000]),
            (30_000.0, [870_000, 880_000]),
            (1e9, [800_000, 900_000]),
        ] {
            assert_eq!(around(876_543.0, known_to), expected);
        }
        assert_eq!(around(3.4, 0.01), [3, 4]);
        assert_eq!(around(0.2, 50.0), [0, 1]);
        assert_eq!(around(5000_f64.ln().exp(), 100.0), [5000, 5000]);
    }
}
