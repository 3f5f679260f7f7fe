// Comes before every shader. Colours are premultiplied, and y runs down.
// Desktop GLSL has no use for these, and AMD's own driver refuses those for samplers.
#ifdef GL_ES
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
#endif

// The forms of a strip.
const int FLAT_STROKE = 0, SHADED_STROKE = 1, RIBBON = 2, DOT = 3, FLAT_FILL = 4, FILL_ACROSS = 5, IMAGE = 7, COVER = 8;

uniform vec2 size;  // of the target, in pixels
uniform usampler2D words;

uvec4 word(int index) { return texelFetch(words, ivec2(index & 2047, index >> 11), 0); }
vec4 numbers(int index) { return uintBitsToFloat(word(index)); }
vec4 unpackColor(uint bytes) { return vec4(uvec4(bytes) >> uvec4(0, 8, 16, 24) & 255u) / 255.0; }
vec2 unpackPair(uint halves) { return vec2(int(halves << 16) >> 16, int(halves) >> 16); }

float unit(float value) { return clamp(value, 0.0, 1.0); }
float peak(vec3 color) { return max(color.r, max(color.g, color.b)); }

// Each rectangle is six vertices. This is the corner of one, from -1 to 1.
vec2 corner(int vertex) { return vec2(ivec2(0x32, 0x2C) >> vertex % 6 & 1) * 2.0 - 1.0; }

// A smooth reading at a place in pixels, with nothing beyond the picture's edges.
vec4 readBordered(sampler2D picture, vec2 place) {
  vec2 sides = vec2(textureSize(picture, 0));
  vec2 inside = clamp(place + 0.5, 0.0, 1.0) * clamp(sides - place + 0.5, 0.0, 1.0);
  return textureLod(picture, place / sides, 0.0) * inside.x * inside.y;
}
