/// A scene's entities. Each copy of a layer is one, for as long as the scene plays; so is each echo,
/// for as long as it lasts.
struct World: Sendable {
  private var entities: EntityPool = EntityPool()
  var copies: ComponentStore<Copy> = ComponentStore()
  var speeds: ComponentStore<Speed> = ComponentStore()
  var phases: ComponentStore<Phase> = ComponentStore()
  var echoes: ComponentStore<Echo> = ComponentStore()

  mutating func despawn(_ entity: Entity) {
    copies.remove(entity)
    speeds.remove(entity)
    phases.remove(entity)
    echoes.remove(entity)
    entities.destroy(entity)
  }

  mutating func spawn(_ copy: Copy, speed: Speed, phase: Double) -> Entity {
    let entity = entities.create()
    copies.set(copy, for: entity)
    phases.set(Phase(phase), for: entity)
    speeds.set(speed, for: entity)
    return entity
  }

  /// An echo is the same copy as its `source`, and has no speed, so its phase stands still.
  mutating func spawn(_ echo: Echo, of source: Entity, phase: Double) -> Entity {
    let entity = entities.create()
    echoes.set(echo, for: entity)
    phases.set(Phase(phase), for: entity)
    if let copy = copies[source] { copies.set(copy, for: entity) }
    return entity
  }
}
