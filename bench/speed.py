"""Times the whole program beside Pure Data, on one core, and checks how its memory grows."""

from __future__ import annotations

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pd_figure
import program
from figure import Table

RATE = 192000


def turning(rig: Table, hide: str, **beam: str) -> Table:
    """The camera swings all the way round, at a rate that never repeats a frame."""
    swing = {"name": "turn", "target": "camera.yaw", "rate": 0.1 / math.sqrt(2), "depth": 180}
    return rig | {"beam": {"hide": hide, **beam}, "oscillator": [swing]}


def crowd(bones: int) -> Table:
    """Boxers in ranks, which hide one another, with the camera drawn back to hold them all."""
    boxer = program.boxer()
    count = math.ceil(bones / len(boxer["bone"]))
    side = math.ceil(math.sqrt(count))
    tables = []
    for n in range(count):
        for i, bone in enumerate(boxer["bone"]):
            copy = bone | {"name": f"{bone['name']}{n}"}
            if i == 0 or bone.get("from") == "navel":
                x, z = (0.7 * (place - (side - 1) / 2) for place in divmod(n, side))
                copy |= {"from": "navel", "x": bone.get("x", 0) + x, "z": z}
            elif "from" in bone:
                copy["from"] = f"{bone['from']}{n}"
            tables.append(copy)
    return {"camera": {"pitch": 25, "zoom": min(1, 1.7 / side)}, "bone": tables[:bones]}


def dressed(rig: Table) -> Table:
    """Every bone wears a thickness picture and paint, under the light."""
    art = Path(__file__).resolve().parent.parent / "rigs" / "art"
    maps = {"thickness": str(art / "face-relief.png"), "paint": str(art / "face-paint.png"), "relief": 0.3}
    shade = {"light": 0.8, "shine": 0.3, "rounding": 0.3}
    return rig | {"shade": shade, "bone": [bone | maps for bone in rig["bone"]]}


