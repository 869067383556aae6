//! `render`: pictures and recordings, read back and checked against the scene.

use std::fs;
use std::path::Path;
use std::process::Command;

use image::RgbImage;
use tempfile::TempDir;

use crate::program::{SceneFile, ballpit, output, refusal, trace};

pub const RED: [u8; 3] = [255, 0, 0];
pub const BACKGROUND: [u8; 3] = [20, 40, 60];

/// At tick N its ball is at (20 + 2N, 30).
pub fn glide() -> SceneFile {
    SceneFile::new(
        "world = [161, 61]\nbackground = '#14283c'\n\
         [[ball]]\nposition = [20, 30]\nvelocity = [2, 0]\nradius = 10\ncolor = 'red'",
    )
}

/// `options` are separated by spaces.
pub fn render(scene: &str, options: &str, out: &Path) -> assert_cmd::Command {
    let mut command = ballpit(&["render", scene]);
    command.args(options.split_whitespace());
    command.arg("--out").arg(out);
    command
}

fn picture_with(scene: &str, options: &str, variables: &[(&str, &str)]) -> RgbImage {
    let dir = TempDir::new().unwrap();
    let out = dir.path().join("picture.png");
    let mut command = render(scene, options, &out);
    command.envs(variables.iter().copied());
    command.assert().success().stdout("");
    image::open(out).unwrap().into_rgb8()
}

pub fn picture(scene: &str, options: &str) -> RgbImage {
    picture_with(scene, options, &[])
}

/// The middle of the pixels that are near a colour.
pub fn find(picture: &RgbImage, color: [u8; 3]) -> [f64; 2] {
    let is_near = |pixel: [u8; 3]| (0..3).all(|index| pixel[index].abs_diff(color[index]) < 40);
    let found: Vec<[u32; 2]> = (picture.enumerate_pixels())
        .filter_map(|(x, y, pixel)| is_near(pixel.0).then_some([x, y]))
        .collect();
    let sum = |axis: usize| found.iter().map(|at| f64::from(at[axis])).sum::<f64>();
    [0, 1].map(|axis| sum(axis) / found.len() as f64 + 0.5)
}

#[track_caller]
pub fn assert_at(found: [f64; 2], expected: [f64; 2], tolerance: f64) {
    let distance = (found[0] - expected[0]).hypot(found[1] - expected[1]);
    assert!(distance <= tolerance, "{found:?} is not {expected:?}");
}

fn names_in(dir: &TempDir) -> Vec<String> {
    let entries = fs::read_dir(dir).unwrap();
    let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
    entries.map(Result::unwrap).map(name).collect()
}

#[test]
fn a_picture_shows_the_balls_where_the_trace_has_them() {
    let picture = picture("demo", "--ticks 100");
    let rows = trace("demo", "--ticks 100 --every 100");
    for (row, color) in rows[3..].iter().zip([RED, [0, 0, 255], [0, 255, 0]]) {
        assert_at(find(&picture, color), [row.x, row.y], 0.3);
        assert_eq!(picture[(row.x as u32, row.y as u32)].0, color);
    }
}

#[test]
fn a_ball_on_the_gpu_is_drawn_where_it_has_flown() {
    let picture = picture(glide().path(), "--ticks 30 --physics gpu");
    assert_at(find(&picture, RED), [80.0, 30.0], 0.3);
}

#[test]
fn a_picture_has_the_size_of_the_world_or_fits_it_into_the_one_given() {
    let scene = glide();
    let natural = picture(scene.path(), "");
    assert_eq!(natural.dimensions(), (161, 61));
    assert_eq!(natural[(80, 30)].0, BACKGROUND);

    // Twice the size, with 39 rows of margin above and below.
    let fitted = picture(scene.path(), "--size 322x200 --ticks 5");
    assert_eq!(fitted.dimensions(), (322, 200));
    assert_at(find(&fitted, RED), [60.0, 99.0], 0.3);
    assert_eq!(picture(scene.path(), "--size 1x1").dimensions(), (1, 1));
}

