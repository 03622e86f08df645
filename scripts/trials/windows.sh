#!/usr/bin/env bash
# For scripts/platforms: makes the zips for Windows, and uses them under Wine, in a fresh prefix and in
# folders whose names no code page has, even the user's.
#   ANIMAC_TRIAL_PROGRAM  an animac for Linux to compare with, in place of building one
#   ANIMAC_TRIAL_FILES    more files to import, a line each
#   ANIMAC_TRIAL_STEPS    only these steps
: "${root:?}" "${work:?}"

read -ra steps <<<"${ANIMAC_TRIAL_STEPS:-status renders tapes files importers plugins card window terminal core}"

fail() {
  echo "failed: $*" >&2
  exit 1
}

# eventually COMMAND...
eventually() {
  local deadline=$((SECONDS + 90))
  until "$@"; do
    ((SECONDS < deadline)) || fail "$*"
    sleep 0.5
  done
}

animac() { wine "$home/animac.exe" "$@"; }
linux() { XDG_CONFIG_HOME=$work/trial/settings "$native" "$@"; }
compare() { OMP_NUM_THREADS=1 /usr/bin/python3 "$root/scripts/trials/compare.py" "$@"; }

# refuses STATUS WORDS ARGUMENT...
refuses() {
  local status=0
  animac "${@:3}" 2>refusal.txt || status=$?
  if ((status != $1)) || ! grep -qF -- "$2" refusal.txt; then fail "${*:3}: status $status, $(cat refusal.txt)"; fi
}

