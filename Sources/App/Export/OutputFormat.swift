import PhaseloopBase
import PhaseloopPosix

/// What a render is written as.
package enum OutputFormat: Equatable, Sendable {
  case png
  case svg
  case raw
  case sequence(FramePattern)
  case video(VideoCodec)

  package init(path: String, codec: String?) throws {
    let suffix: String = Path.suffix(of: path)
    let codecs: [VideoCodec] = VideoCodec.allCases.filter { $0.suffix == suffix }
    if !codecs.isEmpty {
      guard let chosen = codecs.first(where: { codec?.matches($0.rawValue) ?? true }) else {
        throw Problem.badInput(
          "--codec \(quoted(codec ?? "")): a .\(suffix) file takes \(codecs.map(\.rawValue).joined(separator: " or "))"
        )
      }
      self = .video(chosen)
      return
    }
    switch suffix {
    case "png": self = FramePattern(path).map(OutputFormat.sequence) ?? .png
    case "svg": self = .svg
    case _ where path == "-": self = .raw
    default:
      throw Problem.badInput(
        "\(path): the name must end in .png, .svg, .mp4, .webm, .gif or .mov, or be - for raw frames")
    }
    guard codec == nil else { throw Problem.badInput("--codec is for video files, and \(path) is not one") }
  }

  package var isStill: Bool { self == .png || self == .svg }

  package func check(size: PixelSize, isTransparent: Bool) throws {
    guard case .video(let codec) = self else { return }
    if isTransparent && (codec == .h264 || codec == .gif) {
      throw Problem.badInput(
        "--transparent: \(codec.suffix.uppercased()) has no alpha channel; use .webm, .mov, .png, .svg or -")
    }
    let multiple: Int = codec == .h264 ? 2 : codec == .hap ? 4 : 1
    guard size.width % multiple == 0, size.height % multiple == 0 else {
      let near = PixelSize(
        width: size.width + -size.width & (multiple - 1), height: size.height + -size.height & (multiple - 1))
      throw Problem.badInput(
        "--size \(size): \(codec.rawValue) needs a width and height that are \(multiple == 2 ? "even" : "multiples of 4"), such as \(near)"
      )
    }
  }
}
