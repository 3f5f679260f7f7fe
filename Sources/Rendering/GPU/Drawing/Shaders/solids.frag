// The smoke under fills, text and images takes on their colour, up to their own opacity.
uniform sampler2D source, solids;
uniform float renewal;
out vec4 color;

void main() {
  vec4 cell = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
  vec4 solid = texelFetch(solids, ivec2(gl_FragCoord.xy), 0);
  color = cell + (solid - cell * (solid.a / max(max(solid.a, cell.a), 1e-6))) * renewal;
}
