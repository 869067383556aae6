//! Reading the balls: back to the host, or into a frame that stays on the device.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use anyhow::Result;
use wgpu::BufferUsages as Usage;

use super::plan::Setting;
use super::shared::{Ball, Edit};
use super::{BATCH, GpuSolver};
use crate::device::MotionBuffers;
use crate::frame::{Motion, Motions};
use crate::solver::Solver;

/// Up to this count, reading every ball costs about as much as the round trip for one.
pub const MIRRORED_BALLS: usize = 1 << 14;

/// What has been read back since the balls last changed.
#[derive(Default)]
pub struct Cache {
    /// Every ball, by id, if they are few.
    mirror: OnceCell<Vec<Ball>>,
    /// The ball that was last asked for among many.
    found: Cell<Option<Ball>>,
}

impl GpuSolver {
    /// All the balls by id, if they are few.
    pub(super) fn mirror(&self) -> Result<Option<&[Ball]>> {
        let mirror = &self.cache.mirror;
        if mirror.get().is_none() && self.count() <= MIRRORED_BALLS {
            let balls = self.first_balls(self.count())?;
            let Setting { world, laws, .. } = self.setting;
            let (bodies, has_warning) = (balls.iter().map(Ball::body), self.warning().is_some());
            (self.audit.borrow_mut()).check(bodies, world, laws, has_warning);
            mirror.set(balls).ok();
        }
        Ok(mirror.get().map(Vec::as_slice))
    }

    pub(super) fn read_one(&self, id: usize) -> Result<Option<Ball>> {
        let found = &self.cache.found;
        if found.get().is_none_or(|ball| ball.id() != id) {
            let edit = Edit {
                id: id as u32,
                ..Edit::default()
            };
            self.access("find", edit)?;
            found.set(self.dispatcher.borrow_mut().read("found", 0, 1)?.pop());
        }
        Ok(found.get())
    }

    /// The balls with ids below `count`, in that order.
    pub(super) fn first_balls(&self, count: usize) -> Result<Vec<Ball>> {
        let mut balls = vec![Ball::default(); count];
        self.each_ball(|ball| {
            if let Some(place) = balls.get_mut(ball.id()) {
                *place = ball;
            }
        })?;
        Ok(balls)
    }

    pub(super) fn each_ball(&self, mut visitor: impl FnMut(Ball)) -> Result<()> {
        let count = self.count();
        for first in (0..count).step_by(BATCH) {
            let size = BATCH.min(count - first);
            let batch = self.dispatcher.borrow_mut().read("balls", first, size)?;
            batch.into_iter().for_each(&mut visitor);
        }
        Ok(())
    }

    pub(super) fn write_motions(&self, frame: &mut Motions, with_speeds: bool) -> Result<()> {
        let old = MotionBuffers::of(frame);
        let motions = self.output(old.map(|old| &old.motions), size_of::<Motion>())?;
        let speeds = self.output(old.map(|old| &old.speeds), size_of::<f32>())?;
        let mut dispatcher = self.dispatcher.borrow_mut();
        let count = dispatcher.prepare_access(&self.setting)?;
        dispatcher.run_with("publish_motions", count, "motions", &motions)?;
        if with_speeds {
            dispatcher.run_with("publish_speeds", count, "speeds", &speeds)?;
        }
        dispatcher.submit()?;
        *frame = Motions::Device(Arc::new(MotionBuffers {
            motions,
            speeds,
            rotations: None,
        }));
        Ok(())
    }

    /// `buffer` if it has room for `each` bytes a ball, or else a new one.
    fn output(&self, buffer: Option<&wgpu::Buffer>, each: usize) -> Result<wgpu::Buffer> {
        let size = (self.count().max(1) * each) as u64;
        let usage = Usage::STORAGE | Usage::VERTEX | Usage::COPY_SRC;
        match buffer.filter(|buffer| (size..=4 * size).contains(&buffer.size())) {
            Some(buffer) => Ok(buffer.clone()),
            None => self.gpu.buffer("a frame's balls", size, usage),
        }
    }
}
