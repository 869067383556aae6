//! An MP4, by piping raw pictures to ffmpeg.

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::{ChildStdin, Command, Stdio};
use std::thread;

use anyhow::{Context, Result, anyhow, ensure};
use image::RgbaImage;

const MISSING: &str = "an MP4 needs ffmpeg, which is not on the PATH. Install it (`apt install \
    ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`), or write a .gif instead";

/// Players guess the colours of a video that has no tags. Unless a codec is named, an ffmpeg with no
/// H.264 encoder quietly takes one that browsers cannot play.
const OUTPUT_OPTIONS: &str = "-c:v h264 -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 \
    -color_trc iec61966-2-1 -crf 18 -movflags +faststart -f mp4 -y";

/// Players want 4:2:0, which needs even sides.
pub fn padded(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| side.next_multiple_of(2))
}

pub fn write(
    path: &Path,
    size: [u32; 2],
    fps: f64,
    pictures: impl Iterator<Item = Result<RgbaImage>>,
) -> Result<()> {
    let mut ffmpeg = command(path, size, fps)
        .spawn()
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound => anyhow!(MISSING),
            _ => anyhow!(error).context("cannot start ffmpeg"),
        })?;
    let input = ffmpeg.stdin.take().context("ffmpeg has no input")?;
    // Its errors are read meanwhile, or they could fill their pipe and block it. A file would not
    // do for them, since the error may be that the disk is full.
    let listener = thread::Builder::new().spawn(|| ffmpeg.wait_with_output())?;
    let fed = feed(input, pictures);
    let ended = (listener.join()).map_err(|_| anyhow!("cannot wait for ffmpeg"))??;
    let took_all = fed?;
    let errors = String::from_utf8_lossy(&ended.stderr);
    // ffmpeg exits 0 when only its last writes fail, but it prints nothing unless something did.
    ensure!(errors.trim().is_empty(), "ffmpeg failed: {}", errors.trim());
    ensure!(
        ended.status.success() && took_all,
        "ffmpeg stopped early ({})",
        ended.status
    );
    Ok(())
}

fn command(path: &Path, [width, height]: [u32; 2], fps: f64) -> Command {
    // Without the prefix, ffmpeg takes a leading dash for an option and a colon for a protocol.
    let mut output = OsString::from("file:");
    output.push(path);
    let [even_width, even_height] = padded([width, height]);
    let filters = format!("pad={even_width}:{even_height},scale=out_color_matrix=bt709");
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
        .args(["-vf", &filters])
        .args(OUTPUT_OPTIONS.split_whitespace())
        .arg(output)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    command
}

/// Whether ffmpeg took every picture. If it did not, its own message says why.
fn feed(mut pipe: ChildStdin, pictures: impl Iterator<Item = Result<RgbaImage>>) -> Result<bool> {
    for picture in pictures {
        if pipe.write_all(&picture?).is_err() {
            return Ok(false);
        }
    }
    Ok(true)
}
