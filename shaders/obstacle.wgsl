// What the two kinds of an obstacle's piece share: where it is now, and how it is painted.
//
// Offsets are pixels from `params.anchor_pixel`, so they are small in view at any zoom.

// One texel a pose: the cosine and sine of the angle, and the shift in world pixels.
@group(1) @binding(0) var poses: texture_2d<f32>;

fn pose_at(place: u32) -> vec4f {
    let width = textureDimensions(poses).x;
    return textureLoad(poses, vec2u(place % width, place / width), 0);
}

// The offset of a point that is given in world pixels from the pivot.
fn carried(point: vec2f, pivot: vec2f, pose: vec4f) -> vec2f {
    return (pivot - params.anchor + rotated(point, pose.xy) + pose.zw) * params.scale;
}

// However thin a piece is, it is drawn at least one logical pixel wide.
fn half_width(radius: f32) -> f32 {
    return max(radius * params.scale, 0.5 * params.scale_factor);
}

// The share of a pixel, at this distance from a line, that is within `reach` of the line.
fn band(away: f32, reach: f32) -> f32 {
    return overlap(vec2f(away), vec2f(reach)).x;
}
