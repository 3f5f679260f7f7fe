import PhaseloopBase
import PhaseloopPosix

/// Where the music ends in an MP4's AAC. The encoder fills the last frame with silence, which ffmpeg leaves in.
struct AACEnding {
  private static let frameLength: Int = 1024

  /// In samples, as far as the file's edit list or iTunes' tag says.
  private let stated: Int
  /// An edit list may count only in milliseconds.
  private let doubt: Int
  /// What the table of frames gives, with the silence before the start.
  private let stored: Int?

  init?(of input: [String], track: Int, length: Seconds, rate: Int) {
    let arguments = [
      "-ignore_editlist", "1", "-select_streams", "a:\(track)", "-show_entries",
      "stream=duration:format_tags=iTunSMPB", "-of", "default=nw=1",
    ]
    func samples(_ time: Seconds) -> Int? {
      (0..<1e9).contains(time) ? Int((time * Double(rate)).rounded()) : nil
    }
    guard let listed = samples(length), let answer = try? Subprocess.output(of: "ffprobe", arguments + input)
    else { return nil }
    func words(after key: String) -> [Substring] {
      answer.split(separator: "\n").first { $0.hasPrefix(key) }?.dropFirst(key.count).split(separator: " ")
        ?? []
    }
    let tagged = words(after: "TAG:iTunSMPB=").dropFirst(3).first.flatMap { UInt32($0, radix: 16) } ?? 0
    stated = tagged > 0 ? Int(tagged) : listed
    doubt = tagged > 0 ? 0 : rate / 500
    stored = words(after: "duration=").first.flatMap { Double($0) }.flatMap(samples)
  }

  var earliest: Int { stated - doubt }

  /// `count` samples have come, in whole frames but for the silence before the start.
  func end(ofDecoded count: Int) -> Int {
    let padding = stored.map { (Self.frameLength - $0 % Self.frameLength) % Self.frameLength } ?? 0
    return [count - padding, count].first { abs($0 - stated) <= doubt } ?? stated
  }
}
