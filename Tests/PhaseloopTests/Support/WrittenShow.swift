import Foundation
import Testing

/// What `phaseloop direct` has printed, as another program's JSON reader sees it.
struct WrittenShow {
  struct Shot: Equatable {
    let time: Double
    let scene: String
    let palette: String
    let transition: String
    let line: String

    /// What the demo says of its scene.
    var mood: String? { WrittenShow.demo[scene]?["mood"] as? String }
    var shows: [String] { WrittenShow.demo[scene]?["shows"] as? [String] ?? [] }
  }

  private static var demo: [String: [String: Any]] {
    let data = FileManager.default.contents(atPath: repository + "/assets/playlists/demo.json") ?? Data()
    let entries = (try? JSONSerialization.jsonObject(with: data) as? [String: Any])?["playlist"]
    return Dictionary(
      uniqueKeysWithValues: (entries as? [[String: Any]] ?? []).map { ("\($0["play"] ?? "")", $0) })
  }

  /// As the manual lists them.
  static let families: [(isLight: Bool, names: [String])] = {
    let manual = (try? String(contentsOfFile: repository + "/docs/palettes.md", encoding: .utf8)) ?? ""
    return manual.split(separator: "\n").filter { $0.hasPrefix("| Dark |") || $0.hasPrefix("| Light |") }.map
    {
      ($0.hasPrefix("| Light"), $0.matches(of: /`(\w+)`/).map { String($0.1) })
    }
  }()

  let text: String
  let shots: [Shot]

  init(_ arguments: String, in box: Sandbox) throws {
    text = try box.run("phaseloop direct \(arguments)").output
    let root = try #require(try JSONSerialization.jsonObject(with: Data(text.utf8)) as? [String: Any])
    let lines = text.split(separator: "\n").dropFirst().dropLast()
    let entries = try #require(root["playlist"] as? [[String: Any]])
    try #require(entries.count == lines.count)
    shots = try zip(entries, lines).map { (entry: [String: Any], line: Substring) in
      let time = try #require(entry["at"] as? String).split(separator: ":").reduce(0) {
        60 * $0 + (Double($1) ?? .nan)
      }
      return Shot(
        time: time, scene: try #require(entry["play"] as? String),
        palette: "\(try #require((entry["set"] as? [String: Any])?["palette"]))",
        transition: try #require(entry["transition"] as? String), line: String(line))
    }
  }

  func shot(at time: Double) throws -> Shot { try #require(shots.last { $0.time <= time }) }

  /// The positions in `families` of the named palettes that some shots wear.
  static func families(of shots: some Sequence<Shot>) -> Set<Int> {
    Set(shots.compactMap { (shot: Shot) in families.firstIndex { $0.names.contains(shot.palette) } })
  }
}
