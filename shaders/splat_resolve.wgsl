// Turns the sums that splat.wgsl made into a colour and a coverage for each pixel.

@group(1) @binding(0) var<storage> sums: array<vec2u>;

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return to_clip_space(rect_corner(params.clip, corner));
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2u(position.xy - params.clip.xy);
    let words = sums[pixel.y * u32(params.clip.z - params.clip.x) + pixel.x];
    let sum = vec4f(vec4u(words & vec2u(0xffffu), words >> vec2u(16u)).xzyw);
    return vec4f(sum.rgb / max(sum.a, 1.0), min(sum.a / SPLAT_UNIT, 1.0));
}
