import PhaseloopArtwork
import PhaseloopBase
import PhaseloopEngine
import PhaseloopFrames
import PhaseloopPainting
import PhaseloopStorage

extension Snapshot {
  /// Stores its look as a PNG of itself or, if that needs other files, as a scene file. Returns its path.
  func storeLook(in folder: UserFolder, title: String, artwork: Artwork) throws -> String {
    // It has only the scene: no overlay, card, fade or player.
    var stage = mixer.stage
    stage.jam = Jam()
    var dialled = stage
    dialled.replaceScene(with: stage.scene.standingAlone(with: Sleeve(artwork, playing: playing)))
    let scene = try SceneText(of: dialled)
    guard dialled.scene.artworkPaths.isEmpty else {
      return try folder.save(scene.bytes, on: .scenes, title: title)
    }
    var snapshot = Snapshot(SceneMixer(stage))
    snapshot.playing = playing
    let size = PixelSize(width: 1280, height: 720)
    let frame = Compositor.preview(size: size, artwork: artwork).frame(of: snapshot)
    let bytes = try LookFile.encode(frame.pixels, size: size, scene: scene)
    return try folder.save(bytes, on: .looks, title: title)
  }
}
