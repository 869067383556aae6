//! What every control must have, and what no control may lose.

use std::collections::HashSet;

use egui_kittest::Node;
use egui_kittest::kittest::NodeT;

use super::*;

pub const TABS: [&str; 9] = [
    "Edit",
    "Physics",
    "Inspect",
    "Measure",
    "Plots",
    "Files",
    "Pacing",
    "Stress",
    "How it works",
];

pub fn is_control(node: &Node) -> bool {
    use Role::*;
    matches!(
        node.accesskit_node().role(),
        Button
            | CheckBox
            | RadioButton
            | Slider
            | SpinButton
            | TextInput
            | ComboBox
            | Link
            | ColorWell
    )
}

pub fn name(node: &Node) -> String {
    node.accesskit_node().label().unwrap_or_default()
}

/// A slider's field shares the tooltip of its slider.
fn has_tooltip(node: &Node) -> bool {
    let is_described = |node: &Node| node.accesskit_node().description().is_some();
    let is_slider = |node: &Node| node.accesskit_node().role() == Role::Slider;
    let has_described_slider =
        |parent: Node| (parent.children()).any(|it| is_slider(&it) && is_described(&it));
    is_described(node) || node.parent().is_some_and(has_described_slider)
}

impl Window {
    /// Every control on show has a name and a tooltip, and Tab reaches it and brings it into view.
    /// While a dialog is open, that is asked of the controls in it.
    pub(super) fn assert_usable(&mut self) {
        let root = self
            .0
            .query_all_by_role(Role::Dialog)
            .last()
            .unwrap_or(self.0.root());
        let mut unreached = Vec::new();
        for control in root.children_recursive().filter(is_control) {
            assert!(!name(&control).is_empty(), "no name: {control:?}");
            assert!(has_tooltip(&control), "no tooltip: {}", name(&control));
            if !control.accesskit_node().is_disabled() {
                unreached.push((control.accesskit_node().id(), name(&control)));
            }
        }
        assert!(!unreached.is_empty());
        let mut reached = HashSet::new();
        // Twice round is enough from any start, and a few stops are not controls.
        for _ in 0..2 * unreached.len() + 20 {
            self.press(Key::Tab);
            // Scrolling begins in the frame after the focus has moved.
            self.settle();
            let Some(node) = self.0.root().children_recursive().find(Node::is_focused) else {
                continue;
            };
            if !reached.insert(node.accesskit_node().id()) {
                break;
            }
            let ctx = &self.0.ctx;
            let shown = ctx
                .read_response(ctx.memory(|it| it.focused()).unwrap())
                .unwrap();
            let in_view = shown.interact_rect.intersect(ctx.content_rect());
            assert!(
                in_view.contains(shown.rect.center()),
                "out of view: {}",
                name(&node)
            );
        }
        unreached.retain(|(id, _)| !reached.contains(id));
        assert!(unreached.is_empty(), "Tab does not reach {unreached:?}");
        self.0.ctx.memory_mut(|memory| memory.stop_text_input());
        self.settle();
    }

    pub(super) fn focus(&mut self, label: &str) {
        self.0.get_by_label(label).focus();
        self.settle();
    }
}

#[test]
fn every_control_of_every_tab_has_a_tooltip_and_is_reached_by_tab() {
    let mut window = Window::open("demo");
    window.click_world([500.0, 200.0]);
    window.assert_usable();
    window.click_world([300.0, 150.0]);
    for label in ["Workbench", "Measure", "Ruler"] {
        window.click(label);
    }
    window.run(3);
    for tab in TABS {
        window.click(tab);
        window.assert_usable();
    }
}

