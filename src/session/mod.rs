//! Everything that the user can do to a simulation.
//!
//! A [`Session`] lives on the simulation thread, but has no thread or clock of its own: the caller
//! hands it [`Command`]s, says when a tick is due, and takes a frame and a [`Status`] away. Whatever
//! changes the motion goes through the timeline as an edit, so that it can be rewound and replayed.

mod building;
mod command;
mod film;
mod hand;
mod history;
mod keeper;
mod measure;
mod publish;
mod scenes;
mod share;
mod speeds;
mod status;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod timeline;
mod unsaved;
mod watch;

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};

pub use building::{Build, Chosen, ERASER_REACH, Refusal, Workshop};
pub use command::{Command, Overlays};
pub use film::{FilmRequest, Replay};
pub use keeper::{Keeper, Kept, Offer, Work};
pub use measure::{PRESSURE_SECONDS, Sample, Tracked};
pub use publish::MAX_ARROWS;
pub use speeds::{BINS, HISTOGRAM_END, maxwell_boltzmann};
pub use status::{Collision, Mark, NoticeKind, Selection, Status, TickStory};
pub use timeline::REWIND_BUDGET_BYTES;

use crate::scene::{Overrides, Scene};
use crate::simulation::{Backend, Simulation};
use building::Building;
use hand::Hand;
use measure::Recorder;
use share::Link;
use status::{Notice, SceneSummary};
use timeline::{Edit, Timeline};
use unsaved::Unsaved;
use watch::Watch;

/// Simulated time over wall time.
pub const SPEEDS: RangeInclusive<f64> = 0.01..=4.0;
/// The first balls get trails, and the selected one.
pub const MAX_TRAILS: usize = 100;

pub struct Session {
    timeline: Timeline,
    building: Building,
    backend: Backend,
    overrides: Overrides,
    summary: Arc<SceneSummary>,
    watch: Option<Watch>,
    unsaved: Unsaved,
    stage: Option<[f64; 2]>,
    /// See [`Status::run`].
    run: u64,
    running: bool,
    /// This run ends when the selected ball hits something.
    stops_at_hit: bool,
    speed: f64,
    overlays: Overlays,
    selected: Option<usize>,
    /// Of the selected ball in the last tick.
    story: Option<TickStory>,
    collision: Option<Collision>,
    hand: Option<Hand>,
    measurements: Recorder,
    link: Option<Link>,
    notice: Option<Notice>,
    notices_given: u64,
    commands_handled: u64,
}

impl Session {
    /// `overrides` are those that `scene` was loaded with. They apply again when its file reloads.
    pub fn new(
        scene: Scene,
        overrides: Overrides,
        backend: Backend,
        running: bool,
    ) -> Result<Self> {
        let simulation = scenes::simulate(scene.clone(), &backend)?;
        Ok(Self {
            building: Building::new(simulation.scene().clone()),
            timeline: Timeline::new(simulation, REWIND_BUDGET_BYTES),
            backend,
            summary: scenes::summarise(&scene, 0),
            watch: scene.path.as_deref().and_then(Watch::new),
            unsaved: Unsaved::default(),
            overrides,
            stage: None,
            run: 0,
            running,
            stops_at_hit: false,
            speed: 1.0,
            overlays: Overlays::default(),
            selected: None,
            story: None,
            collision: None,
            hand: None,
            measurements: Recorder::default(),
            link: None,
            notice: None,
            notices_given: 0,
            commands_handled: 0,
        })
    }

    pub fn scene(&self) -> &Scene {
        self.timeline.simulation().scene()
    }

    pub fn is_running(&self) -> bool {
        self.running
    }

    pub fn tick_length(&self) -> Duration {
        self.scene().tick_length
    }

    /// Simulated time over wall time: a tick is due every `tick_length() / speed()`.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Carries out, in order, all the commands that have arrived, but for those that the next one
    /// supersedes. One that cannot be done becomes a notice in the status. Publish afterwards.
    pub fn apply(&mut self, commands: impl IntoIterator<Item = Command>) {
        let mut commands = commands.into_iter().peekable();
        while let Some(command) = commands.next() {
            self.commands_handled += 1;
            if commands
                .peek()
                .is_some_and(|next| command.is_superseded_by(next))
            {
                continue;
            }
            let kind = match command {
                Command::Open(_) | Command::OpenLink(_) | Command::Restore(_) => NoticeKind::Failed,
                Command::Save(_) | Command::SaveBuilt(_) => NoticeKind::Failed,
                _ => NoticeKind::Refused,
            };
            if let Err(error) = self.carry_out(command) {
                self.notify(kind, &format!("{error:#}"));
            }
            self.refresh();
        }
        self.follow_pointer(false);
    }

    fn follow_pointer(&mut self, before_tick: bool) {
        if let Err(error) = self.follow_gesture(before_tick) {
            self.notify(NoticeKind::Refused, &format!("{error:#}"));
        }
    }

