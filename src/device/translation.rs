//! Checks, without a GPU, that a shader survives translation for Vulkan, Metal and Direct3D.
//!
//! Naga reports success on some text that no compiler accepts, or that reads the wrong builtin, so
//! its output is checked too. SPIR-V goes through `spirv-val`, and HLSL through `glslangValidator`.
//! Metal's compiler exists only on macOS, so of MSL only the builtins' bindings are checked.

use std::process::Command;

use anyhow::{Result, bail, ensure};
use naga::back::pipeline_constants::process_overrides;
use naga::back::{PipelineConstants, hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{
    Binding, Block, BuiltIn, Expression, Function, Module, ShaderStage, Statement, TypeInner,
};

use super::testing::validate;

/// Fails with every fault of every entry point.
#[track_caller]
pub fn assert_translates(name: &str, source: &str) {
    let faults = faults(source);
    assert!(faults.is_empty(), "in {name}:\n{}", faults.join("\n"));
}

fn faults(source: &str) -> Vec<String> {
    let module = validate(source);
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::default());
    let info = validator.validate(&module).unwrap();
    let overrides = module.overrides.iter();
    let constants: PipelineConstants = overrides
        .map(|(_, constant)| (constant.name.clone().unwrap(), 1.0))
        .collect();
    assert!(!module.entry_points.is_empty(), "there is no entry point");

    let mut faults = Vec::new();
    for entry in &module.entry_points {
        // As in wgpu, this leaves one entry point and what it uses.
        let only = Some((entry.stage, entry.name.as_str()));
        let (module, info) = process_overrides(&module, &info, only, &constants).unwrap();
        let results = [
            ("WGSL", check_patterns(&module, &info)),
            ("SPIR-V", check_spirv(&module, &info)),
            ("MSL", check_msl(&module, &info)),
            ("HLSL", check_hlsl(&module, &info)),
        ];
        faults.extend(results.into_iter().filter_map(|(language, result)| {
            Some(format!("{} as {language}: {:#}", entry.name, result.err()?))
        }));
    }
    faults
}

/// Refuses what translates to valid text, and then fails in a compiler or a driver not at hand.
fn check_patterns(module: &Module, info: &ModuleInfo) -> Result<()> {
    let helpers = (module.functions.iter()).map(|(handle, function)| (function, &info[handle]));
    let entry = (&module.entry_points[0].function, info.get_entry_point(0));
    for (function, types) in helpers.chain([entry]) {
        for statement in statements(&function.body) {
            match *statement {
                // https://github.com/gfx-rs/wgpu/issues/4500
                Statement::WorkGroupUniformLoad { .. } => {
                    bail!("workgroupUniformLoad can hang Metal")
                }
                // https://github.com/gfx-rs/wgpu/issues/4460
                Statement::Store { pointer, .. } => {
                    if let Expression::Access { base, .. } = function.expressions[pointer] {
                        ensure!(
                            !points_to_vector(module, types[base].ty.inner_with(&module.types)),
                            "FXC refuses a store to a vector's component by a variable index"
                        );
                    }
                }
                _ => {}
            }
        }
    }
    Ok(())
}

fn points_to_vector(module: &Module, pointer: &TypeInner) -> bool {
    match *pointer {
        TypeInner::Pointer { base, .. } => {
            matches!(module.types[base].inner, TypeInner::Vector { .. })
        }
        TypeInner::ValuePointer { size, .. } => size.is_some(),
        _ => false,
    }
}

/// The statements of a block, and of all the blocks within it.
fn statements(block: &Block) -> Vec<&Statement> {
    let mut all = Vec::new();
    for statement in block {
        let inner = match statement {
            Statement::Block(block) => vec![block],
            Statement::If { accept, reject, .. } => vec![accept, reject],
            Statement::Loop {
                body, continuing, ..
            } => vec![body, continuing],
            Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            _ => Vec::new(),
        };
        all.push(statement);
        all.extend(inner.into_iter().flat_map(statements));
    }
    all
}

