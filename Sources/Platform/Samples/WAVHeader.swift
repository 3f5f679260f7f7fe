import PhaseloopBase

/// What a WAV says of itself. Where that does not add up libsndfile guesses, and a wrong guess is loud noise.
struct WAVHeader {
  /// The start of the format chunk.
  let format: [UInt8]
  let isBigEndian: Bool
  let dataLength: Int
  /// The first chunk, in which an RF64 file keeps its lengths.
  let longLengths: [UInt8]

  /// `frameCount` and `frameLength` are as libsndfile reads the file.
  func check(frameCount: Int, frameLength: Int) throws {
    let channels = number(in: format, at: 2, length: 2)
    let rate = number(in: format, at: 4, length: 4)
    let bytesASecond = number(in: format, at: 8, length: 4)
    let blockLength = number(in: format, at: 12, length: 2)
    let bits = number(in: format, at: 14, length: 2)
    let claim = "\(channels) channel\(channels == 1 ? "" : "s") of \(bits) bits"
    guard (1...64).contains(channels), (1000...768_000).contains(rate) else {
      throw Problem.badInput("the WAV's header is damaged: it claims \(claim) at \(rate) Hz")
    }
    // Some programs leave the block too short, but get the bytes a second right.
    let isSloppy = blockLength < frameLength && [0, frameLength * rate].contains(bytesASecond)
    guard channels * ((bits + 7) / 8) == frameLength, blockLength == frameLength || isSloppy else {
      throw Problem.badInput(
        "the WAV's header contradicts itself: it claims \(claim) in blocks of \(blockLength) bytes; export it again"
      )
    }
    let declared =
      longLengths.starts(with: "ds64".utf8) ? number(in: longLengths, at: 16, length: 7) : dataLength
    // Programs that write to a pipe cannot know the length, and put one of these instead.
    let isPlaceholder = declared == 0xFFFF_FFFF || (0x7FFF_0000...0x8000_0000).contains(declared)
    guard declared / frameLength <= frameCount || isPlaceholder else {
      let seconds = [declared / frameLength, frameCount].map { (Double($0) / Double(rate)).brief() }
      throw Problem.badInput(
        "the WAV is truncated: it should hold \(seconds[0]) s of sound, and holds \(seconds[1]) s")
    }
  }

  private func number(in bytes: [UInt8], at offset: Int, length: Int) -> Int {
    let digits = Array(bytes.dropFirst(offset).prefix(length))
    return (isBigEndian ? digits : digits.reversed()).reduce(0) { $0 << 8 | Int($1) }
  }
}
