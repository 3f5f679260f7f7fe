// An array that keeps its length is a history: the last few values of something, oldest first.
extension Array {
  mutating func push(_ value: Element) { push(contentsOf: CollectionOfOne(value)) }

  mutating func push(contentsOf values: some Collection<Element>) {
    removeFirst(values.count)
    append(contentsOf: values)
  }
}
