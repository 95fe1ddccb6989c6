#!/usr/bin/env bash
# LANs with a small MTU, a slow port, an overloaded host or an interface that is made again.
# docs/performance.md has the method. For run.sh.
# shellcheck disable=SC2317  # The _lan functions are called by name.
set -euo pipefail
source bench/common/functions.sh

name=lans$$
work=$(mktemp -d -p /dev/shm)
trap 'stop_jobs -KILL; $lan down "$name"; rm -rf "$work"' EXIT

# on HOST COMMAND...: replaces the calling subshell, so that $! is the command's own ID.
on() { exec ip netns exec "$name-$1" "${@:2}"; }

# Starts a client on each of hosts 1 to COUNT, which ends when it has MODELS whole.
start_clients() {
  local i
  clients=()
  rm -rf "$work"/client*
  for ((i = 1; i <= $1; i++)); do
    on "$i" "$repnet" watch --interface eth0 --cache "$work/client$i.cache" --json --seconds 200 \
      --until-complete "$2" >"$work/client$i" &
    clients+=($!)
  done
  for ((i = 1; i <= $1; i++)); do until grep -qs listening "$work/client$i"; do sleep 0.05; done; done
}

finish() {
  local client
  for client in "${clients[@]}"; do wait "$client" || missed=1; done
  stop_jobs
}

seconds_of() {
  jq -s 'map(select(.event == "complete"))[-1].t - map(select(.event == "entity"))[0].t' "$work/client$1"
}

# Sends four models to four clients. Sets `times_sent` to the host's bytes over theirs.
send_models() {
  local before
  before=$($lan sent "$name" 0)
  start_clients 4 4
  on 0 "$repnet" host "$work"/model*.rep --interface eth0 2>"$work/host.log" &
  finish
  times_sent=$(calc "($($lan sent "$name" 0) - $before) / $model_bytes")
}

# Prints the seconds that as many bytes take by TCP, to one host alone.
by_tcp() {
  local start
  on 0 socat -u "OPEN:$work/payload" TCP-LISTEN:4000,reuseaddr &
  sleep 0.5
  start=$EPOCHREALTIME
  (on "$1" socat -u TCP:10.77.0.1:4000 OPEN:/dev/null)
  printf '%.2f' "$(calc "$EPOCHREALTIME - $start")"
}

# limit_port HOST RATE
limit_port() { tc -n "$name-bridge" qdisc replace dev "port$1" root tbf rate "$2" burst 4k latency 50ms; }

mtu_lan() {
  local i
  $lan up "$name" 5
  ip -n "$name-0" link set eth0 gso_max_segs 1
  for i in {0..4}; do $lan narrow "$name" "$i" 1450; done
  send_models
  target "With interfaces of 1,450, bytes / the models'" "$times_sent" '<=' 1.25
  for i in {0..4}; do
    ip -n "$name-$i" link set eth0 mtu 1500
    (on "$i" nft add rule ip lan arriving ip length '>' 1280 drop)
    (on "$i" sysctl -qw net.ipv4.tcp_mtu_probing=2)
  done
  send_models
  target "With a path of 1,280 that nothing tells of" "$times_sent" '<=' 1.35
  limit_port 1 20mbit
  printf '  %.2f s at a pace of 20 Mbit/s; TCP at that rate, to one client: %s s\n' "$(seconds_of 1)" "$(by_tcp 1)"
}

slow_lan() {
  local alone
  $lan up "$name" 5
  send_models
  alone=$(seconds_of 1)
  limit_port 4 2mbit
  send_models
  target "With one port of 2 Mbit/s, bytes / the models'" "$times_sent" '<=' 3
  target "The others' time / their time without it" "$(calc "$(seconds_of 1) / $alone")" '<=' 1.5
  printf '  The slow client: %.2f s; TCP, to it alone: %s s\n' "$(seconds_of 4)" "$(by_tcp 4)"
}

sum_of() { cat "$work"/client? | jq -s "map(select(.event == \"summary\").$1) | add"; }

# Sends 500 models to four clients, from a host at the lowest priority beside this many busy loops.
send_fleet() {
  local i deadline=$((SECONDS + 180))
  start_clients 4 500
  on 0 nice -n 19 "$repnet" host "$work"/fleet/*.rep --interface eth0 2>"$work/host.log" &
  until grep -q '"entity"' "$work/client1"; do sleep 0.02; done
  for ((i = 0; i < $1; i++)); do while ((SECONDS < deadline)); do :; done & done
  for i in {1..4}; do
    until (($(grep -c '"level":0' "$work/client$i") >= 500 || SECONDS > deadline)); do sleep 0.5; done
  done
  ((SECONDS <= deadline)) || missed=1
  fleet_seconds=$((SECONDS + 180 - deadline))
  stop_jobs 2>/dev/null
}

overload_lan() {
  local calm
  $lan up "$name" 5
  mkdir "$work/fleet"
  build/bench/transfer/fleet "$work/fleet" 500
  send_fleet 0
  calm=$(sum_of requests_sent)
  echo "  500 types on a calm machine: $fleet_seconds s, $calm requests"
  send_fleet $((2 * $(nproc)))
  echo "  With the host starved of the cores: $fleet_seconds s, $(sum_of requests_sent) requests"
  target '"Unavailable" events' "$(cat "$work"/client? | grep -c '"unavailable"')" '<=' 0
  target "Requests / those on the calm machine" "$(calc "$(sum_of requests_sent) / $calm")" '<=' 5
}

interface_lan() {
  local i start
  $lan up "$name" 3
  on 2 "$repnet" serve --store "$work/store" --interface eth0 2>"$work/server.log" &
  start_clients 1 1
  for i in 1 2; do ip -n "$name-$i" link delete eth0; done
  on 0 "$repnet" host "$work/model1.rep" --interface eth0 2>"$work/host.log" &
  sleep 1
  ip -n "$name-0" link delete eth0
  sleep 5
  for i in 0 1 2; do $lan plug "$name" "$i"; done
  start=$EPOCHREALTIME
  until grep -q stored "$work/server.log"; do sleep 0.05 && (($(calc "$EPOCHREALTIME - $start < 60"))); done
  finish
  target "Seconds from three new interfaces to a whole model" "$(calc "$EPOCHREALTIME - $start")" '<=' 10
}

model_bytes=0
for i in 1 2 3 4; do
  build/bench/transfer/payload "$work/model$i.rep" $((i * i << 17))
  model_bytes=$((model_bytes + (i * i << 17)))
done
head -c $model_bytes /dev/urandom >"$work/payload"
for kind in "$@"; do
  echo "The $kind LAN"
  "${kind}_lan"
  $lan down "$name"
done
exit "$missed"
