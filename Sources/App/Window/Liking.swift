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

  private let stage: Stage
  private let playing: NowPlaying
  private let artwork: Artwork

  /// It has only the scene: no overlay, card, fade or player.
  init(_ snapshot: Snapshot, artwork: Artwork) {
    var stage = snapshot.mixer.stage
    stage.jam = Jam()
    self.stage = stage
    playing = snapshot.playing
    self.artwork = artwork
  }

  /// As a PNG of itself or, if it needs other files, as a scene file. Returns its path.
  func store(in folder: UserFolder, title: String) throws -> String {
    let sleeve = Sleeve(artwork, playing: playing)
    var dialled = stage
    dialled.replaceScene(with: stage.scene.standingAlone(with: sleeve))
    guard dialled.scene.artworkPaths.isEmpty else {
      return try folder.save(try SceneText(of: dialled).bytes, on: .scenes, title: title)
    }
    let pool = WorkerPool(threadCount: 1)
    let compositor = Compositor(for: .preview, artwork: artwork, pool: pool)
    compositor.painter = Rasterizer(size: Self.size, format: .rgba, pool: pool)
    var snapshot = Snapshot(SceneMixer(stage))
    snapshot.playing = playing
    compositor.compose(at: 0, trailReach: 0) { _ in snapshot }
    let bytes = try LookFile.encode(
      compositor.frame(at: 0).pixels, size: Self.size, scene: try SceneText(of: dialled))
    return try folder.save(bytes, on: .looks, title: title)
  }
}
