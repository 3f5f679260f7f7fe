// What FlashLimiter.swift does: takes the largest share that is safe, and lengthens or shortens the exposure.
uniform usampler2D counts;  // for each column of squares, the most spots that flash in one
uniform int mostFlashing;
out uvec4 next;

void main() {
  uvec4 worst = uvec4(0);
  for (int x = 0; x < textureSize(counts, 0).x; x++) worst = max(worst, texelFetch(counts, ivec2(x, 0), 0));
  bvec4 flashes = greaterThan(worst, uvec4(mostFlashing));
  int version = !flashes.x ? 0 : !flashes.y ? 1 : 2;

  float exposure = uintBitsToFloat(chosen().y);
  uint flashed = flashes.w ? uint(now) : chosen().z;
  if (flashes.w && flashes.x) {
    exposure = clamp(exposure + GROWTH * passed, EXPOSURES.x, EXPOSURES.y);
  } else if (float(uint(now) - flashed) > 1000.0 * STAY) {
    exposure *= exp(-passed / RELEASE);
    if (exposure < BRIEFEST) exposure = 0.0;
  }
  next = uvec4(floatBitsToUint(vec2(shareOf(version), exposure)), flashed, version);
}
