// A flat colour with a line every metre, so that speed and distance can be judged.
shader_type spatial;

uniform vec3 colour : source_color;
varying vec3 place;
varying vec3 facing;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = abs(mat3(MODEL_MATRIX) * NORMAL);
}

void fragment() {
	vec3 pixels_away = abs(fract(place + 0.5) - 0.5) / max(fwidth(place), 1e-4);
	// A face that lies in one of the grid's planes is not all line.
	vec3 line = (1.0 - min(pixels_away, 1.0)) * step(facing, vec3(0.9));
	ALBEDO = colour * (1.0 - 0.2 * max(line.x, max(line.y, line.z)));
	ROUGHNESS = 0.9;
}
