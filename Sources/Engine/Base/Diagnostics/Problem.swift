/// A failure, worded for the person who ran the program.
package struct Problem: Error, Equatable, CustomStringConvertible {
  package enum Kind: Sendable {
    /// A wrong call or a bad file, which the user can mend.
    case badInput
    /// Anything else, such as a full disk.
    case failure
  }

  package let kind: Kind
  package let description: String

  package static func badInput(_ message: String) -> Problem {
    Problem(kind: .badInput, description: message)
  }

  package static func failure(_ message: String) -> Problem {
    Problem(kind: .failure, description: message)
  }

  /// The same problem, with the place where it was met in front.
  package func at(_ place: String) -> Problem {
    Problem(kind: kind, description: "\(place): \(description)")
  }
}

/// Runs `work`, and names `place` in any problem that it throws.
package func reporting<Result>(at place: @autoclosure () -> String, _ work: () throws -> Result) throws
  -> Result
{
  do {
    return try work()
  } catch let problem as Problem {
    throw problem.at(place())
  }
}
