//! `share`, and links in the place of a scene.

use crate::program::{SceneFile, ballpit, output, refusal};

const SITE: &str = "https://example.org/pit/";

#[test]
fn a_link_runs_as_its_scene_does() {
    let options = ["--balls", "300", "--seed", "5"];
    for scene in ["gas", "galton", "lab"] {
        let link = output(&[&["share", scene, "--site", SITE], &options[..]].concat());
        assert!(link.starts_with(&format!("{SITE}#v1-")) && link.lines().count() == 1);
        let direct = output(&[&["trace", scene, "--ticks", "20"], &options[..]].concat());
        assert!(
            output(&["trace", &link, "--ticks", "20"]) == direct,
            "{scene}"
        );
    }
}

#[test]
fn the_site_comes_from_the_option_or_the_environment() {
    let expected = output(&["share", "lab", "--site", SITE]);
    let mut share = ballpit(&["share", "lab"]);
    (share.env("BALLPIT_SITE", SITE).assert()).stdout(expected);
    let run = share.env_remove("BALLPIT_SITE").assert().code(2);
    assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("--site"));
    assert!(refusal(&["share", "lab", "--site", "example.org"]).contains("https://"));
}

#[test]
fn a_link_cut_short_and_a_scene_too_large_for_one_exit_2() {
    let link = output(&["share", "lab", "--site", SITE]);
    assert!(refusal(&["trace", &link[..link.len() - 9], "--ticks", "1"]).contains("cut short"));
    let balls = "[[ball]]\nposition = [9, 9]\n".repeat(20_000);
    let scene = SceneFile::new(format!("world = [9999, 9999]\n{balls}"));
    assert!(refusal(&["share", scene.path(), "--site", SITE]).contains("as a file"));
}
