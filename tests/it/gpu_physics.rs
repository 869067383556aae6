//! `--physics gpu` through the commands. Its physics is checked in `src/solver/conformance`.

use serde_json::Value;
use tempfile::TempDir;

use crate::program::{SceneFile, output, refusal, trace};

#[test]
fn a_trace_follows_the_cpus_through_the_demos_bounces() {
    let [cpu, gpu] = ["cpu", "gpu"].map(|physics| {
        trace(
            "demo",
            &format!("--ticks 300 --every 20 --physics {physics}"),
        )
    });
    assert_eq!(cpu.len(), gpu.len());
    for (a, b) in cpu.iter().zip(&gpu) {
        assert_eq!((a.tick, a.ball, &a.color), (b.tick, b.ball, &b.color));
        // Rounding differs, and each impact magnifies that.
        assert!((a.x - b.x).hypot(a.y - b.y) < 0.1, "{a:?} {b:?}");
    }
}

#[test]
fn a_picture_drawn_from_the_device_is_like_the_cpus() {
    let dir = TempDir::new().unwrap();
    // The first is drawn as quads and the second as splats.
    for balls in ["300", "40000"] {
        let [cpu, gpu] = ["cpu", "gpu"].map(|physics| {
            let out = dir.path().join("picture.png").display().to_string();
            let line = format!("render gas --balls {balls} --ticks 3 --size 200x200 --physics");
            let line = line.split(' ').chain([physics, "--out", &out]);
            output(&line.collect::<Vec<_>>());
            image::open(&out).unwrap().into_rgb8()
        });
        let pairs = cpu.iter().zip(gpu.iter());
        let unlike = pairs.filter(|(a, b)| a.abs_diff(**b) > 2).count();
        assert!(unlike < cpu.len() / 200, "{balls} balls: {unlike}");
    }
}

#[test]
fn bench_names_the_solver_and_its_adapter() {
    let line = "bench gas --balls 500 --ticks 3 --physics gpu --no-draw --json";
    let figures = output(&line.split(' ').collect::<Vec<_>>());
    let figures: Value = serde_json::from_str(&figures).unwrap();
    assert_eq!(figures["physics"], "gpu");
    assert!(figures["adapter"].is_string() && figures["draw_ms"].is_null());
}

#[test]
fn a_scene_it_cannot_run_is_refused_and_not_run_on_the_cpu() {
    let speck = SceneFile::new("world = [1e6, 1e6]\n[[ball]]\nposition = [5, 5]\nradius = 0.01");
    for (scene, reason) in [("lab", "only on the CPU"), (speck.path(), "radius 0.01")] {
        let message = refusal(&["trace", scene, "--ticks", "1", "--physics", "gpu"]);
        assert!(message.contains(reason), "{message}");
    }
}
