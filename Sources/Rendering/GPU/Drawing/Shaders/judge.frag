// Whether a spot flashes together with others, as Track.swift judges that, in each of the four versions.
uniform usampler2D spots, blocks;
uniform vec2 cells, blockSides;
out uvec4 marks;

bool flashesTogether(Entry entry) {
  ivec2 grid = ivec2(cells), sides = ivec2(blockSides);
  Swings own = swingsOf(spots, grid, entry);
  if (!isFlashing(own)) return false;
  if (isFlashing(swingsOf(blocks, sides, Entry(entry.version, entry.track, entry.cell * sides / grid)))) return true;
  int company = -1;
  for (int turn = 0; turn < 25; turn++) {
    Entry other = Entry(entry.version, entry.track, entry.cell + ivec2(turn % 5, turn / 5) - 2);
    if (other.cell != clamp(other.cell, ivec2(0), grid - 1)) continue;
    company += int(ivec4(partOf(spots, grid, other, 0)).yzw == own.newer.yzw &&
                   ivec4(partOf(spots, grid, other, 1)).xy == own.older.xy);
  }
  return company >= COMPANY;
}

void main() {
  marks = uvec4(0);
  for (int turn = 0; turn < 4 * trackCount(); turn++) {
    marks[turn % 4] |= uint(flashesTogether(Entry(turn % 4, turn / 4, ivec2(gl_FragCoord.xy))));
  }
}
