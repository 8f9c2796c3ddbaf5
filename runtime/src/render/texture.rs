//! Creates and fills the renderer's textures and buffers.

use glam::{UVec2, UVec3};
use image::RgbaImage;
use wgpu::{Device, Queue, TextureFormat, TextureUsages};

/// Not an sRGB format: shaders and blending work on encoded values, as a painter's program does.
pub const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
pub const FILLED: TextureUsages = TextureUsages::TEXTURE_BINDING.union(TextureUsages::COPY_DST);

/// `size.z` counts the layers.
pub fn create(
    device: &Device,
    label: &str,
    size: UVec3,
    mips: u32,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z },
        mip_level_count: mips,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}

pub fn write(queue: &Queue, texture: &wgpu::Texture, mip_level: u32, corner: UVec3, size: UVec2, pixels: &[u8]) {
    let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: corner.z };
    queue.write_texture(
        wgpu::TexelCopyTextureInfo { texture, mip_level, origin, aspect: wgpu::TextureAspect::All },
        pixels,
        wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(size.x * 4), rows_per_image: None },
        wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
    );
}

/// Writes a picture into every mip level. Its corner and size must halve evenly that many times.
pub fn write_with_mips(queue: &Queue, texture: &wgpu::Texture, corner: UVec2, mut image: RgbaImage) {
    for level in 0..texture.mip_level_count() {
        write(queue, texture, level, (corner >> level).extend(0), image.dimensions().into(), &image);
        image = halved(&image);
    }
}

fn halved(image: &RgbaImage) -> RgbaImage {
    let mut half = RgbaImage::new(image.width() / 2, image.height() / 2);
    let (width, half_width) = (image.width() as usize, half.width() as usize);
    let source: &[[u8; 4]] = image.as_chunks().0;
    for (index, pixel) in half.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let at = index / half_width * 2 * width + index % half_width * 2;
        let (a, b, c, d) = (source[at], source[at + 1], source[at + width], source[at + width + 1]);
        let mean = |i: usize| ((u16::from(a[i]) + u16::from(b[i]) + u16::from(c[i]) + u16::from(d[i]) + 2) / 4) as u8;
        *pixel = [mean(0), mean(1), mean(2), mean(3)];
    }
    half
}

/// A list of vertices, indices or instances on the GPU, whose buffer grows to fit.
pub struct List {
    pub buffer: wgpu::Buffer,
    pub count: u32,
}

impl List {
    pub fn new(device: &Device) -> Self {
        Self { buffer: Self::buffer(device, 256), count: 0 }
    }

    pub fn fill<T: bytemuck::Pod>(&mut self, device: &Device, queue: &Queue, items: &[T]) {
        let limit = device.limits().max_buffer_size;
        let items = &items[..items.len().min((limit / size_of::<T>() as u64) as usize)];
        let bytes: &[u8] = bytemuck::cast_slice(items);
        if bytes.len() as u64 > self.buffer.size() {
            self.buffer = Self::buffer(device, (bytes.len() as u64).next_power_of_two().min(limit));
        }
        queue.write_buffer(&self.buffer, 0, bytes);
        self.count = items.len() as u32;
    }

    fn buffer(device: &Device, size: u64) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::INDEX | wgpu::BufferUsages::COPY_DST;
        device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("map list"),
            size,
            usage,
            mapped_at_creation: false,
        })
    }
}
