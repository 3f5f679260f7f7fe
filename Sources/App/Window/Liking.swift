import PhaseloopArtwork
import PhaseloopBase
import PhaseloopEngine
import PhaseloopFrames
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopRaster
import PhaseloopStorage

/// The look that is on screen, to be stored on another thread.
struct Liking: Sendable {
  private static let size: PixelSize = PixelSize(width: 1280, height: 720)

  private let shown: Snapshot
  private let artwork: Artwork

  init(_ shown: Snapshot, artwork: Artwork) { (self.shown, self.artwork) = (shown, artwork) }

  /// As a PNG of itself or, if it needs other files, as a scene file. Returns its path.
  func store(in folder: UserFolder, title: String) throws -> String {
    // It has only the scene: no overlay, card, fade or player.
    var stage = shown.mixer.stage
    stage.jam = Jam()
    var dialled = stage
    dialled.replaceScene(with: stage.scene.standingAlone(with: Sleeve(artwork, playing: shown.playing)))
    let scene = try SceneText(of: dialled)
    guard dialled.scene.artworkPaths.isEmpty else {
      return try folder.save(scene.bytes, on: .scenes, title: title)
    }
    let pool = WorkerPool(threadCount: 1)
    let compositor = Compositor(for: .preview, artwork: artwork, pool: pool)
    compositor.painter = Rasterizer(size: Self.size, format: .rgba, pool: pool)
    var snapshot = Snapshot(SceneMixer(stage))
    snapshot.playing = shown.playing
    compositor.compose(at: 0, trailReach: 0) { _ in snapshot }
    let bytes = try LookFile.encode(compositor.frame(at: 0).pixels, size: Self.size, scene: scene)
    return try folder.save(bytes, on: .looks, title: title)
  }
}
