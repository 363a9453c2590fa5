attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
attribute vec4 normal;

uniform mat4 Projection;

void main() {
    ray = position - Eye;
    paint = color0 / 255.0;
    facing = normal.xyz;
    edges = vec3(texcoord, normal.w);
    gl_Position = Projection * vec4(ray, 1.0);
}
