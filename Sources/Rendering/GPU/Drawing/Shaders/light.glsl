// What lies under the light, and the light itself, for the passes over the whole picture.
uniform vec2 pictureSize;
uniform vec4 top, bottom;
uniform bool hasBackdrop, hasTrail;
uniform sampler2D backdrop, smoke, picture, trail;
uniform vec2 smokeScale;
uniform float smokeOpacity;
uniform float fade;  // of the trail, since it was stamped

vec4 ground(ivec2 pixel) {
  vec4 under = hasBackdrop ? min(texelFetch(backdrop, pixel, 0), 1.0)
                           : mix(top, bottom, (float(pixel.y) + 0.5) / pictureSize.y);
  if (smokeOpacity <= 0.0) return under;
  vec4 wisp = textureLod(smoke, (vec2(pixel) + 0.5) * smokeScale, 0.0) * smokeOpacity;
  return under * (1.0 - wisp.a) + wisp;
}

// The picture with its trail.
vec4 shown(ivec2 pixel, vec4 under) {
  vec4 drawn = min(texelFetch(picture, pixel, 0), 1.0);
  if (!hasTrail) return drawn;
  return min(drawn + max(texelFetch(trail, pixel, 0) - fade - max(drawn - under, 0.0), 0.0), 1.0);
}
