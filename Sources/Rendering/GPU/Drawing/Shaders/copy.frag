// Copies a picture that may be moved, stretched or turned over.
const int AS_IT_IS = 0, STRAIGHT = 2;

uniform sampler2D source;
uniform vec4 placing;  // a factor and a shift, in the source's widths and heights
uniform int alpha;
in vec2 share;
out vec4 color;

void main() {
  vec2 place = share * placing.xy + placing.zw;
  color = place == clamp(place, 0.0, 1.0) ? min(textureLod(source, place, 0.0), 1.0) : vec4(0.0);
  // Added light has no alpha of its own, so it is given that of its brightest channel.
  if (alpha != AS_IT_IS) color.a = max(color.a, peak(color.rgb));
  if (alpha == STRAIGHT) color.rgb /= max(color.a, 1e-4);
}
