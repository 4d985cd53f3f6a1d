"""Runs the benchmark's topics, or those named, and prints a Markdown table for each.

A topic is a file bench/topic_NAME.py. Its docstring's first line is the table's title, and its
`rows()` yields frame.Row values. The exit status is 1 if a target was missed.
"""
import importlib
import os
import platform
import re
import sys
from pathlib import Path

from frame import Row


def machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text("utf-8") if info.exists() else "")
    processor = model[1] if model else platform.machine()
    return f"{os.cpu_count()} cores, {processor}, {platform.system()}"


def print_row(*cells: str) -> None:
    print("|", " | ".join(cell.replace("|", r"\|") for cell in cells), "|", flush=True)


def run_topic(name: str) -> list[Row]:
    """Returns the rows that missed their targets."""
    topic = importlib.import_module(f"topic_{name}")
    print(f"\n### {(topic.__doc__ or name).splitlines()[0].rstrip('.')}\n")
    print_row("work", "lade", "peer", "ratio", "target", "result")
    print_row(*["---"] * 6)
    missed = []
    for row in topic.rows():
        result = {True: "met", False: "**missed**", None: ""}[row.met]
        print_row(row.work, row.lade, row.peer, row.ratio, row.target, result)
        if row.met is False:
            missed.append(row)
    return missed


def main(wanted: list[str]) -> int:
    topics = sorted(path.stem.removeprefix("topic_")
                    for path in Path(__file__).parent.glob("topic_*.py"))
    if not set(wanted) <= set(topics):
        print(f"usage: ./dev bench [TOPIC...]\ntopics: {' '.join(topics)}", file=sys.stderr)
        return 2
    print(f"Measured on {machine()}.")
    missed = [row for name in wanted or topics for row in run_topic(name)]
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
