//! How long the device spends on a run of passes, by its own timestamps.
//!
//! Results arrive a few frames late and nobody waits for them: while one is on its way, later runs
//! go unmeasured. On an adapter without timestamps a timer does nothing. Metal may give timestamps
//! that are zero or out of order (wgpu#9414), and such a pair is no result.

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
    /// The bits of an `f32`; zero while there is no result.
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
        let readable = &queries.shared.readable;
        let flight = Flight(Arc::clone(&queries.shared));
        encoder.resolve_query_set(&queries.set, 0..2, &queries.resolved, 0);
        encoder.copy_buffer_to_buffer(&queries.resolved, 0, readable, 0, BYTES);
        encoder.map_buffer_on_submit(readable, wgpu::MapMode::Read, .., |mapped| {
            flight.land(mapped)
        });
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

/// A result on its way. However that ends, by a failed map or an encoder that is never submitted,
/// dropping this lets the next run be measured.
struct Flight(Arc<Shared>);

impl Flight {
    fn land(self, mapped: Result<(), wgpu::BufferAsyncError>) {
        let counts = mapped.ok().and_then(|()| self.read()).and_then(elapsed);
        let nanoseconds = counts.unwrap_or(0) as f32 * self.0.nanoseconds_per_count;
        let bits = (nanoseconds / 1e6).to_bits();
        self.0.milliseconds.store(bits, Ordering::Relaxed);
    }

    fn read(&self) -> Option<[u64; 2]> {
        let bytes = self.0.readable.get_mapped_range(..).ok();
        let timestamps = bytes.map(|bytes| bytemuck::pod_read_unaligned(&bytes));
        self.0.readable.unmap();
        timestamps
    }
}

impl Drop for Flight {
    fn drop(&mut self) {
        self.0.in_flight.store(false, Ordering::Release);
    }
}

/// Metal gives zero for a sample that it has not taken yet, and all ones for one that failed.
fn elapsed([start, end]: [u64; 2]) -> Option<u64> {
    (0 < start && start < end && end < u64::MAX).then(|| end - start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_timestamp_is_no_figure() {
        assert_eq!(elapsed([1_000, 1_250]), Some(250));
        for pair in [[0, 0], [0, 900], [900, 0], [900, 800], [900, u64::MAX]] {
            assert_eq!(elapsed(pair), None, "{pair:?}");
        }
    }

    #[test]
    fn a_failed_map_or_an_abandoned_run_does_not_stop_the_timer() {
        let gpu = crate::device::for_tests();
        let shared = Arc::new(Shared {
            readable: (gpu.buffer("timestamps", BYTES, Usage::MAP_READ)).unwrap(),
            nanoseconds_per_count: 1.0,
            in_flight: AtomicBool::new(true),
            milliseconds: AtomicU32::new(2.5f32.to_bits()),
        });
        Flight(Arc::clone(&shared)).land(Err(wgpu::BufferAsyncError));
        assert!(!shared.in_flight.swap(true, Ordering::AcqRel));
        assert_eq!(shared.milliseconds.load(Ordering::Relaxed), 0);

        let (encoder, flight) = (gpu.encoder("abandoned"), Flight(Arc::clone(&shared)));
        let land = |mapped| flight.land(mapped);
        encoder.map_buffer_on_submit(&shared.readable, wgpu::MapMode::Read, .., land);
        drop(encoder);
        assert!(!shared.in_flight.load(Ordering::Acquire));
    }
}
