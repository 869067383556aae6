//! Buffers by the names that the shaders give them, and the stream of work on them.
//!
//! Work is cut into pieces of bounded size, and the device gets at most two pieces' worth at a
//! time. So a frame never queues behind much physics, and a slow tick slows time and not the window.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use anyhow::Result;
use wgpu::BufferUsages as Usage;

use super::kernels::{Kernels, Variant};
use super::shared::{GROUP, Params};
use crate::device::{Gpu, Ticket, TooLarge};

/// The most submissions that may wait for the device, however little work they hold. A window
/// passes them on once a frame, which may be several ticks.
const SUBMISSIONS_IN_FLIGHT: usize = 16;
/// Threads dispatched in a piece: some tens of milliseconds on a small GPU, and in software.
const HARDWARE_PIECE: u64 = 1 << 26;
const SOFTWARE_PIECE: u64 = 1 << 17;
const USAGE: Usage = Usage::STORAGE.union(Usage::COPY_SRC).union(Usage::COPY_DST);

pub type Name = &'static str;

pub struct Dispatcher {
    pub gpu: Gpu,
    kernels: Arc<Kernels>,
    variant: Variant,
    buffers: HashMap<Name, wgpu::Buffer>,
    bind_groups: HashMap<(Name, Vec<wgpu::Buffer>), wgpu::BindGroup>,
    /// What the buffer `params` holds.
    params: Option<Params>,
    /// Before `encoder`, which must outlive it.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: Option<wgpu::CommandEncoder>,
    /// What is in `encoder`: threads dispatched, and words uploaded.
    work: u64,
    /// Submissions and their work, oldest first.
    in_flight: VecDeque<(Ticket, u64)>,
}

