"""Seeds in the formats that nobody writes by hand."""
import io
import random
import struct
import zipfile
import zlib
from collections.abc import Iterator

CHUNK = 1 << 18


def varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def counted(data: bytes) -> bytes:
    return varint(len(data)) + data


def zstd_run(size: int) -> bytes:
    """A frame that repeats one byte."""
    blocks = [min(left, 1 << 17) for left in range(size, 0, -(1 << 17))]
    return b"\x28\xB5\x2F\xFD\xA0" + struct.pack("<I", size) + b"".join(
        (block << 3 | 2 | (number == len(blocks))).to_bytes(3, "little") + b"x"
        for number, block in enumerate(blocks, 1))


def pack(features: int, is_large: bool) -> bytes:
    """With its checks left blank, for the target to fill in."""
    check = bytes((32 if features & 2 else 16) + (40 if features & 1 else 0))
    size, stored = 300, zstd_run(300)
    if is_large:
        first = zstd_run(CHUNK)
        size, stored = CHUNK + 4, first + b"tail" + b"".join(
            struct.pack("<Q", end) + check for end in (len(first), len(first) + 4))
    leaves = [
        (b"", b"abc", b"\0" + counted(b"a/a") + b"\0\3\3" + check +
         b"\2" + counted(b"b/empty") + b"\0\0"),
        (b"b", stored, b"\0" + counted("bé".encode()) + b"\1\3\3\3" + check +
         b"\0" + counted(b"c/d") + b"\0" + varint(size) + varint(len(stored)) + check)]
    parts = [b"".join(data for _, data, _ in leaves),
             counted(b"datasets") + counted(b"1\0"),
             b"".join(page for _, _, page in leaves),
             b"".join(b"\0" + counted(bound) + varint(len(page)) + varint(len(data)) + check
                      for bound, data, page in leaves)]
    header = struct.pack("<8sHBBI64x6Q144xH750s", b"\x89LADEPAK", 1, 0, 2 if features & 2 else 1,
                         features, 4, 6 + size, *map(len, parts), 4, b"Game")
    return header + b"".join(parts)


def packs() -> Iterator[bytes]:
    yield from (pack(features, is_large=False) for features in range(4))
    yield pack(0, is_large=True)


def zip_of(files: dict[str, bytes], method: int, extra: bytes = b"") -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.extra = extra
            archive.writestr(entry, data, method)
    return out.getvalue()


def as_zip64(small: bytes) -> bytes:
    *_, count, size, offset, _ = struct.unpack("<4s4H2IH", small[-22:])
    return (small[:-22] + struct.pack("<4sQ2H2I4Q", b"PK\6\6", 44, 45, 45, 0, 0, count, count,
                                      size, offset) +
            struct.pack("<4sIQI", b"PK\6\7", 0, len(small) - 22, 1) +
            b"PK\5\6" + bytes(4) + b"\xFF" * 12 + bytes(2))


def zips() -> Iterator[bytes]:
    stored, deflated = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
    yield zip_of({"m-1/mod.toml": b'id = "m"', "m-1/é\\a": b"a" * 99, "__MACOSX/": b""}, deflated)
    yield b"stub" + zip_of({"large": bytes(70000)}, deflated)
    yield zip_of({"a.usda": b"#usda 1.0\n(subLayers = [@b.usdz@])",
                  "b.usdz": zip_of({"c.usda": b"#usda 1.0"}, stored)}, stored)
    yield zip_of({"a": b"a"}, stored, struct.pack("<2HBI2s", 0x7075, 7, 1, zlib.crc32(b"a"),
                                                  "é".encode()))
    wide = zip_of({"a": b"abc"}, stored, struct.pack("<2H2Q", 1, 16, 3, 3))
    yield as_zip64(wide.replace(struct.pack("<2I", 3, 3), b"\xFF" * 8))


