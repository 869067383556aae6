// One quad a label, showing the mask that the CPU made of its text.

@group(1) @binding(0) var mask: texture_2d<f32>;
@group(1) @binding(1) var smooth_sampler: sampler;

struct Sprite {
    @builtin(position) position: vec4f,
    @location(0) texel: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
}

@vertex
fn vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) rect: vec4f,
    @location(1) color: vec4f,
) -> Sprite {
    let pixel = clamp(rect_corner(rect, corner), params.clip.xy, params.clip.zw);
    return Sprite(to_clip_space(pixel), (pixel - rect.xy) / (rect.zw - rect.xy), color);
}

@fragment
fn fragment(sprite: Sprite) -> @location(0) vec4f {
    let covered = textureSample(mask, smooth_sampler, sprite.texel).r;
    return vec4f(sprite.color.rgb, sprite.color.a * covered);
}
