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
/// px/tick², on each axis.
pub const MAX_GRAVITY: f64 = 100.0;
pub const MAX_FRICTION: f64 = 10.0;
/// Degrees, either way.
pub const MAX_ANGLE: f64 = 1e9;
/// px/tick at a spinning ball's rim. It lets a ball at the greatest speed on both axes roll.
pub const MAX_RIM_SPEED: f64 = 2.0 * MAX_SPEED;
/// Of all the obstacles together: each straight piece, peg, ring or arc of each copy.
pub const MAX_PIECES: u64 = 100_000;
/// Degrees a tick, either way.
pub const MAX_TURN: f64 = 90.0;
pub const MAX_SOURCES: usize = 256;
/// Balls a tick, from one source.
pub const MAX_RATE: f64 = 10_000.0;
/// Like [`MAX_TICKS`], the end of the whole numbers that an `f64` holds exactly.
pub const MAX_SOURCE_COUNT: u64 = 1 << 53;
pub const MAX_DRAINS: usize = 256;
/// Each ball is tested against each gauge.
pub const MAX_GAUGES: usize = 64;
pub const MAX_NAME_CHARS: usize = 60;
/// Of an age or a duration.
pub const MAX_TICKS: u64 = 1 << 53;
pub const MAX_TRAIL_TICKS: u64 = 10_000;
/// Of all the balls together. Each tick of trail is a line to draw.
pub const MAX_TOTAL_TRAIL_TICKS: u64 = 1_000_000;
pub const MAX_MESSAGE_CHARS: usize = 1_000;
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// After the `#` of a link. Browsers take addresses of twice this or more.
pub const MAX_LINK_CHARS: usize = 500_000;
/// Of a link's scene, unpacked. It may never fall, or old links would stop opening.
pub const MAX_LINKED_BYTES: usize = 1 << 20;
/// Of a picture or a window, in pixels.
pub const MAX_PICTURE_SIDE: u32 = 16_384;
pub const MAX_THREADS: u16 = 1_024;
