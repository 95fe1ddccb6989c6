#!/usr/bin/env bash
# usage: tsan.sh [GOOGLETEST FLAGS]
# Builds the tests of the threaded parts under ThreadSanitizer, and runs them.
set -euo pipefail
cd "$(dirname "$0")/../.."
build=build/tsan
suites=(c_api_tests lhn_gateway_tests rep_server_tests sim_host_example_tests)

CC=clang-22 CXX=clang++-22 cmake -S . -B $build -G Ninja --log-level=WARNING \
  -DREPNET_SANITIZE=thread -DREPNET_BUILD_BENCHMARKS=OFF >&2
cmake --build $build --target "${suites[@]}" >&2

# Reports go to files, so that one from a program that a test starts and kills is not lost.
reports=$PWD/$build/reports
rm -rf "$reports"
mkdir "$reports"
export TSAN_OPTIONS="log_path='$reports/race' second_deadlock_stack=1"

status=0
for suite in "${suites[@]}"; do
  "$build/tests/bin/$suite" --gtest_brief=1 "$@" || status=1
done
if grep -rs '^SUMMARY' "$reports"; then exit 1; fi
echo "ThreadSanitizer reported nothing."
exit $status
