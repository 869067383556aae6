//! This needs no GPU.

use crate::device::translation::assert_translates;
use crate::solver::gpu::kernels::source;

#[test]
fn every_kernel_translates_for_every_back_end() {
    assert_translates("shaders/solver", &source());
}
