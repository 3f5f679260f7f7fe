import PhaseloopBase

/// What is printed on a pad for each of SDL's names.
func padLabels(for family: PadFamily) -> [String: String] {
  let common: [String: String] = [
    "leftx": "↔", "lefty": "↕", "rightx": "↔", "righty": "↕", "dpup": "↑", "dpdown": "↓", "dpleft": "←",
    "dpright": "→",
  ]
  let names: [String] =
    PadFamily.plainButtons + ["lefttrigger", "righttrigger", "leftstick", "rightstick", "guide"]
  let labels: [String] =
    switch family {
    case .xbox:
      ["A", "B", "X", "Y", "LB", "RB", "Back", "Start", "LT", "RT", "LS", "RS", "Guide"]
    case .playStation:
      ["Cross", "Circle", "Square", "Triangle", "L1", "R1", "Share", "Options", "L2", "R2", "L3", "R3", "PS"]
    case .nintendo: ["A", "B", "X", "Y", "L", "R", "Minus", "Plus", "ZL", "ZR", "LS", "RS", "Home"]
    case .numbered: PadFamily.plainButtons.indices.map { "\($0 + 1)" }
    }
  return common.merging(zip(names, labels)) { $1 }
}
