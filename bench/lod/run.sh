#!/usr/bin/env bash
# Levels of detail beside gltfpack, meshoptimizer and OpenSceneGraph; docs/performance.md has the method.
# usage: bench/lod/run.sh [outline|bytes|speed|scale|sheets]...
# LOD_SET=other or aircraft runs another set of models.
set -euo pipefail
cd "$(dirname "$0")/../.."
export LC_ALL=C

repnet=build/bin/repnet
work=build/bench/lod
debs=$work/debs
models=$work/models
out=$work/out
newer_gltfpack=$work/npm/node_modules/.bin/gltfpack
mapfile -t rows < <(sed -n "s/^${LOD_SET:-main} //p" bench/lod/models.txt)
((${#rows[@]})) || { echo "lod: LOD_SET is main, other or aircraft" >&2 && exit 2; }
missed=0

# Unpacks each model's folder, without installing its package.
fetch() {
  local package row owner path folders
  mkdir -p $debs $models $out
  for package in flightgear-data-models flightgear-data-ai; do
    folders=()
    for row in "${rows[@]}"; do
      read -r _ owner path <<<"$row"
      [[ $owner != "$package" || -f $models/$path ]] ||
        folders+=("./usr/share/games/flightgear/${path%/*}")
    done
    ((${#folders[@]})) || continue
    compgen -G "$debs/${package}_*.deb" >/dev/null || (cd $debs && apt-get download $package >&2)
    dpkg-deb --fsys-tarfile $debs/"$package"_*.deb |
      tar -x -C $models --strip-components=5 -T <(printf '%s\n' "${folders[@]}" | sort -ru)
  done
  [[ -x $newer_gltfpack ]] ||
    npm install --prefix $work/npm --no-save --no-audit --no-fund --ignore-scripts \
      gltfpack@1.3.0 >&2 || {
    echo "lod: without npm there is only Debian's gltfpack to compare with" >&2
    newer_gltfpack=gltfpack
  }
}

calc() { awk "BEGIN { print ($1) }"; }

# Runs a command, and shows what it printed only if it fails.
quietly() { "$@" >$out/log 2>&1 || { cat $out/log >&2 && return 1; }; }

# target WHAT FIGURE LIMIT
target() {
  local verdict=met
  (($(calc "$2 <= $3"))) || verdict=MISSED missed=1
  printf '%s: %.4g (at most %s) %s\n' "$1" "$2" "$3" $verdict
}

# Prints a model's triangles and its outline error in per cent, or nothing if it is empty.
judge() {
  { $work/lod_silhouette $out/full.glb "$1" 2>/dev/null || true; } |
    jq -r '"\(.candidate_triangles) \(.mean_error * 100)"'
}

# Tries one way to run gltfpack, steering its ratio towards the budget. A line for each result.
try_gltfpack() {
  local budget=$1 ratio=$2 label=$3 triangles error previous=-1
  shift 3
  for _ in 1 2 3 4; do
    "$@" -i $out/full.glb -o $out/peer.glb -noq -si "$ratio" >/dev/null 2>&1 || return 0
    read -r triangles error < <(judge $out/peer.glb) || return 0
    echo "$triangles $error $label"
    ((triangles != previous && triangles > 0)) || return 0
    ((triangles * 100 > budget * 105 || triangles * 100 < budget * 95)) || return 0
    ratio=$(calc "$ratio * $budget / $triangles")
    previous=$triangles
  done
}

# The triangles, error and name of the best peer that comes within 5% of the budget.
best_peer() {
  local share=$1 budget=$2
  {
    $work/lod_rivals sloppy $out/shares.rep $((budget * 105 / 100)) >$out/peer.obj
    judge $out/peer.obj | sed 's/$/ sloppy/'
    try_gltfpack "$budget" "$share" Debian gltfpack
    try_gltfpack "$budget" "$share" Debian,-sa gltfpack -sa
    try_gltfpack "$budget" "$share" npm,-sa $newer_gltfpack -sa
    try_gltfpack "$budget" "$share" npm,-sp,-sa $newer_gltfpack -sp -sa
    try_gltfpack "$budget" "$share" npm,-sp,-se $newer_gltfpack -sp -se 1
  } | awk -v budget="$budget" '$1 > 0 && $1 <= 1.05 * budget' | sort -g -k 2 | sed -n 1p
}

# pack_shares PATH SHARES EFFORT. A ship's wake dwarfs its hull, and would mask its errors.
pack_shares() {
  quietly $repnet pack "$models/$1" -o $out/shares.rep --exclude Wake --lods "$2" --effort "$3"
}

judge_level() {
  quietly $repnet export $out/shares.rep -o $out/ours.glb --level "$1"
  judge $out/ours.glb
}

# Two lines for one model: share, name, budget, our triangles, the peer's triangles, error and
# name, and our errors at the peer's triangles by default and at best effort.
outline_rows() {
  local name=$1 path=$2 full level budget effort equal=() lines=() shares=(0.1 0.02) peer
  pack_shares "$path" 0.1,0.02 default
  quietly $repnet export $out/shares.rep -o $out/full.glb
  read -r full _ < <(judge $out/full.glb)
  for level in 0 1; do
    budget=$(calc "int($full * ${shares[level]})")
    peer=$(best_peer "${shares[level]}" "$budget")
    lines+=("${shares[level]} $name $budget $(judge_level $((level + 1)) | cut -d ' ' -f 1) $peer")
    equal+=("$(calc "(${peer%% *} + 0.5) / $full")")
  done
  for effort in default best; do
    pack_shares "$path" "${equal[0]},${equal[1]}" $effort
    for level in 0 1; do lines[level]+=" $(judge_level $((level + 1)) | cut -d ' ' -f 2)"; done
  done
  printf '%s\n' "${lines[@]}"
}

# figure FILE AWK-EXPRESSION mean|max|sum [SHARE]
figure() {
  awk -v how="$3" -v share="${4:-}" "share == \"\" || \$1 == share { x = $2"'
      sum += x; if (n++ == 0 || x > max) max = x }
    END { print how == "max" ? max : how == "sum" ? sum : sum / n }' "$1"
}

# shellcheck disable=SC2016  # The dollars are awk's.
outline() {
  local row name path table=$out/outline.txt
  for row in "${rows[@]}"; do
    read -r name _ path <<<"$row"
    outline_rows "$name" "$path"
  done | sort -s -gr -k 1,1 >$table
  echo "share model     budget reached | triangles peer% default% best% | peer"
  awk '{ printf "%-5s %-9s %6d %7d | %9d %5.2f %8.2f %5.2f | %s\n", $1, $2, $3, $4, $5, $6, $8, $9, $7 }' $table
  target "Triangles over a budget" "$(figure $table '$4 - $3' max)" 0
  target "Mean share of the peer's error at 10%" "$(figure $table '$8 / $6' mean 0.1)" 0.55
  target "Mean share of the peer's error at 2%" "$(figure $table '$8 / $6' mean 0.02)" 0.7
  target "The same at best effort, 10%" "$(figure $table '$9 / $6' mean 0.1)" 0.5
  target "The same at best effort, 2%" "$(figure $table '$9 / $6' mean 0.02)" 0.5
  target "Largest share on any model" "$(figure $table '($8 > $9 ? $8 : $9) / $6' max)" 1
}

# gltfpack_bytes PATH embed|bare
gltfpack_bytes() {
  $work/lod_reference "$models/$1" $out/reference.glb "$2"
  quietly $newer_gltfpack -i $out/reference.glb -o $out/peer.glb -cc
  zstd -19 -c $out/peer.glb | wc -c
}

# shellcheck disable=SC2016
bytes() {
  local row name path table=$out/bytes.txt ours
  for row in "${rows[@]}"; do
    read -r name _ path <<<"$row"
    quietly $repnet pack "$models/$path" -o "$out/$name.rep"
    echo "$name" "$($repnet inspect "$out/$name.rep" --json | jq -r '[.bytes, .first_picture_bytes,
      ([.states[].levels | range(1; length) as $i | .[$i - 1].triangles / .[$i].triangles] | max)]
      | join(" ")')" "$(gltfpack_bytes "$path" embed)" \
      $(($(gltfpack_bytes "$path" bare) + $($work/lod_rivals images "$out/$name.rep")))
  done >$table
  echo "model       repnet gltfpack with-WebP | first picture"
  awk '{ printf "%-9s %8d %8d %9d | %d\n", $1, $2, $5, $6, $3 }' $table
  ours=$(figure $table '$2' sum)
  target "Bytes, as a share of gltfpack's" "$(calc "$ours / $(figure $table '$5' sum)")" 0.5
  target "The same if it has our WebP images" "$(calc "$ours / $(figure $table '$6' sum)")" 1
  target "Widest step between levels" "$(figure $table '$4' max)" 4
  target "Largest first picture" "$(figure $table '$3' max)" 8000

  local tank=${REPNET_TEST_DATA:-../shared}/models/t72m-ive/t72m_mbt_desert_good.ive
  [[ -f $tank ]] || { echo "The T-72M is not here; set REPNET_TEST_DATA." && return; }
  quietly $repnet pack "$tank" -o $out/t72m.rep
  target "The T-72M's first picture" "$($repnet inspect $out/t72m.rep --json | jq .first_picture_bytes)" 8000
}

# shellcheck disable=SC2016
speed() {
  local row name path table=$out/speed.txt
  for row in "${rows[@]}"; do
    read -r name _ path <<<"$row"
    pack_shares "$path" 0.01 default
    echo "$name $($work/lod_rivals speed $out/shares.rep)"
  done >$table
  echo "model     chain ms  OSG ms"
  awk '{ printf "%-9s %8d %7d\n", $1, $2, $3 }' $table
  target "Largest share of OSG's time" "$(figure $table '$2 / $3' max)" 0.5
}

# shellcheck disable=SC2016
scale() {
  local path copies table=$out/scale.txt
  read -r _ _ path <<<"${rows[0]}"
  pack_shares "$path" 0.01 default
  for copies in 1 10 100; do $work/lod_rivals scale $out/shares.rep $copies; done |
    awk '{ print $0, (NR > 1 ? $2 / ms : 0), (NR > 1 ? $3 / mb : 0); ms = $2; mb = $3 }' >$table
  echo "triangles  CPU ms  peak MB"
  awk '{ printf "%9d %7d %8d\n", $1, $2, $3 }' $table
  target "Time for ten times the triangles" "$(figure $table '$4' max)" 13
  target "Memory for ten times the triangles" "$(figure $table '$5' max)" 11
}

sheets() {
  local row name path
  for row in "${rows[@]}"; do
    read -r name _ path <<<"$row"
    quietly $repnet pack "$models/$path" -o $out/sheet.rep --exclude Wake
    quietly $repnet render $out/sheet.rep --sheet --state intact -o "$out/$name.png"
    echo "$out/$name.png"
  done
}

(($#)) || set -- outline bytes speed scale
fetch
for section in "$@"; do
  echo
  case $section in
    outline) outline ;;
    bytes) bytes ;;
    speed) speed ;;
    scale) scale ;;
    sheets) sheets ;;
    *) echo "lod: '$section' is not outline, bytes, speed, scale or sheets" >&2 && exit 2 ;;
  esac
done
exit $missed
