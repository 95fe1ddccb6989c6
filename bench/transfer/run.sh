#!/usr/bin/env bash
# 4 MiB at 50 Mbit/s to many clients, beside uftp and udpcast; docs/performance.md has the method.
# usage: bench/transfer/run.sh [CLIENTS]...      RUNS, LOSSES and TOOLS narrow it down, and
#                                                FEC replaces udpcast's --fec.
#        bench/transfer/run.sh mtu|slow|overload|interface...
# shellcheck disable=SC2317  # The by_ functions are called by name.
set -euo pipefail
source bench/common/functions.sh
need_root
[[ ${1:-} != [a-z]* ]] || exec bench/transfer/real_lans.sh "$@"

name=transfer$$
bytes=$((4 << 20))
bits_per_second=50000000
runs=${RUNS:-5}
table=build/bench/transfer/figures.txt
# udpcast's --fec, by clients and loss: stripes x repair blocks for each 128 of data. Of the settings
# tried with which every client finished, these cost it the fewest bytes.
declare -A fec=([16,0]=1x1 [16,1]=1x4 [16,5]=1x13 [16,20]=1x48 [64,0]=8x1 [64,1]=2x6 [64,5]=8x18 [64,20]=4x56)
declare -A most_bytes=([0]=1.07 [1]=1.10 [5]=1.20 [20]=1.50)
# In memory, since the clients stand for machines that would each have a disk.
work=$(mktemp -d -p /dev/shm)
trap 'stop_jobs -KILL; $lan down $name; rm -rf "$work"' EXIT

# on HOST COMMAND...: replaces the calling subshell, so that $! is the command's own ID.
on() { exec ip netns exec "$name-$1" "${@:2}"; }

# as_sender COMMAND...: likewise on host 0, and ahead of the clients for the cores, since it stands
# for a machine of its own.
as_sender() { on 0 chrt --rr 1 "$@"; }

# Each of these sends the payload to hosts 1 to $clients. It leaves a file out/HOST/done for each,
# last changed when that host finished.

by_repnet() {
  local i deadline=$((SECONDS + 30))
  for ((i = 1; i <= clients; i++)); do
    on "$i" "$repnet" watch --interface eth0 --cache "$work/out/$i/cache" --json --seconds 60 \
      >"$work/out/$i/done" &
  done
  until (($(cat "$work"/out/*/done | wc -l) == clients)); do sleep 0.1; done 2>/dev/null
  as_sender "$repnet" host "$work/payload.rep" --interface eth0 --rate "$bits_per_second" 2>/dev/null &
  until sleep 2 && (($(cat "$work"/out/*/done | grep -c '"complete"') == clients)); do
    ((SECONDS < deadline)) || return
  done
}

by_uftp() {
  local i ids=()
  for ((i = 1; i <= clients; i++)); do
    ids+=("$(printf '0x%08X' "$i")")
    on "$i" uftpd -d -I eth0 -U "${ids[-1]}" -B 4194304 -D "$work/out/$i" >/dev/null 2>&1 &
  done
  sleep 1
  (as_sender timeout -s KILL 30 uftp -I eth0 -Y none -R $((bits_per_second / 1000)) -b 1400 -B 4194304 \
    -r 0.01:0.005:0.1 -s 50 -H "$(IFS=, && echo "${ids[*]}")" -D 'done' "$work/payload" >/dev/null 2>&1)
}

by_udpcast() {
  local i receivers=()
  for ((i = 1; i <= clients; i++)); do
    on "$i" udp-receiver --interface eth0 --nokbd --nosync --no-progress --rcvbuf 4194304 \
      --file "$work/out/$i/done" >/dev/null 2>&1 &
    receivers+=($!)
  done
  sleep 1
  (as_sender timeout -s KILL 30 udp-sender --interface eth0 --nokbd --no-progress --full-duplex \
    --max-bitrate "$bits_per_second" --min-receivers "$clients" --rexmit-hello-interval 50 \
    "$@" --file "$work/payload" >/dev/null 2>&1)
  # The receivers may still be decoding.
  for ((i = 0; i < 50; i++)); do
    kill -0 "${receivers[@]}" 2>/dev/null || break
    sleep 0.1
  done
}

by_udpcast_fec() { by_udpcast --fec "${FEC:-${fec[$((clients > 16 ? 64 : 16)),$loss]}/128}"; }

