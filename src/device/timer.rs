//! How long the device spends on a run of passes, by its own timestamps.
//!
//! Results arrive a few frames late and nobody waits for them: while one is on its way, later runs
//! go unmeasured. On an adapter without timestamps a timer does nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use wgpu::BufferUsages as Usage;

use super::Gpu;

const BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

pub struct Timer(Option<Queries>);

struct Queries {
    set: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    shared: Arc<Shared>,
}

struct Shared {
    readable: wgpu::Buffer,
    nanoseconds_per_count: f32,
    in_flight: AtomicBool,
    /// The bits of an `f32`; zero until the first result.
    milliseconds: AtomicU32,
}

impl Timer {
    pub fn new(gpu: &Gpu) -> Self {
        Self(gpu.caps.timestamps.then(|| Queries::new(gpu)).flatten())
    }

    /// For the descriptor of a pass that `opens` the run, `closes` it, or both.
    pub fn compute_writes(
        &self,
        opens: bool,
        closes: bool,
    ) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let queries = self.0.as_ref().filter(|_| opens || closes)?;
        Some(wgpu::ComputePassTimestampWrites {
            query_set: &queries.set,
            beginning_of_pass_write_index: opens.then_some(0),
            end_of_pass_write_index: closes.then_some(1),
        })
    }

    /// As [`Self::compute_writes`], for a render pass.
    pub fn render_writes(
        &self,
        opens: bool,
        closes: bool,
    ) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let writes = self.compute_writes(opens, closes)?;
        Some(wgpu::RenderPassTimestampWrites {
            query_set: writes.query_set,
            beginning_of_pass_write_index: writes.beginning_of_pass_write_index,
            end_of_pass_write_index: writes.end_of_pass_write_index,
        })
    }

    /// Call after the pass that closes the run.
    pub fn resolve(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let Some(queries) = &self.0 else { return };
        if queries.shared.in_flight.swap(true, Ordering::AcqRel) {
            return;
        }
        let (readable, shared) = (&queries.shared.readable, Arc::clone(&queries.shared));
        encoder.resolve_query_set(&queries.set, 0..2, &queries.resolved, 0);
        encoder.copy_buffer_to_buffer(&queries.resolved, 0, readable, 0, BYTES);
        encoder.map_buffer_on_submit(readable, wgpu::MapMode::Read, .., move |_| shared.collect());
    }

    /// The newest result.
    pub fn milliseconds(&self) -> Option<f32> {
        let bits = self.0.as_ref()?.shared.milliseconds.load(Ordering::Relaxed);
        (bits != 0).then(|| f32::from_bits(bits))
    }
}

impl Queries {
    fn new(gpu: &Gpu) -> Option<Self> {
        let buffer = |usage| gpu.buffer("timestamps", BYTES, usage).ok();
        Some(Self {
            set: gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("timestamps"),
                ty: wgpu::QueryType::Timestamp,
                count: 2,
            }),
            resolved: buffer(Usage::QUERY_RESOLVE | Usage::COPY_SRC)?,
            shared: Arc::new(Shared {
                readable: buffer(Usage::MAP_READ | Usage::COPY_DST)?,
                nanoseconds_per_count: gpu.queue.get_timestamp_period(),
                in_flight: AtomicBool::new(false),
                milliseconds: AtomicU32::new(0),
            }),
        })
    }
}

impl Shared {
    fn collect(&self) {
        let Ok(bytes) = self.readable.get_mapped_range(..) else {
            return;
        };
        let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&bytes);
        drop(bytes);
        self.readable.unmap();
        let elapsed = end.saturating_sub(start) as f32 * self.nanoseconds_per_count / 1e6;
        self.milliseconds
            .store(elapsed.to_bits(), Ordering::Relaxed);
        self.in_flight.store(false, Ordering::Release);
    }
}
