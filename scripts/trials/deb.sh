#!/usr/bin/env bash
# For scripts/platforms: makes the packages, and uses them in a minimal Debian that has no source
# tree. It needs root.
: "${root:?}" "${work:?}"

try() {
  make_root
  ANIMAC_PACKAGE_DIR=$work/root/tmp/debs "$root/scripts/package" linux "$@"
  local install='apt-get -qq install --yes --no-remove --no-install-recommends'

  # What it depends on is enough to play and to draw.
  in_root "apt-get -qq update
    $install --reinstall /tmp/debs/animac_*.deb
    cd /tmp
    animac play dancer --virtual --headless --seconds 1
    animac render dancer -o dancer.png"

  # The plug-ins are where hosts look, and lack no library or symbol.
  # shellcheck disable=SC2016
  in_root 'test -f /usr/share/applications/animac.desktop
    for plugin in /usr/lib/{vst3/animac.vst3,clap/animac.clap,lv2/animac.lv2}; do
      binaries=$(find $plugin -type f -name "*.so" -o -type f -name "*.clap")
      ldd -r $binaries >/tmp/links 2>&1
      if grep "not found\|undefined symbol" /tmp/links; then exit 1; fi
    done'

  # What it recommends gives films, SVG and text.
  in_root "apt-get -qq satisfy --yes --no-install-recommends \"\$(dpkg-query -Wf '\${Recommends}' animac)\"
    cd /tmp
    echo '<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 2 2\"><circle r=\"1\"/></svg>' >dot.svg
    animac import dot.svg -o dot.toml --overwrite
    animac import --text End -o end.toml --overwrite
    animac check dot.toml end.toml
    animac render end.toml -o end.mp4 --seconds 0.2 --size 200"

  in_root "$install --reinstall /tmp/debs/libanimac-dev_*.deb
    $install g++ cmake make
    cd /tmp
    cmake -S /usr/share/doc/animac/examples -B example
    cmake --build example
    test \$(example/turn dancer | wc -c) = $((4 * 48000 * 3 * 4))"
}
