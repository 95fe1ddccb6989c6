#!/usr/bin/env bash
# usage: fuzz.sh [NAME] [SECONDS]
# Builds the fuzz targets under ASan and UBSan, and runs one, or each in turn, on one core.
set -euo pipefail
cd "$(dirname "$0")/../.."
build=build/fuzz

names=()
for source in tests/fuzz/*_target.cpp; do names+=("$(basename "$source" _target.cpp)"); done
if [[ ${1:-0} == *[!0-9]* ]]; then
  if [[ " ${names[*]} " != *" $1 "* ]]; then
    echo "fuzz: there is no target '$1'; choose from: ${names[*]}" >&2
    exit 2
  fi
  names=("$1")
  shift
fi
seconds=${1:-300}
if (($# > 1)) || [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  echo "fuzz: give a target, a whole number of seconds, or both, as in: ./run fuzz glb 60" >&2
  exit 2
fi

CC=clang-22 CXX=clang++-22 cmake -S . -B $build -G Ninja --log-level=WARNING \
  -DREPNET_SANITIZE=fuzz -DREPNET_BUILD_BENCHMARKS=OFF >&2
cmake --build $build --target "${names[@]/#/fuzz_}" >&2

# Some targets write files for each input, and a disk would set their pace.
scratch=$(mktemp -d -p /dev/shm 2>/dev/null || mktemp -d)
trap 'rm -rf "$scratch"' EXIT

status=0
for name in "${names[@]}"; do
  work=$build/runs/$name
  fuzzer=$build/tests/bin/fuzz_$name
  mkdir -p "$work/corpus"
  "$fuzzer" --write-seeds="$work/seeds"
  if [[ -d tests/fuzz/findings/$name ]]; then cp "tests/fuzz/findings/$name"/* "$work/seeds"; fi
  if TMPDIR=$scratch UBSAN_OPTIONS=print_stacktrace=1 "$fuzzer" -max_total_time="$seconds" \
    -timeout=10 -malloc_limit_mb=512 -entropic_scale_per_exec_time=1 -print_coverage=1 \
    -artifact_prefix="$work/" "$work/corpus" "$work/seeds" >"$work/log" 2>&1; then
    awk -v name="$name" -v seconds="$seconds" '$2 == "DONE" {
      printf "%s: nothing found in %d s, %s executions, %s edges\n", name, seconds, substr($1, 2), $4
    }' "$work/log"
  else
    echo "$name: FAILED; the report is in $work/log"
    grep -aE '^(SUMMARY|broken property)|Test unit written' "$work/log" || tail "$work/log"
    status=1
  fi
done
exit $status
