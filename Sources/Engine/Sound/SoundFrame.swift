import GameLoop
import Numerics

/// A left and a right sample. All sound is brought to 48 kHz, 16-bit stereo before it is used.
package typealias Sample = SIMD2<Int16>

package enum Audio {
  package static let rate: Int = 48_000
  /// The samples in one tick.
  package static let blockLength: Int = rate / Tick.rate
  package static let silentBlock: [Sample] = Array(repeating: .zero, count: blockLength)

  package static func bytes(of samples: [Sample]) -> [UInt8] { samples.withUnsafeBytes(Array.init) }
}

/// Sound that comes a tick at a time.
package protocol SoundStream: AnyObject {
  /// The next `Audio.blockLength` samples; nil after the end.
  func nextBlock() throws -> [Sample]?
  func skip(blocks: Int) throws
}

/// What one tick of sound means for the picture.
package struct SoundFrame: Equatable, Sendable {
  package static let bandCount: Int = 64

  /// Level, bass, mid, treble, beat and listening, each 0...1.
  package var meters: SIMD8<Float> = .zero
  /// Log-spaced from 50 Hz to 10 kHz, each 0...1.
  package var bands: SIMD64<Float> = .zero
  /// The triggered waveform, left and right, with the gain applied. Empty in silence.
  package var trace: [SIMD2<Float>] = []
  /// What the trace was multiplied by.
  package var gain: Float = 0
  /// The sound itself, for takes to keep.
  package var samples: [Sample] = []

  /// Silence.
  package init(listening: Float = 0) { meters[5] = listening }

  package var level: Float { meters[0] }
  package var beat: Float { meters[4] }

  package func mixed(with other: SoundFrame, _ amount: Float) -> SoundFrame {
    guard amount < 1 else { return other }
    var result: SoundFrame = self
    result.meters += (other.meters - meters) * amount
    result.bands += (other.bands - bands) * amount
    result.trace = (0..<max(trace.count, other.trace.count)).map { (index: Int) in
      (trace.isEmpty ? .zero : trace[index]) * (1 - amount)
        + (other.trace.isEmpty ? .zero : other.trace[index]) * amount
    }
    return result
  }
}

// The stored form: a byte for each meter and band, the gain as a float, and the samples, little-endian.
extension SoundFrame {
  private static let headerLength: Int = 8 + bandCount + 4

  /// Rounds to what a take can store, so that the live picture and its replay are the same.
  mutating func quantize() {
    for index in meters.indices { meters[index] = Float(Self.byte(meters[index])) / 255 }
    for index in bands.indices { bands[index] = Float(Self.byte(bands[index])) / 255 }
  }

  package var packed: [UInt8] {
    meters.indices.map { Self.byte(meters[$0]) } + bands.indices.map { Self.byte(bands[$0]) }
      + (0..<4).map { UInt8(truncatingIfNeeded: gain.bitPattern >> (8 * $0)) } + Audio.bytes(of: samples)
  }

  /// The trace is left for a `Scope` to rebuild.
  package init?(packed bytes: [UInt8]) {
    guard bytes.count == Self.headerLength || bytes.count == Self.headerLength + Audio.blockLength * 4 else {
      return nil
    }
    for index in meters.indices { meters[index] = Float(bytes[index]) / 255 }
    for index in bands.indices { bands[index] = Float(bytes[8 + index]) / 255 }
    gain = Float(bitPattern: UInt32(bytes.littleEndian(at: Self.headerLength - 4, length: 4))).clamped(
      to: 0...1e6)
    samples = stride(from: Self.headerLength, to: bytes.count, by: 4).map { (offset: Int) in
      Sample(
        truncatingIfNeeded: SIMD2(
          bytes.littleEndian(at: offset, length: 2), bytes.littleEndian(at: offset + 2, length: 2)))
    }
  }

  private static func byte(_ value: Float) -> UInt8 { UInt8(value.clamped(to: 0...1) * 255 + 0.5) }
}

extension [UInt8] {
  @inline(__always) func littleEndian(at offset: Int, length: Int) -> UInt64 {
    var value: UInt64 = 0
    for index in 0..<length { value |= UInt64(self[offset + index]) &<< UInt64(8 * index) }
    return value
  }
}
