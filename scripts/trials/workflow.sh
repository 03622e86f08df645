#!/usr/bin/env bash
# For scripts/platforms: checks GitHub's workflows with actionlint. It needs micromamba.
: "${root:?}" "${work:?}"

try() {
  [[ -x $work/prefix/bin/actionlint ]] || micromamba create --yes --quiet --prefix "$work/prefix" \
    --override-channels --channel conda-forge actionlint
  "$work/prefix/bin/actionlint" "$root"/.github/workflows/*.yml
}
