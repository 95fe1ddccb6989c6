#!/usr/bin/env bash
# The simulation's tests: what a model costs as clients multiply, and many more seeds than CI runs.
# SEEDS sets how many, 10,000 by default.
set -euo pipefail

tests=build/tests/bin/delivery_tests
seeds=${SEEDS:-10000}
$tests --gtest_brief=1 --gtest_filter='Simulation.AHundredTimes*'
seq 1 500 "$seeds" | awk -v last="$seeds" '{ print $1 "-" ($1 + 499 < last ? $1 + 499 : last) }' |
  xargs -P "$(nproc)" -I RANGE env REPNET_SEEDS=RANGE $tests --gtest_brief=1 --gtest_filter='*/Seeded.*' |
  { grep -vE '^(Running main|\[=====|\[  PASSED)' || true; }
echo "Seeds 1 to $seeds all passed."
