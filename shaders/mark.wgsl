// The marks that show a ball or an obstacle turning.

// A spoke fades in between these radii of its disc, in pixels. The first is also in balls.rs.
const SPOKE_FADE = vec2f(3.0, 6.0);
// Its ends and half its width, as shares of the radius.
const SPOKE_ENDS = vec2f(0.3, 0.72);
const SPOKE_HALF_WIDTH = 0.1;

// How much of a pixel is covered by the spoke that lies along +x in a disc of this radius.
fn spoke(offset: vec2f, radius: f32) -> f32 {
    let ends = SPOKE_ENDS * radius;
    let away = distance(offset, vec2f(clamp(offset.x, ends.x, ends.y), 0.0));
    let covered = overlap(vec2f(away), vec2f(SPOKE_HALF_WIDTH * radius)).x;
    return covered * smoothstep(SPOKE_FADE.x, SPOKE_FADE.y, radius);
}

// A mark is a darker shade of what it lies on, or a lighter one where that is too dark.
fn marked(color: vec3f, covered: f32) -> vec3f {
    let ink = select(0.0, 1.0, dot(color, vec3f(0.299, 0.587, 0.114)) < 0.25);
    return mix(color, vec3f(ink), 0.4 * covered);
}
