import PhaseloopBase

/// The songs of an export, one after another.
package struct Album: Sendable {
  package struct Track: Sendable {
    /// Where it lies among the album's samples.
    package let samples: Range<Int>
    /// Nil to hear it as live sound is heard.
    package var song: SongMap?
    package var playing: NowPlaying
    package var lyrics: Captions?

    package init(samples: Range<Int> = 0..<0, song: SongMap? = nil, playing: NowPlaying = NowPlaying()) {
      self.samples = samples
      self.song = song
      self.playing = playing
    }

    package var start: Seconds { Double(samples.lowerBound) / Double(Audio.rate) }
    package var end: Seconds { Double(samples.upperBound) / Double(Audio.rate) }
  }

  /// Never empty. With no sound, there is one of which nothing is known.
  package var tracks: [Track]

  package init(tracks: [Track] = [Track()]) { self.tracks = tracks }

  package var length: Seconds { tracks[tracks.count - 1].end }

  /// Where the strongest section of its hardest song begins.
  package var peak: Seconds? {
    let peaks = tracks.compactMap { (track: Track) in
      track.song.map {
        (time: track.start + $0.peak.start, force: $0.force(ofSection: $0.section(at: $0.peak.start)))
      }
    }
    return peaks.max { $0.force < $1.force }?.time
  }

  /// After the end, it is the last.
  package func track(at time: Seconds) -> Track { tracks[tracks.lastIndex(by: time + 1e-9, \.start)] }
}
