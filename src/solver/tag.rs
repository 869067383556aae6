//! A ball's tag: its id, and two flags that the laws of rest read.

super::tuning::constants! {
    /// A resting contact holds the ball up, so it keeps its height in place of falling.
    SUPPORTED: u32 = 1 << 30;
    /// The ball bears a force from another ball, so it is part of a pile.
    LOADED: u32 = 1 << 31;
    ID_BITS: u32 = SUPPORTED - 1;
}

#[inline(always)]
pub fn id_of(tag: u32) -> u32 {
    tag & ID_BITS
}

/// 1 for a supported ball, and 0 for one that falls.
#[inline(always)]
pub fn support(tag: u32) -> f32 {
    f32::from(tag & SUPPORTED != 0)
}
