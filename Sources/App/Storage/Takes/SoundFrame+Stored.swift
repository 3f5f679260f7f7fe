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
    bytes += withUnsafeBytes(of: gain, [UInt8].init)
    bytes += samples.withUnsafeBytes([UInt8].init)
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
    gain = bytes[Self.headerLength - 4..<Self.headerLength].values(of: Float.self)[0].clamped(to: 0...1e6)
    samples = bytes[Self.headerLength..<samplesEnd].values(of: Sample.self)
  }

  /// Base64 of its pairs of floats.
  var storedTrace: String { trace.withUnsafeBytes { Data($0).base64EncodedString() } }

  mutating func readTrace(_ field: Field) throws {
    let bytes = Array(Data(base64Encoded: try field.string()) ?? Data())
    guard bytes.count == Scope.pointCount * 8 else { throw field.problem("the trace is damaged") }
    trace = bytes[...].values(of: SIMD2<Float>.self)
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
      return Swift.withUnsafeBytes(of: UInt32(height * meter.steps + 0.5)) { Array($0.prefix(meter.length)) }
    }
  }

  fileprivate init(stored bytes: [UInt8]) {
    self = SoundFrame().meters
    var place = 0
    for meter in Meter.allCases where place < bytes.count {
      let height = bytes[place..<place + meter.length].reversed().reduce(0) { $0 << 8 | Int($1) }
      let steps = Float(height) + meter.range.lowerBound * meter.steps
      self[meter.rawValue] = Swift.min(steps / meter.steps, meter.range.upperBound)
      place += meter.length
    }
  }
}

extension Meter {
  /// In bytes.
  fileprivate var length: Int { steps == 255 ? 1 : 2 }
}

extension ArraySlice<UInt8> {
  /// It must start at a multiple of their size.
  fileprivate func values<Value: BitwiseCopyable>(of type: Value.Type) -> [Value] {
    withUnsafeBytes { $0.withMemoryRebound(to: type) { Array($0) } }
  }
}
