import PhaseloopCGumbo

extension String {
  /// With `&eacute;`, `&#233;` and the like read as a browser reads them. It must hold no `<`.
  package var decodingCharacterReferences: String {
    guard utf8.contains(UInt8(ascii: "&")) else { return self }
    // Within a title, references are all the markup that there is.
    return ("<title>" + self + "</title>").withCString { (source: UnsafePointer<CChar>) in
      var options = kGumboDefaultOptions
      options.max_errors = 0
      guard let output = gumbo_parse_with_options(&options, source, strlen(source)) else { return self }
      defer { gumbo_destroy_output(&options, output) }
      var node = output.pointee.root
      while let element = node?.pointee, element.type == GUMBO_NODE_ELEMENT {
        let children = element.v.element.children
        node = children.length > 0 ? children.data[0]?.assumingMemoryBound(to: GumboNode.self) : nil
      }
      return node.map { String(cString: $0.pointee.v.text.text) } ?? ""
    }
  }
}