#[test]
fn the_dialogs_and_the_smallest_window_are_as_usable() {
    let mut window = Window::at_tab("judder", "Pacing");
    window.0.set_size(vec2(480.0, 320.0));
    window.settle();
    window.run(3);
    window.assert_usable();
    assert!(window.slider("Timeline").width() > 100.0);
    for opener in ["Side by side", "?"] {
        window.click(opener);
        window.assert_usable();
        window.press(Key::Escape);
    }
    window.click("Plots");
    window.click("Enlarge Energy");
    window.assert_usable();
}

#[test]
fn enter_presses_the_focused_control_and_the_focus_stays_on_it() {
    let mut window = Window::at_tab("demo", "Inspect");
    window.focus("Next");
    for id in 0..3 {
        window.press(Key::Enter);
        assert_eq!(window.status().selection.as_ref().unwrap().mark.id, id);
    }
    window.focus("Arrows");
    window.press(Key::Enter);
    assert_eq!(window.status().arrows.marks.len(), 3);
}

#[test]
fn esc_gives_up_the_focus_before_it_quits() {
    let mut window = Window::open("demo");
    window.press(Key::Tab);
    window.press(Key::Escape);
    assert!(window.take_requests().is_empty());
    window.press(Key::Escape);
    assert_eq!(window.take_requests(), ["Quit"]);
}

#[test]
fn tabbing_through_the_laws_does_not_round_them() {
    let scene =
        "world = [99, 99]\ngravity = [0.0123456, 2.123456]\ndamping = 0.5\nrestitution = 0.123456";
    let mut window = Window::new(Driver::parse(scene));
    let laws = window.status().laws;
    for label in ["Workbench", "Physics", "metres"] {
        window.click(label);
    }
    window.assert_usable();
    assert_eq!(window.status().laws, laws);
}

#[test]
fn the_text_size_has_buttons_and_keys() {
    let mut window = Window::open("demo");
    window.click("?");
    window.click("A+");
    assert!(window.0.ctx.zoom_factor() == 1.25 && window.shows("125%"));
    for (key, zoom) in [
        (Key::Plus, 1.5),
        (Key::Minus, 1.25),
        (Key::Num0, 1.0),
        (Key::Minus, 1.0),
    ] {
        window.0.key_press_modifiers(Modifiers::CTRL, key);
        window.settle();
        assert_eq!(
            (window.0.ctx.zoom_factor(), window.status().count),
            (zoom, 3)
        );
    }
}

/// Past the count at which a scene is recorded while the workbench is closed.
fn crowd_with_a_history() -> Window {
    let scene = "world = [900, 900]\n[[crowd]]\ncount = 2100\nradius = 1";
    let mut window = Window::new(Driver::parse(scene));
    window.click("Workbench");
    window.run(3);
    window
}

#[test]
fn no_tab_drops_the_history_and_nor_does_closing_the_workbench() {
    let mut window = crowd_with_a_history();
    for label in ["Pacing", "Stress", "Workbench"] {
        window.click(label);
        window.run(1);
    }
    assert_eq!(window.status().timeline, Some(0..=6));
    window.click("Workbench");
    assert!(window.shows("disturb these figures"));
    window.click("Drop the rewind history");
    window.run(1);
    assert_eq!(window.status().timeline, Some(7..=7));
}

#[test]
fn the_copying_ends_with_the_history() {
    let mut window = crowd_with_a_history();
    window.click("Workbench");
    window.click("Reset");
    window.run(3);
    assert_eq!(window.status().timeline, Some(3..=3));
}

#[test]
fn what_must_drop_the_history_asks_first() {
    let mut window = crowd_with_a_history();
    for (tab, button, verb) in [
        ("Stress", "GPU", "Switch"),
        ("Stress", "Find the most balls", "Start the test"),
        ("Pacing", "Measure all", "Start measuring"),
    ] {
        window.click(tab);
        for (answer, requests) in [("Cancel", 0), (verb, 1)] {
            window.click(button);
            assert!(window.shows("Drop the rewind history?"));
            window.answer(answer);
            assert_eq!(window.take_requests().len(), requests, "{button}");
        }
    }
}
