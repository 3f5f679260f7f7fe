import PhaseloopBase
import Testing

struct TextTests {
  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    try box.write("a.json", #"{"layers": [{"shape": "text", "size": 200, "frame": [0.1, 0.2, 0.8, 0.6]}]}"#)
  }

  private func picture(_ text: String, _ options: String = "") throws -> Picture {
    try box.still("a.json --set text=$'\(text)' \(options)", width: 400, height: 200)
  }

  /// The columns that each line of ink spans.
  private func lines(in picture: Picture) -> [ClosedRange<Int>] {
    let rows = (0..<picture.height).map { (y: Int) in
      (0..<picture.width).filter { picture.green($0, y) > 0.3 }
    }
    return rows.split(whereSeparator: \.isEmpty).map { (line: ArraySlice<[Int]>) in
      let columns = line.joined()
      return (columns.min() ?? 0)...(columns.max() ?? 0)
    }
  }

  @Test("control characters draw nothing, and markup is only text")
  func plainText() throws {
    let plain = try picture("HE HE")
    for text in [#"HE\tHE"#, #"HE HE\r"#, #"H\aE \eHE"#] { #expect(try picture(text) == plain) }
    #expect(try picture(#"HE\r\nHE"#) == picture(#"HE\nHE"#))
    #expect(try picture("<b>HE HE</b>").ink > 1.3 * plain.ink)
  }

  @Test("Hebrew runs from the right, and Arabic letters join")
  func rightToLeft() throws {
    // A tall lamed, and then small yods.
    let hebrew = try picture("ליייי", "--set 'font=DejaVu Sans'")
    let span = try #require(lines(in: hebrew).first)
    let top = try #require((0..<200).first { (y: Int) in span.contains { hebrew.green($0, y) > 0.3 } })
    #expect(span.filter { hebrew.green($0, top) > 0.3 }.allSatisfy { $0 > 200 })
    let arabic = try picture("سسس", "--set 'font=DejaVu Sans'")
    let columns = (0..<400).map { (x: Int) in (0..<200).contains { arabic.green(x, $0) > 0.3 } }
    #expect(columns.split(separator: false).count == 1)
  }

  @Test("an emoji keeps its colours, and moves no letter up or down")
  func emoji() throws {
    let heart = try picture("💚", "--set color=red")
    #expect(heart[200, 100][1] > heart[200, 100][0] + 20)
    func letters(_ text: String) throws -> [Double] {
      let picture = try picture(text, "--set align=left")
      return (0..<200).map { picture.green(45, $0) }
    }
    #expect(try letters("H").contains { $0 > 0.5 })
    #expect(try letters("H 💚").map { $0 > 0.5 } == letters("H").map { $0 > 0.5 })
  }

  @Test("a font is a family and weight, a file, or PHASELOOP_FONT")
  func fonts() throws {
    try box.run("cp \"$(fc-match --format=%{file} 'DejaVu Serif:bold')\" mine.ttf; echo no > bad.ttf")
    let bold = try picture("Wave", "--set 'font=DejaVu Serif Bold'")
    #expect(try bold.ink > 1.3 * picture("Wave", "--set 'font=DejaVu Serif'").ink)
    #expect(try picture("Wave", "--set 'font=dejavu serif 700'") == bold)
    #expect(try picture("Wave", "--set font=mine.ttf") == bold)
    #expect(try picture("Wave", "--set font=serif") != picture("Wave"))
    for font in ["bad.ttf", "gone.otf"] {
      let outcome = try box.attempt("phaseloop render a.json --set font=\(font) -o a.png")
      #expect(outcome.status == 2)
      #expect(outcome.errors.contains(font))
    }
    #expect(
      try box.run("phaseloop render a.json --set text=a --set font=Nonesuch -o a.png").errors.contains(
        "Nonesuch"))
    box.environment["PHASELOOP_FONT"] = "mine.ttf"
    #expect(try picture("Wave") == bold)
  }

