use super::*;

impl Window {
    fn enter_number(&mut self, label: &str, number: &str) {
        let field = self.0.get_by_role_and_label(Role::SpinButton, label);
        field.focus();
        self.settle();
        self.0.event(Event::Text(number.to_owned()));
        self.press(Key::Enter);
    }

    /// Clicks the button, and checks the order that it gives for each of the `parts`.
    #[track_caller]
    fn assert_orders(&mut self, button: &str, parts: &[&str]) {
        self.click(button);
        let order = self.take_requests().concat();
        assert!(parts.iter().all(|part| order.contains(part)), "{order}");
    }

    fn pretend_to_record(&mut self) {
        self.app().export = Export::Running {
            name: "run.gif".into(),
            share: 0.25,
        };
        self.settle();
    }
}

#[test]
fn a_picture_has_the_shape_of_the_view_and_its_arrows() {
    let mut window = Window::at_tab("demo", "Files");
    window.run(7);
    window.enter_number("Size", "380");
    let whole = ["demo-7.png", "[380, 230]", "view: None", "arrows: None"];
    window.assert_orders("Save PNG…", &whole);

    for label in ["Inspect", "Arrows", "Files"] {
        window.click(label);
    }
    window.zoom_in(window.stage().center());
    window.assert_orders("Save PNG…", &["view: Some", "arrows: Some"]);
}

#[test]
fn a_clip_is_the_last_ten_seconds_until_its_ends_are_chosen() {
    let mut window = Window::at_tab("demo", "Files");
    window.click("Save GIF…");
    assert!(window.shows("Run the scene first") && window.take_requests().is_empty());
    window.run(700);
    window.assert_orders("Save GIF…", &["demo-100-700.gif", "Some(100..=700)"]);

    window.enter_number("From tick", "30");
    window.enter_number("Speed", "0.5");
    window.app().driver.send([Command::Seek(90)]);
    window.click("End here");
    assert!(window.shows("plays for 2.0 s"));
    window.assert_orders("Save MP4…", &["Mp4", "Some(30..=90)", "speed: 0.5"]);
    window.click("Start here");
    assert!(window.shows("must end after it starts"));
    window.enter_number("To tick", "9999");
    window.assert_orders("Save GIF…", &["Some(90..=700)"]);
}

#[test]
fn progress_shows_in_any_view_and_cancel_or_esc_stops_it() {
    let mut window = Window::open("demo");
    window.pretend_to_record();
    assert!(window.shows("25%") && window.shows("run.gif"));
    window.assert_usable();
    window.click("Start");
    assert!(window.status().running);
    window.click("Cancel the export");
    window.press(Key::Escape);
    assert_eq!(window.take_requests(), ["CancelExport", "CancelExport"]);
}

#[test]
fn progress_covers_no_panel_in_the_smallest_window() {
    let mut window = Window::at_tab("demo", "Files");
    window.0.set_size(vec2(480.0, 320.0));
    window.pretend_to_record();
    let cancel = window.0.get_by_label("Cancel the export").rect();
    assert!(window.stage().contains_rect(cancel), "{cancel:?}");
}

#[test]
fn quitting_in_the_middle_of_a_clip_is_asked_about() {
    let mut window = Window::open("demo");
    window.pretend_to_record();
    for (answer, requests) in [("Cancel", vec![]), ("Quit", vec!["Quit"])] {
        window.app().ui.request(Action::Quit);
        window.answer(answer);
        assert_eq!(window.take_requests(), requests);
    }
}

#[test]
fn the_files_tab_keeps_the_whole_of_a_failure() {
    let mut window = Window::at_tab("demo", "Files");
    window.app().export = Export::Done(Err("an MP4 needs ffmpeg".into()));
    window.settle();
    assert!(window.shows("needs ffmpeg"));
}
