#version 100
precision highp float;
// Or a shadow map is read to about 10 cm, and surfaces shade themselves.
precision highp sampler2D;

const vec3 HAZE = vec3(0.74, 0.82, 0.9);

// From the eye, in metres.
varying vec3 ray;
// Its alpha is a Finish on a solid, and the opacity of a glow.
varying vec4 paint;
varying vec3 facing;
// On a solid, the distances to a triangle's three edges. On a glow, the place on its disc.
varying vec3 edges;

uniform vec3 Eye;
uniform vec3 Sun;
