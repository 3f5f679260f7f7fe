/// The video formats, and what ffmpeg must be told to get each right. The first for a suffix is its default.
package enum VideoCodec: String, CaseIterable, Sendable {
  case h264, vp9, prores, hap, gif

  var suffix: String {
    switch self {
    case .h264: "mp4"
    case .vp9: "webm"
    case .prores, .hap: "mov"
    case .gif: "gif"
    }
  }

  /// The pixels must be converted to BT.709 as well as tagged: either alone shifts colours by up to 40.
  /// From version 7 on, ffmpeg takes the tags from the frames, so those are tagged too.
  private static let convert: String =
    "scale=out_color_matrix=bt709:out_range=tv,"
    + "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"
  private static let tags: String =
    "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv"

  func pictureArguments(isTransparent: Bool) -> [String] {
    let line: String =
      switch self {
      case .h264:
        "-vf \(Self.convert),format=yuv420p -c:v libx264 -crf 18 -preset veryfast \(Self.tags) -movflags +faststart"
      case .vp9:
        "-vf \(Self.convert),format=\(isTransparent ? "yuva420p" : "yuv420p") -c:v libvpx-vp9 -crf 24 -b:v 0 -row-mt 1 -cpu-used 4 \(Self.tags)"
      case .prores:
        "-vf \(Self.convert),format=\(isTransparent ? "yuva444p10le" : "yuv444p10le") "
          + "-c:v prores_ks -profile:v 4444 -vendor apl0 \(Self.tags) -movflags +write_colr"
      case .hap: "-c:v hap -format \(isTransparent ? "hap_alpha" : "hap_q")"
      // An ordered dither stays put from frame to frame, so it neither crawls nor bloats the file.
      case .gif: "-lavfi [0:v][1:v]paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle -loop 0"
      }
    return line.split(separator: " ").map(String.init) + ["-f", suffix]
  }

  /// Nil for a format with no sound.
  var soundArguments: [String]? {
    switch self {
    case .h264: ["-c:a", "aac", "-b:a", "256k"]
    case .vp9: ["-c:a", "libopus", "-b:a", "192k"]
    case .prores, .hap: ["-c:a", "pcm_s16le"]
    case .gif: nil
    }
  }
}
