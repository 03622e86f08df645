"""Plays a show through JACK for half an hour with a MIDI flood, OSC, a live body, reloads, replugging and a take at once.

docs/performance.md gives the method.
"""

from __future__ import annotations

import argparse
import math
import os
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import program
import soak_show
from soak_stalls import check_callbacks
from soak_tape import check_tape
from vmc_sender import message

BUILD = Path(program.ANIMAC).parent
BUFFER_S = 1024 / 192000
OSC_A_SECOND = 200
POSES_A_SECOND = 60
RELOAD_S = 2
MOST_GROWTH_KB = 1024
MOST_SWELLING = 1.1  # of resident memory
OWN_SHARE = 0.5  # of a buffer's time; the rest is for the server and its other clients


@dataclass
class Setup:
    rate: int
    channels: str
    buffer: int

    @property
    def most_us(self) -> int:
        return int(OWN_SHARE * 1e6 * self.buffer / self.rate)


@dataclass
class Run:
    said: str = ""
    resident_kb: list[int] = field(default_factory=list)  # each second
    handles: list[int] = field(default_factory=list)  # open files and threads, more often
    heap_kb: list[int] = field(default_factory=list)  # in use, likewise
    osc: int = 0
    poses: int = 0
    saves: int = 0
    flood: list[int] = field(default_factory=list)
    control: list[int] = field(default_factory=list)


@contextmanager
def running(command: list[str], log: Path | None = None, **environment: str) -> Iterator[subprocess.Popen[str]]:
    with ExitStack() as stack:
        out: IO[str] | int = stack.enter_context(log.open("w")) if log else subprocess.PIPE
        errors = subprocess.STDOUT if log else subprocess.DEVNULL
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=out, stderr=errors, text=True, env=os.environ | environment
        ) as process:
            try:
                yield process
            finally:
                process.terminate()


@contextmanager
def server(name: str, setup: Setup, folder: Path) -> Iterator[None]:
    driver = ["-d", "dummy", f"-r{setup.rate}", f"-p{setup.buffer}", "-P8"]
    with running(["jackd", "-n", name, "-R", "-P70", *driver], folder / name):
        subprocess.run(["jack_wait", "-s", name, "-w", "-t", "20"], capture_output=True, check=True)
        yield


def watching(path: Path, setup: Setup) -> dict[str, str]:
    return {
        "LD_PRELOAD": str(BUILD / "libbench_soak_watch.so"),
        "SOAK_WATCH": str(path),
        "SOAK_LONG_US": str(setup.most_us),
    }


def await_ports(play: subprocess.Popen[str], log: Path) -> dict[str, tuple[str, int]]:
    while "playing on" not in (said := log.read_text(encoding="utf-8")):
        if play.poll() is not None:
            raise RuntimeError(log.read_text(encoding="utf-8"))
        time.sleep(0.05)
    return {kind: ("127.0.0.1", int(port)) for kind, port in re.findall(r"(OSC|VMC) on .*:(\d+)", said)}


def free_port() -> int:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def harry(run: Run, play: subprocess.Popen[str], ports: dict[str, tuple[str, int]], show: Path, seconds: float) -> None:
    """Sends OSC and the body, saves the show and notes the memory, until the time is up."""
    process = Path(f"/proc/{play.pid}")
    began = time.monotonic()
    next_pose = 0.0
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        while (now := time.monotonic() - began) < seconds and play.poll() is None:
            for address in ("/camera/yaw", "/bone/*[Hh]ead/twist"):
                sender.sendto(message(address, 60 * math.sin(now)), ports["OSC"])
                run.osc += 1
            if now >= next_pose and (pose := soak_show.body_packet(now)):
                sender.sendto(pose, ports["VMC"])
                run.poses += 1
                next_pose = (int(now * POSES_A_SECOND) + 1) / POSES_A_SECOND
            if RELOAD_S * (run.saves + 1) < now < seconds - 1:
                run.saves += 1
                soak_show.save_show(show, run.saves)
            if now >= len(run.resident_kb):
                status = (process / "status").read_text(encoding="utf-8")
                run.resident_kb.append(int(re.findall(r"RssAnon:\s*(\d+)", status)[0]))
            if now >= len(run.handles) / 5:  # a controller is unplugged for under a second
                run.handles.append(len(os.listdir(process / "fd")) + len(os.listdir(process / "task")))
            time.sleep(max(began + run.osc / OSC_A_SECOND - time.monotonic(), 0))


