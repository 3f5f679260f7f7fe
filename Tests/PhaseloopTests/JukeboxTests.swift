import PhaseloopArtwork
import PhaseloopBase
import PhaseloopPosix
import PhaseloopSound
import PhaseloopStorage
import Testing

/// Skipping among four songs and a bad file. Each song is a steady level that tells its number.
struct JukeboxTests {
  private let box: Sandbox
  private let start: Jukebox

  init() throws {
    box = try Sandbox()
    try box.run("mkdir a; echo junk > a/5.wav")
    for song in 1...4 {
      try box.run("ffmpeg -v error -f lavfi -i aevalsrc=0.\(song):d=0.1:s=48000 a/\(song).wav")
    }
    start = try Jukebox(SongList([box.path("a")]), opener: Song.Opener(artwork: Artwork(), looksAhead: false))
  }

  /// Nil once the list has ended.
  private func nextHeard(on jukebox: inout Jukebox) -> Int? {
    while !jukebox.hasEnded {
      if let level = jukebox.nextBlock().samples.first(where: { $0.x != 0 })?.x {
        return Int((Double(level) / 3276.8).rounded())
      }
      Host.sleep(seconds: 0.001)
    }
    return nil
  }

  @Test(
    "skips add up while it is paused",
    arguments: [
      ([.next], 2), ([.next, .next], 3), ([.next, .next, .next, .previous, .previous], 2),
      ([.previous, .previous], 1),
    ] as [([MusicRequest], Int)])
  func paused(skips: [MusicRequest], song: Int) {
    var jukebox = start
    for request in [.pause(true)] + skips + [.pause(false)] { jukebox.follow(request) }
    #expect(nextHeard(on: &jukebox) == song)
  }

  @Test("after a list has ended on a bad file, going back plays its last song")
  func afterEnd() {
    var jukebox = start
    while nextHeard(on: &jukebox) != nil {}
    jukebox.follow(.previous)
    #expect(nextHeard(on: &jukebox) == 4)
  }
}
