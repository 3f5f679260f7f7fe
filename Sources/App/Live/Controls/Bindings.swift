import PhaseloopBase
import PhaseloopEngine
import PhaseloopStorage

/// What a key or a pad's button or axis can be bound to.
package enum Control: String, CaseIterable, Sendable {
  // A pad's axes.
  case leftX, leftY, rightX, rightY
  // Keys that push a stick one way.
  case leftUp, leftDown, leftLeft, leftRight, rightUp, rightDown, rightLeft, rightRight
  case swell, slow
  case previousLayer, nextLayer, alphaDown, alphaUp, previousScene, nextScene
  case mutate, undo, palette, tap, gesture, blackout, panel, browser, menu, learn, record, help
  case jump1, jump2, jump3, jump4, jump5, jump6, jump7, jump8, jump9
  case jam, punch, burst, mirror, stutter, calmer, wilder
  case pause, nextSong, previousSong, shuffle
  case fullscreen, close, quit, picture, save, demo
  case none

  /// The rest quit, write, leave fullscreen, or would open the way to one of those.
  var isHarmless: Bool {
    ![.menu, .learn, .record, .fullscreen, .quit, .picture, .save, .demo].contains(self)
  }

  /// For `jump1` to `jump9`: which favourite or entry, from 0.
  var jumpIndex: Int? { rawValue.hasPrefix("jump") ? Int(rawValue.suffix(1)).map { $0 - 1 } : nil }

  var hit: JamControls.Channel? { JamControls.Channel(rawValue: rawValue) }
  var stickAxis: StickAxis? { StickAxis(rawValue: rawValue) }

  /// What a pad's button that has this control does in the jam.
  var inJam: Control { Self.jamControls[self] ?? self }

  private static let jamControls: [Control: Control] = [
    .mutate: .punch, .undo: .burst, .palette: .mirror, .panel: .stutter, .nextLayer: .wilder,
    .previousLayer: .calmer, .alphaUp: .palette, .alphaDown: .undo,
  ]

  /// How far it goes through the scenes.
  var sceneStep: Int { self == .nextScene ? 1 : self == .previousScene ? -1 : 0 }

  /// For one that goes to another scene.
  var cue: Cue? { jumpIndex.map(Cue.shortcut) ?? (sceneStep == 0 ? nil : .step(sceneStep)) }
}

/// Which keys and pad inputs do what, and how the sticks feel. Names are SDL's, in lower case.
package struct Bindings: Sendable {
  /// By position on the keyboard, named as on a US one.
  package var keys: [String: Control] = [
    "w": .leftUp, "s": .leftDown, "a": .leftLeft, "d": .leftRight,
    "up": .rightUp, "down": .rightDown, "left": .rightLeft, "right": .rightRight,
    "space": .swell, "left shift": .slow, "right shift": .slow,
    "[": .previousLayer, "]": .nextLayer, "-": .alphaDown, "=": .alphaUp, "pageup": .previousScene,
    "pagedown": .nextScene,
    "t": .tap, "m": .mutate, "backspace": .undo, "c": .palette, "tab": .panel, "r": .record, "h": .help,
    "f1": .help,
    "f": .fullscreen, "f11": .fullscreen, "escape": .close, "p": .picture, "return": .demo,
    "keypad enter": .demo,
    "g": .gesture, "l": .learn, "b": .blackout, "o": .browser, "application": .menu, "menu": .menu,
    "1": .jump1, "2": .jump2, "3": .jump3, "4": .jump4, "5": .jump5, "6": .jump6, "7": .jump7, "8": .jump8,
    "9": .jump9,
    "j": .jam, "q": .punch, "e": .burst, "z": .mirror, "x": .stutter, ",": .calmer, ".": .wilder,
    "ctrl+q": .quit, "ctrl+s": .save, "audioplay": .pause, "audiostop": .pause, "audionext": .nextSong,
    "audioprev": .previousSong,
  ]

  package var pad: [String: Control] = [
    "leftx": .leftX, "lefty": .leftY, "rightx": .rightX, "righty": .rightY, "righttrigger": .swell,
    "lefttrigger": .slow,
    "dpup": .nextLayer, "dpdown": .previousLayer, "dpleft": .alphaDown, "dpright": .alphaUp,
    "leftshoulder": .previousScene, "rightshoulder": .nextScene,
    "a": .mutate, "b": .undo, "x": .palette, "y": .panel, "start": .record, "back": .help,
    "leftstick": .tap, "rightstick": .gesture, "guide": .menu,
  ]

  /// The share of a stick's travel that does nothing. A worn stick rests at up to 15% on each axis.
  package var deadZone: Double = 0.22
  package var rumbles: Bool = true
  package var inverted: Set<StickAxis> = []
  /// The controls that can be reached at all. The help and the pages show no others.
  private(set) var offered: Set<Control> = Set(Control.allCases)
  /// What knobs and pads have been taught.
  package var midi: [MIDIControl: MIDIBinding] = [:]

  package init() {}

  /// The defaults, changed by a settings file.
  package init(reading root: Field, keyNames: [String]) throws {
    try root.checkVersion(newest: SettingsFile.formatVersion)
    try root.allow(keys: ["version", "deadZone", "invert", "rumble", "keys", "pad", "midi"] + Taste.sections)
    deadZone = try root["deadZone"]?.number(in: 0...0.9) ?? deadZone
    rumbles = try root["rumble"]?.bool() ?? rumbles
    inverted = Set(try root["invert"]?.elements().map { try $0.choice(called: "axis") } ?? [])
    try Self.read(root["keys"], names: keyNames + keyNames.map { "ctrl+" + $0 }, into: &keys)
    try Self.read(root["pad"], names: pad.keys.sorted(), into: &pad)
    for (name, field) in try root["midi"]?.members() ?? [] {
      midi[try reporting(at: field.place) { try MIDIControl(name) }] = try MIDIBinding(reading: field)
    }
  }

  mutating func keepHarmless() {
    offered = offered.filter(\.isHarmless)
    keys = keys.filter(\.value.isHarmless)
    pad = pad.filter(\.value.isHarmless)
  }

  private static func read(_ section: Field?, names: [String], into table: inout [String: Control]) throws {
    for (name, field) in try section?.members() ?? [] {
      guard names.contains(name.lowercased()) else { throw field.unknownKey(name, among: names) }
      table[name.lowercased()] = try field.choice(called: "control") as Control
    }
  }
}
