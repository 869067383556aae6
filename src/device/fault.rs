//! Turning wgpu's callbacks and panics into errors.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use anyhow::Context;

use super::Gpu;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Fault {
    #[error("the graphics device was lost ({0})")]
    Lost(String),
    #[error("the graphics device is out of memory; try fewer balls or a smaller size")]
    OutOfMemory,
    #[error("the graphics device rejected a command: {0}")]
    Rejected(String),
}

impl From<wgpu::Error> for Fault {
    fn from(error: wgpu::Error) -> Self {
        match error {
            wgpu::Error::OutOfMemory { .. } => Self::OutOfMemory,
            other => Self::Rejected(other.to_string()),
        }
    }
}

/// A request past one of the adapter's limits, refused before the device saw it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct TooLarge(pub String);

/// Keeps a device's first error, since later ones follow from it, and its loss, which explains all.
#[derive(Default)]
pub(super) struct Log {
    error: OnceLock<Fault>,
    loss: OnceLock<Fault>,
}

impl Log {
    pub(super) fn watch(device: &wgpu::Device) -> Arc<Self> {
        let log = Arc::<Self>::default();
        let (errors, losses) = (log.clone(), log.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            errors.error.get_or_init(|| error.into());
        }));
        device.set_device_lost_callback(move |reason, message| {
            losses.lose(match reason {
                wgpu::DeviceLostReason::Destroyed => "it was destroyed".to_owned(),
                wgpu::DeviceLostReason::Unknown => message,
            });
        });
        log
    }

    fn lose(&self, reason: String) {
        self.loss.get_or_init(|| Fault::Lost(reason));
    }
}

impl Gpu {
    /// Fails from the device's first fault on.
    pub fn check(&self) -> Result<(), Fault> {
        let Log { error, loss } = &*self.faults;
        if error.get().is_some() && loss.get().is_none() {
            // A destroyed device rejects commands at once, but reports its loss only when idle.
            self.run_callbacks(wgpu::PollType::wait_indefinitely());
        }
        loss.get().or(error.get()).cloned().map_or(Ok(()), Err)
    }

    /// Passes on the outcome of mapping a buffer, with the device's fault in place of an error that
    /// follows from it. A destroyed device's buffers turn invalid before it reports its loss.
    pub fn mapped<T, E>(&self, outcome: Result<T, E>) -> anyhow::Result<T>
    where
        E: std::error::Error + Send + Sync + 'static,
    {
        if outcome.is_err() {
            self.poll_with(wgpu::PollType::wait_indefinitely())?;
        }
        outcome.context("cannot reach the device's memory")
    }

    /// Runs the callbacks of finished work, without waiting for the rest.
    pub fn poll(&self) -> Result<(), Fault> {
        self.poll_with(wgpu::PollType::Poll)
    }

    pub(super) fn poll_with(&self, kind: wgpu::PollType) -> Result<(), Fault> {
        self.check()?;
        self.run_callbacks(kind);
        self.check()
    }

    fn run_callbacks(&self, kind: wgpu::PollType) {
        // wgpu has no error value for a driver that fails during a poll: it panics.
        match catch_unwind(AssertUnwindSafe(|| self.device.poll(kind))) {
            Ok(Ok(_)) => {}
            Ok(Err(error)) => self.faults.lose(error.to_string()),
            Err(_) => self.faults.lose("its driver failed".to_owned()),
        }
    }

    /// Runs `create`, and returns its failure instead of keeping it: after running out of memory
    /// the device can go on with less.
    pub fn allocate<T>(&self, create: impl FnOnce() -> T) -> Result<T, Fault> {
        // A page cannot wait for the outcome, so there a failure is a fault like any other.
        if crate::system::IN_BROWSER {
            let created = create();
            return self.check().map(|()| created);
        }
        let invalid = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let exhausted = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let created = create();
        let exhausted = pollster::block_on(exhausted.pop());
        let invalid = pollster::block_on(invalid.pop());
        self.check()?;
        match exhausted.or(invalid) {
            Some(error) => Err(error.into()),
            None => Ok(created),
        }
    }
}
