//! One stroke of a tool, from the press to the release.
//!
//! A drag only notes where the pointer is. The work is done once for all the drags that have
//! arrived together, so a large scene falls no further behind the hand than one edit.

use anyhow::Result;
use glam::DVec2;

use super::selection::Seen;
use crate::editor::{Handle, Precision, Setting, Tool, anchor, handles, pulled, shifted, sketch};
use crate::scene::{Address, Kind, Part, Scene};
use crate::session::Session;
use crate::simulation::Target;

/// While the scene runs, a dragged wall covers this share of its way to the pointer in a tick. A
/// pointer moves in jerks, each of which would send a shock through a gas.
const EASING: f64 = 1.0 / 8.0;
/// In slacks. A wall this near its goal goes the rest of the way at once.
const ARRIVAL: f64 = 0.01;

pub struct Gesture {
    purpose: Purpose,
    precision: Precision,
    /// Of the pointer, from the press on.
    path: Vec<DVec2>,
    /// How many points of the path have been acted on.
    followed: usize,
    is_released: bool,
    /// Where parts will be once they are let go.
    pub ghosts: Vec<Part>,
}

enum Purpose {
    Draw(Tool),
    Erase,
    /// A click selects what was `under` the press.
    Band {
        under: Option<Target>,
        extends: bool,
    },
    Carry(Box<Carry>),
}

/// Parts that are being moved, or one whose handle is.
struct Carry {
    held: Vec<Seen>,
    handle: Option<Handle>,
    /// What a click would select.
    under: Option<Target>,
    /// As it was at the press.
    setting: Setting,
    /// Where the handle, or the anchor of the grabbed part, was at the press and is now.
    from: DVec2,
    reached: DVec2,
}

impl Gesture {
    fn ends(&self) -> [DVec2; 2] {
        [self.path[0], self.path[self.path.len() - 1]]
    }

    fn has_moved(&self) -> bool {
        self.path.len() > 1
    }

    pub fn band(&self) -> Option<[DVec2; 2]> {
        (matches!(self.purpose, Purpose::Band { .. }) && self.has_moved()).then(|| self.ends())
    }

    /// Whether it holds something that pushes balls as it moves.
    fn pushes(&self) -> bool {
        let Purpose::Carry(carry) = &self.purpose else {
            return false;
        };
        let has_obstacle = || {
            carry
                .held
                .iter()
                .any(|it| it.shown.kind() == Kind::Obstacle)
        };
        (carry.handle).map_or_else(has_obstacle, |handle| matches!(handle, Handle::Wall(_)))
    }
}

impl Session {
    pub(super) fn begin_gesture(
        &mut self,
        tool: Tool,
        at: DVec2,
        precision: Precision,
        extends: bool,
    ) -> Result<()> {
        let purpose = match tool {
            Tool::Select => self.grab(at, precision.slack, extends)?,
            Tool::Erase => Purpose::Erase,
            tool => Purpose::Draw(tool),
        };
        self.building.gesture = Some(Gesture {
            purpose,
            precision,
            path: vec![at],
            followed: 1,
            is_released: false,
            ghosts: Vec::new(),
        });
        Ok(())
    }