    pub fn tick(&mut self) -> Result<()> {
        self.follow_pointer(true);
        if self.hand.as_ref().is_some_and(|hand| hand.held().is_some()) {
            self.timeline.settled()?;
        }
        let simulation = self.timeline.simulation();
        if let Some(edit) = self.hand.as_mut().and_then(|hand| hand.push(simulation)) {
            self.edit(edit)?;
        }
        let count = self.count();
        (self.measurements).forget_after(self.timeline.simulation().tick());
        self.timeline.weigh_walls(self.overlays.measurements)?;
        self.story = self.timeline.advance(self.selected)?;
        self.keep_collision();
        if self.stops_at_hit && !self.story.as_ref().is_some_and(TickStory::is_free_flight) {
            (self.running, self.stops_at_hit) = (false, false);
        }
        // A replayed edit, a source or a drain may have added or removed balls.
        let may_differ = self.timeline.simulation().has_flow() || self.count() != count;
        if may_differ && (self.overlays.trails || self.selected.is_some()) {
            self.refresh();
        }
        self.measure_if_due()
    }

    fn count(&self) -> usize {
        self.timeline.simulation().count()
    }

    /// The count to double or halve. That restarts the scene, so where balls come and go it is the
    /// count at the start, if the scene starts with any.
    fn count_to_scale(&self) -> usize {
        match self.scene().count() {
            start @ 1.. if self.timeline.simulation().has_flow() => start,
            _ => self.count(),
        }
    }

    fn carry_out(&mut self, command: Command) -> Result<()> {
        if matches!(
            command,
            Command::Start | Command::Pause | Command::Toggle | Command::Reset
        ) {
            self.building.take_a_breath();
        }
        match command {
            Command::Start => self.running = true,
            Command::Pause => self.running = false,
            Command::Toggle => self.running = !self.running,
            Command::Reset => self.reset()?,
            Command::Step => {
                self.running = false;
                self.tick()?;
            }
            Command::StepBack => self.seek(self.timeline.simulation().tick().saturating_sub(1))?,
            Command::RunToHit => (self.running, self.stops_at_hit) = (true, true),
            Command::Seek(tick) => self.seek(tick)?,
            Command::SetSpeed(speed) => self.speed = speed.clamp(*SPEEDS.start(), *SPEEDS.end()),

            Command::Open(source) => self.open(&source)?,
            Command::OpenLink(link) => self.open_link(&link)?,
            Command::Share => self.share()?,
            Command::LinkTaken => self.link = None,
            Command::New => self.replace_with_empty()?,
            Command::SaveBuilt(path) => self.save_built(&path)?,
            Command::Save(path) => self.save(&path)?,
            Command::Restore(draft) => self.restore(draft)?,
            Command::Film(request) => self.film(request)?,
            Command::Announce(news) => self.notify(NoticeKind::Done, &news),
            Command::DismissOffer => self.unsaved.send(Work::Dismissed),
            Command::Report(problem) => self.notify(NoticeKind::Failed, &problem),
            Command::Resize(stage) => {
                self.stage = Some(stage);
                self.follow_window()?;
            }

            Command::SetLaws(laws) => self.set_laws(laws)?,
            Command::SetRules(rules) => self.set_rules(rules)?,
            Command::SetBackend(backend) => {
                self.catch_up()?;
                self.timeline.set_backend(&backend)?;
                self.backend = backend;
            }
            Command::SetCount(count) => self.set_count(count)?,
            Command::DoubleCount => self.set_count((2 * self.count_to_scale()).max(1))?,
            Command::HalveCount => self.set_count(self.count_to_scale().div_ceil(2))?,
            Command::ClearAdded => self.clear(Edit::ClearAdded, Simulation::added)?,
            Command::ClearAll => self.clear(Edit::ClearAll, Simulation::count)?,
            Command::Heat(factor) => self.edit(Edit::Heat(factor))?,

            Command::Build(command) => self.build(command)?,
            Command::Add(at) => self.add(at)?,
            Command::Select(id) => {
                self.timeline.settled()?;
                self.select(id);
            }
            Command::SelectNext | Command::SelectPrevious => {
                let is_next = matches!(command, Command::SelectNext);
                let id = self.timeline.settled()?.neighbour(self.selected, is_next);
                self.select(id);
            }
            Command::Press { at, slack } => {
                self.hand = Some(Hand::press(self.timeline.settled()?, at, slack)?);
            }
            Command::Drag { to, reach } => self.drag(to, reach)?,
            Command::Release(velocity) => self.release(velocity)?,
            Command::Show(overlays) => self.overlays = overlays,
        }
        Ok(())
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        self.catch_up()?;
        self.timeline.edit(edit.clone())?;
        self.unsaved.note(&edit);
        self.building.is_played_with |= edit.is_play();
        if !self.running {
            let tick = self.timeline.simulation().tick();
            self.measurements.forget_from(tick);
        }
        // The edit may have discarded a future in which the window was resized.
        match edit {
            Edit::Resize(_) => Ok(()),
            _ => self.follow_window(),
        }
    }

