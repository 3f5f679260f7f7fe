import PhaseloopEngine

// A snapshot holds its echoes, since what they remember happened before the take began.
extension TakeFormat {
  static func json(_ echo: EchoRecord, in scene: Scene) -> JSON {
    let inputs = echo.birth.inputs

    return .object([
      "layer": JSON(echo.layer), "time": JSON(echo.birth.time), "beat": json(echo.birth.beat),
      "tick": JSON(echo.birth.tick), "phases": JSON(echo.phases.map(JSON.init)),
      "offsets": echo.offsets.isEmpty ? nil : JSON(echo.offsets.map { json($0.id, $0.offset, in: scene) }),
      "swell": inputs.swell == 0 ? nil : JSON(inputs.swell),
      "sound": inputs.sound == SoundFrame() ? nil : JSON(inputs.sound.stored),
      "trace": inputs.sound.trace.isEmpty ? nil : JSON(inputs.sound.storedTrace),
    ])
  }

  static func echo(from field: Field) throws -> EchoRecord {
    var birth = Instant()
    birth.time = try field.required("time").number(in: -1e11...1e11)
    birth.tick = try field["tick"]?.number(in: -1e11...1e11) ?? 0
    birth.beat = try beat(from: try field.required("beat"))
    birth.inputs.swell = try field["swell"]?.number(in: 0...1) ?? 0
    if let sound = field["sound"] { birth.inputs.sound = try SoundFrame(stored: sound) }
    if let trace = field["trace"] { try birth.inputs.sound.readTrace(trace) }
    return EchoRecord(
      layer: try field.required("layer").integer(in: 0...Scene.mostLayers), birth: birth,
      offsets: try field["offsets"]?.elements().map(offset) ?? [],
      phases: try field.required("phases").elements().map { try $0.number(in: numbers) })
  }
}
