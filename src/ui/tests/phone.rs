//! The layout on phones and tablets, both ways up.

use std::time::Duration;

use egui_kittest::kittest::NodeT;

use super::finish::{TABS, is_control, name};
use super::*;
use crate::pacing::{Agenda, Comparing, Comparison, DisplayModel, Mode, Work};
use crate::stress::Standing;
use crate::stress::testing::{Machine, report};

/// Each way up: a phone's screen, and what its browser leaves of it.
const PHONES: [[f32; 2]; 4] = [[360., 640.], [360., 560.], [640., 360.], [640., 300.]];
const TABLETS: [[f32; 2]; 2] = [[768., 1024.], [1024., 700.]];

impl Window {
    pub(super) fn pretend_to_search(&mut self) {
        let (outcome, _) = Machine::steady(50_000.0).search(0);
        self.app().stress = Stress::Running(Standing {
            rule: outcome.rule,
            balls: 64_000,
            estimate: 32_000,
            fraction: 0.5,
            steps: outcome.steps[..5].to_vec(),
        });
    }

    pub(super) fn pretend_to_have_searched(&mut self) {
        let report = Box::new(report(Machine::steady(50_000.0).search(0).0));
        self.app().stress = Stress::Done {
            report,
            saved: None,
        };
    }

    pub(super) fn pretend_to_have_compared(&mut self) {
        let agenda = Agenda {
            modes: vec![Mode::Vsync, Mode::Sleep],
            length: Duration::from_secs(2),
            work: Work::default(),
        };
        let model = DisplayModel::ideal(60.0, Duration::from_secs(1) / 60);
        let comparison = Comparison::modelled("demo", &model, &agenda).unwrap();
        for state in [Comparing::Running(0.5), Comparing::Done(comparison.into())] {
            self.app().report.comparing = state;
            self.settle();
        }
    }

    /// The controls on top are a finger's size, lie clear of each other and of the stage, and are
    /// not cut at the side, except by a strip that scrolls that way.
    fn assert_fits(&self, view: &str) {
        let (ctx, whole) = (&self.0.ctx, self.0.ctx.content_rect());
        let view = format!("{view} in {:?}", whole.size());
        let dialog = self.0.query_all_by_role(Role::Dialog).last();
        let widgets = ctx.viewport(|it| it.prev_pass.widgets.clone());
        let widgets = Vec::from_iter(widgets.layers().flat_map(|(_, widgets)| widgets));
        let mut seen = Vec::from_iter(dialog.is_none().then(|| ("the stage".into(), self.stage())));
        let root = dialog.unwrap_or(self.0.root());
        for control in root.children_recursive().filter(is_control) {
            let (name, id) = (name(&control), control.accesskit_node().locate().0);
            let widget = widgets
                .iter()
                .find(|it| it.id.accesskit_id() == id)
                .unwrap();
            let (rect, shown) = (widget.rect, widget.interact_rect);
            assert!(rect.size().min_elem() >= 35.5, "{view}: {name} is {rect:?}");
            let is_in_strip = TABS.contains(&&*name) || rect.size() == vec2(46.0, 40.0);
            let is_whole = whole.x_range().contains(rect.left())
                && whole.x_range().contains(rect.right())
                && shown.width() >= rect.width() - 0.5;
            assert!(is_whole || is_in_strip, "{view}: {name} is cut: {rect:?}");
            // A classic's button lies on its card.
            if !shown.is_positive() || name.contains("original's pacing") {
                continue;
            }
            assert!(whole.contains_rect(shown), "{view}: {name} is outside");
            for (other, place) in &seen {
                let overlaps = place.shrink(0.5).intersects(shown);
                assert!(!overlaps, "{view}: {name} lies on {other}");
            }
            seen.push((name, shown));
        }
    }

    /// As a share of the window's area.
    fn stage_share(&self) -> f32 {
        self.stage().area() / self.0.ctx.content_rect().area()
    }

    fn fits_everywhere(&mut self, view: &str, least_share: f32) {
        for size in PHONES.into_iter().chain(TABLETS) {
            self.resize(size);
            self.assert_fits(view);
            let share = self.stage_share();
            assert!(share >= least_share, "{view} in {size:?}: {share}");
        }
        self.resize(PHONES[0]);
    }
}

#[test]
fn the_first_view_and_the_tools_fit_and_leave_a_stage() {
    let mut window = Window::handheld("demo", PHONES[0]);
    window.fits_everywhere("the first view", 0.65);
    window.click_world([200.0, 450.0]);
    window.fits_everywhere("an added ball", 0.65);
    window.tap("Build");
    window.fits_everywhere("the tools", 0.45);
    window.tap("Workbench");
    window.fits_everywhere("the tools and the form", 0.2);
}

#[test]
fn every_tab_fits() {
    let mut window = Window::handheld("demo", PHONES[0]);
    window.click_world([300.0, 150.0]);
    window.tap("Workbench");
    window.run(3);
    for tab in &TABS[1..] {
        window.tap(tab);
        window.fits_everywhere(tab, 0.28);
    }
    window.tap("Plots");
    window.tap("Enlarge Energy");
    window.fits_everywhere("a large plot", 0.25);
}

