// One item's colour at a pixel, from all of its segments in the tile. Each function has a twin in Rendering/Kernel.
const int NORMAL = 0, OVERLAY = 3, MULTIPLY = 4, ERASE = 5;

uniform sampler2D image;
uniform sampler2D under;  // a copy of the target, for the overlay blend

flat in vec2 tile;
flat in ivec4 strip;
flat in ivec2 style;
flat in vec4 paint;
flat in vec2 brush;
out vec4 color;

vec4 gradient(float place) {
  vec3 ramp = numbers(strip.x + 1).xyz;  // from, to, and the number of stops
  float position = unit((place - ramp.x) / (ramp.y - ramp.x)) * (ramp.z - 1.0);
  int first = strip.x + 2 + int(position);
  vec4 straight = mix(numbers(first), numbers(min(first + 1, strip.x + 1 + int(ramp.z))), fract(position));
  return vec4(straight.rgb, 1.0) * straight.a;
}

// A segment's colours are taken at least a pixel from its ends, so one that is very short has those of its middle.
float inset(float share, vec2 delta) {
  float margin = 1.0 / max(abs(delta.x) + abs(delta.y), 2.0);
  return clamp(share, margin, 1.0 - margin);
}

// A segment has a shade and an opacity for each of its ends.
vec4 tint(uint ends, float share) {
  vec4 both = vec4(uvec4(ends) >> uvec4(0, 9, 16, 25) & uvec4(511, 127, 511, 127));
  vec2 here = mix(both.xy, both.zw, share) / vec2(511.0, 127.0);
  return gradient(here.x) * here.y;
}

// The nearest segment decides, so a line is blended once where it crosses itself.
vec4 stroke(vec2 pixel, int step) {
  float least = 1e18, nearestShare = 0.0;
  int nearest = strip.y;
  for (int index = strip.y; index < strip.z; index += step) {
    vec4 line = numbers(index);
    vec2 away = pixel - line.xy;
    float share = unit(dot(away, line.zw) / max(dot(line.zw, line.zw), 1e-8));
    away -= line.zw * share;
    if (dot(away, away) < least) {
      least = dot(away, away);
      nearest = index;
      nearestShare = share;
    }
  }
  float cover = unit(brush.y - sqrt(least));
  if (step == 1 || cover == 0.0) return paint * cover;
  return tint(word(nearest + 1).x, inset(nearestShare, numbers(nearest).zw)) * cover;
}

// Together, two parts of a ribbon are only as opaque as the stronger.
vec4 laid(vec4 later, vec4 earlier) { return later + earlier * unit(1.0 - later.a / max(earlier.a, 1e-4)); }

// Its width changes, and a much later part lies over an earlier one. Distances count from its edge.
vec4 ribbon(vec2 pixel) {
  float least = 1e18, reached = 0.0, nearestShare = 0.0, cover = 0.0;
  uint tints = 0u;
  vec4 crossed = vec4(0.0);
  for (int index = strip.y; index < strip.z; index += 2) {
    vec4 line = numbers(index);
    uvec4 more = word(index + 1);
    vec2 ends = vec2(more.z & 65535u, more.z >> 16) * (brush.y / 65535.0);
    vec2 away = pixel - line.xy;
    float squared = max(dot(line.zw, line.zw), 1e-8), growth = ends.y - ends.x;
    // Behind its overhang, the part before it is nearer, and no crossing begins.
    if (dot(away, line.zw) < -uintBitsToFloat(more.w) * sqrt(squared)) continue;
    // On a cone, the edge is nearest a little toward the wider end.
    float lean = growth * inversesqrt(max(squared - growth * growth, 1e-6));
    float share = unit((dot(away, line.zw) + abs(away.x * line.w - away.y * line.z) * lean) / squared);
    float reach = ends.x + growth * share;
    float gap = length(away - line.zw * share) - max(reach, 1.0);
    float along = uintBitsToFloat(more.y) + share * sqrt(squared);
    if (max(gap, least) < 0.0 && reached + 2.5 * max(reach, 1.0) < along) {
      crossed = laid(tint(tints, nearestShare) * cover, crossed);
      least = 1e18;
    }
    if (gap < least) {
      least = gap;
      reached = along;
      tints = more.x;
      nearestShare = inset(share, line.zw);
      // Where it is thinner than a pixel, it is drawn one pixel wide, and fainter.
      cover = unit(-gap) * unit(2.0 * mix(ends.x, ends.y, nearestShare) - 1.0);
    }
  }
  return cover == 0.0 ? crossed : laid(tint(tints, nearestShare) * cover, crossed);
}

// The exact area: each edge adds the part of the pixel that lies under it.
float fill(vec2 pixel) {
  float cover = float(strip.w);
  for (int index = strip.y; index < strip.z; index++) {
    vec4 edge = numbers(index);
    vec2 xs = clamp(vec2(edge.x, edge.x + edge.z), pixel.x - 0.5, pixel.x + 0.5);
    if (xs.x == xs.y) continue;
    vec2 depths = pixel.y + 0.5 - (edge.y + (xs - edge.x) * (edge.w / edge.z));
    vec2 within = clamp(depths, 0.0, 1.0);
    vec2 areas = within * (depths - 0.5 * within);
    float rise = depths.y - depths.x;
    cover += (xs.y - xs.x) * (abs(rise) < 0.02 ? 0.5 * (within.x + within.y) : (areas.y - areas.x) / rise);
  }
  return unit(abs(cover) * 1.002 - 0.001);
}

vec4 source(vec2 pixel) {
  if (style.x == FLAT_STROKE) return stroke(pixel, 1);
  if (style.x == SHADED_STROKE) return stroke(pixel, 2);
  if (style.x == RIBBON) return ribbon(pixel);
  if (style.x == FLAT_FILL) return paint * fill(pixel);
  if (style.x == DOT) return paint * unit(brush.y - length(pixel));
  if (style.x == COVER) return paint;
  if (style.x == IMAGE) {
    vec4 toImage = numbers(strip.x + 1);
    return paint * readBordered(image, mat2(toImage.xy, toImage.zw) * (gl_FragCoord.xy - numbers(strip.x + 2).xy));
  }
  return gradient(style.x == FILL_ACROSS ? gl_FragCoord.x : gl_FragCoord.y) * fill(pixel);
}

void main() {
  vec2 pixel = gl_FragCoord.xy - tile;
  if (style.x != DOT && (min(pixel.x, pixel.y) < 0.0 || max(pixel.x, pixel.y) > 64.0)) discard;
  color = source(pixel) * brush.x;
  if (color == vec4(0.0)) discard;

  // What is written here completes the mixing that the batch is drawn with.
  if (style.y == ERASE) {
    color = vec4(color.a);
  } else if (style.y == MULTIPLY) {
    color = color.a - color;
  } else if (style.y == OVERLAY) {
    vec4 below = min(texelFetch(under, ivec2(gl_FragCoord.xy), 0), 1.0);
    color = below + (2.0 * color - color.a) * min(below, 1.0 - below);
  } else if (style.y != NORMAL) {
    color.a = 0.0;
  }
}
