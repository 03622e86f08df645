"""Models, rigs and animates Pip, the shipped character. Run it after changing it; it needs numpy.

Units are metres. Pip stands on the origin and faces +Z, with the left hand toward +X.
"""

from __future__ import annotations

import json
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Point = tuple[float, float, float]
Surface = tuple[Array, Array]  # points and triangles
Pose = dict[str, Point]  # degrees about X, Y and Z: first Z, then X, then Y

SIDES = (("Left", 1), ("Right", -1))
JOINTS: dict[str, tuple[str, Point]] = {
    "Hips": ("", (0, 0.56, 0)),
    "Spine": ("Hips", (0, 0.66, 0)),
    "Chest": ("Spine", (0, 0.80, 0)),
    "Neck": ("Chest", (0, 0.96, 0)),
    "Head": ("Neck", (0, 1.02, 0)),
    "Head_end": ("Head", (0, 1.50, 0)),
}
for side, x in SIDES:
    JOINTS |= {
        f"{side}Arm": ("Chest", (0.16 * x, 0.89, 0)),
        f"{side}ForeArm": (f"{side}Arm", (0.35 * x, 0.82, -0.01)),
        f"{side}Hand": (f"{side}ForeArm", (0.52 * x, 0.76, 0)),
        f"{side}UpLeg": ("Hips", (0.105 * x, 0.52, 0)),
        f"{side}Leg": (f"{side}UpLeg", (0.125 * x, 0.30, 0.01)),
        f"{side}Foot": (f"{side}Leg", (0.14 * x, 0.09, 0)),
        f"{side}Toes": (f"{side}Foot", (0.15 * x, 0.055, 0.13)),
    }
NAMES = list(JOINTS)
PLACE = {name: np.array(place, float) for name, (_, place) in JOINTS.items()}

# The body is these rounded cones, melted together: the joint, two ends and two radii of each.
CONES: list[tuple[str, Array, Array, float, float]] = [
    ("Hips", np.array((0, 0.60, 0.005)), np.array((0, 0.62, 0.01)), 0.165, 0.17),
    ("Spine", np.array((0, 0.70, 0.015)), np.array((0, 0.74, 0.01)), 0.165, 0.155),
    ("Chest", np.array((0, 0.82, 0)), np.array((0, 0.87, 0)), 0.14, 0.125),
    ("Neck", np.array((0, 0.97, 0)), np.array((0, 1.06, 0)), 0.06, 0.06),
]
for side, x in SIDES:
    for joint, end, radii in (
        ("Arm", "ForeArm", (0.058, 0.05)),
        ("ForeArm", "Hand", (0.05, 0.044)),
        ("UpLeg", "Leg", (0.082, 0.064)),
        ("Leg", "Foot", (0.064, 0.054)),
    ):
        CONES.append((side + joint, PLACE[side + joint], PLACE[side + end], *radii))
    hand = PLACE[f"{side}Hand"]
    CONES += [
        (f"{side}Hand", hand + (0.05 * x, -0.018, 0), hand + (0.08 * x, -0.03, 0), 0.06, 0.064),
        (f"{side}Foot", np.array((0.14 * x, 0.06, 0)), PLACE[f"{side}Toes"] + (0, 0.013, 0), 0.06, 0.068),
    ]

HEAD_MIDDLE = np.array((0, 1.25, 0.01))
HEAD_RADII = np.array((0.31, 0.255, 0.26))


def cone_distances(points: Array) -> Array:
    distances = []
    for _, start, end, first, last in CONES:
        along = np.clip((points - start) @ (end - start) / np.sum((end - start) ** 2), 0, 1)
        nearest = start + along[..., None] * (end - start)
        distances.append(np.linalg.norm(points - nearest, axis=-1) - first - along * (last - first))
    return np.stack(distances, axis=-1)


def body_distance(points: Array) -> Array:
    melt = 0.011
    return np.asarray(-melt * np.logaddexp.reduce(-cone_distances(points) / melt, axis=-1))


def triangles_of(quads: Array) -> Array:
    return np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])


