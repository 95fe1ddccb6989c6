#!/usr/bin/env bash
# Production-weight models, beside release 1 and peers; docs/performance.md has the method. Needs root.
# usage: bench/heavy/run.sh [pack|bytes|likeness|aircraft|decode|client|stream]...
# shellcheck disable=SC2317  # The sections are called by name.
set -euo pipefail
cd "$(dirname "$0")/../.."
source bench/common/functions.sh
need_root

work=$PWD/build/bench/heavy
out=$work/out
old=$work/release-1
data=${REPNET_TEST_DATA:-../shared}
transform=$work/npm/node_modules/.bin/gltf-transform
name=heavy$$
mkdir -p "$out"

# Runs a command, and shows what it printed only if it fails.
quietly() { "$@" >"$out/log" 2>&1 || { cat "$out/log" >&2 && return 1; }; }

npm_install() {
  quietly npm install --prefix "$work/$1" --no-save --no-audit --no-fund --ignore-scripts "${@:2}"
}

# It is optimised, unlike the one that ./run compat builds.
build_release_1() {
  if [[ ! -d $old ]]; then
    mkdir -p "$old"
    git archive "$(awk '$1 == 1 { print $2 }' tests/compat/releases.txt)" | tar -x -C "$old"
  fi
  quietly cmake -S "$old" -B "$old/build" -G Ninja -DREPNET_BUILD_TESTS=OFF \
    -DREPNET_BUILD_BENCHMARKS=OFF -DREPNET_WARNINGS_AS_ERRORS=OFF \
    -DCMAKE_PROJECT_INCLUDE="$PWD/bench/heavy/release_client.cmake"
  quietly cmake --build "$old/build" --target repnet repnet-convert heavy_client
}

# Release 1 reads no map but colour, so it is compared on a vehicle whose four maps are all colours.
generate() {
  local finish
  for finish in pbr painted; do
    [[ $work/$finish.glb -nt bench/heavy/vehicle.cpp ]] || "$work/heavy_vehicle" $finish "$work/$finish.glb"
  done
}

# The glTF models that the peer can read, by name.
declare -A sources=([heavy]=$work/pbr.glb)
for model in chassis concept-car milk-truck soldier tank toy-car; do
  if source=$(compgen -G "$data/modern/$model/*.gl*"); then sources[$model]=$source; fi
done
mapfile -t models < <(printf '%s\n' "${!sources[@]}" | sort)

# pack_timed PROGRAM SOURCE OUT.rep: prints the CPU seconds.
pack_timed() {
  local TIMEFORMAT='%U + %S' seconds
  seconds=$({ time quietly "$1" pack "$2" -o "$3" --up y --forward z --units m; } 2>&1)
  calc "$seconds"
}

# packed NAME [PROGRAM SOURCE]: the .rep file, made again if the program or the source is newer.
packed() {
  local file=$out/$1.rep program=${2:-$repnet} source=${3:-${sources[$1]}}
  [[ $file -nt $program-convert && $file -nt $source ]] ||
    pack_timed "$program" "$source" "$file" >/dev/null
  echo "$file"
}

# The peer's file has no clips, as ours has none, and nothing twice or unused.
peer() {
  local file=$out/$1-peer.glb steps=$out/steps
  if [[ ! $file -nt ${sources[$1]} ]]; then
    [[ -x $transform ]] || npm_install npm @gltf-transform/cli@4.5.1
    rm -rf "$steps" && mkdir "$steps"
    quietly "$transform" copy "${sources[$1]}" "$steps/0.gltf"
    jq 'del(.animations)' "$steps/0.gltf" >"$steps/1.gltf"
    quietly "$transform" dedup "$steps/1.gltf" "$steps/2.glb"
    quietly "$transform" prune "$steps/2.glb" "$steps/3.glb"
    quietly "$transform" webp "$steps/3.glb" "$steps/4.glb" --quality 85
    quietly "$transform" draco "$steps/4.glb" "$file"
  fi
  echo "$file"
}

# total FILE COLUMN
total() { awk -v column="$2" '{ sum += $column } END { print sum }' "$1"; }

section_pack() {
  local ours theirs
  ours=$(pack_timed "$repnet" "$work/painted.glb" "$out/painted.rep")
  theirs=$(pack_timed "$old/build/bin/repnet" "$work/painted.glb" "$out/old.rep")
  echo "CPU seconds to pack: $ours, and $theirs in release 1"
  target "As a share of release 1's" "$ours / $theirs" '<=' 0.5
}

