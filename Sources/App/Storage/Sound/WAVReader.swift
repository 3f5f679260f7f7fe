import PhaseloopBase
import Posix

/// Streams a WAV or RF64 file, or a pipe that carries one, as stereo.
package final class WAVReader {
  private struct Format {
    let isFloat: Bool
    let width: Int
    let rate: Int
    /// How much of each channel goes to the left and to the right.
    let weights: [SIMD2<Float>]

    var frameLength: Int { width * weights.count }
  }

  private let file: File
  private let format: Format
  /// Frames still to read; `Int.max` in a pipe.
  package private(set) var remaining: Int

  package var rate: Int { format.rate }

  /// Nil if the file is not a WAV, or is one with a compressed encoding.
  package init?(_ file: File) throws {
    let start: [UInt8] = try file.read(upTo: 12)
    guard start.count == 12, ["RIFF", "RF64", "BW64"].contains(Self.tag(start)),
      Self.tag(start[8...]) == "WAVE"
    else { return nil }
    var format: Format? = nil
    var offset: Int = 12
    var longLength: Int? = nil
    for _ in 0..<1000 {
      let header: [UInt8] = try Self.read(8, from: file)
      var length = Int(header.littleEndian(at: 4, length: 4))
      offset += 8
      if Self.tag(header) == "data" {
        guard let format else { throw Problem.badInput("\(file.name): the WAV has sound before its format") }
        if length == 0xFFFF_FFFF, let longLength { length = longLength }
        self.file = file
        self.format = format
        remaining = try Self.frameCount(
          declared: length, available: file.size.map { $0 - offset }, format: format, name: file.name)
        return
      }
      length += length & 1
      let body: [UInt8] = try Self.read(file.size == nil ? min(length, 1 << 20) : min(length, 64), from: file)
      offset += length
      file.seek(to: offset)
      if Self.tag(header) == "ds64", body.count >= 16 {
        longLength = Int(clamping: body.littleEndian(at: 8, length: 8))
      }
      if Self.tag(header) == "fmt " {
        format = try Self.format(body, name: file.name)
        if format == nil { return nil }
      }
    }
    throw Problem.badInput("\(file.name): the WAV has no sound among its first 1000 chunks")
  }

  /// Up to `count` frames; none at the end.
  package func read(frames count: Int) throws -> [SIMD2<Float>] {
    let bytes: [UInt8] = try file.read(upTo: min(count, remaining) * format.frameLength)
    remaining -= bytes.count / format.frameLength
    return (0..<bytes.count / format.frameLength).map { (frame: Int) in
      var sum: SIMD2<Float> = .zero
      for (channel, weight) in format.weights.enumerated() {
        sum += weight * value(in: bytes, at: frame * format.frameLength + channel * format.width)
      }
      return sum
    }
  }

  /// Returns how many frames there were to skip.
  package func skip(frames count: Int) throws -> Int {
    let before: Int = remaining
    while case let wanted = min(count - (before - remaining), remaining, 16384), wanted > 0 {
      let got: Int = try file.read(upTo: wanted * format.frameLength).count / format.frameLength
      remaining -= got
      try Interrupt.check()
      if got < wanted { break }
    }
    return before - remaining
  }

  private func value(in bytes: [UInt8], at offset: Int) -> Float {
    let bits: UInt64 = bytes.littleEndian(at: offset, length: format.width)
    if format.isFloat {
      let value: Float = format.width == 4 ? Float(bitPattern: UInt32(bits)) : Float(Double(bitPattern: bits))
      return value.isNaN ? 0 : value.clamped(to: -8...8)
    }
    if format.width == 1 { return (Float(bits) - 128) / 128 }
    return Float(Int64(bitPattern: bits &<< UInt64(64 - 8 * format.width))) * 0x1p-63
  }

  // MARK: The header

  private static func tag(_ bytes: some Collection<UInt8>) -> String {
    String(decoding: bytes.prefix(4), as: UTF8.self)
  }

  private static func read(_ count: Int, from file: File) throws -> [UInt8] {
    let bytes: [UInt8] = try file.read(upTo: count)
    guard bytes.count == count else {
      throw Problem.badInput("\(file.name): the WAV is truncated before its sound begins")
    }
    return bytes
  }

  private static func format(_ body: [UInt8], name: String) throws -> Format? {
    guard body.count >= 16 else { throw Problem.badInput("\(name): the WAV's format chunk is too short") }
    func field(_ offset: Int, _ length: Int) -> Int { Int(body.littleEndian(at: offset, length: length)) }
    let isExtensible: Bool = field(0, 2) == 0xFFFE && body.count >= 26
    let encoding: Int = field(isExtensible ? 24 : 0, 2)
    let channels: Int = field(2, 2)
    let rate: Int = field(4, 4)
    let width: Int = (field(14, 2) + 7) / 8
    guard encoding == 1 || encoding == 3 else { return nil }
    guard (1...64).contains(channels), (1000...768_000).contains(rate),
      (encoding == 1 ? [1, 2, 3, 4] : [4, 8]).contains(width)
    else {
      throw Problem.badInput(
        "\(name): the WAV's header is damaged: it claims \(channels) channels of \(field(14, 2)) bits at \(rate) Hz"
      )
    }
    return Format(
      isFloat: encoding == 3, width: width, rate: rate,
      weights: weights(channels: channels, mask: isExtensible ? field(20, 4) : 0))
  }

  /// Front speakers go to their own side, centres to both, and the rest to their side 3 dB down.
  private static func weights(channels: Int, mask: Int) -> [SIMD2<Float>] {
    guard channels > 2 else { return channels == 1 ? [[1, 1]] : [[1, 0], [0, 1]] }
    let left: SIMD2<Float> = [0.707, 0]
    let right: SIMD2<Float> = [0, 0.707]
    let both: SIMD2<Float> = [0.707, 0.707]
    let speakers: [SIMD2<Float>] = [
      [1, 0], [0, 1], both, [0.5, 0.5], left, right, left, right, both, left, right,
    ]
    let present: [SIMD2<Float>] = speakers.indices.filter { mask == 0 || mask >> $0 & 1 == 1 }.map {
      speakers[$0]
    }
    let weights: [SIMD2<Float>] = (0..<channels).map { $0 < present.count ? present[$0] : both }
    let total: Float = weights.reduce(.zero, +).max()
    return weights.map { $0 / total }
  }

  private static func frameCount(declared: Int, available: Int?, format: Format, name: String) throws -> Int {
    guard let available else { return .max }
    // Programs that write to a pipe cannot know the length, and put one of these instead.
    let isPlaceholder: Bool =
      declared == 0 || declared == 0xFFFF_FFFF || (0x7FFF_0000...0x8000_0000).contains(declared)
    guard declared <= available || isPlaceholder else {
      let perSecond = Double(format.frameLength * format.rate)
      throw Problem.badInput(
        "\(name): the WAV is truncated: it should hold \((Double(declared) / perSecond).brief()) s of sound, "
          + "and holds \((Double(available) / perSecond).brief()) s")
    }
    return max(0, declared == 0 ? available : min(declared, available)) / format.frameLength
  }
}
