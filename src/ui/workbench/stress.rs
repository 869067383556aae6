//! The search for the most balls that this machine holds: its settings, its curve and its answer.

use egui::{ProgressBar, Slider, Ui};
use egui_plot::{HLine, Line, LineStyle};

use crate::output::report::trend;
use crate::session::SPEEDS;
use crate::stress::{Loop, Outcome, Rule, Step};
use crate::ui::widgets::{self, Figure, Sign, Tip};
use crate::ui::{Action, Input, Stress, theme};

const PLOT_HEIGHT: f32 = 84.0;
const HELD: Sign = Sign(Figure::Disc, theme::GOOD);
const FAILED: Sign = Sign(Figure::Cross, theme::BAD);

pub struct StressPanel {
    target_fps: f64,
    is_solver_alone: bool,
}

impl Default for StressPanel {
    fn default() -> Self {
        Self {
            target_fps: 60.0,
            is_solver_alone: false,
        }
    }
}

impl StressPanel {
    pub fn show(&mut self, ui: &mut Ui, input: &Input, actions: &mut Vec<Action>) {
        widgets::section(ui, "Stress test");
        match input.stress {
            Stress::Running(search) => {
                if widgets::wide(ui, "Stop the test", "End it with no answer (Esc)") {
                    actions.push(Action::StopStress);
                }
                let bar = ProgressBar::new(search.fraction).desired_height(6.0);
                ui.add(bar.fill(theme::ACCENT)).accessible_name("Progress");
                let estimate = match search.estimate {
                    0 => "none holds yet".to_owned(),
                    balls => widgets::grouped(balls),
                };
                let rows = [
                    ("Measuring", widgets::grouped(search.balls)),
                    ("Limit so far", estimate),
                ];
                widgets::readings(ui, "stress", &rows);
                show_curve(ui, &search.steps, search.rule);
                widgets::note(ui, search.rule.to_string());
            }
            Stress::Idle => {
                self.show_settings(ui, input, actions);
                widgets::note(
                    ui,
                    "Raises this scene's count until it falls behind, which takes a minute or \
                     two. The standard load is the gas scene.",
                );
            }
            Stress::Done { report, saved } => {
                self.show_answer(ui, &report.outcome, actions);
                show_saving(ui, saved.as_ref(), actions);
                let about = format!("{}: {}", report.conditions.scene, report.outcome.rule);
                widgets::note(ui, about);
                widgets::section(ui, "Another test");
                self.show_settings(ui, input, actions);
            }
        }
        if input.desktop.is_browser {
            widgets::note(
                ui,
                "In a browser the solver has one thread and a ration of memory. The desktop program \
                 uses every core, or the GPU.",
            );
        }
        if input.graphics.is_software {
            widgets::caution(ui, "Software adapter: not a GPU's figures.");
        }
    }

    fn show_settings(&mut self, ui: &mut Ui, input: &Input, actions: &mut Vec<Action>) {
        let is_asked = widgets::wide(
            ui,
            "Find the most balls",
            "Start the stress test on this scene",
        );
        // The window reaches a rate by changing the scene's speed, which has its limits.
        let ticks_per_s = input.status.scene.ticks_per_s;
        let least = (SPEEDS.start() * ticks_per_s).ceil().max(1.0);
        let most = (SPEEDS.end() * ticks_per_s).round().max(least);
        let mut rate = self.target_fps.clamp(least, most);
        let slider = Slider::new(&mut rate, least..=most).integer();
        let slider = widgets::slider(ui, "Target rate", slider.suffix(" FPS"));
        if slider.tip("The rate that a count must hold").changed() || is_asked {
            self.target_fps = rate;
        }
        widgets::checkbox(
            ui,
            &mut self.is_solver_alone,
            "Solver alone, with no drawing",
        )
        .tip("Time the physics only");
        if is_asked {
            actions.push(self.start());
        }
    }

    fn start(&self) -> Action {
        Action::StartStress(Rule {
            target_fps: self.target_fps,
            run: match self.is_solver_alone {
                true => Loop::Solver,
                false => Loop::Window,
            },
        })
    }