def media() -> Iterator[bytes]:
    starts = [b"\xFF\xD8\xFF\xE0\0\2\xFF\xC0", b"BM" + bytes(12) + b"\x28\0\0\0", b"GIF89a",
              b"RIFF....WEBPVP8 ", b"RIFF....WEBPVP8L", b"RIFF....WEBPVP8X", b"DDS ", b"qoif",
              b"II*\0\x08\0\0\0\2\0\0\1\3\0", b"MM\0*\0\0\0\x08\0\1", b"\xABKTX 11\xBB", b"8BPS",
              b"\xABKTX 20\xBB", b"\0\0\2", b"#?RADIANCE", b"ENVI", b"ID3", b"fLaC", b"OggS",
              b"RIFF....WAVE"]
    return (start + b"\x08" * 48 for start in starts)


def tiff(tags: dict[int, int]) -> bytes:
    """Five pixels by three in one strip, unless `tags` say otherwise. 322 is a tile's width."""
    data = bytes(range(256))
    where = {324: 8, 325: len(data)} if 322 in tags else {273: 8, 279: len(data)}
    rows = sorted({256: 5, 257: 3, 258: 8, 259: 1, 262: 1, 277: 1, 284: 1, **where, **tags}.items())
    return (b"II*\0" + struct.pack("<I", 8 + len(data)) + data + struct.pack("<H", len(rows)) +
            b"".join(struct.pack("<2H2I", tag, 3, 1, value) for tag, value in rows) + bytes(4))


def png(depth: int, colour: int, interlaced: bool) -> bytes:
    chunks = [b"IHDR" + struct.pack(">2I5B", 5, 3, depth, colour, 0, 0, interlaced),
              b"PLTE" + bytes(6), b"tRNS\0\0", b"IDAT" + zlib.compress(bytes(150)), b"IEND"]
    return b"\x89PNG\r\n\x1A\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks)


def jpeg(channels: int) -> bytes:
    """Plain grey, with one code in each Huffman table."""
    numbers = range(1, channels + 1)
    segments = [(0xDB, b"\0" + b"\1" * 64), (0xC4, b"\0\1" + bytes(16) + b"\x10\1" + bytes(16)),
                (0xC0, b"\x08\0\3\0\5%c" % channels + b"".join(b"%c\x11\0" % n for n in numbers)),
                (0xDA, b"%c" % channels + b"".join(b"%c\0" % n for n in numbers) + b"\0\x3F\0")]
    return b"\xFF\xD8" + b"".join(struct.pack(">2BH", 0xFF, marker, len(body) + 2) + body
                                  for marker, body in segments) + b"\0\xFF\xD9"


def textures() -> Iterator[bytes]:
    yield from map(tiff, [{258: 16, 339: 2, 278: 3}, {258: 32, 339: 3, 262: 2, 277: 4, 338: 1},
                          {322: 16, 323: 16}, {258: 1, 262: 0}, {262: 5, 277: 4, 259: 32773}])
    yield from (png(16, 6, False), png(1, 3, True), png(8, 0, False))
    yield from map(jpeg, (1, 3, 4))


def records() -> Iterator[bytes]:
    digits = b"0123456789abcdef" * 4
    yield from (b"key\n" + label + digits + b"\n"
                for label in (b"", b"lade-signing-key ", b"lade-public-key "))
    yield b"receipt\nlade-install-1 %b 2\0%b 3 a\0%b 0 b/e\xCC\x81\0" % (digits, digits, digits)
    yield b"datasets\n1\0d\0%b\0whole\0d/\0\0old\0id\0partial\0d/a\0\0" % digits[:32]
    yield b"responses\n200\nContent-Type:text/html\nContent-Encoding:identity\n\nabc"
    part = b'206\nContent-Range:bytes %d-%d/6\nETag:W/"1"\nLast-Modified:Monday\n\nabc'
    yield b"responses\n" + part % (0, 2) + b"\f" + part % (3, 5) + b"\f416\n\n"


def choices() -> Iterator[bytes]:
    return (random.Random(seed).randbytes(2 * seed) for seed in range(4, 48))
