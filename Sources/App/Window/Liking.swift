import PhaseloopArtwork
import PhaseloopBase
import PhaseloopEngine
import PhaseloopFrames
import PhaseloopPainting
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
    var snapshot = Snapshot(SceneMixer(stage))
    snapshot.playing = shown.playing
    let frame = Compositor.preview(size: Self.size, artwork: artwork).frame(of: snapshot)
    let bytes = try LookFile.encode(frame.pixels, size: Self.size, scene: scene)
    return try folder.save(bytes, on: .looks, title: title)
  }
}
