#!/usr/bin/env bash
# Runs the Windows build under Wine: its tests, and then against the Linux programs. Needs root.
# Host 0 of a closed LAN is Linux, and host 1 is Wine.
# shellcheck disable=SC2317  # check calls what it is given.
set -euo pipefail
cd "$(dirname "$0")/../.."
((EUID == 0)) || { echo "windows: this needs root, to make network namespaces" >&2 && exit 1; }

built=$PWD/build/windows
work=$built/trial
lan=wine$$
repnet=$PWD/build/bin/repnet
cache="$work/модели é"
status=0
export WINEPREFIX=$built/wine WINEPATH="$built/bin" WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='

# These replace the calling subshell, so that $! is the program's own ID.
linux() { exec ip netns exec "$lan-0" "$repnet" "$@" --interface eth0; }
wine_run() { exec timeout 900 ip netns exec "$lan-1" wine "$@"; }
windows() { wine_run "$built/bin/repnet.exe" "$@"; }

stop_jobs() {
  jobs -p | xargs -r kill 2>/dev/null || true
  wait || true
}

tear_down() {
  stop_jobs
  ip netns exec "$lan-1" wineserver -k || true
  tests/support/lan.sh down "$lan"
}

# check WHAT COMMAND...
check() {
  ("${@:2}") >"$work/log" 2>&1 && echo "ok: $1" && { grep -a PASSED "$work/log" || true; } && return
  echo "FAILED: $1" && tail -n 60 "$work/log"
  status=1
}

imports_only_system_dlls() {
  local imports
  imports=$(x86_64-w64-mingw32-objdump -p "$built"/bin/repnet.{dll,exe} | awk '/DLL Name/ { print $3 }')
  [[ -n $imports ]] &&
    ! grep -viE '^(advapi32|bcrypt|crypt32|iphlpapi|kernel32|msvcrt|mswsock|shell32|user32|winmm|ws2_32)\.dll$' \
      <<<"$imports"
}

fetch() { windows watch --interface eth0 --until-complete 1 --seconds 60 "$@"; }

two_share_a_cache() {
  fetch --cache "$cache" &
  (fetch --cache "$cache") && wait $! && (windows verify "$cache") &&
    "$repnet" verify "$cache" | grep 'ok, 1 representation whole'
}

gets_every_sense() {
  (wine_run "$built/tree/examples/example_senses.exe" interface=eth0) | tee "$work/senses"
  for line in 'loading: 100%' 'zone engine: 351 K' 'sound: ' 'flash: 2.1 m up'; do
    grep -q "$line" "$work/senses" || return 1
  done
}

hears_nothing_on_loopback() {
  (windows watch --json --seconds 2 --dis 255.255.255.255:3000) | tee "$work/heard"
  grep -q '"pdus_received":0' "$work/heard"
}

records_and_replays() {
  (fetch --record "$work/запись.pcap") && (windows watch --json --replay "$work/запись.pcap" \
    --cache "$cache") | grep '"drawable"'
}

rm -rf "$work" && mkdir -p "$work"
trap tear_down EXIT
tests/support/lan.sh up "$lan" 2
mkdir -p "$WINEPREFIX" && ip netns exec "$lan-1" wineserver --persistent
(wine_run wineboot --init) >"$work/log" 2>&1

check "the DLL and the program need only the system's DLLs" imports_only_system_dlls
# The validator of glTF runs only on Linux.
for suite in rep_format rep_protocol rep_client_lib c_api; do
  RC_PARAMS=seed=1278 check "${suite}_tests" wine_run "$built/tree/tests/bin/${suite}_tests.exe" \
    --gtest_brief=1 --gtest_filter='-GltfValidator.*'
done

"$repnet" pack build/share/repnet/samples/tank/vehicle.toml -o "$work/tank.rep" >/dev/null
"$repnet" keygen "$work/ключ" >/dev/null
"$repnet" sign "$work/tank.rep" --key "$work/ключ.key" >/dev/null
iconv -t UTF-16 tests/adoption/firing_tank.toml >"$work/учение.toml"
check "it verifies a file" windows verify "$work/tank.rep"
check "it inspects a file" windows inspect "$work/tank.rep"

linux host --scenario "$work/учение.toml" --heartbeat 0.2 2>/dev/null &
check "a client gets a signed model from a Linux host by multicast" fetch --trust "$work/ключ.pub"
check "two clients share a cache, which verifies on Linux" two_share_a_cache
check "a C program gets heat, sound, a flash and progress from the DLL" gets_every_sense
check "a client on loopback hears nothing of the LAN" hears_nothing_on_loopback
check "a client records a capture and replays it" records_and_replays
stop_jobs

# The host and the servers send models to a group that the client does not hear.
elsewhere=(--transfer 239.255.82.81:3005)
openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=10.77.0.1 -addext subjectAltName=DNS:10.77.0.1,IP:10.77.0.1 \
  -keyout "$work/tls.key" -out "$work/центр.pem" 2>/dev/null
linux host "$work/tank.rep" --heartbeat 0.2 "${elsewhere[@]}" 2>/dev/null &
linux serve "$work/tank.rep" --store "$work/plain" --http 10.77.0.1:5080 "${elsewhere[@]}" 2>/dev/null &
linux serve "$work/tank.rep" --store "$work/secure" --http 10.77.0.1:5443 "${elsewhere[@]}" \
  --tls-certificate "$work/центр.pem" --tls-key "$work/tls.key" 2>/dev/null &
check "a client gets a model by HTTP" fetch --upstream http://10.77.0.1:5080
check "a client gets a model by HTTPS" fetch --upstream https://10.77.0.1:5443 --ca-file "$work/центр.pem"
stop_jobs

windows host --interface eth0 --scenario "$work/учение.toml" --heartbeat 0.2 2>/dev/null &
check "a Windows host serves a Linux client" linux watch --until-complete 1 --seconds 60
exit $status
