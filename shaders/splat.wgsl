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
    let amount = vec4u(vec4f(color.rgb, 1.0) * color.a * SPLAT_UNIT + 0.5);
    let blue_and_coverage = amount.b | (amount.a << 16u);
    if atomicAdd(&sums[2u * pixel + 1u], blue_and_coverage) >> 16u < FULL {
        atomicAdd(&sums[2u * pixel], amount.r | (amount.g << 16u));
    } else {
        atomicSub(&sums[2u * pixel + 1u], blue_and_coverage);
    }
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
    if params.speed_scale > 0.0 {
        ball.color = speed_color(speeds[id]);
    }

    let clip = params.clip;
    let touched = vec4u(clamp(footprint(ball), clip.xyxy, clip.zwzw) - clip.xyxy);
    let pitch = u32(clip.z - clip.x);
    for (var y = touched.y; y < touched.w; y++) {
        for (var x = touched.x; x < touched.z; x++) {
            add(y * pitch + x, shade(ball, clip.xy + vec2f(f32(x), f32(y)) + 0.5));
        }
    }
}
