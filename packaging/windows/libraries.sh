#!/usr/bin/env bash
# Fills $prefix with the libraries, from Debian's packages. All but two are the versions that the Linux
# build has. Those under the LGPL are DLLs. The rest are static.
: "${root:?}" "${work:?}" "${prefix:?}"

# Headers, fonts and zlib, which need no compiling.
ready_packages=(fonts-inter hershey-fonts-data libcli11-dev libfast-float-dev libglm-dev libstb-dev
  libboost1.74-dev libtomlplusplus-dev libutfcpp-dev libz-mingw-w64-dev)

# NAME/RELEASE=VERSION, where the version is the author's. Debian's fixes to it are taken as they come.
# After changing a version, start with an empty work folder.
source_packages=(assimp/bookworm=5.2.5 catch2/bookworm=2.13.10 expat/bookworm=2.5.0 flac/bookworm=1.4.2
  fmtlib/bookworm=9.1.0 freetype/bookworm=2.12.1 harfbuzz/bookworm=6.0.0 highway/bookworm=1.0.3
  icu/bookworm=72.1 imgui/bookworm=1.86 lame/bookworm=3.100 liblo/trixie=0.32 libogg/bookworm=1.3.5
  libsdl2/bookworm=2.26.5 libserialport/trixie=0.1.2 libsndfile/bookworm=1.2.0 libsoxr/bookworm=0.1.3
  libuv1/bookworm=1.44.2 libvorbis/bookworm=1.3.7 meshoptimizer/bookworm=0.18 mpg123/bookworm-security=1.31.2
  opus/bookworm=1.3.1 rtmidi/bookworm=5.0.0 simdjson/bookworm=3.0.1 tinyobjloader/bookworm=2.0.0
  boost1.74/bookworm=1.74.0)

# shellcheck disable=SC2034 # for bare_apt
more_archives=$(archives deb-src | sed -n 's/ bookworm main$/ trixie main/p')

fetch_ready_packages() {
  local package
  mkdir -p "$work/downloads" "$prefix"
  for package in "${ready_packages[@]}"; do
    [[ ! -f $work/downloads/$package.done ]] || continue
    (cd "$work/downloads" && bare_apt amd64 download "$package/bookworm")
    dpkg-deb --extract "$work/downloads/$package"_*.deb "${prefix%/usr}"
    touch "$work/downloads/$package.done"
  done
  cp -au "$prefix"/x86_64-w64-mingw32/include "$prefix"
  cp -au "$prefix"/x86_64-w64-mingw32/lib/libz.a "$prefix/lib"
  rm -rf "$prefix/lib/x86_64-linux-gnu"
}

