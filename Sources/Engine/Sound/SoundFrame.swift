import PhaseloopBase

/// What one tick of sound means for the picture.
package struct SoundFrame: Equatable, Sendable {
  package static let bandCount: Int = 64

  package var meters: Meter.Values = .atRest
  /// Log-spaced from 50 Hz to 10 kHz, each 0...1.
  package var bands: SIMD64<Float> = .zero
  /// The triggered waveform, left and right, with the gain applied. Empty in silence.
  package var trace: [SIMD2<Float>] = []
  /// What the trace was multiplied by.
  package var gain: Float = 0
  /// The sound itself, for takes to keep.
  package var samples: [Sample] = []

  /// Silence.
  package init(listening: Float = 0) { self[.listening] = listening }

  /// A source is open, and has not yet been heard.
  static let beforeSound: SoundFrame = {
    var frame = SoundFrame(listening: 1)
    frame[.hearsBand] = 1
    return frame
  }()

  package subscript(meter: Meter) -> Float {
    get { meters[meter.rawValue] }
    set { meters[meter.rawValue] = newValue }
  }

  var hasMusic: Bool { self[.listening] == 1 && self[.energy] > 0.02 }

  /// The meter `drop`, this many beats after one.
  static func drop(after beats: Double) -> Float { Float(pow(max(0, 1 - beats / 6), 2)) }

  /// Rounds to what a take can store, so that the live picture and its replay are the same.
  mutating func quantize() {
    for meter in Meter.allCases {
      self[meter] = (self[meter].clamped(to: meter.range) * meter.steps + 0.5).rounded(.down) / meter.steps
    }
    for band in bands.indices { bands[band] = Float(UInt8(bands[band].clamped(to: 0...1) * 255 + 0.5)) / 255 }
  }

  package func mixed(with other: SoundFrame, _ amount: Float) -> SoundFrame {
    guard amount < 1 else { return other }
    var result: SoundFrame = self
    result.meters = meters.moved(toward: other.meters, amount)
    result.bands += (other.bands - bands) * amount
    result.trace = (0..<max(trace.count, other.trace.count)).map { (index: Int) in
      (trace.isEmpty ? .zero : trace[index]) * (1 - amount)
        + (other.trace.isEmpty ? .zero : other.trace[index]) * amount
    }
    return result
  }
}
