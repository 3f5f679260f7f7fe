import PhaseloopBase

/// A scene's entities. Each copy of a layer is one, for as long as the scene plays; so is each echo,
/// for as long as it lasts.
struct World: Sendable {
  private var entities: EntityPool = EntityPool()
  var copies: ComponentStore<Copy> = ComponentStore()
  var speeds: ComponentStore<Speed> = ComponentStore()
  var phases: ComponentStore<Phase> = ComponentStore()
  var alphas: ComponentStore<Alpha> = ComponentStore()
  var lineWidths: ComponentStore<LineWidth> = ComponentStore()
  var echoes: ComponentStore<Echo> = ComponentStore()
  var tints: ComponentStore<Tint> = ComponentStore()

  mutating func despawn(_ entity: Entity) {
    copies.remove(entity)
    speeds.remove(entity)
    phases.remove(entity)
    alphas.remove(entity)
    lineWidths.remove(entity)
    tints.remove(entity)
    echoes.remove(entity)
    entities.destroy(entity)
  }

  /// `firstSlot` is where the layer's offsets start among the inputs.
  mutating func spawn(_ copy: Copy, of layer: Layer, firstSlot: Int, phase: Double) -> Entity {
    func number(_ parameter: Parameter) -> DrivenNumber {
      let index = layer.settings.declaredIndex(of: parameter)
      return DrivenNumber(drive: layer.settings.drives[index], slot: firstSlot + index)
    }
    let entity = entities.create()
    copies.set(copy, for: entity)
    phases.set(Phase(phase), for: entity)
    speeds.set(Speed(number: number(Layer.speed)), for: entity)
    alphas.set(Alpha(number: number(Layer.alpha)), for: entity)
    lineWidths.set(LineWidth(number: number(Layer.lineWidth)), for: entity)
    let tint = Tint(
      colors: layer.settings.colors(Layer.color), axis: layer.settings.choice(Layer.colorBy, or: .stroke),
      shift: number(Layer.colorShift), blend: layer.settings.choice(Layer.blend, or: .normal))
    tints.set(tint, for: entity)
    return entity
  }

  /// An echo looks as its `source` does, and has no speed, so its phase stands still.
  mutating func spawn(_ echo: Echo, of source: Entity, phase: Double) -> Entity {
    let entity = entities.create()
    echoes.set(echo, for: entity)
    phases.set(Phase(phase), for: entity)
    if let copy = copies[source] { copies.set(copy, for: entity) }
    if let alpha = alphas[source] { alphas.set(alpha, for: entity) }
    if let lineWidth = lineWidths[source] { lineWidths.set(lineWidth, for: entity) }
    if let tint = tints[source] { tints.set(tint, for: entity) }
    return entity
  }
}
