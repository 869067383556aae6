//! The form of each kind of part: a field for every key of a scene file.

use serde_json::Value;

use crate::scene::Kind;
use crate::units::Quantity::{self, *};

#[derive(Clone, Copy, PartialEq)]
pub enum Control {
    Heading,
    Number(Quantity),
    Whole(Quantity),
    /// With the name of each.
    Numbers(Quantity, &'static [&'static str]),
    Wholes(&'static [&'static str]),
    /// The least and the greatest length.
    Span,
    Points,
    Flag,
    /// A box to tick that adds a key or a table, with this value in JSON, and removes it.
    Presence(&'static str),
    /// A box to tick that makes the world automatic.
    Auto,
    /// The first is what the lack of the key means. An empty one removes it.
    Choice(&'static [&'static str]),
    Color,
    Colors,
    Text,
}
use Control::*;

#[derive(Clone, Copy)]
pub struct Field {
    /// See [`Part::with_key`](crate::scene::Part::with_key).
    pub key: &'static str,
    pub label: &'static str,
    pub control: Control,
    pub tip: &'static str,
    /// What it means to leave it empty.
    pub blank: &'static str,
    /// Whether it applies to a part with these keys.
    when: fn(&Value) -> bool,
    /// It tells parts apart, so it is not set for several at once.
    pub is_own: bool,
    pub is_physical: bool,
    /// A ball that the scene does not list cannot have it.
    pub is_listed: bool,
}

const fn field(
    key: &'static str,
    label: &'static str,
    control: Control,
    tip: &'static str,
) -> Field {
    Field {
        key,
        label,
        control,
        tip,
        blank: "",
        when: |_| true,
        is_own: false,
        is_physical: false,
        is_listed: false,
    }
}

const fn heading(label: &'static str) -> Field {
    field("", label, Heading, "")
}

impl Field {
    const fn or(self, blank: &'static str) -> Self {
        Self { blank, ..self }
    }

    const fn when(self, when: fn(&Value) -> bool) -> Self {
        Self { when, ..self }
    }

    const fn own(self) -> Self {
        Self {
            is_own: true,
            ..self
        }
    }

    const fn physical(self) -> Self {
        Self {
            is_physical: true,
            ..self
        }
    }

    const fn listed(self) -> Self {
        Self {
            is_listed: true,
            ..self
        }
    }

    pub fn applies(&self, keys: &Value) -> bool {
        let table = self.key.split_once('/').map(|(table, _)| table);
        table.is_none_or(|table| has(keys, table)) && (self.when)(keys)
    }

    /// `Null` if the key is not there.
    pub fn value<'a>(&self, keys: &'a Value) -> &'a Value {
        self.key.split('/').fold(keys, |table, key| &table[key])
    }
}

fn has(keys: &Value, key: &str) -> bool {
    keys.get(key).is_some()
}

fn is_classic(keys: &Value) -> bool {
    keys["rules"] == "classic"
}

const XY: &[&str] = &["x", "y"];
const SIZE: &[&str] = &["width", "height"];
const SIDES: &[&str] = &["left", "top", "right", "bottom"];
const GRID: &[&str] = &["across", "down"];
const PLACE: &str = "From the top left corner: x to the right, and y down";
const COLOR: &str = "A name such as red, or a code such as #5ab0f2";
const COLORS: &str = "One colour, or several with commas between. Each ball takes one by chance";
const PACING: &[&str] = &[
    "",
    "vsync",
    "sleep",
    "fixed-sleep",
    "timer",
    "deadline",
    "uncapped",
    "low-latency",
];
const WALLS: &[&str] = &["clamp", "mirror", "reverse", "none"];