section_bytes() {
  local model table=$out/bytes.txt
  for model in "${models[@]}"; do
    echo "$model" "$($repnet inspect "$(packed "$model")" --json |
      jq -r '"\(.states[0].levels[0].bytes) \(.bytes)"')" "$(zstd -19 -c "$(peer "$model")" | wc -c)"
  done >"$table"
  echo "model          level 0     whole  gltf-transform"
  awk '{ printf "%-12s %9d %9d %15d\n", $1, $2, $3, $4 }' "$table"
  target "Level 0, as a share of the peer's file" "$(total "$table" 2) / $(total "$table" 4)" '<=' 1
  target "All levels and states" "$(total "$table" 3) / $(total "$table" 4)" '<=' 1.5
}

section_likeness() {
  local judge=$data/tools/likeness model table=$out/likeness.txt
  [[ -d $judge ]] || { echo "The judge of likeness is not here; set REPNET_TEST_DATA." && return; }
  # shellcheck disable=SC2046  # A word for each package.
  [[ -d $work/judge/node_modules ]] ||
    npm_install judge $(jq -r '.dependencies | to_entries[] | "\(.key)@\(.value)"' "$judge/package.json")
  for model in "${models[@]}"; do
    quietly "$repnet" export "$(packed "$model")" -o "$out/ours.glb"
    echo "$model" "$(LIKENESS_MODULES=$work/judge/node_modules node "$judge/likeness.mjs" \
      "${sources[$model]}" "$out/ours.glb" "$(peer "$model")" |
      jq -rs 'map("\(.outline_error.worst) \(.colour_error.worst)") | join(" ")')"
  done >"$table"
  echo "model        outline colour | the peer's"
  awk '{ printf "%-12s %7.4f %6.2f | %.4f %.2f\n", $1, $2, $3, $4, $5 }' "$table"
  target "Worst outline error" "$(cut -d ' ' -f 2 "$table" | sort -g | tail -1)" '<=' 0.005
  target "Worst colour error" "$(cut -d ' ' -f 3 "$table" | sort -g | tail -1)" '<=' 4
}

section_aircraft() { LOD_SET=aircraft bench/lod/run.sh bytes || missed=1; }

section_decode() {
  local model table=$out/decode.txt
  for model in "${models[@]}"; do
    echo "$model $("$work/heavy_decode" "$(packed "$model")" "$(peer "$model")")"
  done >"$table"
  echo "CPU ms       geometry  peer | level 0  peer | mipmaps blocks |   GLB"
  awk '{ printf "%-12s %8.1f %5.0f | %7.0f %5.0f | %7.0f %6.0f | %5.0f\n", $1, $2, $3, $4, $5, $6, $7, $8 }' "$table"
  target "Geometry, as a share of the peer's time" "$(total "$table" 2) / $(total "$table" 3)" '<=' 0.5
  target "Level 0" "$(total "$table" 4) / $(total "$table" 5)" '<=' 1
  target "Blocks with mipmaps, as a share of RGBA without" "$(total "$table" 10) / $(total "$table" 9)" '<=' 0.3
  target "Seconds for the slowest GLB" "$(cut -d ' ' -f 8 "$table" | sort -g | tail -1) / 1000" '<' 0.5
}

# client_row LABEL PROGRAM MODEL.rep FORM
client_row() {
  rm -rf "$out/cache"
  "$work/heavy_stock" fleet "$3" "$out/cache"
  printf '%s ' "$1"
  ip netns exec "${name}near-0" "$2" "$out/cache" "$4"
}

section_client() {
  local table=$out/client.txt old_file
  old_file=$(packed old "$old/build/bin/repnet" "$work/painted.glb")
  $lan up "${name}near" 1
  {
    client_row new "$work/heavy_client" "$(packed heavy)" rgba
    client_row new,old-files "$work/heavy_client" "$old_file" rgba
    client_row new,blocks "$work/heavy_client" "$(packed heavy)" blocks
    client_row release-1 "$old/build/bin/heavy_client" "$old_file" rgba
  } >"$table"
  $lan down "${name}near"
  echo "client        textured CPU s | sharp of 7 CPU s | peak/budget | unused: unhurried, in all"
  awk '{ printf "%-13s %8d %5.2f | %10d %5.2f | %11.2f | %17s %7s\n", $1, $2, $3, $4, $5, $6, $7, $8 }' "$table"
  worst() { grep -E "$1" "$table" | awk "{ print $2 }" | sort -g | tail -1; }
  # shellcheck disable=SC2016  # The dollars are awk's.
  {
    target "Types or moves that were never done" "$(worst ^new '27 - $2 - $4')" '==' 0
    target "CPU seconds until all are textured" "$(worst ^new '$3')" '<=' 2
    target "CPU seconds until the nearest is sharp, as RGBA" "$(worst '^new( |,old)' '$5')" '<=' 2
    target "Peak resident memory over idle, as a share of the budget" "$(worst ^new '$6')" '<=' 1.15
    target "Decodes that were never shown, unless a move overtook them" "$(worst ^new '$7')" '==' 0
  }
}