#[test]
fn every_built_in_scene_shows_something() {
    for line in output(&["scenes"]).lines() {
        let name = line.split(' ').next().unwrap();
        let picture = picture(name, "--ticks 3 --size 160x120");
        let mut colors: Vec<_> = picture.pixels().map(|pixel| pixel.0).collect();
        colors.sort_unstable();
        colors.dedup();
        // The margin, the background, and what is on it.
        assert!(colors.len() >= 3, "{name}");
    }
}

#[test]
fn a_message_is_drawn_in_the_picture() {
    let ink = |options| {
        let picture = picture("welcome", options);
        picture.pixels().filter(|pixel| pixel[1] < 128).count()
    };
    assert!(ink("--ticks 4 --message WWWWWW") > 2 * ink("--ticks 4 --message iiiiii"));
}

#[test]
fn splats_and_quads_give_a_crowd_the_same_look() {
    let [splats, quads] = ["auto", "quads"].map(|draw| {
        let picture = picture("gas", &format!("--balls 5e4 --size 160x160 --draw {draw}"));
        image::imageops::thumbnail(&picture, 20, 20)
    });
    let differences = splats.iter().zip(quads.iter()).map(|(a, b)| a.abs_diff(*b));
    // Each pixel is the mean of an 8 × 8 block. The balls add some 40 levels to the background.
    assert!(differences.max().unwrap() <= 3);
}

