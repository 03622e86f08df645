#!/usr/bin/env bash
# For scripts/package: cross-builds animac for Windows on Debian 12.
# It leaves two zips in $work: the program with its plug-ins, and tests for a machine that runs Windows.
: "${root:?}" "${work:?}"
prefix=$work/prefix/usr

# shellcheck source=scripts/trials/debian.sh
source "$root/scripts/trials/debian.sh"
# shellcheck source=packaging/windows/libraries.sh
source "$root/packaging/windows/libraries.sh"

copy_rigs() {
  cp -r "$root/rigs" "$1"
  find "$1/rigs" \( -name '*.py' -o -name __pycache__ \) -prune -exec rm -r {} +
}

copy_licences() {
  local folder=$1 package name
  mkdir "$folder"
  sed "/@licence@/{r $root/LICENSE
d}; /^The libraries that it links/,/^\$/d" "$root/packaging/copyright.in" >"$folder/animac.txt"
  cp "$root/packaging/windows/licences.txt" "$folder/README.txt"
  for package in "${source_packages[@]}"; do
    name=${package%/*}
    [[ $name != catch2 ]] || continue
    printf '  %s %s, from Debian %s\n' "$name" "${package#*=}" "$(basename "${package%=*}")" >>"$folder/README.txt"
    [[ $name != boost* ]] || continue # its licence comes with its headers
    if [[ -d $work/sources/$name/debian ]]; then
      cp "$work/sources/$name/debian/copyright" "$folder/$name.txt"
    else
      cat "$work/sources/$name"/{AUTHORS,COPYING} >"$folder/$name.txt"
    fi
  done
  for name in "${ready_packages[@]}"; do cp "$prefix/share/doc/$name/copyright" "$folder/${name%-dev}.txt"; done
  for name in gcc-mingw-w64-base mingw-w64-common; do cp "/usr/share/doc/$name/copyright" "$folder/$name.txt"; done
  for name in Apache-2.0 GPL-3 LGPL-2 LGPL-2.1 LGPL-3; do
    cp "/usr/share/common-licenses/$name" "$folder/$name.txt"
  done
}

# copy_binaries FOLDER BINARY... with the font that a window needs beside them.
copy_binaries() {
  local binary
  mkdir -p "$1"
  for binary in "${@:2}"; do x86_64-w64-mingw32-strip -o "$1/${binary##*/}" "$binary"; done
  cp "$prefix/share/fonts/opentype/inter/Inter-Medium.otf" "$1"
}

# Each has all that it needs, so that it can be installed alone.
lay_out_plugins() {
  local folder=$1 built=$work/build/plugins vst3=animac.vst3/Contents/x86_64-win
  local needed=("$work/build/animac-decode.exe" "$prefix"/bin/*-animac.dll)
  copy_binaries "$folder/VST3/$vst3" "$built/$vst3/animac.vst3" "${needed[@]}"
  copy_binaries "$folder/CLAP/animac" "$built/animac.clap" "${needed[@]}"
  cp "$root/packaging/windows/plugins.txt" "$folder/Read me.txt"
}

lay_out_program() {
  local folder=$1
  copy_binaries "$folder" "$work/build/animac.exe" "$prefix"/bin/*.dll
  lay_out_plugins "$folder/Plug-ins"
  cp -r "$root"/{README.md,CHANGELOG.md,docs} "$folder"
  copy_rigs "$folder"
  copy_licences "$folder/licences"
}

lay_out_tests() {
  local folder=$1 name
  for name in "${test_programs[@]}"; do
    x86_64-w64-mingw32-strip -o "$folder/$name.exe" "$(find "$work/build/tests" -name "$name.exe")"
  done
  x86_64-w64-mingw32-strip -o "$folder/plugin-host.exe" "$work/build/plugin-host.exe"
  sed 's/$/\r/' "$root/packaging/windows/run-tests.cmd" >"$folder/run-tests.cmd"
  copy_rigs "$folder"
}

# make_zip NAME FUNCTION makes $work/NAME.zip, of a folder of that name which the function fills.
make_zip() {
  rm -rf "${work:?}/layout" "$work/$1.zip"
  mkdir -p "$work/layout/$1"
  "$2" "$work/layout/$1"
  (cd "$work/layout" && zip -qr "$work/$1.zip" "$1")
  rm -r "$work/layout"
  echo "$work/$1.zip"
}

package() {
  local version test_programs
  "$root/scripts/setup" windows
  build_libraries
  cross_configure "$root" "$work/build" -DANIMAC_TEST_FOLDERS=^core/ -DANIMAC_FONTS="$prefix/share/hershey-fonts" "$@"
  mapfile -t test_programs < <(ninja -C "$work/build" -t targets all | sed -n 's/^\(test_core[a-z_]*\): phony/\1/p')
  cmake --build "$work/build" --target animac animac_plugins plugin-host "${test_programs[@]}"

  version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$work/build/CMakeCache.txt")
  rm -f "$work"/animac-*.zip
  make_zip "animac-$version-windows" lay_out_program
  make_zip "animac-$version-windows-tests" lay_out_tests
}
