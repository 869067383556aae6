//! These need no GPU.

use std::mem::offset_of;

use super::super::instances::{PLACEMENT, Placement};
use super::super::params::Params;
use super::super::pipeline::*;
use super::super::{balls, lines, obstacles, openings, pieces, splat, sums};
use crate::device::testing::{layout, validate};
use crate::device::translation::assert_translates;
use crate::frame::{Line, Look};

/// The size of a struct and the offsets of some of its fields, as `layout` gives them.
macro_rules! rust_layout {
    ($type:ty: $($field:ident)*) => {
        (size_of::<$type>(), vec![$((stringify!($field), offset_of!($type, $field))),*])
    };
}

#[test]
fn every_drawing_shader_translates_for_every_back_end() {
    let shaders = [
        QUADS,
        SPINNING,
        CAPSULES,
        ARCS,
        OPENINGS,
        SPLAT,
        SPLAT_RESOLVE,
        BACKDROP,
        LINES,
        LABELS,
        LAYER,
        CONVERT,
    ];
    for shader in shaders {
        assert_translates(shader.name, shader.source);
    }
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders")).unwrap();
    for path in folder
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
    {
        let text = std::fs::read_to_string(&path).unwrap();
        let checked = shaders.iter().any(|shader| shader.source.contains(&text));
        assert!(checked, "{} is in none of the shaders", path.display());
    }
}

#[test]
fn structs_are_laid_out_as_the_shaders_read_them() {
    let module = validate(SPLAT.source);
    let params = rust_layout!(Params:
        clip target_size anchor anchor_pixel scale scale_factor fraction speed_scale splat_radius
        outline_width outline_color ticks_back
    );
    assert_eq!(layout(&module, "Params"), params);
    assert_eq!(
        layout(&module, "Look"),
        rust_layout!(Look: radius color shape)
    );
    assert_eq!(
        module.entry_points[0].workgroup_size,
        [splat::WORKGROUP_SIZE as u32, 1, 1]
    );
}

#[test]
fn constants_are_the_same_in_the_shaders() {
    let sectors = format!("const SECTORS = {}u;", obstacles::SECTORS);
    assert!(ARCS.source.contains(&sectors));
    let fade = format!("const SPOKE_FADE = vec2f({:?},", balls::MARKED_RADIUS);
    assert!(SPINNING.source.contains(&fade));
    for (name, value) in [
        ("FAINTEST_RADIUS", balls::FAINTEST_RADIUS),
        ("DOT_RADIUS", sums::DOT_RADIUS),
        ("DOT_HALF_SIDE", sums::DOT_HALF_SIDE),
    ] {
        assert!(QUADS.source.contains(&format!("const {name} = {value};")));
    }
}

#[test]
fn the_attributes_of_a_piece_end_with_its_mount() {
    use pieces::{BOW, Bow, CAPSULE, Capsule, Mount};
    let (_, mount) = rust_layout!(Mount: pivot radius color pose);
    for (attributes, start) in [
        (CAPSULE, offset_of!(Capsule, mount)),
        (BOW, offset_of!(Bow, mount)),
    ] {
        let offsets = attributes[3..]
            .iter()
            .map(|attribute| attribute.offset as usize);
        assert!(offsets.eq(mount.iter().map(|(_, offset)| start + offset)));
    }
}

#[test]
fn vertex_attributes_match_their_structs() {
    let pairs: [(&[wgpu::VertexAttribute], _); 4] = [
        (&balls::LOOK, rust_layout!(Look: radius color shape)),
        (&lines::LINE, rust_layout!(Line: from width color)),
        (&PLACEMENT, rust_layout!(Placement: rect color)),
        (
            &openings::OPENING,
            rust_layout!(openings::Opening: center direction size rim),
        ),
    ];
    for (attributes, (size, fields)) in pairs {
        let offsets = attributes.iter().map(|attribute| attribute.offset as usize);
        assert!(
            offsets.eq(fields.iter().map(|(_, offset)| *offset)),
            "{fields:?}"
        );
        let sizes = attributes
            .iter()
            .map(|attribute| attribute.format.size() as usize);
        assert_eq!(sizes.sum::<usize>(), size);
    }
}
