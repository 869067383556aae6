// One instance an arc or a ring: a strip of quads that follows it, and leaves its middle unshaded.

// Quads in the strip, as in obstacles.rs.
const SECTORS = 16u;
const PI = 3.14159265;
// The share of a turning arc that its stripes take.
const STRIPED_SHARE = 0.25;
// Stripes are fainter than spokes, or they would look like gaps.
const STRIPE_STRENGTH = 0.65;
// They fade out between these pitches, in logical pixels.
const STRIPE_FADE = vec2f(4.0, 10.0);

struct Arc {
    @builtin(position) position: vec4f,
    // The offset of its centre, its radius, and half its width.
    @location(0) @interpolate(flat, either) circle: vec4f,
    // The direction of its middle, and the cosine and sine of the angle from there to either end.
    @location(1) @interpolate(flat, either) directions: vec4f,
    @location(2) @interpolate(flat, either) color: vec4f,
    // How many stripes a whole turn has.
    @location(3) @interpolate(flat, either) stripes: f32,
}

@vertex
fn vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) circle: vec3f,
    @location(1) directions: vec4f,
    @location(2) stripes: f32,
    @location(3) pivot: vec2f,
    @location(4) half_thickness: f32,
    @location(5) color: vec4f,
    @location(6) place: u32,
) -> Arc {
    let pose = pose_at(place);
    let centre = carried(circle.xy, pivot, pose);
    let radius = circle.z * params.scale;
    let middle = rotated(directions.xy, pose.xy);

    // The share of the radius allows for a GPU's sines and cosines, which may be off by 0.05%.
    let reach = half_width(half_thickness) + 1.0 + 0.001 * radius;
    let cap = select(PI, 0.5 * PI * reach / radius, reach < radius);
    let half_span = min(atan2(directions.w, directions.z) + cap, PI);
    // A closed strip ends on its first edge exactly, or the seam could lose a pixel.
    let edge = select(corner / 2u, corner / 2u % SECTORS, half_span == PI);
    let half_sector = half_span / f32(SECTORS);
    let angle = 2.0 * half_sector * f32(edge) - half_span;
    let out = select(max(radius - reach, 0.0), (radius + reach) / cos(half_sector), corner % 2u == 1u);
    let pixel = params.anchor_pixel + centre + out * rotated(vec2f(cos(angle), sin(angle)), middle);

    let placed = vec4f(centre, radius, half_width(half_thickness));
    return Arc(to_clip_space(pixel), placed, vec4f(middle, directions.zw), color, stripes);
}

// How much of a pixel in this direction from the centre lies in a stripe.
fn stripe(direction: vec2f, radius: f32, stripes: f32) -> f32 {
    let pitch = 2.0 * PI * radius / max(stripes, 1.0);
    let phase = fract(atan2(direction.y, direction.x) / (2.0 * PI) * stripes + 0.5) - 0.5;
    let fade = smoothstep(STRIPE_FADE.x, STRIPE_FADE.y, pitch / params.scale_factor);
    return select(0.0, fade * band(abs(phase) * pitch, 0.5 * STRIPED_SHARE * pitch), stripes > 0.0);
}

@fragment
fn fragment(arc: Arc) -> @location(0) vec4f {
    let offset = arc.position.xy - params.anchor_pixel;
    let centre = arc.circle.xy;
    let radius = arc.circle.z;
    let local = unrotated(offset - centre, arc.directions.xy);

    // This is |offset - centre| - radius, in a form that stays smooth where both are huge.
    let at_anchor = (length(centre) - radius) * (length(centre) + radius);
    let from_circle = (dot(offset, offset - 2.0 * centre) + at_anchor) / (length(local) + radius);

    let mirrored = vec2f(local.x, abs(local.y));
    let end = arc.directions.zw;
    let is_past_end = unrotated(mirrored, end).y > 0.0;
    let away = select(abs(from_circle), distance(mirrored, radius * end), is_past_end);

    let color = marked(arc.color.rgb, STRIPE_STRENGTH * stripe(local, radius, arc.stripes));
    return vec4f(color, arc.color.a * band(away, arc.circle.w));
}
