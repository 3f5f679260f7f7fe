// Takes a cell toward the patch's colour, by each puff that reaches it.
uniform int channel;  // added light goes into each by a share of its own, so they are drawn one at a time

flat in vec4 now, before;
flat in ivec4 puffs;
flat in vec2 shape;
flat in vec4 paint;
out vec4 color;

void main() {
  bool isAdded = shape.y < 0.0;
  float density = isAdded ? -shape.y * paint[channel] : shape.y;
  float left = 1.0;
  for (int row = puffs.z; row < puffs.w; row++) {
    vec4 piece = mix(now, before, (float(row) + 0.5) / float(puffs.y));
    for (int puff = 0; puff < puffs.x; puff++) {
      vec2 away = (gl_FragCoord.xy - 0.5 - mix(piece.xy, piece.zw, (float(puff) + 0.5) / float(puffs.x))) / shape.x;
      vec2 within = max(1.0 - away * away, 0.0);
      left *= 1.0 - within.x * within.x * within.y * within.y * density;
    }
  }
  color = (isAdded ? mix(paint, vec4(1.0), 0.25) : paint) * (1.0 - left);
}
