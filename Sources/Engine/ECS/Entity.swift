/// A handle to a thing in a world. The generation tells it from a later thing in the same slot.
package struct Entity: Hashable, Sendable {
  package let index: Int
  package let generation: Int
}

/// Hands out entities, and knows which are alive.
package struct EntityPool: Sendable {
  private var generations: [Int] = []
  private var freeSlots: [Int] = []

  package init() {}

  package mutating func create() -> Entity {
    if let index = freeSlots.popLast() { return Entity(index: index, generation: generations[index]) }
    generations.append(0)
    return Entity(index: generations.count - 1, generation: 0)
  }

  package func contains(_ entity: Entity) -> Bool {
    generations.indices.contains(entity.index) && generations[entity.index] == entity.generation
  }

  package mutating func destroy(_ entity: Entity) {
    guard contains(entity) else { return }
    generations[entity.index] += 1
    freeSlots.append(entity.index)
  }
}
