import PhaseloopBase

/// A size for a video to come in under, and what may be given up for it.
package struct SizeLimit: Sendable {
  /// How to encode one attempt.
  struct Plan: Equatable {
    var size: PixelSize
    var rate: FrameRate
    /// Bits a second; nil for the usual quality.
    var pictureRate: Int?
    var soundRate: Int?
    var colors: Int = 256
  }

  private static let smallestSide: Double = 64

  let bytes: Int
  /// What the user asked for by name is the last thing that a GIF gives up.
  private let keepsSize: Bool
  private let keepsRate: Bool

  package init(bytes: Int, keepsSize: Bool, keepsRate: Bool) {
    self.bytes = bytes
    self.keepsSize = keepsSize
    self.keepsRate = keepsRate
  }

  /// The `effort` to try first. A file's size is about in proportion to it.
  func firstEffort(for job: RenderJob, as codec: VideoCodec) -> Double {
    codec == .gif ? min(1, Double(bytes) / (0.12 * Double(job.size.area) * Double(job.frameCount))) : 0.93
  }

  /// Nil if no file can be as small as `effort` asks.
  func plan(effort: Double, for job: RenderJob, as codec: VideoCodec) -> Plan? {
    guard codec != .gif else { return gifPlan(effort: min(1, effort), for: job) }
    let bitRate = 8 * Double(bytes) / job.duration
    let soundRate = job.input.hasSound ? (bitRate / 6).clamped(to: 24_000...160_000) : 0
    let pictureRate = bitRate * effort - soundRate
    // Even a frame in which nothing changes takes some bytes.
    guard pictureRate > 8 * 8 * job.rate.perSecond + 1000 else { return nil }
    return Plan(
      size: job.size, rate: job.rate, pictureRate: Int(min(pictureRate, 4e8)), soundRate: Int(soundRate))
  }

  /// A GIF has no bit rate. It gives up frames, then colours, and then pixels.
  private func gifPlan(effort: Double, for job: RenderJob) -> Plan {
    let fewestColors = keepsSize ? 16.0 : 64
    func share(ofColors count: Double) -> Double { (log2(count) - 1) / 7 }
    let rates = keepsRate ? [] : [FrameRate(25)] + (keepsSize ? [FrameRate(20), FrameRate(25, per: 2)] : [])
    var left = effort
    var rate = job.rate
    for lower in rates where left < share(ofColors: 64) && lower.perSecond < rate.perSecond {
      left *= rate.perSecond / lower.perSecond
      rate = lower
    }
    let colors = exp2(left * 7 + 1).clamped(to: fewestColors...256)
    let leastZoom = min(1, Self.smallestSide / job.size.sides.min())
    let zoom = (left / share(ofColors: fewestColors)).squareRoot().clamped(to: leastZoom...1)
    return Plan(size: PixelSize(nearest: job.size.sides * zoom), rate: rate, colors: Int(colors.rounded()))
  }
}
