// Moves every spot's swings on.
uniform sampler2D colors;
uniform usampler2D oldSpots;
uniform vec2 cells, oldCells;
out uvec4 part;

vec3 shadeOf(vec4 color, int track, bool isMixed) {
  vec4 codes = round(color * 255.0);
  if (track >= 2) codes = min(codes + 255.0 - codes.a, 255.0);
  vec3 light = linear(codes / 255.0).rgb;
  const vec3 luminance = vec3(0.2126, 0.7152, 0.0722);
  if (track % 2 == 0) return vec3(dot(light, luminance), 0, 0);
  light = (isMixed || peak(codes.rgb) >= DARKEST ? light : vec3(0)) + 1e-7;
  vec3 xyz = light * mat3(vec3(0.4124, 0.3576, 0.1805), luminance, vec3(0.0193, 0.1192, 0.9505));
  return vec3(light.r / dot(light, vec3(1)), vec2(4, 9) * xyz.xy / dot(xyz, vec3(1, 15, 3)));
}

void main() {
  Entry entry = ownEntry(ivec2(cells));
  Swings swings = pastOf(entry, ivec2(cells), oldSpots, ivec2(oldCells));
  float share = shareOf(entry.version);
  vec4 color = texelFetch(colors, entry.cell + ivec2(0, entry.version * int(cells.y)), 0);
  swings.direction = sign(swings.direction);
  if (share > 0.0) swings = following(swings, shadeOf(color, entry.track, share < 1.0), entry.track % 2 == 1, MARGIN, LIMIT);
  part = ownPart(swings);
}
