"""Times each audio callback: at 192 kHz with 256 samples in a buffer, or for the shipped rigs at 48 kHz on x,y."""

from __future__ import annotations

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import mesh_models
import program
from figure import Table
from speed import RATE, crowd, turning
from voice import EFFECTS

SHORT_BUFFERS = (64, 128, 256)
HEADINGS = """\
                      ms   µs a frame           % of a buffer
                    lead  model  found   99th 99.9th  worst  noise"""


def singing(rig: Table) -> Table:
    return rig | {"voice": {"notes": "poly"}, "effect": [{"name": kind, "kind": kind} for kind in EFFECTS]}


def cases(folder: Path) -> list[tuple[str, list[Table], int]]:
    """Each has a name, a rig or two to fade between, and the most for its 99.9th percentile."""
    text, character = mesh_models.character(str(folder / "character.obj"))
    (folder / "character.obj").write_bytes(text)
    return [
        ("dancer", [program.dancer()], 8),
        ("256 bones", [turning(crowd(256), "all")], 25),
        ("character", [character], 35),
        ("fade", [singing(program.dancer()), singing(turning(program.boxer(), "all"))], 35),
    ]


def measure(row: str, files: list[Path], channels: str, rate: int, buffer: int, options: argparse.Namespace) -> float:
    """Prints the start of a row, and gives its 99.9th percentile."""
    bench = [str(Path(program.ANIMAC).with_name("bench_callback")), *["--no-lead"] * options.no_lead]
    words = subprocess.check_output([*bench, *map(str, [files[0], channels, rate, buffer, options.seconds, *files[1:]])])
    lead, model, found, *times = map(float, words.split())
    shares = [100 * time * rate / (1e6 * buffer) for time in times]
    print(f"{row:18}{lead / 1000:6.1f}{model:7.0f}{found:7.0f}", *(f"{share:6.1f}" for share in shares), end="")
    return shares[1]


def shipped_rows(options: argparse.Namespace) -> Iterator[tuple[float, int]]:
    """Each row's 99.9th percentile, and the most for it. Shows are left out, and so is Blender's live stream."""
    for file in sorted((program.ROOT / "rigs").glob("*.toml")):
        for buffer in SHORT_BUFFERS:
            if options.only in (row := f"{file.stem}, {buffer}") and file.stem not in ("blender", "medley"):
                yield measure(row, [file], "x,y", 48000, buffer, options), 100


def target_rows(options: argparse.Namespace) -> Iterator[tuple[float, int]]:
    with tempfile.TemporaryDirectory() as folder:
        for name, rigs, most in cases(Path(folder)):
            files = [Path(folder) / f"{n}.toml" for n in range(len(rigs))]
            for file, rig in zip(files, rigs):
                file.write_text(program.toml(rig), encoding="utf-8")
            for row, channels in (name, "x,y,z"), (f"{name}, no Z", "x,y"):
                if options.only in row:
                    yield measure(row, files, channels, RATE, 256, options), most


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30, help="for each row")
    parser.add_argument("--only", default="", help="the rows with this in their names")
    parser.add_argument("--shipped", action="store_true", help="each shipped rig, with 64 to 256 samples in a buffer")
    parser.add_argument("--no-lead", action="store_true", help="draw each frame in one callback")
    options = parser.parse_args()
    with contextlib.suppress(AttributeError, PermissionError):  # as a sound card's thread has
        os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(10))

    met = True
    print(HEADINGS)
    for share, most in (shipped_rows if options.shipped else target_rows)(options):
        print(f"  at most {most}: {'met' if share <= most else 'MISSED'}", flush=True)
        met = met and share <= most
    print("Noise is what the machine adds to a fixed small job, at the 99.9th percentile.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
