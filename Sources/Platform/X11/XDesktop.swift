import PhaseloopBase
import PhaseloopCXCB

/// What SDL cannot tell of an X11 desktop. XCB lets any thread ask, and a window that has just gone is no error to it.
package final class XDesktop: @unchecked Sendable {
  private let connection: OpaquePointer
  private let screen: UnsafeMutablePointer<xcb_screen_t>
  private let number: Int32

  package init?() {
    var number: Int32 = 0
    guard let connection = xcb_connect(nil, &number) else { return nil }
    guard xcb_connection_has_error(connection) == 0 else {
      xcb_disconnect(connection)
      return nil
    }
    var screens = xcb_setup_roots_iterator(xcb_get_setup(connection))
    for _ in 0..<number { xcb_screen_next(&screens) }
    (self.connection, self.number, screen) = (connection, number, screens.data)
  }

  deinit { xcb_disconnect(connection) }

  package var isComposited: Bool {
    value(
      of: xcb_get_selection_owner_reply(
        connection, xcb_get_selection_owner(connection, atom("_NET_WM_CM_S\(number)")), nil))?.owner ?? 0 != 0
  }

  /// Whether the window manager keeps a layer behind all windows.
  package var hasWallpaperLayer: Bool {
    property("_NET_SUPPORTED", of: screen.pointee.root).contains(atom("_NET_WM_WINDOW_TYPE_DESKTOP"))
  }

  /// One with an alpha channel.
  package var clearVisual: UInt32? {
    var depths = xcb_screen_allowed_depths_iterator(screen)
    while depths.rem > 0, depths.data.pointee.depth != 32 || depths.data.pointee.visuals_len == 0 {
      xcb_depth_next(&depths)
    }
    return depths.rem > 0 ? xcb_depth_visuals(depths.data).pointee.visual_id : nil
  }

  /// The windows that show above the wallpaper, each as left, top, right and bottom.
  var windows: [SIMD4<Int>] {
    let (root, wallpaper) = (screen.pointee.root, atom("_NET_WM_WINDOW_TYPE_DESKTOP"))
    // Mutter keeps the windows of other workspaces mapped. The last number stands for all of them.
    let inView = property("_NET_CURRENT_DESKTOP", of: root).prefix(1) + [.max]
    return property("_NET_CLIENT_LIST", of: root).compactMap { (window: UInt32) in
      guard
        let state = value(
          of: xcb_get_window_attributes_reply(connection, xcb_get_window_attributes(connection, window), nil)),
        state.map_state == XCB_MAP_STATE_VIEWABLE.rawValue,
        property("_NET_WM_DESKTOP", of: window).allSatisfy(inView.contains),
        !property("_NET_WM_WINDOW_TYPE", of: window).contains(wallpaper),
        !property("_NET_WM_STATE", of: window).contains(atom("_NET_WM_STATE_HIDDEN")),
        let size = value(of: xcb_get_geometry_reply(connection, xcb_get_geometry(connection, window), nil)),
        let place = value(
          of: xcb_translate_coordinates_reply(
            connection, xcb_translate_coordinates(connection, window, root, 0, 0), nil))
      else { return nil }
      let corner = SIMD2(Int(place.dst_x), Int(place.dst_y))
      return SIMD4(lowHalf: corner, highHalf: corner &+ SIMD2(Int(size.width), Int(size.height)))
    }
  }

  private func atom(_ name: String) -> UInt32 {
    value(
      of: xcb_intern_atom_reply(
        connection, xcb_intern_atom(connection, 0, UInt16(name.utf8.count), name), nil))?.atom ?? 0
  }

  private func property(_ name: String, of window: UInt32) -> [UInt32] {
    guard
      let reply = xcb_get_property_reply(
        connection, xcb_get_property(connection, 0, window, atom(name), 0, 0, 4096), nil)
    else { return [] }
    defer { free(reply) }
    return Array(
      UnsafeBufferPointer(
        start: xcb_get_property_value(reply).assumingMemoryBound(to: UInt32.self),
        count: Int(xcb_get_property_value_length(reply)) / 4))
  }

  private func value<Reply>(of reply: UnsafeMutablePointer<Reply>?) -> Reply? {
    defer { free(reply) }
    return reply?.pointee
  }
}
