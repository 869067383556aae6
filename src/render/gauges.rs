//! Gauges: a dashed outline, and a plate with the name and the reading.
//!
//! All lengths are pixels of the target, so a gauge looks the same at any zoom. A plate keeps to the
//! part of its gauge that is in view, and lies beside a gauge that it would hide.

use anyhow::Result;

use super::fonts;
use super::framing::Framing;
use super::instances::{Instances, PLACEMENT, Placement};
use super::labels::{self, Labels};
use super::params::Params;
use super::pipeline::{self, Factory, Recipe, instances};
use crate::ball::Color;
use crate::device::Gpu;
use crate::frame::{Dial, Frame, Label};

/// The font size in logical pixels. In a large picture it is this share of the shorter side.
const EM: f32 = 12.0;
const EM_SHARE: f32 = 1.0 / 75.0;
/// These four are in ems.
const LINE: f32 = 1.25;
const PADDING: f32 = 0.35;
const DASH: f32 = 0.6;
/// A name is cut short at this width, unless its gauge is wider.
const NAME_WIDTH: f32 = 12.0;

/// Left, top, right and bottom.
type Rect = [f32; 4];

pub struct Gauges {
    pipeline: wgpu::RenderPipeline,
    rects: Instances<Placement>,
    labels: Labels,
}

impl Gauges {
    pub fn new(factory: &Factory) -> Self {
        let recipe = Recipe {
            blend: Some(pipeline::OVER),
            instances: &[instances::<Placement>(&PLACEMENT)],
            ..Recipe::default()
        };
        Self {
            pipeline: factory.render(pipeline::BACKDROP, recipe),
            rects: Instances::new("gauges"),
            labels: Labels::new(factory),
        }
    }

    pub fn update(&mut self, gpu: &Gpu, framing: &Framing, frame: &Frame) -> Result<()> {
        let mut sheet = Sheet::new(framing, frame.style.background);
        let in_view = (frame.gauges.iter())
            .map(|dial| (dial, sheet.place(dial)))
            .filter(|&(_, rect)| overlap(rect, framing.clip));
        let in_view = Vec::from_iter(in_view);
        in_view.iter().for_each(|&(_, rect)| sheet.outline(rect));
        for (dial, rect) in in_view.into_iter().filter(|_| fonts::get().is_some()) {
            sheet.plate(dial, framing.clipped(rect))?;
        }
        let in_pixels = Params {
            clip: framing.clip,
            scale: 1.0,
            ..Params::default()
        };
        self.rects.update(gpu, &sheet.rects)?;
        self.labels.update(gpu, &sheet.labels, &in_pixels)
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        self.rects.draw(pass, &self.pipeline, self.rects.all());
        self.labels.draw(pass);
    }
}

/// What the gauges of one picture are drawn with.
struct Sheet<'a> {
    framing: &'a Framing,
    em: f32,
    ink: Color,
    /// Lies behind the ink, which a crowd of any colour could otherwise swallow.
    paper: Color,
    rects: Vec<Placement>,
    labels: Vec<Label>,
    outlines: Vec<Rect>,
    plates: Vec<Rect>,
}

impl<'a> Sheet<'a> {
    fn new(framing: &'a Framing, background: Color) -> Self {
        let [width, height] = framing.target_size;
        let [red, green, blue, _] = background.0;
        Self {
            framing,
            em: ((EM * framing.scale_factor).max(EM_SHARE * width.min(height))).round(),
            ink: match background.is_dark() {
                true => Color::rgb(0xee, 0xf2, 0xf8),
                false => Color::rgb(0x10, 0x16, 0x22),
            },
            paper: Color([red, green, blue, 220]),
            rects: Vec::new(),
            labels: Vec::new(),
            outlines: Vec::new(),
            plates: Vec::new(),
        }
    }

    fn stroke(&self) -> f32 {
        (self.em / 8.0).round().max(1.0)
    }

    /// A gauge's edges, which are kept apart so that a tiny one can be found. Those that are out of
    /// view are brought near, and those beyond the world onto its walls.
    fn place(&self, dial: &Dial) -> Rect {
        let [left, top, right, bottom] = dial.rect;
        let corners = [[left, top], [right, bottom]].map(|at| self.framing.pixel_of(at));
        let (Framing { clip, world, .. }, mut rect) = (self.framing, [0.0; 4]);
        for axis in 0..2 {
            let [low, high] = corners.map(|corner| corner[axis].round() as f32);
            let short = (0.5 * (3.0 * self.stroke() - (high - low))).max(0.0).ceil();
            let least = (clip[axis] - self.em).max(world[axis]);
            let most = (clip[axis + 2] + self.em).min(world[axis + 2]);
            rect[axis] = (low - short).max(least).min(most);
            rect[axis + 2] = (high + short).max(least).min(most);
        }
        rect
    }

