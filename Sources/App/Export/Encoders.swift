import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

/// What the installed ffmpeg can encode with. Builds differ: some have no libx264, and many no HAP.
enum Encoders {
  private static let names: Set<Substring> = {
    let listing = try? Subprocess.output(of: "ffmpeg", ["-hide_banner", "-encoders"])
    let rows = (listing ?? "").split(separator: "\n").map { $0.split(separator: " ") }
    return Set(rows.compactMap { $0.dropFirst().first })
  }()

  /// The best that is there for the picture.
  static func picture(for codec: VideoCodec) throws -> String {
    if let name = first(of: codec.form.encoders) { return name }
    let others = VideoCodec.allCases.filter {
      $0 != codec && $0 != .gif && first(of: $0.form.encoders) != nil
    }
    let advice = (others.first { $0.suffix == codec.suffix } ?? others.first).map {
      $0.suffix == codec.suffix ? "--codec \($0.rawValue)" : "a .\($0.suffix) file"
    }
    throw Problem.failure(
      "this ffmpeg has no \(codec.form.title) encoder that works; use \(advice ?? "PNG frames") instead")
  }

  /// An MP4 states its length in milliseconds, unless it is told to count samples. Before version 5, ffmpeg cannot.
  static var exactLengthArguments: [String] {
    let help = try? Subprocess.output(of: "ffmpeg", ["-hide_banner", "-h", "muxer=mp4"])
    return help?.mentions("movie_timescale") == true ? ["-movie_timescale", "\(Audio.rate)"] : []
  }

  /// An ffmpeg that lists nothing is given the first, and says for itself what is wrong.
  static func first(of choices: [String]) -> String? {
    names.isEmpty ? choices.first : choices.first { names.contains($0[...]) && works($0) }
  }

  private static func works(_ name: String) -> Bool {
    guard VideoCodec.hardwareEncoders.contains(name) else { return true }
    let trial = ["-nostdin", "-f", "lavfi", "-i", "color", "-frames", "1", "-c:v", name, "-f", "null", "-"]
    return (try? Subprocess.output(of: "ffmpeg", trial)) != nil
  }
}
