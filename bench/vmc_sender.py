"""Turns a BVH clip into what a tracker written in Unity would send.

Unity's X is the avatar's right, Y up and Z forward. Its avatar rests in a T-pose with no rotation,
and each bone is sent relative to its parent. Nothing here knows of animac's axes.
"""

from __future__ import annotations

import re
import struct
from pathlib import Path

import numpy as np

from bvh import NO_TURN, Bvh, inverse, product, rotated, unit
from figure import Array

LIMBS = [side + part for side in ("Left", "Right") for part in ("UpperArm", "LowerArm", "UpperLeg", "LowerLeg")]


def message(address: str, *arguments: str | float) -> bytes:
    def text(word: str) -> bytes:
        return word.encode() + bytes(4 - len(word) % 4)

    types = "".join("s" if isinstance(each, str) else "f" for each in arguments)
    values = [text(each) if isinstance(each, str) else struct.pack(">f", each) for each in arguments]
    return text(address) + text("," + types) + b"".join(values)


def bundle(messages: list[bytes]) -> bytes:
    return b"#bundle\0" + struct.pack(">Q", 1) + b"".join(struct.pack(">I", len(each)) + each for each in messages)


def swing(start: Array, end: Array) -> Array:
    """The shortest rotation from one direction to another."""
    start, middle = unit(start), unit(unit(start) + unit(end) + [0, 0, 1e-9])
    return np.concatenate([np.cross(start, middle), (start * middle).sum(-1, keepdims=True)], -1)


class Performer:
    """Raises StopIteration if the clip has no human body."""

    def __init__(self, path: Path):
        self.bvh = bvh = Bvh(path)
        self.parents = {"Hips": "", "Chest": "Hips", "Head": "Chest"}
        self.joints = {"Head": self.find("head")}
        self.ways: dict[str, Array] = {}  # of each limb at rest
        for side, outward in (("Left", -1), ("Right", 1)):
            for parts, last, root, way in (
                (("UpperArm", "LowerArm", "Hand"), "hand|wrist", "Chest", [outward, 0, 0]),
                (("UpperLeg", "LowerLeg", "Foot"), "foot|ankle", "Hips", [0, -1, 0]),
            ):
                names, end = [side + part for part in parts], self.find(last, side.lower())
                start = self.above(self.above(end))
                if root == "Chest":
                    self.parents[side + "Shoulder"], self.joints[side + "Shoulder"] = root, self.above(start)
                self.parents.update(zip(names, [side + "Shoulder" if root == "Chest" else root, *names]))
                self.joints.update(zip(names, (start, self.above(end), end)))
                self.ways.update(dict.fromkeys(names[:2], np.array(way, float)))
        for name, pair in (("Hips", "UpperLeg"), ("Chest", "UpperArm")):
            left, right = (set(bvh.line(self.joints[side + pair])) for side in ("Left", "Right"))
            self.joints[name] = max(left & right)
        self.ends = {parent: name for name, parent in self.parents.items() if parent in LIMBS}

        # A BVH file is right-handed, so there forward is up × right.
        self.places, self.turns = bvh.pose(list(self.joints.values()))
        first = {name: self.places[joint][0] for name, joint in self.joints.items()}
        rise = first["Head"] - first["LeftFoot"]
        up = np.sign(rise) * (np.abs(rise) == np.abs(rise).max())
        across = first["RightUpperLeg"] - first["LeftUpperLeg"]
        across = unit(across - across @ up * up)
        self.to_unity = np.array([across, up, np.cross(up, across)]).T
        self.metres = 1.5 / np.linalg.norm(rise)

    def find(self, part: str, side: str = "") -> int:
        on_side = f"{side}|(^|[_.:]){side[:1]}([_.]|{part}|$)" if side else ""
        return next(i for i, name in enumerate(self.bvh.names) if re.search(part, name) and re.search(on_side, name))

    def above(self, joint: int) -> int:
        parent = self.bvh.parents[joint]
        return self.above(parent) if re.search("roll|twist|arm02|leg02", self.bvh.names[parent]) else parent

    def limbs(self, frames: Array) -> Array:
        """The direction of each of LIMBS in the clip itself: to the performer's first right, up and forward."""
        places, _ = self.bvh.pose(list(self.joints.values()), frames)
        ways = [places[self.joints[self.ends[name]]] - places[self.joints[name]] for name in LIMBS]
        return unit(np.stack(ways, 1) @ self.to_unity)

    def bones(self) -> dict[str, Array]:
        """The seven numbers that are sent for each bone, in every frame."""
        at = {name: self.metres * self.places[joint] @ self.to_unity for name, joint in self.joints.items()}
        at[""] = np.zeros((1, 3))
        world = {"": NO_TURN[None]}
        bones = {}
        for name, parent in self.parents.items():
            turn = self.turns[self.joints[name]]
            turn = np.hstack([-turn[:, :3] @ self.to_unity, turn[:, 3:]])  # an axis reverses in a mirror
            first = world["Hips" if name.endswith("Foot") else parent][0]
            way = at[self.ends[name]] - at[name] if name in LIMBS else None
            if way is not None:
                first = product(swing(rotated(first, self.ways[name]), way[0]), first)
            turn = product(turn, product(inverse(turn[0]), first))
            world[name] = turn if way is None else product(swing(rotated(turn, self.ways[name]), way), turn)
            offset = rotated(inverse(world[parent]), at[name] - at[parent])
            if parent:
                offset[:] = offset[0]
            bones[name] = np.hstack([offset, product(inverse(world[parent]), world[name])])
        return bones


def packets(bones: dict[str, Array]) -> list[bytes]:
    """A bundle for each frame."""
    root = message("/VMC/Ext/Root/Pos", "root", 0, 0, 0, *NO_TURN)
    heads = [message("/VMC/Ext/Bone/Pos", name, *np.zeros(7))[: -7 * 4] for name in bones]
    frames = np.stack(list(bones.values()), 1).astype(">f4")
    return [bundle([root, *(head + numbers.tobytes() for head, numbers in zip(heads, frame))]) for frame in frames]
