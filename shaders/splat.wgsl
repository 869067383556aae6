// One invocation a ball: adds its colour, weighted by coverage, to the few pixels that it touches.

struct Look {
    radius: f32,
    color: u32,
    shape: u32,
}

@group(1) @binding(0) var<storage> motions: array<vec4f>;
@group(1) @binding(1) var<storage> looks: array<Look>;
@group(1) @binding(2) var<storage> speeds: array<f32>;
@group(1) @binding(3) var<uniform> count: vec4u;
// Two words for each pixel of the clip rectangle: red and green, then blue and coverage.
@group(2) @binding(0) var<storage, read_write> sums: array<atomic<u32>>;

// A pixel takes no more once it is covered four times over, which leaves its sums room for twelve
// more balls that arrive at the same moment.
const FULL = u32(4.0 * SPLAT_UNIT);

fn add(pixel: u32, color: vec4f) {
    let amount = vec4u(vec4i(color + 0.5));
    let red_and_green = amount.r | (amount.g << 16u);
    let blue_and_coverage = amount.b | (amount.a << 16u);
    let was_full = atomicAdd(&sums[2u * pixel + 1u], blue_and_coverage) >> 16u >= FULL;
    // Adds the other half, or takes the first back. A software adapter would run both arms of an `if`.
    atomicAdd(&sums[2u * pixel + u32(was_full)], select(red_and_green, 0u - blue_and_coverage, was_full));
}

@compute @workgroup_size(128)
fn splat(@builtin(global_invocation_id) invocation: vec3u) {
    let id = invocation.x;
    if id >= count.x {
        return;
    }
    let look = looks[id];
    var ball = place(motions[id], look.radius, unpack4x8unorm(look.color), look.shape);
    if ball.radius >= params.splat_radius {
        return;
    }
    // The radius is there for the same reason as in quads.wgsl.
    if params.speed_scale * ball.radius > 0.0 {
        ball.color = speed_color(speeds[id]);
    }

    let color = mean_color(ball);
    let full_pixel = vec4f(color.rgb, 1.0) * color.a * SPLAT_UNIT;

    // From here on, pixels count from the corner of the clip rectangle.
    let clip = params.clip;
    let touched = vec4i(clamp(footprint(ball), clip.xyxy, clip.zwzw) - clip.xyxy);
    let centre = ball.centre - clip.xy - 0.5;
    let pitch = i32(clip.z - clip.x);
    // One loop for rows and columns keeps the lanes of a SIMD group together better than two.
    var pixel = touched.xy;
    while all(pixel < touched.zw) {
        let covered = coverage(vec2f(pixel) - centre, ball.radius, ball.shape);
        add(u32(pixel.y * pitch + pixel.x), full_pixel * covered);
        pixel = select(vec2i(touched.x, pixel.y + 1), pixel + vec2i(1, 0), pixel.x + 1 < touched.z);
    }
}
