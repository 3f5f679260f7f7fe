/// What changes from point to point of the pen's path. Each list is empty, or has a value for every point.
struct Profile {
  /// How far along its curve each point lies, where they are not evenly spread.
  var progress: [Double] = []
  var zs: [Double] = []
  /// In front of the frame once it is turned, in halves of the frame's shorter side.
  var depths: [Double] = []
  var nears: [Double] = []
  /// These two multiply the ink's.
  var widths: [Double] = []
  var alphas: [Double] = []
  var shifts: [Double] = []
  var isDotted: Bool = false
  /// The greatest of the widths, and of the alphas.
  private(set) var widest: Double = 1
  private(set) var strongest: Double = 1
  private(set) var isTapered: Bool = false

  /// Whether its points have been measured.
  var isOn: Bool { !depths.isEmpty }

  @inline(__always) func z(at index: Int) -> Double? { zs.isEmpty ? nil : zs[index] }

  mutating func spreadProgress(over count: Int) {
    guard progress.count != count else { return }
    progress.refill(count: count) { Double($0) / Double(max(1, count - 1)) }
  }

  mutating func noteExtremes() {
    widest = widths.reduce(0, max)
    strongest = alphas.isEmpty ? 1 : alphas.reduce(0, max)
    isTapered = widths.contains { [widest] in $0 < 0.999 * widest }
  }

  mutating func clear() {
    progress.removeAll(keepingCapacity: true)
    guard isOn || isDotted else { return }
    zs.removeAll(keepingCapacity: true)
    depths.removeAll(keepingCapacity: true)
    alphas.removeAll(keepingCapacity: true)
    shifts.removeAll(keepingCapacity: true)
    (widest, strongest, isTapered, isDotted) = (1, 1, false, false)
  }
}

extension Array where Element: BitwiseCopyable {
  /// Replaces the elements, in the memory that they have.
  @inline(__always) mutating func refill(count: Int, with element: (Int) -> Element) {
    removeAll(keepingCapacity: true)
    guard count > 0 else { return }
    append(contentsOf: repeatElement(element(0), count: count))
    withUnsafeMutableBufferPointer { (elements: inout UnsafeMutableBufferPointer<Element>) in
      for index in elements.indices { elements[index] = element(index) }
    }
  }
}
