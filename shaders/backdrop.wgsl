// Everything behind the balls: the margin, the world's background and its grid.

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return to_clip_space(unit_corner(corner) * params.target_size);
}

// Lines are whole pixels wide and start on a pixel's edge, so they are sharp at any scale.
fn on_grid(pixel_centre: vec2f) -> bool {
    let nearest = round((pixel_centre - params.grid_origin) / params.grid_pitch);
    let start = round(params.grid_origin + nearest * params.grid_pitch);
    let across = pixel_centre - start;
    return any((across > vec2f(0.0)) & (across < vec2f(max(round(params.scale_factor), 1.0))));
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let grid = unpack4x8unorm(params.grid_color);
    let background = unpack4x8unorm(params.background_color).rgb;
    let world = mix(background, grid.rgb, select(0.0, grid.a, on_grid(position.xy)));
    let inside = all((position.xy > params.clip.xy) & (position.xy < params.clip.zw));
    return vec4f(select(unpack4x8unorm(params.margin_color).rgb, world, inside), 1.0);
}
