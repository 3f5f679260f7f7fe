import PhaseloopBase
import PhaseloopGL
import PhaseloopPainting

/// What `FlashFilter` does, for a picture that stays on a GPU. The share is chosen there and used there, so nothing waits,
/// and nothing is a frame late.
package final class GPUFlashFilter {
  /// The textures of one picture's passes. Two of these take turns, since each picture carries on from the last.
  private struct Sheet {
    /// Mixed by each of the three retreats, and as it is drawn.
    static let versions: Int = 4

    let grid: SpotGrid
    let colors, spots, blocks, marks, rows, columns, choice, held: Texture

    init(size: PixelSize, tracks: Int, on gpu: GPU) {
      func words(_ width: Int, _ height: Int) -> Texture {
        gpu.texture(PixelSize(width: width, height: height), .words)
      }
      func table(for sides: PixelSize) -> Texture {
        words(2048, (4 * Self.versions * tracks * sides.area + 2047) / 2048)
      }
      grid = SpotGrid(for: size)
      let (width, height) = (grid.cells.width, grid.cells.height)
      colors = gpu.texture(PixelSize(width: width, height: Self.versions * height), .plain)
      (spots, blocks) = (table(for: grid.cells), table(for: grid.blocks))
      (marks, rows) = (words(width, height), words(width - grid.square + 1, height))
      (columns, choice) = (words(width - grid.square + 1, 1), words(1, 1))
      held = gpu.texture(size)
    }
  }

  let gpu: GPU
  private let isTransparent: Bool
  private let spots, follow, blocks, judge, across, down, choose, expose: Program
  private var last: (sheet: Sheet, time: Seconds)?
  private var spare: Sheet?

  package init(isTransparent: Bool, on gpu: GPU) throws {
    typealias Files = PackageResources
    (self.gpu, self.isTransparent) = (gpu, isTransparent)
    func program(_ main: [UInt8]) throws -> Program {
      try gpu.context.program(Array(FlashRule.glsl.utf8), Files.exposure_glsl, Files.swings_glsl, main)
    }
    spots = try program(Files.spots_frag)
    follow = try program(Files.follow_frag)
    blocks = try program(Files.blocks_frag)
    judge = try program(Files.judge_frag)
    across = try program(Files.across_frag)
    down = try program(Files.down_frag)
    choose = try program(Files.choose_frag)
    expose = try program(Files.expose_frag)
  }

  private var tracks: Int { isTransparent ? 4 : 2 }

  /// Returns the picture to show.
  func calm(_ drawn: Texture, at time: Seconds) -> Texture {
    let next =
      spare.flatMap { $0.held.size == drawn.size ? $0 : nil }
      ?? Sheet(size: drawn.size, tracks: tracks, on: gpu)
    // The first picture reads nothing of the last. With no textures there, a driver may compile each shader once more.
    let (grid, old) = (next.grid, last?.sheet ?? Sheet(size: drawn.size, tracks: tracks, on: gpu))
    func run(_ program: Program, into target: Texture, reading inputs: KeyValuePairs<String, Texture>) {
      gpu.fill(target, with: program, reads: inputs.count) {
        for (name, texture) in inputs { $0.set(name, texture) }
        $0.set("cells", grid.cells)
        $0.set("blockSides", grid.blocks)
        $0.set("oldCells", old.grid.cells)
        $0.set("oldBlockSides", old.grid.blocks)
        $0.set("side", grid.square)
        $0.set("mostFlashing", grid.mostFlashing)
        $0.set("isTransparent", isTransparent)
        $0.set("isFirst", last == nil)
        $0.set("now", Int(FlashRule.moment(at: time)))
        $0.set("passed", Float(max(0, time - (last?.time ?? time))))
      }
    }
    run(spots, into: next.colors, reading: ["drawn": drawn, "held": old.held, "choice": old.choice])
    run(
      follow, into: next.spots, reading: ["colors": next.colors, "oldSpots": old.spots, "choice": old.choice])
    run(
      blocks, into: next.blocks,
      reading: ["spots": next.spots, "oldBlocks": old.blocks, "choice": old.choice])
    run(judge, into: next.marks, reading: ["spots": next.spots, "blocks": next.blocks])
    run(across, into: next.rows, reading: ["counts": next.marks])
    run(down, into: next.columns, reading: ["counts": next.rows])
    run(choose, into: next.choice, reading: ["counts": next.columns, "choice": old.choice])
    run(expose, into: next.held, reading: ["drawn": drawn, "held": old.held, "choice": next.choice])
    (spare, last) = (old, (next, time))
    return next.held
  }

  func forget() { last = nil }

  /// The last picture that was shown, in RGBA. This waits for the GPU.
  package func fetch() -> FrameBuffer? {
    guard let held = last?.sheet.held else { return nil }
    let frame = FrameBuffer(size: held.size)
    gpu.fetch(held, alpha: isTransparent ? .straight : .asItIs, frame.load)
    return frame
  }

  /// Tells the processor's filter what has been shown. Throws if the GPU has lost that.
  package func handOver(to filter: FlashFilter) throws {
    guard let (sheet, time) = last, let frame = fetch() else { return }
    let choice = try sheet.choice.words(as: UInt32.self)
    let (spots, blocks) = try (sheet.spots.words(as: Swings.self), sheet.blocks.words(as: Swings.self))
    func pasts(of version: Int) -> [FlashCounter.Past] {
      (version * tracks..<(version + 1) * tracks).map { (track: Int) in
        func own(_ table: [Swings], _ count: Int) -> [Swings] {
          Array(table.dropFirst(track * count).prefix(count))
        }
        return (own(spots, sheet.grid.count), own(blocks, sheet.grid.blocks.area))
      }
    }
    filter.carryOn(
      from: ShownPicture(frame, isTransparent: isTransparent),
      (
        pasts(of: Int(choice[3] % 3)), pasts(of: Sheet.versions - 1), Seconds(Float(bitPattern: choice[1])),
        time
      ))
  }
}

extension FlashRule {
  fileprivate static var glsl: String {
    func vector(_ threshold: Threshold) -> String {
      "vec4(\(threshold.contrast), \(threshold.ceiling), \(threshold.redness), \(threshold.distance))"
    }
    return """
      const vec4 LIMIT = \(vector(limit)), MARGIN = \(vector(margin));
      const int SECOND = \(second), SHORT_SECOND = \(shortSecond), FINEST_STRIPES = \(finestStripes), COMPANY = \(company);
      const float DARKEST = \(Double(darkest)), BLOCK_SWING = \(blockSwing);
      const vec3 RETREATS = vec3(\(retreats.x), \(retreats.y), \(retreats.z));
      const vec2 EXPOSURES = vec2(\(exposures.lowerBound), \(exposures.upperBound));
      const float GROWTH = \(growth), STAY = \(stay), RELEASE = \(release), BRIEFEST = \(briefest);

      """
  }
}
