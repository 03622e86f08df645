"""Writes notes as a MIDI file."""

from __future__ import annotations

import struct
from collections.abc import Iterable

TICKS_A_SECOND = 48000
Message = tuple[float, int, int, int]  # seconds, and three bytes


def note(key: int, start_s: float, end_s: float, velocity: int = 127) -> list[Message]:
    return [(start_s, 0x90, key, velocity), (end_s, 0x80, key, 0)]


def midi_file(messages: Iterable[Message]) -> bytes:
    track = bytearray()
    now = 0
    for time_s, *message in sorted(messages, key=lambda each: each[0]):
        wait = round(time_s * TICKS_A_SECOND) - now
        now += wait
        track += bytes(wait >> shift & 127 | 128 for shift in (21, 14, 7) if wait >> shift)
        track += bytes([wait & 127, *message])
    track += b"\0\xff\x2f\0"
    return struct.pack(">4sIHHH4sI", b"MThd", 6, 0, 1, TICKS_A_SECOND // 2, b"MTrk", len(track)) + track
