#!/usr/bin/env bash
# How soon a first picture comes from a server or a simulator; docs/performance.md has the method.
set -euo pipefail
source bench/common/functions.sh
need_root

name=picture$$
trap '$lan down $name' EXIT
$lan up $name 3
for loss in 0 5; do
  echo "$loss% loss, at the sender and at the client"
  for host in 0 1; do $lan loss $name $host $loss; done
  build/bench/picture/picture_bench $name || missed=1
done
exit "$missed"
