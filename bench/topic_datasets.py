"""Datasets."""
import hashlib
import io
import os
import random
import shutil
import tarfile
from collections.abc import Iterator
from pathlib import Path

from frame import (LADE, Row, Timing, cost, made, megabytes, peak_memory, race, run, scratch,
                   speedup, timed)
from nginx import nginx, without_proxies

MEBIBYTE = 1 << 20
BY_HAND = 'curl -sSf -o a.tar.gz "$0" && sha256sum a.tar.gz && tar -xzf a.tar.gz'


def make_archive(path: Path, size: int, member_size: int) -> None:
    """At least `size` bytes once compressed. Like a height map's, its bytes shrink by a quarter."""
    chance, six_bits = random.Random(1), bytes(value & 63 for value in range(256))
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        number = 0
        while path.stat().st_size < size:
            member = tarfile.TarInfo(f"dem/{number // 100}/{number}.raw")
            member.size = member_size
            archive.addfile(member, io.BytesIO(chance.randbytes(member_size).translate(six_bits)))
            number += 1


def declare(twin: Path, url: str, archive: Path) -> None:
    with archive.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    twin.mkdir()
    (twin / "Assets.toml").write_text(f'[dem]\nurl = "{url}"\nsha256 = "{digest}"\n', "utf-8")


def installing(what: str, archive: Path, is_target: bool) -> Iterator[Row]:
    with scratch() as folder, nginx(archive.parent) as server:
        twin, by_hand, url = folder / "Twin", folder / "by-hand", f"{server.url}/{archive.name}"
        declare(twin, url, archive)
        fetch: list[str | Path] = [LADE, "-C", twin, "data", "fetch", "dem"]

        def clear() -> None:
            shutil.rmtree(twin / ".cache", ignore_errors=True)
            shutil.rmtree(by_hand, ignore_errors=True)
            by_hand.mkdir()
            run(["sync", "-f", folder])

        def run_lade() -> Timing:
            clear()
            return timed(fetch)

        def run_tools() -> Timing:
            clear()
            return timed(["sh", "-c", BY_HAND, url], cwd=by_hand)

        lade, tools = race(run_lade, run_tools, rounds=3)
        yield speedup(f"`data fetch` of {what}, from nginx", lade.wall,
                      "`curl`, `sha256sum`, `tar`", tools.wall, 1 if is_target else None)
        if is_target:
            clear()
            peak = peak_memory(fetch)
            yield Row("its peak memory", megabytes(peak), target="under 64 MiB",
                      met=peak < 64 * MEBIBYTE)


def mounting() -> Row:
    with scratch() as folder:
        for name, count in (("Many", 1000), ("One", 1)):
            (folder / name).mkdir()
            (folder / name / "a.txt").write_text("a", "utf-8")
            (folder / name / "Assets.toml").write_text("".join(
                f'[d{n}]\nurl = "http://127.0.0.1/{n}.tar.gz"\n' for n in range(count)), "utf-8")
        many, one = race(lambda: timed([LADE, "-C", folder / "Many", "data", "list"]),
                         lambda: timed([LADE, "-C", folder / "One", "data", "list"]), rounds=15)
        return cost("`data list` of 1,000 declarations", many.wall, "of one", one.wall)


def rows() -> Iterator[Row]:
    for name in os.environ.keys() - without_proxies(os.environ).keys():
        del os.environ[name]
    large = made("large.tar.gz", lambda path: make_archive(path, 1024 * MEBIBYTE, 8 * MEBIBYTE))
    small = made("small.tar.gz", lambda path: make_archive(path, 30 * MEBIBYTE, 8192))
    yield from installing("a 1 GiB `.tar.gz`", large, True)
    yield from installing("a `.tar.gz` of 5,000 small files", small, False)
    yield mounting()
