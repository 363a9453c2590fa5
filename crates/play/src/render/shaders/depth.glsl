// WebGL 1 cannot read a depth buffer, so depth goes into two bytes of colour.
void main() {
    float depth = gl_FragCoord.z * 255.0;
    gl_FragColor = vec4(floor(depth) / 255.0, fract(depth), 0.0, 1.0);
}
