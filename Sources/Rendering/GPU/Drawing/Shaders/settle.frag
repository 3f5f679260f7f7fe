// Takes back most of the blur that carrying caused, and fades the smoke.
uniform float kept, lost;
uniform bool isInk;
out vec4 color;

vec4 cell(int x, int y) { return texelFetch(source, clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), ivec2(size) - 1), 0); }

// Ink fades on the negative, so that its colour gets purer as it thins.
vec4 faced(vec4 smoke) { return isInk ? vec4(max(smoke.a - smoke.rgb, 0.0), smoke.a) : smoke; }

void main() {
  vec2 between = fract(origin(ivec2(gl_FragCoord.xy)));
  vec2 gain = 0.8 * between * (1.0 - between);
  vec4 own = cell(0, 0);
  own += gain.x * (own - 0.5 * (cell(-1, 0) + cell(1, 0))) + gain.y * (own - 0.5 * (cell(0, -1) + cell(0, 1)));
  color = faced(max(faced(clamp(own, 0.0, 1.0)) * kept - lost, 0.0));
}
