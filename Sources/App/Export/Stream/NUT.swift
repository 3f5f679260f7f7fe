import PhaseloopBase

/// The least of the NUT container that carries raw RGBA frames, each of which stands alone.
enum NUT {
  private static let mainCode: UInt64 = 0x4E4D_7A56_1F5F_04AD
  private static let streamCode: UInt64 = 0x4E53_1140_5BF2_F9DB
  private static let syncCode: UInt64 = 0x4E4B_E4AD_EECA_4569
  /// Every frame is a key frame, and states its time, its size and a checksum of those.
  private static let frameFlags: Int = 1 | 8 | 32 | 64
  private static let timeShift: Int = 7

  /// Time is counted in frames.
  static func header(size: PixelSize, rate: FrameRate) -> [UInt8] {
    let (version, streams, farthestSync, timeBases) = (3, 1, 32_767, 1)
    // One entry serves all 255 frame codes. Its six fields are time, size factor, stream, size, spares and count.
    let main = [
      version, streams, farthestSync, timeBases, rate.seconds, rate.frames, frameFlags, 6, 0, 1, 0, 0, 0, 255,
      0,
    ]
    // Stream 0 is video. It has no delay, flags or data of its own, and square pixels.
    let video =
      numbers([0, 0, 4]) + Array("RGBA".utf8)
      + numbers([0, timeShift, 1 << 20, 0, 0, 0, size.width, size.height, 1, 1, 0])
    return Array("nut/multimedia container\0".utf8) + packet(mainCode, numbers(main))
      + packet(streamCode, video)
  }

  /// What comes before a frame's pixels.
  static func prefix(ofFrame frame: Int, size: PixelSize) -> [UInt8] {
    packet(syncCode, numbers([frame, 0])) + checked(numbers([0, frame + 1 << timeShift, 4 * size.area]))
  }

  private static func packet(_ code: UInt64, _ body: [UInt8]) -> [UInt8] {
    bytes(of: code) + numbers([body.count + 4]) + checked(body)
  }

  /// Seven bits a byte, the highest first.
  private static func numbers(_ values: [Int]) -> [UInt8] {
    values.flatMap { (value: Int) -> [UInt8] in
      let higher = sequence(first: value >> 7) { $0 >> 7 }.prefix { $0 > 0 }
      return higher.reversed().map { UInt8($0 & 127) | 128 } + [UInt8(value & 127)]
    }
  }

  /// Followed by their CRC, which is not zlib's.
  private static func checked(_ body: [UInt8]) -> [UInt8] {
    var sum: UInt32 = 0
    for byte in body {
      sum ^= UInt32(byte) << 24
      for _ in 0..<8 { sum = sum << 1 ^ (sum >> 31 == 1 ? 0x04C1_1DB7 : 0) }
    }
    return body + bytes(of: sum)
  }

  private static func bytes(of value: some FixedWidthInteger) -> [UInt8] {
    stride(from: value.bitWidth - 8, through: 0, by: -8).map { UInt8(truncatingIfNeeded: value >> $0) }
  }
}
