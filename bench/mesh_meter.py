"""Measures how well a trace shows a solid mesh, against a depth buffer of its own.

docs/performance.md defines the figures.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np
from scipy import ndimage  # type: ignore[import]
from scipy.spatial import cKDTree  # type: ignore[import]

import meter
from figure import Array

PIXELS = 800
PIXEL = 2 / PIXELS
NEAR = 0.02
BEHIND = 0.04
STEP = 0.08  # a leap in depth that the eye takes for an edge
FAR = -9.0
LATE = 0.1  # of a frame


def read_obj(path: Path) -> Array:
    """The corners of its triangles."""
    points: list[list[float]] = []
    faces = []
    for line in path.read_text(errors="replace").replace("\\\n", " ").splitlines():
        kind, *words = line.split() or [""]
        if kind == "v":
            points.append([float(word) for word in words[:3]])
        elif kind == "f":
            ids = [int(word.split("/")[0]) for word in words]
            ids = [i - 1 if i > 0 else len(points) + i for i in ids]
            faces += [[ids[0], a, b] for a, b in zip(ids[1:], ids[2:])]
    return np.asarray(np.array(points)[np.array(faces)])


def depth_buffer(triangles: Array) -> Array:
    """The nearest depth at each pixel, as [row from the bottom, column], of triangles in x, y, depth."""
    depth = np.full((PIXELS, PIXELS), FAR)
    flat = (triangles[..., :2] + 1) / PIXEL - 0.5
    lows = np.maximum(np.ceil(flat.min(axis=1)), 0).astype(int).tolist()
    highs = np.minimum(np.floor(flat.max(axis=1)) + 1, PIXELS).astype(int).tolist()
    for (a, b, c), (za, zb, zc), low, high in zip(flat.tolist(), triangles[..., 2].tolist(), lows, highs):
        ux, uy, vx, vy = b[0] - a[0], b[1] - a[1], c[0] - a[0], c[1] - a[1]
        area = ux * vy - uy * vx
        if abs(area) < 1e-9 or high[0] <= low[0] or high[1] <= low[1]:
            continue
        x, y = np.arange(low[0], high[0]) - a[0], np.arange(low[1], high[1])[:, None] - a[1]
        s, t = (x * vy - y * vx) / area, (y * ux - x * uy) / area
        inside = (s >= -1e-9) & (t >= -1e-9) & (s + t <= 1 + 1e-9)
        patch = depth[low[1] : high[1], low[0] : high[0]]
        np.maximum(patch, za + s * (zb - za) + t * (zc - za), out=patch, where=inside)
    return depth


class Frame:
    """One frame after the converter, from x,y,z,depth or x,y,depth."""

    def __init__(self, trace: Array):
        self.spots, self.depth = trace[:, :2], trace[:, -1]
        self.light = np.clip(trace[:, 2], 0, 1) if trace.shape[1] == 4 else np.ones(len(trace))
        # A jump is too faint to count as a line.
        stride = np.linalg.norm(np.gradient(self.spots, axis=0), axis=1)
        lit = self.light > meter.LIT
        shows = lit & (stride < 4 * np.median(stride[lit]))
        self.lines, self.times = self.spots[shows], np.flatnonzero(shows) / len(trace)
        self.tree = cKDTree(self.lines)


def frames_of(samples: Array, rate: int) -> list[Frame]:
    trace = meter.through_converter(samples)
    size = rate * meter.OVERSAMPLING // meter.REFRESH
    return [Frame(trace[first : first + size]) for first in range(2 * size, len(trace) - size - 256, size)]


class Truth:
    def __init__(self, triangles: Array):
        depth = depth_buffer(triangles)
        self.is_outside = ndimage.distance_transform_edt(depth == FAR) * PIXEL > NEAR
        self.farthest_nearby = ndimage.minimum_filter(depth, round(NEAR / PIXEL) + 1)
        self.edges = (np.argwhere(depth - ndimage.minimum_filter(depth, 3) > STEP)[:, ::-1] + 0.5) * PIXEL - 1

    def judge(self, frame: Frame) -> dict[str, float]:
        column, row = np.clip(((frame.spots + 1) / PIXEL).astype(int), 0, PIXELS - 1).T
        share = 100 * frame.light / frame.light.sum()
        return {
            "outline": 100 * float(np.mean(frame.tree.query(self.edges)[0] <= NEAR)),
            "hidden": share[frame.depth < self.farthest_nearby[row, column] - BEHIND].sum(),
            "stray": share[self.is_outside[row, column]].sum(),
        }


def steadiness(frames: list[Frame]) -> dict[str, float]:
    """Of a model that moves less than NEAR / 2 in a frame."""
    popped, reordered = [], []
    for old, new in zip(frames, frames[1:]):
        gaps, found = old.tree.query(new.lines[::8], 12, distance_upper_bound=NEAR)
        is_near = np.isfinite(gaps)
        vanished = new.tree.query(old.lines[::8])[0] > NEAR
        popped.append(100 * (np.mean(~is_near[:, 0]) + np.mean(vanished)))
        shift = np.abs((old.times[found % len(old.times)] - new.times[::8, None] + 0.5) % 1 - 0.5)
        reordered.append(100 * np.mean(is_near[:, 0] & (np.where(is_near, shift, 1).min(axis=1) > LATE)))
    return {"popped": float(np.mean(popped)), "at worst": max(popped), "reordered": float(np.mean(reordered))}
