import Foundation
import PackagePlugin

/// Compiles the built-in scenes and the demo into the program, again whenever one of them changes.
@main struct EmbedScenes: BuildToolPlugin {
  func createBuildCommands(context: PluginContext, target: Target) throws -> [Command] {
    let root = context.package.directoryURL
    let script = root.appending(path: "Plugins/EmbedScenes/embed")
    let output = context.pluginWorkDirectoryURL.appending(path: "EmbeddedTexts.swift")
    let scenes = try ["assets/scenes", "assets/overlays", "assets/playlists"].flatMap {
      try FileManager.default.contentsOfDirectory(
        at: root.appending(path: $0), includingPropertiesForKeys: nil)
    }
    let files = scenes.filter { $0.pathExtension == "json" }
    return [
      .buildCommand(
        displayName: "Embedding the built-in scenes", executable: URL(filePath: "/bin/sh"),
        arguments: [script.path, output.path] + files.map(\.path).sorted(), inputFiles: [script] + files,
        outputFiles: [output])
    ]
  }
}
