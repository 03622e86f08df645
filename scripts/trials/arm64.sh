#!/usr/bin/env bash
# For scripts/platforms: builds for Arm64, and runs the engine's tests under qemu-user.
: "${root:?}" "${work:?}"

# ANIMAC_TRIAL_TESTS names other folders of tests/.
read -ra folders <<<"${ANIMAC_TRIAL_TESTS:-core/base core/rig core/control core/motion core/beam core/scope core/engine tape}"

try() {
  if [[ ! -d $work/sysroot ]]; then
    bare_apt arm64 install --download-only --yes --no-install-recommends libc6-dev libstdc++6 \
      portaudio19-dev libsndfile1-dev librtmidi-dev libtomlplusplus-dev libcli11-dev libfmt-dev \
      libglm-dev libhwy-dev libstb-dev libncurses-dev liblo-dev libsoxr-dev zlib1g-dev \
      libicu-dev libfontconfig-dev libfreetype-dev libharfbuzz-dev libuv1-dev libfast-float-dev \
      libexpat1-dev libsimdjson-dev libtinyobjloader-dev libserialport-dev libjack-jackd2-dev catch2 \
      libasound2-dev libpipewire-0.3-dev libpulse-dev libassimp-dev libmeshoptimizer-dev \
      libboost-context-dev
    unpack "$work/sysroot" "$work"/apt-arm64/archives/*.deb
  fi
  cmake -S "$root" -B "$work/build" -G Ninja --log-level=WARNING \
    --toolchain "$root/cmake/toolchains/arm64.cmake" -DCMAKE_SYSROOT="$work/sysroot" \
    -DANIMAC_PANEL=OFF "$@"
  local names=("${folders[@]//\//_}")
  cmake --build "$work/build" --target "${names[@]/#/test_}"
  ctest --test-dir "$work/build" --output-on-failure --no-tests=error \
    --parallel "$CMAKE_BUILD_PARALLEL_LEVEL" -L "^($(IFS='|' && echo "${folders[*]}"))\$"
}
