#!/usr/bin/env bash
# usage: dependencies.sh FOLDER [tests]
# Builds repnet's dependencies for Windows as static libraries, into FOLDER/prefix. They come from
# Debian's source packages, and so are the versions that the Linux build has. Each is built once.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
work=$(realpath -m "$1")
prefix=$work/prefix
host=x86_64-w64-mingw32
jobs=$(nproc)
# shellcheck source=/dev/null
codename=$(source /etc/os-release && echo "$VERSION_CODENAME")
export REPNET_WINDOWS_PREFIX=$prefix PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig
mkdir -p "$prefix"/{include,lib/pkgconfig,share/notices} "$work/sources"

# source_apt SUITES ARGUMENTS...: with lists of its own, so that the system's are left as they are.
source_apt() {
  local own=$work/apt/$1
  apt-get -qq -o Dir::Etc::SourceList="$own/sources.list" -o Dir::Etc::SourceParts="$own/parts" \
    -o Dir::State::Lists="$own/lists" -o Dir::Cache="$own" -o APT::Sandbox::User="$(id -un)" "${@:2}"
}

# list_sources system|CODENAME
list_sources() {
  local own=$work/apt/$1
  [[ -d $own/listed ]] && return
  mkdir -p "$own"/{parts,lists/partial}
  # shellcheck disable=SC2016  # The dollars are apt's.
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' \
    'Identifier: Packages' | sort -u >"$own/sources.list"
  [[ $1 == system ]] || sed -i -n "s/ $codename main/ $1 main/p" "$own/sources.list"
  source_apt "$1" update
  mkdir "$own/listed"
}

# Unpacks a source package under the current folder.
fetch() {
  # Not every mirror has the source of Debian 12's RapidCheck, which only the tests use.
  local suites=system
  [[ $1 != rapidcheck ]] || suites=trixie
  list_sources $suites
  source_apt $suites source "$1" >/dev/null && return
  source_apt $suites source "$1/$codename" >/dev/null
  echo "$1" >>"$prefix/outdated.txt"
}

# configure_with_cmake SOURCE [DEFINITIONS]
configure_with_cmake() {
  cmake -S "$1" -B built -G Ninja --toolchain "$here/toolchain.cmake" -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O2 -DNDEBUG' -DCMAKE_INSTALL_PREFIX="$prefix" \
    -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "${@:2}"
}

with_cmake() {
  configure_with_cmake "$@"
  cmake --build built --target install
}

with_autotools() {
  ./configure --host=$host CC=$host-gcc-posix CFLAGS=-O2 --prefix="$prefix" --disable-shared \
    --disable-maintainer-mode --disable-doc "$@"
  make -j "$jobs" install
}

# write_pc NAME LIBS [CFLAGS]
write_pc() {
  printf 'Name: %s\nDescription: For Windows\nVersion: 0\nCflags: -I%s %s\nLibs: -L%s %s\n' \
    "$1" "$prefix/include" "${3:-}" "$prefix/lib" "$2" >"$prefix/lib/pkgconfig/$1.pc"
}

build_xxhash() { with_cmake cmake_unofficial -DXXHASH_BUILD_XXHSUM=OFF; }
build_fmtlib() { with_cmake . -DFMT_{TEST,DOC}=OFF; }
build_pugixml() { with_cmake .; }
build_meshoptimizer() { with_cmake .; }
build_libzstd() { with_cmake build/cmake -DZSTD_{BUILD_PROGRAMS,BUILD_SHARED,LEGACY_SUPPORT}=OFF; }
build_libogg() { with_cmake . -DINSTALL_DOCS=OFF; }
build_opus() { with_autotools --disable-extra-programs --disable-stack-protector LIBS=-lssp; }
build_libopusenc() { with_autotools --disable-examples; }
build_googletest() { with_cmake . -DCMAKE_CXX_FLAGS_RELEASE=-O0; }
build_rapidcheck() { with_cmake . -DCMAKE_CXX_FLAGS_RELEASE=-O0 -DRC_ENABLE_GTEST=ON -DCMAKE_UNITY_BUILD=ON; }

