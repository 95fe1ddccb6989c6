# shellcheck shell=bash
# Links with jitter, a changing route, a small MTU, a standby or a high rate. For run.sh.
# shellcheck disable=SC2034,SC2154  # It shares variables with sites.sh.

# Makes $run/payload.rep for repnet and $run/payload for TCP, each of this many bytes.
make_payload() {
  payload_bytes=$1
  build/bench/transfer/payload "$run/payload.rep" "$1"
  head -c "$1" /dev/urandom >"$run/payload"
}

# Sets `fetch_seconds` to a cold fetch's time, from the vehicle's first update at the far client.
fetch_payload() {
  local client
  rm -rf "$run/cache"
  watch --cache "$run/cache" >"$run/events" &
  client=$!
  sleep 0.5
  start_host "$run/payload.rep" --heartbeat 1 "$@"
  wait "$client"
  stop "$host_pid"
  fetch_seconds=$(jq -s 'map(select(.event == "complete"))[0].t - map(select(.event == "entity"))[0].t' \
    "$run/events")
}

# compare_shares WHAT BITS_PER_SECOND LEAST: of the last fetch, and then of TCP.
compare_shares() {
  target "$1" "$(calc "8 * $payload_bytes / $fetch_seconds / $2")" '>=' "$3"
  plain_download "$run/payload"
  printf '  TCP: %.3g Mbit/s, and repnet %.3g\n' "$(calc "8 * $payload_bytes / $download_seconds / 1e6")" \
    "$(calc "8 * $payload_bytes / $fetch_seconds / 1e6")"
}

with_jitter() {
  local sender alone
  set_up 256kbit "$((150 + $1 / 2))+$(($1 / 2))"
  make_payload 800000
  restart_gateways cold
  fetch_payload
  compare_shares "With 0 to $1 ms of jitter, the model's share of the link" 256000 "$2"

  make_payload 200000
  restart_gateways cold
  on near 2 "$load" send 10.77.0.3 900 &
  sender=$!
  listen_during sleep 15
  alone=${heard[3]}
  listen_during fetch_payload
  target "Added to DIS's 99th percentile of $alone ms" $((heard[3] - alone)) '<=' 100
  listen_during plain_download "$run/payload"
  echo "  TCP adds $((heard[3] - alone)) ms"
  stop $sender
}

jitter_link() {
  with_jitter 60 0.8
  with_jitter 100 0.7
}

# Lengthens the route 10 s into a transfer. Prints the last of the next 15 seconds in which the link
# was under half full, and its share over all of them.
lengthen_route() {
  local second before first last_slow=0
  sleep 10
  set_delay 250
  first=$(sent near)
  for second in {1..15}; do
    before=$(sent near)
    sleep 1
    (($(sent near) - before >= 256000 / 8 / 2)) || last_slow=$second
  done
  echo "$last_slow $(calc "($(sent near) - $first) * 8 / 15 / 256000")"
}

route_link() {
  local seconds share
  set_up 256kbit 150
  make_payload 900000
  restart_gateways cold
  lengthen_route >"$run/route" &
  fetch_payload
  read -r seconds share <"$run/route"
  target "Seconds until half of the rate is back" "$seconds" '<=' 10
  printf '  Share of the link in the 15 s after the change: %.2f\n' "$share"
  set_delay 150
  lengthen_route >"$run/route" &
  plain_download "$run/payload"
  read -r seconds share <"$run/route"
  printf '  TCP: %s s, and %.2f\n' "$seconds" "$share"
}

# The interfaces keep an MTU of 1,500, and no ICMP tells of the smaller one.
mtu_link() {
  local site before
  set_up 256kbit 150
  for site in near far; do
    (on $site 0 nft add rule ip lan arriving iifname wan ip length '>' 1280 drop)
    (on $site 0 sysctl -qw net.ipv4.tcp_mtu_probing=2)
  done
  make_payload 600000
  restart_gateways cold
  before=$(link_bytes)
  fetch_payload
  target "Link bytes / the model's" "$(calc "($(link_bytes) - $before) / $payload_bytes")" '<=' 1.35
  compare_shares "At an MTU of 1,280, the model's share of the link" 256000 0.7
  grep -ho 'link to .* loses large packets.*' "$run/near.log" | sed 's/^/  The log: /'
}

fail_over() {
  sleep 4
  stop "$1" -KILL
  sleep 8
}

standby_link() {
  local standby
  set_up 256kbit 150
  restart_gateways cold
  repnet_on near 0 gateway --store "$run/standby" --peer "${link_address[far]}:3002" \
    --key-file "$work/key" 2>"$run/standby.log" &
  standby=$!
  on near 2 "$load" send 10.77.0.3 900 &
  sleep 3
  # The load is 80 PDUs a second.
  listen_during sleep 9
  target "PDUs heard / sent, with two gateways" "$(calc "${heard[0]} / 80 / 9")" '<=' 1.02
  listen_during fail_over "${gateway_pid[near]}"
  target "Seconds of DIS lost when the relaying one is killed" "$(calc "${heard[1]} / 80")" '<=' 5
  kill -0 $standby
  grep -ho 'this gateway.*' "$run/standby.log" | sed "s/^/  The standby's log: /"
}

# at_pace PACE BYTES SLOWEST_BITS_PER_SECOND
at_pace() {
  gateway_options=(--rate "$1")
  make_payload "$2"
  restart_gateways cold
  fetch_payload --rate "$1"
  compare_shares "With a LAN pace of $1, the share of the slowest hop" "$3" 0.7
  grep -ho 'the slowest hop.*' "$run/far.log" | sed 's/^/  The log: /'
  gateway_options=()
}

fast_link() {
  local site
  set_up 100mbit 80
  for site in near far; do
    (on $site 0 sysctl -qw net.ipv4.tcp_rmem='4096 131072 33554432' net.ipv4.tcp_wmem='4096 16384 33554432')
  done
  at_pace 20M 40000000 20e6
  at_pace 200M 99000000 100e6
}