#[test]
#[cfg(target_os = "linux")]
fn opengl_gives_the_same_picture() {
    for (scene, options) in [("lab", "--ticks 9"), ("gas", "--size 200x200")] {
        let usual = picture(scene, options);
        let opengl = picture_with(scene, options, &[("WGPU_BACKEND", "gl")]);
        let differences = usual.iter().zip(opengl.iter()).map(|(a, b)| a.abs_diff(*b));
        // Drivers round their blending differently.
        assert!(differences.max().unwrap() <= 3, "{scene}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn opengl_that_claims_compute_and_cannot_compile_it_still_draws() {
    // What NVIDIA's driver offers, played by Mesa.
    let version_3_3 = [
        ("WGPU_BACKEND", "gl"),
        ("MESA_GL_VERSION_OVERRIDE", "3.3"),
        ("MESA_GLSL_VERSION_OVERRIDE", "330"),
    ];
    let quads = picture("gas", "--size 200x200 --draw quads");
    let old = picture_with("gas", "--size 200x200", &version_3_3);
    let differences = quads.iter().zip(old.iter()).map(|(a, b)| a.abs_diff(*b));
    assert!(differences.max().unwrap() <= 3);
}

/// The frames of a recording as ffmpeg decodes them, and its length in seconds.
pub fn play(path: &Path, [width, height]: [u32; 2]) -> (Vec<RgbImage>, f64) {
    let run = |program: &str, before: &str, after: &str| {
        let mut command = Command::new(program);
        command.args(before.split(' ')).arg(path);
        let output = command.args(after.split(' ')).output();
        let output = output.expect("this test needs ffmpeg");
        assert!(output.status.success(), "{output:?}");
        output.stdout
    };
    let raw = "-fps_mode passthrough -pix_fmt rgb24 -f rawvideo -";
    let bytes = run("ffmpeg", "-v error -i", raw);
    let frames = bytes.chunks((width * height * 3) as usize);
    let frames = frames.map(|frame| RgbImage::from_raw(width, height, frame.to_vec()).unwrap());
    let length = run("ffprobe", "-show_entries format=duration", "-of csv=p=0");
    let seconds = String::from_utf8(length).unwrap().trim().parse().unwrap();
    (frames.collect(), seconds)
}

#[test]
fn a_gif_plays_the_run_at_its_true_speed_and_leaves_no_ghosts() {
    let (scene, dir) = (glide(), TempDir::new().unwrap());
    let out = dir.path().join("run.GIF");
    render(scene.path(), "--ticks 60", &out).assert().success();
    let (frames, seconds) = play(&out, [161, 61]);

    // 50 frames a second are 1.2 ticks apart.
    assert_eq!((frames.len(), seconds), (51, 1.02));
    for (index, frame) in frames.iter().enumerate() {
        assert_at(find(frame, RED), [20.0 + 2.4 * index as f64, 30.0], 0.3);
    }
    assert!(frames[50] == picture(scene.path(), "--ticks 60"));
}

#[test]
fn an_mp4_has_a_frame_for_each_tick_whatever_its_name() {
    let (scene, dir) = (glide(), TempDir::new().unwrap());
    let name = "-y $(x); %03d 'run'.mp4";
    let mut command = render(scene.path(), "--ticks 29", &Path::new(".").join(name));
    let run = command.current_dir(&dir).assert().success();
    let said = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(said.contains("(162x62)"), "{said}");
    let video = fs::read(dir.path().join(name)).unwrap();
    assert!(video.windows(4).any(|tag| tag == b"avc1"), "not H.264");
    assert_eq!(names_in(&dir), [name]);

    // Odd sides are padded.
    let (frames, seconds) = play(&dir.path().join(name), [162, 62]);
    assert_eq!((frames.len(), seconds), (30, 0.5));
    for (tick, frame) in frames.iter().enumerate() {
        // Video keeps colour at half the resolution.
        assert_at(find(frame, RED), [20.0 + 2.0 * tick as f64, 30.0], 1.0);
    }
}

/// The stderr of a run that must exit 1.
fn failure(command: &mut assert_cmd::Command) -> String {
    let run = command.assert().code(1);
    String::from_utf8_lossy(&run.get_output().stderr).into_owned()
}

#[test]
fn without_ffmpeg_an_older_file_stays_and_the_error_says_what_to_install() {
    let dir = TempDir::new().unwrap();
    let out = dir.path().join("run.mp4");
    fs::write(&out, "older").unwrap();
    let said = failure(render("demo", "--ticks 2", &out).env("PATH", dir.path()));
    assert!(said.contains("apt install ffmpeg"), "{said}");
    assert_eq!(fs::read(&out).unwrap(), b"older");
    assert_eq!(names_in(&dir), ["run.mp4"]);
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_recording_leaves_the_older_file_and_nothing_else() {
    let dir = TempDir::new().unwrap();
    let out = dir.path().join("run.gif");
    fs::write(&out, "older").unwrap();
    let mut recording = Command::new(env!("CARGO_BIN_EXE_ballpit"))
        .args("render demo --size 64x64 --ticks 1e6 --out run.gif".split(' '))
        .current_dir(&dir)
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    crate::display::wait_for("the recording", || (names_in(&dir).len() > 1).then_some(()));
    let id = recording.id().to_string();
    Command::new("kill").args(["-INT", &id]).status().unwrap();

    assert_eq!(recording.wait().unwrap().code(), Some(1));
    assert_eq!(fs::read(&out).unwrap(), b"older");
    assert_eq!(names_in(&dir), ["run.gif"]);
}

#[test]
fn a_path_that_cannot_be_written_is_named_before_the_run() {
    let dir = TempDir::new().unwrap();
    let taken = dir.path().join("folder.png");
    fs::create_dir(&taken).unwrap();
    for out in [dir.path().join("missing/picture.png"), taken] {
        let said = failure(&mut render("demo", "--ticks 1e15", &out));
        assert!(said.contains(out.to_str().unwrap()), "{said}");
    }
}

#[test]
fn a_bad_argument_is_named() {
    for (options, cause) in [
        ("--out a.jpg", ".png, .gif or .mp4"),
        ("--out a.png --size 0x10", "--size"),
        ("--out a.png --size 16385x10", "16384"),
        ("--out a.png --ticks -1", "--ticks"),
        ("--out a.gif --fps 60", "1 to 50"),
        ("--out a.png --adapter abacus", "there are:"),
    ] {
        let words: Vec<_> = "render demo".split(' ').chain(options.split(' ')).collect();
        let said = refusal(&words);
        assert!(said.contains(cause), "{options}: {said}");
    }
}

#[test]
fn without_an_adapter_the_error_says_what_to_try() {
    let dir = TempDir::new().unwrap();
    let mut command = render("demo", "", &dir.path().join("picture.png"));
    let said = failure(command.env("WGPU_BACKEND", "noop"));
    assert!(said.contains("no graphics adapter"), "{said}");
    assert!(said.contains("WGPU_BACKEND=noop"), "{said}");
    assert!(names_in(&dir).is_empty());
}