build_libsquish() {
  $host-g++-posix -O1 -I. -c ./*.cpp
  $host-ar rcs "$prefix/lib/libsquish.a" ./*.o
  cp squish.h "$prefix/include"
}

build_opusfile() {
  with_autotools --disable-http --disable-examples
  write_pc opusfile '-lopusfile -lopus -logg -lssp' "-I$prefix/include/opus"
}

build_libpng1.6() {
  cp /usr/$host/lib/libz.a "$prefix/lib"
  with_cmake . -DPNG_{SHARED,TESTS,EXECUTABLES}=OFF
  write_pc libpng '-lpng16 -lz'
}

build_libwebp() {
  with_cmake . -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP}=OFF \
    -DWEBP_BUILD_{WEBPINFO,WEBPMUX,LIBWEBPMUX,EXTRAS}=OFF
}

build_libisal() {
  make -f Makefile.unx -j "$jobs" arch=mingw host_cpu=x86_64 AS=nasm CC=$host-gcc-posix \
    units='erasure_code crc' lib
  # OpenSSL has a gf_mul too.
  $host-objcopy --redefine-sym gf_mul=isal_gf_mul bin/isa-l.a "$prefix/lib/libisal.a"
  install -D -m 644 -t "$prefix/include/isa-l" include/*.h
  write_pc libisal -lisal
}

build_geographiclib() {
  with_cmake . -D{BIN,SBIN,MAN,DOC,EXAMPLE}DIR=
  write_pc geographiclib -lGeographicLib
}

build_libarchive() {
  configure_with_cmake . -DENABLE_{OPENSSL,LIBB2,LZ4,LZMA,ZSTD,ZLIB,BZip2,LIBXML2,EXPAT}=OFF \
    -DENABLE_{PCREPOSIX,CNG,TAR,CPIO,CAT,XATTR,ACL,ICONV,TEST,WERROR}=OFF
  cmake --build built --target archive_static
  cp built/libarchive/libarchive*.a "$prefix/lib/libarchive.a"
  cp libarchive/archive{,_entry}.h "$prefix/include"
  write_pc libarchive -larchive -DLIBARCHIVE_STATIC
}

# It takes its TLS and its certificates from Windows, and file names as UTF-8.
build_curl() {
  with_cmake . -DHTTP_ONLY=ON -DCURL_USE_SCHANNEL=ON -DENABLE_UNICODE=ON -DBUILD_CURL_EXE=OFF \
    -DCURL_{USE_LIBSSH2,USE_LIBPSL,ZLIB}=OFF -DPICKY_COMPILER=OFF
  write_pc libcurl '-lcurl -lws2_32 -lcrypt32 -lbcrypt' -DCURL_STATICLIB
}

# It only reads and writes files, and so needs no Npcap.
build_libpcap() {
  configure_with_cmake . -DBUILD_SHARED_LIBS=ON -DPCAP_TYPE=null -DENABLE_REMOTE=OFF \
    -DDISABLE_{DBUS,DPDK,RDMA}=ON
  cmake --build built --target pcap_static
  cp built/libpcap*.a "$prefix/lib/libpcap.a"
  cp -r pcap "$prefix/include"
  write_pc libpcap '-lpcap -lws2_32'
}

# It is there for SHA-256 and Ed25519. It reads no configuration, whose path anyone could make.
build_openssl() {
  CC=gcc-posix ./Configure mingw64 --cross-compile-prefix=$host- --prefix="$prefix" --libdir=lib -O2 \
    no-{shared,tests,module,legacy,engine,dso,deprecated,autoload-config} \
    no-{cms,ts,ocsp,cmp,ct,srp,dtls,comp}
  make -j "$jobs" build_generated
  make -j "$jobs" libcrypto.a
  cp libcrypto.a "$prefix/lib"
  install -D -m 644 -t "$prefix/include/openssl" include/openssl/*.h
}

exec 3>&2 # For showing the log of a failure, from within its redirection.
build() {
  local package=$1 folder=$work/sources/$1
  [[ ! -f $prefix/share/notices/$package ]] || return 0
  echo "Building $package for Windows" >&2
  rm -rf "$folder" && mkdir "$folder" && cd "$folder"
  trap 'tail -n 30 "$work/last.log" >&3' EXIT
  {
    fetch "$package"
    cd ./*/
    "build_$package"
  } >"$work/last.log" 2>&1
  trap - EXIT
  { dpkg-parsechangelog -S Version && cat debian/copyright; } >"$prefix/share/notices/$package"
  cd "$work" && rm -rf "$folder"
}

# These are all headers, and the same on every system.
for folder in boost CLI glm kissfft nlohmann spdlog stb toml++; do
  ln -sfn "/usr/include/$folder" "$prefix/include/$folder"
done
write_pc tomlplusplus '' -DTOML_HEADER_ONLY=1
for package in CLI11 glm nlohmann_json spdlog; do
  config=$prefix/lib/cmake/$package/${package}Config.cmake
  [[ -f $config ]] || install -D -m 644 /dev/stdin "$config" <<END
add_library($package::$package INTERFACE IMPORTED)
target_include_directories($package::$package INTERFACE "$prefix/include")
END
done

packages=(xxhash fmtlib meshoptimizer libzstd libogg opus opusfile libopusenc libpng1.6 libwebp libisal
  geographiclib libarchive curl libpcap openssl pugixml)
[[ ${2:-} != tests ]] || packages+=(googletest rapidcheck libsquish)
for package in "${packages[@]}"; do build "$package"; done

if [[ -s $prefix/outdated.txt ]]; then
  echo "warning: the mirror lacks the source of the latest update of $(sort -u "$prefix/outdated.txt" | xargs)," \
    "so they are built without it; before you ship, remove $work and build from another mirror" >&2
fi
