import Testing

/// Overlays, the card, captions and lyrics, together.
struct OverlayTests {
  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    try box.write("black.json", #"{"background": "black", "layers": [{"shape": "siri", "alpha": 0}]}"#)
    try box.write("white.json", ##"{"background": "#f4efe2", "layers": [{"shape": "siri", "alpha": 0}]}"##)
    try box.write("words.srt", "1\n00:00:00,000 --> 00:00:12,000\nHHHHHHHHHHHH\nHHHHHHHHHHHH\nHHHHHHHHHHHH\n")
    try box.run(
      "ffmpeg -v error -f lavfi -i sine=220:d=12 -metadata title='Night Bus' -metadata artist=Mara song.flac; "
        + "ffmpeg -v error -f lavfi -i color=magenta:s=64x64 -frames:v 1 cover.jpg")
  }

  private func count(in picture: Picture, where isMeant: ([Int]) -> Bool) -> Int {
    (0..<picture.width * picture.height).count { isMeant(picture[$0 % picture.width, $0 / picture.width]) }
  }

  @Test("every overlay is drawn, the later over the earlier")
  func stacking() throws {
    for (name, y) in [("red", "0.5"), ("blue", "x/4")] {
      try box.write(
        "\(name).json",
        #"{"layers": [{"shape": "formula", "y": "\#(y)", "range": [-4, 4], "color": "\#(name)", "lineWidth": 90}]}"#
      )
    }
    let picture = try box.still("black.json --overlay red.json --overlay blue.json")
    #expect(
      [picture[20, 22], picture[80, 45], picture[120, 22]] == [
        [255, 0, 0, 255], [0, 0, 255, 255], [0, 0, 255, 255],
      ])
  }

  @Test(
    "the card, captions and lyrics neither cover nor dim each other",
    arguments: [(480, 270), (270, 480), (360, 360)],
    ["", "--overlay card", "--overlay lyrics", "--overlay lyrics --overlay card"])
  func keepingApart(size: (Int, Int), overlays: String) throws {
    func still(_ arguments: String) throws -> Picture {
      try box.still("\(arguments) --set 'palette=#000000,#202020'", width: size.0, height: size.1)
    }
    func ink(_ picture: Picture) -> (cover: Int, white: Int) {
      (count(in: picture) { $0[0] > 200 && $0[1] < 60 }, count(in: picture) { $0[1] > 245 })
    }
    let card = ink(try still("black.json --audio song.flac --overlay card"))
    let words = ink(
      try still("black.json --captions words.srt" + (overlays.contains("lyrics") ? " --overlay lyrics" : "")))
    let both = ink(
      Picture.split(
        try box.run(
          "phaseloop render song.flac \(overlays) --captions words.srt --set 'palette=#000000,#202020' "
            + "--size \(size.0)x\(size.1) --duration 4 --fps 0.5 -o -"
        ).bytes, width: size.0, height: size.1)[1])
    #expect(card.cover > 1000 && words.white > 20)
    #expect(both.cover == card.cover)
    #expect(Double(both.white) >= 0.98 * Double(card.white + words.white))
  }

  @Test("on a light scene the card is dark words on the paper, with no shade")
  func inkCard() throws {
    let picture = try box.still("white.json --audio song.flac --overlay card", width: 640, height: 360)
    #expect(
      (0..<3).allSatisfy { abs(picture[600, 350][$0] - picture[600, 10][$0]) <= 1 }, "but for the dither")
    #expect(count(in: picture) { $0[0] < 60 && $0[1] < 60 } > 150)
  }

  @Test(
    "a picture is a logo in the top right corner, which shows even on a ground of its own colour",
    arguments: [
      ("white", "white.json", "png"), ("black", "black.json", "webp"), ("0xf4efe2", "white.json", "bmp"),
    ])
  func logo(color: String, ground: String, suffix: String) throws {
    try box.run("ffmpeg -v error -f lavfi -i color=\(color):s=200x100 -frames:v 1 logo.\(suffix)")
    let plain = try box.still(ground, width: 640, height: 360)
    let picture = try box.still("\(ground) --overlay logo.\(suffix)", width: 640, height: 360)
    let changed = (0..<640 * 360).filter { abs(picture[$0 % 640, $0 / 640][1] - plain[0, 0][1]) > 90 }
    #expect(changed.count > 200)
    #expect(changed.allSatisfy { $0 % 640 > 480 && $0 / 640 < 90 })
  }

  @Test("a damaged picture is refused as a picture")
  func damagedLogo() throws {
    try box.write("logo.png", bytes: [0x89, 0x50, 0x4E, 0x47, 1, 2, 3])
    let outcome = try box.attempt("phaseloop render siri --overlay logo.png -o a.png")
    #expect(outcome.status == 2 && outcome.errors.contains("logo.png: the picture cannot be read"))
  }
}
