import Drawing
import ECS

/// A scene's entities. Each copy of a layer is one, with a phase and a speed; so is each stroke that a copy
/// makes, with its own alpha, line width, colour and blend.
package struct World: EntityWorld, Sendable {
  package var entities: EntityPool = EntityPool()
  var copies: ComponentStore<Copy> = ComponentStore()
  var motors: ComponentStore<Motor> = ComponentStore()
  var speeds: ComponentStore<Speed> = ComponentStore()
  var phases: ComponentStore<Phase> = ComponentStore()
  var strokes: ComponentStore<Strokes> = ComponentStore()
  var alphas: ComponentStore<Alpha> = ComponentStore()
  var lineWidths: ComponentStore<LineWidth> = ComponentStore()
  var tints: ComponentStore<Tint> = ComponentStore()

  package mutating func removeComponents(of entity: Entity) {
    copies.remove(entity)
    motors.remove(entity)
    speeds.remove(entity)
    phases.remove(entity)
    strokes.remove(entity)
    alphas.remove(entity)
    lineWidths.remove(entity)
    tints.remove(entity)
  }
}

/// Which copy of which layer an entity is.
struct Copy: Component {
  static var store: WritableKeyPath<World, ComponentStore<Copy>> { \.copies }
  let layer: Int
  let index: Int
  let count: Int
}

/// Where a copy's speed comes from.
struct Motor: Component {
  static var store: WritableKeyPath<World, ComponentStore<Motor>> { \.motors }
  let setting: Value
  /// The position of the speed's offset among the inputs.
  let slot: Int
  /// The constant that closes a loop.
  var trim: Double = 0
}

struct Speed: Component {
  static var store: WritableKeyPath<World, ComponentStore<Speed>> { \.speeds }
  var radiansPerSecond: Double = 0
}

/// The phase that has accumulated, before and after the last tick.
struct Phase: Component {
  static var store: WritableKeyPath<World, ComponentStore<Phase>> { \.phases }
  var previous: Double
  var current: Double
  /// The distance covered, counting both directions.
  var travelled: Double = 0

  init(_ radians: Double) {
    previous = radians
    current = radians
  }

  mutating func advance(by radians: Double) {
    previous = current
    current += radians
    travelled += abs(radians)
  }
}

/// A copy's stroke entities, in drawing order.
struct Strokes: Component {
  static var store: WritableKeyPath<World, ComponentStore<Strokes>> { \.strokes }
  var entities: [Entity] = []
}

struct Alpha: Component {
  static var store: WritableKeyPath<World, ComponentStore<Alpha>> { \.alphas }
  let value: Double
}

struct LineWidth: Component {
  static var store: WritableKeyPath<World, ComponentStore<LineWidth>> { \.lineWidths }
  let units: Double
}

struct Tint: Component {
  static var store: WritableKeyPath<World, ComponentStore<Tint>> { \.tints }
  /// The stroke's one colour; nil when the layer's colours run along it.
  let color: Color?
  let blend: Blend
}
