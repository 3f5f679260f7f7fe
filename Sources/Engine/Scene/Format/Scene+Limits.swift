import PhaseloopBase

extension Scene {
  package static let mostLayers: Int = 1024
  /// Echoes count as copies.
  package static let mostCopies: Int = 16_384
  package static let mostOperations: Int = 4 << 20
  /// Each keeps a trace of its own, which a take must store.
  private static let mostScopeEchoes: Int = 512

  /// Checks what no single key can: keys that must go together, and the size of the whole.
  package func validate(place: (Int) -> String) throws {
    var points: Double = 0
    var copies: Int = 0
    var operations: Int = 0
    var scopeEchoes: Int = 0
    var values = Values()
    for (index, layer) in layers.enumerated() {
      try reporting(at: place(index)) {
        let frame: [Double] = layer.settings.numbers(Layer.frame)
        guard frame[2] >= 0, frame[3] >= 0 else {
          throw Problem.badInput("a frame's width and height cannot be negative")
        }
        try layer.shape.validate(layer.settings)
        values.loadConstants(of: layer.settings)
        let count = layer.copyCount * (1 + layer.echoCount)
        let images =
          count * layer.settings.choice(Layer.mirror, or: Mirror.none).imageCount
          * Int(values[Layer.symmetry])
        points += Double(images) * layer.shape.pointCount(values, frameWidth: 1920 * frame[2])
        copies += count
        if layer.shape.readsTrace { scopeEchoes += layer.echoCount }
        operations += count * layer.settings.formulas.reduce(0) { $0 + $1.cost }
        guard operations <= Self.mostOperations else {
          throw Problem.badInput("the formulas of all copies together pass the limit of 4 million operations")
        }
        guard points <= Double(DrawList.mostVertices) else {
          throw Problem.badInput(
            "this brings a frame to \(points.fixed(0)) points, past the limit of 4 million"
              + (frame[2] > 100 ? "; \"frame\" is in fractions of the picture, not pixels" : ""))
        }
        guard copies <= Self.mostCopies else {
          throw Problem.badInput("this passes the limit of \(Self.mostCopies) copies and echoes in a scene")
        }
        guard scopeEchoes <= Self.mostScopeEchoes else {
          throw Problem.badInput("this passes the limit of \(Self.mostScopeEchoes) echoes of a scope")
        }
      }
    }
  }
}
