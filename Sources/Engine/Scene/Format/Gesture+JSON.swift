import PhaseloopBase

extension Gesture {
  private static let factors: ClosedRange<Double> = 1e-6...1e6

  /// A factor is kept to six digits, so that it reads back as the same number of doublings.
  package static func storable(_ value: Double, of subject: Subject) -> Double {
    if case .jam = subject { return rounded(value, to: -1...1) }
    guard case .parameter(let id) = subject else { return rounded(value, to: 0...1) }
    return id.isRatio ? log2(factor(value)) : rounded(value, to: Parameter.wideLimits)
  }

  private static func factor(_ doublings: Double) -> Double { rounded(exp2(doublings), to: factors) }

  private static func rounded(_ value: Double, to limits: ClosedRange<Double>) -> Double {
    (value.clamped(to: limits) * 1e6).rounded() / 1e6
  }

  /// Gives the parameters that a `[LAYER.]KEY` stands for.
  package typealias Resolver = (Target, _ isRatio: Bool) throws -> [ParameterID]

  fileprivate init(reading field: Field, resolve: Resolver) throws {
    try field.allow(keys: ["bars", "start", "add", "times", "swell", "slow", "jam"])
    func values(_ list: Field, in limits: ClosedRange<Double>) throws -> [Double] {
      try list.elements(count: 1...Self.mostValues).map { try $0.number(in: limits) }
    }
    var tracks: [Track] = []
    var seen: Set<ParameterID> = []
    for (section, isRatio) in [("add", false), ("times", true)] {
      for (key, list) in try field[section]?.members() ?? [] {
        let offsets =
          try isRatio
          ? values(list, in: Self.factors).map { log2($0) } : values(list, in: Parameter.wideLimits)
        for var id in try reporting(at: list.place, { try resolve(Target(key), isRatio) }) {
          id.isRatio = isRatio
          guard seen.insert(id).inserted else { throw list.problem("\(quoted(id.text)) is moved twice") }
          tracks.append(Track(.parameter(id), values: offsets))
        }
      }
    }
    for (key, subject) in [("swell", Subject.swell), ("slow", .slow)] {
      if let list = field[key] { tracks.append(Track(subject, values: try values(list, in: 0...1))) }
    }
    try field["jam"]?.allow(keys: JamControls.Channel.allCases.map(\.rawValue))
    for channel in JamControls.Channel.allCases {
      if let list = field["jam"]?[channel.rawValue] {
        tracks.append(Track(.jam(channel), values: try values(list, in: -1...1)))
      }
    }
    self.init(
      bars: try field.required("bars").integer(in: 1...Self.mostBars),
      start: try field["start"]?.number(in: Parameter.wideLimits) ?? 0, tracks: tracks)
  }

  fileprivate var json: JSON {
    func section(isRatio: Bool) -> JSON? {
      let members = tracks.compactMap { (track: Track) -> JSON.Member? in
        guard case .parameter(let id) = track.subject, id.isRatio == isRatio else { return nil }
        return (id.text, JSON(track.values.map { JSON(isRatio ? Self.factor($0) : $0) }))
      }
      return JSON.ifAny(members)
    }
    func list(_ subject: Subject) -> JSON? {
      tracks.first { $0.subject == subject }.map { JSON($0.values.map(JSON.init)) }
    }
    let jam = JamControls.Channel.allCases.compactMap { channel in
      list(.jam(channel)).map { (channel.rawValue, $0) }
    }
    return .object([
      "bars": JSON(bars), "start": JSON(start), "add": section(isRatio: false),
      "times": section(isRatio: true), "swell": list(.swell), "slow": list(.slow), "jam": JSON.ifAny(jam),
    ])
  }
}

extension [Gesture] {
  package init(reading field: Field, resolve: Gesture.Resolver) throws {
    self = try field.elements(count: 0...Gesture.mostPasses).map {
      try Gesture(reading: $0, resolve: resolve)
    }
    guard valueCount <= Gesture.mostValues else {
      throw field.problem("this passes the limit of \(Gesture.mostValues) values")
    }
  }

  package var json: JSON { JSON(map(\.json)) }
}
