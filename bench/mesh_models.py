"""Models for the mesh benchmark, and the files that hold them."""

from __future__ import annotations

import json
import struct
from collections.abc import Callable

import numpy as np

import figure
from figure import Array, Table


def mesh_of(grids: list[Array]) -> tuple[Array, Array]:
    """Points and triangles. Each grid is rows of points, and each row is a loop."""
    faces, first = [], 0
    for grid in grids:
        ids = first + np.arange(grid[..., 0].size).reshape(grid.shape[:2])
        first += ids.size
        beside = np.roll(ids, -1, axis=1)
        faces.append(np.stack([ids[:-1], beside[:-1], beside[1:], ids[:-1], beside[1:], ids[1:]], axis=-1).reshape(-1, 3))
    return np.vstack([grid.reshape(-1, 3) for grid in grids]), np.vstack(faces)


def obj_of(points: Array, faces: Array) -> bytes:
    vertices = "v %.6f %.6f %.6f\n" * len(points) % tuple(points.ravel().tolist())
    return (vertices + "f %d %d %d\n" * len(faces) % tuple((faces + 1).ravel().tolist())).encode()


def stl_of(points: Array, faces: Array) -> bytes:
    rows = np.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    rows["corners"] = points[faces.astype(int)]
    return struct.pack("<80xI", len(faces)) + rows.tobytes()


def ply_of(points: Array, faces: Array) -> bytes:
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz")
    header += f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    rows = np.zeros(len(faces), [("count", "u1"), ("corners", "<i4", 3)])
    rows["count"], rows["corners"] = 3, faces
    return header.encode() + points.astype("<f4").tobytes() + rows.tobytes()


def glb_of(points: Array, faces: Array, nodes: int = 1) -> bytes:
    """All nodes but the first are empty."""
    places, corners = points.astype("<f4").tobytes(), faces.astype("<u4").tobytes()
    bounds = dict(min=points.min(axis=0).tolist(), max=points.max(axis=0).tolist())
    table = dict(
        asset=dict(version="2.0"),
        scene=0,
        scenes=[dict(nodes=list(range(nodes)))],
        nodes=[dict(mesh=0)] + [{}] * (nodes - 1),
        meshes=[dict(primitives=[dict(attributes=dict(POSITION=0), indices=1)])],
        accessors=[
            dict(bufferView=0, componentType=5126, count=len(points), type="VEC3", **bounds),
            dict(bufferView=1, componentType=5125, count=faces.size, type="SCALAR"),
        ],
        bufferViews=[
            dict(buffer=0, byteLength=len(places)),
            dict(buffer=0, byteOffset=len(places), byteLength=len(corners)),
        ],
        buffers=[dict(byteLength=len(places) + len(corners))],
    )
    text = json.dumps(table).encode()
    chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", places + corners)]
    body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks)
    return b"glTF" + struct.pack("<2I", 2, 12 + len(body)) + body


WRITERS: dict[str, Callable[[Array, Array], bytes]] = {"obj": obj_of, "stl": stl_of, "ply": ply_of, "glb": glb_of}


def knot(rings: int, sides: int) -> tuple[Array, Array]:
    """A trefoil with a rippled skin: smooth, and always passing before itself."""
    t = np.linspace(0, 2 * np.pi, rings + 1)[:, None]
    path = np.hstack([np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t)])
    ahead = np.hstack([np.cos(t) + 4 * np.cos(2 * t), 4 * np.sin(2 * t) - np.sin(t), -3 * np.cos(3 * t)])
    u = np.cross(ahead, [0, 0, 1])
    v = np.cross(ahead, u)
    u, v = (axis[:, None] / np.linalg.norm(axis, axis=1)[:, None, None] for axis in (u, v))
    angle = (2 * np.pi * np.arange(sides) / sides)[:, None]
    radius = 0.55 + 0.06 * np.sin(9 * t[..., None])
    return mesh_of([path[:, None] + radius * (np.cos(angle) * u + np.sin(angle) * v)])


def limb(start: Array, end: Array, radius: float, rings: int, sides: int, bluntness: float = 0.45) -> Array:
    t = np.linspace(0, np.pi, rings + 1)[:, None, None]
    u = np.cross(end - start, [0.1, 0.2, 1])
    v = np.cross(end - start, u)
    angle = (2 * np.pi * np.arange(sides) / sides)[:, None]
    ring = np.cos(angle) * u / np.linalg.norm(u) + np.sin(angle) * v / np.linalg.norm(v)
    return np.asarray(start + (end - start) * (1 - np.cos(t)) / 2 + radius * np.abs(np.sin(t)) ** bluntness * ring)


def crystal() -> tuple[Array, Array]:
    """Faceted spikes that pass through each other."""
    tips = np.random.default_rng(3).normal(size=(5, 3))
    tips /= np.linalg.norm(tips, axis=1, keepdims=True)
    return mesh_of([limb(-tip, tip, 0.22, 3, 5, 1) for tip in tips])


def character(art: str) -> tuple[bytes, Table]:
    """10,000 triangles in six parts, and a rig that swings their ten bones and turns them."""
    bones: list[Table] = [
        dict(name="body", length=0.55),
        dict(name="head", length=0.25),
    ]
    for side, sign in (("left", 1), ("right", -1)):
        bones += [
            {"name": f"{side}_arm", "from": "body", "x": 0.08 * sign, "y": -0.1, "phi": 115 * sign, "length": 0.3},
            dict(name=f"{side}_hand", phi=115 * sign, length=0.28),
            {"name": f"{side}_leg", "from": "navel", "x": 0.08 * sign, "y": 0.08, "phi": 170 * sign, "length": 0.42},
            dict(name=f"{side}_foot", phi=170 * sign, length=0.42),
        ]
    posed = figure.pose({"bone": bones})
    lift = np.array([0, 0.07, 0])
    parts = [
        limb(posed[0].start - lift, posed[0].end, 0.19, 36, 40),
        limb(posed[1].start - lift, posed[1].end, 0.15, 22, 30, 1),
        *(limb(posed[i].start, posed[i + 1].end, 0.06 if i % 4 else 0.085, 29, 25) for i in (2, 4, 6, 8)),
    ]
    points = np.vstack([part.reshape(-1, 3) for part in parts])
    low, high = points[:, 1].min(), points[:, 1].max()
    skin = {"name": "skin", "from": "navel", "y": low, "length": high - low, "art": art, "weights": "auto"}
    return obj_of(*mesh_of(parts)), {
        "bone": [bone | {"brightness": 0} for bone in bones] + [skin],
        "oscillator": [
            dict(name="swing", target="bone.*_*.phi", rate=0.1, depth=25, spread=70),
            dict(name="turn", target="camera.yaw", shape="saw", rate=0.04, depth=180),
        ],
    }
