import PhaseloopBase
import PhaseloopTile

/// Where a frame lies on the grid of time that trails are stamped on.
package struct TrailStep: Equatable, Sendable {
  package static let stampsPerSecond: Double = 60
  /// A frame on the grid, one step after the last.
  package static let next: TrailStep = TrailStep(sinceLastStamp: 1, isStamp: true)

  /// In steps of the grid.
  package let sinceLastStamp: Double
  package let isStamp: Bool

  package init(sinceLastStamp: Double, isStamp: Bool) {
    self.sinceLastStamp = sinceLastStamp
    self.isStamp = isStamp
  }
}

/// The first of the two passes in a frame with glow or trails. It draws the tiles that have light in them,
/// keeps them for the second pass, and feeds the glow. Dark tiles cost nothing.
final class LightPass {
  private struct State {
    var isLit: Bool
    var hasTrail: Bool
    var feedsGlow: Bool
  }

  let glow: Glow
  private let kernel: any TileKernel
  private let states: Buffer<State>
  private let pixels: Buffer<Lanes>
  private let heat: Buffer<SIMD8<UInt8>>
  private let trails: Buffer<Lanes>
  private var fade: UInt32?
  private var isStamp: Bool = false
  private var isGlowing: Bool = false

  init(grid: TileGrid, kernel: any TileKernel, threadCount: Int) {
    self.kernel = kernel
    glow = Glow(grid: grid, kernel: kernel, threadCount: threadCount)
    states = Buffer(count: grid.count)
    pixels = Buffer(count: grid.count * Tile.vectorCount)
    heat = Buffer(count: grid.count * Tile.vectorCount)
    trails = Buffer(count: grid.count * Tile.vectorCount * 2)
  }

  func begin(_ list: DrawList, step: TrailStep, isShown: Bool) {
    // Rounding the fade up makes a trail reach exactly nothing in time.
    let perStamp: Double = (0xFF00 / (Double(list.trails) * TrailStep.stampsPerSecond)).rounded(.up)
    fade = list.trails > 0 ? UInt32(min(perStamp * step.sinceLastStamp, 0xFFFF)) : nil
    isStamp = step.isStamp
    isGlowing = isShown && list.glow > 0
  }

  func forgetTrails() {
    for index in 0..<states.count where states[index].hasTrail {
      (trails.start + index * Tile.vectorCount * 2).update(repeating: .zero, count: Tile.vectorCount * 2)
      states[index].hasTrail = false
    }
  }

  /// The tile as the first pass left it, or nil if it has no light.
  func litTile(_ index: Int) -> LitTile? {
    states[index].isLit
      ? LitTile(pixels: pixels.start + index * Tile.vectorCount, heat: heat.start + index * Tile.vectorCount)
      : nil
  }

  func draw(tile index: Int, with painter: TilePainter, over background: Swatch) {
    states[index].isLit = states[index].hasTrail || painter.hasItems(in: .lit)
    if let lit = litTile(index) {
      var base: Swatch = background
      painter.load(background)
      if painter.nextPlane == .backdrop {
        painter.draw(through: .backdrop)
        kernel.copy(Swatch(tile: painter.tile.pixels), to: TileWindow(tile: painter.spare))
        base = Swatch(tile: painter.spare)
      }
      painter.draw(through: .lit)
      let trail: TileTrail? = fade.map {
        TileTrail(levels: trails.start + index * Tile.vectorCount * 2, fade: $0, isStamp: isStamp)
      }
      let remains: Bool = kernel.gatherLight(in: painter.tile, over: base, trail: trail, into: lit)
      if isStamp { states[index].hasTrail = remains }
    }
    guard isGlowing else { return }
    if states[index].isLit {
      glow.collect(from: painter.tile)
    } else if states[index].feedsGlow {
      glow.clear(painter.tile)
    }
    states[index].feedsGlow = states[index].isLit
  }
}
