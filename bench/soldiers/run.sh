#!/usr/bin/env bash
set -euo pipefail
folder=build/bench/soldiers
modern=${REPNET_TEST_DATA:-../shared}/modern/soldier/soldier.glb

build/bin/repnet pack build/share/repnet/samples/soldier/vehicle.toml -o $folder/sample.rep &>/dev/null
models=("$folder/sample.rep")
if [[ -f $modern ]]; then
  build/bin/repnet pack "$modern" --entity-type 3.1.225.1.0.0.0 -o $folder/modern.rep &>/dev/null
  models+=("$folder/modern.rep")
fi
status=0
for model in "${models[@]}"; do $folder/soldiers_bench "$model" || status=1; done
exit $status
