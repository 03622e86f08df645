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


def latency(rate: int, buffer: int, seconds: int) -> bool:
    """One upright line, so that X is the value of the knob at every sample."""
    rig = {
        "bone": [{"name": "line", "length": 0.6}],
        "control": [{"cc": 1, "target": "navel.x", "range": [0, 0.5]}],
    }
    ms = np.array(perform(rig, rate, buffer, "latency", seconds)[0].split(), float) * 1000 / rate
    limit = 2000 * (1 / REFRESH + buffer / rate)
    median, worst = np.percentile(ms, [50, 99])
    print(f"{rate} Hz, {buffer} a buffer: {len(ms)} moves, median {median:.1f} ms,", end=" ")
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
    met = [latency(192000, 1024, seconds), latency(48000, 256, seconds), flood(48000, 1024, seconds)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
