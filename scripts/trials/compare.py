"""For windows.sh: judges what animac made under Wine. Exits with 1, and the reason, if it is wrong.

    compare.py samples WINDOWS.f32 LINUX.f32 x,y LABEL     they agree to rounding
    compare.py pictures WINDOWS.f32 LINUX.f32 x,y LABEL    they light the same places, in any order
    compare.py card CARD.raw BEAM.wav CHANNELS             the card was given just that beam
    compare.py window SCREEN.png                           a green trace shows
"""

import subprocess
import sys

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]


def decoded(file: str, *form: str) -> bytes:
    return subprocess.check_output(["ffmpeg", "-nostdin", "-v", "error", "-i", file, *form, "-"])


def both(first: str, second: str, channels: str) -> tuple[Samples, Samples]:
    ours, theirs = np.fromfile(first, np.float32), np.fromfile(second, np.float32)
    if ours.size != theirs.size or theirs.size == 0 or theirs.std() < 0.01:
        sys.exit(f"there are {ours.size} samples against {theirs.size}, or nothing moves")
    width = len(channels.split(","))
    return ours.reshape(-1, width), theirs.reshape(-1, width)


def describe_errors(ours: Samples, theirs: Samples) -> tuple[float, str]:
    errors = np.abs(ours - theirs)
    rms = float(np.sqrt(np.mean(errors**2)))
    return rms, f"median error {np.median(errors):.1e}, RMS {rms:.1e}, greatest {errors.max():.1e}"


def samples(first: str, second: str, channels: str, label: str) -> bool:
    rms, text = describe_errors(*both(first, second, channels))
    print(f"{label}: {text}")
    return rms < 1e-4  # rounding moves an edge by a little of a sample, and Z is steep there


def pictures(first: str, second: str, channels: str, label: str) -> bool:
    beams = both(first, second, channels)
    screen = [[-1, 1], [-1, 1]]
    ours, theirs = (np.histogram2d(each[:, 0], each[:, 1], 16, screen)[0] for each in beams)
    moved = float(np.abs(ours - theirs).sum() / 2 / len(beams[0]))
    print(f"{label}: {moved:.2%} of the beam's time is elsewhere; {describe_errors(*beams)[1]}")
    return moved < 0.02


def card(raw: str, wav: str, channels: str) -> bool:
    given = np.fromfile(raw, np.float32).reshape(-1, int(channels))
    used = min(int(channels), 3)
    beam = np.frombuffer(decoded(wav, "-f", "f32le"), np.float32).reshape(-1, used)
    # Wine adds silence whenever the file has taken all that it had.
    played, beam = given[given.any(axis=1), :used], beam[beam.any(axis=1)]
    count = min(len(played), len(beam))
    print(f"the card had {len(played)} samples, and the recording {len(beam)}")
    is_same = np.array_equal(played[:count], beam[:count]) and not given[:, used:].any()
    return count > 0.95 * len(beam) > 0 and bool(is_same)


def window(png: str) -> bool:
    pixels = np.frombuffer(decoded(png, "-f", "rawvideo", "-pix_fmt", "rgb24"), np.uint8)
    red, green, blue = pixels.reshape(-1, 3).astype(int).T
    lit = int(np.sum(green > np.maximum(red, blue) + 40))
    print(f"{lit} pixels of {png} are green")
    return lit > 10000


if __name__ == "__main__":
    job, *words = sys.argv[1:]
    is_right = (
        samples(*words) if job == "samples"
        else pictures(*words) if job == "pictures"
        else card(*words) if job == "card"
        else window(*words)
    )
    sys.exit(None if is_right else f"failed: {' '.join(sys.argv[1:])}")
