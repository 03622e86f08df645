#!/usr/bin/env bash
# For scripts/platforms: Debian's packages in a trial's own folder, so that this machine's stay as
# they are.
: "${work:?}"

# This machine's Debian archives, as lines of a sources.list of one type.
archives() {
  apt-get indextargets --format "$1 \$(REPO_URI) \$(RELEASE) main" \
    'Origin: Debian' 'Identifier: Packages' | sort -u
}

# apt-get for an architecture, as on a machine where nothing is installed. It also reads any
# $more_archives.
bare_apt() {
  local state=$work/apt-$1
  local apt=(apt-get -qq -o "APT::Architecture=$1" -o "APT::Architectures=$1"
    -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state"
    -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "APT::Sandbox::User=$(id -un)")
  shift
  if [[ ! -f $state/updated ]]; then
    mkdir -p "$state"/{lists,archives}/partial
    { archives deb && archives deb-src && echo "${more_archives:-}"; } >"$state/sources.list"
    touch "$state/status"
    "${apt[@]}" update
    touch "$state/updated"
  fi
  "${apt[@]}" "$@"
}

# unpack FOLDER PACKAGE.deb...
unpack() {
  local folder=$1 package link
  shift
  rm -rf "$folder" "$folder.part"
  for package in "$@"; do dpkg-deb --extract "$package" "$folder.part"; done
  # An absolute link would lead out of the folder.
  find "$folder.part" -lname '/*' | while read -r link; do
    ln -sfn "$(realpath -sm --relative-to="${link%/*}" "$folder.part$(readlink "$link")")" "$link"
  done
  mv "$folder.part" "$folder"
}

# A minimal Debian of this machine's release or ANIMAC_TRIAL_RELEASE, in $work/root.
make_root() {
  [[ ! -d $work/root ]] || return 0
  local release mirror
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  mirror=$(archives deb | awk -v release="$release" '$3 == release { print $2; exit }')
  local wanted=${ANIMAC_TRIAL_RELEASE:-$release}
  rm -rf --one-file-system "$work/root.part"
  unshare --mount debootstrap --variant=minbase "$wanted" "$work/root.part" "$mirror"
  archives deb | sed "s/ $release/ $wanted/" >"$work/root.part/etc/apt/sources.list"
  echo '127.0.0.1 localhost' >"$work/root.part/etc/hosts" # as an installer would
  echo force-unsafe-io >"$work/root.part/etc/dpkg/dpkg.cfg.d/trial"
  mv "$work/root.part" "$work/root"
}

# Runs a line of shell there. Its mounts and processes are in namespaces that end with it.
in_root() {
  # shellcheck disable=SC2016
  unshare --mount --pid --fork --kill-child bash -ec '
    mount -t proc proc "$1/proc"
    mount -t tmpfs tmpfs "$1/dev/shm"
    mount -t devpts -o newinstance,ptmxmode=666 devpts "$1/dev/pts"
    mount --bind "$1/dev/pts/ptmx" "$1/dev/ptmx"
    chroot "$1" env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8 \
      DEBIAN_FRONTEND=noninteractive CMAKE_BUILD_PARALLEL_LEVEL="$CMAKE_BUILD_PARALLEL_LEVEL" \
      bash -exc "$2"' in_root "$work/root" "$1"
}