    /// Inside the edges, so that gauges which abut both show.
    fn outline(&mut self, [left, top, right, bottom]: Rect) {
        self.outlines.push([left, top, right, bottom]);
        let stroke = self.stroke();
        let sides = [
            (0, [left, top, right, top + stroke]),
            (0, [left, bottom - stroke, right, bottom]),
            (1, [left, top, left + stroke, bottom]),
            (1, [right - stroke, top, right, bottom]),
        ];
        for (_, side) in sides {
            self.fill(side, self.paper);
        }
        for (axis, side) in sides {
            // An odd number of stretches puts a dash in each corner.
            let length = side[axis + 2] - side[axis];
            let stretches = (length / (DASH * self.em)) as u32 | 1;
            let at = |place: u32| (side[axis] + length * place as f32 / stretches as f32).round();
            for first in (0..stretches).step_by(2) {
                let mut dash = side;
                (dash[axis], dash[axis + 2]) = (at(first), at(first + 1));
                self.fill(dash, self.ink);
            }
        }
    }

    fn fill(&mut self, rect: Rect, color: Color) {
        let rect = self.framing.clipped(rect);
        self.rects.push(Placement { rect, color });
    }

    /// `seen` is the part of the gauge that is in view.
    fn plate(&mut self, dial: &Dial, seen: Rect) -> Result<()> {
        let (em, padding) = (self.em, (PADDING * self.em).round());
        let room = (seen[2] - seen[0] - 3.0 * em).max(NAME_WIDTH * em);
        let lines = [
            (labels::shortened(&dial.name, true, room / em)?, true),
            (count(dial.count), false),
            (
                format!("kT {} {}", three_digits(dial.heat), dial.unit),
                false,
            ),
        ];
        let mut widest = 0.0_f32;
        for (text, bold) in &lines {
            widest = widest.max(labels::width(text, *bold)?);
        }
        // Whole ems keep the plate from trembling as the digits change.
        let size = [widest.ceil(), 3.0 * LINE].map(|ems| (ems * em).round() + 2.0 * padding);
        let Some(plate) = self.free_place(seen, size) else {
            return Ok(());
        };
        self.plates.push(plate);
        self.fill(plate, self.paper);
        for (row, (text, bold)) in lines.into_iter().enumerate() {
            let baseline = plate[1] + padding + ((row as f32 * LINE + 0.95) * em).round();
            self.labels.push(Label {
                text,
                position: [plate[0] + padding, baseline],
                size: em,
                bold,
                color: self.ink,
            });
        }
        Ok(())
    }

    /// The first place that no other plate has taken: in a corner of the gauge if it is roomy, or
    /// else around it. If it can, it crosses no outline.
    fn free_place(&self, [left, top, right, bottom]: Rect, size: [f32; 2]) -> Option<Rect> {
        let ([width, height], gap, clip) = (size, 2.0 * self.stroke(), self.framing.clip);
        let xs = [left + gap, right - gap - width];
        let ys = [top + gap, bottom - gap - height];
        let within = [
            [xs[0], ys[0]],
            [xs[1], ys[0]],
            [xs[0], ys[1]],
            [xs[1], ys[1]],
        ];
        let around = [
            [left, top - gap - height],
            [left, bottom + gap],
            [right + gap, top],
            [left - gap - width, top],
        ];
        let is_roomy = xs[0] <= xs[1] && ys[0] <= ys[1];
        let in_view = |[x, y]: [f32; 2]| {
            let x = x.min(clip[2] - width).max(clip[0]);
            let y = y.min(clip[3] - height).max(clip[1]);
            [x, y, x + width, y + height]
        };
        let is_clear = |&plate: &Rect| !overlap(plate, [left, top, right, bottom]);
        let inner = within.map(in_view).into_iter();
        let mut free = (inner.clone().filter(|_| is_roomy))
            .chain(around.map(in_view).into_iter().filter(is_clear))
            .chain(inner)
            .filter(|&plate| !self.plates.iter().any(|&other| overlap(plate, other)));
        let crosses = |plate, &outline: &Rect| overlap(plate, outline) && !holds(outline, plate);
        (free.clone())
            .find(|&plate| !self.outlines.iter().any(|it| crosses(plate, it)))
            .or_else(|| free.next())
    }
}

fn overlap(a: Rect, b: Rect) -> bool {
    (0..2).all(|axis| a[axis].max(b[axis]) < a[axis + 2].min(b[axis + 2]))
}

fn holds(outer: Rect, inner: Rect) -> bool {
    (0..2).all(|axis| outer[axis] <= inner[axis] && inner[axis + 2] <= outer[axis + 2])
}

fn count(balls: usize) -> String {
    match balls {
        1 => "1 ball".to_owned(),
        _ => format!("{} balls", indicatif::HumanCount(balls as u64)),
    }
}

/// With its trailing zeros, which hold a changing number still.
fn three_digits(value: f64) -> String {
    match value {
        0.0 => "0".to_owned(),
        1e-3..1e5 => {
            let decimals = (2.0 - value.log10().floor()).max(0.0) as usize;
            format!("{value:.decimals$}")
        }
        _ => format!("{value:.2e}"),
    }
}
