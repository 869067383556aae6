//! The verdict on a check of many cases, which names every case that fails and not only the first.

#[derive(Default)]
pub struct Findings {
    case: String,
    count: usize,
    misses: Vec<String>,
}

impl Findings {
    /// Names the case that the next findings belong to.
    pub fn case(&mut self, case: String) -> &mut Self {
        self.case = case;
        self
    }

    /// The tolerance is in the unit of `expected`.
    pub fn within(&mut self, what: &str, found: f64, expected: f64, tolerance: f64) -> &mut Self {
        let holds = (found - expected).abs() <= tolerance;
        self.note(
            holds,
            format_args!("{what} is {found:.6}, not {expected:.6} ± {tolerance:.6}"),
        )
    }

    /// The tolerance is a share of `expected`.
    pub fn near(&mut self, what: &str, found: f64, expected: f64, share: f64) -> &mut Self {
        self.within(what, found, expected, share * expected.abs())
    }

    pub fn below(&mut self, what: &str, found: f64, limit: f64) -> &mut Self {
        self.note(
            found < limit,
            format_args!("{what} is {found:.6}, not below {limit:.6}"),
        )
    }

    pub fn above(&mut self, what: &str, found: f64, limit: f64) -> &mut Self {
        self.note(
            found > limit,
            format_args!("{what} is {found:.6}, not above {limit:.6}"),
        )
    }

    fn note(&mut self, holds: bool, miss: std::fmt::Arguments) -> &mut Self {
        self.count += 1;
        if !holds {
            self.misses.push(format!("{}: {miss}", self.case));
        }
        self
    }
}

/// Judging on drop means that no check can forget to.
impl Drop for Findings {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let (missed, count) = (self.misses.len(), self.count);
            assert!(count > 0, "nothing was measured");
            assert!(
                missed == 0,
                "{missed} of {count} miss:\n{}",
                self.misses.join("\n")
            );
        }
    }
}
