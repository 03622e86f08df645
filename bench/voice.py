"""Measures the voice: tuning, aliasing, rests, crackle and speed. docs/performance.md defines them."""

from __future__ import annotations

import argparse
import subprocess
import tempfile
import tomllib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

import program
from figure import Array, Table
from notes import Message, midi_file, note

RATES = (48000, 192000)
REFRESH = 48
BOXER = str(program.ROOT / "bench" / "boxer.toml")
EFFECTS = ("swirl", "bulge", "ripple", "wobble")


def hertz(key: int) -> float:
    return float(440 * 2 ** ((key - 69) / 12))


def decibels(power: float) -> float:
    return float(10 * np.log10(max(power, 1e-30)))


def play(rig: str, messages: Iterable[Message] | None, rate: int, channels: str, seconds: float) -> Array:
    """With no messages, the voice is off."""
    with tempfile.TemporaryDirectory() as folder:
        flags = [f"--rate={rate}", f"--channels={channels}", f"--seconds={seconds}"]
        if messages is not None:
            (path := Path(folder) / "notes.mid").write_bytes(midi_file(messages))
            flags += ["--set=voice.notes=poly", f"--midi-file={path}"]
        raw = subprocess.check_output([program.ANIMAC, "render", rig, "-o", "-", *flags])
    return np.frombuffer(raw, np.float32).reshape(-1, channels.count(",") + 1).astype(float)


def off_harmonics(signal: Array, rate: int, pitch: float, width: float) -> float:
    """The power from 20 Hz to 20 kHz that is further than `width` from any harmonic, in dB of all there."""
    power = abs(np.fft.rfft((signal - signal.mean()) * np.kaiser(len(signal), 14))) ** 2
    at = np.fft.rfftfreq(len(signal), 1 / rate)
    heard = (at >= 20) & (at <= 20000)
    away = abs(at - pitch * np.round(at / pitch)) > width
    return decibels(power[heard & away].sum() / power[heard].sum())


def cents_out(signal: Array, rate: int, pitch: float) -> float:
    """By how far the fundamental's phase slips in 10 ms."""
    hop = rate // 100
    shifted = (signal - signal.mean()) * np.exp(-2j * np.pi * pitch * np.arange(len(signal)) / rate)
    window = np.kaiser(len(signal) - hop, 14)
    slip = np.angle((shifted[hop:] @ window) / (shifted[:-hop] @ window)) / (2 * np.pi) * rate / hop
    return float(abs(1200 * np.log2(1 + slip / pitch)))


