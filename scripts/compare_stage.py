"""Compose seeded random scenes with lade and with OpenUSD, and show the smallest that differ.

Run it with a Python that has OpenUSD's `pxr` module.
"""
import argparse
import json
import multiprocessing
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pxr import Tf, Usd, UsdUtils  # type: ignore[import]

ROOTS, CHILDREN, SETS, VARIANTS = "ABCD", "xy", "vw", "pq"
EDITS = ["", "", "prepend ", "prepend ", "append ", "add ", "delete ", "reorder "]
KINDS = ["references", "payload", "inherits", "specializes"]


@dataclass
class Block:
    """A layer, prim, variant set or variant, as text whose parts can be taken out one by one."""
    head: str
    metadata: list[str] = field(default_factory=list)
    body: list["Block"] = field(default_factory=list)

    def text(self, indent: str = "") -> str:
        is_layer = self.head.startswith("#")
        inner = "".join(b.text("" if is_layer else indent + "    ") for b in self.body)
        metadata = f" ({'; '.join(self.metadata)})" if self.metadata else ""
        if is_layer:
            return f"{self.head}\n{metadata.lstrip()}\n{inner}"
        if self.head.startswith("reorder"):
            return f"{indent}{self.head}\n"
        return f"{indent}{self.head}{metadata} {{" + (f"\n{inner}{indent}" if inner else "") + "}\n"

    def walk(self) -> Iterator["Block"]:
        yield self
        for block in self.body:
            yield from block.walk()


Scene = dict[str, Block]


class Author:
    """Each seed has its own taste in arcs: some scenes are all classes, and some have none."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.layers = [f"l{n}.usda" for n in range(self.random.randint(1, 4))]
        self.taste = {kind: self.random.choice([0, 0.08, 0.2]) for kind in KINDS}
        self.taste["variants"] = self.random.choice([0, 0.1, 0.25])
        self.taste["instances"] = self.random.choice([0, 0, 0.2])
        self.loops = self.random.choice([0, 0, 0, 0.1])  # the odds that an arc points backwards
        self.later: list[str] = []

    def chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def some(self, names: str) -> list[str]:
        return self.random.sample(names, self.random.randint(1, len(names)))

    def path(self, near: str) -> str:
        """Mostly a later sibling or root prim, because an arc that closes a cycle tests little."""
        siblings = [name for name in CHILDREN if name > near[-1] or self.chance(self.loops)]
        if near.count("/") > 1 and siblings and self.chance(0.5):
            return f"{near.rpartition('/')[0]}/{self.random.choice(siblings)}"
        roots = [name for name in ROOTS if name > near[1] or self.chance(self.loops)]
        names = [self.random.choice(roots or ["Z"])]
        while self.chance(0.3):
            names.append(self.random.choice(CHILDREN))
        return "/" + "/".join(names)

    def target(self, kind: str, near: str) -> str:
        if kind in ("inherits", "specializes") or not self.later or self.chance(0.25):
            return f"<{self.path(near)}>"
        layer = self.random.choice(self.layers if self.chance(self.loops) else self.later)
        return f"@./{layer}@" + ("" if self.chance(0.2) else f"<{self.path('/0')}>")

    def fill(self, block: Block, path: str, depth: int) -> Block:
        for kind in KINDS:
            if self.chance(self.taste[kind]):
                items = {self.target(kind, path): 0 for _ in range(self.random.choice([1, 1, 2]))}
                block.metadata.append(f"{self.random.choice(EDITS)}{kind} = [{', '.join(items)}]")
        if self.chance(self.taste["variants"] * 2):
            choices = (f'string {s} = "{self.random.choice(VARIANTS)}"' for s in self.some(SETS))
            block.metadata.append(f"variants = {{ {'; '.join(choices)} }}")
        if self.chance(self.taste["instances"]):
            block.metadata.append(f"instanceable = {int(self.chance(0.85))}")
        if self.chance(0.01):
            block.metadata.append(f"active = {int(self.chance(0.5))}")
        if depth < 3 and self.chance(self.taste["variants"]):
            sets = self.some(SETS)
            block.metadata.append(f"prepend variantSets = {json.dumps(sets)}")
            for name in sets:
                variants = [self.fill(Block(f'"{variant}"'), path, depth + 1)
                            for variant in self.some(VARIANTS)]
                block.body.append(Block(f'variantSet "{name}" =', body=variants))
        if self.chance(0.03):
            block.body.append(Block(f"reorder nameChildren = {json.dumps(self.some(CHILDREN))}"))
        if depth < 3 and self.chance(0.8 - 0.25 * depth):
            block.body += [self.prim(path, name, depth + 1) for name in self.some(CHILDREN)]
        return block

    def prim(self, parent: str, name: str, depth: int) -> Block:
        start = self.random.choice(["def", "def", "def Xform", "def Scope", "over", "class"])
        return self.fill(Block(f'{start} "{name}"'), f"{parent}/{name}", depth)

    def scene(self) -> Scene:
        scene = {}
        for number, name in enumerate(self.layers):
            self.later = self.layers[number + 1:]
            layer = Block("#usda 1.0", [f'defaultPrim = "{self.random.choice(ROOTS)}"'])
            if self.later and self.chance(0.25):
                layer.metadata.append(f"subLayers = [@./{self.random.choice(self.later)}@]")
            layer.body = [self.prim("", root, 0) for root in ROOTS if self.chance(0.85)]
            layer.body.append(Block('class "Z"', body=[Block(f'def "{n}"') for n in CHILDREN]))
            scene[name] = layer
        return scene


def with_openusd(folder: Path) -> list[str] | None:
    warnings = UsdUtils.CoalescingDiagnosticDelegate()  # keeps them off stderr
    try:
        stage = Usd.Stage.Open(str(folder / "l0.usda"))
    except Tf.ErrorException:  # one of its own assertions failed
        return None
    finally:
        warnings.TakeUncoalescedDiagnostics()
    # An instance shows its prototype's children, also where a cycle cut its own arcs short.
    if stage.GetPrototypes() and any("Cycle" in str(type(e)) for e in stage.GetCompositionErrors()):
        return None
    return [f"{p.GetPath()} {p.GetSpecifier().displayName.lower()} {p.GetTypeName()} "
            f"{p.IsActive()} "
            + " ".join(f"{Path(s.layer.identifier).name}<{s.path}>" for s in p.GetPrimStack())
            for p in stage.Traverse(Usd.TraverseInstanceProxies(Usd.PrimAllPrimsPredicate))]


class Peer:
    """OpenUSD, in a process of its own because on some scenes it never ends."""
    pool = None

    @classmethod
    def compose(cls, folder: Path) -> list[str] | None:
        cls.pool = cls.pool or multiprocessing.Pool(1)
        try:
            return cls.pool.apply_async(with_openusd, [folder]).get(timeout=3)
        except multiprocessing.TimeoutError:
            cls.pool.terminate()
            cls.pool = None
            return None


def with_lade(lade: str, folder: Path) -> list[str] | None:
    done = subprocess.run([lade, "-C", str(folder), "stage", "l0.usda", "--json",
                           "--limit", "prims=2000"],
                          capture_output=True, text=True)
    if "[limit]" in done.stderr:  # arcs that feed each other without end
        return None
    if done.returncode:
        return [f"status {done.returncode}: {done.stderr[-2000:]}"]
    return [f"{p['path']} {p['specifier']} {p['type']} {p['active']} "
            + " ".join(f"{layer.rpartition('/')[2]}<{spec}>" for layer, spec in p["stack"])
            for p in json.loads(done.stdout)["prims"]]


def difference(lade: str, scene: Scene) -> str | None:
    """The first prim that differs, or "". None if there is nothing to compare."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, layer in scene.items():
            (folder / name).write_text(layer.text())
        ours = with_lade(lade, folder)
        theirs = None if ours is None else Peer.compose(folder)
        if ours is None or theirs is None:
            return None
        for got, wanted in zip(ours + [""], theirs + [""]):
            if got != wanted:
                return f"lade:    {got}\nOpenUSD: {wanted}"
    return ""


