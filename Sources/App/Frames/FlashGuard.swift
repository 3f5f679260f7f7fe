import PhaseloopBase
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopRaster

/// Keeps mashed hits under the flash limit. It draws each picture of a jam small, before that is shown. If the picture is
/// about to flash too much, a veil takes away its contrast until the danger has passed.
struct FlashGuard {
  /// The least at which a spot of the flash check has its true shape.
  private static let height: Double = 300
  /// Under it, black and white are less than a tenth of full luminance apart, and no red is saturated.
  private static let veil: Color = Color(hex: 0x2B2B2B, alpha: 0.76)
  /// In sixtieths of a second: how long the veil stays after the last danger, and how long it then takes to lift.
  private static let stay: Int = 20
  private static let lift: Int = 24

  private var small: DrawList
  private let rasterizer: Rasterizer
  private let picture: FrameBuffer
  private var counter: FlashCounter = .wary(rate: TrailStep.stampsPerSecond)
  private var lastStep: Int?
  private var lastMashed: Int?
  private var calmSteps: Int = stay + lift

  init(for size: PixelSize, pool: WorkerPool) {
    let zoom = min(1, Self.height / Double(min(size.width, size.height)))
    small = DrawList(
      size: PixelSize(
        width: Int(Double(size.width) * zoom + 0.5), height: Int(Double(size.height) * zoom + 0.5)))
    rasterizer = Rasterizer(size: small.size, format: .rgba, smoke: Smoke(isCoarse: true), pool: pool)
    picture = FrameBuffer(size: small.size)
  }

  var isVeiling: Bool { calmSteps < Self.stay + Self.lift }

  /// `position` counts ticks.
  mutating func check(_ list: inout DrawList, at position: Double) {
    let step = Int((position * TrailStep.stampsPerSecond / Double(Tick.rate) + 1e-6).rounded(.down))
    if case let steps = min(60, step - (lastStep ?? step - 1)), steps > 0 {
      lastStep = step
      small.copy(list, resizedTo: small.size) { _ in true }
      rasterizer.draw(small, step: TrailStep(after: steps), into: picture)
      if list.jam == .mashed { lastMashed = step }
      // A hand or one hit makes a brief stir that would often look like the start of a flash.
      let isInDanger = counter.isFlashing(picture, after: steps) && lastMashed.map { step - $0 < 60 } == true
      calmSteps = isInDanger ? 0 : calmSteps + steps
    }
    list.veil(
      by: Float(1 - ease(Double(calmSteps - Self.stay) / Double(Self.lift))), with: Self.veil,
      underOverlay: true)
  }
}
