#!/usr/bin/env bash
# usage: checks.sh RELEASE INSTALLED SCRATCH
# Runs a release's checkout, built, against an installed repnet. For run.sh, in its namespace.
# shellcheck disable=SC2317  # Each check is called through `check`.
set -uo pipefail
release=$1 installed=$2 scratch=$3
ip link set lo up
rm -rf "$scratch"
mkdir -p "$scratch/bin"
ln -s "$release/build/bin/repnet" "$scratch/bin/old"
ln -s "$installed/bin/repnet" "$scratch/bin/new"
PATH=$scratch/bin:$PATH

# One model that the release wrote, and one that the new converter does.
old_model=$release/tests/frozen/format-1.rep
new_model=$scratch/helicopter.rep
new pack "$installed/share/repnet/samples/helicopter/vehicle.toml" -o "$new_model" >/dev/null || exit

west=(--dis 127.255.255.255:3100 --transfer 127.255.255.255:3101)
east=(--dis 127.255.255.255:3200 --transfer 127.255.255.255:3201)
registry=http://127.0.0.1:5000/models

stop_all() {
  jobs -p | xargs -r kill 2>/dev/null || true
  wait
}

# receives PROGRAM CACHE [OPTIONS]: a client gets both models whole, into a cache that is sound.
receives() {
  "$1" watch --cache "$2" --until-complete 2 --seconds 60 "${@:3}"
  "$1" verify "$2" | grep 'ok, 2 representations whole'
}

# serve PROGRAM [OPTIONS]: starts a server on ./store, and waits for its registry.
serve() {
  "$1" serve --store store --http 127.0.0.1:5000 --open "${@:2}" &
  curl -fs --noproxy '*' --retry 30 --retry-delay 1 --retry-connrefused 127.0.0.1:5000/healthz
}

host_and_client() {
  "$1" host "$old_model" --heartbeat 0.5 &
  "$1" host "$new_model" --heartbeat 0.5 --tagging data-pdu &
  receives "$2" cache
}

server_and_client() {
  serve "$1" "$old_model"
  "$2" push "$new_model" "$registry:latest"
  "$2" pull "$registry:latest" -o pulled.rep
  cmp "$new_model" pulled.rep
  # Nobody hears this host's transfers, so the models can come only from the server.
  "$2" host "$old_model" "$new_model" --heartbeat 0.5 --transfer 127.255.255.255:3999 &
  receives "$2" by-checksum
  "$2" host "$old_model" "$new_model" --heartbeat 0.5 --transfer 127.255.255.255:3999 \
    --tagging none "${west[@]:0:2}" &
  "$1" serve --store store "${west[@]}" &
  receives "$2" by-type "${west[@]}"
  receives "$2" from-upstream "${west[@]:0:2}" --transfer 127.255.255.255:3998 --upstream "$registry"
}

