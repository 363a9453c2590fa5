"""Writes soldier.gltf: fifteen bones, facing +Z, and four looping clips."""

import base64
import json
import struct
from collections.abc import Sequence
from math import cos, radians, sin, tau
from pathlib import Path
from typing import Any

Row = Sequence[float]

BONES: dict[str, tuple[str | None, Row]] = {
    "pelvis": (None, (0, 0.94, 0)),
    "spine": ("pelvis", (0, 0.10, 0)),
    "head": ("spine", (0, 0.46, 0)),
}
for side, x in (("left", 1), ("right", -1)):
    BONES |= {
        f"{side}_arm": ("spine", (0.22 * x, 0.38, 0)),
        f"{side}_forearm": (f"{side}_arm", (0, -0.28, 0)),
        f"{side}_hand": (f"{side}_forearm", (0, -0.27, 0)),
        f"{side}_thigh": ("pelvis", (0.10 * x, -0.04, 0)),
        f"{side}_shin": (f"{side}_thigh", (0, -0.42, 0)),
        f"{side}_foot": (f"{side}_shin", (0, -0.42, 0)),
    }

# Seconds a loop; then, in degrees, the thighs' lift and swing, the knees' bend and the back's stoop.
CLIPS = {
    "idle": (2.0, 4, 0, 8, 0),
    "walk": (0.7, 12, 32, 20, 5),
    "crouch": (2.0, 80, 0, 138, 28),
    "sneak": (0.9, 74, 14, 128, 32),
}
KEYS = 12


def turn(forward: float, inward: float = 0) -> Row:
    """A quaternion that swings a hanging limb forward, and then about the vertical."""
    a, b = radians(-forward) / 2, radians(inward) / 2
    return (sin(a) * cos(b), cos(a) * sin(b), -sin(a) * sin(b), cos(a) * cos(b))


def pose(phase: float, lift: float, swing: float, bend: float, stoop: float) -> tuple[dict[str, Row], float]:
    """Each bone's rotation, and the height of the pelvis that keeps the lower foot on the ground."""
    breath = sin(tau * phase)
    rotations = {"spine": turn(-stoop - breath), "head": turn(stoop + breath)}
    legs = []
    for side, x in (("left", 1), ("right", -1)):
        thigh = lift + x * swing * sin(tau * phase)
        knee = bend + 1.5 * swing * max(0, x * cos(tau * phase))
        legs.append(0.42 * (cos(radians(thigh)) + cos(radians(thigh - knee))))
        rotations |= {
            f"{side}_arm": turn(stoop + 35 + 15 * x, -20 * x),
            f"{side}_forearm": turn(60 - 15 * x),
            f"{side}_thigh": turn(thigh),
            f"{side}_shin": turn(-knee),
            f"{side}_foot": turn(knee - thigh),
        }
    return rotations, 0.10 + max(legs)


data = bytearray()
accessors: list[dict[str, Any]] = []


def accessor(kind: str, rows: Sequence[Row], **bounds: Row) -> int:
    accessors.append(
        dict(bufferView=0, byteOffset=len(data), componentType=5126, count=len(rows), type=kind, **bounds)
    )
    for row in rows:
        data.extend(struct.pack(f"<{len(row)}f", *(round(part, 5) + 0.0 for part in row)))
    return len(accessors) - 1


def animation(name: str, seconds: float, *style: float) -> dict[str, Any]:
    poses = [pose(key / KEYS, *style) for key in range(KEYS + 1)]
    times = accessor("SCALAR", [[seconds * key / KEYS] for key in range(KEYS + 1)], min=[0], max=[seconds])
    tracks = [("pelvis", "translation", accessor("VEC3", [(0, height, 0) for _, height in poses]))]
    for bone in poses[0][0]:
        tracks.append((bone, "rotation", accessor("VEC4", [rotations[bone] for rotations, _ in poses])))
    return {
        "name": name,
        "samplers": [{"input": times, "output": values} for _, _, values in tracks],
        "channels": [
            {"sampler": index, "target": {"node": list(BONES).index(bone), "path": path}}
            for index, (bone, path, _) in enumerate(tracks)
        ],
    }


def node(name: str) -> dict[str, Any]:
    children = [index for index, (parent, _) in enumerate(BONES.values()) if parent == name]
    return {"name": name, "translation": BONES[name][1]} | ({"children": children} if children else {})


animations = [animation(name, *style) for name, style in CLIPS.items()]
document = {
    "asset": {"version": "2.0", "generator": "soldier.py"},
    "scenes": [{"nodes": [0]}],
    "nodes": [node(name) for name in BONES],
    "skins": [{"joints": list(range(len(BONES)))}],
    "animations": animations,
    "accessors": accessors,
    "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
    "buffers": [
        {"byteLength": len(data), "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}
    ],
}
Path(__file__).with_suffix(".gltf").write_text(json.dumps(document, separators=(",", ":")) + "\n")
