#!/usr/bin/env bash
# Prints the path of a Python that has OpenUSD, installing it under build/ the first time.
set -euo pipefail
prefix=$(cd "$(dirname "$0")/.." && pwd)/build/openusd

if [[ ! -e $prefix/installed ]]; then
    if ! command -v micromamba >/dev/null; then
        echo "OpenUSD is skipped: it is installed with micromamba, which is not on the PATH" >&2
        exit 1
    fi
    echo "installing OpenUSD 25.11 in $prefix" >&2
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge openusd=25.11 >&2
    touch "$prefix/installed"
fi
echo "$prefix/bin/python"
