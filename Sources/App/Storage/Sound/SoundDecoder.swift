import PhaseloopBase
import PhaseloopPosix
import PhaseloopSamples

/// One run of ffmpeg that decodes a file's sound: the track that a player would choose, at the times that it would.
final class SoundDecoder: SampleSource {
  /// How ffmpeg ends when it has decoded what it could, but not all.
  private static let damagedStatus: Int = 69
  /// A stated length may include this much of the encoder's own.
  private static let padding: Seconds = 0.2

  let statedLength: Seconds?
  private(set) var position: Int = 0
  private let samples: SampleFile
  private let ending: AACEnding?
  /// What is left of a sound with such an ending, once that is near.
  private var tail: ArraySlice<SIMD2<Float>>?
  /// The length that the file is sure of. One that ffmpeg has only guessed from a bit rate is not.
  private let promisedLength: Seconds?
  private let path: String
  private let process: Subprocess

  init(path: String) throws {
    // Only local files, whatever a playlist inside the file may name.
    let input = ["-protocol_whitelist", "file", "-i", "file:" + Path.absolute(path)]
    let tracks = try reporting(at: path) { try Self.tracks(of: input) }
    let sound = tracks.filter { $0.contains("codec_type=audio") }
    let chosen = sound.firstIndex { $0.contains("disposition:default=1") } ?? 0
    let track = sound.isEmpty ? [] : sound[chosen]
    var arguments = ["-nostdin", "-v", "warning", "-max_error_rate", "0"] + input
    let hasPicture = tracks.contains {
      $0.contains("codec_type=video") && $0.contains("disposition:attached_pic=0")
    }
    // Time starts with the picture only if that is read too. Silence fills a late start and any gap.
    if hasPicture { arguments += ["-map", "0:v:0", "-c", "copy", "-frames", "1", "-f", "null", "-"] }
    arguments += ["-af", "aresample=async=1:min_hard_comp=0.04" + (hasPicture ? ":first_pts=0" : "")]
    arguments += ["-map", "0:a:\(chosen)", "-map_metadata", "-1", "-c:a", "pcm_f32le", "-f", "wav", "pipe:1"]
    let (output, process) = try reporting(at: "\(path): is in a format that needs ffmpeg") {
      try Subprocess.startReading("ffmpeg", arguments, outputName: path)
    }
    guard let samples = try process.waiting(for: .answer, { try SampleFile(output) }) else {
      try Self.finish(process, decoding: path, within: 2)
      throw Self.refusal(of: path, by: process)
    }
    self.samples = samples
    func number(_ key: String) -> Double? {
      track.compactMap { $0.hasPrefix(key + "=") ? Double(time: $0.dropFirst(key.count + 1)) : nil }.first
    }
    statedLength = number("duration") ?? number("tag:DURATION").map { $0 - (number("start_time") ?? 0) }
    // A guess is made from the size, so it never claims more bytes than there are.
    let bytes = (statedLength ?? 0) * (number("bit_rate") ?? .infinity) / 8
    promisedLength = bytes > 1.01 * Double(FileStatus(path)?.size ?? 0) ? statedLength : nil
    let isAAC = !hasPicture && track.contains("codec_tag_string=mp4a")
    ending = statedLength.flatMap {
      isAAC ? AACEnding(of: input, track: chosen, length: $0, rate: samples.rate) : nil
    }
    self.path = path
    self.process = process
  }

  var rate: Int { samples.rate }

  func read(frames count: Int) -> [SIMD2<Float>] {
    func decode(_ count: Int) -> [SIMD2<Float>] {
      process.waiting(for: .answer) { samples.read(frames: count) }
    }
    if let ending, tail == nil, position + count > ending.earliest {
      let rest = decode(count + rate / 4)
      tail =
        rest.count < count + rate / 4
        ? rest.prefix(max(0, ending.end(ofDecoded: position + rest.count) - position)) : rest[...]
    }
    let frames = tail?.isEmpty == false ? Array(tail?.prefix(count) ?? []) : decode(count)
    tail = tail?.dropFirst(frames.count)
    position += frames.count
    return frames
  }

  /// Returns ffmpeg's words if some of the sound could not be decoded, or it ended early.
  func finish() throws -> String? {
    do { try Self.finish(process, decoding: path) } catch  where process.exitStatus == Self.damagedStatus {
      return process.lastWords
    }
    let length = Double(samples.position) / Double(samples.rate)
    guard let promisedLength, length < promisedLength - Self.padding else { return nil }
    return process.lastWords.isEmpty ? "  it ends before its header says" : process.lastWords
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
    let entries =
      "stream=codec_type,codec_tag_string,duration,start_time,bit_rate:stream_tags=DURATION:stream_disposition=default,attached_pic"
    let arguments = ["-show_entries", entries, "-of", "compact"] + input
    guard let (output, process) = try? Subprocess.startReading("ffprobe", arguments, outputName: "ffprobe")
    else {
      return []
    }
    let rows = String(
      decoding: try process.waiting(for: .answer) { try output.read(upTo: 1 << 18) }, as: UTF8.self)
    do { try process.finish(within: 5) } catch { if process.wasStopped { throw error } }
    return rows.split(separator: "\n").filter { $0.hasPrefix("stream|") }.map { $0.split(separator: "|") }
  }

  private static func refusal(of path: String, by process: Subprocess) -> Problem {
    .badInput(
      "\(path): is not a sound file, has no sound in it, or is truncated; ffmpeg says:\n\(process.lastWords)")
  }
}
