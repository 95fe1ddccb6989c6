#!/usr/bin/env bash
# Kills the server and gc 2,000 times as they work, and checks that nothing acknowledged is lost.
set -euo pipefail
store=build/bench/kills/store
rm -rf "$store"
build/bench/kills/kills "$store" "${KILLS:-2000}"
