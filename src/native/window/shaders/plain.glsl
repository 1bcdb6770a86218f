#version 100

precision mediump float;
varying vec2 position;
uniform sampler2D picture;

void main() {
    gl_FragColor = texture2D(picture, position / 160.);
}
