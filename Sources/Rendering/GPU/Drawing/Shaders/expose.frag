// Mixes the drawn picture with the one that was last shown.
out vec4 color;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  float share = uintBitsToFloat(texelFetch(choice, ivec2(0), 0).x);
  color = pixelOf(drawn, pixel);
  if (share < 1.0) color = mixed(pixelOf(held, pixel), color, share);
}
