// Makes the halo of two blurs, as shapeHalo does. Its alpha is the gain of the white core.
uniform sampler2D tight, wide;
uniform float glow;
in vec2 share;
out vec4 color;

void main() {
  vec3 close = texture(tight, share).rgb;
  vec3 distant = texture(wide, share).rgb;
  float crowding = peak(distant);
  vec3 light = (close * 2.6 + distant * 7.0) * glow * inversesqrt(1.0 + crowding * 60.0);
  color = vec4(light / (1.0 + peak(light)), unit((peak(close) - crowding * 0.9) * 3.2) * min(0.85, 1.4 * glow));
}
