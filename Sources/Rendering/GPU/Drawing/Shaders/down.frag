// The greatest sum of such a run, down a whole column.
uniform usampler2D counts;
uniform int side;
out uvec4 greatest;

void main() {
  int x = int(gl_FragCoord.x);
  uvec4 sum = greatest = uvec4(0);
  for (int y = 0; y < textureSize(counts, 0).y; y++) {
    sum += texelFetch(counts, ivec2(x, y), 0);
    if (y >= side) sum -= texelFetch(counts, ivec2(x, y - side), 0);
    greatest = max(greatest, sum);
  }
}
