"""The page of `lade serve`, in headless Chromium."""
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from frame import LADE, Row, duration, run
from games import WESNOTH


def rows() -> Iterator[Row]:
    tree = WESNOTH.tree
    count = len(run([LADE, "-C", tree, "pack", "--all", "--list", "--dry-run"]).splitlines())
    with subprocess.Popen([LADE, "-C", tree, "serve", "--all", "--port", "0"], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            url = server.stdout.readline().strip() if server.stdout else ""
            times = json.loads(run(["node", Path(__file__).with_name("page.js"), url, str(count)]))
        finally:
            server.terminate()
    name = f"{WESNOTH.name}, {count:,} files"
    yield Row(f"{name}: from the scan's end to the drawn map and list", duration(times["afterScan"]),
              target="under 1 s", met=times["afterScan"] < 1)
    yield Row(f"{name}: the same from opening the URL, with the scan", duration(times["total"]))
    yield Row(f"{name}: the slowest key of a search, to its frame", duration(times["key"]),
              target="under 100 ms", met=times["key"] < 0.1)
