// The width of a pixel one metre away, and the distance at which haze hides everything.
uniform vec2 Sight;
// For each shadow map: its texels a side, and the width of one in metres.
uniform vec4 Texels;
uniform mat4 LevelLight;
uniform mat4 ThingLight;
uniform sampler2D LevelShadow;
uniform sampler2D ThingShadow;

float is_lit(sampler2D map, vec2 at, float depth) {
    return step(depth, dot(texture2D(map, at).rg, vec2(1.0, 1.0 / 255.0)));
}

// The share of the sun that a map lets through, blended over four texels.
float sunlight(sampler2D map, mat4 light, vec2 texels, vec3 point, vec3 normal) {
    // Lifted off the surface, so that it does not shade itself.
    vec3 at = (light * vec4(point + normal * 1.6 * texels.y, 1.0)).xyz;
    float outside = smoothstep(0.85, 1.0, max(max(abs(at.x), abs(at.y)), abs(at.z)));
    at = 0.5 * at + vec3(0.5, 0.5, 0.4999);
    vec2 place = at.xy * texels.x - 0.5;
    vec2 share = fract(place);
    vec4 corners = (floor(place).xyxy + vec4(0.5, 0.5, 1.5, 1.5)) / texels.x;
    float low = mix(is_lit(map, corners.xy, at.z), is_lit(map, corners.zy, at.z), share.x);
    float high = mix(is_lit(map, corners.xw, at.z), is_lit(map, corners.zw, at.z), share.x);
    return max(mix(low, high, share.y), outside);
}

// How much of a pixel `blur` wide is within `width` of a line that is `gap` away.
float line(float gap, float width, float blur) {
    return clamp((width - gap) / blur + 0.5, 0.0, min(1.0, 2.0 * width / blur));
}

// Lines a metre apart and a faint chequer, laid along the axis that the surface most faces.
float grid(vec3 point, vec3 normal, float blur) {
    vec3 side = abs(normal);
    vec2 at = side.y > 0.6 ? point.xz : side.x > side.z + 0.01 ? point.zy : point.xy;
    vec2 gap = 0.5 - abs(fract(at) - 0.5);
    float chequer = mod(floor(0.5 * at.x) + floor(0.5 * at.y), 2.0) - 0.5;
    float lines = line(min(gap.x, gap.y), min(0.012, blur), blur);
    return 1.0 - (0.18 * lines + 0.045 * chequer) * (1.0 - smoothstep(0.1, 0.8, blur));
}

void main() {
    float range = length(ray);
    vec3 normal = normalize(facing);
    // A level's triangles have two sides.
    if (paint.a < 0.1 && !gl_FrontFacing) normal = -normal;
    float slant = abs(dot(normal, ray)) / range;
    float blur = Sight.x * range / sqrt(max(slant, 0.02));
    float to_edge = min(edges.x, min(edges.y, edges.z));
    vec3 point = Eye + ray;

    vec3 colour = paint.rgb;
    if (paint.a < 0.1) {
        colour *= grid(point, normal, blur) * (1.0 - 0.45 * line(to_edge, min(0.022, 1.4 * blur), blur));
    } else if (paint.a < 0.5) {
        colour *= 1.0 - 0.22 * line(to_edge, 0.09, blur) - 0.25 * line(to_edge, 0.015, blur);
    }

    float sun = max(dot(normal, Sun), 0.0);
    sun *= sunlight(LevelShadow, LevelLight, Texels.xy, point, normal);
    sun *= sunlight(ThingShadow, ThingLight, Texels.zw, point, normal);
    // Indoors this is all the light there is, so it differs for every facing and fades with range.
    vec3 ambient = mix(vec3(0.55, 0.53, 0.52), vec3(0.66, 0.7, 0.78), 0.5 + 0.5 * normal.y);
    ambient *= 1.0 + dot(normal, vec3(-0.16, 0.0, 0.07));
    ambient += (0.12 + 0.2 * slant) / (1.0 + 0.07 * range);
    if (paint.a < 0.9) colour *= ambient + vec3(0.5, 0.42, 0.28) * sun;

    float share = range / Sight.y;
    gl_FragColor = vec4(mix(colour, HAZE, min(0.7 * share + 0.3 * share * share, 1.0)), 1.0);
}
