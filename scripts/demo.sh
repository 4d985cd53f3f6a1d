#!/usr/bin/env bash
# Packs the examples into build/demo, and shows what shipped.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/build:$PATH
out=$PWD/build/demo
rm -rf "$out"
mkdir -p "$out"

show() {
    printf '\n$ %s\n' "${*//$PWD\//}"
    "$@"
}

show lade -C examples/game check
show lade -C examples/game pack --verify --out "$out/game/data.pak" --inventory-out "$out/inventory.md"
show lade -C examples/game pack --verify --identity --out "$out/game/identity.pak"
show lade verify "$out/game/data.pak"
show cat "$out/inventory.md"
show lade -C examples/game why Assets/Shaders/ripple.glsl
show lade -C examples/game unused
show lade -C "$out/game" --mod winter which Assets/Graphics/sprites/tileset.png

show lade keygen "$out/game.key"
show lade keygen --sign "$out/studio.key"
show lade -C examples/game pack --verify --key "$out/game.key" --sign "$out/studio.key" \
    --out "$out/locked.pak"
show lade verify --key "$out/game.key" --public-key "$out/studio.key.pub" "$out/locked.pak"

moonbase=(-C examples/simulator/Moonbase --library ../library)
show lade "${moonbase[@]}" pack --verify --out "$out/moonbase/data.pak" \
    --library-out "$out/moonbase/library.pak"
show lade -C "$out/moonbase/data.pak" --library "$out/moonbase/library.pak" \
    stage twin://Moonbase/scenes/base.usda
