#!/usr/bin/env bash
# Two sites in network namespaces, on a 256 kbit/s link; docs/performance.md has the method. Needs root.
# usage: bench/gateway/run.sh [clean|bad]...
set -euo pipefail
cd "$(dirname "$0")/../.."
source bench/common/functions.sh
need_root

load=build/bench/gateway/dis_load
work=$PWD/build/bench/gateway/work
name=gateway$$
# Each site is a LAN whose host 0 is the gateway.
declare -A gateway_pid link_address=([near]=10.78.0.1 [far]=10.78.0.2)

# on SITE HOST COMMAND...: replaces the calling subshell, so that $! is the command's own ID.
on() { exec ip netns exec "$name$1-$2" "${@:3}"; }
repnet_on() { on "$1" "$2" $repnet "${@:3}" --interface "10.77.0.$(($2 + 1))"; }

# shellcheck disable=SC2317  # Also called by the trap.
tear_down() {
  stop_jobs
  for site in near far wire; do $lan down "$name$site"; done
}
trap tear_down EXIT

# This kernel may lack netem, so delay comes from a filter between two taps.
make_slow_wire() {
  $lan up "${name}wire" 1
  for site in near far; do ip -n "${name}wire-0" tuntap add $site mode tap; done
  mkfifo "$work/idle"  # Both programs stop at the end of their standard input.
  on wire 0 vde_switch --hub --tap near --sock "$work/vde" <>"$work/idle" >/dev/null &
  until [[ -e $work/vde/ctl ]]; do kill -0 $!; sleep 0.1; done
  on wire 0 wirefilter -v "$work/vde:tap://far" -d 150 <>"$work/idle" >/dev/null 2>&1 &
  sleep 1
  for site in near far; do ip -n "${name}wire-0" link set $site netns "$name$site-0" name wan; done
}

set_loss() {
  local site rule="add rule ip lan arriving iifname wan numgen random mod 100 <= $(($1 - 1)) drop"
  (($1 > 0)) || rule=
  for site in near far; do (on $site 0 nft "flush chain ip lan arriving; $rule"); done
}

set_up() {
  rm -rf "$work/run" "$work/vde" "$work/idle" && mkdir -p "$work/run"
  for site in near far; do $lan up "$name$site" 3; done
  if [[ $1 == bad ]]; then
    make_slow_wire
    set_loss 2
  else
    ip -n "${name}near-0" link add wan type veth peer name wan netns "${name}far-0"
  fi
  for site in near far; do
    (on $site 0 sysctl -qw net.ipv6.conf.wan.disable_ipv6=1 2>/dev/null) || true
    ip -n "$name$site-0" address add "${link_address[$site]}/24" dev wan
    ip -n "$name$site-0" link set wan gso_max_segs 1 up
    tc -n "$name$site-0" qdisc add dev wan root tbf rate 256kbit burst 1540 latency 400ms
  done
}

start_gateway() {
  local peer=${link_address[near]}
  [[ $1 == far ]] || peer=${link_address[far]}
  repnet_on "$1" 0 gateway --store "$work/run/$1" --link "${link_address[$1]}:3002" \
    --peer "$peer:3002" --link-rate 256k --key-file "$work/key" 2>"$work/run/$1.log" &
  gateway_pid[$1]=$!
}

stop() { kill "${2:--TERM}" "$1" && { wait "$1" 2>/dev/null || true; }; }

# restart_gateways [cold]
restart_gateways() {
  for site in "${!gateway_pid[@]}"; do stop "${gateway_pid[$site]}"; done
  [[ -z ${1:-} ]] || rm -rf "$work/run/near" "$work/run/far"
  for site in near far; do start_gateway $site; done
  for _ in {1..200}; do
    [[ $(cat "$work"/run/{near,far}.log | grep -c 'is up') -lt 2 ]] || return 0
    sleep 0.1
  done
  echo "gateway: the link did not come up; see $work/run" >&2 && exit 1
}

sent() { (on "$1" 0 cat /sys/class/net/wan/statistics/tx_bytes); }
link_bytes() { echo $(($(sent near) + $(sent far))); }

start_host() { repnet_on near 1 host "$@" 2>/dev/null & host_pid=$!; }
watch() { repnet_on far 1 watch --json --seconds 240 --until-complete 1; }

# Sets `cost` to the link's bytes while a command runs, less what it carries in as long again.
measure() {
  local before start during
  before=$(link_bytes) start=$EPOCHREALTIME
  "$@"
  during=$(($(link_bytes) - before))
  sleep "$(calc "$EPOCHREALTIME - $start")"
  cost=$((2 * during - ($(link_bytes) - before)))
}

