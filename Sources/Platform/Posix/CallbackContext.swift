/// An object that a C library hands back to its callbacks. The library does not keep it alive.
package protocol CallbackContext: AnyObject {}

extension CallbackContext {
  /// What to give the library.
  package var asContext: UnsafeMutableRawPointer { Unmanaged.passUnretained(self).toOpaque() }

  package static func from(_ context: UnsafeMutableRawPointer?) -> Self? {
    context.map { Unmanaged<Self>.fromOpaque($0).takeUnretainedValue() }
  }
}
