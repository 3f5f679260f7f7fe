/// The components of one type, packed in a dense array, with constant-time lookup by entity.
package struct ComponentStore<Value: Sendable>: Sendable {
  var values: [Value] = []
  var owners: [Entity] = []
  /// For each entity index, the position in `values`, or -1.
  var positions: [Int] = []

  package init() {}

  package var count: Int { values.count }

  func position(of entity: Entity) -> Int? {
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
}