    fn follow_window(&mut self) -> Result<()> {
        let simulation = self.timeline.simulation();
        let wanted = self
            .stage
            .and_then(|stage| simulation.scene().world_for_stage(stage));
        match wanted {
            Some(world) if world != simulation.world() => self.edit(Edit::Resize(world)),
            _ => Ok(()),
        }
    }

    fn reset(&mut self) -> Result<()> {
        self.running = false;
        self.finish_gesture().ok();
        let simulation = Simulation::start(self.building.built.clone(), self.backend.clone())?;
        self.set_balls_aside()?;
        self.unsaved.changes.balls = self.unsaved.is_restored;
        let selected = self.selected;
        self.start_over(simulation)?;
        self.selected = selected;
        Ok(())
    }

    /// Makes the `edit`, unless there are no balls for it to remove.
    fn clear(&mut self, edit: Edit, removed: fn(&Simulation) -> usize) -> Result<()> {
        if removed(self.timeline.settled()?) > 0 {
            self.set_balls_aside()?;
            self.edit(edit)?;
            self.building.leave_the_moment();
        }
        Ok(())
    }

    /// Forgets what belonged to the run before this one.
    fn begin(&mut self) -> Result<()> {
        self.run += 1;
        self.hand = None;
        (self.story, self.collision) = (None, None);
        self.notice = None;
        self.measurements = Recorder::default();
        self.follow_window()
    }

    fn seek(&mut self, tick: u64) -> Result<()> {
        self.running = false;
        self.hand = None;
        self.finish_gesture().ok();
        self.building.leave_the_moment();
        let left = self.timeline.simulation().tick();
        self.story = self.timeline.seek(tick, self.selected)?;
        let reached = self.timeline.settled()?.tick();
        self.measurements.jump();
        // Ticks that were skipped may hold a later one.
        (self.collision).take_if(|last| !(last.tick..=left + 1).contains(&reached));
        self.keep_collision();
        Ok(())
    }

    fn add(&mut self, at: [f64; 2]) -> Result<()> {
        let world = self.timeline.simulation().world();
        if (0..2).all(|axis| (0.0..=world[axis]).contains(&at[axis])) {
            self.edit(Edit::Add(at))?;
            self.note_added_ball()?;
        }
        Ok(())
    }

    fn select(&mut self, id: Option<usize>) {
        if self.selected != id {
            self.selected = id;
            (self.story, self.collision) = (None, None);
        }
    }

    fn drag(&mut self, to: [f64; 2], reach: f64) -> Result<()> {
        let Some(hand) = &mut self.hand else {
            return Ok(());
        };
        let was_still = !hand.has_moved();
        hand.drag(to, reach);
        let is_stirring = hand.held().is_none();
        ensure!(
            self.running || !(is_stirring && was_still),
            "Stirring moves balls only while the scene runs."
        );
        if !self.running
            && let Some(edit) = hand.put(self.timeline.simulation(), None)?
        {
            self.edit(edit)?;
        }
        Ok(())
    }

    fn release(&mut self, velocity: [f64; 2]) -> Result<()> {
        let Some(hand) = self.hand.take() else {
            return Ok(());
        };
        if hand.has_moved() {
            let velocity = (self.running || velocity != [0.0; 2]).then_some(velocity);
            if let Some(edit) = hand.put(self.timeline.simulation(), velocity)? {
                self.edit(edit)?;
            }
        } else if hand.held().is_some() {
            self.select(hand.held().filter(|_| hand.held() != self.selected));
        } else {
            self.add(hand.at())?;
        }
        Ok(())
    }

    /// Brings the selection and the overlays into line with the balls that there are now.
    fn refresh(&mut self) {
        let slot = (self.selected).and_then(|id| self.timeline.simulation().slot_of(id));
        self.select(self.selected.filter(|_| slot.is_some()));
        self.stops_at_hit &= self.running && self.selected.is_some();
        self.timeline.set_on_show(self.overlays.timeline);

        let by_speed = (self.overlays.color_by_speed).unwrap_or(self.scene().color_by_speed);
        let trails = (0..MAX_TRAILS).chain(slot);
        self.timeline
            .show(by_speed, trails.filter(|_| self.overlays.trails));
    }

    fn keep_collision(&mut self) {
        let latest = self.story.as_ref().and_then(|story| story.collision);
        self.collision = latest.or(self.collision);
    }

    fn measure_if_due(&mut self) -> Result<()> {
        self.measurements.set_running(self.running);
        if self.overlays.measurements {
            (self.measurements).take_if_due(&mut self.timeline, self.selected)?;
        }
        Ok(())
    }

    fn notify(&mut self, kind: NoticeKind, text: &str) {
        self.notices_given += 1;
        self.notice = Some(Notice {
            serial: self.notices_given,
            kind,
            text: text.into(),
        });
    }
}
