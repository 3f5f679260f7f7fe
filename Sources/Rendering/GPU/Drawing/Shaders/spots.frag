// The colour of each spot, in each version, one under the other.
uniform vec2 cells;
out vec4 color;

// A regular pattern that is too fine to flash gives the mean of its two colours.
vec4 spotOf(sampler2D picture, ivec2 pixel) {
  ivec2 sides = textureSize(drawn, 0);
  vec4 own = pixelOf(picture, pixel);
  for (int turn = 0; turn < min(sides.x, sides.y) / FINEST_STRIPES * 2; turn++) {
    ivec2 way = (turn / 2 + 1) * ivec2(1 - turn % 2, turn % 2);
    if (any(lessThan(min(pixel, sides - 1 - pixel), 2 * way))) continue;
    vec4 other = pixelOf(picture, pixel + way);
    if (other != own && other == pixelOf(picture, pixel - way) && own == pixelOf(picture, pixel + 2 * way) &&
        own == pixelOf(picture, pixel - 2 * way)) {
      return mixed(own, other, 0.5);
    }
  }
  return own;
}

void main() {
  ivec2 sides = ivec2(cells), cell = ivec2(gl_FragCoord.xy) % sides;
  uint hash = uint(cell.y * sides.x + cell.x) * 0x9E3779B1u;
  hash = (hash ^ hash >> 15) * 0x85EBCA77u;
  hash = (hash ^ hash >> 13) * 0xC2B2AE3Du;
  ivec2 pixel = (cell * 16 + ivec2(hash >> 28, hash >> 24 & 15u)) * textureSize(drawn, 0) / (16 * sides);
  color = spotOf(drawn, pixel);
  if (!isFirst) color = mixed(spotOf(held, pixel), color, shareOf(int(gl_FragCoord.y) / sides.y));
}
