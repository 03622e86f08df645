"""Writes the MIDI files of the shipped pieces, beside this script.

A part is a line of notes such as "A1/3": a pitch, or "-" for a rest, and its length in sixteenths.
Before the slash, ">" accents a note, "." makes it soft and short, and "~" slurs it into the next.
"""

from __future__ import annotations

import re
import struct
from itertools import pairwise
from pathlib import Path

SIXTEENTH = 120  # ticks
BAR = 16 * SIXTEENTH
Curve = list[tuple[float, float]]  # bars, and levels from 0 to 1


def level_at(curve: Curve, bar: float) -> float:
    for (start, low), (end, high) in pairwise(curve):
        if bar < end:
            return low + (high - low) * max(bar - start, 0) / (end - start)
    return curve[-1][1]


class Score:
    def __init__(self, bpm: float, bars: float) -> None:
        self.bpm = bpm
        self.end = round(bars * BAR)
        self.events: list[tuple[int, bytes]] = []

    def part(self, bars: list[str], loudness: Curve, gap: int, swing: int = 0) -> None:
        """Notes end `gap` ticks before the next, and every other sixteenth is `swing` ticks late."""
        place = 0
        for word in " ".join(bars).split():
            match = re.fullmatch(r"(?:([A-G])(#?)(\d)|-)([>.~]*)/(\d+)", word)
            if match is None:
                raise ValueError(f"{word} is not a note")
            letter, sharp, octave, marks, length = match.groups()
            start, end = (at * SIXTEENTH + at % 2 * swing for at in (place, place + int(length)))
            place += int(length)
            if letter is None:
                continue
            key = "C D EF G A B".index(letter) + len(sharp) + 12 * (int(octave) + 1)
            touch = 1 if ">" in marks else 0.5 if "." in marks else 0.8
            end = end + 10 if "~" in marks else (start + end) // 2 if "." in marks else end - gap
            velocity = round(127 * touch * level_at(loudness, start / BAR))
            self.events += [(start, bytes([0x90, key, velocity])), (end, bytes([0x80, key, 0]))]

    def knob(self, cc: int, curve: Curve) -> None:
        last = -1
        for tick in range(0, self.end, SIXTEENTH // 8):
            if (value := round(127 * level_at(curve, tick / BAR))) != last:
                self.events.append((tick, bytes([0xB0, cc, last := value])))

    def write(self, name: str) -> None:
        track = bytearray(b"\0\xff\x51\3" + round(60e6 / self.bpm).to_bytes(3, "big"))
        now = 0
        for tick, message in [*sorted(self.events), (self.end, b"\xff\x2f\0")]:
            wait, now = tick - now, tick
            track += bytes(wait >> shift & 127 | 128 for shift in (21, 14, 7) if wait >> shift)
            track += bytes([wait & 127]) + message
        header = struct.pack(">4sIHHH4sI", b"MThd", 6, 0, 1, 4 * SIXTEENTH, b"MTrk", len(track))
        Path(__file__).with_name(f"{name}.mid").write_bytes(header + track)


def strut() -> Score:
    riff = "A1>/3 A1./1 A2/2 E2/1 G2~/1 A2>/2 A1/2 C2/2 D2/1 D#2~/1"
    answer = "E2>/3 E2./1 D2/2 C2/2 A1>/4 G1/2 G#1~/2"
    fill = "E2>/3 G2/3 A2>/2 C3~/1 D3/1 C3/2 A2/2 G2/2"
    on_d = ["D2>/3 D2./1 D3/2 A2/1 C3~/1 D3>/2 D2/2 F2/2 G2/1 G#2~/1", "A2>/3 A2./1 G2/2 F2/2 D2>/4 C2/2 B1~/2"]
    turn = ["F1>/3 F2./1 F2/2 C2/2 F1>/3 A1/3 C2/2", "E2>/3 E2./1 E2/2 B1/2 D2~/2 E2>/2 B1/2 G#1~/2"]
    solo = ["A2>/2 C3/1 D3~/1 E3>/4 G3/2 E3/1 D3/1 C3/2 D3~/2", "E3/1 G3~/1 A3>/8 G3/1 E3/1 D3/1 C3/1 A2/2"]
    score = Score(bpm=104, bars=15.5)
    bars = [riff, answer, riff, fill, *on_d, riff, answer, *solo, riff, fill, *turn, "A1>/3 E2/3 G2~/2 A2>/10"]
    score.part(bars, [(0, 0.85), (4, 0.95), (8, 1)], gap=25, swing=20)
    score.knob(1, [(9.2, 0), (9.55, 1), (9.62, 0), (14.6, 0), (15, 1)])
    score.knob(20, [(3.85, 0), (4, 1), (7.85, 1), (8, 0)])
    score.knob(21, [(8, 0), (9.5, 1), (10, 0), (14.5, 0), (15.2, 1)])
    score.knob(22, [(9.85, 0), (10, 1), (13.85, 1), (14, 0)])
    return score


def choir() -> Score:
    # Am F C G, Am Em F G, F-G Am-F G C
    parts = [
        "A3/16 F3/16 C4/16 G3/16 A3/16 E3/16 F3/16 G3/16 F3/8 G3/8 A3/8 F3/8 G3/16 C4/24",
        "-/4 C4/28 E4/16 D4/16 C4/16 B3/16 A3/16 C4/8 B3/8 A3/8 B3/8 C4/24 B3/8 E4/24",
        "-/8 E4/8 F4/16 G4/32 E4/16 G4/16 F4/16 D4/16 F4/8 D4/8 E4/8 F4/8 D4/12 F4/4 G4/24",
        "-/12 A4/4 C5>/8 A4/4 C5/4 E5>/12 D5/2 C5/2 D5>/8 B4/8 C5/8 E5>/12 D5/4 B4/8 C5>/8 A4/4 C5/4"
        " D5>/8 G4/8 C5/4 F5>/4 G5>/4 D5/4 E5>/8 C5/4 A4/4 G4/8 B4/4 D5/4 C5>/24",
    ]
    score = Score(bpm=88, bars=12.75)
    for part in parts:
        score.part([part], [(0, 0.85), (3, 1), (4, 0.9), (8.5, 1), (11, 0.9)], gap=30)
    swell = [(0, 0.75), (2.5, 1), (3.9, 0.75), (6, 0.9), (7.5, 0.8), (8.6, 1), (10.5, 0.85), (11.3, 1), (12.6, 0.4)]
    score.knob(7, swell)
    score.knob(20, [(4, 0), (8.6, 1), (11, 0)])
    return score


def rose() -> Score:
    tune = [
        "D3>/3 A3/3 D4/2 E4>/3 F4/3 A4/2",
        "G4>/6 F4/2 E4/3 C4/3 A3/2",
        "A#2>/3 F3/3 A#3/2 D4>/3 F4/3 C5/2",
        "A4>/8 G4/3 E4/3 C4/2",
    ]
    rise = [
        "G2>/3 D3/3 G3/2 A#3>/3 D4/3 A4/2",
        "F2>/3 C3/3 A3/2 C4>/3 F4/3 G4/2",
        "A#2>/3 F3/3 D4/2 F4>/2 A4/2 C5/2 D5/2",
        "E5>/6 C#5/2 A4/3 E4/3 A3/2",
    ]
    score = Score(bpm=100, bars=14.25)
    bars = [*tune, *rise, *tune[:3], "A4>/6 G4/2 E4/3 C#4/3 A3/2", "D3>/3 A3/3 D4>/14"]
    score.part(bars, [(0, 0.75), (3, 0.9), (4, 0.8), (7, 1), (8, 0.95), (12, 0.8)], gap=30)
    # The second partial's harmonic, from 2 to 7, changes every two bars.
    steps = [0.4, 0.2, 0.6, 1, 0.8, 0.6, 0.4]
    score.knob(20, [(2 * i + at, step) for i, step in enumerate(steps) for at in (0, 1.9)])
    score.knob(21, [(2, 0), (7.2, 1), (9, 0.6), (13, 0)])
    score.knob(22, [(1.9, 0), (2, 1)])
    return score


if __name__ == "__main__":
    for piece in strut, choir, rose:
        piece().write(piece.__name__)
