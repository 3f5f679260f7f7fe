import PhaseloopBase
import PhaseloopEngine

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

// The stored form is base64 of a byte for each meter and band, the gain as a float, and the samples,
// little-endian. Energy has the last two of the meters' bytes.
extension SoundFrame {
  private static let meterCount: Int = SIMD8<Float>.scalarCount
  private static let headerLength: Int = meterCount + bandCount + 4

  var stored: String {
    let levels = meters.indices.map { meters[$0] } + bands.indices.map { bands[$0] }
    let gainBytes = (0..<4).map { UInt8(truncatingIfNeeded: gain.bitPattern >> (8 * $0)) }
    var bytes = levels.map { UInt8($0.clamped(to: 0...1) * 255 + 0.5) } + gainBytes + Audio.bytes(of: samples)
    let energy = UInt16(self[.energy].clamped(to: 0...1) * 65535 + 0.5)
    bytes[Meter.energy.rawValue] = UInt8(energy & 0xFF)
    bytes[Meter.energy.rawValue + 1] = UInt8(energy >> 8)
    return Data(bytes).base64EncodedString()
  }

  /// The trace is left for a `Scope` to rebuild.
  init(stored field: Field) throws {
    let bytes = Array(Data(base64Encoded: try field.string()) ?? Data())
    guard [0, Audio.blockLength * 4].contains(bytes.count - Self.headerLength) else {
      throw field.problem("the sound is damaged")
    }
    self.init()
    for meter in Meter.allCases { self[meter] = Float(bytes[meter.rawValue]) / 255 }
    self[.energy] = Float(bytes.littleEndian(at: Meter.energy.rawValue, length: 2)) / 65535
    for index in bands.indices { bands[index] = Float(bytes[Self.meterCount + index]) / 255 }
    let gainBits = UInt32(bytes.littleEndian(at: Self.headerLength - 4, length: 4))
    gain = Float(bitPattern: gainBits).clamped(to: 0...1e6)
    samples = stride(from: Self.headerLength, to: bytes.count, by: 4).map { (offset: Int) in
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

extension [UInt8] {
  @inline(__always) fileprivate func littleEndian(at offset: Int, length: Int) -> UInt64 {
    var value: UInt64 = 0
    for index in 0..<length { value |= UInt64(self[offset + index]) &<< UInt64(8 * index) }
    return value
  }
}