  @Test("wrapped lines are even, and shrink only as far as the frame needs")
  func wrapping() throws {
    let even = lines(in: try picture("HE HE HE HE HE HE HE HE", "--set wrap=true"))
    #expect(even.count == 2)
    #expect(even.first == even.last)
    #expect(try abs(picture("HE", "--set wrap=true").ink / picture("HE").ink - 1) < 0.01)
    for text in [
      String(repeating: "HEH ", count: 60), String(repeating: "H", count: 150), #"H\nH\nH\nH\nH\nH"#,
    ] {
      let picture = try picture(text, "--set wrap=true")
      #expect((96...120).contains(picture.inkHeight))
      #expect(lines(in: picture).allSatisfy { $0.lowerBound >= 40 && $0.upperBound <= 360 })
    }
  }

  @Test("an SVG has the same lettering as the PNG")
  func svg() throws {
    let arguments = "--set 'text=Waves 💚 שלום, سلام' --set wrap=true --set color=yellow"
    try box.run("phaseloop render a.json \(arguments) --size 400x200 -o a.svg && rsvg-convert a.svg -o a.png")
    let ours = try box.still("a.json " + arguments, width: 400, height: 200)
    #expect(ours.ink > 1000)
    #expect(try box.decode("a.png", width: 400, height: 200)[0].meanDifference(from: ours) < 0.1)
  }

  @Test(
    "the podcast's title keeps clear of the line below", arguments: [[640, 360], [360, 360], [360, 640]])
  func podcast(size: [Int]) throws {
    func rows(title: String, episode: String) throws -> [Int] {
      let hidden = "--set emblem.alpha=0 --set bars.alpha=0 --set background=black"
      let picture = try box.still(
        "podcast \(hidden) --set title.text=$'\(title)' --set episode.text='\(episode)'", width: size[0],
        height: size[1])
      return (0..<size[1]).filter { (y: Int) in (0..<size[0]).contains { picture.green($0, y) > 0.2 } }
    }
    let below = try #require(try rows(title: "", episode: "Episode 12").first)
    for title in [#"Long\nevening\nprogram"#, String(repeating: "jolly ", count: 25)] {
      #expect(try #require(try rows(title: title, episode: "").last) < below)
    }
  }

  @Test("a WOFF or WOFF2 font draws as the font inside it does", arguments: ["woff", "woff2"])
  func webFonts(kind: String) throws {
    let box = try Sandbox()
    try box.run(
      """
      cp "$(fc-match -f '%{file}' 'DejaVu Serif:bold')" a.ttf && /usr/bin/python3 -c 'from fontTools.ttLib import TTFont
      font = TTFont("a.ttf"); font.flavor = "\(kind)"; font.save("a.\(kind)")'
      """)
    try box.write("a.json", #"{"layers": [{"shape": "text", "text": "Evening", "size": 400}]}"#)
    let web = try box.still("a.json --set font=a.\(kind)")
    #expect(try web == box.still("a.json --set font=a.ttf") && web != box.still("a.json"))
  }

  @Test(
    "Han characters take the forms of the text's language",
    arguments: [("这门直", "SC"), ("骨と直", "JP"), ("說骨直", "TC")])
  func hanForms(text: String, forms: String) throws {
    let box = try Sandbox()
    try box.write("a.json", #"{"layers": [{"shape": "text", "text": "\#(text)", "size": 400}]}"#)
    #expect(
      try box.still("a.json --set font=Inter")
        == box.still("a.json --set 'font=Inter, Noto Sans CJK \(forms)'"))
  }

  @Test("text that drifts a sixth of a pixel a frame moves in every frame")
  func drifting() throws {
    let box = try Sandbox()
    try box.write(
      "a.json", #"{"layers": [{"shape": "text", "text": "Tide", "size": 300, "offsetX": "t/160"}]}"#)
    let frames = try box.frames("a.json --duration 1 --fps 6")
    #expect(zip(frames, frames.dropFirst()).allSatisfy { $0 != $1 })
  }

  @Test("a notice breaks between words, unless a word is too long")
  func noticeLines() {
    #expect("files are played"[...].wrapped(toWidth: 12) == ["files are", "played"])
    #expect("to /a/very/long/path"[...].wrapped(toWidth: 10) == ["to", "/a/very/lo", "ng/path"])
    #expect("exactly ten"[...].wrapped(toWidth: 7) == ["exactly", "ten"])
  }
}