# shellcheck disable=SC2317  # Called by measure.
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

plain_download() {
  local start
  on near 0 socat -u "OPEN:$work/peer.bin" "TCP-LISTEN:$1,reuseaddr" &
  sleep 0.5
  start=$EPOCHREALTIME
  (on far 0 socat -u "TCP:${link_address[near]}:$1" OPEN:/dev/null)
  download_seconds=$(calc "$EPOCHREALTIME - $start")
}

first_picture() {
  local client times=()
  for _ in {1..5}; do
    restart_gateways cold
    repnet_on far 1 watch --json --seconds 30 >"$work/run/events" &
    client=$!
    sleep 0.5
    start_host "$model" --heartbeat 1
    until grep -q drawable "$work/run/events"; do kill -0 "$client"; sleep 0.1; done
    stop "$client" && stop "$host_pid"
    times+=("$(jq -s 'map(select(.event == "drawable"))[0].t - map(select(.event == "entity"))[0].t' \
      "$work/run/events")")
  done
  plain_download 4000
  echo "  First picture, seconds: $(printf '%.2f ' "${times[@]}"); gltfpack's file: $download_seconds"
  target "Download time / the median first picture's" \
    "$(calc "$download_seconds / $(printf '%s\n' "${times[@]}" | sort -g | sed -n 3p)")" '>=' "$1"

  restart_gateways cold
  watch >"$work/run/events" &
  client=$!
  sleep 0.5
  start_host "$work"/type*.rep --heartbeat 1
  wait "$client" && stop "$host_pid"
  target "Of ten new types, drawable before any is complete" "$(jq -s \
    '.[:map(.event) | index("complete")] | map(select(.event == "drawable").entity) | unique | length' \
    "$work/run/events")" '>=' 10
}

# Sets `heard` to "PDUS LOST MEDIAN_MS P99_MS" of the DIS that crosses while a command runs.
listen_during() {
  on far 2 $load listen 10.77.0.3 600 >"$work/run/heard" &
  local listener=$!
  "$@"
  stop $listener
  read -r -a heard <"$work/run/heard"
}

# shellcheck disable=SC2317  # Called by listen_during.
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
  on near 2 $load send 10.77.0.3 900 &
  local sender=$! alone
  listen_during sleep 10
  alone=${heard[3]}
  listen_during fetch_model
  target "Added to DIS's 99th percentile of $alone ms" $((heard[3] - alone)) '<=' 100
  target "Share of the ${heard[0]} PDUs lost" "$(calc "${heard[1]} / (${heard[0]} + ${heard[1]})")" '<=' "$1"
  target "Share of the link used" "$used" '>=' "$2"
  listen_during plain_download 4001
  echo "  A plain download adds $((heard[3] - alone)) ms, and loses ${heard[1]} of $((heard[0] + heard[1]))"
  stop $sender
}

# shellcheck disable=SC2317  # Called by measure.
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
  local source=build/bench/lod/models/AI/Aircraft/f-14b/Models i
  mkdir -p "$work/paint"
  grep -qs '^f14 ' build/bench/lod/out/bytes.txt || bench/lod/run.sh bytes >&2 || true
  head -c "$(awk '$1 == "f14" { print $5 }' build/bench/lod/out/bytes.txt)" /dev/urandom >"$work/peer.bin"
  head -c 32 /dev/urandom >"$work/key"
  model=$work/f14.rep
  $repnet pack $source/F-14-low-poly.ac -o "$model" >/dev/null 2>&1
  model_bytes=$($repnet inspect "$model" --json | jq .bytes)
  cp $source/* "$work/paint/"
  convert $source/F-14.jpg -modulate 100,100,150 "$work/paint/F-14.jpg"
  $repnet pack "$work/paint/F-14-low-poly.ac" -o "$work/repainted.rep" >/dev/null 2>&1
  changed_bytes=$(comm -13 <(blobs_of "$model") <(blobs_of "$work/repainted.rep") | awk '{ n += $2 } END { print n }')
  for i in {0..9}; do
    $repnet pack build/share/repnet/samples/tank/vehicle.toml -o "$work/type$i.rep" \
      --entity-type "1.1.0.1.$i.0.0" --lods "0.3,0.0$((30 + i))" >/dev/null 2>&1
  done
}

prepare_models
(($#)) || set -- clean bad
for link in "$@"; do
  echo "The $link link"
  set_up "$link"
  if [[ $link == bad ]]; then
    bytes 1.25
    first_picture 15
    delay 0.035 0
  else
    bytes 1.15
    first_picture 30
    delay 0 0.85
    faults
  fi
  tear_down
  gateway_pid=()
done
exit "$missed"
