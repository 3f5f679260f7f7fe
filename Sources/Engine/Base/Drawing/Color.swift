/// An sRGB colour with straight alpha; each channel is 0...1.
@usableFromInline package struct Color: Equatable, Sendable {
  @usableFromInline package var rgba: SIMD4<Float>

  package static let white: Color = Color(hex: 0xFFFFFF)
  package static let black: Color = Color(hex: 0)

  @inlinable package init(rgba: SIMD4<Float>) { self.rgba = rgba }

  package init(hex: UInt32, alpha: Float = 1) {
    rgba = SIMD4(Float(hex >> 16 & 255) / 255, Float(hex >> 8 & 255) / 255, Float(hex & 255) / 255, alpha)
  }

  /// At full saturation and brightness. `hue` counts turns from red.
  package init(hue: Double) {
    func channel(_ offset: Double) -> Float {
      Float((abs(flooredRemainder(hue * 6 + offset, 6) - 3) - 1).clamped(to: 0...1))
    }
    rgba = SIMD4(channel(0), channel(4), channel(2), 1)
  }

  /// Reads `#rgb`, `#rgba`, `#rrggbb`, `#rrggbbaa` or a CSS name.
  package init(parsing text: String) throws {
    let name: String = text.trimmed.lowercased()
    guard var digits = name.hasPrefix("#") ? String(name.dropFirst()) : Self.names[name] else {
      let hint: String = suggestion(for: name, among: Self.names.keys.sorted())
      throw Problem.badInput(
        "unknown colour \(quoted(text))" + (hint.isEmpty ? "; write #rrggbb or a CSS name" : hint))
    }
    if digits.count <= 4 { digits = String(digits.flatMap { [$0, $0] }) }
    if digits.count == 6 { digits += "ff" }
    guard digits.count == 8, digits.allSatisfy(\.isHexDigit), let value = UInt32(digits, radix: 16) else {
      throw Problem.badInput("\(quoted(text)) is not a colour; write #rgb, #rrggbb, #rrggbbaa or a CSS name")
    }
    self.init(hex: value >> 8, alpha: Float(value & 255) / 255)
  }

  @inlinable package var alpha: Float {
    get { rgba.w }
    set { rgba.w = newValue }
  }

  /// `#rrggbb`, without the alpha.
  package var hex: String { "#" + (0..<3).map { Self.digits(rgba[$0]) }.joined() }

  /// As `init(parsing:)` reads it.
  package var text: String { hex + (alpha < 1 ? Self.digits(alpha) : "") }

  package var overBlack: Color { Color(rgba: SIMD4(rgba.x * alpha, rgba.y * alpha, rgba.z * alpha, 1)) }

  /// Black or white, whichever shows on it.
  package var contrast: Color { (rgba * SIMD4(0.3, 0.6, 0.1, 0)).sum() > 0.55 ? .black : .white }

  @inlinable package func mixed(with other: Color, _ amount: Float) -> Color {
    Color(rgba: amount == 1 ? other.rgba : rgba + (other.rgba - rgba) * amount)
  }

  /// The light that a channel's value stands for.
  package static func linear(_ value: Float) -> Float {
    value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4)
  }

  package static func encoded(_ light: Float) -> Float {
    (light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055).clamped(to: 0...1)
  }

  private static func digits(_ channel: Float) -> String {
    String(Int(channel.clamped(to: 0...1) * 255 + 0.5), radix: 16).padded(toLeft: 2, with: "0")
  }
}

extension RandomAccessCollection<Color> where Index == Int {
  /// The colour at `shade`, with these stops spread evenly over 0...1.
  @inlinable package func color(at shade: Float) -> Color {
    let position: Float = shade.clamped(to: 0...1) * Float(count - 1)
    let first: Int = startIndex + Int(position)
    return self[first].mixed(with: self[Swift.min(first + 1, endIndex - 1)], position - Float(Int(position)))
  }
}

/// A vertical gradient; flat when both ends are the same.
package struct Gradient: Equatable, Sendable {
  package var top: Color
  package var bottom: Color

  package init(top: Color, bottom: Color) {
    self.top = top
    self.bottom = bottom
  }

  package var middle: Color { top.mixed(with: bottom, 0.5) }
  package var contrast: Color { middle.contrast }

  package func mixed(with other: Gradient, _ amount: Float) -> Gradient {
    Gradient(top: top.mixed(with: other.top, amount), bottom: bottom.mixed(with: other.bottom, amount))
  }
}