def purity(keys: range) -> bool:
    print("The still boxer, at the worst note:\n   rate  channels  cents  off x, y  off audio  rests")
    messages = [each for i, key in enumerate(keys) for each in note(key, 0.75 * i, 0.75 * i + 0.6)]
    met = True
    for rate in RATES:
        for z in "", ",z":
            take = play(BOXER, messages, rate, "x,y,audio_left,audio_right" + z, 0.75 * len(keys))
            parts = list(zip(take.reshape(len(keys), -1, take.shape[1]), map(hertz, keys)))
            held = slice(rate // 5, rate * 3 // 5)
            cents = max(cents_out(part[held, 1], rate, pitch) for part, pitch in parts)
            off = [max(off_harmonics(part[held, i], rate, pitch, 13) for part, pitch in parts) for i in range(4)]
            rest = decibels(max(abs(part[rate * 2 // 3 :, 2:4]).max() for part, _ in parts) ** 2)
            print(f"{rate:7}  x,y{z:5} {cents:6.3f} {max(off[:2]):9.1f} {max(off[2:]):10.1f} {rest:6.0f}")
            met &= cents <= 1 and max(off) <= -60 and rest < -80
    return met


def a_weighted(signal: Array, rate: int) -> float:
    """In dB of a full-scale sine at 1 kHz, by the curve of IEC 61672."""
    window = np.kaiser(len(signal), 14)
    square = np.fft.rfftfreq(len(signal), 1 / rate) ** 2
    poles = (square + 20.6**2) * np.sqrt((square + 107.7**2) * (square + 737.9**2)) * (square + 12194**2)
    spectrum = np.fft.rfft(signal * window) * 1.259 * 12194**2 * square**2 / poles
    return decibels(4 * (abs(spectrum) ** 2).sum() / len(signal) / (window**2).sum())


def rest_on_x_and_y() -> None:
    for channels in "x,y", "x,y,z":
        rest = play(BOXER, note(69, 0, 0.2), 48000, channels, 3)[48000:, 0]
        print(f"A rest on X, with {channels}: {a_weighted(rest, 48000):.0f} dB(A)")


def replayed(drawings: Array, rate: int, pitch: float, fades: bool) -> Array:
    """Each row once a cycle, band-limited, and faded into the next over a frame or else switched."""
    points = 16384
    tables = np.fft.irfft(np.fft.rfft(drawings)[:, : int(rate / 2 / pitch) + 1], points)
    sample = np.arange((len(drawings) - 1) * rate // REFRESH)
    frame, share = np.divmod(sample * REFRESH / rate, 1)
    point, past = np.divmod(sample * pitch / rate * points, 1)

    def read(row: Array) -> Array:
        at = [tables[row.astype(int), (point.astype(int) + i) % points] for i in (0, 1)]
        return np.asarray(at[0] + (at[1] - at[0]) * past)

    return np.asarray(read(frame) + (read(frame + 1) - read(frame)) * share * fades)


def crackle(rig: str) -> bool:
    print(f"\nThe crackle of {rig}, in dB:\n   rate  channels  note  voice  plain fade  no fade")
    seconds = 4
    met = True
    for rate in RATES:
        for channels in "x,y", "x,y,z":
            drawings = play(rig, None, rate, channels, seconds).T.reshape(-1, seconds * REFRESH, rate // REFRESH)
            for key in 57, 69, 81:
                pitch = hertz(key)
                voice = play(rig, note(key, 0, seconds), rate, channels, seconds).T
                others = [[replayed(axis, rate, pitch, fades) for axis in drawings[:2]] for fades in (True, False)]
                ours, plain, hard = (
                    max(off_harmonics(axis[rate // 4 :], rate, pitch, 1.5 * REFRESH) for axis in axes)
                    for axes in ([voice[0], voice[1]], *others)
                )
                print(f"{rate:7}  {channels:8} {key:5} {ours:6.1f} {plain:11.1f} {hard:8.1f}")
                met &= ours <= plain
    return met


def speed(dancer: Table, effects: Iterable[str]) -> bool:
    print("\nEight voices of the dancer at 192 kHz, as a share of one core:")
    seconds = 10
    keys = (33, 40, 48, 55, 64, 69, 76, 84)  # each has a drawing of its own
    rig = dancer | {"effect": [{"name": kind, "kind": kind} for kind in effects]}
    met = True
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "rig.toml").write_text(program.toml(rig), encoding="utf-8")
        (chords := Path(folder) / "chords.mid").write_bytes(
            midi_file(each for at in range(seconds) for key in keys for each in note(key, at, at + 0.99))
        )
        for channels in "x,y,z,audio_left,audio_right", "x,y":
            for chord in "sum", "apart":
                flags = [f"--channels={channels}", f"--midi-file={chords}", f"--set=voice.chord={chord}"]
                command = [program.ANIMAC, "render", str(path), "-o", "-", "--cores=1", "--set=voice.notes=poly"]
                cost = program.cpu_seconds(lambda: subprocess.run([*command, *flags], stdout=subprocess.DEVNULL, check=True))
                share = cost / seconds
                print(f"  {channels:29} {chord:6} {share:6.1%}")
                met &= share <= 0.1
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="try one note in this many")
    parser.add_argument("--effects", nargs="*", default=EFFECTS, help="the kinds to time")
    options = parser.parse_args()
    dancer = tomllib.loads((program.ROOT / "rigs" / "dancer.toml").read_text(encoding="utf-8"))
    rest_on_x_and_y()
    met = [purity(range(33, 97, options.every)), crackle("dancer"), crackle("pip"), speed(dancer, options.effects)]
    print("\nEvery target is met." if all(met) else "\nA target is missed.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    raise SystemExit(main())
