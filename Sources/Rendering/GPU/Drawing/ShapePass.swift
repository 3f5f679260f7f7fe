import PhaseloopBase
import PhaseloopGL
import PhaseloopStrips

/// Draws a list's strokes, dots, fills and images, one plane at a time.
final class ShapePass {
  let size: PixelSize
  private let gpu: GPU
  private let strips: Strips
  private let table: WordTable
  private var overflowsTable: Bool = false
  private var images: [Bitmap: Texture] = [:]
  /// A copy of the target, for the overlay blend.
  private var under: Texture?

  init(size: PixelSize, isTransparent: Bool, budget: WorkBudget, on gpu: GPU) {
    self.size = size
    self.gpu = gpu
    strips = Strips(size: size, isTransparent: isTransparent, budget: budget)
    table = WordTable(in: gpu.context)
  }

  var isThinned: Bool { strips.isThinned || overflowsTable }
  var hasFaintOverlay: Bool { strips.hasFaintOverlay }

  func has(_ plane: Plane) -> Bool { strips.batches.contains { $0.plane == plane && !$0.strips.isEmpty } }

  /// A picture between two frames has no overlay, so it `keepsImages` for the next.
  func load(_ list: DrawList, keepsImages: Bool = false) {
    gpu.prepare { strips.load(list) }
    overflowsTable = !table.load(strips.words)
    gpu.context.load.fragments += Double(strips.work.fragments)
    gpu.context.load.reads += Double(strips.work.reads)
    var used = keepsImages ? images : [:]
    for bitmap in strips.batches.lazy.compactMap(\.image) where used[bitmap] == nil {
      used[bitmap] = images[bitmap] ?? Texture(bitmap, in: gpu.context)
    }
    images = used
  }

  func draw(_ plane: Plane, on target: Texture) {
    guard !overflowsTable, has(plane) else { return }
    gpu.context.aim(at: target)
    gpu.shape.use()
    gpu.shape.set("size", size)
    gpu.shape.set("words", table.texture)
    gpu.shape.set("firstStrip", strips.firstStrip)
    for batch in strips.batches where batch.plane == plane && !batch.strips.isEmpty {
      if batch.blend == .overlay {
        if under?.format != target.format { under = gpu.texture(size, target.format) }
        under?.copyFromTarget(batch.box)
      }
      gpu.shape.set("under", under)
      gpu.shape.set("image", batch.image.flatMap { images[$0] })
      let mixing: GLContext.Mixing =
        switch batch.blend {
        case .normal, .add: .over
        case .screen: .screen
        case .multiply: .darken
        case .overlay: .replace
        }
      gpu.context.draw(batch.strips, mixing: mixing)
    }
  }
}
