"""Write Moonbase/models/lander.glb: a gold pyramid with a light on top."""
import json
import struct
from pathlib import Path

CORNERS = [(-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1), (0, 2, 0)]
FACES = [(0, 1, 2), (0, 2, 3), (1, 0, 4), (2, 1, 4), (3, 2, 4), (0, 3, 4)]

positions = b"".join(struct.pack("<3f", *corner) for corner in CORNERS)
indices = b"".join(struct.pack("<3H", *face) for face in FACES)
document = json.dumps({
    "asset": {"version": "2.0"},
    "scene": 0,
    "scenes": [{"nodes": [0]}],
    "nodes": [
        {"name": "Hull", "mesh": 0, "children": [1]},
        {"name": "Beacon", "translation": [0, 2.1, 0],
         "extensions": {"KHR_lights_punctual": {"light": 0}}},
    ],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
    "materials": [{"name": "Foil", "pbrMetallicRoughness": {"baseColorFactor": [1, 0.8, 0.3, 1]}}],
    "extensionsUsed": ["KHR_lights_punctual"],
    "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "color": [1, 0, 0]}]}},
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(CORNERS),
         "min": [-1, 0, -1], "max": [1, 2, 1]},
        {"bufferView": 1, "componentType": 5123, "type": "SCALAR", "count": 3 * len(FACES)},
    ],
    "bufferViews": [{"buffer": 0, "byteLength": len(positions)},
                    {"buffer": 0, "byteOffset": len(positions), "byteLength": len(indices)}],
    "buffers": [{"byteLength": len(positions + indices)}],
}, separators=(",", ":")).encode()


def chunk(kind: bytes, data: bytes, filler: bytes) -> bytes:
    data += filler * (-len(data) % 4)
    return struct.pack("<I4s", len(data), kind) + data


body = chunk(b"JSON", document, b" ") + chunk(b"BIN\0", positions + indices, b"\0")
target = Path(__file__).parent / "Moonbase/models/lander.glb"
target.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
