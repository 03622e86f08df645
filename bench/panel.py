"""Drags in the real window, on Xvfb, while the dancer plays through a JACK server: are there dropouts?

First it keeps the panel busy beside a projector: how many pictures does that show?
"""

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
from pathlib import Path

import program
from damage import Drawings
from knobs import running

RATE = 192000
BUILD_TAB = (190, 18)
LONGEST_GAP_MS = 100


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
        command = [program.ANIMAC, "play", "--device=system [JACK]", view]
        with running(["env", "-C", folder, f"XDG_CONFIG_HOME={folder}", *command]) as play:
            assert play.stdout is not None and play.stdout.readline().startswith("playing")
            time.sleep(1)
            work()
            assert title != "exporting" or set(os.listdir(folder)) - {"animac"}, "no export was begun"
            play.terminate()
            summary = play.stdout.read().splitlines()[-1]
    print(f"{title}: {summary}")
    found = re.search(r"dropouts (\d+)", summary)
    assert found is not None
    return int(found[1])


def write_torus(path: Path, rings: int) -> None:
    """A model that takes a second or so to import."""
    lines = []
    for i in range(rings):
        for j in range(rings):
            u, v = math.tau * i / rings, math.tau * j / rings
            reach = 1 + 0.4 * math.cos(v)
            lines.append(f"v {reach * math.cos(u):.5f} {0.4 * math.sin(v):.5f} {reach * math.sin(u):.5f}")
            corners = ((i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j))
            lines.append("f " + " ".join(str(a % rings * rings + b % rings + 1) for a, b in corners))
    path.write_text("\n".join(sorted(lines, key=lambda line: line[0] == "f")) + "\n", encoding="utf-8")


def project(seconds: float) -> int:
    """The longest time, in ms, that the projector showed one picture."""
    screens = ["-noreset", "-screen", "0", "1280x720x24", "-screen", "1", "800x600x24"]
    with tempfile.TemporaryDirectory() as folder, running(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", *screens]) as display:
        assert display.stdout is not None
        os.environ["DISPLAY"] = ":" + display.stdout.readline().strip()
        for number in range(2000):
            (Path(folder) / f"rig-{number}.toml").touch()
        write_torus(Path(folder) / "torus.obj", 200)

        def dialog() -> None:
            xdotool("key", "ctrl+o", "sleep", seconds)

        def model() -> None:
            xdotool("type", "torus.obj")
            xdotool("sleep", 0.5, "key", "Return")
            deadline = time.monotonic() + 60
            while not (Path(folder) / "torus.toml").exists():
                assert time.monotonic() < deadline, "the model was not imported"
                time.sleep(0.1)
            time.sleep(seconds)

        def build() -> None:
            xdotool("mousemove", *BUILD_TAB, "sleep", 0.2, "click", 1, "sleep", 0.5)
            stir(1130, 112, seconds)

        jobs = {
            "idle": lambda: time.sleep(seconds),
            "a dialog of 2,000 files": dialog,
            "opening a model": model,
            "building on it": build,
        }
        settings = [f"XDG_CONFIG_HOME={folder}", "SDL_RENDER_DRIVER=software", "SDL_FRAMEBUFFER_ACCELERATION=0"]
        flags = ["--virtual", "--rate=48000", "--channels=x,y", "--projector=2"]
        longest = 0
        with running(["env", "-C", folder, *settings, program.ANIMAC, "play", *flags]):
            find = ["xdotool", "search", "--sync", "--onlyvisible", "--name"]
            panel, wall = (int(subprocess.check_output([*find, name], timeout=30)) for name in ("^animac$", "^animac projector$"))
            xdotool("mousemove", "--screen", 0, 5, 5, "sleep", 1, "windowfocus", panel)
            drawings = Drawings(wall)
            for title, work in jobs.items():
                drawings.take()
                time.sleep(0.2)
                work()
                times = drawings.take()
                times.append(drawings.wait())  # so that a stall at the end counts in full
                gap = max(after - before for before, after in zip(times, times[1:]))
                rate = 1000 * (len(times) - 1) / (times[-1] - times[0])
                print(f"projector, {title}: {rate:.0f} pictures a second, longest gap {gap} ms")
                longest = max(longest, gap)
    return longest


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20, help="of each kind of dragging")
    parser.add_argument("--buffer", type=int, default=4096)
    parser.add_argument("--projector-only", action="store_true")
    arguments = parser.parse_args()
    seconds, buffer = arguments.seconds, arguments.buffer
    os.environ.update(JACK_DEFAULT_SERVER=f"animac-bench-{os.getpid()}", JACK_NO_AUDIO_RESERVATION="1", GDK_SCALE="1")

    gap = project(seconds)
    print(f"the projector's longest gap: {gap} ms (target {LONGEST_GAP_MS}): {'MISSED' if gap > LONGEST_GAP_MS else 'met'}")
    if arguments.projector_only:
        return int(gap > LONGEST_GAP_MS)

    with running(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x720x24"]) as display:
        assert display.stdout is not None
        os.environ["DISPLAY"] = ":" + display.stdout.readline().strip()

        def pose() -> None:
            stir(670, 290, seconds / 2)  # her torso
            stir(420, 120, seconds / 2)  # the background

        def build() -> None:
            xdotool("mousemove", *BUILD_TAB, "sleep", 0.2, "click", 1, "sleep", 0.5)
            stir(1130, 112, seconds)  # a bone's outline: each move builds a new program

        def export() -> None:
            xdotool("mousemove", 5, 5, "key", "ctrl+e", "sleep", 1, "key", "Return", "sleep", 1, "key", "Return")
            time.sleep(seconds)  # of a film of her

        def stall() -> None:
            display.send_signal(signal.SIGSTOP)
            time.sleep(seconds)
            display.send_signal(signal.SIGCONT)

        perform("no window, for comparison", "--headless", buffer, lambda: time.sleep(seconds))
        jobs = {"posing": pose, "building": build, "exporting": export, "the display stopped": stall}
        dropouts = sum(perform(title, "--panel", buffer, work) for title, work in jobs.items())
    print(f"dropouts with the window: {dropouts}: {'MISSED' if dropouts else 'met'}")
    return 1 if dropouts or gap > LONGEST_GAP_MS else 0


if __name__ == "__main__":
    sys.exit(main())