start_wine() {
  local folder=$work/trial
  rm -rf "$folder"
  mkdir -p "$folder/Программы 日本" "$folder/spectacle d’été 舞"
  unzip -q "$work/animac-*.zip" -d "$folder/Программы 日本"
  home=$(echo "$folder"/*/animac-*-windows)
  cd "$folder/spectacle d’été 舞" || exit

  Xvfb -displayfd 3 -screen 0 1600x1000x24 -nolisten tcp 3>display.txt 2>/dev/null &
  xvfb=$!
  eventually test -s display.txt
  # The only card is one that writes what it is given to a file.
  echo "pcm.!default { type file slave.pcm { type null } file \"$folder/card.raw\" format raw }" >"$folder/alsa.conf"
  DISPLAY=:$(cat display.txt)
  export DISPLAY LANG=C.UTF-8 LC_ALL=C.UTF-8 ALSA_CONFIG_PATH=$folder/alsa.conf WINEPREFIX=$folder/wine USER='Zoë Я' \
    WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winepulse.drv=d'
  unset XDG_CONFIG_HOME # Wine would pass it on, and the settings belong in the prefix
  trap 'wineserver --kill; kill $xvfb' EXIT
  mkdir "$WINEPREFIX"
  wineserver --persistent
  wineboot --init >/dev/null 2>&1
  wine reg add 'HKCU\Software\Wine\WineDbg' /v ShowCrashDialog /t REG_DWORD /d 0 /f >/dev/null
}

try_status() {
  [[ $(animac --version) == "$(linux --version)" ]] || fail "the version"
  refuses 2 'there is no command "joué"' joué
  refuses 1 '舞.toml: cannot read it' check 舞.toml
  refuses 2 'there can be only one kind of view' play --headless --terminal
  # The rigs must be the zip's own.
  cp "$home/rigs/dancer.toml" "$home/rigs/unpacked.toml"
  animac check unpacked
}

try_renders() {
  local job form
  # In a symmetrical figure or a mesh, the order of the lines can hang on the last bit.
  for job in samples:{dancer,boxer,rose} pictures:{face,pip,title}; do
    for form in '48000 x,y' '192000 x,y,z'; do
      animac render "${job#*:}" --rate "${form% *}" --channels "${form#* }" --seconds 1 -o - >windows.f32
      linux render "${job#*:}" --rate "${form% *}" --channels "${form#* }" --seconds 1 -o - >linux.f32
      compare "${job%:*}" windows.f32 linux.f32 "${form#* }" "${job#*:} $form"
    done
  done
  # A show, through its first transition.
  animac render medley --rate 48000 --channels x,y --seconds 9 -o - >windows.f32
  linux render medley --rate 48000 --channels x,y --seconds 9 -o - >linux.f32
  compare pictures windows.f32 linux.f32 x,y medley
}

# make_tapes FOLDER COMMAND...
make_tapes() {
  mkdir -p "$1/dessins é"
  cp "$home/rigs/art/rocket.obj" "$1/dessins é/fusée.obj"
  "${@:2}" import "$1/dessins é/fusée.obj" -o "$1/fusée.toml"
  # Seen square on, it has two equally short routes with no Z, and rounding picks one.
  "${@:2}" render "$1/fusée.toml" --set camera.yaw=17 --set camera.roll=11 --seconds 1 --record "$1/fusée 1.wav"
  "${@:2}" render strut --seconds 1 --record "$1/部品.wav"
  "${@:2}" render dancer --seconds 2 --record "$1/テープ.wav"
  "${@:2}" render --tape "$1/テープ.wav" --record "$1/encore.wav" --arm camera.yaw --set camera.yaw=30
}

# They are played as if on another machine: they have moved, and what made them has gone.
try_tapes() {
  local tape judge
  mkdir makers
  cp -r "$home"/{*.exe,*.dll,rigs} "$native" makers
  make_tapes made/windows wine makers/animac.exe
  make_tapes made/linux "makers/${native##*/}"
  rm -r makers
  mv made moved
  for tape in moved/*/*.wav; do
    animac render --tape "$tape" --rate 48000 --channels x,y -o - >windows.f32
    linux render --tape "$tape" --rate 48000 --channels x,y -o - >linux.f32
    [[ $tape == *部品* ]] && judge=pictures || judge=samples
    compare "$judge" windows.f32 linux.f32 x,y "$tape"
  done
}

try_files() {
  local ending
  for ending in wav png; do
    animac render ball --seconds 0.1 -o "ボール.$ending"
    animac render dancer --seconds 0.1 -o "ボール.$ending"
  done
  animac render ball --seconds 0.1 --size 64 -o 'ボール%02d.png'
  echo precious >précieux.wav
  refuses 1 'not known to be an earlier output' render ball --seconds 0.1 -o précieux.wav
  chmod a-w précieux.wav
  animac render ball --seconds 0.1 -o précieux.wav --overwrite
  refuses 1 'one of the files being read' render ball --sound précieux.wav -o PRÉCIEUX.wav --overwrite
  animac render ball --seconds 1 --record bande.wav
  animac tape export bande.wav -o - | animac tape import - --rig ball -o bandé.wav
  for ending in flac ogg opus mp3; do
    ffmpeg -nostdin -v error -f lavfi -i sine=d=0.3 "chansön.$ending"
    animac render ball --sound "chansön.$ending" -o - >/dev/null
  done
  refuses 1 'a film needs ffmpeg' render ball --seconds 0.1 -o ball.mp4
  [[ -z $(find . -name '.animac-*') ]] || fail "a temporary file is left"
}

# imports ARGUMENT... makes a rig on both systems, and compares what they draw.
imports() {
  animac import "$@" -o windows.toml --overwrite
  linux import "$@" -o linux.toml --overwrite
  animac render windows.toml --seconds 0.1 -o - >windows.f32
  linux render linux.toml --seconds 0.1 -o - >linux.f32
  compare pictures windows.f32 linux.f32 x,y,z "$*"
}

try_importers() {
  local seeds=$root/fuzz/seeds file more
  mkdir modèles
  mapfile -t more < <(grep . <<<"${ANIMAC_TRIAL_FILES:-}")
  cp "$seeds"/{bvh/person.bvh,gltf/arm.gltf,gpla/*.gpla,picture/turned.jpg} "$home"/rigs/art/{pip.glb,rocket.obj,title.png} \
    "${more[@]}" modèles
  printf '%s\n' 'solid' 'facet normal 0 0 0' 'outer loop' 'vertex 0 0 0' 'vertex 1 0 0' 'vertex 0 0 1' endloop \
    endfacet endsolid >modèles/triangle.stl
  printf '%s\n' ply 'format ascii 1.0' 'element vertex 4' 'property float '{x,y,z} 'element face 1' \
    'property list uchar int vertex_indices' end_header '0 0 0' '1 0 0' '1 1 0' '0 1 0' '4 0 1 2 3' >modèles/square.ply
  printf '%s\n' '; FBX 7.4.0 project file' 'FBXHeaderExtension: {' 'FBXVersion: 7400' '}' 'Objects: {' \
    'Geometry: 1, "Geometry::", "Mesh" {' 'Vertices: *9 {' 'a: 0,0,0,1,0,0,0,1,0' '}' \
    'PolygonVertexIndex: *3 {' 'a: 0,1,-3' '}' '}' 'Model: 2, "Model::a", "Mesh" {' '}' '}' \
    'Connections: {' 'C: "OO",2,0' 'C: "OO",1,2' '}' >modèles/triangle.fbx
  echo 'Fin — «déjà»' | iconv -t UTF-16 >modèles/words.txt
  for file in modèles/*; do imports "$file"; done
  cp "$home/Inter-Medium.otf" 字体.otf
  imports --text Affiché --font 字体.otf
  imports --text Жизнь --font 'Inter Medium' # Wine shows Linux's fonts as installed

  head -c 3000 modèles/pip.glb >damaged.glb
  refuses 1 damaged.glb import damaged.glb -o -
  cp "$seeds/svg/shapes.svg" .
  refuses 1 'reading SVG needs librsvg' import shapes.svg -o -
  ffmpeg -nostdin -v error -f lavfi -i testsrc=d=0.2 clip.mp4
  refuses 1 'needs ffmpeg, which is not on the PATH' import clip.mp4 -o -
}

host() { wine "$home-tests/plugin-host.exe" "$@"; }

# plays_as_linux JUDGE RIG PLUGIN [PROJECT]
plays_as_linux() {
  host "${@:3}" >windows.f32
  linux render "$2" --rate 48000 --channels x,y --seconds 1 --set tempo.bpm=120 -o - >linux.f32
  compare "$1" windows.f32 linux.f32 x,y "$2 in ${3##*/}"
}

