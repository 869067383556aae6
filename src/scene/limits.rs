//! How far input may go. Anything past these is refused before memory is set aside for it.

pub const MAX_BALLS: usize = 100_000_000;
/// Classic rules test every pair: 12 million tests a tick at this count.
pub const MAX_CLASSIC_BALLS: usize = 5_000;
pub const MAX_CROWDS: usize = 100_000;
/// Pixels a side. Beyond it an `f32` position is coarser than 1/16 px.
pub const MAX_WORLD: f64 = 1e6;
pub const MIN_WORLD: f64 = 1.0;
pub const MIN_RADIUS: f64 = 0.01;
pub const MAX_RADIUS: f64 = MAX_WORLD / 2.0;
pub const MIN_MASS: f64 = 1e-6;
pub const MAX_MASS: f64 = 1e12;
/// px/tick, on each axis.
pub const MAX_SPEED: f64 = 10_000.0;
/// px/tick², up or down.
pub const MAX_GRAVITY: f64 = 100.0;
pub const MAX_TRAIL_TICKS: u64 = 10_000;
/// Of all the balls together. Each tick of trail is a line to draw.
pub const MAX_TOTAL_TRAIL_TICKS: u64 = 1_000_000;
pub const MAX_MESSAGE_CHARS: usize = 1_000;
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// Of a picture or a window, in pixels.
pub const MAX_PICTURE_SIDE: u32 = 16_384;
pub const MAX_THREADS: u16 = 1_024;
