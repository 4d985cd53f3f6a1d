"""Composing a scene."""
import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from frame import (LADE, Command, Row, Timing, cost, duration, figures, megabytes, peak_memory,
                   race, run, speedup, timed)
from scenes import openusd_call, openusd_python, scene, self_timed

PEER = "`Usd.Stage.Open`"
PRIMS = 40_101


def stage(folder: Path) -> Command:
    return [LADE, "-C", folder, "stage", "scene.usda", "--json"]


def load_call(folder: Path) -> Timing:
    found = figures("stage_load", folder)
    if found["prims"] != PRIMS:
        raise SystemExit(f"bench: the stage of {folder} has {found['prims']} prims")
    return Timing(found["wall"], found["cpu"])


def against_openusd(python: str, folder: Path) -> Iterator[Row]:
    ours, theirs = stage(folder), openusd_call(python, "Usd.Stage.Open(scene)", folder)
    if len(json.loads(run(ours))["prims"]) != PRIMS:
        raise SystemExit(f"bench: `stage --json` of {folder} is wrong")
    whole, call, peer = race(lambda: timed(ours), lambda: load_call(folder),
                             lambda: self_timed(theirs))
    name = "10,101 layers"
    yield speedup(f"{name}: `stage --json`, whole process", whole.wall, PEER, peer.wall, 2)
    yield speedup(f"{name}: `lade_stage_load`", call.wall, PEER, peer.wall, 4)
    yield speedup(f"{name}: its CPU time, of every thread", call.cpu, PEER, peer.cpu)
    yield cost(f"{name}: peak memory", peak_memory(ours), "OpenUSD in Python", peak_memory(theirs),
               0.5, megabytes)


def refusal(folder: Path) -> Row:
    with tempfile.NamedTemporaryFile("r") as report:
        done = subprocess.run(["time", "-q", "-o", report.name, "-f", "%e %M", *stage(folder)],
                              capture_output=True)
        wall, kibibytes = map(float, report.read().split())
    codes = [found["code"] for found in json.loads(done.stdout)["diagnostics"]]
    return Row("diamond of 40 levels: `stage --json`",
               f"`{' '.join(codes)}` after {duration(wall)}, in {megabytes(kibibytes * 1024)}",
               target="`limit` within 5 s and 1 GiB",
               met=codes == ["limit"] and wall < 5 and kibibytes < 1 << 20)


def rows() -> Iterator[Row]:
    python = openusd_python()
    if python:
        yield from against_openusd(python, scene("layers"))
        yield refusal(scene("diamond", "--levels", "40"))
