import PhaseloopBase
import PhaseloopCPango

/// A value from D-Bus, or for it.
final class BusValue {
  let variant: OpaquePointer

  /// Of one that GLib has just made.
  init(_ floating: OpaquePointer) { variant = g_variant_ref_sink(floating) }

  init?(owning variant: OpaquePointer?) {
    guard let variant else { return nil }
    self.variant = variant
  }

  deinit { g_variant_unref(variant) }

  var isTrue: Bool { type == "b" && g_variant_get_boolean(variant) != 0 }
  var type: String { String(cString: g_variant_get_type_string(variant)) }

  /// Of a list or a tuple.
  var elements: [BusValue] {
    guard g_variant_is_container(variant) != 0 else { return [] }
    return (0..<min(1024, g_variant_n_children(variant))).compactMap {
      BusValue(owning: g_variant_get_child_value(variant, $0))
    }
  }

  /// Of a text, or of a list of them. Anything else has none.
  var texts: [String] {
    type == "s"
      ? [String(cString: g_variant_get_string(variant, nil))] : type == "as" ? elements.flatMap(\.texts) : []
  }

  subscript(key: String) -> BusValue? {
    type == "a{sv}" ? BusValue(owning: g_variant_lookup_value(variant, key, nil)) : nil
  }
}

extension BusValue {
  static func text(_ text: String) -> BusValue { BusValue(g_variant_new_string(text)) }

  static func flag(_ isOn: Bool) -> BusValue { BusValue(g_variant_new_boolean(isOn ? 1 : 0)) }

  static func microseconds(_ time: Seconds) -> BusValue {
    BusValue(g_variant_new_int64(gint64(time.isFinite ? time.clamped(to: 0...1e9) * 1e6 : 0)))
  }

  static func boxed(_ value: BusValue) -> BusValue { container("v", [value]) }

  static func tuple(_ values: [BusValue]) -> BusValue {
    container("(\(values.map(\.type).joined()))", values)
  }

  static func texts(_ texts: [String]) -> BusValue { container("as", texts.map(text)) }

  static func table(_ values: [String: BusValue]) -> BusValue {
    container("a{sv}", values.map { container("{sv}", [text($0), boxed($1)]) })
  }

  private static func container(_ type: String, _ values: [BusValue]) -> BusValue {
    let shape = g_variant_type_new(type)
    let builder = g_variant_builder_new(shape)
    defer {
      g_variant_builder_unref(builder)
      g_variant_type_free(shape)
    }
    withExtendedLifetime(values) {
      for value in values { g_variant_builder_add_value(builder, value.variant) }
    }
    return BusValue(g_variant_builder_end(builder))
  }
}
