import PhaseloopBase
import PhaseloopBuiltIn
import PhaseloopEngine
import PhaseloopLive
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopRaster
import PhaseloopStorage
import PhaseloopWindow
import Testing

/// No built-in scene has a bad place to be.
struct CornerTests {
  private static let axes: [String] = ["leftx", "lefty", "rightx", "righty"]

  /// The share of the pixels that differ plainly.
  private func change(from first: Picture, to second: Picture) -> Double {
    let changed = stride(from: 0, to: first.bytes.count, by: 4).count { (pixel: Int) in
      (pixel..<pixel + 3).contains { abs(Int(first.bytes[$0]) - Int(second.bytes[$0])) > 24 }
    }
    return Double(changed) / Double(first.width * first.height)
  }

  /// The share of the pixels that stand out from the background.
  private func figure(_ screen: Screen) -> Double { change(from: screen.background, to: screen.picture) }

  private func checkIsWorthKeeping(_ screen: Screen, _ place: String) {
    let bytes = screen.picture.bytes
    let white = stride(from: 0, to: bytes.count, by: 4).count { (pixel: Int) in
      bytes[pixel..<pixel + 3].allSatisfy { $0 > 235 }
    }
    #expect(figure(screen) > 0.008, "\(place) is blank")
    #expect(Double(white) < 0.05 * 480 * 270, "\(place) is burnt out")
  }

  @Test("every corner of the sticks is neither blank nor burnt out", arguments: BuiltIn.sceneNames)
  func cornersAtLength(name: String) throws {
    for corner in 0..<16 {
      let screen = try Screen(name)
      for (bit, axis) in Self.axes.enumerated() { screen.rig.axis(axis, corner >> bit & 1 == 0 ? -1 : 1) }
      screen.run(3.2)
      checkIsWorthKeeping(screen, "corner \(corner)")
    }
  }

  @Test(
    "a quarter second of any stick, either way, changes 3% of the picture or a fifteenth of the figure",
    arguments: BuiltIn.sceneNames)
  func pushesAtLength(name: String) throws {
    let idle = try Screen(name)
    idle.run(0.25)
    let plain = min(0.03, figure(idle) / 15)
    for axis in Self.axes {
      for way in [-1.0, 1] {
        let screen = try Screen(name)
        screen.rig.axis(axis, way)
        screen.run(0.25)
        #expect(change(from: idle.picture, to: screen.picture) > plain, "\(axis) \(way)")
      }
    }
  }

  @Test("each mutation changes a third of the figure, and is worth keeping", arguments: BuiltIn.sceneNames)
  func mutationsAtLength(name: String) throws {
    let screen = try Screen(name)
    let untouched = try Screen(name)
    for round in 0..<8 {
      untouched.rig.session.player = screen.rig.player
      screen.rig.tap("m")
      for each in [screen, untouched] { each.run(1.5) }
      let size = min(figure(screen), figure(untouched))
      #expect(change(from: untouched.picture, to: screen.picture) > size / 3, "mutation \(round)")
      checkIsWorthKeeping(screen, "mutation \(round)")
    }
  }
}

/// Live play as the window would show it, trails and all.
private final class Screen {
  private static let size: PixelSize = PixelSize(width: 480, height: 270)

  let rig: Rig
  private(set) var picture: Picture = Picture(bytes: [], width: 0, height: 0)
  private let painter: Rasterizer = Rasterizer(
    size: size, format: .rgba, smoke: Smoke(isCoarse: true), pool: WorkerPool(threadCount: 1))
  private var clock: TrailClock = TrailClock(pacing: .live)

  init(_ name: String) throws { rig = try Rig(name) }

  private var list: DrawList { drawList(rig.stage, width: Self.size.width, height: Self.size.height) }

  var background: Picture {
    var empty = list
    empty.items = []
    return Picture(empty)
  }

  /// At 20 frames a second, as a slow window would.
  func run(_ seconds: Seconds) {
    let hasTrails = list.light.trails > 0 || list.light.flow != nil
    for _ in 0..<Tick.count(in: seconds) / 6 {
      if hasTrails { painter.stamp(list, step: clock.step(to: Double(rig.player.ticks))) }
      rig.run(6 * Tick.duration)
    }
    let frame = FrameBuffer(size: Self.size)
    painter.draw(list, step: clock.step(to: Double(rig.player.ticks)), into: frame)
    picture = Picture(frame.pixels, size: Self.size)
  }
}
