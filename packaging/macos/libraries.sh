#!/usr/bin/env bash
# For package.sh: gives a bundle its own copy of each library that macOS lacks. This must run in
# Apple's bash 3.2.

# What a binary's load commands of these kinds name, a line each.
load_commands() {
  otool -l "$1" | awk -v kinds="^LC_($2)\$" '$1 == "cmd" { is_wanted = $2 ~ kinds }
    is_wanted && sub(/^ *(name|path) /, "") { sub(/ \(offset [0-9]+\)$/, ""); print }'
}

# find_library NAME BINARY gives the file that the loader would take.
find_library() {
  local place file
  while IFS= read -r place; do
    file=$1
    [[ $file != @rpath/* ]] || file=$place/${file#@rpath/}
    [[ $file != @loader_path/* ]] || file=${2%/*}/${file#@loader_path/}
    if [[ -f $file ]]; then
      realpath "$file"
      return
    fi
  done <<<"$(load_commands "$2" RPATH)"
  echo "$2 needs $1, which is not there; reinstall it with Homebrew" >&2
  return 1
}

# relink COPY ORIGINAL FOLDER WAY points COPY at copies of its libraries in FOLDER, which it reaches
# by WAY. No @rpath is left, since by that a DAW's own library of the same name could be taken.
relink() {
  local copy=$1 original=$2 folder=$3 way=$4 names name library
  local changes=(-id "@loader_path/${copy##*/}") # which only a library has
  [[ -n $(load_commands "$copy" ID_DYLIB) ]] || changes=()
  names=$(load_commands "$copy" '(LOAD|LOAD_WEAK|LOAD_UPWARD|REEXPORT)_DYLIB')
  while IFS= read -r name; do
    case $name in '' | /usr/lib/* | /System/*) continue ;; esac
    library=$(find_library "$name" "$original")
    add_library "$library" "$folder" "${library##*/}"
    changes+=(-change "$name" "$way/${library##*/}")
  done <<<"$names"
  while IFS= read -r name; do
    [[ -z $name ]] || changes+=(-delete_rpath "$name")
  done <<<"$(load_commands "$copy" RPATH)"
  ((${#changes[@]} == 0)) || install_name_tool "${changes[@]}" "$copy"
}

# add_library FILE FOLDER NAME copies a library, with all that it needs, and puts their licences in
# $licences.
add_library() {
  local library folder=$2 copy=$2/$3
  [[ ! -e $copy ]] || return 0
  library=$(realpath "$1")
  mkdir -p "$folder"
  install -m 755 "$library" "$copy"
  relink "$copy" "$library" "$folder" @loader_path
  codesign --force --sign - "$copy"
  add_licence "${library%/lib/*}"
}

# add_licence Cellar/FORMULA/VERSION
add_licence() {
  local keg=$1 notices
  notices=${licences:?}/$(basename "${keg%/*}")-${keg##*/}
  mkdir -p "$notices"
  find "$keg" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'copyright*' \) \
    -exec install -m 644 {} "$notices" \;
}

# The oldest macOS on which all the binaries beneath a folder run.
oldest_system() {
  find "$1" -type f \( -name '*.dylib' -o -path '*/MacOS/*' \) -exec otool -l {} + |
    awk '$1 == "minos" { print $2 }' | sort -t . -k 1,1n -k 2,2n | tail -n 1
}
