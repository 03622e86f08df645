#!/usr/bin/env bash
# For scripts/platforms: runs the README's two commands on the last commit, in a minimal Debian. It
# needs root.
: "${root:?}" "${work:?}"

try() {
  make_root
  mkdir -p "$work/root/root/animac"
  git -C "$root" archive HEAD | tar -xm -C "$work/root/root/animac"
  local prepare=:
  (($# == 0)) || prepare="scripts/setup && scripts/build --program ${*@Q}"
  in_root "cd /root/animac
    $prepare
    ./scripts/run
    test -s animac.png
    ./scripts/test"
}
