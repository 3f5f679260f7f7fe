import PhaseloopArtwork
import PhaseloopBase
import PhaseloopEngine
import PhaseloopFrames
import PhaseloopLive
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopStorage
import Synchronization

/// Plays the scenes that the browser shows, or a loop that was just kept, small, on another thread. Those that it stops asking for are dropped.
final class Thumbnails: ThumbnailSource {
  private var wanted: [Subject] = []
  private var kept: Subject?
  private var size: PixelSize = PixelSize(width: 1, height: 1)
  private let gallery: Gallery
  /// One new picture of each.
  private var round: BackgroundWork<Void>?

  init(library: Library, artwork: Artwork, allowsFlashes: Bool) {
    gallery = Gallery(library: library, artwork: artwork, allowsFlashes: allowsFlashes)
  }

  func playOnce(_ take: String) { kept = Subject(name: take, shelf: nil) }

  func thumbnail(of name: String, on shelf: Browser.Shelf, size: PixelSize) -> Bitmap? {
    kept = nil
    return picture(of: Subject(name: name, shelf: shelf), size: size)
  }

  func keptLoop(size: PixelSize) -> Bitmap? {
    if gallery.ended.withLock({ $0 }) == kept { kept = nil }
    return kept.flatMap { picture(of: $0, size: size) }
  }

  private func picture(of subject: Subject, size: PixelSize) -> Bitmap? {
    wanted.append(subject)
    self.size = size
    return gallery.pictures.withLock { $0[subject] }.flatMap { $0.size == size ? $0 : nil }
  }

  /// `position` counts ticks.
  func endFrame(at position: Double) {
    defer { if !wanted.isEmpty { wanted = [] } }
    guard round == nil ? !wanted.isEmpty : round?.answer != nil else { return }
    let work = BackgroundWork { [gallery, wanted, size] in gallery.draw(wanted, size: size, at: Int(position))
    }
    round = wanted.isEmpty ? nil : work
  }
}

private struct Subject: Hashable {
  let name: String
  /// Nil for a loop that has just been kept, which plays once.
  let shelf: Browser.Shelf?

  var playsOnce: Bool { shelf == nil }
}

private final class Gallery: Sendable {
  let pictures: Mutex<[Subject: Bitmap]> = Mutex([:])
  /// The last that has nothing more to show.
  let ended: Mutex<Subject?> = Mutex(nil)
  private let miniatures: Mutex<[Subject: Miniature]> = Mutex([:])
  let library: Library
  let artwork: Artwork
  let allowsFlashes: Bool

  init(library: Library, artwork: Artwork, allowsFlashes: Bool) {
    (self.library, self.artwork, self.allowsFlashes) = (library, artwork, allowsFlashes)
  }

  func draw(_ subjects: [Subject], size: PixelSize, at tick: Int) {
    pictures.withLock { $0 = $0.filter { subjects.contains($0.key) } }
    miniatures.withLock { (playing: inout [Subject: Miniature]) in
      playing = playing.filter { subjects.contains($0.key) && $0.value.size == size }
      for subject in subjects {
        guard subject.shelf != .albums else {
          let cover = artwork.image(at: subject.name, size: size, covering: true)
          pictures.withLock { $0[subject] = cover }
          continue
        }
        let miniature = playing[subject] ?? Miniature(of: subject, size: size, at: tick, in: self)
        playing[subject] = miniature
        let picture = miniature.picture(at: tick)
        pictures.withLock { $0[subject] = picture }
        if picture == nil { ended.withLock { $0 = subject } }
      }
    }
  }
}

private final class Miniature {
  /// In bytes. A longer take would be slow to read, so it shows the scene that it opens with.
  private static let longestReplay: Int = 16_000_000
  /// At their true width, a scene's lines would be too faint to see.
  private static let boldness: Float = 1.8

  let size: PixelSize
  /// Nil once it has ended, and for a file that does not open, which says why when it is chosen.
  private var mixer: SceneMixer?
  /// For a take.
  private var show: Show?
  private var ticksLeft: Int = .max
  private var tick: Int
  private let compositor: Compositor
  /// Its own, so that one scene's flashes do not blur the whole browser.
  private let filter: FlashFilter?

  init(of subject: Subject, size: PixelSize, at tick: Int, in gallery: Gallery) {
    self.size = size
    self.tick = tick
    let pool = WorkerPool(threadCount: 1)
    filter = gallery.allowsFlashes ? nil : FlashFilter(isTransparent: false, pool: pool)
    compositor = Compositor.preview(size: size, artwork: gallery.artwork, pool: pool)
    if subject.playsOnce || subject.shelf == .loops, FileStatus(subject.name)?.size ?? 0 < Self.longestReplay,
      let take = try? gallery.library.open(subject.name)
    {
      show = Show(take)
      if subject.playsOnce { ticksLeft = Tick.count(in: take.length ?? 0) }
      // A take is named after its main scene, which is more likely to be in the middle than at the start.
      for _ in 0...Tick.count(in: subject.playsOnce ? 0 : min(10, (take.length ?? 0) / 2)) { stepTake() }
    } else if !subject.playsOnce {
      mixer = try? gallery.library.preview(subject.name)
      mixer?.blackout = Blackout()
    }
  }

  func picture(at now: Int) -> Bitmap? {
    for _ in 0..<(now - tick).clamped(to: 0...Tick.rate) {
      if show == nil { mixer?.step() } else { stepTake() }
    }
    tick = now
    guard let mixer else { return nil }
    let frame = compositor.frame(of: Snapshot(mixer), atTick: now, boldness: Self.boldness)
    filter?.calm(ShownPicture(frame, isTransparent: false), at: Tick.seconds(in: now))
    return Bitmap(size: size, pixels: frame.pixels)
  }

  private func stepTake() {
    try? show?.tick(hearing: nil)
    ticksLeft -= 1
    mixer = ticksLeft < 0 ? nil : show?.mixer
  }
}
