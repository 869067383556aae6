//! Choosing an adapter, and saying what to try when there is none.

use anyhow::{Result, anyhow};

#[derive(Debug, thiserror::Error)]
#[error("no adapter's name contains {wanted:?}; there are:\n  {}", .available.join("\n  "))]
pub struct UnknownAdapter {
    wanted: String,
    available: Vec<String>,
}

/// An instance for the backends that `WGPU_BACKEND` allows. OpenGL can present only to the
/// `display` that is given here.
pub fn instance(display: Option<Box<dyn wgpu::wgt::WgpuHasDisplayHandle>>) -> wgpu::Instance {
    let descriptor = wgpu::InstanceDescriptor {
        display,
        // There are no indirect calls, and wgpu's check of them fails to open OpenGL 3.3.
        flags: wgpu::InstanceFlags::default() - wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    wgpu::Instance::new(descriptor.with_env())
}

pub(super) fn choose(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface>,
    wanted: Option<&str>,
) -> Result<wgpu::Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
    if adapters.is_empty() {
        return Err(no_adapter(surface.is_some()));
    }
    adapters.sort_by_key(|adapter| rank(&adapter.get_info()));

    let available: Vec<String> = adapters.iter().map(describe).collect();
    let wanted = wanted.unwrap_or_default().trim().to_owned();
    let part = wanted.to_lowercase();
    let found = available
        .iter()
        .position(|name| name.to_lowercase().contains(&part));
    let index = found.ok_or(UnknownAdapter { wanted, available })?;
    Ok(adapters.swap_remove(index))
}

/// Lower is better: hardware before software, a native backend before OpenGL, then the faster kind.
fn rank(info: &wgpu::AdapterInfo) -> (bool, bool, u8) {
    let kind = match info.device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        _ => 2,
    };
    let software = info.device_type == wgpu::DeviceType::Cpu;
    (software, info.backend == wgpu::Backend::Gl, kind)
}

pub(super) fn describe(adapter: &wgpu::Adapter) -> String {
    let info = adapter.get_info();
    let backend = backend_name(info.backend);
    let software = match info.device_type {
        wgpu::DeviceType::Cpu => ", software",
        _ => "",
    };
    // A browser may withhold the name.
    let name = Some(&*info.name).filter(|name| !name.is_empty());
    format!("{} on {backend}{software}", name.unwrap_or("An adapter"))
}

pub(super) fn backend_name(backend: wgpu::Backend) -> String {
    match backend {
        wgpu::Backend::BrowserWebGpu => "WebGPU".to_owned(),
        wgpu::Backend::Gl if crate::system::IN_BROWSER => "WebGL2".to_owned(),
        wgpu::Backend::Gl => "OpenGL".to_owned(),
        other => format!("{other:?}"),
    }
}

fn no_adapter(for_window: bool) -> anyhow::Error {
    let purpose = match for_window {
        true => " that can draw in this window",
        false => "",
    };
    let restriction = std::env::var("WGPU_BACKEND").map_or(String::new(), |backend| {
        format!("\nWGPU_BACKEND={backend} narrows the search: unset it, or try vulkan, gl, metal or dx12.")
    });
    anyhow!(
        "found no graphics adapter{purpose}.{restriction}\n\
         Install a Vulkan or OpenGL driver. On Debian or Ubuntu, `apt install mesa-vulkan-drivers \
         libvulkan1` brings one that works even without a GPU.\n\
         `ballpit trace`, `bench --no-draw` and `stress --no-draw` need no adapter."
    )
}
