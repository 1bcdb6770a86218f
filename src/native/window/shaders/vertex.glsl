#version 100

attribute vec2 uv;
// In game pixels, from the picture's top left corner.
varying vec2 position;

void main() {
    position = uv * 160.;
    gl_Position = vec4(uv.x * 2. - 1., 1. - uv.y * 2., 0, 1);
}
