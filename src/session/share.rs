//! Making a link to the scene, and opening one.

use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Session;
use crate::scene::Scene;

/// The answer to `Command::Share`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// Tells this answer from the one before.
    pub serial: u64,
    /// What follows the `#`. Only the interface knows the site's address.
    pub fragment: Arc<str>,
}

impl Session {
    /// Crowds stay recipes, so a link is short at any count.
    pub(super) fn share(&mut self) -> Result<()> {
        self.finish_gesture().ok();
        let simulation = self.timeline.settled()?;
        let built = &self.building.built;
        // Balls that were moved or cleared before the first tick are part of the set-up.
        let is_set_up_by_hand =
            self.building.is_played_with && simulation.tick() == 0 && simulation.scene() == built;
        let copy = match is_set_up_by_hand {
            true => simulation.copy_with_recipes()?,
            false => simulation.draft_of(built)?,
        };
        let mut scene = copy.into_scene();
        scene.name.clone_from(&self.summary.name);
        self.link = Some(Link {
            serial: self.commands_handled,
            fragment: scene.to_fragment()?.into(),
        });
        Ok(())
    }

    pub(super) fn open_link(&mut self, link: &str) -> Result<()> {
        self.replace(Scene::from_link(link)?)?;
        (self.watch, self.overrides.balls) = (None, None);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::session::testing::Driver;
    use crate::session::{Command, NoticeKind};
    use crate::solver::Laws;

    /// A fresh session that has opened the link to `sender`'s scene.
    fn received(sender: &mut Driver) -> Driver {
        sender.send([Command::Share]);
        let link = sender.status.link.clone().unwrap();
        let mut receiver = Driver::open("drift");
        receiver.send([Command::OpenLink(format!("#{}", link.fragment))]);
        assert_eq!(receiver.status.scene.name, sender.status.scene.name);
        receiver
    }

    #[test]
    fn a_link_holds_the_count_and_the_laws_and_starts_from_tick_0() {
        let mut sender = Driver::open("gas");
        let laws = Laws {
            gravity: [0.0, 0.125],
            ..sender.status.laws
        };
        sender.send([Command::SetCount(3000), Command::SetLaws(laws)]);
        sender.run(5);
        let mut receiver = received(&mut sender);
        assert!(sender.status.link.as_ref().unwrap().fragment.len() < 600);
        assert_eq!((receiver.status.tick, receiver.status.count), (0, 3000));
        receiver.run(5);
        assert_eq!(receiver.bodies(), sender.bodies());

        sender.send([Command::LinkTaken]);
        assert_eq!(sender.status.link, None);
    }

    #[test]
    fn a_link_holds_what_was_set_up_by_hand() {
        let mut sender = Driver::open("lab");
        let (at, to) = ([100.0, 100.0], [400.0, 50.0]);
        sender.send([
            Command::Add([600.0, 300.0]),
            Command::Press { at, slack: 1.0 },
            Command::Drag { to, reach: 1.0 },
            Command::Release([0.0; 2]),
        ]);
        let bodies = received(&mut sender).bodies();
        assert_eq!((bodies.len(), bodies[0].position), (4, to));
        assert_eq!(bodies, sender.bodies());

        let mut sender = Driver::open("galton");
        sender.send([Command::SetCount(50), Command::ClearAll]);
        assert_eq!(received(&mut sender).status.count, 0);
    }

    #[test]
    fn balls_added_in_mid_run_join_the_scene_as_built() {
        let mut sender = Driver::open("lab");
        sender.run(10);
        sender.send([Command::Add([600.0, 300.0])]);
        let bodies = received(&mut sender).bodies();
        assert_eq!(bodies[0].position, [100.0, 100.0]);
        assert_eq!(bodies[3].position, [600.0, 300.0]);
    }

    #[test]
    fn a_bad_link_leaves_the_scene_and_says_so() {
        let mut driver = Driver::open("lab");
        driver.send([Command::OpenLink("#v1-AAAA".to_owned())]);
        assert!(driver.notice().contains("cut short"));
        assert_eq!(driver.status.notice.unwrap().kind, NoticeKind::Failed);
        assert_eq!(driver.status.scene.name, "lab");
    }
}
