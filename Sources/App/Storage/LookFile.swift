import PhaseloopBase
import PhaseloopImages
import PhaseloopPosix

/// A PNG of a scene, with that scene inside it. It names no file, so it can be sent to anyone and opened from anyone.
package enum LookFile {
  /// Of the text chunk. The scene has its own format version.
  private static let keyword: String = "phaseloop"

  package static func isOne(_ path: String) -> Bool { Path.suffix(of: path) == UserFolder.Shelf.looks.suffix }

  /// `pixels` are opaque RGBA.
  package static func encode(_ pixels: [UInt32], size: PixelSize, scene: SceneText) throws -> [UInt8] {
    try PNG.encode(
      pixels, size: size, hasAlpha: false, note: (keyword, String(decoding: scene.bytes, as: UTF8.self)))
  }

  static func sceneText(in path: String) throws -> [UInt8] {
    _ = try File(reading: path)
    guard FileStatus(path)?.isRegular == true,
      let text = PNG.note(keyword, in: path, longest: TextFile.largestSize)
    else {
      throw Problem.badInput(
        "\(path): is a picture with no scene in it; only a liked look has one, and a program that shrinks it may drop that"
      )
    }
    return text
  }
}
