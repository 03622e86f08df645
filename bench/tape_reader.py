"""Reads an untouched control tape. It follows docs/tape-format.md, and shares no code with the program.

    python3 bench/tape_reader.py TAPE.wav    prints the label, and the start of each frame
"""

from __future__ import annotations

import os
import struct
import sys
import tomllib
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

Samples = npt.NDArray[np.float32]
Values = dict[str, npt.NDArray[np.float64]]

RATE = 48000
FLICKS_A_SECOND = 705_600_000
FLICKS_A_SAMPLE = FLICKS_A_SECOND // RATE
GATE = 8  # samples
CLOCK_GATES = 48
PULSE = 0.75


class Run(NamedTuple):
    path: str
    exponent: int
    geared: bool = False


RUNS = [
    Run("bone.*.theta", 9),
    Run("bone.*.phi", 8),
    Run("bone.*.r", 0, True),
    Run("bone.*.length", 1, True),
    Run("bone.*.twist", 8),
    *(Run(f"bone.*.{axis}", 1, True) for axis in "xyz"),
    Run("bone.*.brightness", 1),
    Run("bone.*.joint", 1),
    Run("clock.refresh", 8),
    Run("clock.turns", 11, True),
    Run("clock.interlace", 1),
    *(Run(f"navel.{axis}", 1, True) for axis in "xyz"),
    Run("camera.yaw", 8, True),
    Run("camera.pitch", 7, True),
    Run("camera.roll", 8, True),
    Run("camera.zoom", 2, True),
    *(Run(f"camera.{field}", 1, True) for field in ("perspective", "pan_x", "pan_y")),
    Run("beam.hide", 2),
    Run("beam.scan", 2),
    *(Run(f"beam.{field}", 1) for field in ("route", "flyback", "brightness", "blackout")),
    Run("tempo.bpm", 9, True),
    Run("morph.time", 4, True),
]

# The rows that a directory may name.
LATER_FIELDS = {
    "shade": "light theta phi shine rounding slope threshold fog outline wobble skin",
    "colour": "pass colouriser soft",
    "depth": "display eyes distance rate phase swing gap layers",
    "bone.*": "wide deep wring bend_theta bend_phi wave cycles phase relief wrinkle folds "
    "red green blue backdrop stretch mesh opaque",
    "warp.*": "x y width height move_x move_y stretch_x stretch_y",
    "tone.*": "grey red green blue",
    "modulator.*": "depth",
    "blend.*": "weight",
    "effect.*": "amount strength count size radius length angle phase centre_x centre_y grid delay decay a b c d",
    "keys": "run at speed loop length tempo weight step",
    "motion": "exaggerate",
    "voice": "notes channel pitch attack decay sustain release glide bend wheel velocity level chord blend choke",
    "note.*": "key velocity on off",
}


class Word(NamedTuple):
    version: int
    early: int
    number: int  # its low bits
    gates: int
    bones: int
    sound: int
    names: int
    crc: int


WORD_BITS = (4, 14, 14, 9, 13, 6, 16, 16)


@dataclass
class Frame:
    pulse: int  # a sample of the file
    start: int  # flicks
    word: Word
    values: Values  # by run


def crc(bits: Iterable[int]) -> int:
    remainder = 0xFFFF
    for bit in bits:
        remainder = (remainder << 1 & 0xFFFF) ^ (0x1021 if remainder >> 15 != bit else 0)
    return remainder


def names_crc(names: Iterable[str]) -> int:
    data = b"".join(name.encode() + b"\0" for name in names)
    return crc(byte >> shift & 1 for byte in data for shift in range(7, -1, -1))


LATER_PATHS = [f"{owner}.{field}" for owner, fields in LATER_FIELDS.items() for field in fields.split()]
TAGS = {names_crc([path]): path for path in LATER_PATHS}


def read_word(clock: Samples) -> Word:
    """From the levels of the clock's gates."""
    bits = "".join(f"{round(level / 0.1875 + 1.5):02b}" for level in clock[2:CLOCK_GATES].tolist())
    ends = np.cumsum(WORD_BITS)
    word = Word(*(int(bits[end - width : end], 2) for end, width in zip(ends, WORD_BITS)))
    if word.crc != crc(map(int, bits[:-16])) or word.version not in (1, 2, 3):
        raise ValueError(f"not a clock word of version 1 to 3: {word}")
    return word


