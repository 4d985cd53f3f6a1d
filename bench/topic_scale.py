"""Many files, and a large one."""
import random
from collections.abc import Iterator
from pathlib import Path

from frame import BUILD, LADE, Command, Row, cost, figures, made, peak_memory, run, scratch
from games import pack_command

MIB = 1 << 20
MANY, DESCRIPTORS, BYTES_A_FILE = 1_000_000, 64, 400
LARGE, MEMORY = 5 << 30, 128 * MIB


def tile_path(number: int) -> str:
    return f"Assets/Terrain/region{number // 1000:04}/tile{number:07}.bin"


def tiles(count: int) -> Path:
    def make(tree: Path) -> None:
        for number in range(count):
            path = tree / tile_path(number)
            if number % 1000 == 0:
                path.parent.mkdir(parents=True)
            path.write_bytes(b"tile %d\n" % number)

    return made(f"tiles-{count}", make)


def make_large(tree: Path) -> None:
    """A sixteenth is noise and the rest is holes, so that it needs little disk."""
    tree.mkdir()
    chance = random.Random(1)
    with open(tree / "terrain.raw", "wb") as file:
        for offset in range(0, LARGE, MIB):
            file.seek(offset)
            file.write(chance.randbytes(MIB // 16))
        file.truncate(LARGE)


def many_files(folder: Path) -> Iterator[Row]:
    small, large = folder / "small.pak", folder / "large.pak"
    commands: dict[str, Command] = {"pack --verify": pack_command(tiles(MANY), large, "--verify"),
                                    "verify": [LADE, "verify", large]}
    for name, command in commands.items():
        each = peak_memory(["prlimit", f"--nofile={DESCRIPTORS}", *command]) / MANY
        yield Row(f"memory for `{name}`, {MANY:,} files, {DESCRIPTORS} descriptors allowed",
                  f"{each:.0f} bytes a file", target=f"under {BYTES_A_FILE}",
                  met=each < BYTES_A_FILE)
    run(pack_command(tiles(100), small))
    time = figures("mount", small, large, tile_path(50))
    yield cost(f"open a pack of {MANY:,} files", time["large"], "100 files", time["small"], 2)
    yield cost("then its first read", time["large_read"], "100 files", time["small_read"])


def large_file(folder: Path) -> Iterator[Row]:
    tree, pack = made("large-file", make_large), folder / "terrain.pak"
    commands: dict[str, Command] = {
        "`pack --verify`": pack_command(tree, pack, "--verify"),
        "`verify`": [LADE, "verify", pack],
        "a stream": [BUILD / "bench/stream", pack, "terrain.raw", tree / "terrain.raw"]}
    for name, command in commands.items():
        peak = peak_memory(command)
        yield Row(f"memory for {name}, a file of {LARGE >> 30} GiB", f"{peak / MIB:.1f} MiB",
                  target=f"under {MEMORY // MIB} MiB", met=peak < MEMORY)


def rows() -> Iterator[Row]:
    with scratch() as folder:
        yield from many_files(folder)
        yield from large_file(folder)
