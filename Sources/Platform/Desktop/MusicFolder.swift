import PhaseloopCPango
import PhaseloopPosix

extension Path {
  /// The one that the desktop has for music, whatever it is called in the user's language.
  package static var musicFolder: String {
    let home = Host.variable("HOME") ?? "."
    // A desktop that has none says that it is the home folder.
    let named = g_get_user_special_dir(G_USER_DIRECTORY_MUSIC).map { String(systemName: $0) } ?? home
    return isSame(named, home) ? home + "/Music" : named
  }
}
