extension Sequence {
  /// The first element of each identity, in order.
  package func unique<Identity: Hashable>(by identity: (Element) -> Identity) -> [Element] {
    var seen: Set<Identity> = []
    return filter { seen.insert(identity($0)).inserted }
  }
}
