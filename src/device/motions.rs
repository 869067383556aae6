//! A frame's motions that never leave the device.

use crate::frame::Motions;

/// What [`Motions::Device`] holds. The GPU solver writes these and the renderer copies from them.
/// They may be longer than the count needs.
pub struct MotionBuffers {
    pub motions: wgpu::Buffer,
    pub speeds: wgpu::Buffer,
    /// `None` unless balls can spin.
    pub rotations: Option<wgpu::Buffer>,
}

impl MotionBuffers {
    /// `None` for motions on the host.
    pub fn of(motions: &Motions) -> Option<&Self> {
        match motions {
            Motions::Device(buffers) => buffers.downcast_ref(),
            Motions::Host(_) => None,
        }
    }
}
