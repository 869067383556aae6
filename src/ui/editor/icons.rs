//! The tools' pictures, as lines and dots within 8 px of their middle.

use egui::{Color32, Painter, Pos2, Stroke, Vec2};

use crate::editor::Tool;

#[derive(Clone, Copy)]
pub enum Icon {
    Tool(Option<Tool>),
    Snap,
    Multi,
    Delete,
    Undo,
    Redo,
}

type Point = (f32, f32);

#[derive(Default)]
struct Figure {
    lines: &'static [&'static [Point]],
    /// Each with its radius. A negative one makes a ring.
    discs: &'static [(Point, f32)],
}

#[rustfmt::skip]
fn figure(icon: Icon) -> Figure {
    let lines = |lines| Figure { lines, ..Figure::default() };
    let discs = |discs| Figure { discs, ..Figure::default() };
    match icon {
        Icon::Tool(Some(Tool::Select)) => lines(&[&[
            (-4., -8.), (-4., 5.), (-1., 2.), (1.5, 7.5), (3.5, 6.5), (1.5, 1.5), (5.5, 1.), (-4., -8.),
        ]]),
        Icon::Tool(None) => lines(&[
            &[(-3.5, -6.), (-3.5, 3.), (-7., 0.), (-7., 2.), (-2., 8.), (4., 8.), (6., 4.), (6., -4.)],
            &[(-0.3, -8.), (-0.3, 0.)], &[(2.9, -7.), (2.9, 0.)],
        ]),
        Icon::Tool(Some(Tool::Ball)) => Figure {
            lines: &[&[(0., 0.), (7., -7.)], &[(2.5, -7.), (7., -7.), (7., -2.5)]],
            discs: &[((-2., 2.), 5.5)],
        },
        Icon::Tool(Some(Tool::Crowd)) => discs(&[
            ((-5.5, 5.), 2.4), ((0., 5.), 2.4), ((5.5, 5.), 2.4), ((-2.8, 0.2), 2.4), ((2.8, 0.2), 2.4),
            ((0., -4.6), 2.4),
        ]),
        Icon::Tool(Some(Tool::Wall)) => Figure {
            lines: &[&[(-7., -5.), (7., 5.)]],
            discs: &[((-7., -5.), 2.), ((7., 5.), 2.)],
        },
        Icon::Tool(Some(Tool::Freehand)) => lines(&[&[
            (-8., -6.), (-7., -1.), (-5., 3.5), (-3., 5.), (-1., 4.), (1., 0.), (3., -2.5), (5., -2.), (8., 4.),
        ]]),
        Icon::Tool(Some(Tool::Peg)) => discs(&[((0., 0.), 4.)]),
        Icon::Tool(Some(Tool::PegGrid)) => discs(&[
            ((-7., -6.), 1.5), ((0., -6.), 1.5), ((7., -6.), 1.5), ((-3.5, 0.), 1.5), ((3.5, 0.), 1.5),
            ((-7., 6.), 1.5), ((0., 6.), 1.5), ((7., 6.), 1.5),
        ]),
        Icon::Tool(Some(Tool::Ring)) => discs(&[((0., 0.), -7.)]),
        Icon::Tool(Some(Tool::Source)) => Figure {
            lines: &[&[(-3., -8.), (-8., -8.), (-8., -2.), (-3., -2.)]],
            discs: &[((-1., -4.8), 1.9), ((3.8, -1.5), 1.9), ((6.5, 5.), 1.9)],
        },
        Icon::Tool(Some(Tool::Drain)) => Figure {
            lines: &[&[(-8., -2.), (-2.5, 3.5), (-2.5, 8.)], &[(8., -2.), (2.5, 3.5), (2.5, 8.)]],
            discs: &[((0., -4.), 2.6)],
        },
        Icon::Tool(Some(Tool::Gauge)) => Figure {
            lines: &[&[(0., 1.), (4., -4.)]],
            discs: &[((0., 0.), -7.5), ((0., 1.), 1.8)],
        },
        Icon::Tool(Some(Tool::Erase)) => lines(&[
            &[(8., 7.), (-3.5, 7.), (-7.5, 3.), (2., -7.), (7.5, -1.5), (-0.5, 7.)], &[(-3.5, -1.), (2., 4.5)],
        ]),
        Icon::Snap => lines(&[
            &[(-3., -7.), (-3., 7.)], &[(3., -7.), (3., 7.)], &[(-7., -3.), (7., -3.)], &[(-7., 3.), (7., 3.)],
        ]),
        Icon::Multi => lines(&[
            &[(-7., -7.), (7., -7.), (7., 7.), (-7., 7.), (-7., -7.)], &[(-3.5, 0.), (3.5, 0.)], &[(0., -3.5), (0., 3.5)],
        ]),
        Icon::Delete => lines(&[
            &[(-7., -4.5), (7., -4.5)], &[(-2.5, -7.5), (2.5, -7.5)], &[(-5., -4.5), (-4., 7.5), (4., 7.5), (5., -4.5)],
        ]),
        Icon::Undo | Icon::Redo => lines(&[
            &[(-7., -2.5), (2., -2.5), (5., -1.5), (6.7, 1.5), (5.5, 4.8), (2., 6.), (-2., 6.)],
            &[(-3., -6.5), (-7., -2.5), (-3., 1.5)],
        ]),
    }
}

pub fn paint(painter: &Painter, icon: Icon, middle: Pos2, ink: Color32) {
    let mirror = if matches!(icon, Icon::Redo) {
        -1.0
    } else {
        1.0
    };
    let at = |(x, y): Point| middle + Vec2::new(mirror * x, y);
    let (Figure { lines, discs }, stroke) = (figure(icon), Stroke::new(1.5, ink));
    for line in lines {
        painter.line(line.iter().copied().map(at).collect(), stroke);
    }
    for &(centre, radius) in discs {
        match radius < 0.0 {
            true => painter.circle_stroke(at(centre), -radius, stroke),
            false => painter.circle_filled(at(centre), radius, ink),
        };
    }
}
