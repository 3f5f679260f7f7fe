import PhaseloopBase
import PhaseloopEngine

/// What anyone asks of the show. Pads, keys, the pages, MIDI and OSC make these, and `LivePlayer.serve` alone acts on them.
enum Request {
  // Buttons and sticks.
  case press(Control, seat: Int = 0)
  case hold(Control, seat: Int)
  /// As Esc does, but it never quits.
  case closePages
  /// MIDI or OSC has moved a stick or a trigger.
  case push

  // The scene's values.
  case set([(id: ParameterID, value: Double)])
  case move(Fader, to: Double)
  /// It does nothing until the knob has caught up with the value.
  case turn(MIDIControl, Fader, from: Double, to: Double)
  /// A drum pad, which is let go at a force of 0.
  case strike(MIDIControl, Fader, force: Double)

  // The beat.
  case tempo(Double)
  case clock(MIDIClock.Message, port: Int)

  // The programme.
  case scene(Cue, Cue.Timing = .now)
  case holdProgramme(Bool)
  /// Nil leaves these two to the playlist again.
  case fade(Seconds?)
  case transition(Transition?)
  case black(Bool)
  case overlayAlpha([Overlays.Place], Double, over: Seconds)
  case overlayText([Overlays.Place], String)

  // What is remembered.
  case learn(MIDIControl, target: String)
  case listen(to: SoundChoice)
  /// This part of it has been changed.
  case taste(Taste.Key)
  /// Of what is on screen.
  case dislike

  /// A page wants something of a file or a device, which changes nothing in the player.
  case effect(Effect)
}
