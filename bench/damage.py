"""When an X window was drawn in, as its server saw it."""

from __future__ import annotations

import ctypes
from ctypes import c_int, c_ulong, c_void_p


class DamageEvent(ctypes.Structure):
    _fields_ = [
        ("type", c_int),
        ("serial", c_ulong),
        ("send_event", c_int),
        ("display", c_void_p),
        ("drawable", c_ulong),
        ("damage", c_ulong),
        ("level", c_int),
        ("more", c_int),
        ("time_ms", c_ulong),
        ("padding", c_ulong * 24),  # to the size of any XEvent
    ]


class Drawings:
    def __init__(self, window: int) -> None:
        self.xlib = ctypes.CDLL("libX11.so.6")
        self.xlib.XOpenDisplay.restype = c_void_p
        self.display = c_void_p(self.xlib.XOpenDisplay(None))
        every_rectangle = 0
        ctypes.CDLL("libXdamage.so.1").XDamageCreate(self.display, c_ulong(window), every_rectangle)

    def wait(self) -> int:
        """The time of the next one, in ms."""
        event = DamageEvent(more=1)
        while event.more:
            self.xlib.XNextEvent(self.display, ctypes.byref(event))
        return int(event.time_ms)

    def take(self) -> list[int]:
        """The times of all since the last call."""
        times = []
        while self.xlib.XPending(self.display):
            times.append(self.wait())
        return times
