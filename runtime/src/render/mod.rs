//! Draws maps with wgpu.
