#!/usr/bin/env bash
# For scripts/platforms: builds everything with Clang and libc++, as macOS does. Debian's C++
# libraries are built for libstdc++, so they are built again from its sources.
: "${root:?}" "${work:?}"

read -ra folders <<<"${ANIMAC_TRIAL_TESTS:-core/base core/rig core/control core/motion core/scope load/adl load/formats devices ui/cli hosts/library install}"
libcxx=$work/libcxx/usr/lib/llvm-22
prefix=$work/prefix
options=(-G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_COMPILER=clang++-22
  -DCMAKE_CXX_FLAGS="-nostdinc++ -isystem $libcxx/include/c++/v1"
  -DCMAKE_{EXE,MODULE}_LINKER_FLAGS="-stdlib=libc++ -static-libstdc++ -L$libcxx/lib"
  -DCMAKE_PREFIX_PATH="$prefix")

install_from() {
  local source=$1
  shift
  cmake -S "$source" -B "$source/out" "${options[@]}" -Wno-dev -DCMAKE_C_COMPILER=clang-22 -DBUILD_SHARED_LIBS=OFF \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_POSITION_INDEPENDENT_CODE=ON "$@"
  cmake --build "$source/out" --target install
}

make_libraries() (
  mkdir -p "$work/sources" "$prefix/lib/pkgconfig" "$prefix/lib/cmake/tomlplusplus"
  cd "$work/sources" || exit
  # It is not installed, since it would replace any other version of libc++.
  bare_apt "$(dpkg --print-architecture)" download libc++-22-dev libc++abi-22-dev libutfcpp-dev
  unpack "$work/libcxx" ./*.deb
  bare_apt "$(dpkg --print-architecture)" source assimp catch2 fmtlib imgui rtmidi simdjson tinyobjloader

  # Homebrew has no tinyobjloader, so hiding Debian's tries the way that CMake builds it there.
  local folder
  for folder in $(pkg-config --variable pc_path pkg-config | tr : ' '); do
    [[ ! -d $folder ]] || find "$folder" -name '*.pc' ! -name 'tinyobj*' ! -name rtmidi.pc \
      ! -name assimp.pc ! -name simdjson.pc \
      -exec cp -t "$prefix/lib/pkgconfig" {} +
  done
  echo 'add_library(tomlplusplus::tomlplusplus INTERFACE IMPORTED) # as headers alone' \
    >"$prefix/lib/cmake/tomlplusplus/tomlplusplusConfig.cmake"
  # Debian's assimp is patched to use other packages. Draco and zip files can be done without.
  sed -i '/^find_package(draco\|ZipArchiveIOSystem\|^  .{unzip_compile_SRCS}/d' assimp-*/code/CMakeLists.txt
  install_from assimp-*/ -DASSIMP_BUILD_TESTS=OFF -DASSIMP_NO_EXPORT=ON -DASSIMP_WARNINGS_AS_ERRORS=OFF \
    -DASSIMP_BUILD_ALL_IMPORTERS_BY_DEFAULT=OFF -DASSIMP_BUILD_{FBX,GLTF,PLY,STL}_IMPORTER=ON \
    -DCMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES="$work/libcxx/usr/include/utf8cpp"
  install_from catch2-*/ -DBUILD_TESTING=OFF -DCATCH_BUILD_STATIC_LIBRARY=ON
  install_from simdjson-*/
  install_from fmtlib-*/ -DFMT_TEST=OFF -DFMT_DOC=OFF
  install_from rtmidi-*/ -DRTMIDI_BUILD_TESTING=OFF
  sed -i '/^Libs:/s/$/ -lasound -ljack/' "$prefix/lib/pkgconfig/rtmidi.pc"
  # This is all of Dear ImGui that uses the standard library.
  clang++-22 -nostdinc++ -isystem "$libcxx/include/c++/v1" -I/usr/include/imgui -fPIC \
    -c imgui-*/misc/cpp/imgui_stdlib.cpp
  ar rcs "$prefix/lib/libimgui_stdlib.a" imgui_stdlib.o
  sed -i "s|-limgui|-L$prefix/lib -limgui_stdlib &|" "$prefix/lib/pkgconfig/imgui.pc"
  touch "$prefix/made"
)

try() {
  [[ -f $prefix/made ]] || make_libraries
  export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig
  cmake -S "$root" -B "$work/build" "${options[@]}" \
    -DFETCHCONTENT_SOURCE_DIR_TINYOBJLOADER="$(echo "$work"/sources/tinyobjloader-*/)" "$@"
  cmake --build "$work/build" -- -k 0
  if nm --demangle "$work/build/animac" | grep -m 1 __cxx11; then
    echo "the program uses libstdc++" >&2
    exit 1
  fi
  # That one starts afresh with the usual compiler, and would fetch the library that is hidden here.
  ctest --test-dir "$work/build" --output-on-failure --no-tests=error -E LibraryAlone \
    --parallel "$CMAKE_BUILD_PARALLEL_LEVEL" -L "^($(IFS='|' && echo "${folders[*]}"))\$"
}
