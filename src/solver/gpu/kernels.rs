//! The compute pipelines, one for each entry point of `shaders/solver`.

use std::collections::HashMap;
use std::sync::OnceLock;

use anyhow::{Result, ensure};
use wgpu::naga::{self, valid};

use super::shared;
use crate::device::Gpu;
use crate::solver::{tag, tuning};

/// The solver's shaders as one module, after the constants that they take from the host.
pub fn source() -> String {
    let parts = [
        &tuning::wgsl(),
        &tag::wgsl(),
        &shared::wgsl(),
        include_str!("../../../shaders/solver/state.wgsl"),
        include_str!("../../../shaders/solver/laws.wgsl"),
        include_str!("../../../shaders/solver/scan.wgsl"),
        include_str!("../../../shaders/solver/grid.wgsl"),
        include_str!("../../../shaders/solver/resting.wgsl"),
        include_str!("../../../shaders/solver/impacts.wgsl"),
        include_str!("../../../shaders/solver/access.wgsl"),
    ];
    parts.concat()
}

pub struct Kernels {
    module: wgpu::ShaderModule,
    stages: HashMap<String, Kernel>,
}

struct Kernel {
    /// The number and name of each buffer that it uses.
    bindings: Vec<(u32, String)>,
    /// How many of those are storage buffers, and not uniforms.
    storage_buffers: usize,
    /// Compiled on first use: most scenes need only half of them.
    pipeline: OnceLock<wgpu::ComputePipeline>,
}

impl Kernels {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let source = source();
        let stages = stages(&source)?;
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
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some("physics"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        };
        let module = gpu.allocate(|| gpu.device.create_shader_module(descriptor))?;
        Ok(Self { module, stages })
    }

    pub fn bindings(&self, stage: &str) -> &[(u32, String)] {
        &self.stages[stage].bindings
    }

    pub fn pipeline(&self, device: &wgpu::Device, stage: &str) -> &wgpu::ComputePipeline {
        self.stages[stage].pipeline.get_or_init(|| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(stage),
                layout: None,
                module: &self.module,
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
            pipeline: OnceLock::new(),
        };
        (entry.name.clone(), stage)
    });
    Ok(stages.collect())
}
