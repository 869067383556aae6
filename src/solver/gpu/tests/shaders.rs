//! This needs no GPU.

use crate::device::translation::assert_translates;
use crate::solver::gpu::kernels::{Variant, source};

#[test]
fn every_kernel_translates_for_every_back_end() {
    for flag in [false, true] {
        let variant = Variant {
            spins: flag,
            is_bounded: flag,
            is_furnished: flag,
        };
        assert_translates("shaders/solver", &source(variant));
    }
}
