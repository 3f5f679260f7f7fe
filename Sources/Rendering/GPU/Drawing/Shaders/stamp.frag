// The next trail: the greater of the faded one and the picture's own light.
out vec4 color;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  color = max(min(texelFetch(picture, pixel, 0), 1.0) - ground(pixel), 0.0);
  if (hasTrail) color = max(color, texelFetch(trail, pixel, 0) - fade);
}
