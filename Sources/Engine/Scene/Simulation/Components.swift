import PhaseloopBase

/// A component's number or formula, and the place among the inputs of what the controls add to it.
struct DrivenNumber: Sendable {
  let drive: Drive
  let slot: Int
}

/// Which copy of which layer an entity is.
struct Copy: Sendable {
  let layer: Int
  let index: Int
  let count: Int
}

struct Speed: Sendable {
  let number: DrivenNumber
  /// The constant that closes a loop.
  var trim: Double = 0
  /// What it came to in the last tick.
  var radiansPerSecond: Double = 0

  @inline(__always) func value(of copy: Copy, offsets: [Double], _ variables: inout Variables) -> Double {
    variables[.i] = Double(copy.index)
    variables[.n] = Double(copy.count)
    return number.drive.value(offset: offsets[number.slot], variables) + trim
  }
}

/// The phase that has accumulated, before and after the last tick.
struct Phase: Sendable {
  var previous: Double
  var current: Double
  /// The distance covered, counting both directions.
  var travelled: Double = 0

  init(_ radians: Double) {
    previous = radians
    current = radians
  }

  mutating func advance(by radians: Double) {
    previous = current
    current += radians
    travelled += abs(radians)
  }
}

struct Alpha: Sendable {
  let number: DrivenNumber
}

struct LineWidth: Sendable {
  let number: DrivenNumber
}

struct Tint: Sendable {
  /// Nil where the shape chooses its colour.
  let colors: [Color]?
  let axis: ColorAxis
  let shift: DrivenNumber
  let blend: Blend
}

struct Echo: Sendable {
  let birth: Instant
}
