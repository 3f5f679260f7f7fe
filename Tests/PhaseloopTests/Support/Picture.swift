import PhaseloopBase
import PhaseloopEngine
import PhaseloopExport
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopRaster

/// RGBA pixels to make claims about.
struct Picture: Equatable, CustomStringConvertible {
  let bytes: [UInt8]
  let width: Int
  let height: Int

  var description: String { "a picture of \(width)x\(height)" }

  static func split(_ bytes: [UInt8], width: Int, height: Int) -> [Picture] {
    stride(from: 0, to: bytes.count, by: width * height * 4).map {
      Picture(bytes: Array(bytes[$0...].prefix(width * height * 4)), width: width, height: height)
    }
  }

  subscript(x: Int, y: Int) -> [Int] { (0..<4).map { Int(bytes[(y * width + x) * 4 + $0]) } }

  func green(_ x: Int, _ y: Int) -> Double { Double(bytes[(y * width + x) * 4 + 1]) / 255 }

  /// The sum of the green channel, in pixels.
  var ink: Double { stride(from: 1, to: bytes.count, by: 4).reduce(0) { $0 + Double(bytes[$1]) } / 255 }

  /// The mean of the three colour channels.
  var meanLight: Double {
    Double(bytes.indices.reduce(0) { $1 % 4 == 3 ? $0 : $0 + Int(bytes[$1]) }) / Double(3 * width * height)
  }

  /// The rows from the first to the last that has a bright pixel.
  var inkHeight: Int {
    let rows: [Int] = (0..<height).filter { (y: Int) in (0..<width).contains { green($0, y) > 0.4 } }
    return (rows.last ?? 0) - (rows.first ?? 0)
  }

  func largestDifference(from other: Picture) -> Int {
    zip(bytes, other.bytes).reduce(0) { max($0, abs(Int($1.0) - Int($1.1))) }
  }

  func meanDifference(from other: Picture) -> Double {
    var sum = 0
    for index in 0..<min(bytes.count, other.bytes.count) {
      sum &+= abs(Int(bytes[index]) &- Int(other.bytes[index]))
    }
    return Double(sum) / Double(bytes.count)
  }
}

extension Picture {
  init(_ pixels: [UInt32], size: PixelSize) {
    self.init(bytes: pixels.withUnsafeBytes(Array.init), width: size.width, height: size.height)
  }

  init(_ list: DrawList, format: PixelFormat = .rgba) {
    let frame = FrameBuffer(size: list.size)
    Rasterizer(size: list.size, format: format, pool: WorkerPool(threadCount: 1)).draw(list, into: frame)
    self.init(frame.pixels, size: list.size)
  }
}

func scene(_ text: String) throws -> Scene {
  try Scene(reading: try Field(parsing: Array(text.utf8), source: "test.json"))
}

func drawList(_ stage: Stage, width: Int = 640, height: Int = 360) -> DrawList {

  var tracer = StageTracer(artwork: nil)
  var list = DrawList(size: PixelSize(width: width, height: height))
  tracer.trace(stage, at: 1, size: list.size, into: &list)
  return list
}

/// A scene of one layer, whose members are given without their braces.
func drawList(layer: String, width: Int = 640, height: Int = 360) throws -> DrawList {
  drawList(Stage(try scene("{\"layers\": [{\(layer)}]}")), width: width, height: height)
}

/// The frames of a job with these numbers, which may go past its end.
func pictures(_ job: RenderJob, _ frames: [Int]) throws -> [Picture] {
  let sequence = try FrameSequence(job, artwork: nil, pool: WorkerPool(threadCount: 2))
  return try frames.map { Picture(try sequence.pixels(ofFrame: $0), size: job.size) }
}

/// The message that `work` fails with, or nothing.
func refusal(_ work: () throws -> Any) -> String {
  do { _ = try work() } catch { return "\(error)" }
  return ""
}
