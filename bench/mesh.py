"""How true, how steady and how quick solid meshes are, beside the limits that they must keep."""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np

import figure
import mesh_meter
import mesh_models
import program
from figure import Table

SETUPS = [
    ("192 kHz", 192000, "x,y,z,depth", dict(outline=98, hidden=0.3, stray=0.1)),
    ("48 kHz, no Z", 48000, "x,y,depth", dict(outline=95, hidden=2, stray=0.5)),
]
MOST_CORE_PERCENT = 10
MOST_LOAD_S = 5
ACROSS = 1.9  # a model's diagonal on the screen


def show(name: str, figures: dict[str, float]) -> None:
    print(f"{name:30}", "  ".join(f"{key} {value:.2f}" for key, value in figures.items()), flush=True)


def show_steadiness(name: str, rig: Table, seconds: float) -> None:
    for setup, rate, channels, _ in SETUPS:
        frames = mesh_meter.frames_of(program.render(rig, rate, channels, seconds), rate)
        show(f"{name}, {setup}", mesh_meter.steadiness(frames))


def judge_model(path: Path, views: int, seconds: float) -> list[str]:
    triangles = mesh_meter.read_obj(path)
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    triangles = (triangles - (low + high) / 2) * ACROSS / np.linalg.norm(high - low)
    height = float(np.ptp(triangles[..., 1]))
    rig: Table = {"bone": [dict(name="model", y=-height / 2, length=height, art=str(path))]}

    results: dict[str, list[dict[str, float]]] = {setup[0]: [] for setup in SETUPS}
    for view in range(views):
        camera = dict(yaw=137.5 * view - 32, pitch=160 * ((0.64 + 0.755 * view) % 1) - 80)
        truth = mesh_meter.Truth(figure.Camera(camera).project(triangles.reshape(-1, 3)).reshape(-1, 3, 3))
        for setup, rate, channels, _ in SETUPS:
            samples = program.render(rig | {"camera": camera}, rate, channels, 0.08)
            results[setup].append(truth.judge(mesh_meter.frames_of(samples, rate)[0]))

    faults = []
    for setup, _, _, limits in SETUPS if views else []:
        worst = {key: (min if key == "outline" else max)(r[key] for r in results[setup]) for key in limits}
        show(f"{path.stem}, {setup}", worst)
        faults += [
            f"{path.stem}, {setup}: {key} is {worst[key]:.3g}, and the limit is {limit}"
            for key, limit in limits.items()
            if not (worst[key] >= limit if key == "outline" else worst[key] <= limit)
        ]
    turn = dict(name="turn", target="camera.yaw", shape="saw", rate=1 / 12, depth=180)
    show_steadiness(path.stem, rig | {"camera": {"pitch": 20}, "oscillator": [turn]}, seconds)
    return faults


def time_character(folder: Path, seconds: float) -> list[str]:
    text, rig = mesh_models.character(str(folder / "character.obj"))
    (folder / "character.obj").write_bytes(text)
    show_steadiness("character", rig, seconds)
    faults = []
    for setup, rate, channels, _ in SETUPS:
        short, long = (program.cpu_seconds(lambda: program.render(rig, rate, channels, span)) for span in (0.1, 12.6))
        percent = 100 * (long - short) / 12.5
        show(f"character, {setup}", {"% of a core": percent})
        if percent > MOST_CORE_PERCENT:
            faults.append(f"the character takes {percent:.1f}% of a core, and the limit is {MOST_CORE_PERCENT}")
    return faults


def time_loading(folder: Path) -> list[str]:
    mesh, faults = mesh_models.knot(2500, 200), []
    for kind, write in mesh_models.WRITERS.items():
        path = folder / f"million.{kind}"
        path.write_bytes(write(*mesh))
        rig = {"bone": [dict(name="model", length=1, art=str(path))]}
        seconds = program.cpu_seconds(lambda: program.render(rig, 48000, "x,y", 0.1))
        show(f"a million triangles, {kind}", {"seconds": seconds})
        if seconds > MOST_LOAD_S:
            faults.append(f"loading {kind} takes {seconds:.1f} s, and the limit is {MOST_LOAD_S}")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="OBJ files to judge, instead of the usual run")
    parser.add_argument("--views", type=int, default=12)
    parser.add_argument("--seconds", type=float, default=6, help="of movement, for steadiness")
    options = parser.parse_args()

    faults = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "knot.obj").write_bytes(mesh_models.obj_of(*mesh_models.knot(160, 20)))
        (folder / "crystal.obj").write_bytes(mesh_models.obj_of(*mesh_models.crystal()))
        usual = [program.ROOT / "rigs" / "art" / "rocket.obj", folder / "knot.obj", folder / "crystal.obj"]
        for path in options.files or usual:
            faults += judge_model(path.resolve(), options.views, options.seconds)
        if not options.files:
            faults += time_character(folder, options.seconds) + time_loading(folder)
    print("\n".join(faults) or "every figure is within its limit")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
