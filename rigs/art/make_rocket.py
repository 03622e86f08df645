"""Models rocket.obj from surfaces of revolution and swept plates. It needs numpy.

The parts simply pass through each other: animac finds the lines where they meet.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Grid = NDArray[np.float64]  # rows of points; each row is a loop


def revolve(radii: Grid, heights: Grid, sides: int) -> Grid:
    angle = 2 * np.pi * (np.arange(sides) + 0.5) / sides
    rings = [np.outer(radii, np.cos(angle)), np.outer(heights, np.ones(sides)), np.outer(radii, -np.sin(angle))]
    return np.stack(rings, axis=-1)


def turned(part: Grid, degrees: float) -> Grid:
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.asarray(part @ np.array([[c, 0, -s], [0, 1, 0], [s, 0, c]]))


def hull() -> Grid:
    t = np.linspace(0, 1, 22)
    radii = 0.3 * np.sin(np.pi * (0.17 + 0.83 * t)) ** 0.85 + 0.012 * t
    return revolve(
        np.r_[0, 0.05, 0.13, 0.15, 0.1, radii, 0.012, 0],
        np.r_[-0.6, -0.6, -0.76, -0.76, -0.58, -0.58 + 1.42 * t, 0.9, 1],
        28,
    )


def fin() -> Grid:
    """A plate that sweeps out and down from the hull, between two Bézier curves."""
    t = np.linspace(0, 1, 10)[:, None]

    def curve(a: tuple[float, float], b: tuple[float, float], c: tuple[float, float]) -> Grid:
        return np.asarray((1 - t) ** 2 * np.array(a) + 2 * t * (1 - t) * np.array(b) + t**2 * np.array(c))

    upper, lower = curve((0.24, 0), (0.6, -0.2), (0.6, -0.66)), curve((0.12, -0.48), (0.45, -0.42), (0.55, -0.68))
    half = np.full_like(t, 0.017)
    corners = [np.c_[upper, half], np.c_[upper, -half], np.c_[lower, -half], np.c_[lower, half]]
    return np.stack(corners, axis=1)


def pod() -> Grid:
    t = np.linspace(0, np.pi, 11)
    return revolve(0.075 * np.sin(t) * (1 + 0.25 * np.cos(t)), -0.78 - 0.22 * np.cos(t), 14) + [0.575, 0, 0]


def porthole() -> Grid:
    dome = np.linspace(0, 1, 4)
    part = revolve(np.r_[0, 0.135, 0.135, 0.1, 0.1 * (1 - dome)], np.r_[0.2, 0.2, 0.32, 0.32, 0.295 + 0.03 * np.sin(dome * np.pi / 2)], 20)
    return np.asarray(part @ np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]]) + [0, 0.16, 0])


def main() -> None:
    parts = [hull(), porthole(), *(turned(part, 30 + 120 * i) for i in range(3) for part in (fin(), pod()))]
    numbers: dict[str, int] = {}
    faces = []
    for part in parts:
        lines = [["v " + " ".join(f"{round(x, 4) + 0:g}" for x in point) for point in row] for row in part]
        ids = [[numbers.setdefault(line, len(numbers) + 1) for line in row] for row in lines]
        faces += [ids[0][::-1], ids[-1]]
        for low, high in zip(ids, ids[1:]):
            faces += [[low[i - 1], low[i], high[i], high[i - 1]] for i in range(len(low))]
    corners = [list(dict.fromkeys(face)) for face in faces]
    text = ["# Made by make_rocket.py", *numbers, *("f " + " ".join(map(str, c)) for c in corners if len(c) > 2)]
    (Path(__file__).parent / "rocket.obj").write_text("\n".join(text) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
