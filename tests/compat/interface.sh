#!/usr/bin/env bash
# usage: interface.sh PREFIX
# Lists what an installed repnet offers to other programs, one thing a line. A release's list is
# kept in tests/frozen, and each of its lines must be in every later one.
set -euo pipefail
export LC_ALL=C
cd "$1"

list_c_interface() {
  find . -name 'librepnet.so.*' -printf 'library %f\n'
  nm --dynamic --defined-only "$(find . -name librepnet.so)" | awk '{ print "symbol", $3 }'
  # GCC's export for Go gives each structure's fields, padding and size, each constant's value and
  # each function's signature, on a line of its own.
  gcc -S -o /dev/null -x c -fdump-go-spec=/dev/stdout include/repnet_hla.h | grep -i repnet |
    sed 's/^/declaration /'
}

list_cpp_interface() {
  find include -type f -printf 'header %P\n'
  find . '(' -name '*.a' -o -name '*.pc' ')' -printf 'library %f\n'
  grep -rhoP --include=repnet-targets.cmake '^add_library\(\K\S+' | sed 's/^/target /'
}

list_flags() {
  local command
  for command in $(bin/repnet --help | sed '1,/^Subcommands:/d' | awk '/^  [a-z]/ { print $1 }'); do
    bin/repnet "$command" --help | awk '/^  -/ { print $1 }' | tr , '\n' | sed "s/^/flag $command /"
  done
}

{
  list_c_interface
  list_cpp_interface
  list_flags
} | sort -u