class Jobs:
    """Commands that each compute some seconds of samples and throw them away."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.jobs: dict[str, tuple[list[str], float]] = {}

    def file(self, text: str, suffix: str) -> str:
        path = self.folder / f"{len(self.jobs)}{suffix}"
        path.write_text(text, encoding="utf-8")
        return str(path)

    def render(self, rig: Table, seconds: float, channels: str = "x,y,z") -> list[str]:
        flags = ["-o", "-", f"--rate={RATE}", f"--seconds={seconds}", f"--channels={channels}"]
        return [program.ANIMAC, "render", self.file(program.toml(rig), ".toml"), *flags]

    def add_animac(self, name: str, rig: Table, seconds: float, channels: str = "x,y,z") -> None:
        self.jobs[name] = self.render(rig, seconds, channels), seconds

    def add_pd(self, name: str, rig: Table, seconds: float) -> None:
        patch = self.file(pd_figure.patch(rig, seconds, block=64), ".pd")
        self.jobs[name] = ["pd", "-nogui", "-batch", "-nosound", "-r", str(RATE), patch], seconds

    def add_writing(self, name: str, to: str, seconds: float) -> None:
        """As many bytes as a render gives, in blocks of the same size, with nothing to compute."""
        block = 16384 * 3 * 4
        blocks = round(seconds * RATE * 3 * 4 / block)
        self.jobs[name] = ["dd", "if=/dev/zero", f"of={to}", f"bs={block}", f"count={blocks}"], seconds

    def time(self, rounds: int) -> dict[str, float]:
        """Median nanoseconds a sample, by the wall clock. Jobs take turns, so noise hits all alike."""
        runs: dict[str, list[float]] = {name: [] for name in self.jobs}
        for _ in range(rounds):
            for name, (command, seconds) in self.jobs.items():
                start = time.perf_counter()
                subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
                runs[name].append((time.perf_counter() - start) * 1e9 / (seconds * RATE))
        for name, ns in runs.items():
            print(f"{name:24} {statistics.median(ns):8.1f} ns a sample ({min(ns):.1f} to {max(ns):.1f})")
        return {name: statistics.median(ns) for name, ns in runs.items()}


def peak_megabytes(command: list[str]) -> float:
    """By GNU time, because a child of this process would inherit its peak."""
    timed = ["gtime" if sys.platform == "darwin" else "/usr/bin/time", "-f", "%M", *command]
    report = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True).stderr
    return int(report.split()[-1]) * 1024 / 1e6


def pinned_to(cores: int) -> list[str]:
    """Words to put before a command, since ffmpeg takes no notice of --cores."""
    if not hasattr(os, "sched_getaffinity"):
        return []
    return ["taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))]


def compare_cores(rounds: int) -> None:
    """Long jobs on one core and on all. The tests see that the bytes are the same."""
    with tempfile.TemporaryDirectory() as folder:
        jobs = Jobs(Path(folder))
        films = {"PNG film": f"{folder}/%04d.png", "MP4 film": f"{folder}/film.mp4"}
        for name, output, seconds in [("samples", "-", 600), *((n, o, 4) for n, o in films.items())]:
            for cores in 1, os.cpu_count() or 1:
                flags = ["-o", output, f"--seconds={seconds}", f"--cores={cores}"]
                command = [*pinned_to(cores), program.ANIMAC, "render", "dancer", *flags]
                jobs.jobs[f"{name}, {cores} at once"] = command, seconds
        jobs.time(rounds)
    for cores in 1, 2, 8, 32:
        command = [program.ANIMAC, "render", "dancer", "-o", "-", "--seconds=600", f"--cores={cores}"]
        print(f"samples, {cores} at once: {peak_megabytes(command):.0f} MB")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120, help="of signal in each run of the boxer")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--cores", action="store_true", help="instead, time one core against all")
    options = parser.parse_args()
    if options.cores:
        compare_cores(options.rounds)
        return 0
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    with tempfile.TemporaryDirectory() as folder:
        jobs = Jobs(Path(folder))
        boxer = program.boxer()
        jobs.add_pd("Pure Data", boxer, options.seconds)
        jobs.add_writing("zeros to memory", os.devnull, options.seconds)
        jobs.add_writing("zeros to a file", f"{folder}/zeros", options.seconds)
        jobs.add_animac("Pd's job", turning(boxer, "back", scan="spin", route="written"), options.seconds)
        jobs.add_animac("back", turning(boxer, "back"), options.seconds)
        jobs.add_animac("all", turning(boxer, "all"), options.seconds)
        jobs.add_animac("all, no Z", turning(boxer, "all"), options.seconds, "x,y")
        jobs.add_animac("30 bones, dressed", turning(dressed(crowd(30)), "all"), options.seconds / 2)
        jobs.add_animac("256 bones", turning(crowd(256), "all"), options.seconds / 8)
        jobs.add_animac("256 bones, no Z", turning(crowd(256), "all"), options.seconds / 8, "x,y")
        ns = jobs.time(options.rounds)
        megabytes = peak_megabytes(jobs.render(turning(boxer, "back"), 30 * options.seconds))

    checks = [  # what, its figure, the least and the most that it may be
        ("times Pd's speed, at its very job", ns["Pure Data"] / ns["Pd's job"], 6, math.inf),
        ('the same, hide = "back"', ns["Pure Data"] / ns["back"], 10, math.inf),
        ('the same, hide = "all"', ns["Pure Data"] / ns["all"], 3, math.inf),
        ("the same with no Z", ns["Pure Data"] / ns["all, no Z"], 2, math.inf),
        ("the same, 30 bones dressed", ns["Pure Data"] / ns["30 bones, dressed"], 1 / 3, math.inf),
        ("% of real time for 256 bones", max(ns["256 bones"], ns["256 bones, no Z"]) * RATE / 1e7, 0, 100),
        (f"MB for {options.seconds / 2:g} minutes, on one core", megabytes, 0, 50),
    ]
    print()
    for what, figure, least, most in checks:
        target = f"at least {least:.2g}" if least else f"at most {most}"
        print(f"{what:36} {figure:6.2f}  {target:12} {'met' if least <= figure <= most else 'MISSED'}")
    return 0 if all(least <= figure <= most for _, figure, least, most in checks) else 1


if __name__ == "__main__":
    sys.exit(main())
