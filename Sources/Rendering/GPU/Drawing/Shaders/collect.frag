// The mean light in each cell of the glow's grid.
uniform int cellSize;
out vec4 color;

void main() {
  ivec2 first = ivec2(gl_FragCoord.xy) * cellSize;
  ivec2 end = min(first + cellSize, ivec2(pictureSize));
  color = vec4(0.0);
  for (int y = first.y; y < end.y; y++) {
    for (int x = first.x; x < end.x; x++) {
      vec4 under = ground(ivec2(x, y));
      color += max(shown(ivec2(x, y), under) - under, 0.0);
    }
  }
  color /= float(cellSize * cellSize);
}
