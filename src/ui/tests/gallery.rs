use egui_kittest::kittest::NodeT;

use super::*;
use crate::pacing::Mode;
use crate::scene::built_ins;

impl Window {
    /// Clicks a card, or a button on one.
    pub fn choose_scene(&mut self, label: &str) {
        self.click("Gallery");
        self.card(label).scroll_to_me();
        self.settle();
        self.card(label).click();
        self.settle();
    }

    fn card<'a>(&'a self, label: &'a str) -> egui_kittest::Node<'a> {
        self.0.get_by_role_and_label(Role::Button, label)
    }
}

#[test]
fn the_gallery_opens_every_built_in_scene_and_closes() {
    let mut window = Window::open("gas");
    for built_in in built_ins() {
        window.choose_scene(built_in.name);
        assert_eq!(window.status().scene.name, built_in.name);
        assert!(window.shows(&built_in.description()) && !window.shows("Choose a scene"));
    }
}

#[test]
fn the_first_card_begins_an_empty_scene_in_the_editor() {
    let mut window = Window::open("demo");
    window.choose_scene("New empty scene");
    let status = window.status();
    assert_eq!((&*status.scene.name, status.count), ("untitled", 0));
    assert!(window.app().ui.workbench.editor.is_open);
}

#[test]
fn one_click_runs_a_classic_under_its_own_pacing_until_another_scene_is_picked() {
    let mut window = Window::open("demo");
    window.choose_scene("Run applet under its original's pacing, fixed-sleep");
    assert_eq!(window.status().scene.name, "applet");
    assert!(window.status().running);
    assert_eq!(window.take_requests(), ["SetPacing(FixedSleep)"]);
    window.app().report.mode = Mode::FixedSleep;
    window.choose_scene("demo");
    assert_eq!(window.take_requests(), ["SetPacing(Vsync)"]);
}

#[test]
fn the_keyboard_starts_from_the_open_scene_and_moves_between_the_cards() {
    let mut window = Window::open("hourglass");
    window.click("Gallery");
    window.wait(0.5);
    let open = window.card("hourglass");
    assert!(open.is_focused());
    assert!(open.rect().top() > 60.0 && open.rect().bottom() < 600.0);
    let marks = ["hourglass", "drum"].map(|name| window.card(name).accesskit_node().toggled());
    assert_ne!(marks[0], marks[1]);
    for key in [Key::ArrowRight, Key::ArrowDown, Key::Enter] {
        window.press(key);
    }
    // Four to a row, so that is five cards on.
    assert_eq!(window.status().scene.name, "piston");
}

#[test]
fn every_card_has_a_tooltip_and_is_reached_by_tab_in_the_smallest_window() {
    let mut window = Window::open("demo");
    window.0.set_size(vec2(480.0, 320.0));
    window.settle();
    window.click("Gallery");
    window.assert_usable();
}

#[test]
fn esc_and_close_leave_the_scene_as_it_was() {
    let mut window = Window::open("demo");
    window.run(5);
    window.click("Gallery");
    window.press(Key::Escape);
    assert!(!window.shows("Choose a scene"));
    window.click("Gallery");
    window.click("Close");
    assert!(!window.shows("Choose a scene"));
    assert_eq!((window.status().tick, window.take_requests()), (5, vec![]));
}

#[test]
fn the_cards_fit_the_width_of_any_window() {
    let mut window = Window::open("demo");
    window.click("Gallery");
    for (width, height) in [(1.0, 1.0), (480.0, 320.0), (1920.0, 1080.0), (800.0, 600.0)] {
        window.0.set_size(vec2(width, height));
        window.settle();
        for name in built_ins().map(|it| it.name).filter(|_| width > 1.0) {
            let card = window.card(name).rect();
            let is_inside = card.left() > 0.0 && card.right() < width;
            assert!(is_inside && card.width() > 150.0, "{name}: {card:?}");
        }
    }
}
