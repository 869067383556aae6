//! What tests of shaders and devices share.

use std::sync::Mutex;

use super::Gpu;

/// The devices of tests that have ended. Opening one and compiling its shaders is slow.
static IDLE: Mutex<Vec<Gpu>> = Mutex::new(Vec::new());

struct Loan(Gpu);

impl Drop for Loan {
    fn drop(&mut self) {
        IDLE.lock().unwrap().push(self.0.clone());
    }
}

/// This thread's device. Tests that shared one would take turns on its queue. It goes on to a
/// later test, so one that breaks a device must open its own.
pub fn for_tests() -> Gpu {
    thread_local! {
        static LOAN: Loan = {
            let idle = IDLE.lock().unwrap().pop();
            Loan(idle.unwrap_or_else(private))
        };
    }
    LOAN.with(|loan| loan.0.clone())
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
