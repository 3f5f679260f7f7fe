/// The components of one type, packed in a dense array, with constant-time lookup by entity.
package struct ComponentStore<Value: Sendable>: Sendable {
  private var values: [Value] = []
  private var owners: [Entity] = []
  /// For each entity index, the position in `values`, or -1.
  private var positions: [Int] = []

  package init() {}

  private func position(of entity: Entity) -> Int? {
    guard entity.index < positions.count else { return nil }
    let position: Int = positions[entity.index]
    return position >= 0 && owners[position].generation == entity.generation ? position : nil
  }

  package subscript(entity: Entity) -> Value? {
    position(of: entity).map { values[$0] }
  }

  package mutating func set(_ value: Value, for entity: Entity) {
    if let position = position(of: entity) {
      values[position] = value
      return
    }
    while positions.count <= entity.index { positions.append(-1) }
    positions[entity.index] = values.count
    values.append(value)
    owners.append(entity)
  }

  package mutating func remove(_ entity: Entity) {
    guard let position = position(of: entity), let last = owners.last else { return }
    values.swapAt(position, values.count - 1)
    owners[position] = last
    positions[last.index] = position
    positions[entity.index] = -1
    values.removeLast()
    owners.removeLast()
  }

  /// Visits every entity that is in both stores, to change its component in this one.
  mutating func update<Other>(with others: ComponentStore<Other>, _ body: (inout Value, Other) -> Void) {
    for position in values.indices {
      if let other = others[owners[position]] { body(&values[position], other) }
    }
  }
}