# join_sites WEST EAST [EAST'S OPTIONS]: a model crosses each way, under west.key and east.key.
join_sites() {
  "$1" gateway --store west "${west[@]}" --key-file west.key --link-rate 10M --link 127.0.0.1:3002 &
  "$2" gateway --store east "${east[@]}" --key-file east.key --link-rate 10M \
    --peer 127.0.0.1:3002 "${@:3}" &
  "$1" host "$old_model" --heartbeat 0.5 --site 1 "${west[@]}" &
  "$2" host "$new_model" --heartbeat 0.5 --site 2 "${east[@]}" "${east_tagging[@]}" &
  # A release 1 gateway can miss the first request for a type, and a client's next is a minute later.
  ((${#east_tagging[@]} == 0)) || "$2" watch --seconds 3 "${west[@]}"
  receives "$2" west-cache "${west[@]}"
  receives "$1" east-cache "${east[@]}"
}
east_tagging=()

gateways_with_a_binary_key() {
  head -c 32 /dev/urandom | tee west.key >east.key
  join_sites "$1" "$2"
}

# The eastern model has no checksum here, so it is looked up across the link by type.
gateways_with_a_text_key() {
  openssl rand -hex 24 >west.key
  sed 's/$/\r/' west.key | iconv -t UTF-16 >east.key
  east_tagging=(--tagging none)
  "$2" serve --store east "$new_model" "${east[@]}" --seconds 0.1
  join_sites "$1" "$2"
}

gateway_behind_a_server() {
  head -c 32 /dev/urandom | tee west.key >east.key
  "$1" serve --store store "${east[@]}" &
  join_sites "$1" "$2" --behind-server
}

store_and_cache() {
  "$1" keygen vendor
  cp "$new_model" signed.rep
  "$1" sign signed.rep --key vendor.key
  serve "$1" "$old_model"
  "$1" push signed.rep "$registry:latest"
  "$1" host "$old_model" signed.rep --heartbeat 0.5 &
  receives "$1" cache
  stop_all
  "$1" ls --store store >listing

  "$2" verify store | grep 'ok, 2 representations whole'
  "$2" ls --store store | diff listing -
  serve "$2"
  "$2" pull "$registry:latest" -o pulled.rep --trust vendor.pub
  cmp signed.rep pulled.rep
  stop_all
  # With no server, and a host whose transfers nobody hears, only the cache can supply them.
  "$2" host "$old_model" signed.rep --heartbeat 0.5 --transfer 127.255.255.255:3999 &
  receives "$2" cache
}

# The helicopter has maps, of which release 1 knows nothing.
vehicle_with_maps() {
  grep -aq '"maps":' "$new_model"
  "$2" host "$new_model" --heartbeat 0.5 &
  "$1" watch --json --until-complete 1 --seconds 60 >events
  grep '"event":"drawable"' events | grep '"level":0'
  (($(grep -c '"event":"warning"' events) == 0))
  "$1" verify "$new_model"
}

# Release 1 knows nothing of their switches, liveries, lights, stations, clips and skins.
samples_with_features() {
  local name number samples=(tank jet missile soldier)
  for name in "${samples[@]}"; do
    "$2" pack "$installed/share/repnet/samples/$name/vehicle.toml" -o "$name.rep"
  done
  serve "$1" ./*.rep
  # Nobody hears this host's transfers, so the models can come only from the server.
  "$2" host ./*.rep --heartbeat 0.5 --site 1 --application 1 --transfer 127.255.255.255:3999 &
  "$1" watch --json --until-complete ${#samples[@]} --seconds 60 >events
  (($(grep '"event":"drawable"' events | grep '"state":"intact"' | grep -c '"level":0') == ${#samples[@]}))
  (($(grep -c '"event":"warning"' events) == 0))
  for number in 1 2 3 4; do
    "$1" view --pictures pictures --follow "1:1:$number" --seconds 2 --size 480x300 2>>complaints
  done
  [[ ! -s complaints ]]
  for name in "${samples[@]}"; do ls pictures/*-sample-"$name".png; done
}

# The C example keeps the release's header, as a program that was built then would.
examples() {
  local libraries
  libraries=$(dirname "$(find "$installed" -name librepnet.so)")
  cc -std=c99 -I "$release/c_api/include" "$release/examples/c/receive.c" -o receive-c \
    -L "$libraries" -lrepnet -Wl,-rpath,"$libraries"
  cmake -S "$release/examples/cpp" -B cpp -G Ninja -DCMAKE_PREFIX_PATH="$installed"
  cmake --build cpp
  "$1" host "$old_model" --heartbeat 0.5 &
  timeout 60 ./receive-c | grep ': level 0'
  timeout 60 cpp/receive | grep ': level 0'
}

status=0
# check NAME PROGRAM PROGRAM: runs the function in a folder of its own, to its first failure.
check() {
  local folder=$scratch/$1-$2-$3 verdict=ok
  mkdir "$folder"
  (
    set -e
    cd "$folder"
    trap stop_all EXIT
    "$@"
  ) >"$folder/log" 2>&1
  # shellcheck disable=SC2181  # Within a condition, `set -e` would be ignored.
  (($? == 0)) || verdict="FAILED; see $folder/log" status=1
  echo "  ${1//_/ }, $2 and $3: $verdict"
}

for name in host_and_client server_and_client gateways_with_a_binary_key gateways_with_a_text_key \
  gateway_behind_a_server store_and_cache; do
  check $name old new
  check $name new old
done
check vehicle_with_maps old new
check samples_with_features old new
check examples old new
exit $status
