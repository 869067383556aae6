//! An MP4, by piping raw pictures to ffmpeg.

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use image::RgbaImage;

const MISSING: &str = "an MP4 needs ffmpeg, which is not on the PATH. Install it (`apt install \
    ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`), or write a .gif instead";

/// Players want 4:2:0, which needs even sides, and guess the colours of a video that has no tags.
const OUTPUT_OPTIONS: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 \
    -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 \
    -crf 18 -movflags +faststart -f mp4 -y";

pub fn write(
    path: &Path,
    size: [u32; 2],
    fps: f64,
    pictures: impl Iterator<Item = Result<RgbaImage>>,
) -> Result<()> {
    // A pipe could fill up and block ffmpeg while this thread is blocked on feeding it.
    let log = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    let mut command = command(path, size, fps);
    let mut ffmpeg = command
        .stderr(log.reopen()?)
        .spawn()
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound => anyhow!(MISSING),
            _ => anyhow!(error).context("cannot start ffmpeg"),
        })?;
    let fed = feed(&mut ffmpeg, pictures);
    let status = ffmpeg.wait()?;
    let took_all = fed?;
    let said = std::fs::read(log.path())?;
    let said = String::from_utf8_lossy(&said);
    ensure!(
        status.success() && took_all,
        "ffmpeg failed ({status}): {}",
        said.trim()
    );
    Ok(())
}

fn command(path: &Path, [width, height]: [u32; 2], fps: f64) -> Command {
    // Without the prefix, ffmpeg takes a leading dash for an option and a colon for a protocol.
    let mut output = OsString::from("file:");
    output.push(path);
    let mut command = Command::new("ffmpeg");
    command
        .args([
            "-loglevel",
            "error",
            "-f",
            "rawvideo",
            "-pixel_format",
            "rgba",
        ])
        .args(["-video_size", &format!("{width}x{height}")])
        .args(["-framerate", &format!("{fps:.4}"), "-i", "pipe:0"])
        .args(OUTPUT_OPTIONS.split_whitespace())
        .arg(output)
        .stdin(Stdio::piped())
        .stdout(Stdio::null());
    command
}

/// Whether ffmpeg took every picture. If it did not, its own message says why.
fn feed(ffmpeg: &mut Child, pictures: impl Iterator<Item = Result<RgbaImage>>) -> Result<bool> {
    let mut pipe = ffmpeg.stdin.take().context("ffmpeg has no input")?;
    for picture in pictures {
        if pipe.write_all(&picture?).is_err() {
            return Ok(false);
        }
    }
    Ok(true)
}
