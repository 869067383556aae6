use super::*;
use crate::scene::{Overrides, built_ins};

/// Made with Python's zlib and base64. It must open in every release, so never change it.
const VERSION_1: &str = "v1-Jc3BDcMgDAXQu6dggDRySFBPncTiQAFVSCiugIA6UufoYnWU25f1n38brH5f6LHUxLt6qAUGl\
                         xwk0Yo4KY1o4VVcT-0jR5y1gRrjWbgD0dPlbC28uaZ2PaBNlBHUY2Z_KVondVtmY0X4wiMI8Xz\
                         s7RzUUFxIR5W8wR8-12a3eabd";

fn refusal(link: &str) -> String {
    Scene::from_link(link).unwrap_err().to_string()
}

#[test]
fn a_link_of_version_1_opens() {
    let scene = Scene::from_link(&format!("https://example.org/a/#{VERSION_1}")).unwrap();
    assert_eq!((&*scene.name, &scene.path), ("two é", &None));
    assert_eq!((scene.world, scene.seed), ([300.0, 200.0], 7));
    assert_eq!((scene.laws.gravity, scene.count()), ([0.0, 0.25], 13));
    assert_eq!(scene.balls[0].ball.body.velocity, [3.0, -1.5]);
}

#[test]
fn every_built_in_scene_comes_back_from_a_link_that_fits_a_chat_message() {
    for built_in in built_ins() {
        let scene = Scene::load(built_in.name, &Overrides::default()).unwrap();
        let fragment = scene.to_fragment().unwrap();
        assert!(fragment.len() < 1_900, "{}", scene.name);
        let opened = Scene::from_link(&fragment).unwrap();
        assert_eq!(
            (opened.to_toml(), opened.name),
            (scene.to_toml(), scene.name)
        );
    }
}

#[test]
fn a_link_survives_mail_and_chat_programs() {
    let expected = Scene::from_link(VERSION_1);
    let (head, tail) = VERSION_1.split_at(50);
    let encoded = String::from_iter(VERSION_1.bytes().map(|byte| format!("%{byte:02X}")));
    for link in [
        format!("<https://example.org/#{VERSION_1}>"),
        format!("(https://example.org/?start#{VERSION_1})."),
        format!("_https://example.org/#{VERSION_1}_"),
        format!(" #{head}\r\n  {tail}\n"),
        format!("#{head}%0A%20\u{200b}{tail}"),
        format!("https://example.org/%23{encoded}"),
        format!("#{VERSION_1}?utm_source=mail"),
    ] {
        assert_eq!(Scene::from_link(&link), expected, "{link}");
    }
}

#[test]
fn a_link_cut_or_altered_anywhere_is_refused() {
    for at in 0..VERSION_1.len() {
        let (head, tail) = VERSION_1.split_at(at);
        let other = if tail.starts_with('A') { 'B' } else { 'A' };
        assert_eq!(refusal(head), DAMAGED);
        assert_eq!(refusal(&format!("{head}{}", &tail[1..])), DAMAGED);
        assert_eq!(refusal(&format!("{head}{other}{}", &tail[1..])), DAMAGED);
    }
}

#[test]
fn a_link_that_is_whole_but_unusable_says_why() {
    let scene_of = |bytes| format!("a\nworld = [9, 9]\n#{}", " ".repeat(bytes - 18));
    assert!(Scene::from_link(&pack(scene_of(MAX_LINKED_BYTES).as_bytes())).is_ok());
    for (link, cause) in [
        (pack(scene_of(MAX_LINKED_BYTES + 1).as_bytes()), "1 MiB"),
        (format!("v1-{}", "A".repeat(MAX_LINK_CHARS)), "too long"),
        ("v2-anything".to_owned(), "needs a newer one"),
        ("https://example.org/".to_owned(), "holds no scene"),
        (pack(b"a\nworld = [9, 9]\ngravty = 1"), "`gravity`"),
        (pack(b"a\n\xff"), DAMAGED),
        (pack(b"no scene"), DAMAGED),
        (format!("v1-____-{}", checksum("v1-____")), DAMAGED),
    ] {
        let message = refusal(&link);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_name_from_a_link_is_short_and_no_path() {
    let long = "é".repeat(MAX_NAME_CHARS);
    for (name, plain) in [
        ("../../.bashrc", "_.._.bashrc"),
        (r"C:\x", "C__x"),
        ("\x1b[2J\u{202e}", "_[2J_"),
        (" .. ", "shared"),
        (&format!("{long}more"), &long),
    ] {
        let link = pack(format!("{name}\nworld = [9, 9]").as_bytes());
        assert_eq!(Scene::from_link(&link).unwrap().name, plain);
    }
}

#[test]
fn no_link_is_made_that_would_not_open() {
    let mut large = Scene::from_link(VERSION_1).unwrap();
    let mut fast = large.clone();
    // No ball's table is as short as 50 bytes.
    large.balls = vec![large.balls[0]; MAX_LINKED_BYTES / 50];
    fast.balls[0].ball.body.velocity = [1e9, 0.0];
    for (scene, cause) in [(large, "too large"), (fast, "velocity")] {
        let message = scene.to_fragment().unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains("as a file"));
    }
}

#[test]
fn a_site_is_read_from_any_link_to_it() {
    let site = Site::parse(" HTTPS://example.org/pit/?scene=gas#v1-old\n").unwrap();
    assert_eq!(site.link("new"), "HTTPS://example.org/pit/#new");
    for bad in ["", "example.org", "https://", "ftp://a", "http://a b"] {
        assert!(Site::parse(bad).is_err(), "{bad}");
    }
}
