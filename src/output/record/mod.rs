//! Saving what the renderer draws: one tick as a PNG, or a run as a GIF or an MP4.

mod clip;
mod gif;
mod mp4;
mod palette;

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use image::buffer::ConvertBuffer;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{RgbImage, RgbaImage};
use serde::{Deserialize, Serialize};

pub use self::gif::Gif;
pub use clip::{Clip, Moment};

use crate::output::save::Staged;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Png,
    Gif,
    Mp4,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "png" => Some(Self::Png),
            "gif" => Some(Self::Gif),
            "mp4" => Some(Self::Mp4),
            _ => None,
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Gif => "gif",
            Self::Mp4 => "mp4",
        }
    }

    /// The size in the file of pictures that were drawn at `size`.
    pub fn written_size(self, size: [u32; 2]) -> [u32; 2] {
        match self {
            Self::Png | Self::Gif => size,
            Self::Mp4 => mp4::padded(size),
        }
    }

    /// The most frames a second that players show faithfully.
    pub fn most_fps(self) -> f64 {
        match self {
            // Browsers slow a frame of less than 20 ms down to 100 ms.
            Self::Gif => 50.0,
            Self::Png | Self::Mp4 => 240.0,
        }
    }
}

/// Asks `draw` for each picture that the file needs, in order of time.
#[cfg(not(target_family = "wasm"))]
pub fn record(
    (staged, format): (&Staged, Format),
    size: [u32; 2],
    clip: Clip,
    mut draw: impl FnMut(Moment) -> Result<RgbaImage>,
) -> Result<()> {
    let fps = clip.fps;
    match format {
        Format::Png => staged.fill(|file| write_png(file, &draw(clip.end())?)),
        Format::Gif => staged.fill(|file| {
            let mut gif = Gif::new(file, size, fps)?;
            (clip.moments()).try_for_each(|moment| gif.add(draw(moment)?))?;
            gif.finish().map(drop)
        }),
        Format::Mp4 => {
            staged.fill_via_path(|file| mp4::write(file, size, fps, clip.moments().map(draw)))
        }
    }
}

pub fn write_png(file: &mut dyn Write, picture: &RgbaImage) -> Result<()> {
    let picture: RgbImage = picture.convert();
    let encoder =
        PngEncoder::new_with_quality(file, CompressionType::Default, FilterType::Adaptive);
    Ok(picture.write_with_encoder(encoder)?)
}
