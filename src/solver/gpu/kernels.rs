//! The compute pipelines, one for each entry point of `shaders/solver`.

use std::collections::HashMap;
use std::sync::OnceLock;

use anyhow::{Result, ensure};
use wgpu::naga::{self, valid};

use super::shared;
use crate::device::Gpu;
use crate::solver::{boundary, tag, tuning};

/// What a scene uses. The shaders are compiled for each variant, so that none pays for the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    /// The balls have an angle and a spin.
    pub spins: bool,
    /// The plain walls will not do; see `solver::boundary`.
    pub is_bounded: bool,
    /// There are obstacles, sources or drains. Such a scene is also bounded.
    pub is_furnished: bool,
}

impl Variant {
    /// Whether each ball has an `Extra`.
    pub fn has_extras(self) -> bool {
        self.spins || self.is_furnished
    }

    /// Whether resting contacts have friction to keep.
    pub fn has_rims(self) -> bool {
        self.spins && self.is_bounded
    }

    fn number(self) -> usize {
        let [a, b, c] = [self.spins, self.is_bounded, self.is_furnished].map(usize::from);
        4 * a + 2 * b + c
    }
}

/// The solver's shaders as one module, after the constants that they take from the host.
pub fn source(variant: Variant) -> String {
    let flags = format!(
        "const SPINS = {};\nconst BOUNDED = {};\nconst FURNISHED = {};\n",
        variant.spins, variant.is_bounded, variant.is_furnished
    );
    let parts = [
        &flags,
        &tuning::wgsl(),
        &tag::wgsl(),
        &boundary::wgsl(),
        &shared::wgsl(),
        include_str!("../../../shaders/solver/state.wgsl"),
        include_str!("../../../shaders/solver/laws.wgsl"),
        include_str!("../../../shaders/solver/scan.wgsl"),
        include_str!("../../../shaders/solver/grid.wgsl"),
        include_str!("../../../shaders/solver/resting.wgsl"),
        include_str!("../../../shaders/solver/links.wgsl"),
        include_str!("../../../shaders/solver/impacts.wgsl"),
        include_str!("../../../shaders/solver/friction.wgsl"),
        include_str!("../../../shaders/solver/scenery.wgsl"),
        include_str!("../../../shaders/solver/boundary.wgsl"),
        include_str!("../../../shaders/solver/leaning.wgsl"),
        include_str!("../../../shaders/solver/guard.wgsl"),
        include_str!("../../../shaders/solver/instruments.wgsl"),
        include_str!("../../../shaders/solver/access.wgsl"),
    ];
    parts.concat()
}

pub struct Kernels {
    /// For each variant. The buffers that a stage binds are the same in all.
    modules: [OnceLock<wgpu::ShaderModule>; 8],
    stages: HashMap<String, Kernel>,
}

struct Kernel {
    /// The number and name of each buffer that it uses.
    bindings: Vec<(u32, String)>,
    /// How many of those are storage buffers, and not uniforms.
    storage_buffers: usize,
    /// Compiled on first use: most scenes need only half the stages, in one variant.
    pipelines: [OnceLock<wgpu::ComputePipeline>; 8],
}

impl Kernels {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let stages = stages(&source(Variant::default()))?;
        let name = gpu.name();
        ensure!(
            gpu.caps.compute,
            "GPU physics needs compute shaders, and {name} has none"
        );
        let most = stages.values().map(|stage| stage.storage_buffers).max();
        let needed = most.unwrap_or_default();
        let offered = gpu.device.limits().max_storage_buffers_per_shader_stage as usize;
        ensure!(
            needed <= offered,
            "GPU physics needs {needed} storage buffers in a shader, and {name} has {offered}"
        );
        Ok(Self {
            modules: Default::default(),
            stages,
        })
    }

    pub fn bindings(&self, stage: &str) -> &[(u32, String)] {
        &self.stages[stage].bindings
    }

    pub fn pipeline(
        &self,
        device: &wgpu::Device,
        stage: &str,
        variant: Variant,
    ) -> &wgpu::ComputePipeline {
        let module = self.modules[variant.number()].get_or_init(|| {
            device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some("physics"),
                source: wgpu::ShaderSource::Wgsl(source(variant).into()),
            })
        });
        self.stages[stage].pipelines[variant.number()].get_or_init(|| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(stage),
                layout: None,
                module,
                entry_point: Some(stage),
                compilation_options: Default::default(),
                cache: None,
            })
        })
    }
}

/// Reads from the shaders which buffers each entry point uses.
fn stages(source: &str) -> Result<HashMap<String, Kernel>> {
    let module = naga::front::wgsl::parse_str(source)?;
    let info = valid::Validator::new(valid::ValidationFlags::all(), Default::default())
        .validate(&module)?;
    let stages = module.entry_points.iter().enumerate();
    let stages = stages.map(|(index, entry)| {
        let uses = info.get_entry_point(index);
        let used = || {
            (module.global_variables.iter())
                .filter_map(|(handle, global)| (!uses[handle].is_empty()).then_some(global))
        };
        let bindings =
            used().filter_map(|global| Some((global.binding?.binding, global.name.clone()?)));
        let storage =
            used().filter(|global| matches!(global.space, naga::AddressSpace::Storage { .. }));
        let stage = Kernel {
            bindings: bindings.collect(),
            storage_buffers: storage.count(),
            pipelines: Default::default(),
        };
        (entry.name.clone(), stage)
    });
    Ok(stages.collect())
}