# Every tool's clock starts at its sender's first packet of data, so none pays for its start-up.
# The filter cannot be 'outbound', with which libpcap drops the first 256 KiB that it captures.
start_clock() {
  rm -f "$work/first.pcap"
  on 0 dumpcap -q -i eth0 -c 1 -f 'udp and greater 1000 and src 10.77.0.1' -w "$work/first.pcap" \
    2>/dev/null &
  until [[ -s $work/first.pcap ]]; do kill -0 $!; sleep 0.05; done
}

sent_by() {
  local host
  for host in "$@"; do $lan sent $name "$host"; done | awk '{ sum += $1 } END { print sum }'
}

# Prints the sender's bytes and the feedback as shares of the payload, the seconds, and the seconds
# as a share of those bytes' time on the wire. Prints nothing if any client lacks the payload.
run_once() {
  local sent feedback start file
  rm -rf "$work/out" && seq -f "$work/out/%g" "$clients" | xargs mkdir -p
  sent=$(sent_by 0) feedback=$(sent_by $(seq "$clients"))
  start_clock
  start=
  if "by_$1"; then start=$(capinfos -TrSa "$work/first.pcap" | cut -f 2); fi
  stop_jobs -KILL
  sent=$(($(sent_by 0) - sent)) feedback=$(($(sent_by $(seq "$clients")) - feedback))
  for file in $(seq -f "$work/out/%g/done" "$clients"); do
    [[ $1 == repnet ]] || cmp -s "$file" "$work/payload" || start=
  done
  [[ -n $start ]] || return 0
  stat -c %.6Z "$work"/out/*/done | sort -g | tail -1 |
    awk "{ print $sent / $bytes, $feedback / $bytes, \$1 - $start, (\$1 - $start) * $bits_per_second / 8 / $sent }"
}

# Sets figure[TOOL.bytes], .feedback, .seconds and .wire to medians.
measure() {
  local tool=$1 i column=1 key
  # udpcast hangs if its control packets are lost, so it loses only its data.
  for ((i = 1; i <= clients; i++)); do
    $lan loss $name $i "$loss" "$([[ $tool == udpcast* ]] && echo 1000 || echo 0)"
  done
  for ((i = 0; i < runs; i++)); do run_once "$tool"; done >"$work/runs"
  for key in bytes feedback seconds wire; do
    figure[$tool.$key]=$(cut -d ' ' -f $column "$work/runs" | median)
    column=$((column + 1))
  done
  printf '  %-11s %s of %s runs whole; bytes %.3f, feedback %.2f%%, %.2f s\n' "$tool" \
    "$(wc -l <"$work/runs")" "$runs" "${figure[$tool.bytes]:-0}" \
    "$(calc "100 * ${figure[$tool.feedback]:-0}")" "${figure[$tool.seconds]:-0}"
  echo "$clients $loss $tool ${figure[$tool.bytes]:-NaN} ${figure[$tool.seconds]:-NaN}" >>"$table"
  [[ $tool != repnet || $(wc -l <"$work/runs") == "$runs" ]] || missed=1
}

judge() {
  local peer
  if ((clients <= 16)); then
    target "Bytes / payload" "${figure[repnet.bytes]}" '<=' "${most_bytes[$loss]}"
    target "Time / wire time" "${figure[repnet.wire]}" '<=' 1.15
  else
    printf '  Time / wire time: %.3g\n' "${figure[repnet.wire]}"
  fi
  target "Feedback / payload" "${figure[repnet.feedback]}" '<' 0.02
  for peer in uftp udpcast udpcast_fec; do
    [[ $loss != 0 && -n ${figure[$peer.bytes]:-} ]] || continue
    target "Bytes / $peer's" "$(calc "${figure[repnet.bytes]} / ${figure[$peer.bytes]}")" '<' 1
    # More clients than this wait for the cores, not for the network.
    ((clients <= 16)) || continue
    target "Time / $peer's" "$(calc "${figure[repnet.seconds]} / ${figure[$peer.seconds]}")" '<' 1
  done
}

build/bench/transfer/payload "$work/payload.rep" $bytes
head -c $bytes /dev/urandom >"$work/payload"
if (($# == 0)); then
  bench/transfer/real_lans.sh mtu slow overload interface || missed=1
  set -- 16 64
fi
declare -A figure
: >"$table"
for clients in "$@"; do
  $lan up $name $((clients + 1))
  for loss in ${LOSSES:-0 1 5 20}; do
    echo "$clients clients, $loss% loss"
    for tool in ${TOOLS:-repnet uftp udpcast udpcast_fec}; do measure "$tool"; done
    judge
  done
  $lan down $name
done
gnuplot -c bench/transfer/plot.gp "$table" "$1" build/bench/transfer/transfer.png

$lan up $name 2
build/bench/transfer/unpaced_bench $name
exit "$missed"
