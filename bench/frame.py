"""What every topic of the benchmark shares: its data, its clocks and its rows."""
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(__file__).resolve().parents[1] / "build"
LADE = BUILD / "lade"
DATA = BUILD / "bench-data"

Command = Sequence[str | Path]


@dataclass
class Row:
    """One line of the table. `met` is None where there is no target."""
    work: str
    lade: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None


def duration(seconds: float) -> str:
    for unit, scale in (("ns", 1e9), ("µs", 1e6), ("ms", 1e3)):
        if seconds * scale < 999.5:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds:.2f} s"


def megabytes(size: float) -> str:
    return f"{size / 1e6:.1f} MB"


def speedup(work: str, lade: float, peer_name: str, peer: float,
            at_least: float | None = None) -> Row:
    """A row for two times in seconds, where lade should be `at_least` times as fast."""
    row = Row(work, duration(lade), f"{peer_name}: {duration(peer)}", f"{peer / lade:.2f}x as fast")
    if at_least is not None:
        row.target, row.met = f"at least {at_least:g}x", peer / lade >= at_least
    return row


def cost(work: str, lade: float, peer_name: str, peer: float, at_most: float | None = None,
         show: Callable[[float], str] = duration) -> Row:
    """A row for two amounts, where lade's should be `at_most` times the peer's."""
    row = Row(work, show(lade), f"{peer_name}: {show(peer)}", f"{lade / peer:.2f}x as much")
    if at_most is not None:
        row.target, row.met = f"at most {at_most:g}x", lade / peer <= at_most
    return row


def note(text: str) -> None:
    print(f"bench: {text}", file=sys.stderr, flush=True)


def run(command: Command, cwd: Path | None = None) -> str:
    """A command's output. Its failure ends the benchmark."""
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"bench: {' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def figures(program: str, *arguments: str | Path) -> dict[str, float]:
    """Runs the program made from bench/PROGRAM.c, which prints one JSON object of numbers."""
    result: dict[str, float] = json.loads(run([BUILD / "bench" / program, *arguments]))
    return result


@dataclass
class Timing:
    """In seconds. `cpu` is user and system time, of every thread and child."""
    wall: float
    cpu: float


def timed(command: Command, cwd: Path | None = None) -> Timing:
    def children_cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    cpu, wall = children_cpu(), time.perf_counter()
    run(command, cwd)
    return Timing(time.perf_counter() - wall, children_cpu() - cpu)


def race(*contenders: Callable[[], Timing], rounds: int = 5) -> list[Timing]:
    """Each one's best times. They take turns, so a change in the machine's load reaches all."""
    laps = [[contender() for contender in contenders] for _ in range(rounds)]
    return [Timing(min(lap.wall for lap in own), min(lap.cpu for lap in own)) for own in zip(*laps)]


def peak_memory(command: Command) -> int:
    """In bytes. Through GNU time, since a child of this process would start with its size."""
    with tempfile.NamedTemporaryFile("r") as report:
        run(["time", "-o", report.name, "-f", "%M", *command])
        return int(report.read()) * 1024


def made(name: str, make: Callable[[Path], object]) -> Path:
    """DATA/name, which `make` writes at the path it is given unless an earlier run finished it."""
    path = DATA / name
    if not path.exists():
        note(f"making {name}")
        with scratch() as folder:
            make(folder / name)
            (folder / name).rename(path)
    return path


@contextmanager
def scratch() -> Iterator[Path]:
    """An empty folder on the data's disk, removed afterwards."""
    DATA.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=DATA, prefix="scratch-") as folder:
        yield Path(folder)


def debian_tree(package: str) -> Path:
    """The files of a Debian package, less its symbolic links."""
    def fetch(tree: Path) -> None:
        if not shutil.which("apt-get"):
            sys.exit(f"bench: without apt-get, unpack Debian's {package} into {DATA / package}")
        run(["apt-get", "download", package], cwd=tree.parent)
        run(["dpkg-deb", "-x", next(tree.parent.glob("*.deb")), tree])
        for link in [path for path in tree.rglob("*") if path.is_symlink()]:
            os.remove(link)

    return made(package, fetch)
