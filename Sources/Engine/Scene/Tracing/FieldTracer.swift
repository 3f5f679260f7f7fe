import PhaseloopBase

/// Works a scene's `flow` out at the nodes of a draw list's mesh.
struct FieldTracer {
  private let sampler: FormulaSampler = FormulaSampler()
  private var xs: [Double] = []
  private var across: [Double] = []
  private var up: [Double] = []

  mutating func trace(_ flow: FlowField, _ variables: Variables, into list: inout DrawList) {
    var variables = variables
    let reach = list.size.sides / (1080 * list.size.unit)
    let columns = list.field.columns
    xs.refill(count: columns) { reach.x * (2 * Double($0) / Double(columns - 1) - 1) }
    for row in 0..<list.field.rows {
      variables[.y] = reach.y * (1 - 2 * Double(row) / Double(list.field.rows - 1))
      sampler.evaluate(flow.formulas[0], at: xs, variables, into: &across)
      sampler.evaluate(flow.formulas[1], at: xs, variables, into: &up)
      for column in 0..<columns {
        list.field.nodes.append(SIMD2(Self.speed(across[column]), -Self.speed(up[column])))
      }
    }
  }

  /// Where a formula has no value, the air is still.
  private static func speed(_ value: Double) -> Float {
    value.isNaN ? 0 : Float(value).clamped(to: -VelocityField.fastest...VelocityField.fastest)
  }
}
