//! Reducing a picture to the colours of a GIF frame.
//!
//! A general quantiser shifts every colour a little, and a background that is repainted in a
//! shifted colour leaves a ghost behind each ball. So here the commonest colours are kept exactly,
//! and only the rare ones of antialiased edges are merged.

use std::cmp::Reverse;
use std::collections::HashMap;

pub type Rgb = [u8; 3];

/// One index is left for transparency.
const MOST_COLORS: usize = 255;

pub struct Palette {
    pub colors: Vec<Rgb>,
    indices: HashMap<Rgb, u8>,
}

impl Palette {
    pub fn of(pixels: impl Iterator<Item = Rgb>) -> Self {
        let mut counts = HashMap::<Rgb, u32>::new();
        pixels.for_each(|color| *counts.entry(color).or_default() += 1);
        let mut by_count: Vec<Rgb> = counts.keys().copied().collect();
        by_count.sort_by_cached_key(|color| (Reverse(counts[color]), *color));

        let mut tolerance = 0;
        let colors = loop {
            match spaced(&by_count, tolerance) {
                Some(colors) => break colors,
                None => tolerance = tolerance * 2 + 3,
            }
        };
        let nearest = |color: Rgb| {
            let candidates = (0..=u8::MAX).zip(&colors);
            let best = candidates.min_by_key(|(_, other)| distance_squared(color, **other));
            (color, best.map_or(0, |(index, _)| index))
        };
        Self {
            indices: by_count.into_iter().map(nearest).collect(),
            colors,
        }
    }

    /// The index for one of the pixels that the palette was made from.
    pub fn index(&self, color: Rgb) -> u8 {
        self.indices[&color]
    }
}

/// Each colour whose squared distance from all before it is above `tolerance`, if they are few
/// enough.
fn spaced(colors: &[Rgb], tolerance: u32) -> Option<Vec<Rgb>> {
    let mut kept = Vec::new();
    for &color in colors {
        if kept
            .iter()
            .all(|&other| distance_squared(color, other) > tolerance)
        {
            if kept.len() == MOST_COLORS {
                return None;
            }
            kept.push(color);
        }
    }
    Some(kept)
}

fn distance_squared(one: Rgb, other: Rgb) -> u32 {
    let channel = |index: usize| u32::from(one[index].abs_diff(other[index])).pow(2);
    channel(0) + channel(1) + channel(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_colours_stay_exact_and_rare_ones_stay_close() {
        let flat = [[17, 22, 31], [90, 176, 242]];
        let ramps = (0..=255).flat_map(|level| [[level, 0, 0], [0, level, 9], [level; 3]]);
        let pixels: Vec<Rgb> = ramps.chain(flat.repeat(5)).collect();
        let palette = Palette::of(pixels.iter().copied());
        let shown = |color| palette.colors[usize::from(palette.index(color))];

        assert!(palette.colors.len() <= MOST_COLORS);
        assert_eq!(flat.map(shown), flat);
        // The ramps are 950 levels long in all, so 255 colours can lie within 5 of every one.
        assert!(
            pixels
                .iter()
                .all(|&color| distance_squared(color, shown(color)) <= 25)
        );
    }
}
