import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

// The stored form is base64 of these, little-endian: the first meters in 8 bytes, a byte for each band, the gain as a
// float, the samples if there are any, and two bytes for each further meter. One that is missing is at rest.
extension SoundFrame {
  private static let firstMetersLength: Int = 8
  private static let headerLength: Int = firstMetersLength + bandCount + 4
  private static let samplesLength: Int = Audio.blockLength * 4

  var stored: String {
    let levels = meters.stored
    var bytes = Array(levels.prefix(Self.firstMetersLength))
    bytes += bands.indices.map { UInt8(bands[$0].clamped(to: 0...1) * 255 + 0.5) }
    bytes += [UInt8](littleEndian: gain.bitPattern, length: 4)
    bytes += Audio.bytes(of: samples)
    bytes += levels.dropFirst(Self.firstMetersLength)
    return Data(bytes).base64EncodedString()
  }

  /// The trace is left for a `Scope` to rebuild.
  init(stored field: Field) throws {
    let bytes = Array(Data(base64Encoded: try field.string()) ?? Data())
    let samplesEnd =
      Self.headerLength + (bytes.count < Self.headerLength + Self.samplesLength ? 0 : Self.samplesLength)
    let further = bytes.count - samplesEnd
    guard (0...2 * Meter.Values.scalarCount).contains(further), further % 2 == 0 else {
      throw field.problem("the sound is damaged")
    }
    self.init()
    meters = Meter.Values(stored: Array(bytes.prefix(Self.firstMetersLength) + bytes[samplesEnd...]))
    for index in bands.indices { bands[index] = Float(bytes[Self.firstMetersLength + index]) / 255 }
    let gainBits = UInt32(bytes.littleEndian(at: Self.headerLength - 4, length: 4))
    gain = Float(bitPattern: gainBits).clamped(to: 0...1e6)
    samples = stride(from: Self.headerLength, to: samplesEnd, by: 4).map { (offset: Int) in
      Sample(
        truncatingIfNeeded: SIMD2(
          bytes.littleEndian(at: offset, length: 2), bytes.littleEndian(at: offset + 2, length: 2)))
    }
  }

  /// Base64 of its pairs of floats.
  var storedTrace: String { trace.withUnsafeBytes { Data($0).base64EncodedString() } }

  mutating func readTrace(_ field: Field) throws {
    let bytes = Array(Data(base64Encoded: try field.string()) ?? Data())
    guard bytes.count == Scope.pointCount * 8 else { throw field.problem("the trace is damaged") }
    func value(at offset: Int) -> Float {
      Float(bitPattern: UInt32(bytes.littleEndian(at: offset, length: 4)))
    }
    trace = stride(from: 0, to: bytes.count, by: 8).map { SIMD2(value(at: $0), value(at: $0 + 4)) }
  }
}

// The stored form is base64 of the meters of each tick, oldest first. A byte at the start says how long those of one tick are.
extension MeterPast {
  func stored(for seconds: Seconds) -> String? {
    rows(for: seconds).map {
      Data([UInt8(Meter.Values.zero.stored.count)] + $0.flatMap(\.stored)).base64EncodedString()
    }
  }

  init(stored field: Field) throws {
    let bytes = Array(Data(base64Encoded: try field.string()) ?? Data())
    guard let length = bytes.first.map(Int.init), length >= 8, length % 2 == 0, bytes.count % length == 1
    else {
      throw field.problem("the past is damaged")
    }
    let starts = stride(from: 1, to: bytes.count, by: length).suffix(Self.capacity + 1)
    self.init(starts.lazy.map { Meter.Values(stored: Array(bytes[$0..<$0 + length])) })
  }
}

extension Meter.Values {
  fileprivate var stored: [UInt8] {
    Meter.allCases.flatMap { (meter: Meter) in
      let height = self[meter.rawValue].clamped(to: meter.range) - meter.range.lowerBound
      return [UInt8](littleEndian: UInt32(height * meter.steps + 0.5), length: meter.length)
    }
  }

  fileprivate init(stored bytes: [UInt8]) {
    self = SoundFrame().meters
    var place = 0
    for meter in Meter.allCases where place < bytes.count {
      let steps =
        Float(bytes.littleEndian(at: place, length: meter.length)) + meter.range.lowerBound * meter.steps
      self[meter.rawValue] = Swift.min(steps / meter.steps, meter.range.upperBound)
      place += meter.length
    }
  }
}

extension Meter {
  /// In bytes.
  fileprivate var length: Int { steps == 255 ? 1 : 2 }
}

extension [UInt8] {
  fileprivate init(littleEndian value: UInt32, length: Int) {
    self = (0..<length).map { UInt8(truncatingIfNeeded: value >> (8 * $0)) }
  }
  @inline(__always) fileprivate func littleEndian(at offset: Int, length: Int) -> UInt64 {
    var value: UInt64 = 0
    for index in 0..<length { value |= UInt64(self[offset + index]) &<< UInt64(8 * index) }
    return value
  }
}
