import PhaseloopCPango
import PhaseloopPosix

/// Chinese, Japanese and Korean share characters, but draw them differently. Each has a classic character set.
private let characterSets: [(language: String, name: String)] = {
  let all = [("zh-cn", "GB2312"), ("zh-tw", "BIG5"), ("ja", "EUC-JP"), ("ko", "EUC-KR")]
  let locale = ["LANGUAGE", "LC_ALL", "LC_CTYPE", "LANG"].lazy.compactMap(Host.variable).first ?? ""
  let own =
    ["zh_TW", "zh_HK"].contains(where: locale.hasPrefix)
    ? "zh-tw" : locale.hasPrefix("zh") ? "zh-cn" : String(locale.prefix(2))
  return all.filter { $0.0 == own } + all.filter { $0.0 != own }
}()

/// The language to draw a text in. The text decides. The user's own counts only where its characters fit several.
func language(of text: String) -> String {
  let scalars = text.unicodeScalars
  let han = String(scalars.filter(\.properties.isUnifiedIdeograph))
  guard !han.isEmpty else { return "en" }
  if scalars.contains(where: { (0x3041...0x30FA).contains($0.value) }) { return "ja" }
  if scalars.contains(where: { (0xAC00...0xD7A3).contains($0.value) }) { return "ko" }
  let fitting = characterSets.first {
    let converted = g_convert(han, -1, $0.name, "UTF-8", nil, nil, nil)
    defer { g_free(converted) }
    return converted != nil
  }
  return (fitting ?? characterSets[0]).language
}
