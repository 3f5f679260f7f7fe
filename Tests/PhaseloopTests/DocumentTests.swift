import Foundation
import PhaseloopBuiltIn
import PhaseloopEngine
import PhaseloopStorage
import Testing

/// What the repository ships beside the code: fixtures of released formats, the manual and generated files.
struct DocumentTests {
  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    box.environment["ROOT"] = repository
  }

  @Test(
    "files of every format version draw what they always did",
    arguments: [
      ("v1-scene.json", 1.0), ("v1-playlist.json", 2.4), ("v1.take", 3.5), ("v2.take", 0.9),
      ("v1-own-names.json", 1.3), ("v3.take", 0.9), ("v3-jam.take", 0.1), ("v4.take", 0.1),
      ("v4-jam.take", 0.1),
    ])
  func fixtures(name: String, time: Double) throws {
    let path: String = "\(repository)/Tests/Fixtures/\(name)"
    let golden: Picture = try box.decode(path + ".png", width: 480, height: 270)[0]
    #expect(
      try box.still("'\(path)' --at \(time)", width: 480, height: 270).meanDifference(from: golden) < 0.1)
  }

  @Test("every example in the manual is valid, and every scene in it draws something")
  func examples() throws {
    let blocks: [String] = try box.run("cat \"$ROOT\"/README.md \"$ROOT\"/docs/*.md").output.components(
      separatedBy: "```json\n"
    ).dropFirst().map { $0.components(separatedBy: "```")[0] }
    #expect(blocks.count >= 7)
    for block in blocks {
      if block.contains("deadZone") {
        try box.write("config/phaseloop/settings.json", block)
        try box.run("SDL_VIDEODRIVER=dummy phaseloop --quit-after 0")
      } else {
        try box.write("example.json", block)
        try box.run("phaseloop check example.json")
        let picture: Picture = try box.still("example.json --at 1 --transparent", width: 640, height: 360)
        #expect(picture.ink > 100)
      }
    }
  }

  @Test("generated files are current; `make docs` writes them")
  func generated() throws {
    try box.run("phaseloop generate keys | diff - \"$ROOT\"/docs/keys.md >&2")
    try box.run("phaseloop generate schema | diff - \"$ROOT\"/assets/scene.schema.json >&2")
  }

  @Test("the schema accepts the built-in scenes and rejects a misspelt key")
  func schema() throws {
    let validate: String = "/usr/bin/python3 -m jsonschema \"$ROOT\"/assets/scene.schema.json"
    try box.run(
      "for name in $(phaseloop list | cut -f1); do phaseloop show $name | grep -v '^ *//' > $name.json; all=\"$all -i $name.json\"; done; \(validate) $all"
    )
    try box.write("bad.json", #"{"layers": [{"shape": "siri", "taper": 1}]}"#)
    #expect(try box.attempt(validate + " -i bad.json").errors.contains("'taper' is not one of"))
  }

  @Test("every scene file is built in, and saves as what it is")
  func builtIn() throws {
    #expect(
      try FileManager.default.contentsOfDirectory(atPath: repository + "/assets/scenes").sorted()
        == BuiltIn.sceneNames.map { $0 + ".json" }.sorted())
    #expect(BuiltIn.kinds.flatMap(\.scenes).sorted() == BuiltIn.sceneNames.sorted())
    for name in BuiltIn.sceneNames {
      let original: SceneMixer = try Library().open(name).start()
      let saved: SceneMixer = try Library().open(
        try box.write("saved.json", original.stage.scene.json.pretty)
      )
      .start()
      #expect(drawList(saved.stage) == drawList(original.stage))
    }
  }

  @Test("installing and uninstalling leave no file behind, and the completions complete")
  func installation() throws {
    try box.run(
      "\"$ROOT\"/assets/packaging/install $PHASELOOP \"$PWD/my usr\" && zsh -n my*/share/zsh/*/_phaseloop")
    #expect(try box.text("my usr/share/applications/mimeinfo.cache").contains("audio/mpeg=phaseloop.desktop"))
    let bash: String =
      "source my*/share/bash-completion/completions/phaseloop; COMP_WORDS=(phaseloop render --lo) COMP_CWORD=2; _phaseloop; echo $COMPREPLY"
    #expect(try box.run(bash).output == "--loop\n")
    #expect(
      try box.run(
        "PATH=\"$PWD/my usr/bin:$PATH\" fish -c 'source my*/share/fish/*/*; complete -C \"phaseloop render auro\"'"
      ).output.hasPrefix("aurora"))
    #expect(
      try box.run("\"$ROOT\"/assets/packaging/install --remove \"$PWD/my usr\"; find my* -type f").output
        .isEmpty)
  }
}
