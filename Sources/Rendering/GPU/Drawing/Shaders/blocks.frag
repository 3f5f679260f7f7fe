// Moves every block's swings on, by the share of its spots that are lit, and of those that leapt.
uniform usampler2D spots, oldBlocks;
uniform vec2 cells, blockSides, oldBlockSides;
out uvec4 part;

void main() {
  ivec2 sides = ivec2(blockSides), grid = ivec2(cells);
  Entry entry = ownEntry(sides);
  ivec2 first = (entry.cell * grid + sides - 1) / sides, end = ((entry.cell + 1) * grid + sides - 1) / sides;
  vec2 shares = vec2(0);
  for (int y = first.y; y < end.y; y++) {
    for (int x = first.x; x < end.x; x++) {
      int direction = int(partOf(spots, grid, Entry(entry.version, entry.track, ivec2(x, y)), 2).w);
      shares += vec2(direction > 0, direction - sign(direction));
    }
  }
  shares /= float((end.x - first.x) * (end.y - first.y));
  vec3 shade = vec3(shares.x, 0, 0);
  vec4 threshold = vec4(BLOCK_SWING, 2, 0, 0);
  Swings swings = following(pastOf(entry, sides, oldBlocks, ivec2(oldBlockSides)), shade, false, threshold, threshold);
  if (abs(shares.y) >= BLOCK_SWING) {
    if (float(swings.direction) * shares.y <= 0.0) swings = swung(swings, shade, shares.y > 0.0);
    swings.isSlight = 0;
    swings.newer.x = now;
  }
  part = ownPart(swings);
}
