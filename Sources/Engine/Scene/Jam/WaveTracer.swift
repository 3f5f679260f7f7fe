import PhaseloopBase

/// Draws a player over the picture: their hand, and the ribbon of wave that runs out from it to both sides.
/// Lengths are in halves of the picture's shorter side.
struct WaveTracer {
  /// By seat, for a dark ground and for a light one.
  private static let colors: [(dark: UInt32, light: UInt32)] = [
    (0x35D8FF, 0x0070D8), (0xFF4F9E, 0xE0146E), (0xFFC933, 0xD97A00), (0x7CFF5C, 0x14963C),
  ]
  /// How long a place on the ribbon lives, and how far it goes in a second.
  private static let life: Seconds = 2.4
  private static let speed: Double = 0.8
  private static let steps: Int = 288
  /// How far each thin strand swings, beside the thick one.
  private static let tiers: [Double] = [0.62, 0.24, -0.35, -0.8]

  /// The ribbon at one age.
  private struct Point {
    var place: SIMD2<Double>
    var swing: Double
    /// How far its strands lie apart, even where nothing is played.
    var breadth: Double
    /// From 0 to 1.
    var opacity: Double
    var shine: Double
    var weight: Double
  }

  private let player: Bandmate
  private let seat: Int
  private let beat: Beat
  /// How long before the last tick the picture lies.
  private let delay: Seconds
  private let corner: SIMD2<Double>
  private let half: Double
  private let ground: Color
  /// The player's colour, and what a hit on the beat brightens that to.
  private let inks: [Color]

  init(_ player: Bandmate, seat: Int, beat: Beat, delay: Seconds, over list: DrawList) {
    (self.player, self.seat, self.beat, self.delay) = (player, seat, beat, delay)
    half = list.size.sides.min() / 2
    corner = list.size.sides / (2 * half)
    let isLight = list.background.contrast == .black
    let color = Color(hex: isLight ? Self.colors[seat].light : Self.colors[seat].dark)
    ground = isLight ? .white : .black
    inks = [color, color.mixed(with: isLight ? .black : .white, isLight ? 0.45 : 0.85)]
  }

  // MARK: The ribbon

  private func point(atAge age: Seconds) -> Point {
    let past = age + delay
    let mark = mark(atAge: past)
    let reward = ease(1 - abs(2 * (player.rewardAge - past) / (Bandmate.rewardLength / 2) - 1)).squareRoot()
    // Its waves keep time, so they close in a loop of whole beats.
    let phase = tau * 2 * (beat.count - age * beat.bpm / 60)
    var swing = 0.2 * (mark.swell + reward) * sin(phase)
    var (shine, weight) = (0.0, 0.0)
    for hit in player.hits where hit.age < Bandmate.memory {
      let since = hit.age - past
      guard (0...0.5).contains(since) else { continue }
      let strength = min(1, since / 0.02 + 0.3) * exp(-since / 0.11)
      let wave = hit.sharpness > 0.5 ? 0.7 * asin(sin(tau * 15 * since)) : 1.35 * sin(tau * 4.5 * since + 0.6)
      swing += (0.17 + 0.08 * hit.shine) * strength * wave * min(1, since / 0.008)
      shine += 1.5 * hit.shine * strength
      weight += strength
    }
    let left = 1 - age / Self.life
    return Point(
      place: mark.place * SIMD2(1, -1) * corner,
      swing: swing * ease(0.15 + age / 0.12) * (0.45 + 0.55 * left),
      breadth: 0.06 * ease(age / 0.25) * sin(phase / 2),
      opacity: (mark.ink * player.presence).clamped(to: 0...1) * ease(1.6 * left),
      shine: min(1, shine + 0.6 * reward), weight: min(1, 0.5 * weight + 0.5 * mark.swell + 0.5 * reward))
  }

  /// Along a smooth curve through the marks.
  private func mark(atAge age: Seconds) -> Bandmate.Mark {
    let ticks = age * Double(Tick.rate)
    let fresh = player.ticksSinceMark.clamped(to: 0...Double(Bandmate.ticksPerMark))
    let position = ((ticks - fresh) / Double(Bandmate.ticksPerMark)).clamped(
      to: -1...Double(player.marks.count - 3))
    let index = Int(position.rounded(.down))
    let share = index < 0 ? ticks / max(1, fresh) : position - Double(index)
    func at(_ index: Int) -> Bandmate.Mark { index < 0 ? player.now : player.marks[index] }
    let (from, to) = (at(index), at(index + 1))
    var place = from.place + (to.place - from.place) * share
    if index > 0 {
      func bend(_ index: Int) -> SIMD2<Double> {
        let around: SIMD2<Double> = at(index - 1).place + at(index + 1).place
        return around - at(index).place * 2
      }
      let bow: SIMD2<Double> = bend(index) * (1 - share) + bend(index + 1) * share
      place -= bow * (share * (1 - share) / 2)
    }
    return Bandmate.Mark(
      place: place, swell: mix(from.swell, to.swell, share), ink: mix(from.ink, to.ink, share))
  }

