import Testing

struct MaxSizeTests {
  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    try box.run("ffmpeg -v error -f lavfi -i anoisesrc=d=2:seed=1 .logs/a.wav")
  }

  @Test(
    "a file comes in under its size, uses most of it, and keeps its length",
    arguments: [
      ("a.mp4", "100kB", 100_000), ("a.mp4", "0.6MB", 600_000), ("a.webm", "120KiB", 122_880),
      ("a.gif", "500 KB", 500_000), ("a.gif", "150k", 150_000),
    ])
  func fitting(file: String, size: String, bytes: Int) throws {
    try box.run("phaseloop render bloom --audio .logs/a.wav --size 320x180 --max-size '\(size)' -o \(file)")
    #expect((bytes * 3 / 4...bytes).contains(try box.bytes(file).count))
    let length = try box.run("ffprobe -v error -show_entries format=duration -of csv=p=0 \(file)").output
    #expect(abs(try #require(Double(length.dropLast())) - 2) < 0.05)
    #expect(box.files() == [file])
  }

  @Test(
    "a size that cannot be met is refused, and costs nothing",
    arguments: [
      ("a.mp4 --max-size 1kB", "does not fit"), ("a.mp4 --max-size 4kB", "the least was"),
      ("a.gif --max-size 2kB", "does not fit"), ("a.mov --max-size 8MB", "MP4, WebM and GIF"),
      ("a.mp4 --max-size 8,5MB", "such as 8MB"), ("a.png --sheet --max-size 1MB", "--sheet"),
    ])
  func refusals(arguments: String, words: String) throws {
    let outcome = try box.attempt("phaseloop render bloom --size 320x180 --duration 2 -o \(arguments)")
    #expect(outcome.status == 2)
    #expect(outcome.errors.contains(words), "\(outcome.errors)")
    #expect(box.files().isEmpty)
  }

  @Test("a GIF that fits gives up nothing", arguments: ["", "--fps 50"], [1.3, 2, 5])
  func whole(flags: String, room: Double) throws {
    let command = "phaseloop plot 'sin(x)' --size 160x90 --duration 2 \(flags)"
    try box.run("\(command) -o whole.gif")
    let whole = try box.bytes("whole.gif")
    try box.run("\(command) --max-size \(Int(Double(whole.count) * room)) -o a.gif")
    #expect(try box.bytes("a.gif") == whole)
  }
}
