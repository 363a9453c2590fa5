void main() {
    vec3 direction = normalize(ray);
    vec3 colour = mix(HAZE, vec3(0.22, 0.45, 0.8), sqrt(max(direction.y, 0.0)));
    float nearness = max(dot(direction, Sun), 0.0);
    colour += vec3(1.0, 0.9, 0.7) * (0.25 * pow(nearness, 24.0) + pow(nearness, 1500.0));
    gl_FragColor = vec4(colour, 1.0);
}
