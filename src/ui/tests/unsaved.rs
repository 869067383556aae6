use egui::os::OperatingSystem;
use tempfile::TempDir;

use super::*;

fn keeping(scene: &str, folder: &TempDir) -> Window {
    Window::new(Driver::open(scene).keeping_in(&folder.path().join("unsaved")))
}

#[test]
fn esc_closes_one_thing_at_a_time_and_asks_before_it_leaves_work() {
    let mut window = Window::open("demo");
    window.click_world([500.0, 200.0]);
    window.app().desktop.is_full_screen = true;
    for key in [Key::W, Key::Questionmark, Key::Escape] {
        window.press(key);
    }
    assert!(!window.shows("Next pacing mode") && window.shows("How it works"));
    window.press(Key::Escape);
    assert!(!window.shows("How it works") && window.take_requests().is_empty());
    window.press(Key::Escape);
    assert_eq!(window.take_requests(), ["ToggleFullScreen"]);
    window.app().desktop.is_full_screen = false;

    for presses in 1..=5 {
        window.press(Key::Escape);
        assert_eq!(window.shows("Quit with unsaved"), presses % 2 == 1);
    }
    window.press(Key::R);
    assert_eq!((window.take_requests(), window.status().count), (vec![], 4));
    window.answer("Quit");
    assert_eq!(window.take_requests(), ["Quit"]);
}

#[test]
fn a_double_click_on_save_does_not_replace_the_file_wherever_it_lands() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("old.toml");
    std::fs::write(&path, "old").unwrap();
    let mut window = Window::at_tab("demo", "Files");
    window.click("Scene file");
    let field = window.0.get_by_label("Scene file");
    field.type_text(path.to_str().unwrap());
    let save = window.0.get_by_label("Save scene").rect().center();
    for lands_on_replace in [false, true] {
        window.click("Save scene");
        let replace = window.0.get_by_label("Replace").rect().center();
        let second = if lands_on_replace { replace } else { save };
        window.drag(PointerButton::Primary, &[second]);
        window.answer("Cancel");
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
    }
}

#[test]
fn the_next_start_offers_work_until_it_is_answered() {
    let folder = TempDir::new().unwrap();
    for (answer, count) in [("Dismiss", 3), ("Restore", 4)] {
        keeping("lab", &folder).click_world([500.0, 200.0]);
        let mut window = keeping("demo", &folder);
        window.wait(13.0);
        assert!(window.shows("You left unsaved changes to lab."));
        window.click(answer);
        window.click("Workbench");
        window.click("Files");
        assert!(!window.shows("You left"));
        assert_eq!(window.status().count, count);
        assert!(window.shows("Unsaved work (1)"), "what was dismissed");
    }
}

#[test]
fn after_another_scene_is_picked_the_work_is_offered_briefly_and_stays_in_the_list() {
    let folder = TempDir::new().unwrap();
    let mut window = keeping("demo", &folder);
    window.click_world([500.0, 200.0]);
    window.choose_scene("lab");
    assert!(window.shows("Your changes to demo were kept."));
    window.wait(13.0);
    assert!(!window.shows("were kept"));
    for label in ["Workbench", "Files", "Unsaved work (1)"] {
        window.click(label);
    }
    window.wait(0.5);
    window.0.get_by_label_contains(" ago").click();
    window.settle();
    let status = window.status();
    assert_eq!((&*status.scene.name, status.count), ("demo", 4));
}

#[test]
fn work_that_cannot_be_kept_is_asked_about_before_quitting_or_opening() {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("unsaved"), "").unwrap();
    let mut window = keeping("demo", &folder);
    window.click_world([500.0, 200.0]);
    assert!(window.shows("cannot be kept"));
    window.app().ui.request(Action::Quit);
    window.answer("Cancel");
    assert!(window.take_requests().is_empty());
    window.choose_scene("lab");
    assert_eq!(window.status().count, 4);
    window.answer("Discard");
    assert_eq!(window.status().scene.name, "lab");
}

#[test]
fn each_system_has_its_own_shortcuts_and_not_the_others() {
    let ctrl = Modifiers::CTRL | Modifiers::COMMAND;
    let cmd = Modifiers::MAC_CMD | Modifiers::COMMAND;
    let on_mac = [
        (cmd | Modifiers::CTRL, Key::F),
        (cmd, Key::O),
        (cmd, Key::S),
        (cmd, Key::Q),
    ];
    let elsewhere = [
        (Modifiers::NONE, Key::F11),
        (ctrl, Key::O),
        (ctrl, Key::S),
        (ctrl, Key::Q),
    ];
    for (system, own, others, name) in [
        (OperatingSystem::Mac, on_mac, elsewhere, "Ctrl+Cmd+F"),
        (OperatingSystem::Windows, elsewhere, on_mac, "F11"),
    ] {
        let mut window = Window::open("demo");
        window.0.ctx.set_os(system);
        for (modifiers, key) in others.into_iter().chain(own) {
            window.0.key_press_modifiers(modifiers, key);
            window.settle();
        }
        let save = r#"Browse(SaveBuilt { name: "demo.toml" })"#;
        let expected = ["ToggleFullScreen", "Browse(Open)", save, "Quit"];
        assert_eq!(window.take_requests(), expected, "{system:?}");
        window.press(Key::Questionmark);
        assert!(window.shows(name));
    }
}

#[test]
fn a_drop_is_invited_only_where_it_would_arrive_and_the_dialogs_everywhere() {
    for takes_drops in [false, true] {
        let mut window = Window::at_tab("demo", "Files");
        window.app().desktop.takes_drops = takes_drops;
        window.click("Open…");
        window.click("Save scene…");
        window.click("Save moment…");
        let built = r#"Browse(SaveBuilt { name: "demo.toml" })"#;
        let moment = r#"Browse(Save { name: "demo-0.toml" })"#;
        assert_eq!(window.take_requests(), ["Browse(Open)", built, moment]);
        window.press(Key::Questionmark);
        let invitations = ["or drop one", "Drop a file"].map(|text| window.shows(text));
        assert_eq!(invitations, [takes_drops; 2]);
    }
}
