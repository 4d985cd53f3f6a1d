#!/usr/bin/env bash
# Runs the tests of the Windows build whose names match, and ends with a count.
# usage: scripts/test_windows.sh [PATTERN]
set -euo pipefail
cd "$(dirname "$0")/.."

# No Mono or Gecko, which Wine would offer to download, and no entries in the desktop's menu.
export WINEPREFIX=$PWD/build/windows/wine WINEARCH=win64 WINEDEBUG=-all
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
export LC_ALL=C.UTF-8 # Wine reads file names in the locale's encoding
unset DISPLAY WAYLAND_DISPLAY LUNCOSIM_CACHE LUNCO_ASSET_ROOT

trap 'wineserver --wait' EXIT
wine wineboot >build/windows/wineboot.log 2>&1 || { cat build/windows/wineboot.log && exit 1; }
python3 -B scripts/run_tests.py --unittest tests/windows "$@"
