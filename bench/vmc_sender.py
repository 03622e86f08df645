"""Turns a BVH clip into what a tracker written in Unity would send.

Unity's X is the avatar's right, Y up and Z forward. Its avatar rests in a T-pose with no rotation,
and each bone is sent relative to its parent. Nothing here knows of animac's axes.
"""

from __future__ import annotations

import re
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from figure import Array, turn

LIMBS = [side + part for side in ("Left", "Right") for part in ("UpperArm", "LowerArm", "UpperLeg", "LowerLeg")]


def unit(vector: Array) -> Array:
    return np.asarray(vector / np.linalg.norm(vector))


def swing(start: Array, end: Array) -> Array:
    """The shortest rotation from one direction to another, as two reflections."""
    start, middle = unit(start), unit(unit(start) + unit(end) + [0, 0, 1e-9])
    return np.asarray((np.eye(3) - 2 * np.outer(middle, middle)) @ (np.eye(3) - 2 * np.outer(start, start)))


def quaternion(m: Array) -> Array:
    """As x, y, z, w."""
    outer = np.empty((4, 4))
    outer[:3, :3] = m + m.T + (1 - np.trace(m)) * np.eye(3)
    outer[3] = outer[:, 3] = [m[2, 1] - m[1, 2], m[0, 2] - m[2, 0], m[1, 0] - m[0, 1], 1 + np.trace(m)]
    return unit(outer[np.argmax(outer.diagonal())])


def message(address: str, *arguments: str | float) -> bytes:
    def text(word: str) -> bytes:
        return word.encode() + bytes(4 - len(word) % 4)

    types = "".join("s" if isinstance(each, str) else "f" for each in arguments)
    values = [text(each) if isinstance(each, str) else struct.pack(">f", each) for each in arguments]
    return text(address) + text("," + types) + b"".join(values)


def bundle(messages: list[bytes]) -> bytes:
    return b"#bundle\0" + struct.pack(">Q", 1) + b"".join(struct.pack(">I", len(each)) + each for each in messages)


class Bvh:
    def __init__(self, path: Path):
        head, motion = path.read_text(encoding="utf-8").split("MOTION")
        self.names: list[str] = []
        self.parents: list[int] = []
        self.offsets: list[Array] = []
        self.channels: list[list[str]] = []
        stack = [-1]
        for words in filter(None, map(str.split, head.lower().splitlines())):
            if words[0] in ("root", "joint", "end"):
                self.names.append(words[1])
                self.parents.append(stack[-1])
                self.channels.append([])
                stack.append(len(self.names) - 1)
            elif words[0] == "offset":
                self.offsets.append(np.array(words[1:], float))
            elif words[0] == "channels":
                self.channels[-1] = words[2:]
            elif words[0] == "}":
                stack.pop()
        words = motion.split()
        self.frame_s = float(words[4])
        self.rows = np.array(words[5:], float).reshape(-1, sum(map(len, self.channels)))

    def find(self, part: str, side: str = "") -> int:
        """The first joint with such a name. Raises StopIteration."""
        on_side = f"{side}|(^|[_.:]){side[:1]}([_.]|{part}|$)" if side else ""
        return next(i for i, name in enumerate(self.names) if re.search(part, name) and re.search(on_side, name))

    def above(self, joint: int) -> int:
        parent = self.parents[joint]
        return self.above(parent) if re.search("roll|twist|arm02|leg02", self.names[parent]) else parent

    def line(self, joint: int) -> list[int]:
        return [*self.line(self.parents[joint]), joint] if joint >= 0 else []

    def pose(self, frame: int, joints: list[int]) -> tuple[dict[int, Array], dict[int, Array]]:
        """The places and rotations of these joints, which come after their parents."""
        places, turns = {-1: np.zeros(3)}, {-1: np.eye(3)}
        firsts = np.cumsum([0, *map(len, self.channels)])
        for joint in joints:
            offset, local, parent = self.offsets[joint].copy(), np.eye(3), self.parents[joint]
            for channel, number in zip(self.channels[joint], self.rows[frame, firsts[joint] :]):
                if "position" in channel:
                    offset[ord(channel[0]) - ord("x")] = number
                else:
                    local = local @ turn(ord(channel[0]) - ord("x"), number)
            places[joint], turns[joint] = places[parent] + turns[parent] @ offset, turns[parent] @ local
        return places, turns


