//! The distribution of speeds, and the curve that a gas should follow.

pub const BINS: usize = 24;
/// The histogram ends at this many times the rms speed. A gas has one ball in 8,000 beyond it.
pub const HISTOGRAM_END: f64 = 3.0;
/// Few balls make a ragged histogram, so it is averaged over about this many speeds.
const SPEEDS_AVERAGED: usize = 4_000;

/// The Maxwell–Boltzmann density in two dimensions, of speed over rms speed.
pub fn maxwell_boltzmann(speed: f64) -> f64 {
    2.0 * speed * (-speed * speed).exp()
}

#[derive(Default)]
pub struct Speeds {
    pub histogram: [f64; BINS],
    counted: usize,
}

impl Speeds {
    /// Blends in balls with these energies of translation, which add up to `total`.
    pub fn count(&mut self, energies: &[f32], total: f64) {
        if total <= 0.0 {
            *self = Self::default();
            return;
        }
        let count = energies.len();
        self.counted = (self.counted + count).min(SPEEDS_AVERAGED.max(count));
        let weight = count as f64 / self.counted as f64;
        self.histogram = self.histogram.map(|density| density * (1.0 - weight));

        let width = HISTOGRAM_END / BINS as f64;
        let mean = total / count as f64;
        for &energy in energies {
            let speed = (f64::from(energy) / mean).sqrt();
            if let Some(density) = self.histogram.get_mut((speed / width) as usize) {
                *density += weight / (count as f64 * width);
            }
        }
    }
}
