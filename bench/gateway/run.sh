#!/usr/bin/env bash
# Two sites in network namespaces; docs/performance.md has the method. Needs root.
# usage: bench/gateway/run.sh [clean|bad|jitter|route|mtu|standby|fast]...
# shellcheck disable=SC2317  # The _link functions are called by name.
set -euo pipefail
cd "$(dirname "$0")/../.."
source bench/common/functions.sh
need_root
source bench/gateway/sites.sh
source bench/gateway/real_links.sh

# Sets `cost` to the link's bytes while a command runs, less what it carries in as long again.
measure() {
  local before start during
  before=$(link_bytes) start=$EPOCHREALTIME
  "$@"
  during=$(($(link_bytes) - before))
  sleep "$(calc "$EPOCHREALTIME - $start")"
  cost=$((2 * during - ($(link_bytes) - before)))
}

serve_clients() {
  local clients=() i
  for i in {1..10}; do
    watch >/dev/null &
    clients+=($!)
    ((i != 8)) || { sleep 1 && start_host "$1" && sleep 4; }
  done
  for i in "${clients[@]}"; do wait "$i"; done
}

bytes() {
  restart_gateways cold
  measure serve_clients "$model"
  target "Link bytes / the model's $model_bytes" "$(calc "$cost / $model_bytes")" '<=' "$1"
  stop "$host_pid"
  restart_gateways
  measure serve_clients "$model"
  target "The same in a second exercise" "$(calc "$cost / $model_bytes")" '<=' 0.01
  stop "$host_pid"
  measure serve_clients "$work/repainted.rep"
  echo "  A repainted model: $cost link bytes, for $changed_bytes that changed"
  stop "$host_pid"
}

# seconds_to FILTER: from the vehicle's first update to the first event that jq's filter selects.
seconds_to() {
  jq -s "map(select($1))[0].t - map(select(.event == \"entity\"))[0].t" "$run/events"
}

first_picture() {
  local client textured picture
  textured=$($repnet inspect "$model" --json | jq '.states[0].levels | map(.textures > 0) | rindex(true)')
  for _ in {1..5}; do
    restart_gateways cold
    watch >"$run/events" &
    client=$!
    sleep 0.5
    start_host "$model" --heartbeat 1
    wait "$client" && stop "$host_pid"
    plain_download "$work/peer.bin"
    echo "$(seconds_to '.event == "drawable"') $(seconds_to ".event == \"drawable\" and .level <= $textured")" \
      "$(seconds_to '.event == "drawable" and .level == 0') $(seconds_to '.event == "complete"') $download_seconds"
  done >"$run/times"
  median_of() { cut -d ' ' -f "$1" "$run/times" | median; }
  picture=$(median_of 1)
  printf '  Seconds to the first picture %.2f, a textured level %.1f, level 0 %.1f, the whole model %.1f\n' \
    "$picture" "$(median_of 2)" "$(median_of 3)" "$(median_of 4)"
  printf "  Seconds to download gltfpack's one level, with the same WebP images: %.1f\n" "$(median_of 5)"
  target "That / the first picture's" "$(calc "$(median_of 5) / $picture")" '>=' "$1"

  restart_gateways cold
  watch >"$run/events" &
  client=$!
  sleep 0.5
  start_host "$work"/type*.rep --heartbeat 1
  wait "$client" && stop "$host_pid"
  target "Of ten new types, drawable before any is complete" "$(jq -s \
    '.[:map(.event) | index("complete")] | map(select(.event == "drawable").entity) | unique | length' \
    "$run/events")" '>=' 10
}

fetch_model() {
  local before start
  watch >/dev/null &
  local client=$!
  sleep 0.5
  before=$(sent near) start=$EPOCHREALTIME
  start_host "$model"
  wait "$client"
  used=$(calc "($(sent near) - $before) * 8 / ($EPOCHREALTIME - $start) / 256000")
  stop "$host_pid"
}

delay() {
  restart_gateways cold
  on near 2 "$load" send 10.77.0.3 900 &
  local sender=$! alone
  listen_during sleep 10
  alone=${heard[3]}
  listen_during fetch_model
  target "Added to DIS's 99th percentile of $alone ms" $((heard[3] - alone)) '<=' 100
  target "Share of the ${heard[0]} PDUs lost" "$(calc "${heard[1]} / (${heard[0]} + ${heard[1]})")" '<=' "$1"
  target "Share of the link used" "$used" '>=' "$2"
  listen_during plain_download "$work/peer.bin"
  echo "  A plain download adds $((heard[3] - alone)) ms, and loses ${heard[1]} of $((heard[0] + heard[1]))"
  stop "$sender"
}

suffer_faults() {
  local fault goal sites=(near far)
  watch >/dev/null &
  local client=$!
  sleep 0.5
  start_host "$model" --heartbeat 1
  for fault in {0..9}; do
    goal=$(($(sent near) + model_bytes / 11))
    while (($(sent near) < goal)); do kill -0 "$client"; sleep 0.05; done
    if ((fault % 3 == 2)); then
      set_loss 100 && sleep 4 && set_loss 0
    else
      stop "${gateway_pid[${sites[fault % 3]}]}" -KILL
      start_gateway "${sites[fault % 3]}"
    fi
  done
  wait "$client"
}

faults() {
  restart_gateways cold
  measure suffer_faults
  target "Link bytes / the model's, over three cuts and seven kills" "$(calc "$cost / $model_bytes")" '<=' 1.3
  stop "$host_pid"
}

blobs_of() { tar -tvf "$1" | awk '$6 ~ /^blobs/ { print $6, $3 }' | sort; }

prepare_models() {
  [[ -z ${model:-} ]] || return 0
  local source=build/bench/lod/models/AI/Aircraft/f-14b/Models i
  mkdir -p "$work/paint"
  grep -qs '^f14 ' build/bench/lod/out/bytes.txt || bench/lod/run.sh bytes >&2 || true
  head -c "$(awk '$1 == "f14" { print $6 }' build/bench/lod/out/bytes.txt)" /dev/urandom >"$work/peer.bin"
  model=$work/f14.rep
  $repnet pack "$source"/F-14-low-poly.ac -o "$model" >/dev/null 2>&1
  model_bytes=$($repnet inspect "$model" --json | jq .bytes)
  cp "$source"/* "$work/paint/"
  convert "$source"/F-14.jpg -modulate 100,100,150 "$work/paint/F-14.jpg"
  $repnet pack "$work/paint/F-14-low-poly.ac" -o "$work/repainted.rep" >/dev/null 2>&1
  changed_bytes=$(comm -13 <(blobs_of "$model") <(blobs_of "$work/repainted.rep") | awk '{ n += $2 } END { print n }')
  for i in {0..9}; do
    $repnet pack build/share/repnet/samples/tank/vehicle.toml -o "$work/type$i.rep" \
      --entity-type "1.1.0.1.$i.0.0" --lods "0.3,0.0$((30 + i))" >/dev/null 2>&1
  done
}

clean_link() {
  prepare_models
  set_up 256kbit
  bytes 1.15
  first_picture 30
  delay 0 0.85
  faults
}

bad_link() {
  prepare_models
  set_up 256kbit 150
  set_loss 2
  bytes 1.25
  first_picture 15
  delay 0.035 0
}

mkdir -p "$work"
head -c 32 /dev/urandom >"$work/key"
(($#)) || set -- clean bad jitter route mtu standby fast
for link in "$@"; do
  echo "The $link link"
  "${link}_link"
done
exit "$missed"