# on SITE HOST COMMAND...: replaces the calling subshell, so that $! is the command's own ID.
on() { exec ip netns exec "$name$1-$2" "${@:3}" --interface "10.77.0.$(($2 + 1))" --rate 400M; }

peak_mb() { awk '/^VmHWM/ { printf "%d", $2 * 1024 / 1e6 }' "/proc/$1/status"; }

# A host's model crosses two gateways to a server, and is then pushed to another by HTTP. It prints
# the peak MB of the host, the two gateways and the two servers, and the seconds to cross.
stream_row() {
  local program=$1 site pids=() pid start=$SECONDS
  local -A wan=([near]=10.78.0.1 [far]=10.78.0.2)
  rm -rf "$out/stores" && mkdir "$out/stores"
  for site in near far; do $lan up "$name$site" 2; done
  ip -n "${name}near-0" link add wan type veth peer name wan netns "${name}far-0"
  on near 1 "$program" host "$out/giant.rep" >"$out/host.log" 2>&1 &
  pids+=($!)
  for site in near far; do
    ip -n "$name$site-0" address add "${wan[$site]}/24" dev wan
    ip -n "$name$site-0" link set wan up
    on "$site" 0 "$program" gateway --store "$out/stores/$site" --link "${wan[$site]}:3002" --insecure \
      --peer "$([[ $site == near ]] && echo "${wan[far]}" || echo "${wan[near]}"):3002" \
      --link-rate 400M >"$out/$site.log" 2>&1 &
    pids+=($!)
  done
  on far 1 "$program" serve --store "$out/stores/server" >"$out/server.log" 2>&1 &
  pids+=($!)
  until grep -q stored "$out/server.log" || ((SECONDS - start > 240)); do sleep 1; done
  local seconds=$((SECONDS - start))
  grep -q stored "$out/server.log" || seconds=never

  on near 1 "$program" serve --store "$out/stores/pushed" --exercise 2 --http 127.0.0.1:5000 --open \
    >"$out/pushed.log" 2>&1 &
  pids+=($!)
  sleep 1
  quietly ip netns exec "${name}near-1" "$program" push "$out/giant.rep" http://127.0.0.1:5000/models
  for pid in "${pids[@]}"; do printf '%s ' "$(peak_mb "$pid")"; done
  echo "$seconds"
  tear_down
}

section_stream() {
  local table=$out/stream.txt
  "$work/heavy_stock" giant "$(packed heavy)" "$out/giant.rep"
  stream_row "$PWD/$repnet" >"$table"
  stream_row "$old/build/bin/repnet" >>"$table"
  rm -rf "$out/stores" "$out/giant.rep"
  echo "Peak MB    host gateways   server pushed to | seconds"
  awk '{ printf "%-9s %5d %4d %4d %7d %9d | %s\n", NR == 1 ? "new" : "release 1", $1, $2, $3, $4, $5, $6 }' "$table"
  target "Transfers that never ended" "$(head -1 "$table" | grep -c never || true)" '==' 0
  target "The highest peak" "$(head -1 "$table" | cut -d ' ' -f 1-5 | tr ' ' '\n' | sort -g | tail -1)" '<' 300
}

tear_down() {
  stop_jobs
  for site in near far; do $lan down "$name$site"; done
}
trap tear_down EXIT

(($#)) || set -- pack bytes likeness aircraft decode client stream
for section in "$@"; do
  declare -F "section_$section" >/dev/null ||
    { echo "heavy: '$section' is not pack, bytes, likeness, aircraft, decode, client or stream" >&2 && exit 2; }
done
build_release_1
generate
for section in "$@"; do
  echo
  "section_$section"
done
exit "$missed"
