"""Sends whole BVH clips as VMC over loopback, and compares a figure's limbs with theirs.

Each clip is sent at its own rate. A frame passes if there is one moment, at most two frames and two
buffers before a card would begin to play it, at which all eight limbs were within 2° of it.
"""

from __future__ import annotations

import argparse
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np

from bvh import angle_of, inverse, product, unit
from figure import Array
from program import ANIMAC
from vmc_sender import Performer, packets

LATEST_S = 2 / 48 + 2 * 256 / 48000
MOST_DEG = 2
LEAD_S = 0.8  # for which a clip's first pose is held, while the figure eases to it
JUMP_DEG_PER_S = 1500  # a limb or a trunk that is faster is taken for a fault in the capture
FADE_S = 0.35
BONES = {
    "dancer": [f"{part}_{side}" for side in "lr" for part in ("arm", "forearm", "thigh", "shin")],
    "pip": [side + part for side in ("Left", "Right") for part in ("ForeArm", "Hand", "Leg", "Foot")],
}


class Clip:
    """As it is sent, from `start_s`. Its first frame is left out, since that is often an added T-pose."""

    def __init__(self, path: Path, start_s: float):
        self.name, self.performer = path.name, Performer(path)
        self.frame_s = self.performer.bvh.frame_s
        bones = self.performer.bones()
        poses = packets(bones)[1:]
        lead = round(LEAD_S / self.frame_s)
        self.start_s = start_s + lead * self.frame_s
        self.end_s = self.start_s + (len(poses) - 1) * self.frame_s
        self.packets = b"".join(
            struct.pack("=dI", start_s + number * self.frame_s, len(packet)) + packet
            for number, packet in enumerate(poses[:1] * lead + poses)
        )
        turns = np.stack([bone[1:, 3:] for name, bone in bones.items() if not name.endswith(("Hand", "Foot"))], 1)
        speeds = np.degrees(angle_of(product(inverse(turns[:-1]), turns[1:]))).max(1) / self.frame_s
        self.jumps_s = self.start_s + np.flatnonzero(speeds > JUMP_DEG_PER_S) * self.frame_s

    def errors_deg(self, times_s: Array, shown: Array, delays_s: Array) -> Array:
        """Of the worst limb, by frame and delay."""
        parts = int(np.ceil(self.frame_s * 240))
        limbs = self.performer.limbs(np.arange(parts, (len(self.performer.bvh.rows) - 1) * parts + 1) / parts)
        at = np.maximum(times_s[:, None] - delays_s - self.start_s, 0) * parts / self.frame_s
        before = np.minimum(at.astype(int), len(limbs) - 2)
        wanted = unit(limbs[before] + (at - before)[..., None, None] * (limbs[before + 1] - limbs[before]))
        return np.asarray(np.degrees(np.arccos(np.minimum((wanted * shown[:, None]).sum(3).min(2), 1))))


def measure(rig: str, clips: list[Clip]) -> bool:
    command = [str(Path(ANIMAC).with_name("bench_vmc")), rig, "0", *BONES[rig]]
    text = subprocess.check_output(command, input=b"".join(clip.packets for clip in clips))
    rows = np.array(text.split(), float).reshape(-1, 1 + 3 * len(BONES[rig]))
    delays_s = np.linspace(0, LATEST_S, 105)
    errors, follows_jump = [], []
    sums = np.zeros((2, len(delays_s)))  # of errors, for clips that are faster than the frames and slower
    for clip in clips:
        own = rows[(rows[:, 0] >= clip.start_s) & (rows[:, 0] < clip.end_s)]
        shown = unit(own[:, 1:].reshape(len(own), -1, 3)) * [-1, 1, 1]  # it faces the eye, so its right is -X
        by_delay = clip.errors_deg(own[:, 0], shown, delays_s)
        since_s = own[:, :1] - clip.jumps_s
        errors.append(by_delay.min(1))
        sums[int(clip.frame_s > 1 / 48)] += by_delay.sum(0)
        follows_jump.append(((since_s > 0) & (since_s < FADE_S + LATEST_S)).any(1))
        if (out := errors[-1] > MOST_DEG).any():
            print(
                f"  {clip.name}: {out.sum()} frames are out, by up to {errors[-1].max():.1f}°; "
                f"{(out & follows_jump[-1]).sum()} of them follow a jump in the clip"
            )
    error, is_smooth = np.concatenate(errors), ~np.concatenate(follows_jump)
    print(
        f"{rig}: {(error <= MOST_DEG).sum()} of {len(error)} frames pass. In the {is_smooth.sum()} that follow no jump, "
        f"the worst limb is {error[is_smooth].max():.2f}° out."
    )
    for kind, by_delay in zip(("faster", "slower"), sums):
        if by_delay.any():
            print(f"  Clips {kind} than the frames fit best {1000 * delays_s[by_delay.argmin()]:.0f} ms late ({1000 * LATEST_S:.0f}).")
    return bool(error[is_smooth].max() <= MOST_DEG)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="+", type=Path, help="BVH files")
    parser.add_argument("--rig", choices=list(BONES), action="append", help="default: each")
    options = parser.parse_args()
    clips: list[Clip] = []
    for path in options.clips:
        try:
            clips.append(Clip(path, clips[-1].end_s + clips[-1].frame_s if clips else 0))
        except StopIteration:
            print(f"{path.name} has no human body")
    print(f"{len(clips)} clips, {sum(clip.end_s - clip.start_s for clip in clips):.0f} s")
    passed = [measure(rig, clips) for rig in options.rig or BONES]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
