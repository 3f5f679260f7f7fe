import PhaseloopBase

/// The video formats, and what ffmpeg must be told to get each right. The first for a suffix is its default.
package enum VideoCodec: String, CaseIterable, Sendable {
  case h264, vp9, prores, hap, gif

  /// Of H.264. ffmpeg lists them whether or not their hardware is there.
  static let hardwareEncoders: [String] = ["h264_videotoolbox", "h264_nvenc", "h264_qsv", "h264_v4l2m2m"]

  /// Its name for people, its files' suffix, and ffmpeg's encoders for it, the best first.
  var form: (title: String, suffix: String, encoders: [String]) {
    switch self {
    case .h264: ("H.264", "mp4", ["libx264", "libopenh264"] + Self.hardwareEncoders)
    case .vp9: ("VP9", "webm", ["libvpx-vp9"])
    case .prores: ("ProRes", "mov", ["prores_ks"])
    case .hap: ("HAP", "mov", ["hap"])
    case .gif: ("GIF", "gif", ["gif"])
    }
  }

  var suffix: String { form.suffix }

  /// The pixels must be converted to BT.709 as well as tagged: either alone shifts colours by up to 40.
  /// From version 7 on, ffmpeg takes the tags from the frames, so those are tagged too.
  private static let convert: String =
    "scale=out_color_matrix=bt709:out_range=tv,"
    + "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"
  private static let tags: String =
    "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv"

  /// With no `bitRate`, the quality is steady.
  func pictureArguments(for job: RenderJob, bitRate: Int?) throws -> [String] {
    let encoder = try Encoders.picture(for: self)
    let isTransparent = job.isTransparent
    // Only libx264 holds a quality. The others get a fifth of a bit for each pixel, which thin lines need.
    let generous = Int((Double(job.size.area) * job.rate.perSecond / 5).clamped(to: 5e5...2e8))
    let steady = ["libx264": "-crf 18", "libvpx-vp9": "-crf 24 -b:v 0"][encoder] ?? "-b:v \(generous)"
    let quality = (bitRate.map { "-b:v \($0)" } ?? steady) + (encoder == "libx264" ? " -preset veryfast" : "")
    let line: String =
      switch self {
      case .h264:
        "-vf \(Self.convert),format=yuv420p -c:v \(encoder) \(quality) \(Self.tags) -movflags +faststart"
      case .vp9:
        "-vf \(Self.convert),format=\(isTransparent ? "yuva420p" : "yuv420p") -c:v \(encoder) \(quality) -row-mt 1 -cpu-used 4 \(Self.tags)"
      case .prores:
        "-vf \(Self.convert),format=\(isTransparent ? "yuva444p10le" : "yuv444p10le") "
          + "-c:v prores_ks -profile:v 4444 -vendor apl0 \(Self.tags) -movflags +write_colr"
      case .hap: "-c:v hap -format \(isTransparent ? "hap_alpha" : "hap_q")"
      // An ordered dither stays put from frame to frame, so it neither crawls nor bloats the file.
      case .gif: "-lavfi [0:v][1:v]paletteuse=dither=bayer:bayer_scale=5:diff_mode=rectangle -loop 0"
      }
    return line.split(separator: " ").map(String.init) + ["-f", suffix]
  }

  /// AAC comes in whole packets, and players skip what lies before the start more surely than what lies after the end. So a loop's
  /// sound begins this many samples early, and ends with its last packet.
  func soundLead(for job: RenderJob) -> Int {
    self == .h264 && job.soundLoop != nil ? -job.sampleCount & 1023 : 0
  }

  func soundArguments(for job: RenderJob, bitRate: Int?) -> [String] {
    switch self {
    case .h264:
      ["-c:a", "aac", "-b:a", "\(bitRate ?? 256_000)"]
        + (job.soundLoop == nil
          ? [] : ["-af", "asetpts=PTS-\(soundLead(for: job))"] + Encoders.exactLengthArguments)
    case .vp9: ["-b:a", "\(bitRate ?? 192_000)"] + Self.opusArguments(for: job)
    case .prores, .hap, .gif: ["-c:a", "pcm_s16le"]
    }
  }

  /// Opus starts late, and a WebM lasts that much longer than its picture. So a loop has the shortest delay.
  private static func opusArguments(for job: RenderJob) -> [String] {
    guard Encoders.first(of: ["libopus"]) != nil else { return ["-c:a", "opus", "-strict", "experimental"] }
    return ["-c:a", "libopus"] + (job.isLoop ? ["-application", "lowdelay"] : [])
  }
}
