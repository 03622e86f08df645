"""Plays through a JACK server of its own: how soon a knob shows, and what a flood of MIDI does."""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

import program
from figure import Table
from speed import crowd, turning

REFRESH = 48
KNOBS = 8
CLIENT = str(Path(program.ANIMAC).with_name("bench_knobs"))


@contextmanager
def running(command: list[str]) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def perform(rig: Table, rate: int, buffer: int, mode: str, seconds: int) -> tuple[str, str]:
    """What the client printed, and what animac did."""
    server = ["jackd", "-n", os.environ["JACK_DEFAULT_SERVER"], "-r", "-d", "dummy"]
    with tempfile.TemporaryDirectory() as folder, running([*server, f"-r{rate}", f"-p{buffer}", "-P12"]):
        subprocess.run(["jack_wait", "-w", "-t", "10"], capture_output=True, check=True)
        path = Path(folder) / "rig.toml"
        path.write_text(program.toml(rig), encoding="utf-8")
        values = [f"bone.#{min(n + 1, len(rig['bone']))}.brightness" for n in range(KNOBS)]
        flags = ["--device=system [JACK]", "--headless", "--channels=x,y,z," + ",".join(values)]
        with running(["env", f"XDG_CONFIG_HOME={folder}", program.ANIMAC, "play", str(path), *flags]) as play:
            assert play.stdout is not None and play.stdout.readline().startswith("playing")
            client = subprocess.run([CLIENT, mode, str(seconds)], stdout=subprocess.PIPE, text=True, check=True)
            play.terminate()
            return client.stdout, play.stdout.read()


def latency(name: str, rig: Table, rate: int, buffer: int, seconds: int, limit: float | None = None) -> bool:
    """The knob throws the figure from one half of the screen to the other, so the sign of any X shows it."""
    camera = rig["camera"] | {"zoom": 0.35 * rig["camera"]["zoom"], "pan_x": -0.5}
    knob = {"cc": 1, "target": "camera.pan_x", "range": [-0.5, 0.5], "smooth": 0}
    printed = perform(rig | {"camera": camera, "control": [knob]}, rate, buffer, "latency", seconds)[0]
    ms = np.array(printed.split(), float) * 1000 / rate
    limit = limit or 2000 * (1 / REFRESH + buffer / rate)
    median, worst = np.percentile(ms, [50, 99])
    print(f"{name}, {rate} Hz, {buffer} a buffer: {len(ms)} moves, median {median:.1f} ms,", end=" ")
    print(f"99th percentile {worst:.1f} ms, at most {limit:.1f}: {'met' if worst <= limit else 'MISSED'}")
    return bool(worst <= limit)


def flood(rate: int, buffer: int, seconds: int) -> bool:
    rig = program.boxer()
    rig["control"] = [
        {"cc": n + 1, "target": [f"bone.#{n + 1}.brightness", f"bone.#{n + 1}.theta"]} for n in range(KNOBS)
    ]
    printed, said = perform(rig, rate, buffer, "flood", seconds)
    positions, levels = np.array(printed.split(), float).reshape(KNOBS, 2).T
    right = int(np.sum(np.abs(np.interp(positions, [0, 64, 127], [0, 0.5, 1]) - levels) < 1e-5))
    counts = re.search(r"dropouts (\d+), MIDI messages (\d+) \((\d+) dropped", said)
    assert counts is not None
    met = right == KNOBS and tuple(map(int, counts.groups())) == (0, 20000 * seconds, 0)
    print(f"flood at {rate} Hz, {buffer} a buffer: {said.splitlines()[-1]}")
    print(f"{right} of {KNOBS} controls ended on their last value: {'met' if met else 'MISSED'}")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60, help="of each run")
    seconds = parser.parse_args().seconds
    os.environ.update(JACK_DEFAULT_SERVER="animac-bench", JACK_NO_AUDIO_RESERVATION="1")
    met = [
        latency("dancer", program.dancer(), 192000, 256, seconds, limit=25),
        latency("dancer", program.dancer(), 48000, 256, seconds),
        latency("1,024 bones", turning(crowd(1024), "all"), 192000, 256, seconds),
        flood(48000, 1024, seconds),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
