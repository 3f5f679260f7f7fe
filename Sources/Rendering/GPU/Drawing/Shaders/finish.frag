// Folds the picture, adds its trail and its halo, and dithers it to 8 bits.
uniform bool isGlowing, isFolded;
uniform sampler2D halo;
uniform vec2 haloScale;
uniform vec2 apex;  // of the kaleidoscope's wedge
out vec4 color;

ivec2 folded(ivec2 pixel) {
  ivec2 away = abs(2 * pixel + 1 - ivec2(size)) >> 1;
  ivec2 wedge = ivec2(max(away.x, away.y), min(away.x, away.y));
  return ivec2(apex) + (size.x >= size.y ? wedge : wedge.yx);
}

float threshold(ivec2 pixel) {
  int rank = 0;
  for (int bit = 0; bit < 3; bit++) rank = rank << 2 | ((pixel.x ^ pixel.y) >> bit & 1) << 1 | pixel.y >> bit & 1;
  return (float(rank) + 0.5) / 64.0;
}

void main() {
  ivec2 pixel = isFolded ? folded(ivec2(gl_FragCoord.xy)) : ivec2(gl_FragCoord.xy);
  vec4 under = isGlowing || hasTrail ? ground(pixel) : vec4(0.0);
  color = shown(pixel, under);
  if (isGlowing) {
    vec4 glow = textureLod(halo, (vec2(pixel) + 0.5) * haloScale, 0.0);
    float heat = max(peak(color.rgb - under.rgb), 0.0);
    color.rgb += (1.0 - color.rgb) * min(glow.rgb + heat * heat * glow.a, 1.0);
  }
  color = floor(color * 255.0 + threshold(pixel)) / 255.0;
}
