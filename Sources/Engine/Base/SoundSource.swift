/// A microphone, or a monitor of what some speakers play.
package struct SoundSource: Equatable, Sendable {
  /// What the sound system knows it by.
  package let identity: String
  package let name: String
  package let isMonitor: Bool
  /// Whether it is the default microphone, or monitors the default speakers.
  package let isDefault: Bool

  package init(identity: String, name: String, isMonitor: Bool, isDefault: Bool) {
    self.identity = identity
    self.name = name
    self.isMonitor = isMonitor
    self.isDefault = isDefault
  }
}

extension [SoundSource] {
  /// What a word after `--audio` means: "mic", "system", or part of a name.
  package func source(for word: String) -> SoundSource? {
    if word.matches("system") { return first { $0.isMonitor && $0.isDefault } }
    if word.matches("mic") { return first { !$0.isMonitor && $0.isDefault } ?? first { !$0.isMonitor } }
    return first { $0.name.matches(word) } ?? first { $0.name.mentions(word) }
  }
}
