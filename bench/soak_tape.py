"""Checks the soak's take: that no frame is lost, and that all which was played is on it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import soak_show
from tape_reader import FLICKS_A_SECOND, Tape

REFRESH = 48
PERIOD = FLICKS_A_SECOND / REFRESH


def check_tape(folder: Path, played_s: float) -> Iterator[tuple[bool, str]]:
    # There are hundreds, and a Tape holds its file open.
    paths = sorted(folder.glob("take*.wav"), key=lambda path: int(Tape(path).label["reel"]))
    reels = [path for path in paths if "transition" not in Tape(path).label]
    frames: list[tuple[int, int]] = []
    lengths = []
    found = Counter[str]()
    for reel in map(Tape, reels):
        has_song = np.abs(reel.sound()).max(1, initial=0) > 0.01
        own = list(reel.frames())
        lengths.append(len(own))
        for frame in own:
            frames.append((frame.start, frame.word.number))
            found["song"] += int(has_song[frame.pulse])
            found["chords"] += int(np.sum(frame.values.get("note.*.velocity", np.zeros(1)) > 0.1) >= 4)
            found["body"] += int(np.any(abs(frame.values.get("blend.*.weight", np.zeros(1)) - soak_show.MOUTH) < 1e-3))

    # Each frame begins one period after the last, and has the next number.
    starts, numbers = np.array(frames).T
    gaps = int(np.sum((np.abs(np.diff(starts) - PERIOD) > 2) | (np.diff(numbers) % 2**14 != 1)))
    short_s = played_s - len(starts) / REFRESH  # the fade at the end is not taped
    yield (
        gaps == 0 and starts[0] == 0 and abs(short_s) < 0.25,
        f"tape: {len(starts)} frames in {len(reels)} reels, {gaps} gaps, {short_s:.2f} s less than was played",
    )

    # Each piece has a reel, and the one that is leaving has the same frames for as long as the fade.
    leaving = [frame.start for tape in map(Tape, paths) if "transition" in tape.label for frame in tape.frames()]
    firsts = np.cumsum(lengths)[:-1]
    in_fades = [int(start) for first in firsts for start in starts[first : first + soak_show.FADE_S * REFRESH]]
    overruns = np.array(lengths[:-1]) - soak_show.PIECE_S * REFRESH
    yield (
        len(in_fades) > 0 and leaving == in_fades and not overruns.any(),
        f"fades: {len(firsts)}, with the old piece in {len(leaving)} frames of {len(in_fades)};"
        f" {np.count_nonzero(overruns)} began off time, by up to {max(abs(overruns), default=0)} frames",
    )

    # Of the six pieces, three have a song, two play chords and three have Pip's face.
    shares = {name: count / len(starts) for name, count in found.items()}
    yield (
        shares["song"] > 0.45 and shares["chords"] > 0.15 and shares["body"] > 0.1,
        "on the tape: " + ", ".join(f"{name} in {share:.0%} of frames" for name, share in shares.items()),
    )
