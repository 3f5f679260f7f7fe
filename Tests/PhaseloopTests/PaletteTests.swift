import PhaseloopBase
import PhaseloopEngine
import Testing

struct PaletteTests {
  private static let paper: String = "'palette=#f3e9d2,#c0432b,#1b2436'"

  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    try box.write(
      "bar.json",
      ##"{"layers": [{"shape": "formula", "y": "0", "lineWidth": 200, "color": ["#ff40ff", "#40ffff"], "blend": "add"}]}"##
    )
  }

  private func light(_ pixel: [Int]) -> Int { (2 * pixel[0] + 7 * pixel[1] + pixel[2]) / 10 }

  private func isNear(_ pixel: [Int], _ hex: Int, by slack: Int = 12) -> Bool {
    zip(pixel, [hex >> 16, hex >> 8 & 255, hex & 255]).allSatisfy { abs($0 - $1) <= slack }
  }

  @Test("a list's first colour is the ground, and on a light one added light becomes ink")
  func list() throws {
    let picture = try box.still("bar.json --set \(Self.paper)")
    #expect(picture[80, 2] == [0xF3, 0xE9, 0xD2, 255])
    #expect(isNear(picture[1, 45], 0xC0432B, by: 35) && isNear(picture[158, 45], 0x1B2436, by: 35))
    #expect(try box.still("bar.json --set palette=Paper") == picture)
    #expect(try box.still(##"bar.json --set 'palette=["#f3e9d2", "#c0432b", "#1b2436"]'"##) == picture)
  }

  @Test("numbers keep their meaning, and wrap past the eighth")
  func numbers() throws {
    #expect(try box.still("bar.json --set palette=2") == box.still("bar.json --set palette=ember"))
    #expect(try box.still("bar.json --set palette=9") == box.still("bar.json"))
    #expect(try box.still("bar.json --set palette=11") == box.still("bar.json --set palette=2"))
  }

  @Test("a picture gives its colours, and a missing one is named")
  func picture() throws {
    try box.run(
      "ffmpeg -v error -f lavfi -i color=0x081020:s=64x64,format=rgb24,drawbox=0:0:20:64:0xf08020:fill -frames:v 1 'a cover.png'"
    )
    let picture = try box.still("bar.json --set 'palette=a cover.png'")
    #expect(isNear(picture[80, 2], 0x081020) && isNear(picture[80, 45], 0xF08020, by: 40))
    let outcome = try box.attempt("phaseloop render bar.json --set palette=gone.jpg -o a.png")
    #expect(outcome.status != 0 && outcome.errors.contains("gone.jpg"))
    #expect(try box.attempt("phaseloop render siri --set palette=papr -o a.png").errors.contains("paper"))
  }

  @Test(
    "one colour is a ground, with an ink that stands out from it",
    arguments: ["#204080", "#f0d0a0", "#808080"])
  func oneColor(ground: String) throws {
    let picture = try box.still("bar.json --set 'palette=\(ground)'")
    #expect(abs(light(picture[80, 2]) - light(picture[80, 45])) > 70)
  }

  @Test("orange to teal is no darker in the middle than at its ends")
  func mixing() throws {
    let picture = try box.still("bar.json --set 'palette=black,#ff8000,#00b0b0'")
    #expect(light(picture[80, 45]) > min(light(picture[1, 45]), light(picture[158, 45])))
    #expect((picture[80, 45].prefix(3).max() ?? 0) - (picture[80, 45].prefix(3).min() ?? 0) > 80)
  }

  @Test(
    "a sun stays brighter than its sky, text stays readable and images are spared",
    arguments: Palette.named.map(\.name))
  func structure(palette: String) throws {
    try box.run("ffmpeg -v error -f lavfi -i color=0x10e040:s=8x8,format=rgb24 -frames:v 1 logo.png")
    try box.write(
      "a.json",
      ##"""
      {"background": "#302050", "layers": [
        {"shape": "formula", "r": "0.3", "fill": "inside", "fillAlpha": 1, "color": "#ffe0a0"},
        {"shape": "formula", "y": "-0.8", "color": "#40c0ff"},
        {"shape": "text", "text": "█", "size": 300, "frame": [0, 0.3, 0.25, 0.4]},
        {"shape": "image", "file": "logo.png", "frame": [0.75, 0.3, 0.25, 0.4]}]}
      """##)
    let picture = try box.still("a.json --set palette=\(palette)")
    #expect(light(picture[80, 45]) > light(picture[80, 5]) + 15)
    #expect(abs(light(picture[20, 45]) - light(picture[80, 5])) > 90)
    #expect(picture[140, 45] == (try box.still("a.json")[140, 45]))
  }

  @Test("a background that is set wins, in either order and over a playlist", arguments: ["3", "paper"])
  func background(palette: String) throws {
    try box.write("list.json", #"{"playlist": [{"play": "bar.json", "seconds": 2}]}"#)
    for line in [
      "bar.json --set background=#00ff00 --set palette=\(palette)",
      "list.json --set palette=\(palette) --set background=#00ff00",
    ] {
      #expect(try box.still(line)[80, 2] == [0, 255, 0, 255])
    }
  }

  @Test("X goes through every palette and back, and a saved scene and a take keep the one it reached")
  func button() throws {
    let rig = try Rig("bar.json", in: box)
    func ground(_ mixer: SceneMixer) -> [Int] { Picture(drawList(mixer))[160, 2] }
    try rig.record()
    var grounds: [[Int]] = []
    for press in 1...19 {
      rig.press("x")
      rig.run(2)
      grounds.append(ground(rig.player.mixer))
      guard press == 13 else { continue }
      try rig.save(to: "saved.json")
      #expect(ground(try endOf(try rig.take())) == grounds.last)
    }
    #expect(
      Set(grounds).count == 19 && grounds[12] == [0xF3, 0xE9, 0xD2, 255] && grounds[18] == [0, 0, 0, 255])
    #expect(try box.json("saved.json")["palette"] as? String == "paper")
  }
}
