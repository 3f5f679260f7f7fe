import PhaseloopArtwork
import PhaseloopBase
import PhaseloopEngine
import PhaseloopFrames
import PhaseloopLive
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopRaster
import PhaseloopStorage
import Synchronization

/// Plays the scenes that the browser shows, small, on another thread. Those that it stops asking for are dropped.
final class Thumbnails: ThumbnailSource {
  private var wanted: [String] = []
  private var size: PixelSize = PixelSize(width: 1, height: 1)
  private let gallery: Gallery
  /// One new picture of each.
  private var round: BackgroundWork<Void>?

  init(library: Library, artwork: Artwork, allowsFlashes: Bool) {
    gallery = Gallery(library: library, artwork: artwork, allowsFlashes: allowsFlashes)
  }

  func thumbnail(of name: String, size: PixelSize) -> Bitmap? {
    wanted.append(name)
    self.size = size
    return gallery.pictures.withLock { $0[name] }.flatMap { $0.size == size ? $0 : nil }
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

private final class Gallery: Sendable {
  let pictures: Mutex<[String: Bitmap]> = Mutex([:])
  private let miniatures: Mutex<[String: Miniature]> = Mutex([:])
  private let library: Library
  private let artwork: Artwork
  private let allowsFlashes: Bool

  init(library: Library, artwork: Artwork, allowsFlashes: Bool) {
    (self.library, self.artwork, self.allowsFlashes) = (library, artwork, allowsFlashes)
  }

  func draw(_ names: [String], size: PixelSize, at tick: Int) {
    pictures.withLock { $0 = $0.filter { names.contains($0.key) } }
    miniatures.withLock { (playing: inout [String: Miniature]) in
      playing = playing.filter { names.contains($0.key) && $0.value.size == size }
      for name in names {
        let miniature =
          playing[name]
          ?? Miniature(
            try? library.preview(name), size: size, at: tick, artwork: artwork, allowsFlashes: allowsFlashes)
        playing[name] = miniature
        let picture = miniature.picture(at: tick)
        pictures.withLock { $0[name] = picture }
      }
    }
  }
}

private final class Miniature {
  /// At their true width, a scene's lines would be too faint to see.
  private static let boldness: Float = 1.8

  let size: PixelSize
  /// Nil for a file that does not open, which says why when it is chosen.
  private var mixer: SceneMixer?
  private var tick: Int
  private let compositor: Compositor
  /// Its own, so that one scene's flashes do not blur the whole browser.
  private let filter: FlashFilter?

  init(_ mixer: SceneMixer?, size: PixelSize, at tick: Int, artwork: Artwork, allowsFlashes: Bool) {
    self.mixer = mixer
    self.mixer?.blackout = Blackout()
    self.size = size
    self.tick = tick
    let pool = WorkerPool(threadCount: 1)
    filter = allowsFlashes ? nil : FlashFilter(isTransparent: false, pool: pool)
    compositor = Compositor(for: .preview, artwork: artwork, pool: pool)
    compositor.painter = Rasterizer(size: size, format: .rgba, smoke: Smoke(for: size), pool: pool)
  }

  func picture(at now: Int) -> Bitmap? {
    for _ in 0..<(now - tick).clamped(to: 0...Tick.rate) { mixer?.step() }
    tick = now
    guard let mixer else { return nil }
    let position = Double(now - now % 2)
    compositor.compose(at: position, trailReach: 0) { _ in Snapshot(mixer) }
    for (index, item) in compositor.list.items.enumerated() {
      if case .stroke(let width) = item.form {
        compositor.list.items[index].form = .stroke(width: width * Self.boldness)
      }
    }
    let frame = compositor.frame(at: position)
    filter?.calm(ShownPicture(frame, isTransparent: false), at: Tick.seconds(in: now))
    return Bitmap(size: size, pixels: frame.pixels)
  }
}
