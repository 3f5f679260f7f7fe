import PhaseloopBase
import PhaseloopPosix
import PhaseloopSamples

/// One run of ffmpeg that decodes a file's sound: the track that a player would choose, at the times that it would.
struct SoundDecoder {
  let samples: SampleFile
  private let path: String
  private let process: Subprocess

  init(path: String) throws {
    // Only local files, whatever a playlist inside the file may name.
    let input = ["-protocol_whitelist", "file", "-i", "file:" + Path.absolute(path)]
    let tracks = Self.tracks(of: input)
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
      try? process.finish(within: 2)
      throw Self.refusal(of: path, by: process)
    }
    self.samples = samples
    self.path = path
    self.process = process
  }

  /// Call it after the last sample. Returns ffmpeg's words if they speak of damage.
  func finish() throws -> String? {
    do { try process.finish() } catch is Problem { throw Self.refusal(of: path, by: process) }
    let words = Set(process.lastWords.lowercased().split { !$0.isLetter })
    let isWhole = words.isDisjoint(with: [
      "error", "invalid", "partial", "truncated", "corrupt", "filesize", "prematurely",
    ])
    return isWhole ? nil : process.lastWords
  }

  /// What ffprobe says of each track, as `key=value`.
  private static func tracks(of input: [String]) -> [[Substring]] {
    let entries = "stream=codec_type:stream_disposition=default,attached_pic"
    let rows = try? Subprocess.output(of: "ffprobe", ["-show_entries", entries, "-of", "compact"] + input)
    return (rows ?? "").split(separator: "\n").filter { $0.hasPrefix("stream|") }.map {
      $0.split(separator: "|")
    }
  }

  private static func refusal(of path: String, by process: Subprocess) -> Problem {
    .badInput(
      "\(path): is not a sound file, has no sound in it, or is truncated; ffmpeg says:\n\(process.lastWords)")
  }
}
