//! What a device can do, decided once when it is opened.

#[derive(Clone, Copy, Debug)]
pub struct Caps {
    /// Compute shaders, and storage buffers for them and for fragment shaders.
    pub compute: bool,
    pub timestamps: bool,
    /// The CPU stands in for a GPU, so its timings say nothing about one.
    pub software: bool,
}

impl Caps {
    pub(super) fn of(adapter: &wgpu::Adapter, device: &wgpu::Device) -> Self {
        use wgpu::DownlevelFlags as Flags;
        let flags = adapter.get_downlevel_capabilities().flags;
        let info = adapter.get_info();
        Self {
            compute: flags.contains(Flags::COMPUTE_SHADERS | Flags::FRAGMENT_STORAGE)
                && adapter.limits().max_storage_buffers_per_shader_stage >= 4
                && (info.backend != wgpu::Backend::Gl || compiles_compute(device)),
            timestamps: adapter.features().contains(wgpu::Features::TIMESTAMP_QUERY),
            software: info.device_type == wgpu::DeviceType::Cpu,
        }
    }
}

/// NVIDIA's driver gives wgpu OpenGL 3.3 with compute as an extension. wgpu then reports compute
/// shaders, but cannot write them in that version's language.
fn compiles_compute(device: &wgpu::Device) -> bool {
    const SOURCE: &str = "@group(0) @binding(0) var<storage, read_write> words: array<u32>;
        @compute @workgroup_size(1) fn main() { words[0] = 0u; }";
    let failure = device.push_error_scope(wgpu::ErrorFilter::Internal);
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(SOURCE.into()),
    });
    let _pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    pollster::block_on(failure.pop()).is_none()
}
