//! The shaders, and the little that differs between the pipelines made from them.

use anyhow::{Context, Result};
use wgpu::{BlendComponent, BlendFactor as Factor, BlendState};

use crate::device::Gpu;

#[derive(Clone, Copy)]
pub struct Shader {
    pub name: &'static str,
    pub source: &'static str,
}

/// Joins files from `shaders/` after the common one, and names the result after the first.
macro_rules! shader {
    ($name:literal $(, $uses:literal)*) => {
        Shader {
            name: $name,
            source: concat!(
                include_str!("../../shaders/common.wgsl"),
                $(include_str!(concat!("../../shaders/", $uses, ".wgsl")),)*
                include_str!(concat!("../../shaders/", $name, ".wgsl")),
            ),
        }
    };
}

pub const QUADS: Shader = shader!("quads", "ball", "quad");
pub const SPINNING: Shader = shader!("spinning", "ball", "quad", "mark");
pub const CAPSULES: Shader = shader!("capsules", "obstacle", "mark");
pub const ARCS: Shader = shader!("arcs", "obstacle", "mark");
pub const OPENINGS: Shader = shader!("openings");
pub const SPLAT: Shader = shader!("splat", "ball");
pub const SPLAT_RESOLVE: Shader = shader!("splat_resolve");
pub const BACKDROP: Shader = shader!("backdrop");
pub const LINES: Shader = shader!("lines");
pub const LABELS: Shader = shader!("labels");
pub const LAYER: Shader = shader!("layer");
pub const CONVERT: Shader = shader!("convert");

const fn blend(src_factor: Factor, dst_factor: Factor) -> BlendComponent {
    BlendComponent {
        src_factor,
        dst_factor,
        operation: wgpu::BlendOperation::Add,
    }
}

/// Hides what is there, as paint does.
pub const OVER: BlendState = BlendState::ALPHA_BLENDING;

/// Takes its share of what is still uncovered, so that coverage adds up until a pixel is full.
pub const BESIDE: BlendState = BlendState {
    color: blend(Factor::SrcAlphaSaturated, Factor::One),
    alpha: blend(Factor::One, Factor::One),
};

/// Fills all that is still uncovered.
pub const UNDER: BlendState = BlendState {
    color: blend(Factor::OneMinusDstAlpha, Factor::One),
    alpha: blend(Factor::One, Factor::One),
};

/// Lies behind what is there, and leaves what it does not cover. Its colour is premultiplied.
pub const BEHIND: BlendState = BlendState {
    color: blend(Factor::OneMinusDstAlpha, Factor::One),
    alpha: blend(Factor::OneMinusDstAlpha, Factor::One),
};

/// Makes pipelines that draw triangle strips into one format, with the parameters as group 0.
pub struct Factory {
    pub gpu: Gpu,
    pub format: wgpu::TextureFormat,
    pub params_layout: wgpu::BindGroupLayout,
}

/// What a render pipeline needs besides its shader.
#[derive(Default)]
pub struct Recipe<'a> {
    pub blend: Option<BlendState>,
    pub instances: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub group: Option<&'a wgpu::BindGroupLayout>,
    pub format: Option<wgpu::TextureFormat>,
    pub constants: &'a [(&'a str, f64)],
}

impl Factory {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let mut stages = wgpu::ShaderStages::VERTEX_FRAGMENT;
        stages.set(wgpu::ShaderStages::COMPUTE, gpu.caps.compute);
        Self {
            gpu: gpu.clone(),
            format,
            params_layout: group_layout(gpu, "parameters", stages, &[UNIFORM]),
        }
    }

    /// Fills `slot` if it is empty: for pipelines that most scenes do without.
    pub fn on_demand<'a, T>(
        &self,
        slot: &'a mut Option<T>,
        make: impl FnOnce(&Self) -> T,
    ) -> Result<&'a mut T> {
        let made = match slot.take() {
            Some(made) => made,
            None => (self.gpu.allocate(|| make(self)))
                .with_context(|| format!("cannot draw with {}", self.gpu.name()))?,
        };
        Ok(slot.insert(made))
    }

    pub fn render(&self, shader: Shader, recipe: Recipe) -> wgpu::RenderPipeline {
        let module = &self.module(shader);
        let compilation_options = wgpu::PipelineCompilationOptions {
            constants: recipe.constants,
            ..Default::default()
        };
        let target = wgpu::ColorTargetState {
            blend: recipe.blend,
            ..recipe.format.unwrap_or(self.format).into()
        };
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: Some(shader.name),
            layout: Some(&self.layout(shader, recipe.group.as_slice())),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: compilation_options.clone(),
                buffers: recipe.instances,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some("fragment"),
                compilation_options,
                targets: &[Some(target)],
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        };
        self.gpu.device.create_render_pipeline(&descriptor)
    }

    pub fn compute(
        &self,
        shader: Shader,
        groups: &[&wgpu::BindGroupLayout],
    ) -> wgpu::ComputePipeline {
        let descriptor = wgpu::ComputePipelineDescriptor {
            label: Some(shader.name),
            layout: Some(&self.layout(shader, groups)),
            module: &self.module(shader),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        };
        self.gpu.device.create_compute_pipeline(&descriptor)
    }

    fn module(&self, shader: Shader) -> wgpu::ShaderModule {
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some(shader.name),
            source: wgpu::ShaderSource::Wgsl(shader.source.into()),
        };
        self.gpu.device.create_shader_module(descriptor)
    }

    fn layout(&self, shader: Shader, groups: &[&wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
        let groups = std::iter::once(&self.params_layout).chain(groups.iter().copied());
        let descriptor = wgpu::PipelineLayoutDescriptor {
            label: Some(shader.name),
            bind_group_layouts: &groups.map(Some).collect::<Vec<_>>(),
            immediate_size: 0,
        };
        self.gpu.device.create_pipeline_layout(&descriptor)
    }
}

/// A vertex buffer that holds one `T` for each instance.
pub const fn instances<T>(
    attributes: &[wgpu::VertexAttribute],
) -> Option<wgpu::VertexBufferLayout<'_>> {
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes,
    })
}

const fn buffer(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer {
        ty,
        has_dynamic_offset: false,
        min_binding_size: None,
    }
}

pub const UNIFORM: wgpu::BindingType = buffer(wgpu::BufferBindingType::Uniform);
pub const READ: wgpu::BindingType = buffer(wgpu::BufferBindingType::Storage { read_only: true });
pub const WRITE: wgpu::BindingType = buffer(wgpu::BufferBindingType::Storage { read_only: false });
pub const TEXTURE: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};

/// A texture of `f32`s that are read one by one.
pub const TABLE: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: false },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};

/// A layout whose bindings are numbered in order.
pub fn group_layout(
    gpu: &Gpu,
    label: &str,
    visibility: wgpu::ShaderStages,
    types: &[wgpu::BindingType],
) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty,
        count: None,
    };
    let descriptor = wgpu::BindGroupLayoutDescriptor {
        label: Some(label),
        entries: &(0..).zip(types).map(entry).collect::<Vec<_>>(),
    };
    gpu.device.create_bind_group_layout(&descriptor)
}

pub fn group<'a>(
    gpu: &Gpu,
    label: &str,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some(label),
        layout,
        entries: &(0..).zip(resources).map(entry).collect::<Vec<_>>(),
    })
}

/// Begins a pass on `view`, which is first filled with `color`.
pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    view: &wgpu::TextureView,
    color: wgpu::Color,
    timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(color),
                store: wgpu::StoreOp::Store,
            },
        })],
        timestamp_writes,
        ..Default::default()
    })
}
