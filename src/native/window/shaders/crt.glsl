#version 100

precision highp float;
varying vec2 position;
uniform sampler2D picture;

void main() {
    vec3 color = texture2D(picture, position / 160.).rgb;
    // The mask equals the two CSS gradients of `shell.js`: scanlines over an aperture grille. Each
    // has a period of one game pixel, so at an integer scale it causes no moire.
    float wave = 1. - abs(fract(position.y + .25) * 4. - 2.);
    float scanline = mix(7. / 15., step(0., wave) * .8, abs(wave));
    vec3 stripe_distance = abs(fract(position.x + .5 - vec3(0, 1, 2) / 3.) - .5);
    vec3 grille = mix(vec3(1), vec3(4. / 15.), min(3. * stripe_distance, 1.));
    vec3 mask = mix(grille, vec3(scanline), 8. / 15.);
    // The overlay blend barely changes a bright channel, so text stays solid.
    gl_FragColor = vec4(color + min(color, 1. - color) * (2. * mask - 1.), 1);
}
