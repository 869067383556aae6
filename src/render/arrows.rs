//! Velocity arrows as lines, for the window and for files alike.

use glam::Vec2;

use crate::ball::Color;
use crate::frame::Line;

/// Logical pixels. The head does not grow with the arrow's length.
const HEAD: f32 = 7.0;
const WIDTH: f32 = 1.5;
/// Radians between the shaft and each side of the head.
const BARB: f32 = 0.45;

/// The lines of `arrows`, each given by its start and its shaft in the world. `pixel` is the length
/// there of a logical pixel, and a shorter arrow is left out.
pub fn lines(
    arrows: impl IntoIterator<Item = (Vec2, Vec2)>,
    pixel: f32,
    background: Color,
) -> impl Iterator<Item = Line> {
    let (color, barbs) = (ink(background), [-BARB, BARB].map(Vec2::from_angle));
    let shown = (arrows.into_iter()).filter(move |(_, shaft)| shaft.length() >= pixel);
    shown.flat_map(move |(from, shaft)| {
        let tip = from + shaft;
        let back = -shaft.normalize() * (HEAD * pixel).min(shaft.length() / 2.0);
        let [one, other] = barbs.map(|barb| tip + barb.rotate(back));
        [from, one, other].map(|end| Line {
            from: end.into(),
            to: tip.into(),
            width: WIDTH,
            color,
        })
    })
}

/// Dark on a light background, and light on a dark one.
pub fn ink(background: Color) -> Color {
    let grey = if background.is_dark() { 240 } else { 30 };
    Color::rgb(grey, grey, grey)
}
