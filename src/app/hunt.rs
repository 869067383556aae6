//! A stress test in an open window.
//!
//! A test of the window sets the session's count and watches the frames that are drawn. A test of
//! the solver alone is an errand for the simulation thread, so that it has the solver's own threads
//! and device, while the session is paused and the window draws only to show each new step.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::job::{Controls, Drawn};
use super::platform::{Mailbox, Pane, SimThread};
use crate::pacing::clock::millis;
use crate::scene::Scene;
use crate::session::Command;
use crate::simulation::{Needs, Physics};
use crate::stress::{Conditions, Loop, Observation, Report, Rule, Search, ticks_to_follow};

pub struct Hunt {
    pub search: Search,
    /// The count that the session was asked for, until its trial ends.
    asked: Option<usize>,
    /// Ticks count from this simulated time.
    first_moment: Option<f64>,
    /// Of the window, during all the steps so far.
    size: [u32; 2],
    mailbox: Option<Mailbox>,
}

impl Hunt {
    pub fn new(rule: Rule, first_count: Option<usize>, sim: &SimThread, pane: &Pane) -> Self {
        let status = &sim.snapshot().status;
        let backend = pane.backend(status.physics);
        let needs = Needs {
            laws: status.laws,
            fixtures: &sim.snapshot().frame.fixtures,
            backend: &backend,
            drawing: rule.drawing(),
        };
        let affordable = needs.affordable_balls();
        Self {
            search: Search::new(rule, first_count, affordable.min(status.scene.max_count)),
            asked: None,
            first_moment: None,
            size: pane.size(),
            mailbox: None,
        }
    }

    /// Whether it measures the window's own frames, for which the session must run.
    pub fn draws(&self) -> bool {
        self.search.rule().run == Loop::Window
    }

    /// Frames have stopped for a while, so the trial in hand must begin again.
    pub fn interrupt(&mut self) {
        self.asked = None;
    }

    /// Call after each frame, with `None` for one that was not part of the animation.
    pub fn frame(&mut self, drawn: Option<Drawn>, controls: &mut Controls) -> Result<()> {
        match drawn {
            _ if !self.draws() => return self.follow_errand(controls),
            Some(drawn) => self.watch(&drawn, controls),
            None => {}
        }
        Ok(())
    }

    fn watch(&mut self, drawn: &Drawn, controls: &mut Controls) {
        // Trials at two sizes have no one answer.
        if std::mem::replace(&mut self.size, controls.pane.size()) != self.size {
            self.search.restart();
            self.asked = None;
        }
        if self
            .asked
            .is_some_and(|asked| self.tell(asked, drawn, controls))
        {
            self.asked = None;
        }
        if let (None, Some(count)) = (self.asked, self.search.wanted()) {
            controls.sim.command(Command::SetCount(count));
            self.search.restart_trial();
            (self.asked, self.first_moment) = (Some(count), None);
        }
    }

    /// Tells the search of a frame. Returns whether that ended the trial.
    fn tell(&mut self, asked: usize, drawn: &Drawn, controls: &Controls) -> bool {
        let (snapshot, report) = (controls.sim.snapshot(), &controls.pacer.report);
        let status = &snapshot.status;
        let (world, fixtures) = (snapshot.frame.world, &snapshot.frame.fixtures);
        let live_balls = fixtures.has_flow().then_some(status.count);
        let made = live_balls.map_or(status.count, |_| status.starting_count);
        let refusal = (asked != made).then(|| match &status.notice {
            Some(notice) => &*notice.text,
            None => "no more balls could be made",
        });
        if let Some(reason) = refusal.or(drawn.error) {
            self.search.refuse(reason);
            return true;
        }
        // Frames and ticks share a period, so a count of ticks handed over would be out by one
        // whenever the two nearly coincide. The interpolated time is not.
        let moment = drawn.record.simulated;
        let seconds = moment - *self.first_moment.get_or_insert(moment);
        self.search.observe(Observation {
            now: drawn.record.taken,
            ticks: (seconds * self.search.rule().target_fps).round() as u64,
            ticks_to_follow: ticks_to_follow(world.map(f64::from), status.laws, fixtures),
            live_balls,
            tick_ms: millis(snapshot.last_tick.ticking),
            publish_ms: millis(snapshot.last_tick.publishing),
            draw_ms: millis(drawn.cost).max(report.gpu_ms.unwrap_or(0.0)),
            warning: status.warning,
        })
    }

    fn follow_errand(&mut self, Controls { sim, pane, .. }: &mut Controls) -> Result<()> {
        if let Some(mailbox) = &self.mailbox {
            if let Some(search) = mailbox.take() {
                self.search = search?;
            }
            return Ok(());
        }
        let status = &sim.snapshot().status;
        let mut scene = Scene::clone(status.scene.recipe.as_ref().context("no scene is open")?);
        (scene.laws, scene.rules) = (status.laws, status.rules);
        let backend = pane.backend(status.physics);
        self.mailbox = Some(Mailbox::search(sim, self.search.clone(), scene, backend));
        Ok(())
    }

    pub fn report(&self, sim: &SimThread, pane: &Pane) -> Report {
        let status = &sim.snapshot().status;
        let is_on_gpu = status.physics == Physics::Gpu;
        let mut outcome = self.search.outcome();
        if is_on_gpu && self.draws() {
            outcome.reason += ". In a window, ticks and frames wait for each other on the GPU, so \
                               either may get the blame; --headless times them apart";
        }
        let conditions = Conditions::new(
            &status.scene.name,
            (status.physics, sim.threads),
            (is_on_gpu || self.draws()).then_some(&pane.gpu),
            self.draws().then_some(self.size),
        );
        Report::new(conditions, outcome)
    }
}

/// Writes the report into a new folder in `parent`, named for its date, and returns the page.
pub fn save(report: &Report, parent: &Path) -> Result<PathBuf> {
    // Windows allows no colon in a name.
    let date = report.conditions.environment.date.replace(':', "");
    let folder = parent.join(format!("stress-{date}"));
    crate::output::report::prepare(&folder)?;
    report.write(&folder)?;
    Ok(folder.join("report.html"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stress::testing::{Machine, report};

    #[test]
    fn a_result_is_saved_as_the_report_that_the_command_writes() {
        let folder = tempfile::tempdir().unwrap();
        let page = save(&report(Machine::steady(5e4).search(0).0), folder.path()).unwrap();
        for name in ["report.html", "report.json", "steps.csv"] {
            assert!(page.with_file_name(name).is_file(), "{name}");
        }
        assert!(
            !page
                .to_string_lossy()
                .rsplit("stress-")
                .next()
                .unwrap()
                .contains(':')
        );
    }
}
