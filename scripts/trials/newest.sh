#!/usr/bin/env bash
# For scripts/platforms: checks that the program and its tests compile against the newest
# libraries of conda-forge. It links and runs nothing, and needs micromamba.
: "${root:?}" "${work:?}"

try() {
  local prefix=$work/prefix
  rm -rf "$prefix" "$work/build"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    alsa-lib assimp catch2 cli11 expat fast_float fmt fontconfig freetype glib glm harfbuzz icu imgui \
    jack libhwy libsndfile libuv meshoptimizer ncurses portaudio pulseaudio-client sdl2 simdjson soxr \
    tinyobjloader tomlplusplus zlib libboost-devel
  # This Dear ImGui has no file for pkg-config, so Debian's would be found.
  printf '%s\n' "Name: imgui" "Description: Dear ImGui" "Cflags: -I$prefix/include" \
    "Version: $(sed -n 's/^#define IMGUI_VERSION  *"\(.*\)"/\1/p' "$prefix/include/imgui.h")" \
    >"$prefix/lib/pkgconfig/imgui.pc"
  cmake -S "$root" -B "$work/build" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_PREFIX_PATH="$prefix" -DANIMAC_WERROR=ON "$@"
  cd "$work/build" || exit
  # Precompiled headers and generated sources.
  ninja -t targets all | sed -n 's/\.gch: .*/.gch/p; s/\.cpp: CUSTOM_COMMAND$/.cpp/p' | xargs -r ninja
  ninja -t commands | sed -n '/\.gch /d; s/ -MD .* -c / -fsyntax-only /p' |
    xargs -d '\n' -n 1 -P "$CMAKE_BUILD_PARALLEL_LEVEL" sh -c
}
