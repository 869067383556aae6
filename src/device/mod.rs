//! The graphics device, shared by drawing and by the GPU solver.
//!
//! [`Gpu`] picks an adapter, opens it with its real limits and decides once what it can do. Left
//! alone, wgpu panics on any error; here errors are recorded as a [`Fault`], which the next wait
//! or [`Gpu::check`] returns. All work goes through [`Gpu::submit`], so that a window can keep
//! submission on its own thread (see `relay`).

mod adapter;
mod caps;
mod fault;
mod motions;
mod relay;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod timer;
mod transfer;
#[cfg(test)]
pub mod translation;

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};

use crate::system::environment::Environment;
pub use adapter::{UnknownAdapter, instance};
pub use caps::Caps;
pub use fault::{Fault, TooLarge};
pub use motions::MotionBuffers;
pub use relay::{Relay, Ticket};
#[cfg(test)]
pub use testing::for_tests;
pub use timer::Timer;
#[cfg(target_family = "wasm")]
pub use transfer::Fetch;

/// A handle to an open device. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub caps: Caps,
    faults: Arc<fault::Log>,
    submissions: Arc<relay::Submissions>,
    made_once: Arc<Mutex<Vec<Arc<dyn Any + Send + Sync>>>>,
}

impl Gpu {
    /// Opens a device that needs no display. `wanted` is part of an adapter's name.
    pub fn headless(wanted: Option<&str>) -> Result<Self> {
        Self::new(instance(None), None, wanted)
    }

    /// Opens the best device that can present to `surface`, or the one whose name holds `wanted`.
    pub fn new(
        instance: wgpu::Instance,
        surface: Option<&wgpu::Surface>,
        wanted: Option<&str>,
    ) -> Result<Self> {
        let adapter = adapter::choose(&instance, surface, wanted)?;
        pollster::block_on(Self::open(instance, adapter))
    }

    pub async fn open(instance: wgpu::Instance, adapter: wgpu::Adapter) -> Result<Self> {
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("ballpit"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        });
        let (device, queue) = request.await.with_context(|| {
            let name = adapter::describe(&adapter);
            format!("cannot open {name}; update its driver, or choose another with --adapter")
        })?;
        Ok(Self {
            faults: fault::Log::watch(&device),
            caps: Caps::of(&adapter, &device),
            submissions: Arc::default(),
            made_once: Arc::default(),
            instance,
            adapter,
            device,
            queue,
        })
    }

    /// The adapter's name and backend, and whether it is software.
    pub fn name(&self) -> String {
        adapter::describe(&self.adapter)
    }

    /// What a measurement on this device is run on.
    pub fn environment(&self) -> Environment {
        let info = self.adapter.get_info();
        let driver = format!("{} {}", info.driver, info.driver_info);
        Environment {
            backend: Some(adapter::backend_name(info.backend)),
            // Metal has no driver of its own to name.
            driver: Some(driver.trim().to_owned()).filter(|driver| !driver.is_empty()),
            ..Environment::here()
        }
    }

    /// What the user should know before trusting this adapter's speed.
    pub fn notice(&self) -> Option<String> {
        self.caps.software.then(|| {
            let name = self.adapter.get_info().name;
            format!("{name} is a software adapter: the CPU does its work, far slower than a GPU")
        })
    }

    /// The device's one `T`, made on first use: for pipelines, which are slow to compile. A `T`
    /// must not hold a `Gpu`, or neither is ever freed.
    pub fn once<T: Any + Send + Sync>(&self, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let mut made = self
            .made_once
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = made.iter().find_map(|any| any.clone().downcast().ok()) {
            return Ok(found);
        }
        let new = Arc::new(make()?);
        made.push(new.clone());
        Ok(new)
    }

    pub fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device
            .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }
}
