"""Sends BVH clips as VMC over loopback to `animac play`, and compares the limbs on its tape with theirs.

Each pose's number goes by OSC too, so that the tape says which was the newest when a frame began.
"""

from __future__ import annotations

import argparse
import csv
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

import numpy as np

from figure import Array, Table, pose
from program import ANIMAC, ROOT
from vmc_sender import Frame, frames_of, message, unit

RATE_HZ = 120
REFRESH_HZ = 48
LEAD = RATE_HZ  # poses, for easing in
SETTLE = 12  # poses, after the cut from one clip to the next
GLIDE = np.exp(-1 / REFRESH_HZ / 0.02)  # what a frame leaves of a step that OSC asks for
BONES = {
    "dancer": [f"{part}_{side}" for side in "lr" for part in ("arm", "forearm", "thigh", "shin")],
    "pip": [side + part for side in ("Left", "Right") for part in ("ForeArm", "Hand", "Leg", "Foot")],
}


def perform(rigs: list[str], frames: list[Frame], folder: Path) -> None:
    """Records a tape for each rig."""
    players: list[subprocess.Popen[str]] = []
    ports: list[list[int]] = []
    flags = ["--virtual", "--headless", "--rate=48000", "--channels=x,y", "--buffer=256", "--osc=0", "--vmc=0"]
    try:
        for rig in rigs:
            tape = f"--record={folder / Path(rig).stem}.wav"
            player = subprocess.Popen(
                [ANIMAC, "play", rig, tape, f"--set=clock.refresh={REFRESH_HZ}", *flags],
                stdout=subprocess.PIPE,
                text=True,
                env={**os.environ, "XDG_CONFIG_HOME": str(folder), "XDG_STATE_HOME": str(folder)},
            )
            players.append(player)
            assert player.stdout
            found = (re.match(r"listening for (OSC|VMC) on .*:(\d+)", line) for line in player.stdout)
            listening = (int(match[2]) for match in found if match)
            ports.append([next(listening), next(listening)])
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
            start = time.monotonic()
            for number in range(-LEAD, len(frames)):
                time.sleep(max(start + (number + LEAD) / RATE_HZ - time.monotonic(), 0))
                for osc, vmc in ports:
                    sender.sendto(frames[max(number, 0)].packet, ("127.0.0.1", vmc))
                    sender.sendto(message("/morph/time", max(number, 0) / RATE_HZ + 1), ("127.0.0.1", osc))
    finally:
        for player in players:
            player.send_signal(signal.SIGINT)
            print(*(line for line in player.communicate()[0].splitlines() if line.startswith("played")))


def limbs_on_tape(rig: str, tape: Path) -> dict[int, Array]:
    """By the number of the newest pose. The figure faces the eye, so its right is -X."""
    tables: list[Table] = tomllib.loads((ROOT / "rigs" / f"{rig}.toml").read_text(encoding="utf-8"))["bone"]
    for before, table in zip([{"name": "navel"}, *tables], tables):
        table.setdefault("from", before["name"])
    ordered: list[Table] = [{"name": "navel"}]
    for parent in ordered:
        ordered += [table for table in tables if table["from"] == parent["name"]]
    text = subprocess.check_output([ANIMAC, "tape", "export", str(tape), "-o", "-"], text=True)
    shown = {}
    stamp = 1.0
    for row in csv.DictReader(line for line in text.splitlines() if not line.startswith("#")):
        for table in tables:
            table.update({key: float(row[f"bone.{table['name']}.{key}"]) for key in ("theta", "phi", "twist")})
        bones = {bone.name: bone for bone in pose({"bone": ordered[1:]})}
        last, stamp = stamp, float(row["morph.time"])
        number = round(((stamp - GLIDE * last) / (1 - GLIDE) - 1) * RATE_HZ)
        shown[number] = np.array([unit(bones[name].end - bones[name].start) * [-1, 1, 1] for name in BONES[rig]])
    return shown


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="+", type=Path, help="BVH files")
    parser.add_argument("--seconds", type=float, default=10, help="the most of each clip to send")
    parser.add_argument("--also", action="append", default=[], help="another rig to record, but not to measure")
    parser.add_argument("--keep", type=Path, help="an empty folder for the tapes")
    options = parser.parse_args()

    frames: list[Frame] = []
    settled: list[bool] = []
    clips = 0
    for path in options.clips:
        try:
            clip = frames_of(path, RATE_HZ, options.seconds)
        except StopIteration:
            print(f"{path.name} has no human body")
            continue
        frames += clip
        settled += [number >= SETTLE for number in range(len(clip))]
        clips += 1
    sent = np.array([frame.limbs for frame in frames])
    print(f"{clips} clips, {len(frames) / RATE_HZ:.0f} s")

    # A frame began up to one pose after its newest, so that much of the two frames is spent. On a
    # busy machine a pose may also overtake its number, and is then not late.
    lags = np.arange(-SETTLE, 2 * RATE_HZ // REFRESH_HZ)
    worst = 0.0
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        perform([*BONES, *options.also], frames, folder)
        for rig in BONES:
            shown = limbs_on_tape(rig, folder / f"{rig}.wav")
            numbers = [number for number in shown if 0 <= number < len(frames) - SETTLE and settled[number]]
            cosines = np.array([(sent[number - lags] * shown[number]).sum(axis=2) for number in numbers])
            errors = np.degrees(np.arccos(np.clip(cosines, -1, 1)))  # by frame, lag and limb
            best = errors.mean(axis=(0, 2)).argmin()
            in_time = errors.max(axis=2).min(axis=1)
            worst = max(worst, in_time.max())
            print(
                f"{rig}: {len(numbers)} frames. Within two frames, the worst limb is {in_time.max():.2f}° out. "
                f"It fits best at most {1000 * (lags[best] + 1) / RATE_HZ:.0f} ms late, "
                f"with a mean error of {errors[:, best].mean():.2f}°."
            )
    return int(worst > 2)


if __name__ == "__main__":
    sys.exit(main())
