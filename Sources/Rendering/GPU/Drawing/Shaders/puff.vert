// Places a few rows of the puffs in one patch of smoke. GPUSmoke.swift lays out the words.
uniform int firstStrip;

flat out vec4 now, before;  // the piece of a stroke, at the two ends of its way
flat out ivec4 puffs;       // how many lie along it and along its way, and the first and the end of these rows
flat out vec2 shape;        // a puff's radius, and its density, which is negative for added light
flat out vec4 paint;

void main() {
  uvec4 head = word(firstStrip + gl_VertexID / 6);
  uvec4 own = word(int(head.x) + 2);
  now = numbers(int(head.x));
  before = numbers(int(head.x) + 1);
  puffs = ivec4(unpackPair(own.x), unpackPair(head.y));
  shape = uintBitsToFloat(own.yz);
  paint = unpackColor(own.w);
  vec2 place = mix(unpackPair(head.z), unpackPair(head.w), corner(gl_VertexID) * 0.5 + 0.5);
  gl_Position = vec4(place / size * 2.0 - 1.0, 0.0, 1.0);
}
