// Places the box of one strip. Strips.swift lays out the words.
uniform int firstStrip;

flat out vec2 tile;    // its top left corner
flat out ivec4 strip;  // the place of its brush, its first word and the end of them, and a fill's winding number
flat out ivec2 style;  // its form and its blend
flat out vec4 paint;   // opaque
flat out vec2 brush;   // its opacity, and a stroke's reach

void main() {
  int start = firstStrip + gl_VertexID / 6 * 2;
  uvec4 head = word(start);
  uvec4 box = word(start + 1);
  uvec4 own = word(int(head.y));
  tile = vec2(head.x & 255u, head.x >> 8 & 255u) * 64.0;
  strip = ivec4(head.y, head.z, head.z + head.w, int(head.x) >> 16);
  style = ivec2(own.w & 255u, own.w >> 8);
  // A dot has a colour of its own.
  paint = unpackColor(box.w != 0u ? box.w : own.x);
  brush = uintBitsToFloat(own.yz);

  vec2 axis = unpackPair(box.z) / 16384.0;
  vec2 reach = unpackPair(box.y) / 64.0 * corner(gl_VertexID);
  vec2 place = tile + unpackPair(box.x) / 64.0 + axis * reach.x + vec2(-axis.y, axis.x) * reach.y;
  gl_Position = vec4(place / size * 2.0 - 1.0, 0.0, 1.0);
}
