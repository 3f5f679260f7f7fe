/// Which copy of which layer an entity is.
struct Copy: Sendable {
  let layer: Int
  let index: Int
  let count: Int
}

struct Speed: Sendable {
  let drive: Drive
  /// The place among the inputs of what the controls add to it.
  let slot: Int
  /// The constant that closes a loop.
  var trim: Double = 0
  /// What it came to in the last tick.
  var radiansPerSecond: Double = 0

  @inline(__always) func value(of copy: Copy, offsets: [Double], _ variables: inout Variables) -> Double {
    variables[.i] = Double(copy.index)
    variables[.n] = Double(copy.count)
    return drive.value(offset: offsets[slot], variables) + trim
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

struct Echo: Sendable {
  let birth: Instant
}
