/// A file as it was at one moment: enough to tell that it has been saved again since.
package struct FileRevision: Hashable, Sendable {
  package let path: String
  private let fingerprint: [Int]

  package init(path: String, fingerprint: [Int]) {
    self.path = path
    self.fingerprint = fingerprint
  }
}