fn check_spirv(module: &Module, info: &ModuleInfo) -> Result<()> {
    let words = spv::write_vec(module, info, &spv::Options::default(), None)?;
    validate_spirv(bytemuck::cast_slice(&words))
}

fn validate_spirv(bytes: &[u8]) -> Result<()> {
    let arguments = ["--target-env", "vulkan1.1"];
    compile("spirv-val", "spirv-tools", &arguments, bytes)
}

fn check_msl(module: &Module, info: &ModuleInfo) -> Result<()> {
    let options = msl::Options {
        lang_version: (2, 1),
        ..Default::default()
    };
    let (text, translated) = msl::write_string(module, info, &options, &Default::default())?;
    translated.entry_point_names[0].clone()?;
    let parameter = |attribute: &str| {
        let (before, _) = text.rsplit_once(&format!(" [[{attribute}]]"))?;
        before.rsplit(' ').next()
    };
    for builtin in builtins(module, &module.entry_points[0].function) {
        let (attribute, _) = spellings(builtin);
        let is_bound = parameter(attribute).is_some();
        ensure!(is_bound, "{builtin:?} is not bound to [[{attribute}]]");
    }
    // The entry point opens by letting its first thread clear the workgroup's memory.
    let mut globals = module.global_variables.iter();
    if globals.any(|(_, global)| global.space == naga::AddressSpace::WorkGroup) {
        let lane = parameter("thread_index_in_threadgroup").unwrap_or_default();
        let (_, kernel) = text.rsplit_once("kernel void ").unwrap_or_default();
        let guard = kernel.lines().find(|line| line.contains("if ("));
        let guard = guard.unwrap_or_default().trim();
        ensure!(
            guard == format!("if ({lane} == 0u) {{"),
            "the thread's index is declared as `{lane}`, but is used in `{guard}`"
        );
    }
    Ok(())
}

fn check_hlsl(module: &Module, info: &ModuleInfo) -> Result<()> {
    let entry = &module.entry_points[0];
    // Naga's own buffers go in a register space that no bind group uses.
    let spare = |register| hlsl::BindTarget {
        space: 7,
        register,
        ..Default::default()
    };
    let samplers = (0..4).map(|group| (hlsl::SamplerIndexBufferKey { group }, spare(1 + group)));
    let options = hlsl::Options {
        special_constants_binding: Some(spare(0)),
        sampler_buffer_binding_map: samplers.collect(),
        // Naga clears an array by casting 0 to it, which is valid HLSL that glslang cannot parse.
        zero_initialize_workgroup_memory: false,
        ..Default::default()
    };
    let (mut text, pipeline) = (String::new(), hlsl::PipelineOptions::default());
    let translated = hlsl::Writer::new(&mut text, &options, &pipeline).write(module, info, None)?;
    let name = translated.entry_point_names[0].clone()?;
    for builtin in builtins(module, &entry.function) {
        let (_, binding) = spellings(builtin);
        ensure!(
            text.contains(binding),
            "{builtin:?} is not taken from `{binding}`"
        );
    }
    compile_hlsl(&text, entry.stage, &name)
}

fn compile_hlsl(text: &str, stage: ShaderStage, name: &str) -> Result<()> {
    let stage = match stage {
        ShaderStage::Vertex => "vert",
        ShaderStage::Fragment => "frag",
        _ => "comp",
    };
    let arguments = ["-D", "-V", "--auto-map-bindings", "-S", stage, "-e", name];
    compile(
        "glslangValidator",
        "glslang-tools",
        &arguments,
        text.as_bytes(),
    )
}

/// The builtins that an entry point takes, whether as arguments or in a struct.
fn builtins(module: &Module, entry: &Function) -> Vec<BuiltIn> {
    let bindings =
        entry
            .arguments
            .iter()
            .flat_map(|argument| match &module.types[argument.ty].inner {
                TypeInner::Struct { members, .. } => {
                    members.iter().map(|member| &member.binding).collect()
                }
                _ => vec![&argument.binding],
            });
    let builtin = |binding: &Option<Binding>| match *binding {
        Some(Binding::BuiltIn(builtin)) => Some(builtin),
        _ => None,
    };
    bindings.filter_map(builtin).collect()
}

