//! `render` with `--from`, `--speed`, `--view` and `--arrows`.

use tempfile::TempDir;

use crate::program::refusal;
use crate::render::{BACKGROUND, RED, assert_at, find, glide, picture, play, render};

/// Of arrows on a dark background.
const INK: [u8; 3] = [240; 3];

#[test]
fn a_view_fills_the_picture_or_is_fitted_into_it() {
    let scene = glide();
    let natural = picture(scene.path(), "--from 20 --view 40,10,120,50");
    assert_eq!(natural.dimensions(), (80, 40));
    assert_at(find(&natural, RED), [20.0, 20.0], 0.3);

    // Three times the size, with 40 rows of margin above and below.
    let fitted = picture(
        scene.path(),
        "--ticks 20 --view 40,10,120,50 --size 240x200",
    );
    assert_at(find(&fitted, RED), [60.0, 100.0], 0.3);
    assert_eq!(
        [39, 40].map(|y| fitted[(200, y)].0 == BACKGROUND),
        [false, true]
    );
}

#[test]
fn a_view_may_reach_past_the_world() {
    let picture = picture(glide().path(), "--view -30,-20,70,80 --size 200x200");
    assert_at(find(&picture, RED), [100.0, 100.0], 0.3);
    let is_world = |(x, y)| picture[(x, y)].0 == BACKGROUND;
    let found = [(59, 50), (60, 50), (190, 161), (190, 162)].map(is_world);
    assert_eq!(found, [false, true, true, false]);
}

#[test]
fn an_arrow_ends_where_its_ball_will_be_in_twelve_ticks() {
    for physics in ["cpu", "gpu"] {
        let options = format!("--ticks 10 --arrows --size 644x244 --physics {physics}");
        let picture = picture(glide().path(), &options);
        let inked = Vec::from_iter((0..644).filter(|&x| picture[(x, 120)][1] > INK[1] / 2));
        // From x = 40 to 64 at four times the size, and a round end of 0.75 px at each.
        assert!(inked[0].abs_diff(160) <= 1, "{inked:?}");
        assert!(inked[inked.len() - 1].abs_diff(255) <= 1, "{inked:?}");
    }
}

#[test]
fn slow_motion_falls_between_the_ticks_of_its_stretch() {
    let (scene, dir) = (glide(), TempDir::new().unwrap());
    // A GIF's 50 frames a second are 0.3 ticks apart, and an MP4's 60 are 0.25.
    for (name, physics, frames, step) in [("a.gif", "gpu", 11, 0.3), ("a.mp4", "cpu", 13, 0.25)] {
        let out = dir.path().join(name);
        let options = "--from 20 --ticks 23 --speed 0.25 --view 45,15,85,45 --size 160x120";
        let mut command = render(scene.path(), options, &out);
        command.args(["--physics", physics]).assert().success();
        let (pictures, _) = play(&out, [160, 120]);
        assert_eq!(pictures.len(), frames);
        for (index, picture) in pictures.iter().enumerate() {
            // Video keeps colour at half the resolution.
            let x = 4.0 * (15.0 + 2.0 * step * index as f64);
            assert_at(find(picture, RED), [x, 60.0], 1.0);
        }
    }
}

#[test]
fn modes_side_by_side_start_from_the_first_tick_in_the_view() {
    let options = "--pacing vsync --from 50 --ticks 50 --view 21,0,161,61";
    // A panel's corner is at (12, 52).
    let picture = picture(glide().path(), options);
    assert_at(find(&picture, RED), [12.0 + 99.0, 52.0 + 30.0], 0.3);
}

#[test]
fn a_bad_stretch_or_view_is_named() {
    for (options, cause) in [
        ("--from 9 --ticks 8", "--from 9 is after --ticks 8"),
        ("--from -1", "--from"),
        ("--speed 0", "0.001 to 1000"),
        ("--view 0,0,10", "four numbers"),
        ("--view 0,0,nan,10", "edges from"),
        ("--view 10,0,10,10", "left < right"),
        ("--view 800,0,900,100", "0,0,760,460"),
        ("--view 0,0,100,1", "at least 4 px"),
    ] {
        let line = format!("render demo --out a.gif {options}");
        let said = refusal(&Vec::from_iter(line.split(' ')));
        assert!(said.contains(cause), "{options}: {said}");
    }
}
