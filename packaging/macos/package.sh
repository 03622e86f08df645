#!/usr/bin/env bash
# For scripts/package: leaves a disk image in $work, with animac.app and the plug-ins, which need
# no Homebrew. It builds as scripts/build does, and in the same folder. This must run in Apple's
# bash 3.2.
: "${root:?}" "${work:?}"
build=${ANIMAC_BUILD_DIR:-$root/build}
image=$work/image
licences=$image/animac.app/Contents/Resources/licences

# shellcheck source=packaging/macos/libraries.sh
source "$root/packaging/macos/libraries.sh"

# No binary links these. animac loads librsvg to read an SVG, and Homebrew's SDL2 loads SDL3.
add_loaded_libraries() {
  local folder=$1 brew
  brew=$(brew --prefix)
  add_library "$brew/lib/librsvg-2.2.dylib" "$folder" librsvg-2.2.dylib
  if grep -qs libSDL3 "$folder"/libSDL2*; then add_library "$brew/lib/libSDL3.dylib" "$folder" libSDL3.dylib; fi
}

lay_out_app() {
  local contents=$image/animac.app/Contents
  mkdir -p "$contents/MacOS" "$licences"
  cp "$build/animac" "$contents/MacOS"
  relink "$contents/MacOS/animac" "$build/animac" "$contents/Frameworks" @loader_path/../Frameworks
  add_loaded_libraries "$contents/Frameworks"
  cp -R "$root"/{README.md,CHANGELOG.md,docs,rigs} "$root"/packaging/{icon/animac.icns,macos/fonts.conf} \
    "$contents/Resources"
  find "$contents/Resources/rigs" \( -name '*.py' -o -name __pycache__ \) -prune -exec rm -r {} +
  cp "$build/copyright" "$licences/animac.txt"
  # These, and what CMake fetched, are compiled in.
  local file name
  for name in cli11 fast_float glm; do add_licence "$(realpath "$(brew --prefix)/opt/$name")"; done
  for file in "$build"/_deps/*-src/LICENSE*; do
    name=$(basename "${file%-src/*}")
    [[ ! -f $file ]] || cp "$file" "$licences/$name.txt"
  done
  sed "s/@VERSION@/$1/; s/@OLDEST_SYSTEM@/$(oldest_system "$contents")/" \
    "$root/packaging/macos/Info.plist.in" >"$contents/Info.plist"
}

# lay_out_plugin ENDING FOLDER. Each has its own libraries, so that it can be installed alone.
lay_out_plugin() {
  local original=$build/plugins/animac.$1 bundle=$image/Plug-Ins/$2/animac.$1
  [[ -d $original ]] || return 0
  mkdir -p "${bundle%/*}"
  cp -R "$original" "$bundle"
  local code=Contents/MacOS way=../Frameworks libraries=$bundle/Contents/Frameworks plugin=animac name
  if [[ $1 == lv2 ]]; then # which is a plain folder
    code=. way=Frameworks libraries=$bundle/Frameworks plugin=animac.dylib
  fi
  for name in "$plugin" animac-decode; do
    relink "$bundle/$code/$name" "$original/$code/$name" "$libraries" "@loader_path/$way"
  done
  add_loaded_libraries "$libraries"
  codesign --force --sign - "$bundle/$code/animac-decode"
  [[ $1 != lv2 ]] || bundle=$bundle/$plugin
  codesign --force --sign - "$bundle"
}

package() {
  if [[ $OSTYPE != darwin* ]]; then
    echo "animac.app can be made only on a Mac; here, \`scripts/platforms macos\` checks its code" >&2
    exit 1
  fi
  "$root/scripts/setup"
  "$root/scripts/build" "$@"
  local version
  version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")

  rm -rf "$image" "$work"/animac-*.dmg
  lay_out_app "$version"
  lay_out_plugin vst3 VST3
  lay_out_plugin clap CLAP
  lay_out_plugin lv2 LV2
  codesign --force --sign - "$image/animac.app" # last, since the plug-ins add to its licences
  cp "$root/packaging/macos/Read me.txt" "$image"
  ln -s /Applications "$image/Applications"

  local file
  file=$work/animac-$version-macos-$(uname -m).dmg
  hdiutil create -volname "animac $version" -srcfolder "$image" -fs HFS+ -format ULMO "$file"
  echo "$file"
}
