import PhaseloopBase

package struct Background: Sendable {
  package var gradient: Gradient = Gradient(top: .black, bottom: .black)
  /// A picture that covers the gradient; empty for none.
  package var image: String = ""
  package var imageAlpha: Double = 1

  /// Whether palettes leave it as it is.
  var isLocked: Bool = false

  init() {}

  init(reading field: Field) throws {
    guard case .object = field.json.content else {
      gradient = Gradient(top: try field.color(), bottom: try field.color())
      return
    }
    try field.allow(keys: ["top", "bottom", "image", "alpha", "locked"])
    gradient = Gradient(
      top: try field["top"]?.color() ?? .black, bottom: try field["bottom"]?.color() ?? .black)
    isLocked = try field["locked"]?.bool() ?? false
    image = try field["image"]?.filePath() ?? ""
    imageAlpha = try field["alpha"]?.number(in: 0...1) ?? 1
  }

  var json: JSON {
    guard gradient.top != gradient.bottom || !image.isEmpty || isLocked else {
      return JSON(gradient.top.text)
    }
    return .object([
      "top": JSON(gradient.top.text), "bottom": JSON(gradient.bottom.text),
      "image": image.isEmpty ? nil : JSON(image),
      "alpha": imageAlpha == 1 ? nil : JSON(imageAlpha), "locked": isLocked ? JSON(true) : nil,
    ])
  }
}
