import Testing

struct ImageTests {
  /// Pixels by their place, over a background of green.
  private static let looks: [String: [SIMD2<Int>: [Int]]] = [
    "turned": [
      [12, 3]: [255, 0, 0], [3, 12]: [0, 0, 255], [28, 3]: [0, 0, 255], [12, 28]: [0, 0, 255],
    ],
    "blue": [[9, 9]: [0, 0, 255]], "grey": [[9, 9]: [188, 188, 188]], "half": [[9, 9]: [120, 187, 0]],
    "clear": [[9, 9]: [153, 153, 153], [3, 3]: [0, 255, 0], [28, 28]: [0, 255, 0]],
  ]

  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    try box.write(".logs/a.json", #"{"background": "lime", "layers": [{"shape": "image"}]}"#)
    try box.run("/usr/bin/python3 '\(repository)/Tests/Tools/make-images.py'")
  }

  @Test("orientation, colour profiles, transparency and first frames show as in a browser")
  func appearance() throws {
    #expect(box.files().count > 50)
    for name in box.files() {
      let picture = try box.still(".logs/a.json --set file=\(name)", width: 32, height: 32)
      for (place, color) in try #require(Self.looks[String(name.prefix(while: \.isLetter))]) {
        let pixel = picture[place.x, place.y]
        #expect(zip(pixel, color).allSatisfy { abs($0 - $1) <= 4 }, "\(name) at \(place): \(pixel)")
      }
    }
  }

  @Test(
    "a picture that is cut off or too large is refused by name",
    arguments: ["png", "jpg", "webp", "gif", "tif"])
  func refusals(suffix: String) throws {
    try box.run(
      "/usr/bin/python3 -c \"from PIL import Image; Image.new('L', (8193, 8)).save('wide.\(suffix)')\" && "
        + "head -c 40 wide.\(suffix) > cut.\(suffix)")
    for (stem, words) in [("wide", "8192x8192"), ("cut", "cannot be read")] {
      let outcome = try box.attempt("phaseloop render .logs/a.json --set file=\(stem).\(suffix) -o out.png")
      #expect(outcome.status == 2)
      #expect(outcome.errors.contains("\(stem).\(suffix)"))
      #expect(outcome.errors.contains(words), "\(outcome.errors)")
    }
  }

  @Test("an SVG is as sharp as the picture, whatever size it names")
  func sharpSVG() throws {
    let box = try Sandbox()
    try box.write(
      "a.svg",
      "<svg viewBox='0 0 24 24' width='24' height='24'><circle cx='12' cy='12' r='9' fill='#fff'/></svg>")
    try box.write("a.json", #"{"background": "black", "layers": [{"shape": "image", "file": "a.svg"}]}"#)
    let picture = try box.still("a.json", width: 480, height: 480)
    // A sharp edge half lights about one pixel for each of its length.
    #expect(
      Double((0..<480 * 480).count { (0.1...0.9).contains(picture.green($0 % 480, $0 / 480)) }) < 2 * .pi
        * 180)
    #expect(abs(picture.ink / (.pi * 180 * 180) - 1) < 0.01)
  }

  @Test("a JPEG that is cut off is refused, but not for its last two bytes", arguments: ["", #"\377\331"#])
  func cutJPEG(ending: String) throws {
    try box.run(
      "ffmpeg -v error -f lavfi -i testsrc2 -frames:v 1 .logs/a.jpg; head -c -2 .logs/a.jpg > .logs/b.jpg; "
        + "(head -c 5000 .logs/a.jpg; printf '\(ending)') > .logs/c.jpg")
    #expect(
      try box.still(".logs/a.json --set file=.logs/a.jpg") == box.still(".logs/a.json --set file=.logs/b.jpg")
    )
    let outcome = try box.attempt("phaseloop render .logs/a.json --set file=.logs/c.jpg -o a.png")
    #expect(outcome.status == 2 && outcome.errors.contains("c.jpg"))
  }

  @Test("an SVG gets a warning for what is not drawn")
  func reusedShapes() throws {
    try box.write(
      ".logs/a.svg",
      ##"<svg width="9" height="9"><defs><rect id="a" width="9" height="9"/></defs><use href="#a"/></svg>"##)
    #expect(
      try box.run("phaseloop render .logs/a.json --set file=.logs/a.svg -o .logs/a.png").errors.contains(
        "<use>"))
  }
}
