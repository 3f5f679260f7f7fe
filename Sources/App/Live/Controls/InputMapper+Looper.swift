import PhaseloopEngine

// The gesture looper's button.

extension InputMapper {
  struct Pass {
    var recorder: GestureRecorder
    /// As it began, with that moment on top: all that is moved in a pass is one step of undo.
    let undoStack: UndoStack
    let start: UndoStack.Step
  }

  /// Begins a pass, or closes the one that has begun. Returns what happened, in words.
  mutating func togglePass(on stage: Stage, into commands: inout [Command]) -> String {
    guard let pass = pass.take() else {
      var stack = undoStack
      stack.push(step(on: stage))
      pass = Pass(recorder: GestureRecorder(on: stage), undoStack: stack, start: step(on: stage))
      return stage.gestures.isEmpty ? "recording a gesture; click again to loop it" : "overdubbing"
    }
    guard let gesture = pass.recorder.closed(on: stage) else { return "nothing moved, so nothing loops" }
    let gestures = stage.gestures + [gesture]
    guard gestures.count <= Gesture.mostPasses, gestures.valueCount <= Gesture.mostValues else {
      return "the looper is full; undo a pass, or hold its button to clear them all"
    }
    undoStack = pass.undoStack
    undoStack.joinMove()
    go(to: UndoStack.Step(offsets: pass.start.offsets, gestures: gestures), on: stage, into: &commands)
    return "looping \(gesture.bars) bar\(gesture.bars == 1 ? "" : "s")"
  }

  mutating func clearGestures(on stage: Stage, into commands: inout [Command]) {
    pass = nil
    guard !stage.gestures.isEmpty else { return }
    undoStack.push(step(on: stage))
    go(to: UndoStack.Step(offsets: step(on: stage).offsets, gestures: []), on: stage, into: &commands)
  }
}
