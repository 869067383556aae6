//! Reading the balls: back to the host, or into a frame that stays on the device.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use anyhow::Result;
use wgpu::BufferUsages as Usage;

use super::plan::Setting;
use super::shared::{Ball, Edit, Extra, Found, VACANT};
use super::{BATCH, GpuSolver};
use crate::ball::Body;
use crate::device::MotionBuffers;
use crate::frame::{Motion, Motions, Rotation};
use crate::solver::Solver;

/// Up to this count, reading every ball costs about as much as the round trip for one.
pub const MIRRORED_BALLS: usize = 1 << 14;

/// What has been read back since the balls last changed.
#[derive(Default)]
pub struct Cache {
    /// Every ball, by id, if they are few.
    mirror: OnceCell<Vec<Option<Body>>>,
    /// The slot that was last asked for among many, and what it held.
    found: Cell<Option<(usize, Option<Body>)>>,
}

impl GpuSolver {
    /// What each slot holds, if they are few.
    pub(super) fn mirror(&self) -> Result<Option<&[Option<Body>]>> {
        let mirror = &self.cache.mirror;
        if mirror.get().is_none() && self.count() <= MIRRORED_BALLS {
            let bodies = self.first_bodies(self.count())?;
            if cfg!(debug_assertions) {
                let Setting { world, laws, .. } = self.setting;
                let is_exempt = self.warning().is_some() || self.setting.variant().is_furnished;
                let present: Vec<_> = bodies.iter().flatten().copied().collect();
                (self.audit.borrow_mut()).check(present.into_iter(), world, laws, is_exempt);
            }
            mirror.set(bodies).ok();
        }
        Ok(mirror.get().map(Vec::as_slice))
    }

    pub(super) fn read_one(&self, id: usize) -> Result<Option<Body>> {
        if let Some((_, body)) = self.cache.found.get().filter(|&(slot, _)| slot == id) {
            return Ok(body);
        }
        let edit = Edit {
            id: id as u32,
            ..Edit::default()
        };
        self.access("find", edit)?;
        let mut dispatcher = self.dispatcher.borrow_mut();
        let Found { ball, extra } = dispatcher.read("found", 0, 1)?[0];
        dispatcher.clear("found");
        let body = (ball.radius > 0.0).then(|| ball.body(&extra));
        self.cache.found.set(Some((id, body)));
        Ok(body)
    }

    /// What the slots below `count` hold.
    pub(super) fn first_bodies(&self, count: usize) -> Result<Vec<Option<Body>>> {
        let mut bodies = vec![None; count];
        self.each_ball(|id, body| {
            if let Some(place) = bodies.get_mut(id) {
                *place = Some(body);
            }
        })?;
        Ok(bodies)
    }

    pub(super) fn each_ball(&self, mut visitor: impl FnMut(usize, Body)) -> Result<()> {
        let count = self.setting.census.count();
        for first in (0..count).step_by(BATCH) {
            let (size, mut dispatcher) = (BATCH.min(count - first), self.dispatcher.borrow_mut());
            let balls: Vec<Ball> = dispatcher.read("balls", first, size)?;
            let mut extras: Vec<Extra> = Vec::new();
            if self.setting.spins {
                extras = dispatcher.read("extras", first, size)?;
            }
            drop(dispatcher);
            for (index, ball) in balls
                .iter()
                .enumerate()
                .filter(|(_, ball)| ball.tag != VACANT)
            {
                visitor(
                    ball.id(),
                    ball.body(&extras.get(index).copied().unwrap_or_default()),
                );
            }
        }
        Ok(())
    }

    pub(super) fn write_motions(&self, frame: &mut Motions, with_speeds: bool) -> Result<()> {
        let old = MotionBuffers::of(frame);
        let motions = self.output(old.map(|old| &old.motions), size_of::<Motion>())?;
        let speeds = self.output(old.map(|old| &old.speeds), size_of::<f32>())?;
        let old_rotations = old.and_then(|old| old.rotations.as_ref());
        let rotations = (self.setting.spins)
            .then(|| self.output(old_rotations, size_of::<Rotation>()))
            .transpose()?;
        let mut dispatcher = self.dispatcher.borrow_mut();
        let count = dispatcher.prepare_access(&self.setting)?;
        if self.setting.scenery.has_flow {
            dispatcher.run_with("publish_vacancies", self.slots as u32, "motions", &motions)?;
        }
        if let Some(rotations) = &rotations {
            dispatcher.run_with("publish_rotations", count, "rotations", rotations)?;
        }
        dispatcher.run_with("publish_motions", count, "motions", &motions)?;
        if with_speeds {
            dispatcher.run_with("publish_speeds", count, "speeds", &speeds)?;
        }
        dispatcher.submit()?;
        *frame = Motions::Device(Arc::new(MotionBuffers {
            motions,
            speeds,
            rotations,
        }));
        Ok(())
    }

    /// `buffer` if it has room for `each` bytes a ball, or else a new one.
    fn output(&self, buffer: Option<&wgpu::Buffer>, each: usize) -> Result<wgpu::Buffer> {
        let size = (self.count().max(1) * each) as u64;
        // Where sources add slots, a buffer that just fits would last for one tick.
        let room = (size * (1 + u64::from(self.setting.scenery.has_flow)))
            .min(self.dispatcher.borrow().largest_buffer() & !15);
        let usage = Usage::STORAGE | Usage::VERTEX | Usage::COPY_SRC;
        match buffer.filter(|buffer| (size..=4 * size).contains(&buffer.size())) {
            Some(buffer) => Ok(buffer.clone()),
            None => self.gpu.buffer("a frame's balls", room, usage),
        }
    }
}
