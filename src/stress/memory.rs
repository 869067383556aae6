//! How many balls the free memory allows.

use crate::simulation::Backend;
use crate::system::memory;

/// The most balls that leave the system a fifth of its free memory.
pub fn affordable_balls(backend: &Backend, draws: bool) -> usize {
    // Upper bounds on the bytes of main memory for each ball. A frame exists three times over, and
    // again on its way to the device.
    let solver = match backend {
        Backend::Cpu => 200,
        Backend::Gpu(gpu) if gpu.caps.software => 400,
        Backend::Gpu(_) => 100,
    };
    let frames = if draws { 200 } else { 0 };
    let free = memory::room().map_or(u64::MAX, |room| room.bytes);
    let balls = free / 5 * 4 / (solver + frames);
    usize::try_from(balls).unwrap_or(usize::MAX)
}
