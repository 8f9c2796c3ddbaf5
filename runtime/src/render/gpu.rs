//! Rendering without a window.

use glam::UVec2;
use image::RgbaImage;

use super::{FrameStats, Renderer, Scene, Target};

#[non_exhaustive]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub adapter_name: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    #[error(
        "No graphics driver was found. Install one for Vulkan, Metal or Direct3D 12. On Linux, Mesa's package \
         mesa-vulkan-drivers works even without a graphics card."
    )]
    NoDriver,
    #[error("The graphics device failed: {0}")]
    Device(String),
    #[error("A picture of {width} by {height} pixels cannot be drawn: each side must be from 1 to {limit}.")]
    Size { width: u32, height: u32, limit: u32 },
}

impl Gpu {
    pub fn headless() -> Result<Self, RenderError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter =
            pollster::block_on(instance.request_adapter(&Default::default())).map_err(|_| RenderError::NoDriver)?;
        let required_limits = wgpu::Limits::downlevel_defaults().using_resolution(adapter.limits());
        let request = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&request)).map_err(failed)?;
        Ok(Self { device, queue, adapter_name: adapter.get_info().name })
    }

    /// Draws one frame and reads it back as an opaque picture.
    #[doc(hidden)]
    pub fn capture(
        &self,
        renderer: &mut Renderer,
        scene: &Scene,
        size: UVec2,
    ) -> Result<(RgbaImage, FrameStats), RenderError> {
        let limit = self.device.limits().max_texture_dimension_2d;
        if size.min_element() == 0 || size.max_element() > limit {
            return Err(RenderError::Size { width: size.x, height: size.y, limit });
        }
        // A size within the limit may still be more than the device has memory for.
        let scopes = [wgpu::ErrorFilter::OutOfMemory, wgpu::ErrorFilter::Validation]
            .map(|kind| self.device.push_error_scope(kind));
        let mut target = Target::new(&self.device, size);
        let stats = renderer.draw(&self.device, &self.queue, &mut target, scene);
        let image = self.read(&target);
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        errors.last().map_or(image, |error| Err(failed(error))).map(|image| (image, stats))
    }

    /// Reads back what was last drawn into a target.
    pub fn read(&self, target: &Target) -> Result<RgbaImage, RenderError> {
        let size = target.size();
        let row_bytes = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        // In bands, since a large picture would not fit in one buffer.
        let band = ((64 << 20) / row_bytes).clamp(1, size.y);
        let mut pixels = Vec::new();
        for top in (0..size.y).step_by(band as usize) {
            let height = band.min(size.y - top);
            let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("capture"),
                size: u64::from(row_bytes * height),
                usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
                mapped_at_creation: false,
            });
            let layout =
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
            let mut encoder = self.device.create_command_encoder(&Default::default());
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: 0, y: top, z: 0 },
                    ..target.view().texture().as_image_copy()
                },
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                wgpu::Extent3d { width: size.x, height, depth_or_array_layers: 1 },
            );
            self.queue.submit([encoder.finish()]);
            let (sender, receiver) = std::sync::mpsc::channel();
            buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
            self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(failed)?;
            receiver.recv().map_err(failed)?.map_err(failed)?;
            for row in buffer.get_mapped_range(..).map_err(failed)?.chunks(row_bytes as usize) {
                pixels.extend_from_slice(&row[..size.x as usize * 4]);
            }
        }
        RgbaImage::from_raw(size.x, size.y, pixels).ok_or_else(|| failed("it gave back too few pixels"))
    }
}

fn failed(error: impl ToString) -> RenderError {
    RenderError::Device(error.to_string())
}
