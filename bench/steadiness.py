"""How steady a moving picture is at 48 kHz. docs/performance.md defines the figures.

For comparison, version 0.1's way of routing gives 124 pops a second with no Z (36 large) and 17 with Z (3 large).
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tomllib
from collections.abc import Iterator

import numpy as np
from scipy.spatial import cKDTree  # type: ignore[import]

import meter
import program
from figure import Array, Table

RATE = 48000
FRAME = RATE // meter.REFRESH
SLOWER = 25
PIXELS = 128  # across the screen, which blurs the trace by about a spot's width
POP = 0.5  # of a line's usual brightness
LEAP = 0.05
MOST_POPS = {"x,y": 57, "x,y,z": 12}  # in a second
MOST_LEAPS = 10


def render(rig: str | Table, channels: str, start: float, seconds: float) -> Array:
    """The frames after the card's filter, less those at each end."""
    flags = ["-o", "-", f"--rate={RATE}", f"--channels={channels}", f"--start={start}"]
    flags.append(f"--seconds={seconds + 4 / meter.REFRESH}")
    if isinstance(rig, str):
        raw = subprocess.check_output([program.ANIMAC, "render", program.ROOT / "rigs" / f"{rig}.toml", *flags])
    else:
        raw = program.run("render", rig, *flags)
    samples = np.frombuffer(raw, np.float32).reshape(-1, channels.count(",") + 1)
    trace = meter.through_converter(samples[: len(samples) // FRAME * FRAME])
    return trace.reshape(-1, FRAME * meter.OVERSAMPLING, samples.shape[1])[3:-1]


def glow(frame: Array) -> Array:
    """Spreads each point by a quadratic spline, so that no step comes from the grid."""
    side = PIXELS + 16
    place = (frame[:, :2] + 1.1) * (PIXELS / 2)
    pixel = place.astype(int)
    f = place - pixel
    weights = np.stack([(1 - f) ** 2 / 2, 0.5 + f * (1 - f), f * f / 2])
    light = np.clip(frame[:, 2], 0, 1) if frame.shape[1] > 2 else 1
    near = np.arange(3)
    pixels = pixel[:, 1] * side + pixel[:, 0] + (near[:, None] * side + near)[..., None]
    return np.bincount(pixels.ravel(), (weights[:, None, :, 1] * light * weights[None, :, :, 0]).ravel(), side**2)


def pops(frames: Array) -> Iterator[float]:
    """For each frame, the greatest change at any spot that does not continue the one before."""
    before = glow(frames[1])
    drift = before - glow(frames[0])
    for frame in frames[2:]:
        now = glow(frame)
        change = now - before
        usual = before @ before / before.sum()
        yield float(np.minimum(np.abs(change), np.abs(change - drift)).max() / usual)
        before, drift = now, change


def leaps(frames: Array) -> int:
    """The frames in which the beam jumps over somewhere that it did not go in the last."""
    count = 0
    for before, now in zip(frames, frames[1:]):
        is_jump = np.linalg.norm(np.diff(now, axis=0), axis=1) * meter.OVERSAMPLING > LEAP
        path = np.linspace(before[:-1], before[1:], 4, endpoint=False).reshape(-1, 2)
        count += int((cKDTree(path, balanced_tree=False).query(now[1:][is_jump])[0] > LEAP).any())
    return count


def slow_dancer() -> Table:
    rig = tomllib.loads((program.ROOT / "rigs" / "dancer.toml").read_text(encoding="utf-8"))
    for oscillator in rig["oscillator"]:
        oscillator["rate"] /= SLOWER
    return rig


def swaying_columns() -> Table:
    """Twenty dashes, written from side to side."""
    bones = [
        {"name": f"b{i}", "from": "navel", "length": 0.1, "x": 0.8 - 1.6 * (i % 2), "y": 0.16 * (i // 2) - 0.8}
        for i in range(20)
    ]
    sways = [{"name": f"o{i}", "target": f"bone.b{i}.x", "rate": 0.3 + 0.07 * i, "depth": 0.05} for i in range(20)]
    return {"bone": bones, "oscillator": sways}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=3, help="of the dance, taken five seconds apart")
    seconds = parser.parse_args().seconds

    missed = False
    for channels, most in MOST_POPS.items():
        stretches = (render(slow_dancer(), channels, 5 * (i + 1) * SLOWER, SLOWER) for i in range(seconds))
        sizes = np.array([size for frames in stretches for size in pops(frames)])
        small, large = ((sizes > least).sum() / seconds for least in (POP, 2 * POP))
        print(f"dancer   {channels:6} pops {small:.0f} a second ({most}), of which large {large:.1f}", flush=True)
        missed |= small > most

    rigs: dict[str, str | Table] = {"flock": "flock", "orrery": "orrery", "columns": swaying_columns()}
    for name, rig in rigs.items():
        lit, blanked = (render(rig, channels, 1, 10) for channels in ("x,y", "x,y,z"))
        routes = [np.linalg.norm(np.diff(f[..., :2], axis=1), axis=2).sum(axis=1).mean() for f in (lit, blanked)]
        rate = leaps(lit) / 10
        print(f"{name:8} leaps {rate:.1f} a second ({MOST_LEAPS}); route {routes[0]:.1f}, with Z {routes[1]:.1f}")
        missed |= rate > MOST_LEAPS
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
