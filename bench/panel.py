"""Drags in the real window, on Xvfb, while the dancer plays through a JACK server: are there dropouts?"""

from __future__ import annotations

import argparse
import math
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import program
from knobs import running

RATE = 192000
BUILD_TAB = (190, 18)


def xdotool(*words: object) -> None:
    subprocess.run(["xdotool", *map(str, words)], check=True, stdout=subprocess.DEVNULL)


def stir(x: int, y: int, seconds: float) -> None:
    """Round and round from there with the button down, 60 moves a second."""
    moves: list[object] = []
    for step in range(60):
        angle = step * math.tau / 60
        moves += ["mousemove", round(x + 60 * math.sin(angle)), round(y + 60 - 60 * math.cos(angle)), "sleep", 0.016]
    xdotool("mousemove", x, y, "sleep", 0.2, "mousedown", 1)
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        xdotool(*moves)
    xdotool("mouseup", 1)


def perform(title: str, view: str, buffer: int, work: Callable[[], None]) -> int:
    server = ["jackd", "-n", os.environ["JACK_DEFAULT_SERVER"], "-R", "-d", "dummy", f"-r{RATE}", f"-p{buffer}", "-P4"]
    with tempfile.TemporaryDirectory() as folder, running(server):
        subprocess.run(["jack_wait", "-w", "-t", "10"], capture_output=True, check=True)
        with running(["env", f"XDG_CONFIG_HOME={folder}", program.ANIMAC, "play", "--device=system [JACK]", view]) as play:
            assert play.stdout is not None and play.stdout.readline().startswith("playing")
            time.sleep(1)
            work()
            play.terminate()
            summary = play.stdout.read().splitlines()[-1]
    print(f"{title}: {summary}")
    found = re.search(r"dropouts (\d+)", summary)
    assert found is not None
    return int(found[1])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20, help="of each kind of dragging")
    parser.add_argument("--buffer", type=int, default=4096)
    arguments = parser.parse_args()
    seconds, buffer = arguments.seconds, arguments.buffer
    os.environ.update(JACK_DEFAULT_SERVER=f"animac-bench-{os.getpid()}", JACK_NO_AUDIO_RESERVATION="1", GDK_SCALE="1")

    with running(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x720x24"]) as display:
        assert display.stdout is not None
        os.environ["DISPLAY"] = ":" + display.stdout.readline().strip()

        def pose() -> None:
            stir(670, 290, seconds / 2)  # her torso
            stir(420, 120, seconds / 2)  # the background

        def build() -> None:
            xdotool("mousemove", *BUILD_TAB, "sleep", 0.2, "click", 1, "sleep", 0.5)
            stir(1130, 112, seconds)  # a bone's outline: each move builds a new program

        def stall() -> None:
            display.send_signal(signal.SIGSTOP)
            time.sleep(seconds)
            display.send_signal(signal.SIGCONT)

        perform("no window, for comparison", "--headless", buffer, lambda: time.sleep(seconds))
        jobs = {"posing": pose, "building": build, "the display stopped": stall}
        dropouts = sum(perform(title, "--panel", buffer, work) for title, work in jobs.items())
    print(f"dropouts with the window: {dropouts}: {'MISSED' if dropouts else 'met'}")
    return 1 if dropouts else 0


if __name__ == "__main__":
    sys.exit(main())
