import PhaseloopBase
import PhaseloopPainting
import PhaseloopTile

/// The first of the two passes in a frame with glow or trails. It draws the tiles that have light in them,
/// keeps them for the second pass, and feeds the glow. Dark tiles cost nothing.
final class LightPass {
  private struct State {
    var isLit: Bool
    var hasTrail: Bool
    var feedsGlow: Bool
    var hasBackdrop: Bool
  }

  let glow: Glow
  private let kernel: any TileKernel = chosenKernel.kernel
  private let states: Buffer<State>
  private let pixels: Buffer<Lanes>
  /// What lies under the light, for the tiles where that is more than the background.
  private let backdrops: Buffer<Lanes>
  private let trails: Buffer<Lanes>
  private var fade: UInt32?
  private var isStamp: Bool = false
  private var isGlowing: Bool = false

  init(grid: TileGrid, threadCount: Int) {
    glow = Glow(grid: grid, threadCount: threadCount)
    states = Buffer(count: grid.count)
    pixels = Buffer(count: grid.count * Tile.vectorCount, isDense: true)
    backdrops = Buffer(count: grid.count * Tile.vectorCount)
    trails = Buffer(count: grid.count * Tile.vectorCount * 2)
  }

  func begin(_ list: DrawList, step: TrailStep, isShown: Bool) {
    fade = list.light.trails > 0 ? step.fade(of: list.light) : nil
    isStamp = step.isStamp
    isGlowing = isShown && list.light.glow > 0
  }

  func forgetTrails() {
    for index in 0..<states.count where states[index].hasTrail {
      (trails.start + index * Tile.vectorCount * 2).update(repeating: .zero, count: Tile.vectorCount * 2)
      states[index].hasTrail = false
    }
  }

  /// The tile as the first pass left it, and as it is without its light; nil if it has none.
  func litTile(_ index: Int, over background: Swatch) -> (pixels: Swatch, base: Swatch)? {
    guard states[index].isLit else { return nil }
    let offset = index * Tile.vectorCount
    let base = states[index].hasBackdrop ? Swatch(tile: backdrops.start + offset) : background
    return (Swatch(tile: pixels.start + offset), base)
  }

  func draw(with painter: TilePainter, over background: Swatch) {
    let index = painter.index
    states[index].isLit = states[index].hasTrail || painter.hasItems(in: .lit)
    states[index].hasBackdrop = painter.smoke != nil || painter.hasItems(in: .backdrop)
    guard let base = litTile(index, over: background)?.base else {
      guard isGlowing, states[index].feedsGlow else { return }
      glow.clear(painter.tile)
      states[index].feedsGlow = false
      return
    }
    // It is drawn where it is kept.
    let own = painter.tile.pixels
    painter.tile.pixels = pixels.start + index * Tile.vectorCount
    defer { painter.tile.pixels = own }
    painter.lookahead = Lookahead(row: painter.tile.pixels + Tile.vectorCount, bytesPerRow: 4 * Tile.side)
    painter.drawBackdrop(over: background)
    if states[index].hasBackdrop {
      kernel.copy(
        Swatch(tile: painter.tile.pixels), to: TileWindow(tile: backdrops.start + index * Tile.vectorCount))
    }
    painter.draw(.lit ... .lit)
    if let fade {
      let trail = TileTrail(levels: trails.start + index * Tile.vectorCount * 2, fade: fade, isStamp: isStamp)
      let remains = kernel.addTrail(trail, to: painter.tile, over: base)
      if isStamp { states[index].hasTrail = remains }
    }
    guard isGlowing else { return }
    glow.collect(from: painter.tile, over: base)
    states[index].feedsGlow = true
  }
}
