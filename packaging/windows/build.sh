#!/usr/bin/env bash
# usage: build.sh [tests]
# Cross-compiles for Windows, and leaves what is to be shipped in build/windows.
set -euo pipefail
cd "$(dirname "$0")/../.."
out=$PWD/build/windows
export REPNET_WINDOWS_PREFIX=$out/dependencies/prefix

packaging/windows/dependencies.sh "$out/dependencies" "$@"
cmake -S . -B "$out/tree" -G Ninja --log-level=WARNING --toolchain packaging/windows/toolchain.cmake \
  -DREPNET_BUILD_LITE=ON -DREPNET_INSTALL=OFF \
  -DREPNET_BUILD_TESTS="$([[ ${1:-} == tests ]] && echo ON || echo OFF)" >&2
cmake --build "$out/tree" --target repnet repnet_c ${1:+tests/all example_senses} >&2

mkdir -p "$out"/{bin,lib,include}
for file in repnet.dll repnet.exe; do
  x86_64-w64-mingw32-strip -o "$out/bin/$file" "$out/tree/bin/$file"
done
cp c_api/include/*.h "$out/include"
cp "$out/tree/c_api/repnet.def" "$out/lib"
# One import library under the names that MinGW and MSVC each look for.
cp "$out"/tree/c_api/*repnet.dll.a "$out/lib/librepnet.dll.a"
cp "$out/lib/librepnet.dll.a" "$out/lib/repnet.lib"
rm -rf "$out/csharp" && cp -r bindings/csharp/Repnet "$out/csharp"

heading() { printf '\n======== %s ' "$1"; }
{
  echo "repnet.dll and repnet.exe contain these libraries, as Debian packages them."
  for package in xxhash fmtlib meshoptimizer libzstd libogg opus opusfile libwebp libisal \
    geographiclib libarchive curl libpcap openssl pugixml; do
    heading $package && cat "$REPNET_WINDOWS_PREFIX/share/notices/$package"
  done
  for package in "$(dpkg-query -S /usr/include/boost/version.hpp | cut -d : -f 1)" libcli11-dev \
    libglm-dev libkissfft-dev libspdlog-dev libstb-dev libtomlplusplus-dev nlohmann-json3-dev \
    gcc-mingw-w64-base mingw-w64-common; do
    heading "$package" && dpkg-query -W -f '${Version}\n' "$package"
    cat "/usr/share/doc/$package/copyright"
  done
} >"$out/NOTICES.txt"
echo "Built build/windows/bin/repnet.dll and repnet.exe, with include/, lib/, csharp/ and NOTICES.txt." >&2
