// Covers the whole target.
out vec2 share;  // of the way across and down

void main() {
  gl_Position = vec4(corner(gl_VertexID), 0.0, 1.0);
  share = corner(gl_VertexID) * 0.5 + 0.5;
}
