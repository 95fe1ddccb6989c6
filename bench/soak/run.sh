#!/usr/bin/env bash
# Two sites on loopback, under 10,000 entities whose types come and go. Memory and descriptors must
# stay flat; docs/performance.md has the method. MINUTES sets its length, 20 by default.
set -euo pipefail
source bench/common/functions.sh

seconds=$((${MINUTES:-20} * 60))
work=build/bench/soak/work
rm -rf $work && mkdir -p $work
trap stop_jobs EXIT

address() { echo "127.255.255.255:$(free_port)"; }
near=(--dis "$(address)" --transfer "$(address)")
far=(--dis "$(address)" --transfer "$(address)")
link=127.0.0.1:$(free_port)
console=127.0.0.1:$(free_port)
head -c 32 /dev/urandom >$work/key

declare -A pid
# start NAME COMMAND...
start() {
  "${@:2}" >"$work/$1.out" 2>"$work/$1.log" &
  pid[$1]=$!
}
# The quotas fill within five minutes, so that eviction runs for most of the time.
start server "$repnet" serve --store $work/server --quota 16M --http "$console" "${near[@]}"
start near-gateway "$repnet" gateway --store $work/near --quota 16M --link "$link" --link-rate 20M \
  --key-file $work/key "${near[@]}"
start far-gateway "$repnet" gateway --store $work/far --quota 16M --peer "$link" --link-rate 20M \
  --key-file $work/key "${far[@]}"
start near-client "$repnet" watch --json --cache $work/near-cache --cache-size 12M "${near[@]}"
start far-client "$repnet" watch --json --cache $work/far-cache --cache-size 12M "${far[@]}"
sleep 1
start host build/bench/soak/churn "${near[1]}" "${near[3]}" $((seconds + 10))

for ((begun = SECONDS; SECONDS - begun < seconds; )); do
  sleep 10
  curl -fsS -o /dev/null "http://$console/metrics"
  for name in "${!pid[@]}"; do
    descriptors=("/proc/${pid[$name]}"/fd/*)
    echo "$((SECONDS - begun)) $(awk '/^VmRSS/ { print $2 / 1024 }' "/proc/${pid[$name]}/status")" \
      "${#descriptors[@]}" >>"$work/$name.samples"
  done
done
stop_jobs

# quarter NAME NUMBER COLUMN: the median of the samples in that quarter of the run.
quarter() {
  awk "\$1 > ($2 - 1) * $seconds / 4 && \$1 <= $2 * $seconds / 4 { print \$$3 }" "$work/$1.samples" | median
}

for name in host server near-gateway far-gateway near-client far-client; do
  printf '%s, by quarters: %.1f, %.1f, %.1f and %.1f MiB; %s descriptors\n' $name \
    "$(quarter $name 1 2)" "$(quarter $name 2 2)" "$(quarter $name 3 2)" "$(quarter $name 4 2)" \
    "$(quarter $name 4 3)"
  # The host keeps what it last sent of the vehicles that it let fall silent, until their numbers
  # come round again after ten minutes.
  settled=$([[ $name == host ]] && echo 3 || echo 2)
  target "Memory, the last quarter / quarter $settled" \
    "$(calc "$(quarter $name 4 2) / $(quarter $name "$settled" 2)")" '<=' 1.05
  target "Descriptors gained" $(($(quarter $name 4 3) - $(quarter $name 2 3))) '<=' 0
done
for name in near-client far-client; do
  target "Models that came whole to the $name, a second" \
    "$(calc "$(grep -c '"event":"complete"' $work/$name.out) / $seconds")" '>=' 1
done
exit "$missed"
