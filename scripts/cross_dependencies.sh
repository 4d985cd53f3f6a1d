#!/usr/bin/env bash
# Builds the runtime's dependencies as static libraries for another platform, and prints the prefix
# that holds them. Point PKG_CONFIG_LIBDIR at PREFIX/lib/pkgconfig to use them.
#
# usage: scripts/cross_dependencies.sh NAME CMAKE_OPTION...
#
# NAME names the folder under build/cross, and the options choose the toolchain and its flags.
# The sources are Debian's, unless LADE_DEPENDENCY_SOURCES is a folder of unpacked upstream releases
# (zstd-1.5.7/, xxHash-0.8.3/, ...). One that is not there comes from Debian.
# PREFIX/OUTDATED exists if a source is older than Debian's newest.
set -euo pipefail
cd "$(dirname "$0")/.."

# Each is a library of cmake/dependencies, and the Debian source package that has it.
dependencies=(zstd:libzstd xxhash:xxhash zlib:zlib lz4:lz4 sodium:libsodium utf8proc:utf8proc)
cross=$PWD/build/cross
codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release 2>/dev/null || true)

# apt with a list of sources and a state of its own, so that the system's stay as they are.
private_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$cross/apt/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$cross/apt/lists" -o Dir::Cache="$cross/apt/cache" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

# Reads the source index of the mirrors that the system's own packages come from.
update_private_apt() {
    mkdir -p "$cross/apt/lists/partial" "$cross/apt/cache"
    # shellcheck disable=SC2016 # the fields are apt's
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' |
        grep -E " $codename(-security)? main$" | sort -u >"$cross/apt/sources.list"
    private_apt update
}

# Unpacks a source package as tree/. A mirror may list a security update and not have its source.
unpack_newest() {
    local outdated=
    if ! private_apt source --download-only "$1" >/dev/null 2>apt.log; then
        outdated=yes
        rm -f ./*.dsc
        private_apt source --download-only "$1/$codename" >/dev/null
    fi
    dpkg-source -q --no-check --extract ./*.dsc tree # apt has checked it
    [[ -z $outdated ]] || mv apt.log tree/OUTDATED
}

# fetch PACKAGE FOLDER
fetch() {
    if ! command -v apt-get >/dev/null; then
        echo "no source for $1: unpack its release in the folder LADE_DEPENDENCY_SOURCES" >&2
        exit 1
    fi
    [[ -n ${updated:-} ]] || update_private_apt
    updated=yes
    rm -rf "$2.part"
    mkdir -p "$2.part"
    (cd "$2.part" && unpack_newest "$1")
    mv "$2.part/tree" "$2"
    rm -rf "$2.part"
}

supplied_source() {
    [[ -z ${LADE_DEPENDENCY_SOURCES:-} ]] ||
        find -L "$(realpath "$LADE_DEPENDENCY_SOURCES")" -mindepth 1 -maxdepth 1 -type d \
            \( -iname "$1*" -o -iname "lib$1*" \) | sort -V | tail -n 1
}

name=${1:?usage: scripts/cross_dependencies.sh NAME CMAKE_OPTION...}
options=("${@:2}")
mkdir -p "$cross/$name"
rm -f "$cross/$name/OUTDATED"
for dependency in "${dependencies[@]}"; do
    library=${dependency%:*}
    folder=$(supplied_source "$library")
    if [[ -z $folder ]]; then
        folder=$cross/sources/$library
        [[ -d $folder ]] || fetch "${dependency#*:}" "$folder" >&2
    fi
    [[ ! -f $folder/OUTDATED ]] ||
        echo "warning: the mirror lacks the source of $library's security update;" \
            "test with this build, but do not release it" | tee -a "$cross/$name/OUTDATED" >&2
    options+=("-D${library^^}_SOURCE=$folder")
done

cmake -S cmake/dependencies -B "$cross/$name/build" -G Ninja --log-level=WARNING \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$cross/$name" -DCMAKE_INSTALL_MESSAGE=NEVER \
    "${options[@]}" >/dev/null
cmake --build "$cross/$name/build" --target install >&2
echo "$cross/$name"
