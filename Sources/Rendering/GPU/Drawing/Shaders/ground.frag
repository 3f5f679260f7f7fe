// Starts a picture.
out vec4 color;

void main() { color = ground(ivec2(gl_FragCoord.xy)); }
