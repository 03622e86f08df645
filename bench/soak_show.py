"""What the soak plays: a set that loops by itself, and a tracker's body."""

from __future__ import annotations

import math
import wave
from pathlib import Path

import numpy as np

import program
from figure import Table
from vmc_sender import bundle, message

PIECE_S = 6
FADE_S = 2
MOUTH = 0.625  # the tracker's value for Pip's blend "oh"
SONG_RATE = 44100
PIECES: list[Table] = [
    {"file": "bones.toml", "transition": "cross", "sound": "song.wav"},
    {"file": "pip", "transition": "morph"},
    {"file": "hiker", "transition": "draw", "sound": "song.wav"},
    {"file": "bass.toml", "transition": "zoom"},
    {"file": "chords.toml", "transition": "cross"},
    {"file": "choir.toml", "transition": "morph", "sound": "song.wav"},
]
ROUND_S = PIECE_S * len(PIECES)


def effects(*kinds: str) -> Table:
    return {"effect": [{"name": kind, "kind": kind} for kind in kinds]}


def write_pieces(folder: Path) -> None:
    rigs = {
        "bones": program.dancer() | effects("swirl", "ripple", "echo"),
        "bass": {"use": [{"file": "pip"}], "voice": {"notes": "mono"}} | effects("smooth", "mirror"),
        "chords": {"use": [{"file": "pip"}], "voice": {"notes": "poly"}} | effects("smooth", "copies"),
        "choir": program.dancer() | {"voice": {"notes": "poly", "chord": "apart"}} | effects("bulge", "wobble"),
    }
    for name, rig in rigs.items():
        (folder / f"{name}.toml").write_text(program.toml(rig), encoding="utf-8")
    with wave.open(str(folder / "song.wav"), "wb") as song:
        song.setparams((2, 2, SONG_RATE, 0, "NONE", ""))
        times_s = np.arange((PIECE_S + FADE_S) * SONG_RATE)[:, None] / SONG_RATE
        song.writeframes((8000 * np.sin(2 * np.pi * times_s * [220, 330])).astype("<i2").tobytes())


def save_show(path: Path, saves: int) -> None:
    """As an editor does, by renaming. Each save changes every piece."""
    pieces = [piece | {"fade": FADE_S, "length": PIECE_S, "then": "next"} for piece in PIECES]
    change = f'set = {{ "morph.time" = {1 + saves % 7} }}\n'
    text = "".join(program.toml({"rig": [piece]}) + change for piece in pieces)
    path.with_suffix(".new").write_text(text, encoding="utf-8")
    path.with_suffix(".new").replace(path)


# In Unity's axes and metres, from the parent. Those on the right are mirrored.
TRUNK = {"Hips": (0, 0.95, 0), "Spine": (0, 0.1, 0), "Chest": (0, 0.15, 0), "Neck": (0, 0.25, 0), "Head": (0, 0.1, 0)}
LEFT = {
    "UpperArm": (-0.18, 0.2, 0),
    "LowerArm": (-0.28, 0, 0),
    "Hand": (-0.25, 0, 0),
    "UpperLeg": (-0.09, -0.05, 0),
    "LowerLeg": (0, -0.42, 0),
    "Foot": (0, -0.42, 0),
}
JOINTS = TRUNK | {
    side + name: (sign * x, y, z) for side, sign in (("Left", 1), ("Right", -1)) for name, (x, y, z) in LEFT.items()
}


def body_packet(time_s: float) -> bytes | None:
    """Every joint sways. The tracker is lost for 3 s in every 13, which comes round to each piece in turn."""
    if time_s % 13 > 10:
        return None
    halves = {name: 0.15 * math.sin(2 * time_s + number) for number, name in enumerate(JOINTS)}
    bones = [
        message("/VMC/Ext/Bone/Pos", name, *JOINTS[name], 0, 0, math.sin(half), math.cos(half))
        for name, half in halves.items()
    ]
    return bundle([*bones, message("/VMC/Ext/Blend/Val", "oh", MOUTH), message("/VMC/Ext/Blend/Apply")])
