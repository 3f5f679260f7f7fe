import Foundation
import PhaseloopBase
import PhaseloopBuiltIn
import PhaseloopEngine
import PhaseloopExport
import PhaseloopOptions
import PhaseloopSamples
import PhaseloopStorage
import Testing

/// Damages good inputs at random. Each must be used, or refused with a `Problem`; a trap ends the run.
/// FUZZ_ROUNDS and FUZZ_SEED make a longer or another run.
struct FuzzTests {
  private static let rounds: Int = Int(ProcessInfo.processInfo.environment["FUZZ_ROUNDS"] ?? "") ?? 1500
  private static let seed: Int = Int(ProcessInfo.processInfo.environment["FUZZ_SEED"] ?? "") ?? 1
  private static let numbers: [String] = [
    "0", "-1", "1", "1e6", "-1e6", "1e308", "1e-300", "0.5", "9999", "0.001", "1024", "9223372036854775807",
  ]
  private static let formulas: [String] = [
    "0/0", "1/0", "-1/0", "1e300", "-1e300", "0", "1e-300", "tan(t*1e9)", "noise(1e-300, 1e300)", "lfo(0)",
    "0.5", "-3.7",
  ]

  private func fuzz(_ seeds: [[UInt8]], _ use: ([UInt8]) throws -> Void) {
    var used: Int = 0
    var refused: Int = 0
    for round in 0..<Self.rounds {
      var random = SeededRandom(round, Self.seed)
      var bytes: [UInt8] = seeds[round % seeds.count]
      for _ in 0...Int.random(in: 0...2, using: &random) where !bytes.isEmpty {
        damage(&bytes, using: &random)
      }
      do {
        try use(bytes)
        used += 1
      } catch {
        #expect((error as? Problem)?.kind == .badInput, "round \(round): \(error)")
        refused += 1
      }
    }
    #expect(used > 0)
    #expect(refused > 0)
  }

  private func damage(_ bytes: inout [UInt8], using random: inout SeededRandom) {
    let place: Int = Int.random(in: bytes.indices, using: &random)
    switch Int.random(in: 0..<8, using: &random) {
    case 0: bytes[place] = UInt8.random(in: 0...255, using: &random)
    case 1: bytes.removeSubrange(place..<min(bytes.count, place + Int.random(in: 1...9, using: &random)))
    case 2:
      bytes.insert(contentsOf: bytes[Int.random(in: bytes.indices, using: &random)...].prefix(12), at: place)
    case 3: bytes[place] = [0, 0xFF, 0x7F, 0x80].randomElement(using: &random) ?? 0
    default:
      func isDigit(_ byte: UInt8) -> Bool { "0123456789.".utf8.contains(byte) }
      guard let start = bytes[place...].firstIndex(where: isDigit) else { return }
      bytes.replaceSubrange(
        start..<bytes[start...].prefix(while: isDigit).endIndex,
        with: (Self.numbers.randomElement(using: &random) ?? "").utf8)
    }
  }

  private func draw(_ path: String, isLoop: Bool = false) throws {
    var job = RenderJob(
      PlaybackInput(try Library().open(path)), size: PixelSize(width: 96, height: 54))
    job.frameCount = 3
    job.isLoop = isLoop
    _ = try pictures(job, [0, 2])
  }

  @Test("damaged scenes, formulas and playlists")
  func scenesAtLength() throws {
    let box = try Sandbox()
    fuzz(try (BuiltIn.sceneNames + ["demo"]).map { try Origin($0, saved: .standard).text() }) {
      try draw(try box.write("a.json", bytes: $0))
    }
  }

  @Test("every number of every shape, driven to extremes by formulas", arguments: allShapes.map(\.name))
  func extremes(name: String) throws {
    let keys: [String] = Layer.parameters(of: try #require(allShapes.first { $0.name == name })).filter {
      $0.motion != nil
    }.map(\.key)
    for round in 0..<Self.rounds / 60 {
      var random = SeededRandom(round, Self.seed)
      let members: [String] = keys.shuffled(using: &random).prefix(5).map {
        "\"\($0)\": \"(\(Self.formulas.randomElement(using: &random) ?? ""))\""
      }
      let extra: String =
        (name == "formula" ? #""y": "tan(x)", "# : "")
        + "\"fill\": \"\(["none", "under", "between"][round % 3])\", "
      let list: DrawList = try drawList(
        layer: "\"shape\": \"\(name)\", " + extra + members.joined(separator: ", "), width: 96, height: 54)
      #expect(Picture(list).bytes.count == 96 * 54 * 4, "\(members)")
      #expect(list.vertices.count < 2 * DrawList.mostVertices + 9999, "\(members)")
    }
  }

  @Test("damaged takes")
  func takes() throws {
    let box = try Sandbox()
    let lines: [ArraySlice<UInt8>] = try box.run("cat '\(repository)/Tests/Fixtures/v1.take'").bytes.split(
      separator: 0x0A)
    fuzz([Array(lines.prefix(12).joined(separator: [0x0A]))]) {
      try draw(try box.write("a.take", bytes: $0), isLoop: true)
    }
  }

  @Test("damaged WAV files")
  func waves() throws {
    let box = try Sandbox()
    let seeds: [[UInt8]] = try ["-c:a pcm_s16le", "-c:a pcm_f32le -ac 6", "-c:a pcm_s24le -rf64 always"].map {
      try box.run("ffmpeg -v error -y -f lavfi -i sine=440:d=0.0002 \($0) a.wav; cat a.wav").bytes
    }
    fuzz(seeds) { (bytes: [UInt8]) in
      let path: String = try box.write("a.wav", bytes: bytes)
      // What goes to ffmpeg would be slow, and is not ours.
      guard try SampleFile(.init(reading: path)) != nil else { return }
      var analyzer = Analyzer()
      _ = analyzer.analyze(try SoundFile(path: path).read())
    }
  }

  @Test("damaged command lines")
  func flags() {
    fuzz([
      Array(
        "render siri -o a%04d.png --size=640x360 --fps 30000/1001 --at 1.5 --threads 2 --set 0.frame=[0,0,1,1]"
          .utf8)
    ]) { (bytes: [UInt8]) in
      let call = try Invocation(
        String(decoding: bytes, as: UTF8.self).components(separatedBy: " "))
      _ = (try call.size(), try call.number(.at, in: 0...9), try call.integer(.threads, in: 1...64))
      _ = (
        try call.text(.fps).map { try FrameRate(parsing: $0).nearestForGIF },
        try call.text(.output).map { try OutputFormat(path: $0, codec: nil) }
      )
      var scene: Scene = try scene(#"{"layers": [{"shape": "siri"}]}"#)
      try Override.apply(try call.all(.set).map { try Override($0) { $0 } }, to: &scene)
    }
  }
}
