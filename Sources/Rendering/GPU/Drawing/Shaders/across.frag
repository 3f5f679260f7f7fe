// The sum of a run of counts, as long as the side of the rule's square.
uniform usampler2D counts;
uniform int side;
out uvec4 sum;

void main() {
  sum = uvec4(0);
  for (int x = 0; x < side; x++) sum += texelFetch(counts, ivec2(gl_FragCoord.xy) + ivec2(x, 0), 0);
}
