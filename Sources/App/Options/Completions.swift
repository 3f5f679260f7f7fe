/// Completion scripts for bash, zsh and fish.
package enum Completions {
  private static let verbs: [Verb] = Verb.allCases.filter { $0 != .play }
  private static let verbNames: String = verbs.map(\.rawValue).joined(separator: " ")
  private static let sceneNames: String = "phaseloop list scenes 2>/dev/null | cut -f1"

  /// The fixed words that a verb takes; nil where it takes scenes and files.
  private static func words(of verb: Verb) -> String? {
    verb == .list
      ? Verb.lists.joined(separator: " ") : verb == .generate ? Verb.documents.joined(separator: " ") : nil
  }

  /// For a place between single quotes, in any of the shells.
  private static func inQuotes(_ text: String) -> String { text.replacing("'", with: #"'\''"#) }

  private static func spellings(of flag: Flag) -> [String] {
    ["--" + flag.name] + (flag.letter.map { ["-" + $0] } ?? [])
  }

  package static var bash: String {
    let cases: [String] = (verbs + [.play]).map { (verb: Verb) in
      let values: [String] = verb.flags.filter { $0.value != nil }.map { (flag: Flag) in
        "        \(spellings(of: flag).joined(separator: "|"))) words='\(flag.choices.joined(separator: " "))' files=\(flag.takesFile ? "1" : "") ;;\n"
      }
      let operands: String =
        words(of: verb).map { "words='\($0)'" }
        ?? "words=\"\(verb == .play ? verbNames + " " : "")$(\(sceneNames))\" files=1"
      return """
            \(verb == .play ? "*" : verb.rawValue))
              case $previous in
        \(values.joined())        *) if [[ $current == -* ]]; then words='\(verb.flags.flatMap(spellings).joined(separator: " "))'; else \(operands); fi ;;
              esac ;;

        """
    }
    return """
      _phaseloop() {
        local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} words= files= word
        case ${COMP_WORDS[1]} in
      \(cases.joined())  esac
        COMPREPLY=()
        # Names of saved scenes are matched here, since compgen -W would expand them as shell code.
        while IFS= read -r word; do
          [[ -n $word && $word == "$current"* ]] && COMPREPLY+=("$word")
        done <<< "${words// /$'\\n'}"
        [[ -z $files ]] || mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$current")
      }
      complete -o filenames -F _phaseloop phaseloop

      """
  }

  package static var zsh: String {
    let cases: [String] = (verbs + [.play]).map { (verb: Verb) in
      let flags: [String] = verb.flags.flatMap { (flag: Flag) in
        let action: String =
          flag.takesFile ? "_files" : flag.choices.isEmpty ? " " : "(\(flag.choices.joined(separator: " ")))"
        return spellings(of: flag).map {
          "'\(flag == .set ? "*" : "")\($0)[\(inQuotes(flag.help))]\(flag.value == nil ? "" : (flag.isValueOptional ? ":" : "") + ":value:" + action)'"
        }
      }
      let operands: String =
        words(of: verb).map { "'1:what:(\($0))'" }
        ?? "'*:input:_phaseloop_inputs\(verb == .play ? " " + verbNames : "")'"
      let start: String = verb == .play ? "*)" : "\(verb.rawValue)) shift words; (( CURRENT-- ));"
      return "  \(start) _arguments \\\n    " + (flags + [operands]).joined(separator: " \\\n    ") + " ;;\n"
    }
    return """
      #compdef phaseloop
      _phaseloop_inputs() {
        compadd -- ${(M)@:#(\(verbs.map(\.rawValue).joined(separator: "|")))} ${(f)"$(\(sceneNames))"}
        _files
      }
      case $words[2] in
      \(cases.joined())esac

      """
  }

  package static var fish: String {
    Verb.allCases.map { (verb: Verb) in
      let start: String =
        "complete -c phaseloop -n '\(verb == .play ? "not " : "")__fish_seen_subcommand_from \(verb == .play ? verbNames : verb.rawValue)'"
      let flags: [String] = verb.flags.map { (flag: Flag) in
        let value: String =
          flag.value == nil
          ? "" : (flag.takesFile ? " -r" : " -x") + " -a '\(flag.choices.joined(separator: " "))'"
        return
          "\(start) -l \(flag.name)\(flag.letter.map { " -s " + $0 } ?? "")\(value) -d '\(inQuotes(flag.help))'\n"
      }
      let name: String =
        verb == .play
        ? ""
        : "complete -c phaseloop -n __fish_use_subcommand -a \(verb.rawValue) -d '\(verb.form.summary)'\n"
      return name + start
        + (words(of: verb).map { " -f -a '\($0)'\n" } ?? " -a '(phaseloop list scenes 2>/dev/null)'\n")
        + flags.joined()
    }.joined()
  }
}
