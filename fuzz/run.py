"""Run the fuzz targets that are named, or all of them, and end with their count."""
import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import seeds

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent / "build-fuzz"
TARGETS = sorted(source.stem for source in (HERE / "targets").glob("*.c"))
# The time-out is by the clock, so it is generous. The targets count their own leaks as well.
BOUNDS = [f"-max_len={seeds.LARGEST}", "-timeout=60", "-malloc_limit_mb=64", "-rss_limit_mb=1024"]
SANITIZERS = {"ASAN_OPTIONS": "quarantine_size_mb=16:malloc_context_size=2:handle_abort=1",
              "UBSAN_OPTIONS": "print_stacktrace=1"}
QUICK_RUNS = 2000
STOPPED = 72  # libFuzzer's status when it is interrupted


@dataclass
class Result:
    target: str
    passed: bool
    seconds: float
    log: str

    def last(self, pattern: str) -> str:
        return str((["0"] + re.findall(pattern, self.log))[-1])

    def __str__(self) -> str:
        runs = self.last(r"number_of_executed_units: (\d+)")
        edges = self.last(r" cov: (\d+)")
        row = f"{self.target:<10} {self.seconds:5.0f} CPU s {runs:>10} runs {edges:>6} edges"
        report = [line for line in self.log.splitlines() if not re.match(r'#\d|"|INFO|\tNEW', line)]
        return row if self.passed else "\n".join([*report[-80:], row + "  FAILED"])


def cpu_seconds(pid: int) -> float:
    """Of a child that has not been waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text("utf-8").rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def supervise(command: list[str], log: Path, budget: float) -> tuple[int, float]:
    """Runs until the program ends or has had `budget` CPU seconds: (its status, what it had)."""
    with log.open("wb") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output,
                                   env={**SANITIZERS, **os.environ})
    used = 0.0
    while process.poll() is None:
        used = cpu_seconds(process.pid)
        if used >= budget:
            process.send_signal(signal.SIGINT)
            process.wait()
        time.sleep(0.1)
    return process.returncode, used


def fuzz(target: str, seconds: float | None) -> Result:
    """With no `seconds`, a fixed number of runs from our own seeds alone."""
    work = BUILD / "work" / target
    fresh, grown = work / "seeds", work / "corpus"
    shutil.rmtree(fresh, ignore_errors=True)
    fresh.mkdir(parents=True)
    grown.mkdir(exist_ok=True)
    corpus = os.environ.get("LADE_CORPUS") if seconds else None
    for number, seed in enumerate(seeds.for_target(target, corpus)):
        (fresh / str(number)).write_bytes(seed)
    (work / "dictionary").write_text(seeds.dictionary(target), "ascii")
    # A copy, so that a build meanwhile does not disturb it.
    program = shutil.copy(BUILD / "fuzz" / f"fuzz_{target}", work)
    command = [str(program), *BOUNDS, f"-dict={work}/dictionary", f"-artifact_prefix={work}/",
               "-print_final_stats=1", "-reload=0"]
    if seconds:
        command += ["-entropic_scale_per_exec_time=1", str(grown)]  # slow inputs get fewer turns
    else:
        command += ["-seed=1", f"-runs={QUICK_RUNS}"]
    status, used = supervise([*command, str(fresh)], work / "log", seconds or float("inf"))
    passed = status == STOPPED and used >= seconds if seconds else status == 0
    result = Result(target, passed, used, (work / "log").read_text("utf-8", "replace"))
    print(result, flush=True)
    return result


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=300, help="of CPU time for each (300)")
    parser.add_argument("--quick", action="store_true",
                        help=f"only the seeds and {QUICK_RUNS} seeded runs")
    given = parser.parse_args()
    for unknown in set(given.targets) - set(TARGETS):
        parser.error(f"no target is called {unknown}; there are {', '.join(TARGETS)}")
    seconds = None if given.quick else given.seconds
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda target: fuzz(target, seconds), given.targets or TARGETS))
    failed = sum(not result.passed for result in results)
    print(f"{len(results) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
