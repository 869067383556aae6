//! Making buffers and textures, and moving bytes to and from them.

use std::sync::mpsc;

use anyhow::Result;
use bytemuck::Pod;
use wgpu::BufferUsages as Usage;

use super::{Gpu, TooLarge};

impl Gpu {
    /// A zeroed buffer, or an error that leaves the device usable.
    pub fn buffer(&self, label: &str, size: u64, usage: Usage) -> Result<wgpu::Buffer> {
        self.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    fn create_buffer(&self, descriptor: &wgpu::BufferDescriptor) -> Result<wgpu::Buffer> {
        let limit = self.device.limits().max_buffer_size;
        if descriptor.size > limit {
            let (label, name) = (descriptor.label.unwrap_or_default(), self.name());
            let (needed, limit) = (descriptor.size.div_ceil(1 << 20), limit >> 20);
            let message = format!("{label} needs a buffer of {needed} MiB; {name} allows {limit}");
            return Err(TooLarge(message).into());
        }
        Ok(self.allocate(|| self.device.create_buffer(descriptor))?)
    }

    /// A view of a new texture, or an error that leaves the device usable.
    pub fn texture(
        &self,
        label: &str,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> Result<wgpu::TextureView> {
        let limit = self.device.limits().max_texture_dimension_2d;
        if width.max(height) > limit {
            let name = self.name();
            let message = format!("{label} is {width}x{height}; {name} allows {limit} a side");
            return Err(TooLarge(message).into());
        }
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d {
                width,
                height,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        };
        let texture = self.allocate(|| self.device.create_texture(&descriptor))?;
        Ok(texture.create_view(&Default::default()))
    }

    /// Writes `bytes` in order with the encoder's other commands. `Queue::write_buffer` would
    /// overtake work that still waits in the relay.
    pub fn upload(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        buffer: &wgpu::Buffer,
        offset: u64,
        bytes: &[u8],
    ) -> Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        let staging = self.create_buffer(&wgpu::BufferDescriptor {
            label: Some("an upload"),
            size: bytes.len() as u64,
            usage: Usage::MAP_WRITE | Usage::COPY_SRC,
            mapped_at_creation: true,
        })?;
        self.mapped(staging.get_mapped_range_mut(..))?
            .copy_from_slice(bytes);
        staging.unmap();
        encoder.copy_buffer_to_buffer(&staging, 0, buffer, offset, staging.size());
        Ok(())
    }

    /// Reads `count` values from byte `offset` on, after all that has been submitted.
    pub fn read<T: Pod>(&self, buffer: &wgpu::Buffer, offset: u64, count: usize) -> Result<Vec<T>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        let size = (count * size_of::<T>()) as u64;
        let copy = |encoder: &mut wgpu::CommandEncoder, staging: &wgpu::Buffer| {
            encoder.copy_buffer_to_buffer(buffer, offset, staging, 0, size);
        };
        self.read_back(size, copy, |bytes| {
            let mut values = vec![T::zeroed(); count];
            bytemuck::cast_slice_mut(&mut values).copy_from_slice(bytes);
            values
        })
    }

    /// Reads a texture of four bytes a pixel, as tightly packed rows.
    pub fn read_texture(&self, texture: &wgpu::Texture) -> Result<Vec<u8>> {
        let row = texture.width() * 4;
        let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(pitch),
                ..Default::default()
            };
            let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        };
        let size = u64::from(pitch) * u64::from(texture.height());
        self.read_back(size, copy, |bytes| {
            let rows = bytes.chunks(pitch as usize);
            let rows: Vec<_> = rows.map(|padded| &padded[..row as usize]).collect();
            rows.concat()
        })
    }

    fn read_back<T>(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        convert: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let staging = self.buffer("a read-back", size, Usage::MAP_READ | Usage::COPY_DST)?;
        let mut encoder = self.encoder("read-back");
        copy(&mut encoder, &staging);
        self.wait(self.submit([encoder.finish()]))?;

        let (sender, mapped) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| {
            sender.send(result).ok();
        });
        self.poll()?;
        // Another thread's poll may be the one that runs the callback.
        self.mapped(mapped.recv()?)?;
        Ok(convert(&self.mapped(staging.get_mapped_range(..))?))
    }
}
