"""Paints the pictures that the shipped rigs wear. Run it after changing it; it needs numpy.

Each is a function of x and y, from 0 to 1 from the bottom left corner. Round a bone, x = 0.5 faces
the eye.
"""

from __future__ import annotations

import struct
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Field = NDArray[np.float64]
Colour = tuple[float, float, float]
Point = tuple[float, float]


def canvas(width: int, height: int) -> tuple[Field, Field]:
    x, y = np.meshgrid((np.arange(width) + 0.5) / width, 1 - (np.arange(height) + 0.5) / height)
    return x, y


def save(name: str, picture: Field) -> None:
    def chunk(tagged: bytes) -> bytes:
        return struct.pack(">I", len(tagged) - 4) + tagged + struct.pack(">I", zlib.crc32(tagged))

    levels = np.round(255 * np.clip(picture, 0, 1)).astype(np.uint8)
    header = struct.pack(">II5B", levels.shape[1], len(levels), 8, 2 * (levels.ndim == 3), 0, 0, 0)
    steps = np.diff(levels, axis=0, prepend=np.zeros_like(levels[:1]))
    rows = b"".join(b"\2" + row.tobytes() for row in steps)  # each less the one above
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 9), b"IEND")
    (Path(__file__).parent / name).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks)))


def step(value: Field, edge: float) -> Field:
    """From 0 to 1 as `value` rises from -edge to edge."""
    t: Field = np.clip(0.5 + value / (2 * edge), 0, 1)
    return t * t * (3 - 2 * t)


def bump(x: Field, y: Field, width: float, height: float) -> Field:
    heap: Field = np.exp(-((x / width) ** 2) - (y / height) ** 2)
    return heap


def oval(x: Field, y: Field, width: float, height: float) -> Field:
    return step(1.0 - np.hypot(x / width, y / height), 0.15)


def lay(picture: Field, colour: Colour, cover: Field) -> None:
    picture += (np.array(colour) - picture) * cover[..., None]


def face() -> None:
    x, y = canvas(320, 256)
    aside = np.abs(x - 0.5)
    eye, mouth = 0.565, 0.27
    hairline: Field = 0.83 - 0.28 * step(aside - 0.17, 0.12) - 0.3 * step(aside - 0.33, 0.06)
    hair = step(y - hairline, 0.02)
    strands = np.sin(2 * np.pi * (17 * aside + 4 * y))
    brow = y - (eye + 0.088 - 8 * (aside - 0.082) ** 2)

    ridge = np.interp(y, [0.365, 0.405, 0.43, 0.58, 0.66], [0, 0.95, 1, 0.16, 0])
    relief = 0.34 + 0.52 * ridge * bump(aside, 0 * y, 0.027, 1)
    relief += 0.2 * bump(aside - 0.026, y - 0.405, 0.014, 0.022)  # nostrils
    relief -= 0.16 * bump(aside - 0.068, y - eye - 0.01, 0.05, 0.055)  # sockets
    relief += 0.13 * bump(aside - 0.07, y - eye, 0.028, 0.026)
    relief += 0.07 * bump(aside - 0.06, brow, 0.07, 0.03)
    relief += 0.12 * bump(aside - 0.11, y - 0.43, 0.05, 0.075)  # cheeks
    relief += 0.24 * bump(aside, y - mouth, 0.06, 0.055)
    relief -= 0.12 * bump(aside, y - mouth, 0.065, 0.006)
    relief += 0.36 * bump(aside, y - 0.11, 0.07, 0.06)  # chin
    relief += 0.36 * bump(aside - 0.255, y - 0.48, 0.024, 0.07) * (1 - hair)  # ears
    relief += hair * (0.2 + 0.015 * strands)
    save("face-relief.png", relief)

    paint = np.full((*x.shape, 3), (1, 0.83, 0.68))
    lay(paint, (1, 0.62, 0.55), 0.5 * bump(aside - 0.105, y - 0.41, 0.04, 0.06))
    lay(paint, (0.45, 0.3, 0.3), 0.6 * bump(aside - 0.072, y - eye - 0.02, 0.045, 0.035))
    lay(paint, (0.05, 0.02, 0.02), oval(aside - 0.072, y - eye - 0.004, 0.044, 0.036))
    lay(paint, (1, 1, 1), oval(aside - 0.07, y - eye + 0.002, 0.037, 0.025))
    lay(paint, (0, 0.1, 0.2), oval(aside - 0.068, y - eye, 0.016, 0.032))
    lay(paint, (0.16, 0.07, 0.03), oval(aside - 0.078, brow, 0.052, 0.014))
    lay(paint, (0.55, 0.3, 0.25), oval(aside - 0.018, y - 0.388, 0.013, 0.011))
    smile = y - mouth - 3.5 * aside**2
    lay(paint, (0.88, 0.24, 0.26), oval(aside, smile + 0.003, 0.072, 0.038))
    lay(paint, (0.05, 0, 0), oval(aside, smile, 0.07, 0.007))
    lay(paint, (0.62, 0.27, 0.1), hair)
    lay(paint, (0.95, 0.6, 0.22), hair * step(strands - 0.3, 0.8) * 0.7)
    save("face-paint.png", paint)


