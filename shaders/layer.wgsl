// One instance a rectangle, which shows a texture pixel for pixel. The texture starts at the corner
// of the clip rectangle.

@group(1) @binding(0) var layer: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @location(0) rect: vec4f) -> @builtin(position) vec4f {
    return to_clip_space(rect_corner(rect, corner));
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return textureLoad(layer, vec2i(position.xy - params.clip.xy), 0);
}
