#!/usr/bin/env bash
# For scripts/platforms: the trial `fresh`, in Debian 13.
: "${root:?}"

export ANIMAC_TRIAL_RELEASE=trixie
# shellcheck source=scripts/trials/fresh.sh
source "$root/scripts/trials/fresh.sh"