def vase() -> None:
    x, y = canvas(320, 160)
    flutes = np.abs(np.sin(np.pi * (12 * x + 3 * y))) ** 0.7
    save("flutes.png", 1 - (1 - flutes) * step(y - 0.12, 0.06) * step(0.62 - y, 0.08))


def serpent() -> None:
    """With no Z only broad marks show, and black ones would bite into the outline."""
    for count in (1, 2, 14):
        x, y = canvas(64, 26 * count)
        away = 2 * np.abs((count * y) % 1 - 0.5) + 2 * np.abs((2 * x) % 1 - 0.5)
        paint = np.full((*x.shape, 3), (0.3, 0.95, 0.35))
        lay(paint, (1, 0.85, 0.2), step(1.05 - away, 0.08))
        lay(paint, (0, 0.42, 0.4), step(0.8 - away, 0.08))
        save(f"diamonds-{count}.png", paint)

    x, y = canvas(128, 96)
    aside = np.abs(x - 0.5)
    paint = np.full((*x.shape, 3), (0.3, 0.95, 0.35))
    lay(paint, (0, 0.05, 0), oval(aside - 0.12, y - 0.55, 0.085, 0.17))
    lay(paint, (1, 0.25, 0.1), oval(aside - 0.12, y - 0.55, 0.045, 0.09))
    save("serpent-head.png", paint)


def title() -> None:
    """Six letters in equal cells. Their grey rises from foot to top, for the colouriser."""
    turns = np.radians(np.linspace(45, 315, 40))
    letters: dict[str, list[list[Point]]] = {
        "A": [[(-0.3, -0.7), (0, 0.7), (0.3, -0.7)], [(-0.19, -0.26), (0.19, -0.26)]],
        "N": [[(-0.27, -0.7), (-0.27, 0.7), (0.27, -0.7), (0.27, 0.7)]],
        "I": [[(0, -0.7), (0, 0.7)], [(-0.2, 0.7), (0.2, 0.7)], [(-0.2, -0.7), (0.2, -0.7)]],
        "M": [[(-0.31, -0.7), (-0.29, 0.7), (0, -0.2), (0.29, 0.7), (0.31, -0.7)]],
        "C": [[(0.03 + 0.33 * np.cos(turn), 0.7 * np.sin(turn)) for turn in turns]],
    }
    x, y = canvas(60, 120)
    place = x - 0.5 + 2j * (y - 0.5)

    def cell(letter: str) -> Field:
        away = np.full(x.shape, np.inf)
        for stroke in letters[letter]:
            ends = [complex(*point) for point in stroke]
            for a, b in zip(ends, ends[1:]):
                nearest = a + (b - a) * np.clip(((place - a) / (b - a)).real, 0, 1)
                away = np.minimum(away, np.abs(place - nearest))
        return step(0.125 - away, 0.06) * (0.45 + 0.55 * y)

    save("title.png", np.hstack([cell(letter) for letter in "ANIMAC"]))


if __name__ == "__main__":
    face()
    vase()
    serpent()
    title()
