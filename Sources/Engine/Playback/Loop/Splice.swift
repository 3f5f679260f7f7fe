import PhaseloopBase

/// The sound on both sides of a loop's join: how the loop begins, and what rings on past its end.
struct Splice {
  /// In samples: how long the end rings on, and how soon the start is all there, so that its first stroke keeps its edge.
  private static let ring: Int = 2880
  private static let entry: Int = 384
  /// With no beat to hide the join, both take this long.
  static let slowBlend: Int = 72_000
  /// How far the end may move to line up two strokes, and two waves.
  private static let strokeReach: Int = 720
  private static let waveReach: Int = 192
  /// What is compared of the strokes.
  private static let strokeLength: Int = 7200
  /// How much to read before the end, and after both the start and the end.
  static let margin: Int = 3360
  static let reach: Int = slowBlend + strokeReach + waveReach

  private let head: [SIMD2<Float>]
  /// It begins `margin` before the end.
  private var tail: [SIMD2<Float>]
  private let length: Int
  /// How much of the tail past the end has sound.
  private let sounding: Int
  /// How far past the end the sound goes on, if it stops there. The rest of the tail is then made up.
  private var stop: Int?

  /// For a loop of about `length` samples.
  init(head: [Sample], tail: [Sample], length: Int) {
    self.head = head.map(SIMD2<Float>.init)
    self.tail = tail.map(SIMD2<Float>.init)
    self.length = length
    let end = (tail.lastIndex { $0 != .zero } ?? 0) + 1
    sounding = end - Self.margin
    guard (-Audio.blockLength..<Self.ring).contains(sounding) else { return }
    // A decoder or a resampler bends the last millisecond of a sound that is cut off.
    let last = end - Audio.rate / 1000
    stop = last - Self.margin
    prolong(from: last)
  }

  /// Repeats whichever stretch follows on best, as a held note would go on.
  private mutating func prolong(from end: Int) {
    let last = end - 960..<end
    let periods = 240...1920
    let period =
      periods.lowerBound
      + periods.map { likeness(tail[last], tail[(last.lowerBound - $0)...]) }.indexOfGreatest
    for index in end..<tail.count { tail[index] = tail[index - period] }
  }

  /// How far to move the end. With `isOnBeat`, the strokes at both ends are lined up. Waves that would cancel are then moved apart.
  func bestShift(isOnBeat: Bool) -> Int {
    guard length > 4 * Self.strokeReach else { return 0 }
    let onBeat = min(isOnBeat && stop == nil ? strokeShift : 0, stop ?? .max, length / 100)
    guard waveLikeness(at: onBeat) < 0 else { return onBeat }
    let reach = min(Self.waveReach, length / 300)
    let latest = min(onBeat + reach, stop ?? .max)
    let shifts = (latest - 2 * reach...latest).sorted { abs($0 - onBeat) < abs($1 - onBeat) }
    return shifts.first { waveLikeness(at: $0) > 0.3 } ?? shifts[shifts.map(waveLikeness).indexOfGreatest]
  }

  /// The loop's first samples, with the end ringing into them. It is as loud throughout as the start is.
  func blended(shift: Int, isSlow: Bool) -> [Sample] {
    let slow = isSlow ? min(Self.slowBlend, sounding - shift, length / 4) : 0
    let count = min(max(Self.ring, slow), (length + shift) / 2)
    let ringing = tail[(Self.margin + shift)...].prefix(count)
    let (own, other) = (product(head.prefix(count), head[...]), product(ringing, ringing))
    let shared = product(ringing, head[...])
    return zip(head, ringing).enumerated().map { (index: Int, pair: (SIMD2<Float>, SIMD2<Float>)) in
      let rise = Float(ease(Double(index) / Double(min(max(Self.entry, slow), count))))
      let fall = Float(1 - ease(Double(index) / Double(count)))
      let wanted = other + (own - other) * rise
      let summed = rise * rise * own + fall * fall * other + 2 * rise * fall * shared
      let gain = min(2, ((wanted + 1) / (max(0, summed) + 1)).squareRoot())
      let mixed = (pair.0 * rise + pair.1 * fall) * gain
      return Sample(
        mixed.clamped(lowerBound: [-32768, -32768], upperBound: [32767, 32767]), rounding: .toNearestOrEven)
    }
  }

  private func waveLikeness(at shift: Int) -> Float {
    likeness(head.prefix(Self.ring / 2), tail[(Self.margin + shift)...])
  }

  /// By the outlines of the two, in steps of half a millisecond. It is 0 unless they are much alike.
  private var strokeShift: Int {
    let step = 24
    func outline(_ samples: ArraySlice<SIMD2<Float>>) -> ArraySlice<SIMD2<Float>> {
      let levels = stride(from: samples.startIndex, to: samples.startIndex + Self.strokeLength, by: step).map
      {
        product(samples[$0..<$0 + step], samples[$0...]).squareRoot()
      }
      let mean = levels.mean
      return levels.map { SIMD2($0 - mean, 0) }[...]
    }
    let own = outline(head[...])
    let shifts = Array(stride(from: -Self.strokeReach, through: Self.strokeReach, by: step))
    let scores = shifts.map { likeness(own, outline(tail[(Self.margin + $0)...])) }
    let best = scores.indexOfGreatest
    return scores[best] > 0.6 ? shifts[best] : 0
  }
}

/// Over the length of the first.
private func product(_ first: ArraySlice<SIMD2<Float>>, _ second: ArraySlice<SIMD2<Float>>) -> Float {
  zip(first, second).reduce(0) { $0 + ($1.0 * $1.1).sum() }
}

/// Their correlation, from −1 to 1, over the length of the first.
private func likeness(_ first: ArraySlice<SIMD2<Float>>, _ second: ArraySlice<SIMD2<Float>>) -> Float {
  product(first, second)
    / (product(first, first).squareRoot() * product(second.prefix(first.count), second).squareRoot() + 1)
}
