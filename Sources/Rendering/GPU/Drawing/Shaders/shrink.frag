// The means of squares of a larger grid.
uniform sampler2D source;
uniform int factor;
out vec4 color;

void main() {
  color = vec4(0.0);
  for (int index = 0; index < factor * factor; index++) {
    color += texelFetch(source, ivec2(gl_FragCoord.xy) * factor + ivec2(index % factor, index / factor), 0);
  }
  color /= float(factor * factor);
}
