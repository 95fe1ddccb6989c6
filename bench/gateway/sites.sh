# shellcheck shell=bash
# Two sites in network namespaces, and the link between them. For the scripts beside this one.
# shellcheck disable=SC2034,SC2154  # They share variables with it.
load=build/bench/gateway/dis_load
work=$PWD/build/bench/gateway/work
name=gateway$$
# In memory, since its stores and caches stand for machines that would each have a disk.
run=/dev/shm/repnet-$name
gateway_options=()
# Each site is a LAN whose host 0 is the gateway.
declare -A gateway_pid link_address=([near]=10.78.0.1 [far]=10.78.0.2)

# on SITE HOST COMMAND...: replaces the calling subshell, so that $! is the command's own ID.
on() { exec ip netns exec "$name$1-$2" "${@:3}"; }
repnet_on() { on "$1" "$2" "$repnet" "${@:3}" --interface "10.77.0.$(($2 + 1))"; }

tear_down() {
  stop_jobs
  gateway_pid=()
  rm -rf "$run"
  for site in near far wire; do $lan down "$name$site"; done
}
trap tear_down EXIT

# This kernel may lack netem, so delay comes from a filter between two taps. It keeps their order.
make_slow_wire() {
  $lan up "${name}wire" 1
  for site in near far; do ip -n "${name}wire-0" tuntap add $site mode tap; done
  mkfifo "$run/idle"  # Both programs stop at the end of their standard input.
  on wire 0 vde_switch --hub --tap near --sock "$run/vde" <>"$run/idle" >/dev/null 2>&1 &
  until [[ -e $run/vde/ctl ]]; do kill -0 $!; sleep 0.1; done
  on wire 0 wirefilter -v "$run/vde:tap://far" -d "$1" -M "$run/filter" <>"$run/idle" >/dev/null 2>&1 &
  sleep 1
  for site in near far; do ip -n "${name}wire-0" link set $site netns "$name$site-0" name wan txqueuelen 10000; done
}

set_delay() { echo "delay $1" | socat -t 0.2 - "UNIX-CONNECT:$run/filter" >/dev/null; }

set_loss() {
  local site rule="add rule ip lan arriving iifname wan numgen random mod 100 <= $(($1 - 1)) drop"
  (($1 > 0)) || rule=
  for site in near far; do (on $site 0 nft "flush chain ip lan arriving; $rule"); done
}

# set_up RATE [DELAY]: the delay is in milliseconds each way, and 180+30 means from 150 to 210.
set_up() {
  local burst=1540
  [[ $1 != *mbit ]] || burst=64k
  tear_down
  mkdir -p "$run"
  link_rate=${1%bit}
  for site in near far; do $lan up "$name$site" 3; done
  if (($# > 1)); then
    make_slow_wire "$2"
  else
    ip -n "${name}near-0" link add wan type veth peer name wan netns "${name}far-0"
  fi
  for site in near far; do
    (on $site 0 sysctl -qw net.ipv6.conf.wan.disable_ipv6=1 2>/dev/null) || true
    ip -n "$name$site-0" address add "${link_address[$site]}/24" dev wan
    ip -n "$name$site-0" link set wan gso_max_segs 1 up
    tc -n "$name$site-0" qdisc add dev wan root tbf rate "$1" burst $burst latency 400ms
  done
}

start_gateway() {
  local peer=${link_address[near]}
  [[ $1 == far ]] || peer=${link_address[far]}
  repnet_on "$1" 0 gateway --store "$run/$1" --link "${link_address[$1]}:3002" \
    --peer "$peer:3002" --link-rate "${link_rate/m/M}" --key-file "$work/key" \
    "${gateway_options[@]}" 2>"$run/$1.log" &
  gateway_pid[$1]=$!
}

stop() { kill "${2:--TERM}" "$1" && { wait "$1" 2>/dev/null || true; }; }

# restart_gateways [cold]
restart_gateways() {
  for site in "${!gateway_pid[@]}"; do stop "${gateway_pid[$site]}"; done
  [[ -z ${1:-} ]] || rm -rf "$run/near" "$run/far"
  for site in near far; do start_gateway $site; done
  for _ in {1..200}; do
    [[ $(cat "$run"/{near,far}.log | grep -c 'is up') -lt 2 ]] || return 0
    sleep 0.1
  done
  cp "$run"/*.log "$work"
  echo "gateway: the link did not come up; see $work" >&2 && exit 1
}

sent() { (on "$1" 0 cat /sys/class/net/wan/statistics/tx_bytes); }
link_bytes() { echo $(($(sent near) + $(sent far))); }

start_host() { repnet_on near 1 host "$@" 2>/dev/null & host_pid=$!; }
watch() { repnet_on far 1 watch --json --seconds 240 --until-complete 1 "$@"; }

# Sets `download_seconds` to the time that a file takes by TCP.
plain_download() {
  local start port=$((4000 + RANDOM))
  on near 0 socat -b 65536 -u "OPEN:$1" "TCP-LISTEN:$port,reuseaddr" &
  sleep 0.5
  start=$EPOCHREALTIME
  (on far 0 socat -b 65536 -u "TCP:${link_address[near]}:$port" OPEN:/dev/null)
  download_seconds=$(calc "$EPOCHREALTIME - $start")
}

# Sets `heard` to "PDUS LOST MEDIAN_MS P99_MS" of the DIS that crosses while a command runs.
listen_during() {
  on far 2 $load listen 10.77.0.3 600 >"$run/heard" &
  local listener=$!
  "$@"
  stop $listener
  read -r -a heard <"$run/heard"
}