# Each goes to $work/sources/NAME.
fetch_sources() {
  local package name downloads=$work/downloads
  mkdir -p "$work/sources"
  for package in "${source_packages[@]}"; do
    name=${package%/*}
    [[ ! -d $work/sources/$name ]] || continue
    rm -rf "$downloads/part"
    if [[ $name == libserialport ]]; then # Debian changes nothing in it
      (cd "$downloads" && bare_apt amd64 source --only-source --tar-only "${package%=*}")
      mkdir "$downloads/part"
      tar -xf "$downloads/${name}_${package#*=}".orig.tar.* -C "$downloads/part" --strip-components=1
    elif [[ $name == boost* ]]; then # its headers are a ready package, and of the rest we need little
      (cd "$downloads" && bare_apt amd64 source --only-source --tar-only "${package%=*}")
      mkdir "$downloads/part"
      tar -xf "$downloads/${name}_${package#*=}"*.orig.tar.* -C "$downloads/part" --strip-components=1 \
        --wildcards '*/libs/context/src'
    else
      (cd "$downloads" && bare_apt amd64 source --only-source --download-only "${package%=*}")
      dpkg-source -q --no-copy --extract "$downloads/${name}_${package#*=}"*.dsc "$downloads/part"
    fi
    mv "$downloads/part" "$work/sources/$name"
  done
}

copy_if_changed() { cmp -s "$1" "$2" || install -D -m 644 "$1" "$2"; }

# cross_configure SOURCE BUILD [-DOPTION=VALUE...]
cross_configure() {
  cmake -S "$1" -B "$2" -G Ninja --log-level=WARNING -Wno-dev --no-warn-unused-cli \
    --toolchain "$work/toolchain.cmake" -DCMAKE_BUILD_TYPE=Release -DCMAKE_FIND_ROOT_PATH="$prefix" \
    -DCMAKE_PREFIX_PATH="$prefix" "${@:3}"
}

# build_library FOLDER [-DOPTION=VALUE...] builds and installs one, unless it was with those options.
# -O1 is quick to compile. What runs for long is given more.
build_library() {
  local build=$work/libraries/${1%%/*} flags=${flags:--O1}
  [[ $(cat "$build/done" 2>/dev/null) != "$flags $*" ]] || return 0
  echo "Building ${1%%/*}"
  cross_configure "$work/sources/$1" "$build" -DCMAKE_INSTALL_PREFIX="$prefix" -DBUILD_SHARED_LIBS=OFF \
    -DBUILD_TESTING=OFF -DCMAKE_INSTALL_MESSAGE=NEVER -DCMAKE_{C,CXX}_FLAGS_RELEASE="$flags -DNDEBUG -w" "${@:2}"
  cmake --build "$build" --target install
  echo "$flags $*" >"$build/done"
}

build_listed_libraries() {
  # A copy, so that a work folder can serve another checkout.
  copy_if_changed "$root/packaging/windows/libraries/CMakeLists.txt" "$work/sources/listed/CMakeLists.txt"
  build_library listed -DSOURCES="$work/sources" \
    -DRECIPE="$(cksum <"$work/sources/listed/CMakeLists.txt")"
}

build_sound_libraries() {
  build_library libogg -DINSTALL_DOCS=OFF
  build_library libvorbis
  build_library flac -DBUILD_{CXXLIBS,DOCS,EXAMPLES,PROGRAMS}=OFF -DINSTALL_MANPAGES=OFF \
    -DWITH_{ASM,FORTIFY_SOURCE,STACK_PROTECTOR}=OFF
  build_library mpg123/ports/cmake -DBUILD_LIBOUT123=OFF -DNO_MESSAGES=ON
  # A DAW may have loaded its own DLL of the usual name, which Windows would take for ours.
  local dll=(-DBUILD_SHARED_LIBS=ON -DCMAKE_RELEASE_POSTFIX=-animac)
  flags=-O2 build_library libsoxr "${dll[@]}" -DBUILD_TESTS=OFF -DWITH_{LSR_BINDINGS,OPENMP,DEV_TRACE}=OFF
  flags="-O1 -DFLAC__NO_DLL" build_library libsndfile "${dll[@]}" -DBUILD_{EXAMPLES,PROGRAMS}=OFF \
    -DENABLE_CPACK=OFF -DINSTALL_{MANPAGES,PKGCONFIG_MODULE}=OFF -DCMAKE_C_STANDARD_LIBRARIES=-lshlwapi
}

build_other_libraries() {
  flags=-O2 build_library fmtlib -DFMT_{DOC,TEST}=OFF
  flags=-O2 build_library highway -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF
  flags=-O2 build_library meshoptimizer
  flags=-O0 build_library catch2 -DCATCH_BUILD_STATIC_LIBRARY=ON -DCATCH_{BUILD_TESTING,INSTALL_DOCS}=OFF \
    -DCATCH_ENABLE_WERROR=OFF
  # Debian's fixes need XML_DTD to have a value, which this build would not give it.
  flags="-O1 -DXML_DTD=1" build_library expat/expat -DEXPAT_{DTD,SHARED_LIBS}=OFF \
    -DEXPAT_BUILD_{DOCS,EXAMPLES,TESTS,TOOLS}=OFF
  build_library freetype -DFT_DISABLE_{BROTLI,BZIP2,HARFBUZZ,PNG}=ON -DFT_REQUIRE_ZLIB=ON
  build_library liblo/cmake -DWITH_{CPP_TESTS,EXAMPLES,TESTS,TOOLS}=OFF -DTHREADING=OFF
  build_library libsdl2 -DSDL_{AUDIO,HAPTIC,LOCALE,MISC,POWER,SENSOR,SHARED,TEST,VULKAN,OPENGLES}=OFF \
    -DSDL2_DISABLE_SDL2MAIN=ON
}

build_libraries() {
  copy_if_changed "$root/cmake/toolchains/windows.cmake" "$work/toolchain.cmake"
  fetch_ready_packages
  fetch_sources
  build_listed_libraries
  build_sound_libraries
  build_other_libraries
}
