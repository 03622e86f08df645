"""Times each audio callback, at 192 kHz with 256 samples in a buffer."""

from __future__ import annotations

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import program
from speed import RATE, crowd, turning

BUFFER_US = 1e6 * 256 / RATE


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30, help="for each figure")
    options = parser.parse_args()
    with contextlib.suppress(AttributeError, PermissionError):  # as a sound card's thread has
        os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(10))

    met = True
    print(f"{'% of a buffer':20}{'median':>8}{'a frame':>8}{'99.9th':>8}{'worst':>8}")
    with tempfile.TemporaryDirectory() as folder:
        many = Path(folder) / "crowd.toml"
        many.write_text(program.toml(turning(crowd(256), "all")), encoding="utf-8")
        dancer = program.ROOT / "rigs" / "dancer.toml"
        cases: list[tuple[str, Path, list[str], int]] = [
            ("dancer", dancer, [], 10),
            ("256 bones", many, [], 50),
            ("a fade", dancer, [str(dancer.with_name("boxer.toml"))], 20),
        ]
        for name, rig, next_rig, most in cases:
            for suffix, channels in ("", "x,y,z"), (", no Z", "x,y"):
                command = [str(Path(program.ANIMAC).with_name("bench_callback")), str(rig), channels]
                words = subprocess.check_output([*command, str(options.seconds), *next_rig]).split()
                median, frame, slow, worst = (100 * float(word) / BUFFER_US for word in words)
                verdict = "met" if slow <= most else "MISSED"
                print(f"{name + suffix:20}{median:8.2f}{frame:8.1f}{slow:8.1f}{worst:8.1f}  at most {most}: {verdict}")
                met = met and slow <= most
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
