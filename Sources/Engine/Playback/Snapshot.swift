import PhaseloopBase

/// The show at one moment: all that a picture is traced from.
package struct Snapshot: Sendable {
  /// What the end of a loop fades into, and how far it has.
  struct Lead: Sendable {
    let mixer: SceneMixer
    let fraction: Double
    let share: Double
  }

  package let mixer: SceneMixer
  /// How far through the mixer's last tick the picture lies.
  package let fraction: Double
  /// In an export, what the scene on show was opened by.
  package internal(set) var name: String = ""
  var lead: Lead?
  package var playing: NowPlaying = NowPlaying()
  /// The place in the sound that captions are timed by, if there is one.
  package var songTime: Seconds?
  /// The song's own words, and the place in it.
  package var lyrics: (captions: Captions, time: Seconds)?
  /// Whether they are shown though no layer has a place for them.
  package var wantsLyrics: Bool = false
  /// How long ago the song's card began to come in.
  package var cardAge: Seconds = .infinity

  package init(_ mixer: SceneMixer, at fraction: Double = 1) {
    self.mixer = mixer
    self.fraction = fraction
  }

  package var showsLyrics: Bool {
    wantsLyrics || mixer.stage.showsCaption || mixer.overlays.contains(where: \.showsCaption)
  }

  /// For a picture that flows.
  package var smokePast: SmokePast? { SmokePast(of: mixer) ?? lead.flatMap { SmokePast(of: $0.mixer) } }
}
