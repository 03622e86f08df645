# Completion for bash. The program itself says what may come next.
# shellcheck shell=bash

_animac() {
  # COMP_WORDS is split at = and : as well, and $2 is the last of those pieces.
  local line=${COMP_LINE:0:COMP_POINT} words kind word typed piece
  # shellcheck disable=SC2162 # it is to undo backslashes
  read -a words <<<"${line//[\"\']/}."
  words[${#words[@]} - 1]=${words[${#words[@]} - 1]%.} # the dot kept an empty word
  typed=${words[${#words[@]} - 1]} piece=${2//\\/}

  COMPREPLY=()
  {
    read -r kind
    while IFS=$'\t' read -r word _; do
      [[ $word != *[.=] ]] || compopt -o nospace
      word=${word#"${typed%"$piece"}"}
      [[ $kind == files || $word != *[!-[:alnum:]_.,=]* ]] || printf -v word %q "$word"
      COMPREPLY+=("$word")
    done
  } 2>/dev/null < <("${1/#\~/$HOME}" --complete "${words[@]:1}" 2>/dev/null)

  if [[ $kind == files ]]; then
    compopt -o filenames 2>/dev/null # which macOS's bash 3 lacks
    while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -f -- "$2")
  fi
}

complete -F _animac animac
