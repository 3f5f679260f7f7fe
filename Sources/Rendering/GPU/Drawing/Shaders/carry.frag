// Carries the smoke along the field.
out vec4 color;

void main() { color = readBordered(source, origin(ivec2(gl_FragCoord.xy)) + 0.5); }
