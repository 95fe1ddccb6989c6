#!/usr/bin/env bash
# usage: asan.sh [GOOGLETEST FLAGS]
# Builds the tests of the libraries, the protocol and the store under ASan and UBSan, and runs them.
set -euo pipefail
cd "$(dirname "$0")/../.."
build=build/asan
suites=(delivery_tests rep_client_lib_tests rep_format_tests rep_protocol_tests c_api_tests text_files_tests)

CC=clang-22 CXX=clang++-22 cmake -S . -B $build -G Ninja --log-level=WARNING \
  -DREPNET_SANITIZE=address -DREPNET_BUILD_BENCHMARKS=OFF >&2
cmake --build $build --target "${suites[@]}" >&2

# To keep it short, it plays few seeds, and leaves out the tests of scale and of other tools.
export REPNET_SEEDS=${REPNET_SEEDS:-1-30} RC_PARAMS=seed=1278 UBSAN_OPTIONS=print_stacktrace=1
printf '%s\n' "${suites[@]/#/$build/tests/bin/}" |
  xargs -P "$(nproc)" -I SUITE env SUITE --gtest_brief=1 \
    --gtest_filter='-Flood*:Simulation.AHundredTimes*:GltfValidator.*' "$@"
echo "ASan and UBSan reported nothing."
