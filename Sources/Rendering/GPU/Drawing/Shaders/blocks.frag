// Moves every block's swings on, by the share of its spots that are lit.
uniform usampler2D spots, oldBlocks;
uniform vec2 cells, blockSides, oldBlockSides;
out uvec4 part;

void main() {
  ivec2 sides = ivec2(blockSides), grid = ivec2(cells);
  Entry entry = ownEntry(sides);
  ivec2 first = (entry.cell * grid + sides - 1) / sides, end = ((entry.cell + 1) * grid + sides - 1) / sides;
  float lit = 0.0;
  for (int y = first.y; y < end.y; y++) {
    for (int x = first.x; x < end.x; x++) {
      lit += float(int(partOf(spots, grid, Entry(entry.version, entry.track, ivec2(x, y)), 2).w) > 0);
    }
  }
  vec3 shade = vec3(lit / float((end.x - first.x) * (end.y - first.y)), 0, 0);
  vec4 threshold = vec4(BLOCK_SWING, 2, 0, 0);
  part = ownPart(following(pastOf(entry, sides, oldBlocks, ivec2(oldBlockSides)), shade, false, threshold, threshold));
}
