#!/usr/bin/env bash
# For scripts/platforms: headless Ardour plays a MIDI region and automation on the VST3 and the
# LV2, and exports them. Each export must match `animac render`, and so must one from the reopened
# session. It needs the package ardour, and uses the usual build.
: "${root:?}" "${work:?}"

try() {
  local build=${ANIMAC_BUILD_DIR:-$root/build}
  "$root/scripts/build" "$@"
  cmake --build "$build" --target animac_plugins
  /usr/bin/python3 "$root/scripts/trials/ardour.py" "$build" "$work"
}
