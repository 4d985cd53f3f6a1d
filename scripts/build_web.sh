#!/usr/bin/env bash
# Builds the browser's package, in build/web/package, and packs it as build/web/lade-VERSION.tgz.
set -euo pipefail
cd "$(dirname "$0")/.."

toolchain=(-DCMAKE_C_FLAGS_RELEASE='-Os -DNDEBUG'
    -DCMAKE_TOOLCHAIN_FILE="$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake")
prefix=$(scripts/cross_dependencies.sh web "${toolchain[@]}")

# Emscripten's toolchain file sets PKG_CONFIG_LIBDIR itself, and pkg-config looks here first.
PKG_CONFIG_PATH=$prefix/lib/pkgconfig cmake -S . -B build/web -G Ninja --log-level=WARNING \
    "${toolchain[@]}" -DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=BOTH \
    -DLADE_TOOLS=OFF -DLADE_INSTALL=OFF -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@" >/dev/null
cmake --build build/web --target lade_web

package=build/web/package
rm -rf $package build/web/*.tgz
mkdir $package
cp bindings/web/{package.json,README.md,src/*} LICENSE build/web/bindings/web/lade.wasm $package
cd $package
[[ ! -f $prefix/OUTDATED ]] || npm pkg set private=true --json # npm then refuses to publish it
npm pack --silent --pack-destination .. >/dev/null
