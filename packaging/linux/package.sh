#!/usr/bin/env bash
# For scripts/package: leaves the Debian packages animac and libanimac-dev in $work. It builds as
# scripts/build does, and in the same folder.
: "${root:?}" "${work:?}"

package() {
  if ! command -v dpkg >/dev/null; then
    echo "only Debian's packages can be made; on this system use \`cmake --install build\`" >&2
    exit 1
  fi
  "$root/scripts/setup" package
  "$root/scripts/build" "$@"
  rm -f "$work"/*.deb
  cpack --config "${ANIMAC_BUILD_DIR:-$root/build}/CPackConfig.cmake" -B "$work"
  rm -r "$work/_CPack_Packages"
  printf '%s\n' "$work"/*.deb
}
