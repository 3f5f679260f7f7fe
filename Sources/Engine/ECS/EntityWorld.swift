/// A value that entities can have. It names its store, so a query compiles to plain array access.
protocol Component: Sendable {
  associatedtype World
  static var store: WritableKeyPath<World, ComponentStore<Self>> { get }
}

/// A struct of component stores. Being a value, a world can be copied and run ahead.
protocol EntityWorld {
  var entities: EntityPool { get set }
  mutating func removeComponents(of entity: Entity)
}

extension EntityWorld {
  mutating func spawn() -> Entity { entities.create() }

  mutating func despawn(_ entity: Entity) {
    removeComponents(of: entity)
    entities.destroy(entity)
  }

  /// Gives `entity` a component, or replaces the one it has. A stale entity gets nothing.
  mutating func set<A: Component>(_ component: A, for entity: Entity) where A.World == Self {
    if entities.contains(entity) { self[keyPath: A.store].set(component, for: entity) }
  }

  subscript<A: Component>(entity: Entity, _ type: A.Type) -> A? where A.World == Self {
    self[keyPath: A.store][entity]
  }

  /// Visits every entity that has both components, to change the first.
  mutating func update<A: Component, B: Component>(_ body: (inout A, B) -> Void)
  where A.World == Self, B.World == Self {
    let others: ComponentStore<B> = self[keyPath: B.store]
    self[keyPath: A.store].update { (value: inout A, entity: Entity) in
      if let other = others[entity] { body(&value, other) }
    }
  }
}

extension ComponentStore {
  mutating func update(_ body: (inout Value, Entity) -> Void) {
    for position in values.indices { body(&values[position], owners[position]) }
  }
}
