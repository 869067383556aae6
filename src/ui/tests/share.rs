use super::*;
use crate::scene::Scene;

const SITE: &str = "https://example.org/pit/";

/// Clicks the control, and returns all that is put on the clipboard as a result.
fn copied_by(window: &mut Window, label: &str) -> Vec<String> {
    let at = window.0.get_by_label(label).rect().center();
    window.0.hover_at(at);
    window.button(PointerButton::Primary, at, true);
    window.settle();
    window.button(PointerButton::Primary, at, false);
    let mut copied = Vec::new();
    for _ in 0..5 {
        window.0.step();
        for command in &window.0.output().platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                copied.push(text.clone());
            }
        }
    }
    copied
}

#[test]
fn one_click_copies_a_link_to_the_scene() {
    let mut window = Window::open("lab");
    window.app().desktop.is_browser = true;
    window.app().ui.set_site(format!("{SITE}?scene=lab"));
    window.click_world([500.0, 200.0]);
    let copied = copied_by(&mut window, "Share");
    assert!(copied.len() == 1 && copied[0].starts_with(&format!("{SITE}#")));
    assert_eq!(Scene::from_link(&copied[0]).unwrap().count(), 4);
    assert!(window.shows("Link copied") && !window.shows("Change site"));
    assert_eq!(copied_by(&mut window, "Copy"), copied);

    window.0.set_size(vec2(360.0, 640.0));
    window.settle();
    for label in ["Link", "Copy", "Close"] {
        let rect = window.0.get_by_label(label).rect();
        assert!(rect.left() >= 0.0 && rect.right() <= 360.0, "{label}");
    }
    window.press(Key::Escape);
    assert!(!window.shows("Link copied") && window.take_requests().is_empty());
}

#[test]
fn the_desktop_asks_for_the_site_once() {
    let mut window = Window::open("lab");
    // A slow frame holds both the press and the release.
    let pos = window.0.get_by_label("Share").rect().center();
    let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
    let click = [true, false].map(|pressed| Event::PointerButton {
        pos,
        button,
        pressed,
        modifiers,
    });
    window.0.input_mut().events.extend(click);
    window.settle();
    window.press(Key::Enter);
    assert!(window.shows("is not a site's address"));
    window.0.get_by_label("Site address").type_text(SITE);
    window.settle();
    let copied = copied_by(&mut window, "Copy link");
    assert!(copied[0].starts_with(SITE));
    window.click("Close");
    assert_eq!(copied_by(&mut window, "Share"), copied);
    window.click("Change site…");
    assert_eq!(window.0.get_by_label("Site address").value().unwrap(), SITE);
    window.press(Key::Escape);
    assert!(!window.shows("Site address") && window.take_requests().is_empty());
}

#[test]
fn a_pasted_link_opens_and_other_text_does_nothing() {
    let mut window = Window::open("lab");
    let link = format!("{SITE}#{}", Scene::empty().to_fragment().unwrap());
    for (text, name) in [("gas", "lab"), (&link, "untitled")] {
        window.0.event(Event::Paste(text.to_owned()));
        window.settle();
        assert_eq!(window.status().scene.name, name);
    }
}
