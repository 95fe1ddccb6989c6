#!/usr/bin/env bash
# Runs the named benchmarks, or all of them. A benchmark is a folder here with a run.sh, which is
# started in the project's root, prints its figures, and fails if one misses its target. It keeps
# its files under build/bench/NAME. To add one, make that folder; if it has a program to build, also
# name that in bench/CMakeLists.txt.
set -euo pipefail
cd "$(dirname "$0")/.."

known=()
for script in bench/*/run.sh; do known+=("$(basename "$(dirname "$script")")"); done
(($#)) || set -- "${known[@]}"

for name in "$@"; do
  if [[ " ${known[*]} " != *" $name "* ]]; then
    echo "bench: there is no benchmark '$name'; choose from: ${known[*]}" >&2
    exit 2
  fi
done

status=0
for name in "$@"; do
  echo "# $name"
  "bench/$name/run.sh" || status=1
done
exit $status
