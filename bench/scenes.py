"""The benchmark's USD scenes, and OpenUSD as the peer."""
import os
import subprocess
import sys
from pathlib import Path

from frame import BUILD, Command, Timing, made, note, run

SOURCE = BUILD.parent
CORPUS = Path(os.environ.get("LADE_CORPUS", SOURCE.parent / "shared/corpus"))
GENERATOR = CORPUS.parent / "tools/make_scene.py"
INSTALLER = SOURCE / "scripts/openusd_python.sh"


def openusd_python() -> str | None:
    """None, after saying why, if the scenes or OpenUSD cannot be had."""
    if not GENERATOR.exists():
        note(f"skipped: the scenes are made by {GENERATOR}; set LADE_CORPUS")
        return None
    found = subprocess.run([INSTALLER], stdout=subprocess.PIPE, text=True)
    return None if found.returncode else found.stdout.strip()


def scene(kind: str, *options: str) -> Path:
    """A folder whose scene is scene.usda."""
    return made(f"scene-{kind}",
                lambda path: run([sys.executable, GENERATOR, kind, path, *options]))


def openusd_call(python: str, call: str, folder: Path) -> Command:
    """Runs `call` on `scene`, and prints its wall and CPU seconds: Python's start is left out."""
    return [python, "-c", f"""
import sys, time
from pxr import Usd, UsdUtils
scene = sys.argv[1]
wall, cpu = time.perf_counter(), time.process_time()
result = {call}
print(time.perf_counter() - wall, time.process_time() - cpu)
""", folder / "scene.usda"]


def self_timed(command: Command) -> Timing:
    return Timing(*map(float, run(command).split()))