impl Dispatcher {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            gpu: gpu.clone(),
            kernels: gpu.once(|| Kernels::new(gpu))?,
            variant: Variant::default(),
            buffers: HashMap::new(),
            bind_groups: HashMap::new(),
            params: None,
            pass: None,
            encoder: None,
            work: 0,
            in_flight: VecDeque::new(),
        })
    }

    pub fn variant(&self) -> Variant {
        self.variant
    }

    pub fn set_variant(&mut self, variant: Variant) {
        if std::mem::replace(&mut self.variant, variant) != variant {
            self.bind_groups.clear();
        }
    }

    /// The most bytes that a shader can see of one buffer.
    pub fn largest_buffer(&self) -> u64 {
        let limits = self.gpu.device.limits();
        (limits.max_storage_buffer_binding_size).min(limits.max_buffer_size)
    }

    pub fn buffer(&self, name: &str) -> &wgpu::Buffer {
        &self.buffers[name]
    }

    /// Makes the buffer hold at least `size` bytes. It keeps what it held, and the rest is zero.
    pub fn reserve(&mut self, name: Name, size: u64) -> Result<()> {
        let old = self.buffers.get(name).cloned();
        if old.as_ref().is_some_and(|old| old.size() >= size) {
            return Ok(());
        }
        let limit = self.largest_buffer();
        if size > limit {
            let (size, limit, gpu) = (size.div_ceil(1 << 20), limit >> 20, self.gpu.name());
            let message = format!("GPU physics needs a buffer of {size} MiB; {gpu} allows {limit}");
            return Err(TooLarge(message).into());
        }
        // Room to spare, so that adding balls one by one does not copy them all each time.
        let spare = if old.is_some() { size / 8 } else { 0 };
        let size = (size + spare).max(64).next_multiple_of(4).min(limit & !3);
        let buffer = self.gpu.buffer(name, size, USAGE | Usage::UNIFORM)?;
        if let Some(old) = old {
            (self.encoder()).copy_buffer_to_buffer(&old, 0, &buffer, 0, old.size());
        }
        self.buffers.insert(name, buffer);
        self.bind_groups.clear();
        Ok(())
    }

    /// Exchanges two buffers' names.
    pub fn swap(&mut self, first: Name, second: Name) {
        if let [Some(first), Some(second)] = self.buffers.get_disjoint_mut([first, second]) {
            std::mem::swap(first, second);
        }
    }

    /// A dispatcher with a copy of the first bytes of some buffers, and no others.
    pub fn copy(&mut self, parts: impl IntoIterator<Item = (Name, u64)>) -> Result<Self> {
        let mut copy = Self::new(&self.gpu)?;
        for (name, size) in parts {
            copy.reserve(name, size)?;
            let source = self.buffer(name).clone();
            (self.encoder()).copy_buffer_to_buffer(&source, 0, copy.buffer(name), 0, size);
        }
        self.submit()?;
        Ok(copy)
    }

    /// Uses another dispatcher's buffers as they are. Neither may write to them again.
    pub fn share(&mut self, other: &Self, names: impl IntoIterator<Item = Name>) {
        let shared = |name| Some((name, other.buffers.get(name)?.clone()));
        self.buffers.extend(names.into_iter().filter_map(shared));
    }

    pub fn discard(&mut self, name: Name) {
        self.buffers.remove(name);
    }

    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.pass = None;
        (self.encoder).get_or_insert_with(|| self.gpu.encoder("physics"))
    }

    pub fn write(&mut self, name: Name, offset: u64, bytes: &[u8]) -> Result<()> {
        let (gpu, buffer) = (self.gpu.clone(), self.buffer(name).clone());
        self.work += bytes.len() as u64 / 4;
        gpu.upload(self.encoder(), &buffer, offset, bytes)
    }

    pub fn params(&self) -> Option<&Params> {
        self.params.as_ref()
    }

    pub fn set_params(&mut self, params: Params) -> Result<()> {
        if self.params != Some(params) {
            self.write("params", 0, bytemuck::bytes_of(&params))?;
            self.params = Some(params);
        }
        Ok(())
    }

    pub fn clear(&mut self, name: Name) {
        let buffer = self.buffer(name).clone();
        self.encoder().clear_buffer(&buffer, 0, None);
    }

    /// Waits for all work so far, and reads `count` values from the `first` on.
    pub fn read<T: bytemuck::Pod>(
        &mut self,
        name: Name,
        first: usize,
        count: usize,
    ) -> Result<Vec<T>> {
        if self.encoder.is_some() {
            self.submit()?;
        }
        let offset = (first * size_of::<T>()) as u64;
        self.gpu.read(self.buffer(name), offset, count)
    }

    /// Runs a stage with at least `threads` threads.
    pub fn run(&mut self, stage: Name, threads: u32) -> Result<()> {
        self.run_bound(stage, threads, self.buffers_for(stage, None))
    }

    /// The same, with the buffer `own` standing in for the one called `name`.
    pub fn run_on(&mut self, stage: Name, threads: u32, name: Name, own: Name) -> Result<()> {
        let buffers = self.buffers_for(stage, Some((name, self.buffer(own))));
        self.run_bound(stage, threads, buffers)
    }

    fn run_bound(&mut self, stage: Name, threads: u32, buffers: Vec<wgpu::Buffer>) -> Result<()> {
        let key = (stage, buffers);
        let group = match self.bind_groups.get(&key) {
            Some(group) => group.clone(),
            None => {
                let group = self.bind(stage, &key.1);
                self.bind_groups.insert(key, group.clone());
                group
            }
        };
        self.dispatch(stage, threads, &group)
    }

    /// Likewise with a buffer from elsewhere, which no bind group may keep alive.
    pub fn run_with(
        &mut self,
        stage: Name,
        threads: u32,
        name: Name,
        guest: &wgpu::Buffer,
    ) -> Result<()> {
        let group = self.bind(stage, &self.buffers_for(stage, Some((name, guest))));
        self.dispatch(stage, threads, &group)
    }

    /// Hands over what has been recorded, once the device has room for it.
    pub fn submit(&mut self) -> Result<Ticket> {
        self.pass = None;
        let work = std::mem::take(&mut self.work);
        let commands = self.encoder.take().map(wgpu::CommandEncoder::finish);
        while !self.has_room_for(work)
            && let Some((oldest, _)) = self.in_flight.pop_front()
        {
            self.gpu.wait(oldest)?;
        }
        let ticket = self.gpu.submit(commands);
        self.in_flight.push_back((ticket, work));
        self.gpu.check()?;
        Ok(ticket)
    }

    pub fn finish(&mut self) -> Result<()> {
        (self.in_flight.drain(..)).try_for_each(|(ticket, _)| Ok(self.gpu.wait(ticket)?))
    }

    /// One submission may always queue behind another, so that the device does not idle.
    fn has_room_for(&self, work: u64) -> bool {
        let queued: u64 = self.in_flight.iter().map(|&(_, work)| work).sum();
        let count = self.in_flight.len();
        count < 2 || (count < SUBMISSIONS_IN_FLIGHT && queued + work <= 2 * self.piece())
    }

    fn piece(&self) -> u64 {
        if self.gpu.caps.software {
            SOFTWARE_PIECE
        } else {
            HARDWARE_PIECE
        }
    }

    fn buffers_for(&self, stage: Name, guest: Option<(Name, &wgpu::Buffer)>) -> Vec<wgpu::Buffer> {
        let find = |(_, name): &(u32, String)| match guest {
            Some((wanted, buffer)) if wanted == name => buffer.clone(),
            _ => self.buffer(name).clone(),
        };
        self.kernels.bindings(stage).iter().map(find).collect()
    }

    fn bind(&self, stage: Name, buffers: &[wgpu::Buffer]) -> wgpu::BindGroup {
        let device = &self.gpu.device;
        let entries = self.kernels.bindings(stage).iter().zip(buffers);
        let entries = entries.map(|(&(binding, _), buffer)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        });
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(stage),
            layout: &(self.kernels.pipeline(device, stage, self.variant)).get_bind_group_layout(0),
            entries: &entries.collect::<Vec<_>>(),
        })
    }

    fn dispatch(&mut self, stage: Name, threads: u32, group: &wgpu::BindGroup) -> Result<()> {
        if self.work >= self.piece() {
            self.submit()?;
        }
        self.work += u64::from(threads);
        let mut pass = self.pass.take().unwrap_or_else(|| {
            let pass = self.encoder().begin_compute_pass(&Default::default());
            pass.forget_lifetime()
        });
        let [columns, rows] = shape(threads);
        pass.set_pipeline(self.kernels.pipeline(&self.gpu.device, stage, self.variant));
        pass.set_bind_group(0, group, &[]);
        pass.dispatch_workgroups(columns, rows, 1);
        self.pass = Some(pass);
        Ok(())
    }
}

/// Workgroups for `threads`, in rows no longer than every device allows.
pub fn shape(threads: u32) -> [u32; 2] {
    let longest = wgpu::Limits::downlevel_defaults().max_compute_workgroups_per_dimension;
    let groups = threads.div_ceil(GROUP).max(1);
    let rows = groups.div_ceil(longest);
    [groups.div_ceil(rows), rows]
}
