import PhaseloopArtwork
import PhaseloopBase
import PhaseloopEngine
import PhaseloopFrames
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopRaster
import Testing

/// Work is counted here, and not timed.
struct WorkloadTests {
  private static let zigzag: String =
    #""shape": "formula", "copies": 1000, "steps": 3000, "x": "2*sin(997*u + i)", "y": "sin(1499*u + 2*i)", "range": [0, 6]"#
  private static let colors: String = #", "color": ["red", "lime", "blue", "white", "red"], "colorBy": "x""#

  @Test(
    "a frame that is too heavy is refused before it has taken much memory",
    arguments: [
      (colors, "160x90"), (colors + #", "lineWidth": 40"#, "1080p"), (#", "fill": "inside""#, "4k"),
    ])
  func refusal(keys: String, size: String) throws {
    let box = try Sandbox()
    try box.write("a.json", "{\"layers\": [{\(Self.zigzag)\(keys)}]}")
    let outcome = try box.attempt(
      "/usr/bin/time -qf %M -o peak $PHASELOOP render a.json --size \(size) --threads 1 -o a.png")
    #expect(outcome.status == 2 && outcome.errors.contains("passes the limit"))
    #expect(Int(try box.text("peak").trimmed) ?? .max < 500_000)
  }

  @Test("the window thins such a frame before it draws it, and keeps lines from all over it")
  func thinning() throws {
    let (pool, size) = (WorkerPool(threadCount: 1), PixelSize(width: 160, height: 90))
    let window = Compositor(for: .window, artwork: nil, pool: pool)
    window.painter = Rasterizer(size: size, format: .rgba, pool: pool)
    let stage = Stage(try scene("{\"layers\": [{\(Self.zigzag)\(Self.colors)}]}"))
    window.compose(at: 0, trailReach: 0) { _ in Snapshot(SceneMixer(stage)) }
    #expect(window.isThinned)
    let kept = window.list.items.indices.filter { window.list.items[$0].paint.alpha > 0 }
    #expect(kept.reduce(0) { $0 + window.list.items[$1].vertices.count } < 30_000)
    #expect(kept.first ?? 1000 < 500 && kept.last ?? 0 > 500)
    #expect(Picture(window.frame(at: 0).pixels, size: size).ink > 0 && window.painter?.isThinned == false)
  }

  @Test("a gale takes about as many puffs as a strong wind")
  func wind() throws {
    let puffs = try [4, 30].map { (speed: Int) in
      let list = drawList(Stage(try scene(#"{"flow": {"y": "\#(speed)"}, "layers": [{"shape": "siri"}]}"#)))
      let planner = SmokePlanner(isCoarse: false)
      return planner.plan(list, steps: 1)?.patches.reduce(0) { $0 + Int($1.puffs.x * $1.puffs.y) } ?? 0
    }
    #expect(puffs[0] > 0 && Double(puffs[1]) < 1.1 * Double(puffs[0]))
  }

  @Test(
    "a caption of 4,000 signs with no space is broken into even lines, and loses none",
    arguments: ["<", "w", "字", "א"])
  func longRun(sign: String) {
    let count = 4000 / sign.utf8.count
    let lines = Artwork().paragraph(String(repeating: sign, count: count), font: "", mostLines: 20).lines
    let lengths = lines.map { $0.unicodeScalars.count { String($0) == sign } }
    #expect(lengths.count == 20 && lengths.reduce(0, +) == count && lengths.max() == (count + 19) / 20)
  }
}
