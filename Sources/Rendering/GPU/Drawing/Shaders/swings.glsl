// What Swings.swift does, on the same sixteen words. A table of them goes by version, then by track, and then by cell.
struct Swings {
  ivec4 newer, older;
  vec3 low, high;
  int direction, isSlight;
};

struct Entry {
  int version, track;
  ivec2 cell;
};

int trackCount() { return isTransparent ? 4 : 2; }

uvec4 partOf(usampler2D table, ivec2 sides, Entry entry, int part) {
  int index = 4 * (((entry.version * trackCount() + entry.track) * sides.y + entry.cell.y) * sides.x + entry.cell.x);
  return texelFetch(table, ivec2((index + part) & 2047, index >> 11), 0);
}

Swings swingsOf(usampler2D table, ivec2 sides, Entry entry) {
  uvec4 low = partOf(table, sides, entry, 2), high = partOf(table, sides, entry, 3);
  return Swings(ivec4(partOf(table, sides, entry, 0)), ivec4(partOf(table, sides, entry, 1)),
                uintBitsToFloat(low.xyz), uintBitsToFloat(high.xyz), int(low.w), int(high.w));
}

// The entry that this fragment writes a quarter of.
Entry ownEntry(ivec2 sides) {
  int index = (int(gl_FragCoord.y) * 2048 + int(gl_FragCoord.x)) / 4, sheet = index / (sides.x * sides.y);
  return Entry(min(DRAWN, sheet / trackCount()), sheet % trackCount(), ivec2(index % sides.x, index / sides.x % sides.y));
}

uvec4 ownPart(Swings swings) {
  int part = int(gl_FragCoord.x) % 4;
  return part == 0   ? uvec4(swings.newer)
         : part == 1 ? uvec4(swings.older)
         : part == 2 ? uvec4(floatBitsToUint(swings.low), swings.direction)
                     : uvec4(floatBitsToUint(swings.high), swings.isSlight);
}

// What an entry carries on from, in the last picture's table, which may have had other sides.
Swings pastOf(Entry entry, ivec2 sides, usampler2D table, ivec2 oldSides) {
  if (isFirst) return Swings(ivec4(now - 2000), ivec4(now - 2000), vec3(2, 0, 0), vec3(-1, 0, 0), 0, 0);
  int version = entry.version == DRAWN ? DRAWN : int(chosen().w);
  return swingsOf(table, oldSides, Entry(version, entry.track, entry.cell * oldSides / sides));
}

bool isFlashing(Swings swings) {
  return uint(now - swings.older.w) < uint(SECOND) ||
         uint(now - swings.older.z) < uint(swings.isSlight == 1 ? SHORT_SECOND : SECOND);
}

// A threshold is the contrast, the ceiling, the redness and the distance.
bool isSwing(vec3 low, vec3 high, vec4 threshold, bool isRed) {
  return isRed ? high.x >= threshold.z && distance(low.yz, high.yz) > threshold.w
               : high.x - low.x >= threshold.x && low.x < threshold.y;
}

Swings swung(Swings swings, vec3 shade, bool rises) {
  return Swings(ivec4(now, swings.newer.xyz), ivec4(swings.newer.w, swings.older.xyz), rises ? swings.low : shade,
                rises ? shade : swings.high, rises ? 1 : -1, 1);
}

Swings following(Swings swings, vec3 shade, bool isRed, vec4 margin, vec4 limit) {
  bool leaps = swings.direction > 0 ? isSwing(swings.high, shade, margin, isRed) : isSwing(shade, swings.low, margin, isRed);
  swings.direction = sign(swings.direction) * (leaps ? 2 : 1);
  if (shade.x < swings.low.x) swings.low = shade;
  if (shade.x > swings.high.x) swings.high = shade;
  bool rises = swings.direction <= 0 && isSwing(swings.low, shade, margin, isRed);
  if (rises || (swings.direction >= 0 && isSwing(shade, swings.high, margin, isRed))) swings = swung(swings, shade, rises);
  if (swings.isSlight == 1 && isSwing(swings.low, swings.high, limit, isRed)) {
    swings.isSlight = 0;
    swings.newer.x = now;
  }
  return swings;
}
