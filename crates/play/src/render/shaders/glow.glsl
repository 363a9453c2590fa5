// The third of `edges` is where the disc starts to fade.
void main() {
    float opacity = paint.a * (1.0 - smoothstep(edges.z, 1.0, length(edges.xy)));
    if (opacity < 0.01) discard;
    gl_FragColor = vec4(paint.rgb, opacity);
}
