//! A session driven as the simulation thread drives it, for tests here and of the interface.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};

use super::{Command, Keeper, Kept, Session, Status, Work};
use crate::ball::Body;
use crate::frame::Frame;
use crate::scene::{Overrides, Scene};
use crate::simulation::Backend;

pub struct Driver {
    pub session: Session,
    pub frame: Frame,
    pub status: Status,
    pub kept: Kept,
    keeper: Option<(Keeper, Receiver<Work>)>,
}

impl Driver {
    /// Opens a built-in scene or a file, paused.
    pub fn open(source: &str) -> Self {
        Self::new(Scene::load(source, &Overrides::default()).unwrap())
    }

    pub fn parse(text: &str) -> Self {
        Self::new(Scene::parse(text, "test").unwrap())
    }

    pub fn new(scene: Scene) -> Self {
        let mut driver = Self {
            session: Session::new(scene, Overrides::default(), Backend::Cpu, false).unwrap(),
            frame: Frame::default(),
            status: Status::default(),
            kept: Kept::default(),
            keeper: None,
        };
        driver.publish();
        driver
    }

    /// Keeps unsaved work in `folder`, as soon as it is published.
    pub fn keeping_in(mut self, folder: &Path) -> Self {
        let (sender, inbox) = mpsc::channel();
        self.session.send_work_to(sender);
        self.keeper = Some((Keeper::new(Some(folder.to_owned())), inbox));
        self.publish();
        self
    }

    pub fn send(&mut self, commands: impl IntoIterator<Item = Command>) {
        self.session.apply(commands);
        self.publish();
    }

    pub fn run(&mut self, ticks: u64) {
        for _ in 0..ticks {
            self.session.tick().unwrap();
        }
        self.publish();
    }

    pub fn publish(&mut self) {
        self.session
            .publish(&mut self.frame, &mut self.status)
            .unwrap();
        if let Some((keeper, inbox)) = &mut self.keeper {
            self.session.keep_edits().unwrap();
            keeper.handle(inbox.try_iter());
            self.kept = keeper.kept().clone();
        }
    }

    /// In id order.
    pub fn bodies(&self) -> Vec<Body> {
        self.session.timeline.simulation().bodies().unwrap()
    }

    /// The text of the notice, or nothing.
    pub fn notice(&self) -> &str {
        self.status
            .notice
            .as_ref()
            .map_or("", |notice| &notice.text)
    }
}
