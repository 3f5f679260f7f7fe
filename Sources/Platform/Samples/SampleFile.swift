import PhaseloopBase
import PhaseloopCSndFile
import PhaseloopPosix

/// Uncompressed sound, FLAC, Vorbis or Opus, from a file or a pipe, through libsndfile.
package final class SampleFile: SampleSource {
  /// How the files that are read here begin.
  private static let signatures: [String] = [
    "RIFF", "RIFX", "RF64", "riff", "FORM", "caff", ".snd", "fLaC", "OggS",
  ]
  private static let sampleLengths: [Int: Int] = [
    SF_FORMAT_PCM_S8: 1, SF_FORMAT_PCM_U8: 1, SF_FORMAT_ULAW: 1, SF_FORMAT_ALAW: 1, SF_FORMAT_PCM_16: 2,
    SF_FORMAT_PCM_24: 3, SF_FORMAT_PCM_32: 4, SF_FORMAT_FLOAT: 4, SF_FORMAT_DOUBLE: 8, SF_FORMAT_VORBIS: 0,
    SF_FORMAT_OPUS: 0,
  ]

  package let rate: Int
  /// Each channel's share in the left and the right.
  private let weights: [SIMD2<Float>]
  private let isCompressed: Bool
  /// What the header claims, as far as the file bears it out.
  package private(set) var frameCount: Int
  package private(set) var position: Int = 0
  /// Why reading ended, if it ended before its time.
  private var damage: String?
  private let file: File
  private var handle: OpaquePointer

  /// Nil for a format that is better left to ffmpeg.
  package init?(_ file: File) throws {
    let isPipe = file.size == nil
    let signature = isPipe ? "RIFF" : String(decoding: try file.read(upTo: 4, at: 0), as: UTF8.self)
    var info = SF_INFO()
    guard Self.signatures.contains(signature), try signature != "OggS" || Self.isOneStream(file),
      let handle = Self.open(file, &info)
    else {
      // ffmpeg would take its bytes in the wrong order.
      guard signature == "RIFX" else { return nil }
      throw Problem.badInput(
        "\(file.name): this kind of big-endian WAV cannot be read; save it as an ordinary one")
    }
    let isWAV = signature.hasPrefix("R")
    // Only of a WAV does libsndfile know every layout of channels.
    guard let sampleLength = Self.sampleLengths[Int(info.format) & SF_FORMAT_SUBMASK],
      isWAV && sampleLength > 0 || !isWAV && info.channels <= 2
    else {
      sf_close(handle)
      return nil
    }
    self.file = file
    self.handle = handle
    rate = Int(info.samplerate)
    frameCount = Int(info.frames)
    isCompressed = ["fLaC", "OggS"].contains(signature)
    var map = Array(repeating: Int32(0), count: Int(info.channels))
    let hasMap = sf_command(handle, Int32(SFC_GET_CHANNEL_MAP_INFO), &map, 4 * info.channels) != 0
    let speakers =
      hasMap && map.count > 1 ? map.map(Loudspeaker.at) : Loudspeaker.usual(forChannels: map.count)
    weights = speakers.weights
    let frameLength = sampleLength * map.count
    if signature == "FORM", let sound = chunk("SSND"), (sound.length - 8) / frameLength > frameCount {
      damage = "it ends before its header says"
    }
    guard isWAV else { return }
    let dataStart = Int(lseek(file.descriptor, 0, SEEK_CUR))
    if !isPipe {
      let header = WAVHeader(
        format: chunk("fmt ")?.start ?? [], isBigEndian: signature == "RIFX",
        dataLength: chunk("data")?.length ?? 0, longLengths: try file.read(upTo: 24, at: 12))
      try reporting(at: file.name) { try header.check(frameCount: frameCount, frameLength: frameLength) }
    }
    guard isPipe || frameCount == 0 && chunk("data")?.length == 0 else { return }
    try readToEnd(from: isPipe ? nil : dataStart, info: info, isBigEndian: signature == "RIFX")
  }

  deinit { sf_close(handle) }

  package var statedLength: Seconds? { frameCount < 1 << 40 ? Double(frameCount) / Double(rate) : nil }

  package func finish() -> String? { damage.map { "  " + $0 } }

  package func read(frames count: Int) -> [SIMD2<Float>] {
    var values = Array(repeating: Float(0), count: count * weights.count)
    let got = max(0, Int(sf_readf_float(handle, &values, sf_count_t(count))))
    position += got
    // What follows the last sample, such as a tag, is no damage.
    if sf_error(handle) != 0, position < frameCount {
      damage = String(cString: sf_strerror(handle))
    } else if got < count, isCompressed, position < frameCount, statedLength != nil, damage == nil {
      damage = "it ends before its header says"
    }
    return stride(from: 0, to: got * weights.count, by: weights.count).map { (start: Int) in
      weights.indices.reduce(.zero) { (sum: SIMD2<Float>, channel: Int) in
        let value = values[start + channel]
        return value.isNaN ? sum : sum + weights[channel] * value.clamped(to: -8...8)
      }
    }
  }

  package func seek(to frame: Int) -> Bool {
    guard file.size != nil, !isCompressed else { return false }
    position = min(frame, frameCount)
    sf_seek(handle, sf_count_t(position), SEEK_SET)
    return true
  }

  /// Of an Ogg that was chained from several, as a radio's recording is, libsndfile reads only the first. Each page says
  /// whether it begins one.
  private static func isOneStream(_ file: File) throws -> Bool {
    var offset = 0
    while case let page = try file.read(upTo: 27 + 255, at: offset), page.count > 27,
      page.starts(with: "OggS".utf8)
    {
      if offset > 0, page[5] & 2 != 0 { return false }
      offset += page[27...].prefix(Int(page[26])).reduce(27) { $0 + 1 + Int($1) }
    }
    // Past damage, another may begin unseen. A short tag may end the file.
    return offset + 512 > file.size ?? 0
  }

  /// libsndfile closes a descriptor that it fails on, so it gets one of its own.
  private static func open(_ file: File, _ info: inout SF_INFO) -> OpaquePointer? {
    sf_open_fd(fcntl(file.descriptor, F_DUPFD_CLOEXEC, 0), Int32(SFM_READ), &info, 1)
  }

  /// A WAV that was written to a pipe cannot know its length, so what follows its header is read as bare samples.
  private func readToEnd(from start: Int?, info: SF_INFO, isBigEndian: Bool) throws {
    var bare = SF_INFO()
    bare.samplerate = info.samplerate
    bare.channels = info.channels
    let encoding = Int(info.format) & SF_FORMAT_SUBMASK
    bare.format = Int32(SF_FORMAT_RAW | encoding | (isBigEndian ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE))
    file.seek(to: 0)
    guard let reopened = Self.open(file, &bare) else {
      throw Problem.badInput("\(file.name): holds no sound")
    }
    sf_close(handle)
    handle = reopened
    guard let start, let size = file.size else { return }
    var offset = sf_count_t(start)
    sf_command(handle, Int32(SFC_SET_RAW_START_OFFSET), &offset, Int32(MemoryLayout<sf_count_t>.size))
    sf_seek(handle, 0, SEEK_SET)
    frameCount = (size - start) / (weights.count * (Self.sampleLengths[encoding] ?? 1))
  }

  /// The length that a chunk claims, and its first bytes.
  private func chunk(_ name: String) -> (length: Int, start: [UInt8])? {
    var info = SF_CHUNK_INFO()
    withUnsafeMutableBytes(of: &info.id) { $0.copyBytes(from: name.utf8) }
    info.id_size = 4
    guard let found = sf_get_chunk_iterator(handle, &info), sf_get_chunk_size(found, &info) == 0 else {
      return nil
    }
    let length = Int(info.datalen)
    var start = Array(repeating: UInt8(0), count: min(length, 16))
    start.withUnsafeMutableBytes { (bytes: UnsafeMutableRawBufferPointer) in
      info.data = bytes.baseAddress
      info.datalen = UInt32(bytes.count)
      if !bytes.isEmpty { sf_get_chunk_data(found, &info) }
    }
    return (length, start)
  }
}
