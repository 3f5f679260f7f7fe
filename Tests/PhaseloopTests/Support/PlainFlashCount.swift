import Foundation

/// WCAG 2.2's criterion 2.3.1, worked out for every pixel, with no margin and no regard for what flashes together. It shares
/// nothing with the program's counter.
struct PlainFlashCount {
  private struct Shade {
    let level: Double
    var u: Double = 0
    var v: Double = 0
  }

  private struct Pixel {
    var lowest: Shade?
    var highest: Shade?
    var wasRise: Bool?
    var times: [Double] = []

    mutating func add(_ shade: Shade, at time: Double, isApart: (_ low: Shade, _ high: Shade) -> Bool) {
      if shade.level < lowest?.level ?? 2 { lowest = shade }
      if shade.level > highest?.level ?? -1 { highest = shade }
      let rose = wasRise != true && isApart(lowest ?? shade, shade)
      guard rose || wasRise != false && isApart(shade, highest ?? shade) else { return }
      (lowest, highest, wasRise) = (shade, shade, rose)
      times.append(time)
    }

    func flashes(at time: Double) -> Bool { times.count >= 7 && time - times[times.count - 7] < 1 - 1e-6 }
  }

  private static let linear: [Double] = (0...255).map { (code: Int) in
    let share = Double(code) / 255
    return share <= 0.04045 ? share / 12.92 : pow((share + 0.055) / 1.055, 2.4)
  }

  /// The greatest share of a square that has flashed at one time. More than a quarter is too much.
  private(set) var worst: Double = 0
  private var brightness: [Pixel] = []
  private var redness: [Pixel] = []

  /// The pictures, all of one size, lie over a `ground` of this grey.
  init(_ pictures: [Picture], rate: Double, over ground: Int = 0) {
    for (frame, picture) in pictures.enumerated() { add(picture, at: Double(frame) / rate, over: ground) }
  }

  private mutating func add(_ picture: Picture, at time: Double, over ground: Int) {
    if brightness.isEmpty { brightness = Array(repeating: Pixel(), count: picture.width * picture.height) }
    if redness.isEmpty { redness = brightness }
    for index in brightness.indices {
      let alpha = Int(picture.bytes[4 * index + 3])
      func light(_ channel: Int) -> Double {
        Self.linear[(Int(picture.bytes[4 * index + channel]) * alpha + ground * (255 - alpha) + 127) / 255]
      }
      var (r, g, b) = (light(0), light(1), light(2))
      brightness[index].add(Shade(level: 0.2126 * r + 0.7152 * g + 0.0722 * b), at: time) {
        $1.level - $0.level >= 0.1 && $0.level < 0.8
      }
      if r + g + b == 0 { (r, g, b) = (1, 1, 1) }
      let (x, y) = (0.4124 * r + 0.3576 * g + 0.1805 * b, 0.2126 * r + 0.7152 * g + 0.0722 * b)
      let total = x + 15 * y + 3 * (0.0193 * r + 0.1192 * g + 0.9505 * b)
      redness[index].add(Shade(level: r / (r + g + b), u: 4 * x / total, v: 9 * y / total), at: time) {
        $1.level >= 0.8 && hypot($1.u - $0.u, $1.v - $0.v) > 0.2
      }
    }
    for pixels in [brightness, redness] {
      worst = max(worst, Self.greatestShare(of: pixels.map { $0.flashes(at: time) }, in: picture))
    }
  }

  private static func greatestShare(of marks: [Bool], in picture: Picture) -> Double {
    guard marks.contains(true) else { return 0 }
    let side = max(1, Int((Double(min(picture.width, picture.height)) * 416 / 1080).rounded()))
    let row = picture.width + 1
    var sums = [Int](repeating: 0, count: row * (picture.height + 1))
    var most = 0
    for y in 1...picture.height {
      for x in 1...picture.width {
        let at = y * row + x
        sums[at] =
          (marks[(y - 1) * picture.width + x - 1] ? 1 : 0) + sums[at - 1] + sums[at - row]
          - sums[at - row - 1]
        guard min(x, y) >= side else { continue }
        most = max(most, sums[at] - sums[at - side] - sums[at - side * row] + sums[at - side * row - side])
      }
    }
    return Double(most) / Double(side * side)
  }
}
