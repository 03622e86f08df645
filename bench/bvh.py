"""Reads a BVH clip, and poses it at many times at once. Rotations are quaternions, as x, y, z, w."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from figure import Array

NO_TURN = np.array([0.0, 0.0, 0.0, 1.0])


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def inverse(turn: Array) -> Array:
    return np.asarray(turn * [-1, -1, -1, 1])


def product(a: Array, b: Array) -> Array:
    u, s, v, t = a[..., :3], a[..., 3:], b[..., :3], b[..., 3:]
    return np.concatenate([s * v + t * u + np.cross(u, v), s * t - (u * v).sum(-1, keepdims=True)], -1)


def rotated(turn: Array, vectors: Array) -> Array:
    twice = 2 * np.cross(turn[..., :3], vectors)
    return np.asarray(vectors + turn[..., 3:] * twice + np.cross(turn[..., :3], twice))


def angle_of(turn: Array) -> Array:
    """In radians, the short way round."""
    return np.asarray(2 * np.arctan2(np.linalg.norm(turn[..., :3], axis=-1), np.abs(turn[..., 3])))


def slerp(a: Array, b: Array, share: Array) -> Array:
    step = product(inverse(a), b)
    half = (share * angle_of(step) / 2)[:, None]
    axis = unit(step[:, :3] + 1e-30) * np.copysign(1, step[:, 3:])
    return product(a, np.hstack([axis * np.sin(half), np.cos(half)]))


class Bvh:
    """Names are in lower case."""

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
        self.rows = np.array(words[5:], float).reshape(-1, sum(map(len, self.channels)))[: int(words[1])]

    def line(self, joint: int) -> list[int]:
        """From the root to this joint."""
        return [*self.line(self.parents[joint]), joint] if joint >= 0 else []

    def local(self, joint: int) -> tuple[Array, Array]:
        """Its offset and rotation in every frame."""
        offset, turn = np.tile(self.offsets[joint], (len(self.rows), 1)), np.tile(NO_TURN, (len(self.rows), 1))
        for channel, column in zip(self.channels[joint], self.rows.T[sum(map(len, self.channels[:joint])) :]):
            axis = "xyz".index(channel[0])
            if "position" in channel:
                offset[:, axis] = column
            else:
                half = np.radians(column)[:, None] / 2
                turn = product(turn, np.sin(half) * np.eye(4)[axis] + np.cos(half) * NO_TURN)
        return offset, turn

    def pose(self, joints: list[int], frames: Array | None = None) -> tuple[dict[int, Array], dict[int, Array]]:
        """The places and rotations of these joints, in every frame or at these, which need not be whole."""
        places, turns = {-1: np.zeros((1, 3))}, {-1: NO_TURN[None]}
        for joint in sorted({each for end in joints for each in self.line(end)}):
            offset, turn = self.local(joint)
            if frames is not None:
                before = np.minimum(frames.astype(int), len(self.rows) - 2)
                share = frames - before
                offset = offset[before] + share[:, None] * (offset[before + 1] - offset[before])
                turn = slerp(turn[before], turn[before + 1], share)
            parent = self.parents[joint]
            places[joint] = places[parent] + rotated(turns[parent], offset)
            turns[joint] = product(turns[parent], turn)
        return places, turns
