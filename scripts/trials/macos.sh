#!/usr/bin/env bash
# For scripts/platforms: checks that the program and its tests compile for arm64-macos, with zig's
# Clang, libc++ and macOS headers. It links and runs nothing, and needs micromamba.
: "${root:?}" "${work:?}"

prefix=$work/prefix

# The libraries' headers are conda-forge's newest, as Homebrew's would be, or else this machine's.
make_prefix() {
  rm -rf "$prefix" "$work/build"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    zig=0.15.2 assimp catch2 cli11 expat fast_float fmt fontconfig freetype glib glm harfbuzz icu imgui \
    libhwy libsndfile libuv meshoptimizer ncurses portaudio sdl2 simdjson soxr tinyobjloader \
    tomlplusplus zlib libboost-devel
  rm -r "$prefix"/include/{alsa,pulse,sys,X11,uv,uv.h} # these are for Linux alone
  cp -r /usr/include/{uv,uv.h,lo,libserialport.h,rtmidi/RtMidi.h} /usr/include/stb/*.h "$prefix/include"
  local module
  for module in imgui liblo libserialport rtmidi stb tinyobjloader_double; do
    printf '%s\n' "Name: $module" "Description: headers" "Version: 999" "Cflags: -I$prefix/include" \
      >"$prefix/lib/pkgconfig/$module.pc"
  done
  touch "$prefix/made"
}

try() {
  [[ -f $prefix/made ]] || make_prefix
  # `zig c++` would bring its own libc++ library, and so allow what Apple's lacks.
  local zig=$prefix/lib/zig
  local flags=(--target=arm64-apple-macos13 -nostdinc -nostdinc++
    -isystem "$zig/libcxx/include" -isystem "$zig/libcxxabi/include" -isystem "$zig/include"
    -isystem "$zig/libc/include/any-macos-any"
    -D_LIBCPP_{ABI_VERSION=1,ABI_NAMESPACE=__1,PSTL_BACKEND_SERIAL,HAS_MUSL_LIBC=0}
    -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE
    -D_LIBCPP_HAS_{VENDOR_AVAILABILITY_ANNOTATIONS,THREADS,MONOTONIC_CLOCK,TERMINAL,FILESYSTEM}
    -D_LIBCPP_HAS_{RANDOM_DEVICE,LOCALIZATION,UNICODE,WIDE_CHARACTERS})
  PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig:$prefix/share/pkgconfig \
    cmake -S "$root" -B "$work/build" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_SYSTEM_PROCESSOR=arm64 -DCMAKE_SYSTEM_VERSION=22 \
    -DCMAKE_{C,CXX,OBJCXX}_COMPILER="$prefix/bin/zig;clang" -DCMAKE_{C,CXX,OBJCXX}_FLAGS="${flags[*]}" \
    -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY -DCMAKE_AR=/usr/bin/ar -DCMAKE_{RANLIB,INSTALL_NAME_TOOL}=/bin/true \
    -DCMAKE_PREFIX_PATH="$prefix" -DEXPAT_LIBRARY="$prefix/lib/libexpat.so" \
    -DZLIB_LIBRARY="$prefix/lib/libz.so" -DANIMAC_FONTS=/usr/share/hershey-fonts \
    -DOPENGL_gl_LIBRARY=/bin/true -DOPENGL_INCLUDE_DIR="$prefix/include" \
    -DANIMAC_HOST_PROGRAM=/bin/true -DANIMAC_WERROR=ON --no-warn-unused-cli \
    -DANIMAC_QUICK=ON -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 "$@"
  # Precompiled headers and generated sources.
  ninja -C "$work/build" -t targets all | sed -n 's/\.pch: .*/.pch/p; s/\.cpp: CUSTOM_COMMAND$/.cpp/p' |
    xargs -r ninja -C "$work/build" --quiet
  /usr/bin/python3 "${BASH_SOURCE[0]%/*}/macos_syntax.py" "$root" "$work/build" "$CMAKE_BUILD_PARALLEL_LEVEL"
}