#[test]
fn every_dialog_fits() {
    let mut window = Window::handheld("demo", PHONES[0]);
    window.tap("Workbench");
    window.app().ui.set_site("https://example.org/".into());
    window.run(3);
    for path in [
        &["Gallery"][..],
        &["?"],
        &["Share"],
        &["Pacing", "Side by side"],
        &["Stress", "Find the most balls"],
    ] {
        path.iter().for_each(|label| window.tap(label));
        window.fits_everywhere(path[0], 0.0);
        window.press(Key::Escape);
    }
}

#[test]
fn the_keyboard_reaches_every_control_both_ways_up() {
    for size in [PHONES[1], PHONES[3]] {
        let mut window = Window::handheld("demo", size);
        window.tap("Workbench");
        window.tap("Edit");
        window.assert_usable();
    }
}

#[test]
fn a_field_stays_in_view_above_an_on_screen_keyboard_and_the_world_keeps_its_size() {
    for (size, left) in [(PHONES[1], 270.0), (PHONES[3], 110.0)] {
        let mut window = Window::handheld("demo", size);
        let world = window.app().driver.frame.world;
        window.tap("Workbench");
        let field = |window: &Window| {
            let field = (window.0).get_by_role_and_label(Role::SpinButton, "Damping");
            field.scroll_to_me();
            field.focus();
        };
        field(&window);
        window.settle();
        window.resize([size[0], left]);
        window.settle();
        let ctx = &window.0.ctx;
        let field = ctx.read_response(ctx.memory(|it| it.focused()).unwrap());
        let field = field.unwrap();
        assert!(field.interact_rect == field.rect && field.rect.bottom() <= left);
        assert!(window.0.output().platform_output.ime.is_some());

        window.0.event(Event::Text("0.95".into()));
        window.press(Key::Enter);
        window.resize(size);
        assert_eq!(window.status().laws.damping, 0.95);
        assert_eq!(window.app().driver.frame.world, world);
    }
}

#[test]
fn a_message_that_is_cut_opens_whole_at_a_tap() {
    let mut window = Window::handheld("demo", PHONES[0]);
    let text = "A problem that takes many words to tell. ".repeat(6);
    window.app().driver.send([Command::Report(text.clone())]);
    window.settle();
    let label = format!("⚠ {text}");
    window.tap(&label);
    let whole = window.0.query_all_by_label(&label).last().unwrap().rect();
    assert!(whole.height() > 80.0 && window.0.ctx.content_rect().contains_rect(whole));
    window.tap("Close");
    window.tap("Dismiss");
    assert!(!window.shows(&text));
}

#[test]
fn start_and_pause_take_turns_and_the_units_are_in_the_workbench() {
    let mut window = Window::handheld("demo", PHONES[0]);
    for (button, state) in [("Start", "Running"), ("Pause", "Paused")] {
        window.tap(button);
        assert!(window.shows(state));
    }
    window.tap("Workbench");
    window.tap("metres");
    assert!(window.shows("Gravity, m/s²"));
}

#[test]
fn no_size_is_too_small_or_too_odd() {
    let mut window = Window::handheld("demo", PHONES[0]);
    for labels in [
        &["Build"][..],
        &["Workbench"],
        &["Plots", "Enlarge Energy"],
        &["?"],
    ] {
        labels.iter().for_each(|label| window.tap(label));
        for size in [
            [1., 1.],
            [900., 2.],
            [3., 700.],
            [560., 60.],
            [250., 90.],
            PHONES[0],
        ] {
            window.resize(size);
        }
        assert_eq!(window.app().driver.frame.world[0], 400.0);
    }
}

#[test]
fn a_stress_test_and_a_clip_can_be_stopped_from_the_first_view() {
    let mut window = Window::handheld("demo", PHONES[3]);
    window.pretend_to_search();
    window.app().export = Export::Running {
        name: "demo-0-600.gif".into(),
        share: 0.5,
    };
    for size in PHONES {
        window.resize(size);
        window.tap("Stop");
        window.tap("Cancel the export");
        assert_eq!(window.take_requests(), ["StopStress", "CancelExport"]);
    }
}

#[test]
fn results_and_an_offer_of_unsaved_work_fit() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::new(Driver::open("demo").keeping_in(folder.path()));
    window.app().ui.expect_touch();
    window.click_world([200.0, 250.0]);
    window.app().driver.send([Command::Open("gas".into())]);
    window.settle();
    assert!(window.shows("Restore"));
    window.fits_everywhere("an offer", 0.65);

    window.tap("Workbench");
    window.tap("Stress");
    window.pretend_to_search();
    window.fits_everywhere("a search", 0.28);
    window.pretend_to_have_searched();
    window.fits_everywhere("its answer", 0.28);
    window.pretend_to_have_compared();
    assert!(window.shows("Pacing, as measured"));
    window.fits_everywhere("a comparison", 0.0);
}

#[test]
fn a_colour_is_picked_from_a_palette_that_fits() {
    let mut window = Window::handheld("demo", PHONES[3]);
    for label in ["Build", "Workbench", "Pick: Background"] {
        window.tap(label);
    }
    for corner in ["red", "darkviolet", "white", "black"] {
        let swatch = window.0.get_by_label(corner).rect();
        assert!(window.0.ctx.content_rect().contains_rect(swatch));
    }
    window.tap("navy");
    assert_eq!(
        window.app().driver.frame.style.background.0,
        [0, 0, 128, 255]
    );
}
