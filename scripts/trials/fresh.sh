#!/usr/bin/env bash
# For scripts/platforms: runs the README's two commands on the last commit, in a minimal Debian. It
# needs root.
: "${root:?}" "${work:?}"

try() {
  make_root
  mkdir -p "$work/root/root/animac"
  git -C "$root" archive HEAD | tar -xm -C "$work/root/root/animac"
  local prepare=:
  if [[ -n ${ANIMAC_TRIAL_CCACHE:-} ]]; then
    prepare='scripts/setup
      apt-get -qq install --yes --no-install-recommends ccache
      export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=/root/animac CCACHE_NOHASHDIR=1'
  fi
  (($# == 0)) || prepare+=$'\n'"scripts/setup && scripts/build ${*@Q}"
  in_root "cd /root/animac
    $prepare
    ./scripts/run
    test -s animac.png
    ./scripts/test"
}
