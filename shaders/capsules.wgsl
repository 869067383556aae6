// One instance a straight piece or a peg: a quad that lies along it, cut to the view.

// Bits of `traits`, as in pieces.rs.
const FOLLOWS = 1u;
const SPOKED = 2u;

// Two pieces that meet share out the pixels at a line this far into the second, so that none is
// blended twice. They overlap by a sliver, because rounding must not open a crack.
const JOINT_START = 0.011;
const JOINT_END = 0.013;

struct Capsule {
    @builtin(position) position: vec4f,
    // The directions of this piece and of the next, which is zero if there is none.
    @location(0) @interpolate(flat, either) directions: vec4f,
    // Its start and its end along itself, its middle across, and its end along the next piece.
    @location(1) @interpolate(flat, either) extent: vec4f,
    @location(2) @interpolate(flat, either) color: vec4f,
    @location(3) @interpolate(flat, either) radius: f32,
    @location(4) @interpolate(flat, either) traits: u32,
}

@vertex
fn vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) ends: vec4f,
    @location(1) directions: vec4f,
    @location(2) traits: u32,
    @location(3) pivot: vec2f,
    @location(4) radius: f32,
    @location(5) color: vec4f,
    @location(6) place: u32,
) -> Capsule {
    let pose = pose_at(place);
    let start = carried(ends.xy, pivot, pose);
    let end = carried(ends.zw, pivot, pose);
    let along = rotated(directions.xy, pose.xy);
    let onward = rotated(directions.zw, pose.xy);
    let across = unrotated(start, along).y;
    let extent = vec4f(dot(start, along), dot(end, along), across, dot(end, onward));

    let reach = half_width(radius) + 1.0;
    let rect = vec4f(extent.xz - reach, extent.yz + reach);
    let pixel = params.anchor_pixel + rotated(within_view(rect_corner(rect, corner)), along);
    return Capsule(to_clip_space(pixel), vec4f(along, onward), extent, color, half_width(radius), traits);
}

@fragment
fn fragment(capsule: Capsule) -> @location(0) vec4f {
    let offset = capsule.position.xy - params.anchor_pixel;
    let local = unrotated(offset, capsule.directions.xy);
    let from_start = local - capsule.extent.xz;
    let past_end = local.x - capsule.extent.y;
    let from_spine = vec2f(max(max(-from_start.x, past_end), 0.0), from_start.y);

    let into_next = dot(offset, capsule.directions.zw) - capsule.extent.w;
    let is_of_next = past_end > 0.0 && into_next > JOINT_END;
    let is_of_last = (capsule.traits & FOLLOWS) != 0u && from_start.x < JOINT_START;
    let covered = select(band(length(from_spine), capsule.radius), 0.0, is_of_next || is_of_last);

    // Folding the peg into an eighth of itself makes four spokes of one.
    let folded = vec2f(max(from_spine.x, abs(from_spine.y)), min(from_spine.x, abs(from_spine.y)));
    let mark = select(0.0, spoke(folded, capsule.radius), (capsule.traits & SPOKED) != 0u);
    return vec4f(marked(capsule.color.rgb, mark), capsule.color.a * covered);
}