    fn show_answer(&mut self, ui: &mut Ui, outcome: &Outcome, actions: &mut Vec<Action>) {
        let rate = widgets::number(outcome.target_fps);
        ui.heading(match outcome.max_balls {
            0 => format!("No count holds {rate} FPS"),
            _ => outcome.headline(),
        });
        let detail = match (outcome.max_balls, outcome.holds_fps) {
            (0, held) => held.map(|fps| format!("The fewest balls hold about {fps} FPS.")),
            _ => Some(format!(
                "at {rate} FPS. {}",
                outcome.range_in_words().unwrap_or_default()
            )),
        };
        let limit = outcome.limit_in_words();
        widgets::note(
            ui,
            Vec::from_iter(detail.into_iter().chain([limit])).join("\n"),
        );
        if let Some(caveat) = &outcome.caveat {
            widgets::caution(ui, caveat);
        }
        if let Some(fps) = outcome.suggested_fps
            && widgets::wide(
                ui,
                &format!("Search at {fps} FPS"),
                "Test again at a lower rate",
            )
        {
            (self.target_fps, self.is_solver_alone) = (fps, !outcome.rule.draws());
            actions.push(self.start());
        }
        if outcome.hides_the_solver()
            && widgets::wide(
                ui,
                "Search with the solver alone",
                "Test again with no drawing",
            )
        {
            (self.target_fps, self.is_solver_alone) = (outcome.target_fps, true);
            actions.push(self.start());
        }
        show_curve(ui, &outcome.steps, outcome.rule);
    }
}

fn show_saving(ui: &mut Ui, saved: Option<&Result<String, String>>, actions: &mut Vec<Action>) {
    let is_unsaved = !matches!(saved, Some(Ok(_)));
    let button = widgets::item("Save the report", "Write this result as a page and as JSON");
    if widgets::row(ui, [button.enabled(is_unsaved)]).is_some() {
        actions.push(Action::SaveStress);
    }
    match saved {
        Some(Ok(path)) => drop(widgets::note(ui, format!("Saved {path}"))),
        Some(Err(problem)) => drop(widgets::caution(ui, problem)),
        None => {}
    }
}

/// The work in a frame against the count. The count's scale is logarithmic, as its steps are.
fn show_curve(ui: &mut Ui, steps: &[Step], rule: Rule) {
    let allowed_ms = 1e3 / rule.pass_fps();
    let point = |step: &Step| [step.balls as f64, step.cost_ms(rule.run)];
    let placed = |[balls, ms]: [f64; 2]| [balls.log10(), ms];
    let plot = widgets::plot("stress")
        .height(PLOT_HEIGHT)
        .include_y(0.0)
        .include_y(1.3 * allowed_ms)
        .set_margin_fraction([0.04, 0.08].into())
        .show(ui, |plot| {
            let pass = HLine::new("pass", allowed_ms).style(LineStyle::dashed_dense());
            plot.hline(pass.color(theme::WARN));
            let curve = trend(steps.iter().map(point).collect());
            let curve = Vec::from_iter(curve.into_iter().map(placed));
            plot.line(Line::new("cost", curve).color(theme::MUTED));
            for [x, y] in steps.iter().map(point).map(placed) {
                // It has no size. It only makes room for the step's sign.
                plot.points(egui_plot::Points::new("", [x, y]).radius(0.0));
            }
        });
    for step in steps {
        let at = (plot.transform).position_from_point(&placed(point(step)).into());
        (if step.held { HELD } else { FAILED }).paint(ui.painter(), at);
    }
    let counts = || steps.iter().map(|step| step.balls);
    let [least, most] = [counts().min(), counts().max()].map(|end| end.map(widgets::grouped));
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        egui::Sides::new().show(
            ui,
            |ui| widgets::note(ui, least.unwrap_or_default()),
            |ui| widgets::note(ui, most.map_or(String::new(), |most| most + " balls")),
        );
    });
    let allowed = format!("{allowed_ms:.1} ms a frame");
    let key = [
        (HELD, "held"),
        (FAILED, "failed"),
        (Sign(Figure::Dashes, theme::WARN), &*allowed),
    ];
    widgets::legend(ui, &key);
}
