// A blur along one axis.
uniform sampler2D source;
uniform vec2 axis;
uniform int radius;
uniform float weights[22];  // from the middle outward
out vec4 color;

void main() {
  color = vec4(0.0);
  for (int tap = -radius; tap <= radius; tap++) {
    color += weights[abs(tap)] * readBordered(source, gl_FragCoord.xy + axis * float(tap));
  }
}
