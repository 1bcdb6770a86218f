//! Presents the picture through OpenGL, with or without the CRT shader.

use super::viewport::Viewport;
use crate::report_error;
use miniquad::{
    Bindings, BufferLayout, BufferSource, BufferType, BufferUsage, FilterMode, MipmapFilterMode,
    PassAction, Pipeline, PipelineParams, RenderingBackend, ShaderError, ShaderMeta, ShaderSource,
    TextureParams, UniformBlockLayout, VertexAttribute, VertexFormat,
};
use thirteen_below::render::SIZE;

const VERTEX_SHADER: &str = include_str!("shaders/vertex.glsl");
const PLAIN_SHADER: &str = include_str!("shaders/plain.glsl");
const CRT_SHADER: &str = include_str!("shaders/crt.glsl");

pub struct Display {
    gl: Box<dyn RenderingBackend>,
    bindings: Bindings,
    plain_pipeline: Pipeline,
    /// None if the graphics driver rejected the shader.
    crt_pipeline: Option<Pipeline>,
}

impl Display {
    pub fn new() -> Result<Self, ShaderError> {
        let mut gl = miniquad::window::new_rendering_backend();
        // One triangle that covers the viewport.
        let vertices = BufferSource::slice(&[[0_f32, 0.], [0., 2.], [2., 0.]]);
        let vertices = gl.new_buffer(BufferType::VertexBuffer, BufferUsage::Immutable, vertices);
        let indices = BufferSource::slice(&[0_u16, 1, 2]);
        let indices = gl.new_buffer(BufferType::IndexBuffer, BufferUsage::Immutable, indices);
        let texture = gl.new_texture(
            miniquad::TextureAccess::Static,
            miniquad::TextureSource::Empty,
            TextureParams { width: SIZE as u32, height: SIZE as u32, ..TextureParams::default() },
        );
        gl.texture_set_filter(texture, FilterMode::Nearest, MipmapFilterMode::None);
        let bindings = Bindings {
            vertex_buffers: vec![vertices],
            index_buffer: indices,
            images: vec![texture],
        };
        let plain_pipeline = create_pipeline(&mut *gl, PLAIN_SHADER)?;
        let crt_pipeline = create_pipeline(&mut *gl, CRT_SHADER)
            .inspect_err(|error| report_error(format!("playing without the CRT: {error}")))
            .ok();
        Ok(Self { gl, bindings, plain_pipeline, crt_pipeline })
    }

    pub fn upload_frame(&mut self, rgba: &[u32]) {
        self.gl.texture_update(self.bindings.images[0], bytemuck::cast_slice(rgba));
    }

    pub fn present_frame(&mut self, crt_enabled: bool) {
        let Viewport { scale, left, bottom, .. } = Viewport::fit_to_window();
        // At scale 1 the CRT mask would only tint the picture.
        let pipeline = match self.crt_pipeline {
            Some(pipeline) if crt_enabled && scale > 1 => pipeline,
            _ => self.plain_pipeline,
        };
        self.gl.begin_default_pass(PassAction::clear_color(0., 0., 0., 1.));
        self.gl.apply_pipeline(&pipeline);
        self.gl.apply_viewport(left, bottom, scale * SIZE, scale * SIZE);
        self.gl.apply_bindings(&self.bindings);
        self.gl.draw(0, 3, 1);
        self.gl.end_render_pass();
        self.gl.commit_frame();
    }
}

fn create_pipeline(gl: &mut dyn RenderingBackend, fragment: &str) -> Result<Pipeline, ShaderError> {
    let shader = gl.new_shader(
        ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment },
        ShaderMeta {
            images: vec!["picture".into()],
            uniforms: UniformBlockLayout { uniforms: Vec::new() },
        },
    )?;
    let attributes = [VertexAttribute::new("uv", VertexFormat::Float2)];
    Ok(gl.new_pipeline(&[BufferLayout::default()], &attributes, shader, PipelineParams::default()))
}