/// A builtin's attribute in MSL, and the text that supplies it in HLSL.
fn spellings(builtin: BuiltIn) -> (&'static str, &'static str) {
    match builtin {
        BuiltIn::Position { .. } => ("position", ": SV_Position"),
        BuiltIn::VertexIndex => ("vertex_id", ": SV_VertexID"),
        BuiltIn::InstanceIndex => ("instance_id", ": SV_InstanceID"),
        BuiltIn::GlobalInvocationId => ("thread_position_in_grid", ": SV_DispatchThreadID"),
        BuiltIn::LocalInvocationIndex => ("thread_index_in_threadgroup", ": SV_GroupIndex"),
        BuiltIn::WorkGroupId => ("threadgroup_position_in_grid", ": SV_GroupID"),
        // HLSL has no such builtin. Naga declares it as `SV_GroupID`, and must then replace each
        // use with constants that wgpu passes in.
        BuiltIn::NumWorkGroups => ("threadgroups_per_grid", "uint3(_NagaConstants."),
        other => panic!("add the spellings of {other:?} here"),
    }
}

/// Runs a compiler on `code`. A missing one fails the test.
fn compile(program: &str, package: &str, arguments: &[&str], code: &[u8]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("shader"), code)?;
    let mut command = Command::new(program);
    command.current_dir(&folder).args(arguments).arg("shader");
    let output = command.output().unwrap_or_else(|error| {
        panic!("cannot run {program}: {error}. Install {package}, or the Vulkan SDK")
    });
    let said = [output.stdout, output.stderr].concat();
    let said = String::from_utf8_lossy(&said);
    ensure!(output.status.success(), "{program} says: {}", said.trim());
    Ok(())
}

mod shaders_known_to_break {
    use super::*;

    #[track_caller]
    fn assert_refused(source: &str, words: &str) {
        let buffer = "@group(0) @binding(0) var<storage, read_write> out: vec2u;";
        let faults = faults(&format!("{buffer}\n{source}"));
        let is_found = faults.iter().any(|fault| fault.contains(words));
        assert!(is_found, "{words:?} is not among {faults:#?}");
    }

    #[test]
    fn builtins_in_a_struct_are_refused() {
        let source = "
            struct Thread {
                @builtin(num_workgroups) groups: vec3u,
                @builtin(local_invocation_index) lane: u32,
            }
            var<workgroup> sum: u32;
            fn place(thread: Thread) -> u32 { let lane = thread.lane; return lane * thread.groups.x; }
            @compute @workgroup_size(8)
            fn main(thread: Thread) { out.x = sum + place(thread); }";
        assert_refused(source, "HLSL: NumWorkGroups is not taken from");
        assert_refused(source, "MSL: the thread's index is declared as");
    }

    #[test]
    fn a_store_by_a_variable_index_into_a_vector_is_refused() {
        let source = "
            @compute @workgroup_size(1)
            fn main() { var pair = out; if out.y > 0u { pair[out.x] = 1u; } out = pair; }";
        assert_refused(source, "FXC refuses");
    }

    #[test]
    fn a_uniform_load_is_refused() {
        let source = "
            var<workgroup> done: bool;
            @compute @workgroup_size(8)
            fn main() { loop { if workgroupUniformLoad(&done) { break; } done = true; } }";
        assert_refused(source, "can hang Metal");
    }

    #[test]
    fn the_compilers_refuse_broken_code() {
        let truncated = 0x0723_0203_u32.to_le_bytes();
        assert!(validate_spirv(&truncated).is_err());
        let kernel = |value| format!("[numthreads(1, 1, 1)] void main() {{ uint x = {value}; }}");
        compile_hlsl(&kernel("1"), ShaderStage::Compute, "main").unwrap();
        assert!(compile_hlsl(&kernel("undeclared"), ShaderStage::Compute, "main").is_err());
    }
}
