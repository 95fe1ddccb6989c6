#!/usr/bin/env bash
# Builds each release from the git history, and runs it against the programs in build/.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$PWD/build/compat

# build_release COMMIT FOLDER. It is not optimised, which halves the time.
build_release() {
  [[ -x $2/build/bin/repnet-view ]] && return
  if ! git cat-file -e "$1^{commit}" 2>/dev/null; then
    echo "compat: commit $1 is not in this checkout; get it with 'git fetch --unshallow'" >&2
    exit 1
  fi
  mkdir -p "$2"
  git archive "$1" | tar -x -C "$2"
  cmake -S "$2" -B "$2/build" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
    -DREPNET_BUILD_TESTS=OFF -DREPNET_BUILD_BENCHMARKS=OFF -DREPNET_WARNINGS_AS_ERRORS=OFF >&2
  cmake --build "$2/build" --target repnet repnet-view >&2
}

# A network of its own, with only loopback, lets the checks use fixed ports.
isolate=(unshare --net)
((EUID == 0)) || isolate+=(--map-root-user)
if ! "${isolate[@]}" true; then
  echo "compat: this makes a network namespace; run it as root" >&2
  exit 1
fi

rm -rf "$work/installed"
cmake --install build --prefix "$work/installed" >/dev/null
status=0
while read -r -u 3 release commit; do
  build_release "$commit" "$work/release-$release"
  echo "Release $release ($commit) against the working tree"
  "${isolate[@]}" tests/compat/checks.sh "$work/release-$release" "$work/installed" \
    "$work/checks-$release" || status=1
done 3< <(grep -v '^#' tests/compat/releases.txt)
exit $status
