// Where the smoke in a cell has come from. The words begin with the drifts, at a node for every 16 cells.
uniform sampler2D source;
uniform int nodesPerRow;

vec2 origin(ivec2 cell) {
  int node = (cell.y >> 4) * nodesPerRow + (cell.x >> 4);
  vec4 sides = mix(numbers(node), numbers(node + nodesPerRow), float(cell.y & 15) / 16.0);
  return vec2(cell) - mix(sides.xy, sides.zw, float(cell.x & 15) / 16.0);
}