def body() -> Surface:
    """A vertex in each cell of a grid that the surface crosses, relaxed and moved onto it."""
    cell = 0.036
    low = np.array((-20.5 * cell, -0.07, -0.27))
    inside = body_distance(low + cell * np.moveaxis(np.indices((42, 37, 16)), 0, -1)) < 0
    faces = []
    for axis in range(3):
        u, v = np.eye(3, dtype=int)[[(axis + 1) % 3, (axis + 2) % 3]]
        for at in np.argwhere(np.diff(inside, axis=axis)):
            corners = [at - u - v, at - v, at, at - u]
            faces.append(corners if inside[tuple(at)] else corners[::-1])
    cells, numbers = np.unique(np.reshape(faces, (-1, 3)), axis=0, return_inverse=True)
    points, quads = low + cell * (cells + 0.5), numbers.reshape(-1, 4)
    for _ in range(12):
        sums = np.zeros_like(points)
        np.add.at(sums, quads, points[quads].mean(axis=1)[:, None])
        points = sums / np.bincount(quads.ravel())[:, None]
        for _ in range(2):
            here = body_distance(points)
            slope = np.stack([body_distance(points + step) - here for step in 1e-4 * np.eye(3)], axis=-1)
            points -= here[:, None] * slope / np.linalg.norm(slope, axis=1, keepdims=True)
    return points, triangles_of(quads)