# project_of RIG FOLDER
project_of() {
  printf '%s\n' 'version = 1' "folder = '$2'" '[controls]' '[timeline]' '[rig]' "text = '''" "$(cat "$1")" "'''"
}

# is_green NAME takes a picture of the screen.
is_green() {
  ffmpeg -nostdin -v error -y -f x11grab -i "$DISPLAY" -frames:v 1 "$work/$1.png"
  compare window "$work/$1.png" 2>/dev/null
}

# They are copied away from the program, as a user would. A model goes through animac-decode.
try_plugins() {
  local clap='greffons 音/CLAP/animac/animac.clap'
  cp -r "$home/Plug-ins" 'greffons 音'
  plays_as_linux samples dancer 'greffons 音/VST3/animac.vst3/Contents/x86_64-win/animac.vst3'
  plays_as_linux samples dancer "$clap"
  project_of "$home/rigs/pip.toml" /shipped >project.toml
  plays_as_linux pictures pip "$clap" project.toml
  mkdir œuvres
  cp "$home/rigs/art/pip.glb" œuvres/熊.glb
  linux import œuvres/熊.glb -o œuvres/熊.toml
  project_of œuvres/熊.toml "Z:$PWD/œuvres" >project.toml
  plays_as_linux pictures œuvres/熊.toml "$clap" project.toml
  # The window closes when the pipe does, and the braces keep that open.
  { eventually is_green plugin >&2; } | host "$clap" --window >/dev/null
}

try_card() {
  animac devices | tee devices.txt
  grep -q WASAPI devices.txt || fail "no card is listed"
  animac play dancer --device default --headless --seconds 2 --rate 48000 --channels x,y --record-beam 光.wav
  compare card ../card.raw 光.wav 2
  animac play dancer --device default --headless --seconds 1 --rate 192000 --channels x,y,z --record-beam 光2.wav
  compare card ../card.raw 光2.wav 4
  compgen -G "$WINEPREFIX/drive_c/users/*/AppData/Roaming/animac/*" >/dev/null || fail "no show was saved"
  rm ../card.raw
}

windows_shown() { xdotool search --onlyvisible --name . getwindowname %@ 2>/dev/null; }
shows_only() { [[ $(windows_shown) == "$1" ]]; }

# press TITLE KEY
press() {
  eventually shows_only "$1"
  xdotool search --onlyvisible --name "^$1\$" windowfocus --sync key --delay 300 "$2"
}

# `start` gives it a console of its own, as Explorer does. The saved card is missing.
try_window() {
  local settings=$WINEPREFIX/drive_c/users/$USER/AppData/Roaming/animac
  mkdir -p "$settings"
  echo 'device = "an unplugged card"' >"$settings/setup.toml"
  wine start /wait /unix "$home/animac.exe" &
  local player=$!
  press 'animac has stopped' Return
  eventually is_green window
  press animac ctrl+q
  eventually test ! -d "/proc/$player"
  wait "$player"
  rm "$settings/setup.toml"
}

terminal() { tmux -u -S "$work/trial/tmux" "$@"; }
shows() { terminal capture-pane -p >"$work/terminal.txt" && grep -q "$1" "$work/terminal.txt"; }

try_terminal() {
  # shellcheck disable=SC2016
  terminal new-session -d -x 120 -y 40 sh -c 'WT_SESSION=1 wine "$0" play --terminal; echo $? >status.txt' \
    "$home/animac.exe"
  eventually shows '[⣿⣷⣶⡇]'
  terminal send-keys Tab Tab
  eventually shows 'bone 3/'
  terminal send-keys q
  eventually test -s status.txt
  [[ $(cat status.txt) == 0 ]] || fail "quitting the terminal's view"
}

try_core() { (cd "$home-tests" && wine cmd /c run-tests.cmd); }

try() {
  local step
  work=$(realpath -m "${ANIMAC_PACKAGE_DIR:-$work}")
  "$root/scripts/package" windows "$@"
  native=${ANIMAC_TRIAL_PROGRAM:-${ANIMAC_BUILD_DIR:-$root/build}/animac}
  [[ -n ${ANIMAC_TRIAL_PROGRAM:-} ]] || "$root/scripts/build" --program
  native=$(realpath "$native")
  start_wine
  for step in "${steps[@]}"; do
    echo "== $step"
    "try_$step"
  done
}
