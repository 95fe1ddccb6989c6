#!/usr/bin/env bash
# Compiles and lints what is particular to Windows. It needs none of the other libraries.
set -euo pipefail
cd "$(dirname "$0")/../.."
flags=(-std=c++20 -Irep_base/include -D_WIN32_WINNT=0x0A00 -DWIN32_LEAN_AND_MEAN -DNOMINMAX -DNOGDI)
compiler=x86_64-w64-mingw32-g++-posix
headers=$($compiler -print-file-name=include)/c++

for source in rep_base/platform/windows/*.cpp; do
  $compiler "${flags[@]}" -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion \
    -Wno-missing-field-initializers -Werror -c "$source" -o /dev/null
  clang-tidy-22 --quiet "$source" -- --target=x86_64-w64-mingw32 "${flags[@]}" -nostdinc++ \
    -isystem "$headers" -isystem "$headers/x86_64-w64-mingw32" 2>&1 |
    { grep -vE '^[0-9]+ warnings? generated\.$' || true; }
done
