//! What winit's events do to a running window, and how it closes.

use std::time::Duration;

use anyhow::Result;
use winit::event::WindowEvent;

use crate::app::job::Jobs;
use crate::app::running::Running;
use crate::system::terminal::{shown, tell};
use crate::ui::Action;

impl Running {
    /// Saves the log and the unsaved work, whether or not the other can be saved.
    pub fn close(mut self) -> Result<Jobs> {
        self.pacer.hear(self.pane.answers());
        // The window goes at once, though a long tick may still have to end. That tick may be
        // waiting for the relay.
        drop((self.canvas, self.relay, self.pane));
        let logged = self.pacer.finish();
        let simulated = self.sim.join();
        let kept = match self.keeper.join() {
            Err(_) if self.has_given_up_work => Ok(None),
            kept => kept,
        };
        self.exporter.close();
        if let Ok(Some(draft)) = &kept {
            let draft = shown(draft);
            tell(format_args!(
                "note: the next start offers the unsaved work in {draft}"
            ));
        }
        simulated.and(kept).and(logged)?;
        Ok(self.jobs)
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => return self.draw(),
            WindowEvent::CloseRequested
                if self.is_work_at_risk() || self.exporter.is_recording() =>
            {
                self.pane.raise();
                self.ask_interface(Action::Quit);
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.close_at = Duration::ZERO,
            WindowEvent::Focused(_) | WindowEvent::ScaleFactorChanged { .. } => {
                self.survey_at = Duration::ZERO;
            }
            _ => {}
        }
        if self.pane.handle(event) {
            self.repaint_at = Some(Duration::ZERO);
        }
        Ok(())
    }
}
