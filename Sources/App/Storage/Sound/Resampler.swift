import PhaseloopBase
import PhaseloopEngine

/// Brings sound to 48 kHz with a windowed sinc. Positions are whole-number ratios, so it never drifts.
struct Resampler {
  private static let phases: Int = 512

  private let reader: WAVReader
  /// The input samples used on each side of an output sample.
  private let radius: Int
  private let taps: [Float]
  private var input: [SIMD2<Float>]
  /// The position in the file of `input[0]`.
  private var inputStart: Int
  private var inputLength: Int?
  private var produced: Int = 0

  init(_ reader: WAVReader) {
    self.reader = reader
    let cutoff: Double = min(1, Double(Audio.rate) / Double(reader.rate))
    let radius: Int = reader.rate == Audio.rate ? 1 : Int(12 / cutoff)
    self.radius = radius
    taps = (0..<Self.phases * 2 * radius).map { (index: Int) in
      let x =
        Double(index % (2 * radius) - radius + 1) - Double(index / (2 * radius)) / Double(Self.phases)
      let edge: Double = Double.pi * x / Double(radius)
      let window: Double = 0.42 + 0.5 * cos(edge) + 0.08 * cos(2 * edge)
      return Float(x == 0 ? cutoff : sin(Double.pi * x * cutoff) / (Double.pi * x) * window)
    }
    input = Array(repeating: .zero, count: radius)
    inputStart = -radius
  }

  mutating func nextBlock() throws -> [Sample]? {
    try load(position(of: produced) - radius + 1..<position(of: produced + Audio.blockLength) + radius + 1)
    if let inputLength, position(of: produced) >= inputLength { return nil }
    defer { produced += Audio.blockLength }
    return (produced..<produced + Audio.blockLength).map { (output: Int) in
      let first: Int = position(of: output) - radius + 1 - inputStart
      let row: Int = output * reader.rate % Audio.rate * Self.phases / Audio.rate * 2 * radius
      var sum: SIMD2<Float> = .zero
      for tap in 0..<2 * radius { sum += input[first + tap] * taps[row + tap] }
      func quantized(_ value: Float) -> Int16 {
        Int16(Int((value * 32768).clamped(to: -32768...32767) + 32768.5) - 32768)
      }
      return Sample(quantized(sum.x), quantized(sum.y))
    }
  }

  mutating func skip(blocks: Int) { produced += blocks * Audio.blockLength }

  private func position(of output: Int) -> Int { output * reader.rate / Audio.rate }

  /// Makes `input` start at `wanted` and cover it, with silence after the end of the file.
  private mutating func load(_ wanted: Range<Int>) throws {
    let gap: Int = wanted.lowerBound - (inputStart + input.count)
    if gap > 0, inputLength == nil, try reader.skip(frames: gap) < gap { inputLength = 0 }
    input.removeFirst(min(input.count, wanted.lowerBound - inputStart))
    inputStart = wanted.lowerBound
    if inputLength == nil, input.count < wanted.count {
      input += try reader.read(frames: wanted.count - input.count)
      if input.count < wanted.count { inputLength = inputStart + input.count }
    }
    input += repeatElement(.zero, count: max(0, wanted.count - input.count))
  }
}
