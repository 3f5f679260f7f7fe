import PhaseloopBase
import PhaseloopPosix
import PhaseloopText

/// The fonts that scenes have asked for. What is wrong with one is said once, and the text is still drawn.
struct Fonts {
  private static let most: Int = 64

  private var open: [String: Font] = [:]
  private var hasWarnedOfCharacter: Bool = false

  mutating func load(file path: String) throws {
    if open[path] == nil { open[path] = try Font(file: Path.absolute(path)) }
  }

  mutating func font(_ name: String) -> Font {
    if let font = open[name] { return font }
    if open.count >= Self.most { open = [:] }
    var font: Font?
    if let path = name.isFontFile ? name : name.isEmpty ? Host.variable("PHASELOOP_FONT") : nil {
      do { font = try Font(file: Path.absolute(path)) } catch { warn("\(error)") }
    }
    let found = font ?? Font(named: name.isFontFile ? "" : name)
    if !found.isInstalled { warn("the font \(quoted(name)) is not installed, so another is used") }
    open[name] = found
    return found
  }

  mutating func lettering(_ line: String, font name: String, size: Int) -> Lettering? {
    let lettering = font(name).lettering(line, size: size)
    if lettering?.isComplete == false, !hasWarnedOfCharacter {
      warn("no font has all of \(quoted(line)); install one, such as fonts-noto, or set PHASELOOP_FONT")
      hasWarnedOfCharacter = true
    }
    return lettering
  }
}