@dataclass
class Frame:
    packet: bytes
    limbs: Array  # the direction of each of LIMBS: to the performer's first right, up and forward


def frames_of(path: Path, rate_hz: float, most_s: float) -> list[Frame]:
    """Raises StopIteration if the clip has no human body."""
    bvh = Bvh(path)
    limbs: list[tuple[str, int, str, Array]] = []
    for side, outward in (("Left", -1), ("Right", 1)):
        for parts, last, root, way in (
            (("UpperArm", "LowerArm", "Hand"), "hand|wrist", "Chest", [outward, 0, 0]),
            (("UpperLeg", "LowerLeg", "Foot"), "foot|ankle", "Hips", [0, -1, 0]),
        ):
            end = bvh.find(last, side.lower())
            parents = [root, side + parts[0], side + parts[1]]
            for part, joint, parent in zip(parts, (bvh.above(bvh.above(end)), bvh.above(end), end), parents):
                limbs.append((side + part, joint, parent, np.array(way, float)))
    source = {name: joint for name, joint, _, _ in limbs} | {"Head": bvh.find("head")}
    for name, pair in (("Hips", "UpperLeg"), ("Chest", "UpperArm")):
        source[name] = max(set(bvh.line(source["Left" + pair])) & set(bvh.line(source["Right" + pair])))
    parent_of = {"Hips": "", "Chest": "Hips", "Head": "Chest"} | {name: parent for name, _, parent, _ in limbs}
    ways = {name: way for name, _, _, way in limbs if name in LIMBS}
    ends = {parent: name for name, parent in parent_of.items() if parent in LIMBS}
    needed = sorted({joint for end in source.values() for joint in bvh.line(end)})

    # A BVH file is right-handed, so there forward is up × right.
    places, _ = bvh.pose(0, needed)
    rise = places[source["Head"]] - places[source["LeftFoot"]]
    up = np.sign(rise) * (np.abs(rise) == np.abs(rise).max())
    right = places[source["RightUpperLeg"]] - places[source["LeftUpperLeg"]]
    right = unit(right - right @ up * up)
    to_unity = np.array([right, up, np.cross(up, right)])
    metres = 1.5 / np.linalg.norm(rise)

    frames: list[Frame] = []
    rest: dict[str, Array] = {}
    offsets: dict[str, Array] = {}
    for time_s in np.arange(0, min(most_s, len(bvh.rows) * bvh.frame_s), 1 / rate_hz):
        places, turns = bvh.pose(int(time_s / bvh.frame_s), needed)
        at = {name: metres * to_unity @ places[joint] for name, joint in source.items()} | {"": np.zeros(3)}
        world = {"": np.eye(3)}
        messages = [message("/VMC/Ext/Root/Pos", "root", 0, 0, 0, 0, 0, 0, 1)]
        for name, parent in parent_of.items():
            own = to_unity @ turns[source[name]] @ to_unity.T
            upright = world["Hips"] if name.endswith("Foot") else world[parent]
            world[name] = own @ rest[name] if frames else upright
            if name in LIMBS:
                world[name] = swing(world[name] @ ways[name], at[ends[name]] - at[name]) @ world[name]
            if not frames:
                rest[name] = own.T @ world[name]
            if not frames or not parent:
                offsets[name] = world[parent].T @ (at[name] - at[parent])
            local = quaternion(world[parent].T @ world[name])
            messages.append(message("/VMC/Ext/Bone/Pos", name, *offsets[name], *local))
        frames.append(Frame(bundle(messages), np.array([unit(at[ends[name]] - at[name]) for name in LIMBS])))
    return frames