  func traceRibbon(into list: inout DrawList) {
    let points = (0...Self.steps).map { point(atAge: Self.life * Double($0) / Double(Self.steps)) }
    guard points.contains(where: { $0.opacity > 0 }) else { return }
    /// `look` is its paint but for the colours. It goes through `every` so many of the points, up to the `last`.
    func add(
      _ look: Paint, _ colors: [Color], width: Double, tier: Double = 1, every: Int = 1,
      last: Int = Self.steps
    ) {
      let (start, isTapered) = (list.vertices.count, look.shading == .tapered)
      for step in stride(from: -last, through: last, by: every) {
        let point = points[abs(step)]
        let away = Self.speed * Self.life * Double(step) / Double(Self.steps)
        var vertex = vertex(
          at: point.place + SIMD2(away, (tier - 1) * point.breadth / 2 - tier * point.swing))
        (vertex.shade, vertex.opacity) = (Float(point.shine), Float(point.opacity))
        if isTapered {
          vertex.girth = Float((0.45 + 0.55 * point.weight) * (0.4 + 0.6 * point.opacity))
        }
        list.vertices.append(vertex)
      }
      var paint = look
      paint.stops = list.addStops(colors)
      list.add(.stroke(width: Float(width * half)), vertices: start..<list.vertices.count, paint: paint)
    }
    // One line is in the picture, to glow. Only its middle smokes, or four players would fog the whole scene.
    let glowing = Paint(stops: 0..<0, shading: .perVertex)
    var smoking = glowing
    (smoking.smoke, smoking.strand) = (2, UInt32.max - UInt32(seat))
    add(glowing, inks, width: 0.007, every: 2)
    add(smoking, inks, width: 0.007, last: 8)
    // The others lie over the picture on a shadow, so that no scene can hide them.
    func over(_ shading: Paint.Shading, alpha: Float) -> Paint {
      Paint(stops: 0..<0, shading: shading, alpha: alpha, plane: .overlay)
    }
    add(over(.tapered, alpha: 0.8), [ground], width: 0.06, every: 3)
    for tier in Self.tiers { add(over(.perVertex, alpha: 0.75), inks, width: 0.005, tier: tier) }
    add(over(.tapered, alpha: 1), inks, width: 0.03)
  }

  // MARK: The hand

  /// A ring of beads, one for each hit of a run. The reward sends rings out from it.
  func traceHand(into list: inout DrawList) {
    let point = point(atAge: 0)
    let presence = player.presence.clamped(to: 0...1)
    let beatOf = max(player.kick, player.snare).clamped(to: 0...1)
    func circle(
      at centre: SIMD2<Double> = .zero, radius: Double, ripple: Double = 0, width: Double, _ color: Color,
      alpha: Double
    ) {
      let start = list.vertices.count
      for step in 0...(radius > 0 ? Self.steps : 1) {
        let angle = tau * Double(step) / Double(Self.steps)
        let reach = radius * (1 + ripple * cos(12 * angle))
        list.vertices.append(vertex(at: point.place + centre + SIMD2(sin(angle), -cos(angle)) * reach))
      }
      let paint = Paint(stops: list.addStop(color), alpha: Float(alpha * presence), plane: .overlay)
      list.add(.stroke(width: Float(width * half)), vertices: start..<list.vertices.count, paint: paint)
    }
    let radius = 0.07 + 0.025 * beatOf
    circle(radius: 0, width: 2 * radius + 0.05, ground, alpha: 0.55)
    circle(
      radius: 0, width: 0.065 + 0.05 * beatOf, inks[0].mixed(with: inks[1], Float(point.shine)), alpha: 1)
    for bead in 0..<Int(Bandmate.fullRun) {
      let angle = tau * Double(bead) / Bandmate.fullRun
      let lit = (player.run - Double(bead)).clamped(to: 0...1)
      circle(
        at: SIMD2(sin(angle), -cos(angle)) * radius, radius: 0, width: 0.013 + 0.02 * lit,
        inks[0].mixed(with: inks[1], Float(lit)), alpha: 0.7 + 0.3 * lit)
    }
    for ring in 0..<3 {
      let age = (player.rewardAge - delay - 0.16 * Double(ring)) / 1.5
      guard (0..<1).contains(age) else { continue }
      let reach = 1 - (1 - age) * (1 - age)
      circle(
        radius: radius + 2.2 * reach, ripple: 0.08 * cos(5 * age + 2 * Double(ring)),
        width: 0.045 * (1 - age), inks[ring % 2], alpha: 1 - age * age)
    }
  }

  private func vertex(at place: SIMD2<Double>) -> Vertex {
    let pixel = (place.clamped(lowerBound: [-9, -9], upperBound: [9, 9]) + corner) * half
    return Vertex(x: Float(pixel.x), y: Float(pixel.y))
  }
}
