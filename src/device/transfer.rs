//! Making buffers and textures, and moving bytes to and from them.

use std::sync::mpsc;

use anyhow::Result;
use bytemuck::Pod;
use wgpu::BufferUsages as Usage;

use super::{Gpu, Ticket, TooLarge};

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
        let rows = Rows::of(texture);
        let copy = |encoder: &mut _, buffer: &_| rows.copy(encoder, texture, buffer);
        self.read_back(rows.size(), copy, |bytes| rows.packed(bytes))
    }

    /// Begins [`Self::read_texture`] for a thread that may not wait. The function that it returns
    /// has the pixels once they have come.
    #[cfg(target_family = "wasm")]
    pub fn fetch_texture(&self, texture: &wgpu::Texture) -> Result<Fetch> {
        let (gpu, rows) = (self.clone(), Rows::of(texture));
        let copy = |encoder: &mut _, buffer: &_| rows.copy(encoder, texture, buffer);
        let (staging, _) = self.stage(rows.size(), copy)?;
        let mapped = map(&staging);
        Ok(Box::new(move || {
            gpu.poll()?;
            let Ok(outcome) = mapped.try_recv() else {
                return Ok(None);
            };
            gpu.mapped(outcome)?;
            Ok(Some(
                rows.packed(&gpu.mapped(staging.get_mapped_range(..))?),
            ))
        }))
    }

    fn read_back<T>(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        convert: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let (staging, ticket) = self.stage(size, copy)?;
        self.wait(ticket)?;
        let mapped = map(&staging);
        self.poll()?;
        // Another thread's poll may be the one that runs the callback.
        self.mapped(mapped.recv()?)?;
        Ok(convert(&self.mapped(staging.get_mapped_range(..))?))
    }

    /// Has `copy` fill a buffer that can be mapped.
    fn stage(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<(wgpu::Buffer, Ticket)> {
        let staging = self.buffer("a read-back", size, Usage::MAP_READ | Usage::COPY_DST)?;
        let mut encoder = self.encoder("read-back");
        copy(&mut encoder, &staging);
        Ok((staging, self.submit([encoder.finish()])))
    }
}

#[cfg(target_family = "wasm")]
pub type Fetch = Box<dyn FnMut() -> Result<Option<Vec<u8>>>>;

fn map(buffer: &wgpu::Buffer) -> mpsc::Receiver<Result<(), wgpu::BufferAsyncError>> {
    let (sender, mapped) = mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| {
        sender.send(result).ok();
    });
    mapped
}

/// How a texture of four bytes a pixel lies in a buffer.
#[derive(Clone, Copy)]
struct Rows {
    bytes: u32,
    pitch: u32,
    count: u32,
}

impl Rows {
    fn of(texture: &wgpu::Texture) -> Self {
        let bytes = texture.width() * 4;
        Self {
            bytes,
            pitch: bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT),
            count: texture.height(),
        }
    }

    fn size(self) -> u64 {
        u64::from(self.pitch) * u64::from(self.count)
    }

    fn copy(self, encoder: &mut wgpu::CommandEncoder, from: &wgpu::Texture, buffer: &wgpu::Buffer) {
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(self.pitch),
            ..Default::default()
        };
        let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
        encoder.copy_texture_to_buffer(from.as_image_copy(), destination, from.size());
    }

    fn packed(self, padded: &[u8]) -> Vec<u8> {
        let rows = padded.chunks(self.pitch as usize);
        Vec::from_iter(rows.map(|row| &row[..self.bytes as usize])).concat()
    }
}