def shrink(lade: str, scene: Scene) -> None:
    """Takes out every part that the difference does not need."""
    before = ""
    while before != (now := "".join(layer.text() for layer in scene.values())):
        before = now
        for block in (block for layer in scene.values() for block in layer.walk()):
            for at in reversed(range(len(block.body))):
                child = block.body.pop(at)
                emptied = block.head.startswith("variantSet") and not block.body
                if emptied or not difference(lade, scene):
                    block.body.insert(at, child)
            for at in reversed(range(len(block.metadata))):
                line = block.metadata.pop(at)
                if not difference(lade, scene):
                    block.metadata.insert(at, line)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lade", help="the command under test")
    parser.add_argument("--first", type=int, default=0, help="the first seed (default 0)")
    parser.add_argument("--count", type=int, default=500, help="how many scenes (default 500)")
    parser.add_argument("--show", type=int, default=3, help="how many to shrink (default 3)")
    args = parser.parse_args()
    differing, skipped = [], 0
    for seed in range(args.first, args.first + args.count):
        scene = Author(seed).scene()
        found = difference(args.lade, scene)
        skipped += found is None
        if found:
            differing.append(seed)
            if len(differing) <= args.show:
                shrink(args.lade, scene)
                layers = "".join(f"-- {n}\n{b.text()}" for n, b in scene.items()
                                 if b.body or b.metadata)
                print(f"== seed {seed}\n{layers}{difference(args.lade, scene)}", flush=True)
    matched = args.count - len(differing) - skipped
    print(f"{matched} match, {skipped} skipped, {len(differing)} differ", *differing)
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
