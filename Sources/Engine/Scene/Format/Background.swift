import PhaseloopBase

package struct Background: Sendable {
  package var gradient: Gradient = Gradient(top: .black, bottom: .black)
  /// A picture that covers the gradient; empty for none.
  package var image: String = ""
  package var imageAlpha: Double = 1

  init() {}

  init(reading field: Field, locate: PathLocator) throws {
    guard case .object = field.json.content else {
      gradient = Gradient(top: try field.color(), bottom: try field.color())
      return
    }
    try field.allow(keys: ["top", "bottom", "image", "alpha"])
    gradient = Gradient(
      top: try field["top"]?.color() ?? .black, bottom: try field["bottom"]?.color() ?? .black)
    image = try field["image"]?.path(locate) ?? ""
    imageAlpha = try field["alpha"]?.number(in: 0...1) ?? 1
  }

  var json: JSON {
    guard gradient.top != gradient.bottom || !image.isEmpty else { return JSON(gradient.top.text) }
    return .object([
      "top": JSON(gradient.top.text), "bottom": JSON(gradient.bottom.text),
      "image": image.isEmpty ? nil : JSON(image),
      "alpha": imageAlpha == 1 ? nil : JSON(imageAlpha),
    ])
  }
}
