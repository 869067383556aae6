//! Sixteen lanes at a time, on the best instructions that this processor has.

use fearless_simd::prelude::*;
use fearless_simd::{Level, u32x16};

/// The same on every processor, so that results are too.
pub const LANES: usize = 16;

/// Runs `$work`, and everything inlined into it, with the processor's vector instructions.
macro_rules! vectorised {
    ($simd:pat => $work:expr) => {
        fearless_simd::dispatch!($crate::solver::cpu::lanes::level(), $simd => $work)
    };
}
pub(super) use vectorised;

pub fn level() -> Level {
    #[cfg(test)]
    if BASELINE_ONLY.get() {
        return Level::baseline();
    }
    Level::new()
}

#[cfg(test)]
thread_local! {
    /// Makes this thread use the instructions that every processor of its kind has.
    pub static BASELINE_ONLY: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// The instruction set in use.
pub fn simd_name() -> &'static str {
    match level() {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx512(_) => "avx512",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx2(_) => "avx2",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse4_2(_) => "sse4.2",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse2(_) => "sse2",
        #[cfg(target_arch = "aarch64")]
        Level::Neon(_) => "neon",
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        Level::WasmSimd128(_) => "simd128",
        _ => "scalar",
    }
}

/// Starts to load into the cache the item that lies `ahead` places after this one in its array.
/// That is only a hint, so the array may end before it.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn prefetch<T>(item: &T, ahead: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    const CACHE_LINE: usize = 64;
    fearless_simd::kernel!(
        #[inline(always)]
        fn prefetch_line(_sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );
    let Some(sse2) = Level::baseline().as_sse2() else {
        return;
    };
    let start: *const i8 = std::ptr::from_ref(item).wrapping_add(ahead).cast();
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE) {
        prefetch_line(sse2, start.wrapping_add(offset));
    }
}

/// Stable Rust has no such hint for other processors.
#[cfg(not(target_arch = "x86_64"))]
pub fn prefetch<T>(_item: &T, _ahead: usize) {}

/// A bit for each of the first `count` lanes.
#[inline(always)]
pub fn first_lanes(count: usize) -> u32 {
    (1 << count.min(LANES)) - 1
}

#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> u32x16<S> {
    u32x16::load_array(simd, std::array::from_fn(|lane| lane as u32))
}

/// The first of each pair, and the second.
#[inline(always)]
pub fn sides_of<S: Simd>(simd: S, pairs: &[[u32; 2]; LANES]) -> [u32x16<S>; 2] {
    let (early, late) = pairs.as_flattened().split_at(LANES);
    let (a, b) = u32x16::from_slice(simd, early).deinterleave(u32x16::from_slice(simd, late));
    [a, b]
}

/// The lanes whose bits are set, in rising order.
#[inline(always)]
pub fn set_lanes(bits: u32) -> impl Iterator<Item = usize> {
    set_bits(bits.into())
}

#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