def read_directory(listed: list[float]) -> list[tuple[Run, int]]:
    """Takes it off the end of the list. Gives each further run, and how many values it has."""
    bits: list[int] = []

    def field(digits: int) -> int:
        text = "".join(f"{round(listed.pop() * 16 + 7.5):04b}" for _ in range(digits))
        bits.extend(map(int, text))
        return int(text, 2)

    runs = []
    for _ in range(field(2)):
        tag, count, scale = field(4), field(3) + 1, field(2)
        runs.append((Run(TAGS.get(tag, f"{tag:04x}"), scale // 2 - 8, scale % 2 == 1), count))
    field(4)  # the names
    if crc(bits) != field(4):
        raise ValueError("a directory has the wrong CRC")
    return runs


def read_values(tracks: Samples, bones: int, version: int) -> Values:
    """From the levels of the value tracks, with a row for each track and a column for each gate."""
    levels = tracks.astype(np.float64)
    sums = levels @ np.array([(-1) ** k.bit_count() for k in range(levels.shape[1])])
    if np.any(levels[:, [0, 1, -1]] != [0.5, -0.5, 0]) or np.any(abs(sums - sums.round()) > 1e-6):
        raise ValueError("a value track has the wrong pilots, check or last gate")
    slots = levels[:, 2:-2]
    placed = min(bones, slots.shape[1])
    listed = np.concatenate([*slots[:3, placed:], *slots[3:]]).tolist()[::-1]
    values = {}

    def take(run: Run, count: int, found: list[float]) -> None:
        steps = round(listed.pop() * 64) if run.geared else 0
        gear = 2 * steps - 1 if steps > 0 else -2 * steps
        found += [listed.pop() for _ in range(len(found), count)]
        values[run.path] = np.array(found) * 2.0 ** (run.exponent + gear)

    for row, run in enumerate(RUNS):
        take(run, bones if "*" in run.path else 1, slots[row, :placed].tolist() if row < 3 else [])
    for run, count in read_directory(listed) if version > 1 else []:
        take(run, count, [])
    return values


def find_chunks(path: Path) -> dict[bytes, tuple[int, int]]:
    """The offset and size of each chunk of a WAV or RF64 file."""
    chunks: dict[bytes, tuple[int, int]] = {}
    long_size = None
    with path.open("rb") as file:
        file.seek(12)
        while len(head := file.read(8)) == 8:
            name, size = struct.unpack("<4sI", head)
            offset = file.tell()
            if name == b"ds64":
                long_size = struct.unpack("<QQ", file.read(16))[1]
            elif name == b"data" and long_size is not None:
                size = long_size
            chunks.setdefault(name, (offset, size))
            file.seek(offset + size + size % 2, os.SEEK_SET)
    return chunks


class Tape:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.chunks = find_chunks(path)
        tracks, rate, _, _, bits = struct.unpack_from("<HIIHH", self.chunk(b"fmt "), 2)
        if (rate, bits) != (RATE, 32):
            raise ValueError(f"{path} has been converted, to {bits} bits at {rate} Hz")
        offset, size = self.chunks[b"data"]
        self.samples: Samples = np.memmap(path, "<f4", "r", offset, (size // (4 * tracks), tracks))

        self.label: dict[str, Any] = {}
        self.rig = ""
        if stream := self.chunk(b"anim"):
            if stream.rstrip(b"\0") == b"beside":
                stream = Path(f"{path}.label").read_bytes()
            label, self.rig = zlib.decompressobj().decompress(stream).decode().split("\0", 1)
            self.label = tomllib.loads(label)

    def chunk(self, name: bytes) -> bytes:
        offset, size = self.chunks.get(name, (0, 0))
        with self.path.open("rb") as file:
            file.seek(offset)
            return file.read(size)

    def time_reference(self) -> int:
        """The Broadcast WAV time stamp, in samples."""
        return int.from_bytes(self.chunk(b"bext")[338:346], "little")

    def frames(self, sample: int = 0) -> Iterator[Frame]:
        """Each whole frame that has its pulse at or after a sample."""
        clock = self.samples[:, 0]
        while sample + GATE * CLOCK_GATES <= len(clock):
            ahead = clock[sample : sample + 1024] == PULSE
            if not ahead.any():
                sample += len(ahead)
                continue
            pulse = sample + int(ahead.argmax())
            levels = clock[pulse : pulse + GATE * CLOCK_GATES : GATE]
            if len(levels) < CLOCK_GATES or clock[pulse + GATE - 1] != PULSE:
                sample = pulse + 1  # the end of the file, or the middle of a pulse
                continue
            word = read_word(levels)
            sample = pulse + GATE * word.gates - 1
            if sample <= len(clock):
                tracks = self.samples[pulse:sample:GATE, 1 : self.samples.shape[1] - word.sound]
                start = self.label.get("origin", 0) + pulse * FLICKS_A_SAMPLE - word.early
                yield Frame(pulse, start, word, read_values(tracks.T, word.bones, word.version))

    def sound(self) -> Samples:
        """With a column for each track."""
        return self.samples[:, self.samples.shape[1] - next(self.frames()).word.sound :]


if __name__ == "__main__":
    tape = Tape(Path(sys.argv[1]))
    print(tape.label)
    for frame in tape.frames():
        print(f"{frame.start / FLICKS_A_SECOND:.6f}", frame.word)
