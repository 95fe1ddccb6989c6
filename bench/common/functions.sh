# shellcheck shell=bash
# For the benchmarks' scripts, which start in the project's root and end with `exit "$missed"`.
export LC_ALL=C

# shellcheck disable=SC2034  # The scripts use these.
repnet=build/bin/repnet lan=tests/support/lan.sh missed=0

calc() { awk "BEGIN { printf \"%.10g\n\", ($1) }"; }

median() { sort -g | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'; }

# target WHAT FIGURE COMPARISON LIMIT
target() {
  local verdict=met
  # shellcheck disable=SC2034
  (($(calc "$2 $3 $4"))) || verdict=MISSED missed=1
  printf '  %s: %.3g (%s %.3g) %s\n' "$1" "$(calc "$2")" "$3" "$4" $verdict
}

free_port() {
  local port=$((20000 + RANDOM % 10000))
  if [[ -n $(ss -Htuan "sport = :$port") ]]; then free_port; else echo "$port"; fi
}

# stop_jobs [SIGNAL]: ends what this shell has running in the background.
# shellcheck disable=SC2120
stop_jobs() {
  local pids
  mapfile -t pids < <(jobs -p)
  ((${#pids[@]} == 0)) || kill "${1:--TERM}" "${pids[@]}" 2>/dev/null || true
  wait 2>/dev/null
}

need_root() {
  ((EUID == 0)) && return
  echo "bench: this one makes network namespaces; run it as root" >&2
  exit 1
}