def rings(points: Array) -> Surface:
    """Joins rings of points, given as [ring, point, axis]. A ring may have shrunk to a point."""
    grid = np.arange(points.size // 3).reshape(points.shape[:2])
    onward = np.roll(grid, -1, axis=1)
    quads = np.stack([grid[:-1], grid[1:], onward[1:], onward[:-1]], axis=-1).reshape(-1, 4)
    flat, triangles = points.reshape(-1, 3), triangles_of(quads)
    a, b, c = flat[triangles].transpose(1, 0, 2)
    return flat, triangles[np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-9]


def ball(middle: Array, radii: Array, count: int) -> Surface:
    down, around = np.meshgrid(
        np.linspace(0, np.pi, count // 2 + 1), np.arange(count) * 2 * np.pi / count, indexing="ij"
    )
    unit = np.stack([np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)], axis=-1)
    return rings(middle + radii * unit)


def patch(x: Array, y: Array) -> Array:
    """Rings that fill an outline, just clear of the face. An open edge is always drawn."""
    shares = np.array([0, 0.5, 1])[:, None]
    x, y = (shares * each + (1 - shares) * (each[0] + each[len(each) // 2]) / 2 for each in (x, y))
    z = HEAD_RADII[2] * np.sqrt(1 - (x / HEAD_RADII[0]) ** 2 - (y / HEAD_RADII[1]) ** 2)
    return np.asarray(HEAD_MIDDLE + np.stack([x, y, z + 0.008], axis=-1))


def features(blink: float, oh: float) -> list[Array]:
    around = np.arange(20) * 2 * np.pi / 20
    across, up = -np.sin(around), np.cos(around)
    eye_y = 0.025 + (1 - 0.92 * blink) * (0.058 + 0.012 * oh) * up - 0.02 * blink * across**2
    smile = -0.085 + 0.016 * across**2 + np.where(up < 0, 0.068, -0.004) * up
    mouth = patch((0.095 - 0.055 * oh) * across, smile + oh * (-0.12 + 0.05 * up - smile))
    return [patch(0.115 * x + 0.038 * across, eye_y) for _, x in SIDES] + [mouth]


def head() -> tuple[Surface, dict[str, Array]]:
    """With the shifts of its points for each morph target."""
    parts = [ball(HEAD_MIDDLE, HEAD_RADII, 36)]
    parts += [ball(np.array((0.235 * x, 1.475, 0)), np.array((0.095, 0.095, 0.05)), 18) for _, x in SIDES]
    parts += [rings(each) for each in features(0, 0)]
    firsts = np.cumsum([0] + [len(points) for points, _ in parts])
    points = np.concatenate([points for points, _ in parts])
    morphs = {}
    for name, shape in (("blink", features(1, 0)), ("oh", features(0, 1))):
        morphs[name] = np.zeros_like(points)
        morphs[name][firsts[3] :] = np.concatenate(shape).reshape(-1, 3) - points[firsts[3] :]
    return (points, np.concatenate([faces + first for (_, faces), first in zip(parts, firsts)])), morphs


def skin_weights(points: Array) -> tuple[Array, Array]:
    nearness = np.exp(-cone_distances(points) / 0.016)
    nearest = np.argsort(-nearness, axis=1)[:, :4]
    weights = np.take_along_axis(nearness, nearest, axis=1)
    joints = np.array([NAMES.index(cone[0]) for cone in CONES])[nearest]
    return joints, weights / weights.sum(axis=1, keepdims=True)


def limbs(side: str, x: int, arm: Point, elbow: Point, leg: Point, knee: float, foot: float = 0) -> Pose:
    """Angles are given as for the left side. The foot stays level but for `foot`."""
    angles = {"Arm": arm, "ForeArm": elbow, "UpLeg": leg, "Leg": (knee, 0, 0)}
    angles["Foot"] = (foot - leg[0] - knee, 0, -leg[2])
    return {side + name: (a, x * b, x * c) for name, (a, b, c) in angles.items()}


def dance(turn: float) -> Pose:
    sway, dip = np.sin(2 * turn), 0.5 + 0.5 * np.cos(4 * turn)
    pose: Pose = {
        "Hips": (0, 16 * np.sin(turn), 5 * sway),
        "Spine": (3 * dip, 0, -7 * sway),
        "Chest": (0, -8 * np.sin(turn), -7 * np.sin(2 * turn - 0.4)),
        "Head": (5 * np.cos(4 * turn - 0.9), 0, 13 * np.sin(2 * turn - 0.9)),
    }
    for side, x in SIDES:
        lift = max(x * sway, 0) ** 2
        arm = (0, -12, 2 + 36 * x * np.sin(2 * turn - 0.3))
        elbow = (0, -15, 14 + 34 * x * np.sin(2 * turn - 1))
        bend = 18 * dip + 34 * lift
        pose |= limbs(side, x, arm, elbow, (-bend, 0, 5 + 12 * lift - 5 * x * sway), 2 * bend, 15 * lift)
    return pose


def walk(turn: float) -> Pose:
    pose: Pose = {
        "Hips": (3, -7 * np.sin(turn), 0),
        "Chest": (0, 14 * np.sin(turn), 3 * np.cos(turn)),
        "Head": (3 * np.cos(2 * turn - 1) - 3, -7 * np.sin(turn), 0),
    }
    for side, x in SIDES:
        stride, swing = x * np.sin(turn), max(x * np.cos(turn + 0.4), 0) ** 2
        elbow = (0, -28 + 16 * x * np.sin(turn - 0.6), 0)
        leg = (-8 - 27 * stride - 14 * swing, 0, 0)
        pose |= limbs(side, x, (34 * stride, 0, -42), elbow, leg, 10 + 55 * swing, 14 * swing - 12 * stride)
    return pose


def wave(turn: float) -> Pose:
    breath = np.sin(turn)
    pose: Pose = {"Spine": (0, 0, -4 - breath), "Chest": (0, 6, -5), "Head": (0, -6, -6 - 4 * breath)}
    pose |= limbs("Left", 1, (0, 0, -36 + 2 * breath), (0, -20, -8), (-4, 0, 2), 8 + 3 * breath)
    arm, elbow = (0, -15, 26 + 5 * np.sin(3 * turn)), (0, 0, 42 + 24 * np.sin(3 * turn - 0.7))
    return pose | limbs("Right", -1, arm, elbow, (-4, 0, 2), 8 + 3 * breath)


def product(a: Array, b: Array) -> Array:
    """Of quaternions, as x, y, z and w."""
    return np.append(a[3] * b[:3] + b[3] * a[:3] + np.cross(a[:3], b[:3]), a[3] * b[3] - a[:3] @ b[:3])


def quaternion(degrees: Point) -> Array:
    halves = np.radians(degrees) / 2
    x, y, z = np.column_stack([np.diag(np.sin(halves)), np.cos(halves)])
    return product(y, product(x, z))


def hips_place(pose: Pose) -> Array:
    """Where the hips must be for the lower ankle to keep its height."""
    heights = []
    for side, _ in SIDES:
        place, joint = np.zeros(3), f"{side}Foot"
        while parent := JOINTS[joint][0]:
            turn, place = quaternion(pose.get(parent, (0, 0, 0))), place + PLACE[joint] - PLACE[parent]
            place = place + 2 * np.cross(turn[:3], np.cross(turn[:3], place) + turn[3] * place)
            joint = parent
        heights.append(place[1])
    return np.array((0, PLACE["LeftFoot"][1] - min(heights), 0))


class Glb:
    def __init__(self) -> None:
        self.data = b""
        self.views: list[dict[str, Any]] = []
        self.accessors: list[dict[str, Any]] = []

    def add(self, values: Any, kind: str = "<f4") -> int:
        array = np.asarray(values).astype(kind).reshape(len(values), -1)
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": array.nbytes})
        self.data += array.tobytes() + bytes(-array.nbytes % 4)
        accessor = {
            "bufferView": len(self.accessors),
            "componentType": {"u1": 5121, "<u2": 5123, "<f4": 5126}[kind],
            "count": len(array),
            "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[array.shape[1]],
        }
        if array.shape[1] <= 3:
            accessor |= {"min": array.min(axis=0).tolist(), "max": array.max(axis=0).tolist()}
        self.accessors.append(accessor)
        return len(self.accessors) - 1

    def primitive(self, surface: Surface, joints: Array, weights: Array) -> dict[str, Any]:
        attributes = {"POSITION": self.add(surface[0]), "JOINTS_0": self.add(joints, "u1")}
        attributes["WEIGHTS_0"] = self.add(weights)
        return {"attributes": attributes, "indices": self.add(surface[1].ravel(), "<u2")}

    def animation(self, posed: Callable[[float], Pose], seconds: float, oh: float) -> dict[str, Any]:
        times = np.linspace(0, seconds, round(24 * seconds) + 1)
        turns = 2 * np.pi * times / seconds
        poses = [posed(turn) for turn in turns]
        tracks: list[tuple[int, str, Any]] = [(0, "translation", [hips_place(pose) for pose in poses])]
        tracks += [(NAMES.index(j), "rotation", [quaternion(pose[j]) for pose in poses]) for j in poses[0]]
        if seconds > 2:
            blink = np.clip(1.5 - np.abs(times - 0.8 * seconds) / 0.08, 0, 1)
            mouth = oh * np.clip(-2 * np.cos(turns) - 0.6, 0, 1)
            tracks.append((len(NAMES) + 1, "weights", np.column_stack([blink, mouth]).ravel()))
        clock = self.add(times)
        return {
            "name": posed.__name__,
            "samplers": [{"input": clock, "output": self.add(values)} for _, _, values in tracks],
            "channels": [
                {"sampler": i, "target": {"node": node, "path": path}} for i, (node, path, _) in enumerate(tracks)
            ],
        }

    def save(self, name: str, document: dict[str, Any]) -> None:
        document |= {"accessors": self.accessors, "bufferViews": self.views}
        text = json.dumps(document | {"buffers": [{"byteLength": len(self.data)}]}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        Path(__file__).with_name(name).write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def main() -> None:
    glb = Glb()
    nodes: list[dict[str, Any]] = []
    for name, (parent, _) in JOINTS.items():
        nodes.append({"name": name, "translation": (PLACE[name] - PLACE.get(parent, 0)).round(4).tolist()})
        if parent:
            nodes[NAMES.index(parent)].setdefault("children", []).append(len(nodes) - 1)
    nodes += [{"name": "Body", "mesh": 0, "skin": 0}, {"name": "Face", "mesh": 1, "skin": 0}]
    unbind = np.tile(np.eye(4), (len(NAMES), 1, 1))
    unbind[:, 3, :3] = [-PLACE[name] for name in NAMES]

    trunk, (face, morphs) = body(), head()
    on_head = np.tile((1, 0, 0, 0), (len(face[0]), 1))
    targets = {"targets": [{"POSITION": glb.add(shifts)} for shifts in morphs.values()]}
    meshes = [
        {"primitives": [glb.primitive(trunk, *skin_weights(trunk[0]))]},
        {
            "primitives": [glb.primitive(face, NAMES.index("Head") * on_head, on_head) | targets],
            "extras": {"targetNames": list(morphs)},
        },
    ]
    glb.save(
        "pip.glb",
        {
            "asset": {"version": "2.0", "generator": "make_pip.py"},
            "scene": 0,
            "scenes": [{"nodes": [0, len(NAMES), len(NAMES) + 1]}],
            "nodes": nodes,
            "meshes": meshes,
            "skins": [{"joints": list(range(len(NAMES))), "inverseBindMatrices": glb.add(unbind)}],
            "animations": [glb.animation(dance, 4, 1), glb.animation(walk, 1, 0), glb.animation(wave, 2.5, 0)],
        },
    )


if __name__ == "__main__":
    main()
