"""Checks that ten times the bones costs at most ten times as much, in rigs of several shapes."""

from __future__ import annotations

import argparse
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import program
from figure import Table
from speed import RATE, crowd

SIZES = 4, 10, 40, 100, 400, 1000, 4000
REFRESH = 48
MOST_GROWTH = 10


def star(bones: int) -> Table:
    """Plain lines, every way from one joint."""
    dice = random.Random(1)
    ways = [{"theta": dice.uniform(0, 360), "phi": dice.uniform(0, 180)} for _ in range(bones)]
    return {"bone": [{"name": f"b{i}", "from": "navel", "length": 0.8} | way for i, way in enumerate(ways)]}


def heap(bones: int) -> Table:
    """Thick bones in one place, so that each may hide any other."""
    dice = random.Random(2)
    places = [{axis: dice.uniform(-0.15, 0.15) for axis in "xyz"} for _ in range(bones)]
    return {"bone": [bone | place | {"length": 0.6, "r": 0.06} for bone, place in zip(star(bones)["bone"], places)]}


def flock(bones: int) -> Table:
    """Birds of ten bones: a body, and a chain for each wing."""
    tables: list[Table] = []
    for i in range(bones):
        bird, nth = divmod(i, 10)
        body = {"name": f"bird{bird}", "from": "navel", "theta": 90, "phi": 90, "length": 0.14, "r": 0.011}
        wing = {"name": f"wing{i}", "theta": 180 * (nth > 5), "phi": 70 + 5 * (nth % 5), "length": 0.04}
        tables.append(body if nth == 0 else wing | {"from": body["name"]} if nth % 5 == 1 else wing)
    rules = {"name": "birds", "bone": "bird*", "range": 0.7, "spacing": 0.42}
    return {"camera": {"pitch": 30, "zoom": 0.9}, "bone": tables, "flock": [rules]}


# With about how many µs a bone takes, so that every run is as long.
SHAPES: dict[str, tuple[Callable[[int], Table], float]] = {
    "crowd": (crowd, 1),
    "star": (star, 0.5),
    "heap": (heap, 3),
    "flock": (flock, 1),
}


def render_cost(path: Path, channels: str, frames: int) -> float:
    flags = ["-o", "-", f"--rate={RATE}", f"--channels={channels}", f"--seconds={frames / REFRESH}", "--cores=1"]
    command = [program.ANIMAC, "render", str(path), *flags]
    return program.cpu_seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))


def frame_costs(shape: str, channels: str, rounds: int, folder: Path) -> dict[int, float]:
    """Microseconds for each size, less the start. Sizes take turns, and the quickest run counts."""
    make, bone_us = SHAPES[shape]
    # A larger rig is slower to start, so it runs for longer.
    frames = {bones: round((80_000 + 100 * bones) / (60 + bone_us * bones)) for bones in SIZES}
    for bones in SIZES:
        swing = {"name": "turn", "target": "camera.yaw", "rate": REFRESH / frames[bones], "depth": 180}
        rig = make(bones) | {"beam": {"hide": "all"}, "oscillator": [swing]}
        (folder / f"{bones}.toml").write_text(program.toml(rig), encoding="utf-8")
    runs = [(bones, count) for bones in SIZES for count in (1, 1 + frames[bones])]
    times = [[render_cost(folder / f"{bones}.toml", channels, count) for bones, count in runs] for _ in range(rounds)]
    least = {run: min(each[i] for each in times) for i, run in enumerate(runs)}
    return {bones: 1e6 * (least[bones, 1 + count] - least[bones, 1]) / count for bones, count in frames.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--shape", choices=SHAPES, action="append", help="only this one")
    options = parser.parse_args()

    missed = False
    print(f"{'µs a frame':12}", *(f"{bones:7,}" for bones in SIZES), f"  for ten times the bones ({MOST_GROWTH})")
    with tempfile.TemporaryDirectory() as folder:
        for shape in options.shape or SHAPES:
            for name, channels in (shape, "x,y,z"), (f"{shape}, no Z", "x,y"):
                costs = frame_costs(shape, channels, options.rounds, Path(folder))
                growths = [costs[10 * bones] / costs[bones] for bones in SIZES if 10 * bones in costs]
                is_met = max(growths) <= MOST_GROWTH
                cells = [*(f"{us:7.0f}" for us in costs.values()), " ", *(f"{growth:4.1f}" for growth in growths)]
                print(f"{name:12}", *cells, "met" if is_met else "MISSED", flush=True)
                missed |= not is_met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
