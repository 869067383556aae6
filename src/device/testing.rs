//! What tests of shaders and devices share.

use std::sync::LazyLock;

use super::Gpu;

/// One device for all tests, since opening one is slow. A test that breaks it must open its own.
pub fn for_tests() -> Gpu {
    static SHARED: LazyLock<Gpu> = LazyLock::new(private);
    SHARED.clone()
}

pub fn private() -> Gpu {
    Gpu::headless(None).unwrap_or_else(|error| panic!("{error:#}"))
}

/// Parses and validates WGSL with no optional capability, and without a GPU.
pub fn validate(source: &str) -> naga::Module {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    Validator::new(ValidationFlags::all(), Capabilities::default())
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    module
}

/// The size of a shader's struct, and each member's name and offset.
pub fn layout<'a>(module: &'a naga::Module, name: &str) -> (usize, Vec<(&'a str, usize)>) {
    let mut types = module.types.iter().map(|(_, found)| found);
    let found = types.find(|found| found.name.as_deref() == Some(name));
    let Some(naga::TypeInner::Struct { members, span }) = found.map(|found| &found.inner) else {
        panic!("the shader has no struct {name}");
    };
    let members = members.iter().map(|member| {
        let name = member.name.as_deref().unwrap_or_default();
        (name, member.offset as usize)
    });
    (*span as usize, members.collect())
}
