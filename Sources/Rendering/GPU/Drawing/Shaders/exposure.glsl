// The picture as it was drawn and as it was last shown, and how they are mixed.
uniform sampler2D drawn, held;
// The last share, the exposure, when the drawn picture last flashed, and which attempt was shown.
uniform usampler2D choice;
uniform bool isTransparent, isFirst;
uniform int now;       // in milliseconds
uniform float passed;  // the seconds since the last picture

// Each picture is followed in four versions: mixed by each of the RETREATS, and as it is drawn.
const int DRAWN = 3;

vec4 linear(vec4 color) {
  return mix(color / 12.92, pow((color + 0.055) / 1.055, vec4(2.4)), greaterThan(color, vec4(0.04045)));
}

vec4 encoded(vec4 light) {
  return mix(light * 12.92, 1.055 * pow(light, vec4(1.0 / 2.4)) - 0.055, greaterThan(light, vec4(0.0031308)));
}

// Alpha is mixed as a colour is, so that no colour can come to exceed it.
vec4 mixed(vec4 old, vec4 new, float share) {
  return share >= 1.0 ? new : share <= 0.0 ? old : encoded(mix(linear(old), linear(new), share));
}

// One of another size is stretched to that of the drawn picture.
vec4 pixelOf(sampler2D picture, ivec2 pixel) {
  vec4 color = min(texelFetch(picture, pixel * textureSize(picture, 0) / textureSize(drawn, 0), 0), 1.0);
  return vec4(color.rgb, isTransparent ? max(color.a, peak(color.rgb)) : 1.0);
}

uvec4 chosen() { return isFirst ? uvec4(0) : texelFetch(choice, ivec2(0), 0); }

float shareOf(int version) {
  float exposure = uintBitsToFloat(chosen().y);
  return version == DRAWN ? 1.0 : RETREATS[version] * (exposure > 0.0 ? 1.0 - exp(-passed / exposure) : 1.0);
}
