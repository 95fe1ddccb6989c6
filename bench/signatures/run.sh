#!/usr/bin/env bash
# The cost of the mixer and of a radar table. It needs no data but the sample tank.
set -euo pipefail

out=build/bench/signatures
build/bin/repnet pack build/share/repnet/samples/tank/tank.glb -o "$out/tank.rep" >/dev/null
"$out/signatures_bench" "$out/tank.rep"