    fn grab(&mut self, at: DVec2, slack: f64, extends: bool) -> Result<Purpose> {
        let (setting, pick) = (self.setting(), self.pick(at, slack)?);
        let under = pick.as_ref().map(|pick| pick.target);
        let carry = |held, handle, from, under| {
            let reached = from;
            Purpose::Carry(Box::new(Carry {
                held,
                handle,
                under,
                setting,
                from,
                reached,
            }))
        };
        if extends {
            return Ok(Purpose::Band { under, extends });
        }
        let mut held = self.look_at_selection()?;
        if let [seen] = &held[..] {
            let near = handles(&seen.shown, setting, slack).into_iter();
            let near = near.filter(|it| it.1.distance(at) <= 1.5 * slack);
            if let Some((handle, from)) =
                near.min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at)))
            {
                let itself = Some(seen.target);
                return Ok(carry(held, Some(handle), from, itself));
            }
        }
        if !held.iter().any(|it| Some(it.target) == under) {
            let is_by_wall = |&axis: &usize| {
                (at[axis] - setting.world[axis]).abs() <= slack
                    && at.cmple(setting.world + slack).all()
            };
            match (pick, (0..2).find(is_by_wall)) {
                (Some(pick), _) if !pick.is_slight => self.choose(vec![pick.target])?,
                (_, Some(axis)) => {
                    let world = self.look_at(&[Target::Part(Address::WORLD)])?;
                    return Ok(carry(world, Some(Handle::Wall(axis)), setting.world, under));
                }
                _ => return Ok(Purpose::Band { under, extends }),
            }
            held = self.look_at_selection()?;
        }
        let grabbed = held.iter().find(|it| Some(it.target) == under);
        let from = grabbed.map_or(at, |it| anchor(&it.shown, setting.world));
        Ok(carry(held, None, from, under))
    }

    pub(super) fn extend_gesture(&mut self, to: [f64; 2]) -> Result<()> {
        if let Some(gesture) = self.building.gesture.as_mut().filter(|it| !it.is_released) {
            gesture.path.push(to.into());
        }
        Ok(())
    }

    /// Acts on where the pointer has gone. Call it after commands, and `before_tick` too.
    pub(in crate::session) fn follow_gesture(&mut self, before_tick: bool) -> Result<()> {
        let Some(gesture) = self.building.gesture.as_mut().filter(|it| it.has_moved()) else {
            return Ok(());
        };
        let first_new = std::mem::replace(&mut gesture.followed, gesture.path.len());
        let (news, precision) = (gesture.path[first_new - 1..].to_vec(), gesture.precision);
        let is_eased = gesture.pushes() && (self.running || before_tick);
        match gesture.purpose {
            Purpose::Carry(_) if is_eased && before_tick => self.push_on(),
            Purpose::Carry(_) if is_eased => Ok(()),
            Purpose::Carry(_) if gesture.is_released => self.finish_gesture(),
            // A ball that is held must be put back before every tick.
            Purpose::Carry(_) if before_tick || news.len() > 1 => self.carry_to(None, false),
            Purpose::Draw(tool) if news.len() > 1 => {
                let simulation = self.timeline.simulation();
                let stage = (&**simulation.scene(), simulation.world().into());
                gesture.ghosts = Vec::from_iter(sketch(tool, &gesture.path, stage, precision));
                Ok(())
            }
            Purpose::Erase if news.len() > 1 => {
                let mut touched = Vec::new();
                for ends in news.windows(2) {
                    touched.extend(self.along([ends[0], ends[1]], precision.slack)?);
                }
                touched.sort_unstable();
                touched.dedup();
                self.delete("erasing", touched)
            }
            _ => Ok(()),
        }
    }

    /// The stroke in hand, if it holds something.
    fn carrying(&self) -> Option<(&Gesture, &Carry)> {
        let gesture = self.building.gesture.as_ref()?;
        match &gesture.purpose {
            Purpose::Carry(carry) => Some((gesture, carry)),
            _ => None,
        }
    }

    /// Takes a wall one tick's way towards the pointer.
    fn push_on(&mut self) -> Result<()> {
        let Some((gesture, carry)) = self.carrying() else {
            return Ok(());
        };
        let ([pressed, pointer], is_released) = (gesture.ends(), gesture.is_released);
        let goal = gesture.precision.snap(carry.from + pointer - pressed);
        let left = goal - carry.reached;
        let arrives = left.length() <= ARRIVAL * gesture.precision.slack;
        // Much faster than a radius a tick and than the balls, it would crush them into a jam.
        let most = self.scene().typical_radius().max(self.scene().hot_speed());
        let stride = (left * EASING).clamp_length_max(most);
        let pushed = self.carry_to(
            Some(if arrives {
                goal
            } else {
                carry.reached + stride
            }),
            false,
        );
        if is_released && (arrives || pushed.is_err()) {
            self.building.gesture = None;
            self.place_again()?;
            self.building.steps.close();
        }
        pushed
    }

    /// Moves what is held to the pointer, or pushes it to a point on the way. Pouring a crowd, or
    /// squashing a paused world, would be slow and could not be taken back, so those wait as ghosts
    /// until it `is_last`.
    fn carry_to(&mut self, on_the_way: Option<DVec2>, is_last: bool) -> Result<()> {
        let Some((gesture, carry)) = self.carrying() else {
            return Ok(());
        };
        let [pressed, pointer] = gesture.ends();
        let to = on_the_way.unwrap_or(carry.from + pointer - pressed);
        let precision = on_the_way.map_or(gesture.precision, |_| gesture.precision.exact());
        let wanted = |seen: &Seen| match carry.handle {
            Some(handle) => pulled(
                &seen.shown,
                handle,
                [carry.from, to],
                carry.setting,
                precision,
            ),
            None => shifted(
                &seen.shown,
                precision.snap(to) - carry.from,
                carry.setting.world,
            ),
        };
        let waits = |(_, part): &(Seen, Part)| match part.kind() {
            Kind::Crowd => !is_last,
            Kind::World => !is_last && on_the_way.is_none(),
            _ => false,
        };
        let all = carry.held.iter().map(|seen| (seen.clone(), wanted(seen)));
        let (waiting, moving): (Vec<_>, Vec<_>) = all.partition(waits);
        let name = carry.handle.map_or("the move", |_| "the handle's move");

        let now = self.look_at(&Vec::from_iter(moving.iter().map(|it| it.0.target)))?;
        let changes = moving.into_iter().filter_map(|(earlier, wanted)| {
            let at = now
                .binary_search_by_key(&earlier.target, |it| it.target)
                .ok()?;
            Some(now[at].change(&earlier, wanted))
        });
        self.commit(name, changes.collect(), on_the_way.is_some())?;
        if let Some(Gesture {
            purpose: Purpose::Carry(carry),
            ghosts,
            ..
        }) = &mut self.building.gesture
        {
            (carry.reached, *ghosts) = (to, waiting.into_iter().map(|it| it.1).collect());
        }
        Ok(())
    }

    /// A wall that is being pushed goes on until it is where it was let go.
    pub(super) fn release_gesture(&mut self) -> Result<()> {
        match &mut self.building.gesture {
            Some(gesture) if self.running && gesture.pushes() && gesture.has_moved() => {
                gesture.is_released = true;
                Ok(())
            }
            _ => self.finish_gesture(),
        }
    }

    pub(in crate::session) fn finish_gesture(&mut self) -> Result<()> {
        let followed = match &self.building.gesture {
            None => return Ok(()),
            Some(gesture) if !gesture.has_moved() => Ok(()),
            Some(Gesture {
                purpose: Purpose::Carry(_),
                ..
            }) => self.carry_to(None, true),
            Some(_) => self.follow_gesture(false),
        };
        let ended = match self.building.gesture.take() {
            Some(gesture) => self.conclude(gesture),
            None => Ok(()),
        };
        self.building.steps.close();
        followed.and(ended)
    }

    fn conclude(&mut self, gesture: Gesture) -> Result<()> {
        let (ends, has_moved) = (gesture.ends(), gesture.has_moved());
        match gesture.purpose {
            Purpose::Draw(tool) => {
                let stage = (self.scene(), self.world());
                match sketch(tool, &gesture.path, stage, gesture.precision) {
                    Some(part) => {
                        self.insert(&format!("the new {}", part.kind().name()), vec![part])
                    }
                    None => anyhow::bail!("Drag to draw a wall."),
                }
            }
            Purpose::Band { under, extends } => {
                let mut targets =
                    Vec::from_iter(self.building.selected.iter().copied().filter(|_| extends));
                match under {
                    _ if has_moved => targets.extend(self.within(ends)?),
                    Some(under) if targets.contains(&under) => targets.retain(|&it| it != under),
                    under => targets.extend(under),
                }
                self.choose(targets)
            }
            Purpose::Erase if !has_moved => {
                let pick = self.pick(ends[0], gesture.precision.slack)?;
                self.delete("erasing", Vec::from_iter(pick.map(|pick| pick.target)))
            }
            Purpose::Carry(carry) if !has_moved => self.choose(Vec::from_iter(carry.under)),
            Purpose::Erase | Purpose::Carry(_) => self.place_again(),
        }
    }

    /// During a stroke a fresh scene is not started again, since its crowds would flicker. If they
    /// have no room at the start any more, the stroke is taken back.
    fn place_again(&mut self) -> Result<()> {
        let (built, steps) = (self.building.built.clone(), &self.building.steps);
        let placed = match steps.open() {
            None => Ok(()),
            Some(_) if self.is_fresh() => self.restart(Scene::clone(&built)),
            Some(step) => super::check_start(&built, &step.changes),
        };
        if let Err(error) = placed {
            self.take_back()?;
            return Err(error);
        }
        self.summarise_again();
        self.choose(self.building.selected.clone())
    }

    pub(super) fn cancel_gesture(&mut self) -> Result<()> {
        match self.building.gesture.take() {
            Some(_) => self.take_back(),
            None => Ok(()),
        }
    }

    fn take_back(&mut self) -> Result<()> {
        match self.building.steps.take_open() {
            Some(step) => self.enact_at_any_cost(&step.reversed()),
            None => Ok(()),
        }
    }
}
