//! A stress test of the solver alone, as an errand of the simulation thread.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use super::SimThread;
use crate::app::sim_loop::{Errand, Message, Turn, search_errand};
use crate::scene::Scene;
use crate::simulation::Backend;
use crate::stress::Search;

/// Where the errand leaves the search after each step. It ends when this is dropped.
#[derive(Default)]
pub struct Mailbox(Arc<Mutex<Option<Result<Search>>>>);

impl Mailbox {
    pub fn search(sim: &mut SimThread, search: Search, scene: Scene, backend: Backend) -> Self {
        let mailbox = Self::default();
        sim.send(Message::Errand(mailbox.errand(search, scene, backend)));
        mailbox
    }

    fn errand(&self, search: Search, scene: Scene, backend: Backend) -> Errand {
        let (slot, mut advance) = (
            Arc::downgrade(&self.0),
            search_errand(search, scene, backend),
        );
        Box::new(move || {
            slot.upgrade().map_or(Turn::Last, |slot| {
                advance(&mut |news| {
                    *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(news)
                })
            })
        })
    }

    pub fn take(&self) -> Option<Result<Search>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stress::{Loop, Rule};

    fn errand_for(scene: &str, most: usize) -> (Errand, Mailbox) {
        let rule = Rule {
            target_fps: 1.0,
            run: Loop::Solver,
        };
        let scene = Scene::load(scene, &Default::default()).unwrap();
        let mailbox = Mailbox::default();
        let search = Search::new(rule, None, most);
        (mailbox.errand(search, scene, Backend::Cpu), mailbox)
    }

    #[test]
    fn the_errand_leaves_a_finished_search() {
        let (mut errand, mailbox) = errand_for("gas", 50);
        while errand() != Turn::Last {}
        let search = mailbox.take().unwrap().unwrap();
        assert_eq!(
            (search.wanted(), search.outcome().steps[0].balls),
            (None, 50)
        );
    }

    #[test]
    fn the_errand_ends_when_the_window_drops_it() {
        let (mut errand, mailbox) = errand_for("gas", 50);
        assert_eq!(errand(), Turn::Quiet);
        drop(mailbox);
        assert_eq!(errand(), Turn::Last);
    }
}
