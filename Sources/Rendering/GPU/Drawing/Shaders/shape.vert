// Places the box of one strip. StripWriter.swift lays out the words.
uniform int firstStrip;

flat out vec2 tile;    // its top left corner, or a dot's centre
flat out ivec4 strip;  // the place of its brush, its first word and the end of them, and a fill's winding number
flat out ivec2 style;  // its form and its blend
flat out vec4 paint;
flat out vec2 brush;   // its opacity, and the reach of a stroke or a dot

void main() {
  int start = firstStrip + gl_VertexID / 6 * 2;
  uvec4 head = word(start);
  uvec4 box = word(start + 1);
  uvec4 own = word(int(head.y));
  tile = vec2(head.x & 255u, head.x >> 8 & 255u) * 64.0;
  strip = ivec4(head.y, head.z, head.z + head.w, int(head.x) >> 16);
  style = ivec2(own.w & 255u, own.w >> 8);
  paint = unpackColor(own.x);
  brush = uintBitsToFloat(own.yz);

  vec2 place = corner(gl_VertexID);
  if (style.x == DOT) {
    vec4 disc = uintBitsToFloat(box);  // its centre, reach and opacity
    tile = disc.xy;
    paint = unpackColor(head.z);
    brush = vec2(brush.x * disc.w, disc.z);
    place *= disc.z;
  } else if (style.x == COVER) {
    paint = uintBitsToFloat(box);
    place = 32.0 + 32.0 * place;
  } else {
    vec2 axis = unpackPair(box.z) / 16384.0;
    vec2 reach = unpackPair(box.y) / 64.0 * place;
    place = unpackPair(box.x) / 64.0 + axis * reach.x + vec2(-axis.y, axis.x) * reach.y;
  }
  gl_Position = vec4((tile + place) / size * 2.0 - 1.0, 0.0, 1.0);
}