#[rustfmt::skip]
const WORLD: &[Field] = &[
    field("world", "Size", Numbers(Length, SIZE), "Of the box that holds everything"),
    field("pixels_per_metre", "Pixels a metre", Number(Plain), "The scale for showing metres and joules. It changes no motion").or("100"),
    field("gravity", "Gravity", Numbers(Acceleration, XY), "To the right, and down. The Physics tab has Earth's and the Moon's"),
    field("restitution", "Restitution", Number(Plain), "The share of its speed that a bounce keeps, from 0 to 1").or("1"),
    field("friction", "Friction", Number(Plain), "The most force against sliding, as a share of the normal force").or("0").physical(),
    field("rolling", "Rolling resistance", Number(Plain), "The most torque against turning, as a share of radius × normal force").or("0").physical(),
    field("damping", "Damping", Number(Plain), "The share of its speed that a ball keeps in each tick").or("1"),
    field("description", "Description", Text, "Shown above the world"),
    heading("Look"),
    field("background", "Background", Color, COLOR),
    field("color_by", "Colour by", Choice(&["ball", "speed"]), "Each ball's own colour, or from blue at rest to red"),
    field("speed_scale", "Red at", Number(Speed), "The speed at the hot end of the colours").or("automatic"),
    field("grid", "Grid", Presence("{}"), "Lines behind the balls"),
    field("grid/spacing", "Grid spacing", Number(Length), "Between its lines"),
    field("grid/color", "Grid colour", Color, COLOR),
    field("border", "Border", Presence("{}"), "A line along the world's walls"),
    field("border/width", "Border width", Number(Length), "It is only drawn, and moves no wall"),
    field("border/color", "Border colour", Color, COLOR),
    field("outline", "Outlines", Presence("{}"), "A line around each ball"),
    field("outline/width", "Outline width", Number(Length), "It lies inside the ball"),
    field("outline/color", "Outline colour", Color, COLOR),
    field("text", "Caption", Presence(r#"{"message": "My scene"}"#), "Words in the world"),
    field("text/message", "Caption text", Text, "What it says"),
    field("text/position", "Caption at", Numbers(Length, XY), "The left end of its baseline"),
    field("text/size", "Caption size", Number(Length), "The height of its letters"),
    field("text/color", "Caption colour", Colors, "A typewriter takes the next colour for each pass"),
    field("text/bold", "Bold", Flag, "Heavier letters"),
    field("text/typewriter", "Typewriter", Flag, "One more letter in each tick, over and over"),
    heading("Size"),
    field("world", "Fit the crowds", Auto, "Make the world the square that a crowd's cover or pile calls for"),
    field("grow", "Grow with the count", Flag, "A new number of balls scales the world").when(|keys| keys["world"] != "auto"),
    field("follow_window", "Follow the window", Flag, "The walls move as the window is resized"),
    field("min_world", "Least size", Numbers(Length, SIZE), "In a smaller window, the view shrinks instead").when(|keys| has(keys, "min_world")),
    field("ball_limit", "Most balls", Whole(Plain), "At this count, clicks add none and sources wait").or("no limit"),
    heading("Time and chance"),
    field("tick_ms", "Tick length, ms", Number(Plain), "The time that one step stands for").or("16.67"),
    field("phase", "Age at the start", Whole(Time), "How far on moving obstacles, sources and captions begin").or("0"),
    field("seed", "Seed", Whole(Plain), "Another number places the crowds differently").or("0"),
    field("pacing", "Original pacing", Choice(PACING), "The loop of the program that the scene reproduces"),
    heading("Rules"),
    field("rules", "Rules", Choice(&["physical", "classic"]), "Classic rules are those of the teaching programs, quirks included"),
    field("walls", "Walls", Choice(WALLS), "What a ball does at a wall").when(is_classic),
    field("floor_bounce", "Floor bounce", Number(Plain), "A restitution for the floor alone").or("none").when(is_classic),
    field("stop_speed", "Stop below", Number(Speed), "A slower ball on the floor stops bouncing").when(is_classic),
];

#[rustfmt::skip]
const BALL: &[Field] = &[
    field("position", "Position", Numbers(Length, XY), PLACE).own(),
    field("velocity", "Velocity", Numbers(Speed, XY), "To the right, and down"),
    field("radius", "Radius", Number(Length), "A mass that was never typed changes with it"),
    field("mass", "Mass", Number(Mass), "Left empty, it is the square of the radius in pixels").or("radius²"),
    field("angle", "Angle", Number(Angle), "Clockwise from the right").or("0").physical(),
    field("spin", "Spin", Number(Spin), "Clockwise. Only friction makes it matter").or("0").physical(),
    field("color", "Colour", Color, COLOR),
    field("shape", "Shape", Choice(&["circle", "square"]), "It collides as a disc either way").listed(),
    field("trail", "Trail", Whole(Time), "How much of its path is drawn behind it").or("none").listed(),
    field("color_cycle", "Colour cycle", Presence(r#"{"to": "white"}"#), "Fades to another colour and back").listed(),
    field("color_cycle/to", "Fades to", Color, COLOR),
    field("color_cycle/step", "Fade step", Whole(Plain), "255ths of the way in each tick"),
];

#[rustfmt::skip]
const CROWD: &[Field] = &[
    field("count", "Count", Whole(Plain), "How many balls"),
    field("radius", "Radius", Span, "The least and the greatest").or("to fit"),
    field("speed", "Speed", Number(Speed), "Root mean square. The directions are by chance").or("automatic"),
    field("mass", "Mass", Number(Mass), "Of each ball. Left empty, it is the square of the radius in pixels").or("radius²"),
    field("color", "Colours", Colors, COLORS),
    field("layout", "Layout", Choice(&["scatter", "pile"]), "Spread evenly, or stacked from the bottom"),
    field("region", "Region, as shares of the world", Numbers(Plain, SIDES), "From 0 to 1").own(),
    field("cover", "Cover", Number(Plain), "The share of its region that it covers, to 0.85. This sets the size of the world").or("not set"),
];

#[rustfmt::skip]
const OBSTACLE: &[Field] = &[
    field("points", "Points", Points, "x and y of one point on each line").own().when(|keys| has(keys, "points")),
    field("closed", "Closed", Flag, "Joins the last point to the first").when(|keys| has(keys, "points")),
    field("center", "Centre", Numbers(Length, XY), PLACE).own().when(|keys| has(keys, "center")),
    field("radius", "Radius", Number(Length), "A ring's is to the middle of its wall").when(|keys| has(keys, "center")),
    field("thickness", "Thickness", Number(Length), "Half lies on each side. A circle with none is a solid peg").or("solid"),
    field("arc", "Part of a ring", Presence("[-45, 225]"), "Leaves a gap in it").when(|keys| has(keys, "center") && has(keys, "thickness")),
    field("arc", "Arc", Numbers(Angle, &["from", "to"]), "Clockwise from the right").when(|keys| has(keys, "arc")),
    field("restitution", "Restitution", Number(Plain), "The share of its speed that a bounce keeps, from 0 to 1").or("the world's"),
    field("friction", "Friction", Number(Plain), "The most force against sliding, as a share of the normal force").or("the world's"),
    field("color", "Colour", Color, COLOR).or("automatic"),
    field("repeat", "Repeat", Presence(r#"{"count": [3, 1], "step": [40, 40]}"#), "Makes a grid of copies"),
    field("repeat/count", "Copies", Wholes(GRID), "Columns and rows"),
    field("repeat/step", "Step", Numbers(Length, GRID), "Between columns, and between rows"),
    field("repeat/stagger", "Stagger", Flag, "Every second row is half a step along"),
    field("turn", "Turn", Presence(r#"{"speed": 1}"#), "Turns for ever"),
    field("turn/speed", "Turning", Number(Spin), "Clockwise"),
    field("turn/pivot", "Pivot", Numbers(Length, XY), "The point that it turns about").or("middle").own(),
    field("slide", "Slide", Presence(r#"{"by": [100, 0], "ticks": 120}"#), "Goes there and back for ever, as a piston does"),
    field("slide/by", "Slide by", Numbers(Length, XY), "To the right, and down"),
    field("slide/ticks", "One way", Whole(Time), "The time that it takes to get there"),
];

#[rustfmt::skip]
const SOURCE: &[Field] = &[
    field("position", "Position", Numbers(Length, XY), PLACE).own(),
    field("velocity", "Velocity", Numbers(Speed, XY), "Of its balls: to the right, and down"),
    field("rate", "Balls", Number(Rate), "How fast it gives them"),
    field("count", "Count", Whole(Plain), "How many it has to give").or("no end"),
    field("radius", "Radius", Span, "The least and the greatest"),
    field("mass", "Mass", Number(Mass), "Of each ball. Left empty, it is the square of the radius in pixels").or("radius²"),
    field("color", "Colours", Colors, COLORS),
    field("width", "Width", Number(Length), "Of its mouth, across the velocity"),
    field("spread", "Spread", Number(Angle), "The angle within which the directions vary"),
];

#[rustfmt::skip]
const DRAIN: &[Field] = &[
    field("rect", "Sides", Numbers(Length, SIDES), PLACE).own().when(|keys| has(keys, "rect")),
    field("center", "Centre", Numbers(Length, XY), PLACE).own().when(|keys| has(keys, "center")),
    field("radius", "Radius", Number(Length), "It takes a ball whose centre comes within this").when(|keys| has(keys, "center")),
];

#[rustfmt::skip]
const GAUGE: &[Field] = &[
    field("name", "Name", Text, "On the stage, in plots and in CSV files").own(),
    field("rect", "Sides", Numbers(Length, SIDES), PLACE).own(),
];

pub fn of(kind: Kind) -> &'static [Field] {
    match kind {
        Kind::World => WORLD,
        Kind::Ball => BALL,
        Kind::Crowd => CROWD,
        Kind::Obstacle => OBSTACLE,
        Kind::Source => SOURCE,
        Kind::Drain => DRAIN,
        Kind::Gauge => GAUGE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pacing::Mode;
    use crate::solver::classic::Walls;

    #[test]
    fn every_key_of_a_file_has_a_field() {
        let is_table =
            |key: &str| key != "world" && Kind::ALL.iter().any(|kind| kind.name() == key);
        for kind in Kind::ALL {
            for path in crate::scene::testing::keys_of(kind) {
                let has_field = of(kind).iter().any(|field| field.key == path);
                assert!(
                    has_field || is_table(&path) || path == "version",
                    "{kind:?} {path}"
                );
            }
        }
        assert_eq!(PACING[1..], Mode::ALL.map(Mode::name));
        assert_eq!(WALLS, Walls::ALL.map(Walls::name));
    }
}
