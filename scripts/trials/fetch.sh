#!/usr/bin/env bash
# For scripts/platforms: builds the example with animac fetched from this repository's branch main.
: "${root:?}" "${work:?}"

try() {
  cmake -S "$root/examples" -B "$work/build" -G Ninja -DANIMAC_URL="file://$root" "$@"
  cmake --build "$work/build"
  cd / || exit
  "$work/build/turn" dancer >"$work/turn.f32"
  # Four seconds of three channels, in which the beam moves.
  /usr/bin/python3 -c 'import array, sys
samples = array.array("f", sys.stdin.buffer.read())
assert len(samples) == 4 * 48000 * 3 and 0.2 < max(samples[1::3]) <= 1' <"$work/turn.f32"
}
