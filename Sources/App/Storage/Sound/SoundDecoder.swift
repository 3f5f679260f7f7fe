import PhaseloopBase
import PhaseloopPosix
import PhaseloopSamples

/// One run of ffmpeg that decodes a file's sound: the track that a player would choose, at the times that it would.
struct SoundDecoder {
  let samples: SampleFile
  /// What the file claims, if anything.
  let statedLength: Seconds?
  private let path: String
  private let process: Subprocess

  init(path: String) throws {
    let input = Self.arguments(toRead: path)
    let tracks = try reporting(at: path) { try Self.tracks(of: input) }
    let sound = tracks.filter { $0.contains("codec_type=audio") }
    let map = ["-map", "0:a:\(sound.firstIndex { $0.contains("disposition:default=1") } ?? 0)"]
    var arguments = ["-nostdin", "-v", "warning"] + input
    if tracks.contains(where: { $0.contains("codec_type=video") && $0.contains("disposition:attached_pic=0") }
    ) {
      // Time starts with the picture only if that is read too. Silence fills a late start and any gap.
      arguments += ["-map", "0:v:0", "-c", "copy", "-frames", "1", "-f", "null", "-"]
      arguments += ["-af", "aresample=async=1:first_pts=0:min_hard_comp=0.04"]
    }
    arguments += map + ["-map_metadata", "-1", "-c:a", "pcm_f32le", "-f", "wav", "pipe:1"]
    let (output, process) = try reporting(at: "\(path): is not a plain WAV") {
      try Subprocess.startReading("ffmpeg", arguments, outputName: path)
    }
    guard let samples = try SampleFile(output) else {
      try Self.finish(process, decoding: path, within: 2)
      throw Self.refusal(of: path, by: process)
    }
    self.samples = samples
    statedLength =
      sound.joined().lazy.compactMap { $0.hasPrefix("duration=") ? Double(decimal: $0.dropFirst(9)) : nil }
      .first
    self.path = path
    self.process = process
  }

  /// Only local files, whatever a playlist inside the file may name.
  static func arguments(toRead path: String) -> [String] {
    ["-protocol_whitelist", "file", "-i", "file:" + Path.absolute(path)]
  }

  /// Call it after the last sample. Returns ffmpeg's words if they speak of damage.
  func finish() throws -> String? {
    try Self.finish(process, decoding: path)
    let words = Set(process.lastWords.lowercased().split { !$0.isLetter })
    let isWhole = words.isDisjoint(with: [
      "error", "invalid", "partial", "truncated", "corrupt", "filesize", "prematurely",
    ])
    return isWhole ? nil : process.lastWords
  }

  /// An ffmpeg that was killed says nothing of the file.
  private static func finish(
    _ process: Subprocess, decoding path: String, within seconds: Seconds = .infinity
  ) throws {
    do {
      try process.finish(within: seconds)
    } catch let problem as Problem {
      throw process.wasStopped ? problem.at("\(path): cannot be decoded") : refusal(of: path, by: process)
    }
  }

  /// What ffprobe says of each track, as `key=value`. Where it is missing or refuses the file, ffmpeg has its say.
  private static func tracks(of input: [String]) throws -> [[Substring]] {
    let entries = "stream=codec_type,duration:stream_disposition=default,attached_pic"
    let arguments = ["-show_entries", entries, "-of", "compact"] + input
    guard let (output, process) = try? Subprocess.startReading("ffprobe", arguments, outputName: "ffprobe")
    else {
      return []
    }
    let rows = String(decoding: try output.read(upTo: 1 << 18), as: UTF8.self)
    do { try process.finish(within: 5) } catch { if process.wasStopped { throw error } }
    return rows.split(separator: "\n").filter { $0.hasPrefix("stream|") }.map { $0.split(separator: "|") }
  }

  private static func refusal(of path: String, by process: Subprocess) -> Problem {
    .badInput(
      "\(path): is not a sound file, has no sound in it, or is truncated; ffmpeg says:\n\(process.lastWords)")
  }
}
