//! What is different on a page.

use egui_kittest::kittest::NodeT;

use super::*;

fn page() -> Window {
    let mut window = Window::open("demo");
    window.app().desktop.is_browser = true;
    window.settle();
    window
}

#[test]
fn nothing_quits_and_the_browser_keeps_its_own_keys() {
    let mut window = page();
    window.click_world([500.0, 200.0]);
    window.app().desktop.is_full_screen = true;
    window.press(Key::Escape);
    window.press(Key::F11);
    for key in [Key::Q, Key::Plus] {
        window.0.key_press_modifiers(Modifiers::CTRL, key);
    }
    window.app().ui.request(Action::Quit);
    window.settle();
    assert!(window.take_requests().is_empty() && !window.shows("Quit"));
    assert_eq!(
        (window.0.ctx.zoom_factor(), window.status().count),
        (1.0, 4)
    );
}

#[test]
fn files_go_only_through_the_browser() {
    let mut window = page();
    window.click("Workbench");
    window.click("Files");
    assert!(!window.shows("Scene file") && window.shows("goes to your downloads"));
    window.click("Open…");
    window.0.key_press_modifiers(Modifiers::CTRL, Key::S);
    window.settle();
    let save = r#"Browse(SaveBuilt { name: "demo.toml" })"#;
    assert_eq!(window.take_requests(), ["Browse(Open)", save]);
}

#[test]
fn what_needs_the_desktop_is_disabled_and_says_so() {
    let mut window = page();
    window.click("Workbench");
    window.run(3);
    for (tab, [offered, withheld], words) in [
        (
            "Files",
            ["Save GIF…", "Save MP4…"],
            "An MP4 needs the desktop",
        ),
        ("Stress", ["CPU", "GPU"], "GPU needs the desktop"),
    ] {
        window.click(tab);
        let is_disabled = |name| window.0.get_by_label(name).accesskit_node().is_disabled();
        assert!(!is_disabled(offered) && is_disabled(withheld) && window.shows(words));
    }
}

#[test]
fn the_help_tells_what_is_true_there() {
    let mut window = page();
    window.click("?");
    for text in ["Pinch", "Ctrl+S", "need the desktop program"] {
        assert!(window.shows(text), "{text}");
    }
    for text in ["Quit", "quit", "F11", "Ctrl+0"] {
        assert!(!window.shows(text), "{text}");
    }
}
