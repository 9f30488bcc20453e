// Picks the new or the worn picture for each fragment from a plan's map, as surf_plan_is_worn does.
// For Godot 4. Import the map as Lossless, with Detect 3D off. Pictures are laid by world position.
shader_type spatial;

uniform sampler2D side : source_color, filter_nearest_mipmap;
uniform sampler2D top : source_color, filter_nearest_mipmap; // floors and ceilings
uniform sampler2D upper : source_color, filter_nearest_mipmap; // walls above wall_height
uniform sampler2D side_worn : source_color, filter_nearest_mipmap;
uniform sampler2D top_worn : source_color, filter_nearest_mipmap;
uniform sampler2D upper_worn : source_color, filter_nearest_mipmap;
uniform sampler2D wear_map : hint_default_black, filter_nearest;
// 1 for pieces that are worn all over, which need no map.
uniform float wear_all : hint_range(0.0, 1.0) = 0.0;
uniform vec2 origin = vec2(0.0, 0.0);
uniform float square_size = 3.0;
uniform float push = 0.3;
uniform float wall_height = 4.0;

varying vec3 place;
varying vec3 facing;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = MODEL_NORMAL_MATRIX * NORMAL;
}

void fragment() {
	vec3 normal = normalize(facing);
	// The push makes a wall read the square that it faces. Outside the plan all is new.
	vec2 square = floor((place.xz + normal.xz * push - origin) / square_size);
	vec2 size = vec2(textureSize(wear_map, 0));
	float worn = wear_all;
	if (worn < 0.5 && square.x >= 0.0 && square.y >= 0.0 && square.x < size.x && square.y < size.y) {
		worn = texelFetch(wear_map, ivec2(square), 0).r;
	}
	worn = step(0.5, worn);

	float along = abs(normal.x) > abs(normal.z) ? place.z - origin.y : place.x - origin.x;
	vec2 wall_uv = vec2(along / square_size, -place.y / wall_height);
	vec2 top_uv = (place.xz - origin) / square_size;
	vec3 low = mix(texture(side, wall_uv).rgb, texture(side_worn, wall_uv).rgb, worn);
	vec3 high = mix(texture(upper, wall_uv).rgb, texture(upper_worn, wall_uv).rgb, worn);
	vec3 level = mix(texture(top, top_uv).rgb, texture(top_worn, top_uv).rgb, worn);
	ALBEDO = abs(normal.y) > 0.7 ? level : (place.y < wall_height ? low : high);
}
