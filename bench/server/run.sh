#!/usr/bin/env bash
# The server beside nginx under wrk, its memory, and how it scales with the size of its store.
# Needs two cores: the servers get the first and wrk the second. RUN_SECONDS sets each run's length.
set -euo pipefail
source bench/common/functions.sh

work=$PWD/build/bench/server/work
seconds=${RUN_SECONDS:-3}
rounds=5
status=0
repnet_pid=
nginx_pid=

stop() {
  [[ -n $1 ]] || return 0
  kill "$1"
  wait "$1" || true
}
trap 'stop "$repnet_pid"; stop "$nginx_pid"' EXIT

# check VALUE OPERATOR TARGET
check() {
  awk "BEGIN { exit !($1 $2 $3) }" && return
  echo "MISSED: $1 is not $2 $3"
  status=1
}

# Starts the server on store $1, and sets start_ms to the time until it says that it is serving.
start_repnet() {
  local began=$EPOCHREALTIME line log
  repnet_url=http://127.0.0.1:$(free_port)
  exec {log}< <(exec taskset -c 0 build/bin/repnet serve --store "$1" --http "${repnet_url#http://}" \
    --dis "127.255.255.255:$(free_port)" --transfer "127.255.255.255:$(free_port)" 2>&1)
  repnet_pid=$!
  until [[ ${line:-} == *serving* ]]; do read -r -u "$log" line; done
  start_ms=$(awk "BEGIN { printf \"%.0f\", ($EPOCHREALTIME - $began) * 1000 }")
}

stop_repnet() {
  stop "$repnet_pid"
  repnet_pid=
}

start_nginx() {
  nginx_url=http://127.0.0.1:$(free_port)
  cat >"$work/nginx.conf" <<END
daemon off; master_process off; pid pid; events { worker_connections 2048; }
http {
  access_log off; sendfile on; tcp_nopush on; keepalive_requests 100000000;
  open_file_cache max=12000 inactive=600s; open_file_cache_valid 600s;
  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t;
  scgi_temp_path t;
  server { listen ${nginx_url#http://}; root $1/blobs/sha256; }
}
END
  taskset -c 0 /usr/sbin/nginx -e stderr -p "$work" -c "$work/nginx.conf" &
  nginx_pid=$!
}

# Puts a random blob of $2 bytes in store $1, and prints its name.
add_blob() {
  local hex
  head -c "$2" /dev/urandom >"$work/blob"
  hex=$(sha256sum <"$work/blob" | cut -d ' ' -f 1)
  mv "$work/blob" "$1/blobs/sha256/$hex"
  echo "$hex"
}

# Puts $2 random blobs of $3 bytes in store $1, and writes a script that has wrk ask for any of them.
add_many_blobs() {
  mkdir "$work/many"
  head -c $(($2 * $3)) /dev/urandom | split -b "$3" -a 4 - "$work/many/"
  sha256sum "$work"/many/* >"$work/many.txt"
  awk -v to="$1/blobs/sha256/" '{ print $2 "\n" to $1 }' "$work/many.txt" | xargs -d '\n' -n 2 mv
  cat >"$work/many.lua" <<END
local requests = {}
function init()
  for line in io.lines("$work/many.txt") do
    requests[#requests + 1] = wrk.format(nil, wrk.path .. line:sub(1, 64))
  end
end
function request() return requests[math.random(#requests)] end
END
}

cpu_ticks() {
  awk '{ print $14 + $15 }' "/proc/$1/stat"
}

# load PID URL CONNECTIONS [WRK OPTION]...
# Prints requests a second, and requests for each tick of the server's CPU.
load() {
  local before report
  before=$(cpu_ticks "$1")
  report=$(taskset -c 1 wrk -t 1 -c "$3" -d "${seconds}s" --timeout 30s "${@:4}" "$2")
  if grep -E 'Non-2xx|Socket errors' <<<"$report" >&2; then return 1; fi
  awk -v ticks=$(($(cpu_ticks "$1") - before)) \
    '/requests in/ { count = $1 } /^Requests/ { print $2, count / ticks }' <<<"$report"
}

# compare LABEL HEX TARGET [WRK OPTION]...
compare() {
  local round ours theirs ratio runs=$work/runs
  for ((round = 0; round < rounds; round++)); do
    ours=$(load "$repnet_pid" "$repnet_url/v2/repnet/blobs/sha256:$2" 64 "${@:4}")
    theirs=$(load "$nginx_pid" "$nginx_url/$2" 64 "${@:4}")
    echo "$ours $theirs"
  done >"$runs"
  ratio=$(awk '{ print $1 / $3 }' "$runs" | median)
  printf '%s: %.2f times nginx (%.0f and %.0f requests/s); %.2f times for equal CPU time\n' "$1" \
    "$ratio" "$(cut -d ' ' -f 1 "$runs" | median)" "$(cut -d ' ' -f 3 "$runs" | median)" \
    "$(awk '{ print $2 / $4 }' "$runs" | median)"
  check "$ratio" '>=' "$3"
}

# look_up LIST COLUMN PREFIX: the median milliseconds to get 500 different manifests by tag.
look_up() {
  shuf -n 500 "$1" |
    awk -v column="$2" -v url="$repnet_url/v2/repnet/manifests/$3" \
      '{ print "url = " url $column; print "output = /dev/null" }' |
    curl --silent --fail --fail-early --noproxy '*' --config - --write-out '%{time_total}\n' |
    awk '{ print $1 * 1000 }' | median
}

scale() {
  local store=$work/store-$1 rebuild_ms
  build/bench/server/server_stock "$store" "$1" >"$store.txt"
  start_repnet "$store"
  rebuild_ms=$start_ms
  stop_repnet
  start_repnet "$store"
  printf '%d models: start %d ms (%d with no index); look-up %.2f ms by checksum, %.2f by type\n' \
    "$1" "$start_ms" "$rebuild_ms" "$(look_up "$store.txt" 1 xxh3-)" "$(look_up "$store.txt" 2 dis-)"
  stop_repnet
}

rm -rf "$work"
mkdir -p "$work"
ulimit -n 16384

store=$work/store
build/bench/server/server_stock "$store" 100 >/dev/null
small=$(add_blob "$store" $((16 << 10)))
large=$(add_blob "$store" $((1 << 20)))
add_many_blobs "$store" 10000 $((16 << 10))
start_nginx "$store"
start_repnet "$store"
compare '16 KiB' "$small" 1.0
compare '1 MiB' "$large" 0.9

for hex in "$small" "$large"; do
  load "$repnet_pid" "$repnet_url/v2/repnet/blobs/sha256:$hex" 1000 >/dev/null
done
peak_mib=$(awk '/^VmHWM/ { printf "%.0f", $2 / 1024 }' "/proc/$repnet_pid/status")
echo "1,000 connections: $peak_mib MiB resident at most"
check "$peak_mib" '<' 100
compare '10,000 blobs of 16 KiB' '' 0.9 --script "$work/many.lua"
stop_repnet

scale 1000
scale 10000
exit $status
