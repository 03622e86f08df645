"""Checks that a tape's length costs neither memory nor time, and that files work past 4 GiB.

It needs about 12 GB of disk in the temporary folder, and deletes its files afterwards.
"""

from __future__ import annotations

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import program
from speed import peak_megabytes
from tape_reader import FLICKS_A_SECOND, RATE, Tape, find_chunks

DANCER = program.ROOT / "rigs" / "dancer.toml"
HOUR = 3600
RIFF_LIMIT = 2**32


class Check(NamedTuple):
    what: str
    figure: float
    least: float = -math.inf
    most: float = math.inf

    def is_met(self) -> bool:
        return self.least <= self.figure <= self.most

    def __str__(self) -> str:
        limits = [f"at least {self.least:g}"] * math.isfinite(self.least)
        limits += [f"at most {self.most:g}"] * math.isfinite(self.most)
        verdict = ("met" if self.is_met() else "MISSED") if limits else ""
        return f"{self.what:52} {self.figure:8.2f}  {', '.join(limits):26} {verdict}"


def animac(*arguments: object) -> list[str]:
    return [program.ANIMAC, *map(str, arguments)]


def output(command: list[str]) -> bytes:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True).stdout


def probed_seconds(path: Path) -> float:
    entries = ["-show_entries", "format=duration", "-of", "csv=p=0"]
    return float(output(["ffprobe", "-v", "error", *entries, str(path)]))


def large_file(what: str, path: Path, seconds: float) -> Iterator[Check]:
    with path.open("rb") as file:
        is_rf64 = file.read(4) == b"RF64"
    yield Check(f"GB of {what}", path.stat().st_size / 1e9, least=RIFF_LIMIT / 1e9)
    yield Check("  it is RF64", is_rf64, least=1)
    error_s = abs(probed_seconds(path) - seconds)
    yield Check("  microseconds by which ffprobe's length is out", error_s * 1e6, most=1)


def forget(path: Path) -> None:
    """Drops a file from the page cache."""
    with path.open("rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def milliseconds(command: list[str]) -> float:
    start = time.perf_counter()
    output(command)
    return (time.perf_counter() - start) * 1000


def seeks(tape: Path) -> Iterator[Check]:
    runs: dict[str, list[float]] = {"the rig alone": [], "cold": [], "warm": []}
    for seconds in 0, HOUR - 0.01, *np.random.default_rng(0).uniform(0, HOUR, 48):
        runs["the rig alone"].append(milliseconds(animac("pose", DANCER, "--time", seconds)))
        command = animac("pose", "--tape", tape, "--time", seconds)
        if hasattr(os, "posix_fadvise"):
            forget(tape)
            runs["cold"].append(milliseconds(command))
        runs["warm"].append(milliseconds(command))
    for name, times in runs.items():
        if times:
            yield Check(f"ms for a pose, {name}: median", statistics.median(times))
            yield Check("  and the worst", max(times), most=math.inf if name == "the rig alone" else 50)


def last_second(*source: object) -> bytes:
    return output(animac("render", *source, "--start", HOUR - 1, "--seconds=1", "-o", "-"))


def hour(folder: Path) -> Iterator[Check]:
    sound, tape, dub = (folder / f"{name}.wav" for name in ("sound", "tape", "dub"))
    tones = ["synth", "1", "sine", "440", "sine", "551", "vol", "0.5", "repeat", str(HOUR - 1)]
    output(["sox", "-D", "-n", "-r", str(RATE), "-b", "16", "-c", "2", str(sound), *tones])
    record = animac("render", DANCER, "--sound", sound, "--seconds", HOUR, "--record", tape)
    yield Check("MB of memory to record an hour", peak_megabytes(record), most=64)
    sound.unlink()
    play = animac("render", "--tape", tape, "-o", "-", "--rate", RATE)
    yield Check("MB of memory to play it", peak_megabytes(play), most=64)
    brief = peak_megabytes([*play, "--seconds=10"])
    yield Check("MB of memory to play ten seconds of it", brief)
    yield Check("tracks besides the sound", Tape(tape).samples.shape[1] - 2, most=8)
    yield Check("MB a minute, with stereo sound", tape.stat().st_size / 60e6)
    yield from large_file("the tape", tape, HOUR)
    same = last_second("--tape", tape) == last_second(DANCER)
    yield Check("  its last second draws the rig's very samples", same, least=1)
    yield from seeks(tape)

    rolled = folder / "rolled.toml"
    rolled.write_text(DANCER.read_text("utf-8").replace("[camera]", "[camera]\nroll = 30"), "utf-8")
    punch = ["--arm=camera.roll", f"--punch={HOUR - 3}:{HOUR - 1}"]
    overdub = animac("render", rolled, "--tape", tape, "--record", dub, "--start", HOUR - 5, *punch)
    yield Check("MB of memory to overdub near its end", peak_megabytes(overdub), most=64)
    yield from large_file("the overdub", dub, HOUR)
    yield Check("  wrong frames in its last ten seconds", wrong_frames(Tape(tape), Tape(dub)), most=0)


def wrong_frames(tape: Tape, dub: Tape) -> int:
    """The roll is new inside the punch and old outside it, but for its blends. All else is old."""
    first = (HOUR - 10) * RATE
    wrong = 10 * 48
    for old, new in zip(tape.frames(first), dub.frames(first)):
        from_middle = abs(new.start / FLICKS_A_SECOND - (HOUR - 2))
        old_roll, roll = (frame.values.pop("camera.roll")[0] for frame in (old, new))
        rolls = roll == 30 if from_middle < 0.75 else roll == old_roll or from_middle < 1.25
        kept = all(np.array_equal(old.values[run], new.values[run]) for run in old.values)
        wrong -= bool(rolls and kept and old.start == new.start)
    return wrong if np.array_equal(tape.sound()[first:], dub.sound()[first:]) else 10 * 48


def beam(folder: Path) -> Iterator[Check]:
    path, seconds = folder / "beam.wav", 45
    signal = ["--rate=192000", "--channels=x=1,y=2,z=128", f"--seconds={seconds}"]
    output(animac("play", DANCER, "--virtual", "--headless", *signal, "--record-beam", path))
    written_s = (path.stat().st_size - find_chunks(path)[b"data"][0]) / (192000 * 128 * 4)
    yield from large_file("the beam", path, written_s)
    yield Check("  seconds in it, with the fade at its end", written_s, seconds, seconds + 0.25)


def main() -> int:
    parts = {"hour": hour, "beam": beam}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    met = True
    for part in [parts[only]] if only else parts.values():
        with tempfile.TemporaryDirectory() as folder:
            for check in part(Path(folder)):
                print(check, flush=True)
                met = met and check.is_met()
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