def perform(folder: Path, seconds: float, setup: Setup) -> Run:
    run = Run()
    show, log = folder / "show.toml", folder / "said"
    soak_show.write_pieces(folder)
    soak_show.save_show(show, 0)
    stage, aside = "animac-soak", "animac-soak-control"
    peer = str(BUILD / "bench_soak_peer")
    flags = ["--headless", "--device=system [JACK]", f"--channels={setup.channels}", "--monitor=system [JACK]"]
    flags += [f"--osc={free_port()}", "--vmc=0", f"--record={folder / 'take.wav'}"]
    with server(stage, setup, folder), server(aside, setup, folder), running(
        [program.ANIMAC, "play", str(show), *flags],
        log,
        JACK_DEFAULT_SERVER=stage,
        XDG_CONFIG_HOME=str(folder),
        DBUS_SYSTEM_BUS_ADDRESS=f"unix:path={folder}/no-bus",
        **watching(folder / "watched", setup),
    ) as play:
        ports = await_ports(play, log)
        with running([peer, "flood"], JACK_DEFAULT_SERVER=stage) as flood:
            watch = watching(folder / "watched-control", setup)
            with running([peer, "control"], None, JACK_DEFAULT_SERVER=aside, **watch) as control:
                harry(run, play, ports, show, seconds)
                run.heap_kb = [int(word) for word in (folder / "watched.heap").read_text(encoding="utf-8").split()]
                run.control = [int(word) for word in control.communicate()[0].split()]
            run.flood = [int(word) for word in flood.communicate()[0].split()]
        play.terminate()
        play.wait()
        run.said = log.read_text(encoding="utf-8")
        if play.returncode != 0:
            raise RuntimeError(f"animac ended with {play.returncode}: {run.said[-2000:]}")
    return run


def check_memory(run: Run) -> tuple[bool, str]:
    """Pieces differ in size, so it goes by the low values of a fifth of the run, or of a round of the set at least.

    The first fifth is for warming up. Resident memory has the heap's holes too, which come and go.
    """
    share = max(0.2, soak_show.ROUND_S / len(run.resident_kb))

    def early_and_late(values: list[int], lowest: float) -> list[float]:
        fifth, count = len(values) // 5, round(share * len(values))
        parts = values[fifth : fifth + count], values[-count:]
        return [statistics.fmean(sorted(part)[: 1 + int(lowest * count)]) for part in parts]

    heap = early_and_late(run.heap_kb, 0.5)  # any one rank may fall between two pieces' sizes
    resident, handles = early_and_late(run.resident_kb, 0), early_and_late(run.handles, 0)
    return (
        heap[1] - heap[0] <= MOST_GROWTH_KB and resident[1] <= MOST_SWELLING * resident[0] and handles[1] <= handles[0],
        f"memory, early and late: {heap[0] / 1024:.1f} and {heap[1] / 1024:.1f} MB of heap in use;"
        f" {resident[0] / 1024:.0f} and {resident[1] / 1024:.0f} MB resident ({max(run.resident_kb) / 1024:.0f} at most);"
        f" {handles[0]:.0f} and {handles[1]:.0f} files and threads",
    )


def check_load(run: Run) -> tuple[bool, str]:
    """That all of it really arrived. The server itself loses MIDI in a cycle that it drops."""
    summary = re.findall(r"(\d+) \((\d+) dropped.* (\d+) \((\d+) ignored.* (\d+) good, (\d+) malformed", run.said)[0]
    midi, dropped, osc, ignored, poses, malformed = map(int, summary)
    _, sent, plugged, taken = run.flood
    reloads = len(re.findall("^reloaded ", run.said, re.MULTILINE))
    return (
        dropped == ignored == malformed == 0
        and midi > 0.99 * sent
        and (osc, poses, reloads, taken) == (run.osc, run.poses, run.saves, plugged),
        f"load: {midi} MIDI messages heard and {dropped} dropped, {osc} of {run.osc} OSC messages,"
        f" {poses} of {run.poses} poses, {reloads} of {run.saves} reloads, {taken} of {plugged} replugs",
    )


def checks(folder: Path, run: Run, setup: Setup) -> Iterator[tuple[bool, str]]:
    yield check_load(run)
    yield check_memory(run)
    print(f"the server had {run.flood[0]} dropouts, and the control's had {run.control[0]}")
    yield from check_callbacks(folder / "watched", folder / "watched-control", setup.most_us)
    yield from check_tape(folder, float(re.findall(r"played ([\d.]+) s", run.said)[0]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30, help="the take needs 160 MB for each")
    parser.add_argument("--rate", type=int, default=192000)
    parser.add_argument("--channels", default="x,y,z,audio_left,audio_right", help="up to eight")
    parser.add_argument("--buffer", type=int, help="samples; by default the power of two nearest to 5.3 ms")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the show, the take and the logs")
    options = parser.parse_args()
    if options.minutes < 1.5:
        parser.error("--minutes must be at least 1.5, to go twice round the set")
    setup = Setup(options.rate, options.channels, options.buffer or 2 ** round(math.log2(BUFFER_S * options.rate)))
    os.environ.update(JACK_NO_AUDIO_RESERVATION="1", JACK_NO_START_SERVER="1")
    if options.keep:
        options.keep.mkdir()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(options.keep or name).resolve()
        run = perform(folder, 60 * options.minutes, setup)
        routine = r"reloaded|record(ed|ing)|rig \d of|MIDI from|nanoKONTROL2:out has gone|at \d+ s, load"
        print(*(line for line in run.said.splitlines() if not re.match(routine, line)), sep="\n")
        if "Cannot use real-time" in (folder / "animac-soak").read_text(encoding="utf-8"):
            print("the server was refused real-time priority, so expect the machine to drop out")
        all_met = True
        for met, text in checks(folder, run, setup):
            print(f"{text}: {'met' if met else 'MISSED'}", flush=True)
            all_met = all_met and met
        return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
