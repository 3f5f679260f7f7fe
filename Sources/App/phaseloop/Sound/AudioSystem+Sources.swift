import PhaseloopBase
import SDL

// Which device a word after `--audio` means.
extension AudioSystem {
  var monitorNames: [String] { deviceNames(capturing: true).filter { $0.mentions("monitor") } }

  /// `source` is "mic", "system", or part of a device's name.
  func captureDevice(for source: String) -> String? {
    let names: [String] = deviceNames(capturing: true)
    let monitors: [String] = monitorNames
    if source.matches("system") {
      let speakers: String? = names.isEmpty ? nil : defaultName(capturing: false)
      return monitors.first { speakers.map($0.hasSuffix) ?? false } ?? monitors.first
    }
    guard source.matches("mic") else {
      return names.first(where: source.matches) ?? names.first { $0.mentions(source) }
    }
    let microphones: [String] = names.filter { !monitors.contains($0) }
    let usual: String? = microphones.isEmpty ? nil : defaultName(capturing: true)
    return microphones.first { $0 == usual } ?? microphones.first
  }
}
