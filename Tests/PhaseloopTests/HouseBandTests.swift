import PhaseloopBase
import PhaseloopEngine
import Testing

extension Rig {
  /// A scene whose only layer has `formula` for its `offsetX`, which `reading` gives.
  convenience init(reading formula: String) throws {
    try self.init(layer: #""shape": "siri", "offsetX": "\#(formula)""#)
  }

  var reading: Double { value("offsetX") }

  /// For each tick.
  func readings(for seconds: Seconds, hearing blocks: [[Sample]]? = nil) -> [Double] {
    (0..<Tick.count(in: seconds)).map { _ in
      tick(hearing: blocks)
      return reading
    }
  }
}

/// The band that plays when there is nothing to hear.
struct HouseBandTests {
  @Test("with no source it plays softly on the beat, and the older meters stay 0")
  func playing() throws {
    let kicks = try Rig(reading: "kick").readings(for: 4)
    let jumps = kicks.indices.filter { kicks[$0] > 0.4 && ($0 == 0 || kicks[$0 - 1] < 0.1) }
    #expect(jumps.map { (Double($0) / 60).rounded() } == [0, 2, 4, 6] && jumps.allSatisfy { $0 % 60 < 2 })
    #expect(kicks.allSatisfy { $0 < 0.7 })
    for name in ["snare", "hat", "lead", "tune", "harmony", "bassNote", "melody", "chord"] {
      #expect(Set(try Rig(reading: name).readings(for: 8)).count > 2, "\(name)")
    }
    #expect(
      try Rig(reading: "beat + level + bass + energy + listening").readings(for: 1).allSatisfy { $0 == 0 })
  }

  @Test("it comes in after a live source has long been silent, but never under a file")
  func silence() throws {
    let live = try Rig(reading: "kick + snare + hat + lead").readings(for: 8, hearing: [Audio.silentBlock])
    #expect(live[seconds: 0..<2.9].allSatisfy { $0 == 0 } && live[seconds: 6..<8].contains { $0 > 0.5 })
    let box = try Sandbox()
    try box.run("ffmpeg -v error -f lavfi -i anullsrc=d=8 silence.wav")
    try box.write("probe.json", #"{"layers": [{"shape": "siri", "alpha": "kick + hat + ago(2, snare)"}]}"#)
    for flag in ["", "--no-lookahead"] {
      #expect(
        try box.frames("probe.json --audio silence.wav --fps 10 \(flag)").allSatisfy { $0.meanLight == 0 })
    }
  }

  @Test("it rests while someone jams, in the take too")
  func jam() throws {
    let rig = try Rig(reading: "kick + snare + hat + lead")
    try rig.record()
    rig.tap("j")
    #expect(rig.readings(for: 3)[seconds: 1..<3].allSatisfy { $0 == 0 })
    #expect(drawList(try endOf(try rig.take())).vertices == drawList(rig.player.mixer).vertices)
    rig.tap("j")
    #expect(rig.readings(for: 2).contains { $0 > 0.5 })
  }

  @Test("it closes in a loop of any length, with no cross-fade", arguments: [1.5, 3.5, 6, 10])
  func loop(seconds: Seconds) throws {
    let box = try Sandbox()
    try box.write(
      "probe.json",
      #"{"layers": [{"shape": "formula", "y": "0.3*(ago(3 + x/2, tune) + soft(x, kick) + harmony)", "lineWidth": 30}]}"#
    )
    let outcome = try box.run(
      "phaseloop render probe.json --loop --duration \(seconds) --size 64x36 -o - > /dev/null")
    #expect(!outcome.errors.contains("cross-fade"))
  }
}
