"""Binary USD layers with each kind of value that lade reads, with plain and compressed tables."""
import struct
from collections.abc import Iterator

ARRAY, INLINED, COMPRESSED = 1 << 63, 1 << 62, 1 << 61
Fields = dict[str, int]


def u32(*numbers: int) -> bytes:
    return b"".join(struct.pack("<I", number % 2**32) for number in numbers)


def u64(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}Q", *numbers)


def vector(*numbers: int) -> bytes:
    return u64(len(numbers)) + u32(*numbers)


def lz4(data: bytes) -> bytes:
    """One run of literals, so that a change to a byte is a change to one value."""
    more = len(data) - 15
    length = [len(data) << 4] if more < 0 else [0xF0, *[255] * (more // 255), more % 255]
    return u64(1 + len(length) + len(data)) + bytes([0, *length]) + data


def integers(numbers: list[int]) -> bytes:
    steps = [after - before for before, after in zip([0, *numbers], numbers)]
    return lz4(u32(0) + b"\x55" * ((len(steps) + 3) // 4) + struct.pack(f"{len(steps)}b", *steps))


class Crate:
    def __init__(self, minor: int) -> None:
        self.minor = minor
        self.data = bytearray(b"PXR-USDC\0%c" % minor).ljust(88, b"\0")
        self.tokens = [""]

    def token(self, text: str) -> int:
        """Its number as a string, too."""
        if text not in self.tokens:
            self.tokens.append(text)
        return self.tokens.index(text)

    def inlined(self, kind: int, value: int | str) -> int:
        return INLINED | kind << 48 | (self.token(value) if isinstance(value, str) else value)

    def stored(self, kind: int, data: bytes) -> int:
        self.data += data
        return kind << 48 | len(self.data) - len(data)

    def array(self, kind: int, count: int, data: bytes) -> int:
        return ARRAY | self.stored(kind, (u32(1, count) if self.minor < 5 else u64(count)) + data)

    def dictionary(self, key: str, value: int) -> int:
        return self.stored(31, vector(self.token(key)) + u64(8, value))

    def tables(self, chain: list[tuple[str, int, Fields]]) -> list[bytes]:
        """`chain` has each spec's name, kind and fields. A prim holds all that follows it."""
        fields = [(self.token(name), value) for *_, own in chain for name, value in own.items()]
        names = [self.token(name) for name, *_ in chain]
        sets: list[int] = []
        starts = []
        for number, (*_, own) in enumerate(chain):
            starts.append(len(sets))
            sets += [*range(len(sets) - number, len(sets) - number + len(own)), -1]
        slots, kinds = list(range(len(chain))), [kind for _, kind, _ in chain]
        jumps = [-1 if kind in (6, 7) else 0 for kind in kinds[:-1]] + [-2]
        text = "".join(token + "\0" for token in self.tokens).encode()
        if self.minor < 4:
            flags = [{-1: 1, 0: 2, -2: 0}[jump] | 4 * (kind == 1)
                     for jump, kind in zip(jumps, kinds)]
            bodies = [text, b"".join(u32(0, name) + u64(value) for name, value in fields),
                      u32(*sets), b"".join(map(u32, slots, names, flags)),
                      b"".join(map(u32, slots, starts, kinds))]
        else:
            names = [-name if kind == 1 else name for name, kind in zip(names, kinds)]
            bodies = [lz4(text), integers([name for name, _ in fields]) +
                      lz4(u64(*(value for _, value in fields))), integers(sets),
                      u64(len(chain)) + b"".join(map(integers, (slots, names, jumps))),
                      b"".join(map(integers, (slots, starts, kinds)))]
        counts = [u64(len(self.tokens), len(text)), u64(len(fields)), u64(len(sets)),
                  u64(len(chain)), u64(len(chain))]
        return [*map(bytes.__add__, counts, bodies), vector(*range(len(self.tokens)))]

    def finish(self, chain: list[tuple[str, int, Fields]]) -> bytes:
        contents = u64(6)
        for name, table in zip(b"TOKENS FIELDS FIELDSETS PATHS SPECS STRINGS".split(),
                               self.tables(chain)):
            contents += name.ljust(16, b"\0") + u64(len(self.data), len(table))
            self.data += table
        self.data[16:24] = u64(len(self.data))
        return bytes(self.data) + contents


def arcs(minor: int) -> bytes:
    c = Crate(minor)
    layer, times = c.token("a.usd"), struct.pack("<2d", 0, 1)
    return c.finish([
        ("", 7, {"defaultPrim": c.inlined(11, "A"), "subLayers": c.stored(50, vector(layer)),
                 "subLayerOffsets": c.stored(49, u64(1) + times)}),
        ("A", 6, {"specifier": c.inlined(42, 0), "active": c.inlined(1, 1),
                  "references": c.stored(35, b"\x20" + u64(1) + u32(layer, 1) + times + u64(0)),
                  "payload": c.stored(47, u32(layer, 1) + times),
                  "inheritPaths": c.stored(34, b"\x03" + vector(1)),
                  "variantSetNames": c.stored(33, b"\x40" + vector(c.token("v"))),
                  "variantSelection": c.stored(45, u64(1) + u32(c.token("v"), c.token("x"))),
                  "clips": c.dictionary("v", c.dictionary("templateAssetPath",
                                                          c.inlined(10, "#.usd")))}),
        ("{v=}", 11, {"variantChildren": c.stored(41, vector(c.token("y"), c.token("x")))}),
        ("{v=x}", 10, {"apiSchemas": c.stored(32, b"\x04" + vector(layer))}),
        ("{v=y}", 10, {}), ("B", 6, {"typeName": c.inlined(11, "Xform")})])


def values(minor: int) -> bytes:
    c = Crate(minor)
    asset, sixteen = c.inlined(12, "a.png"), integers([0, 1] * 8)
    defaults = [c.array(12, 1, u32(c.token("a.png"))), c.inlined(15, 0x01010101),
                c.stored(17, bytes(16)), c.inlined(51, 0), COMPRESSED | c.array(3, 16, sixteen),
                COMPRESSED | c.array(7, 16, b"t" + u32(2, 0x7C003C00) + sixteen)]
    return c.finish([
        ("", 7, {}), ("A", 6, {}),
        ("file", 1, {"typeName": c.inlined(11, "asset"), "default": asset,
                     "timeSamples": c.stored(46, u64(8, 0, 8, 1, asset))}),
        *((f"a{number}", 1, {"default": value}) for number, value in enumerate(defaults))])


def crates() -> Iterator[bytes]:
    yield from (make(minor) for make in (arcs, values) for minor in (3, 8))
    # These must be refused: an attribute that is there twice, and a prim whose name is a path.
    yield Crate(3).finish([("", 7, {}), ("A", 6, {}), ("a", 1, {}), ("a", 1, {})])
    yield Crate(3).finish([("", 7, {}), ("A/B", 6, {})])
