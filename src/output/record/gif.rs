//! A looping GIF in which each frame holds only what changed.

use std::io::Write;

use anyhow::Result;
use image::RgbaImage;

use super::palette::{Palette, Rgb};

pub struct Gif<W: Write> {
    encoder: gif::Encoder<W>,
    fps: f64,
    frames: u32,
    shown: Option<RgbaImage>,
}

impl<W: Write> Gif<W> {
    pub fn new(file: W, [width, height]: [u32; 2], fps: f64) -> Result<Self> {
        let mut encoder =
            gif::Encoder::new(file, width.try_into()?, height.try_into()?, &[]).map_err(cause)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(cause)?;
        Ok(Self {
            encoder,
            fps,
            frames: 0,
            shown: None,
        })
    }

    pub fn add(&mut self, picture: RgbaImage) -> Result<()> {
        // Delays are whole hundredths of a second. Rounding the start times keeps errors from adding up.
        let start = |frame: u32| (f64::from(frame) * 100.0 / self.fps).round();
        let frame = gif::Frame {
            delay: (start(self.frames + 1) - start(self.frames)) as u16,
            ..difference(self.shown.as_ref(), &picture)
        };
        self.encoder.write_frame(&frame).map_err(cause)?;
        (self.shown, self.frames) = (Some(picture), self.frames + 1);
        Ok(())
    }

    #[cfg(target_family = "wasm")]
    pub fn file(&self) -> &W {
        self.encoder.get_ref()
    }

    pub fn finish(self) -> Result<W> {
        self.encoder.into_inner().map_err(cause)
    }
}

/// The encoder's error repeats the text of its source, which a message would then show twice.
fn cause(error: gif::EncodingError) -> anyhow::Error {
    anyhow::Error::msg(error)
}

/// The frame that turns `shown` into `picture`: the box round the changes, transparent elsewhere.
fn difference(shown: Option<&RgbaImage>, picture: &RgbaImage) -> gif::Frame<'static> {
    let change = |(x, y): (u32, u32)| -> Option<Rgb> {
        let pixel = picture[(x, y)];
        let differs = shown.is_none_or(|shown| shown[(x, y)] != pixel);
        differs.then_some([pixel[0], pixel[1], pixel[2]])
    };
    let whole = [0, 0, picture.width(), picture.height()];
    let changed = points(whole).filter(|&point| change(point).is_some());
    let bounds = changed
        .map(|(x, y)| [x, y, x + 1, y + 1])
        .reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]])
        .unwrap_or([0, 0, 1, 1]);

    let palette = Palette::of(points(bounds).filter_map(change));
    let transparent = palette.colors.len() as u8;
    let index = |point| change(point).map_or(transparent, |color| palette.index(color));
    let [left, top, right, bottom] = bounds.map(|edge| edge as u16);
    gif::Frame {
        left,
        top,
        width: right - left,
        height: bottom - top,
        dispose: gif::DisposalMethod::Keep,
        transparent: shown.map(|_| transparent),
        buffer: points(bounds).map(index).collect(),
        palette: Some([palette.colors.as_flattened(), &[0; 3]].concat()),
        ..gif::Frame::default()
    }
}

/// The pixels between a left, top, right and bottom edge, row by row.
fn points([left, top, right, bottom]: [u32; 4]) -> impl Iterator<Item = (u32, u32)> {
    (top..bottom).flat_map(move |y| (left..right).map(move |x| (x, y)))
}
