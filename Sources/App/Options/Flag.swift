/// One command-line option. Parsing, `--help`, the man page and shell completions all come from this.
package struct Flag: Sendable, Equatable {
  package let name: String
  /// What its value is called; nil for a switch.
  package let value: String?
  package let help: String
  var letter: String?
  /// Values to complete.
  var choices: [String] = []
  var isValueOptional: Bool { value?.hasPrefix("[") == true && value?.hasSuffix("]") == true }
  var isTime: Bool { value == "TIME" }
  var takesFile: Bool { ["FILE", "OUT", "SOURCE", "SCENE"].contains(value) }

  var synopsis: String { (letter.map { "-\($0), " } ?? "") + "--\(name)" + (value.map { " " + $0 } ?? "") }

  private init(
    _ name: String, _ value: String?, letter: String? = nil, choices: [String] = [], _ help: String
  ) {
    self.name = name
    self.value = value
    self.letter = letter
    self.choices = choices
    self.help = help
  }

  package static let fullscreen: Flag = Flag("fullscreen", nil, "fill the screen")
  package static let display: Flag = Flag("display", "N", "open on this display, counted from 0")
  package static let size: Flag = Flag(
    "size", "WxH", choices: namedSizes.map(\.key), "in pixels, or 720p, 1080p, 4k, square or portrait")
  package static let jam: Flag = Flag(
    "jam", nil, "start in the jam, where the sticks are hands and the buttons are hits")
  package static let progress: Flag = Flag(
    "progress", nil, "show the progress bar even when not on a terminal")
  package static let noHUD: Flag = Flag("no-hud", nil, "show no hint, readout or notice")
  package static let demo: Flag = Flag("demo", nil, "play the demo until someone touches a control")
  package static let audio: Flag = Flag(
    "audio", "SOURCE", choices: ["mic", "system", "none"],
    "answer sound: mic, system, app:NAME, none, part of a device name, or a file, folder or .m3u")
  package static let audioFile: Flag = Flag(
    "audio", "FILE", "answer a file, folder or .m3u; a video gets it as its sound")
  package static let overlay: Flag = Flag(
    "overlay", "SCENE", "draw a scene's layers, or a logo, over whatever plays; it may be repeated")
  package static let captions: Flag = Flag(
    "captions", "FILE", "show an SRT, WebVTT or LRC file in time with the sound")
  package static let maxSize: Flag = Flag(
    "max-size", "SIZE", "fit an MP4, WebM or GIF under a size such as 8MB")
  package static let range: Flag = Flag("range", "FROM,TO", "the values of x, such as -5,5 or 0,2pi")
  package static let stream: Flag = Flag(
    "stream", "FILE", "send the picture as NUT to a named pipe, or - for standard output")
  package static let transparentWindow: Flag = Flag(
    "transparent", nil, "drop the background, on the desktop and in the stream")
  package static let onTop: Flag = Flag("on-top", nil, "stay above other windows")
  package static let wallpaper: Flag = Flag("wallpaper", nil, "play behind the desktop's windows (X11)")
  package static let fullResolution: Flag = Flag("full-resolution", nil, "never draw fewer pixels to keep up")
  package static let kiosk: Flag = Flag(
    "kiosk", nil, "fullscreen, and guests can only play; hold Ctrl+Q to quit")
  package static let fpsCap: Flag = Flag(
    "fps", "N", choices: ["24", "30", "60"], "draw no more frames a second than this")
  package static let midi: Flag = Flag(
    "midi", "[NAME]", "listen to MIDI devices: all, or those with NAME in theirs")
  package static let osc: Flag = Flag(
    "osc", "[ADDRESS:]PORT", "listen for OSC, on 127.0.0.1 unless an address is given")
  package static let gain: Flag = Flag("gain", "N", "multiply the sound by N, in place of automatic gain")
  package static let record: Flag = Flag("record", "FILE", "record the performance as a take")
  package static let save: Flag = Flag("save", "FILE", "on exit, write the scene as it was dialled in")
  package static let quitAfter: Flag = Flag("quit-after", "TIME", "close the window after this long")
  package static let stats: Flag = Flag("stats", "FILE", "on exit, write frame counts and times as JSON")
  package static let output: Flag = Flag(
    "output", "OUT", letter: "o", ".png .svg .mp4 .webm .gif .mov, frames/%04d.png, or - for raw RGBA")
  package static let fps: Flag = Flag(
    "fps", "N", choices: ["24", "25", "29.97", "30", "50", "60"],
    "frames a second (60; a GIF 50); 29.97 and 30000/1001 work too")
  package static let at: Flag = Flag(
    "at", "TIME", "the start, as 80 or 1:20; peak for the strongest section; best for the best loop")
  package static let duration: Flag = Flag(
    "duration", "TIME", "by default the length of the take, playlist or sound, else 10")
  package static let loop: Flag = Flag("loop", nil, "make the end run into the start with no seam")
  package static let shutter: Flag = Flag(
    "shutter", "SHARE", choices: ["0.5", "1"], "blur motion over this share of each frame, from 0 to 1")
  package static let noLookahead: Flag = Flag(
    "no-lookahead", nil, "hear a sound file only as it plays, as live sound is heard")
  package static let allowFlashes: Flag = Flag(
    "allow-flashes", nil, "do not calm flashes, even those that can cause seizures")
  package static let seed: Flag = Flag("seed", "N", "choose the show that a playlist's director makes")
  package static let mood: Flag = Flag(
    "mood", "MOOD", choices: ["calm", "wild"], "calm or wild: direct the show so, whatever the music is")
  package static let ground: Flag = Flag(
    "ground", "GROUND", choices: ["dark", "light"], "dark or light: keep the show on such backgrounds")
  package static let without: Flag = Flag(
    "without", "NAME,...", "leave these scenes and palettes out of the show")
  package static let sheet: Flag = Flag("sheet", nil, "write one PNG with a frame from each shot of the show")
  package static let fade: Flag = Flag(
    "fade", "IN,OUT", "fade picture, captions and sound in and out, over these seconds")
  package static let delay: Flag = Flag(
    "delay", "MS", "show the picture this much later than the sound; it is remembered")
  package static let bpm: Flag = Flag("bpm", "N", "the tempo wherever no music sets one (120)")
  package static let bars: Flag = Flag(
    "bars", "N", "the duration in bars of four beats: the song's own, unless --bpm is given")
  package static let transparent: Flag = Flag(
    "transparent", nil, "drop the background (PNG, SVG, WebM, MOV and -)")
  package static let codec: Flag = Flag(
    "codec", "NAME", choices: ["prores", "hap", "h264", "vp9"], "for .mov: prores (the default) or hap")
  package static let force: Flag = Flag("force", nil, "overwrite a file that exists, whatever it holds")
  package static let set: Flag = Flag(
    "set", "[LAYER.]KEY=VALUE", "change a key; LAYER is a name or an index from 0")
  package static let renderer: Flag = Flag(
    "renderer", "NAME", choices: ["auto", "cpu", "gpu"],
    "auto, cpu or gpu; only the window takes the GPU unasked")
  package static let threads: Flag = Flag("threads", "N", "threads to draw with (one for each core, up to 8)")
  package static let frames: Flag = Flag("frames", "N", "how many frames to time (120)")
  package static let json: Flag = Flag("json", nil, "print the times as JSON")
  package static let help: Flag = Flag("help", nil, letter: "h", "show this help")
  package static let version: Flag = Flag("version", nil, "show the version")

  static let namedSizes: KeyValuePairs<String, String> = [
    "720p": "1280x720", "1080p": "1920x1080", "4k": "3840x2160", "square": "1080x1080",
    "portrait": "1080x1920",
  ]
}
