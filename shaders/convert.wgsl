// Copies the finished picture to a target of another format.

// Whether the target expects linear light, which it encodes as sRGB again when it stores or shows it.
override LINEAR_TARGET: bool;

@group(1) @binding(0) var picture: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return to_clip_space(unit_corner(corner) * params.target_size);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let encoded = textureLoad(picture, vec2u(position.xy), 0).rgb;
    let curve = pow((encoded + 0.055) / 1.055, vec3f(2.4));
    let decoded = select(curve, encoded / 12.92, encoded <= vec3f(0.04045));
    return vec4f(select(encoded, decoded, LINEAR_TARGET), 1.0);
}
