//! Each built-in scene's picture, which `scripts/gallery` draws, and what to try in it.

pub struct Exhibit {
    pub name: &'static str,
    pub to_try: &'static str,
    /// A PNG.
    pub picture: &'static [u8],
}

macro_rules! exhibits {
    ($($name:literal: $to_try:literal,)*) => {
        &[$(Exhibit {
            name: $name,
            to_try: $to_try,
            picture: include_bytes!(concat!("../../../assets/gallery/", $name, ".png")),
        }),*]
    };
}

pub const EXHIBITS: &[Exhibit] = exhibits! {
    "demo": "Click to add a ball. Drag one and let go to throw it.",
    "gas": "Lower the restitution, and the gas cools into clumps.",
    "pile": "Drag through the pile while it runs, to plough it up.",
    "cradle": "One ball strikes five. Guess how many will leave.",
    "billiards": "Move the white ball a little, then start: a new break.",
    "brownian": "Zoom in on the big ball to see the blows that move it.",
    "mixing": "Open the workbench, let them mix, and rewind.",
    "judder": "Press V for another pacing, and watch for a twitch.",
    "galton": "Guess where one ball will land, and where 1,800 will.",
    "hourglass": "Set the friction to 0, and the heap runs level.",
    "fountain": "Turn gravity a little to one side, to make a wind.",
    "drum": "Raise the rolling resistance for steeper slopes.",
    "ramp": "Pick the winner before you start: ice, wood or rubber?",
    "pool": "Drag a ball and let go to play your own shot.",
    "piston": "Red is fast and blue is slow. Which side gets hot?",
    "effusion": "See which gas fills the far room first: light or heavy.",
    "lab": "Shift-click a ball's edge, and the two stick together.",
    "applet": "Go through a bounce tick by tick, to see it stutter.",
    "pulse": "Run it under its timer, then press V to compare.",
    "drift": "Let it leave, then rewind to bring it back.",
    "square-still": "Start it: nothing moves, but the ticks count up.",
    "square-slide": "It is gone in two seconds. Try it in slow motion.",
    "square": "Go tick by tick, to see each step of the fade.",
    "welcome": "Go tick by tick: each one types a letter.",
    "four-balls": "Switch to physical rules, and compare the collisions.",
    "damping": "Change the damping, and see how far the balls get.",
    "gravity": "Raise the restitution, and they bounce for longer.",
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::built_ins;

    #[test]
    fn every_built_in_scene_has_a_line_and_a_picture() {
        let names = Vec::from_iter(EXHIBITS.iter().map(|exhibit| exhibit.name));
        assert_eq!(names, Vec::from_iter(built_ins().map(|it| it.name)));
        for exhibit in EXHIBITS {
            let picture = image::load_from_memory(exhibit.picture).unwrap().to_rgb8();
            assert_eq!(picture.dimensions(), (440, 264), "{}", exhibit.name);
            let is_blank = picture.pixels().all(|&pixel| pixel == picture[(0, 0)]);
            assert!(!is_blank && exhibit.to_try.len() > 20, "{}", exhibit.name);
        }
        let bytes: usize = EXHIBITS.iter().map(|exhibit| exhibit.picture.len()).sum();
        assert!(bytes < 500_000, "{bytes}");
    }
}
