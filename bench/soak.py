"""Plays through JACK for half an hour with a MIDI flood, OSC, reloads, replugging and a take at once.

docs/performance.md gives the method.
"""

from __future__ import annotations

import argparse
import math
import os
import re
import socket
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import IO

import numpy as np

import program
from tape_reader import FLICKS_A_SECOND, Tape

BUILD = Path(program.ANIMAC).parent
RATE = 192000
REFRESH = 48
OSC_A_SECOND = 200
RELOAD_S = 2
MOST_GROWTH_KB = 1024
OWN_SHARE = 0.5  # of a buffer's time; the rest is for the server and its other clients


@dataclass
class Run:
    said: str = ""
    memory_kb: list[int] = field(default_factory=list)  # each second
    handles: list[int] = field(default_factory=list)  # open files and threads, likewise
    osc: int = 0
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
def server(name: str, buffer: int, folder: Path) -> Iterator[None]:
    with running(["jackd", "-n", name, "-R", "-P70", "-d", "dummy", f"-r{RATE}", f"-p{buffer}", "-P4"], folder / name):
        subprocess.run(["jack_wait", "-s", name, "-w", "-t", "20"], capture_output=True, check=True)
        yield


def osc_message(address: str, value: float) -> bytes:
    return address.encode().ljust(len(address) // 4 * 4 + 4, b"\0") + b",f\0\0" + struct.pack(">f", value)


def await_osc_port(play: subprocess.Popen[str], log: Path) -> int:
    while "playing on" not in log.read_text(encoding="utf-8"):
        if play.poll() is not None:
            raise RuntimeError(log.read_text(encoding="utf-8"))
        time.sleep(0.05)
    return int(re.findall(r"OSC on .*:(\d+)", log.read_text(encoding="utf-8"))[0])


def free_port() -> int:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def harry(run: Run, play: subprocess.Popen[str], port: int, rig: Path, seconds: float) -> None:
    """Sends OSC, saves the rig and notes the memory, until the time is up."""
    text = rig.read_text(encoding="utf-8")
    process = Path(f"/proc/{play.pid}")
    began = time.monotonic()
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        while (now := time.monotonic() - began) < seconds and play.poll() is None:
            for address in ("/camera/yaw", "/bone/arm_?/twist"):
                sender.sendto(osc_message(address, 60 * math.sin(now)), ("127.0.0.1", port))
                run.osc += 1
            if RELOAD_S * (run.saves + 1) < now < seconds - 1:
                run.saves += 1
                rig.with_suffix(".new").write_text(f"{text}\n[morph]\ntime = {1 + run.saves % 7}\n", encoding="utf-8")
                rig.with_suffix(".new").replace(rig)
            if now >= len(run.memory_kb):
                status = (process / "status").read_text(encoding="utf-8")
                run.memory_kb.append(int(re.findall(r"RssAnon:\s*(\d+)", status)[0]))
                run.handles.append(len(os.listdir(process / "fd")) + len(os.listdir(process / "task")))
            time.sleep(max(began + run.osc / OSC_A_SECOND - time.monotonic(), 0))


def perform(folder: Path, seconds: float, buffer: int) -> Run:
    run = Run()
    rig, log = folder / "dancer.toml", folder / "said"
    rig.write_bytes((program.ROOT / "rigs" / "dancer.toml").read_bytes())
    stage, aside = "animac-soak", "animac-soak-control"
    peer = str(BUILD / "bench_soak_peer")
    flags = ["--headless", "--device=system [JACK]", f"--osc={free_port()}", f"--record={folder / 'take.wav'}"]
    with server(stage, buffer, folder), server(aside, buffer, folder), running(
        [program.ANIMAC, "play", str(rig), *flags],
        log,
        JACK_DEFAULT_SERVER=stage,
        XDG_CONFIG_HOME=str(folder),
        DBUS_SYSTEM_BUS_ADDRESS=f"unix:path={folder}/no-bus",
        LD_PRELOAD=str(BUILD / "libbench_soak_watch.so"),
        SOAK_WATCH=str(folder / "watched"),
    ) as play:
        port = await_osc_port(play, log)
        with running([peer, "flood"], JACK_DEFAULT_SERVER=stage) as flood:
            with running([peer, "control"], JACK_DEFAULT_SERVER=aside) as control:
                harry(run, play, port, rig, seconds)
                run.control = [int(word) for word in control.communicate()[0].split()]
            run.flood = [int(word) for word in flood.communicate()[0].split()]
        play.terminate()
        play.wait()
        run.said = log.read_text(encoding="utf-8")
        if play.returncode != 0:
            raise RuntimeError(f"animac ended with {play.returncode}: {run.said[-2000:]}")
    return run


def verdict(met: bool, text: str) -> bool:
    print(f"{text}: {'met' if met else 'MISSED'}", flush=True)
    return met


def check_tape(folder: Path, played_s: float) -> bool:
    """Each frame begins one period after the last, and has the next number."""
    reels = sorted((Tape(path) for path in folder.glob("take*.wav")), key=lambda tape: int(tape.label["reel"]))
    starts, numbers = np.array([(frame.start, frame.word.number) for reel in reels for frame in reel.frames()]).T
    gaps = int(np.sum((np.abs(np.diff(starts) - FLICKS_A_SECOND / REFRESH) > 2) | (np.diff(numbers) % 2**14 != 1)))
    short_s = played_s - len(starts) / REFRESH  # the fade at the end is not taped
    return verdict(
        gaps == 0 and starts[0] == 0 and abs(short_s) < 0.25,
        f"tape: {len(starts)} frames in {len(reels)} file(s), {gaps} gaps, {short_s:.2f} s less than was played",
    )


def check_memory(run: Run) -> bool:
    """The first fifth is for warming up."""
    fifth = len(run.memory_kb) // 5
    early, late = (median(run.memory_kb[part]) for part in (slice(fifth, 2 * fifth), slice(-fifth, None)))
    print("memory, in MB at each tenth:", *(f"{kb / 1024:.1f}" for kb in run.memory_kb[:: max(fifth // 2, 1)]))
    handles = min(run.handles[fifth : 2 * fifth]), min(run.handles[-fifth:])
    return verdict(
        late - early <= MOST_GROWTH_KB and handles[1] <= handles[0],
        f"memory: {early / 1024:.1f} MB early, {late / 1024:.1f} MB late, {max(run.memory_kb) / 1024:.1f} MB at most;"
        f" files and threads {handles[0]}, then {handles[1]}",
    )


def check_dropouts(folder: Path, run: Run, buffer: int) -> bool:
    buffer_us = 1e6 * buffer / RATE
    print(f"the server had {run.flood[0]} dropouts; the control, which did nothing on its own, had {run.control[0]}")
    lines = [line.split() for line in (folder / "watched").read_text(encoding="utf-8").splitlines()]
    met = [len(lines) == 2]  # the card's client and MIDI's
    for name, calls, waited, faulted, longest_us, *counts in lines:
        by_us = np.array(counts, int)
        usual, rare, worst = np.searchsorted(by_us.cumsum(), np.array([0.5, 0.999, 1]) * by_us.sum())
        slow = int(by_us[int(OWN_SHARE * buffer_us) :].sum())
        text = (
            f"{name}: {calls} callbacks of {buffer_us:.0f} us took {usual} us of processor time at the median, {rare} at"
            f" the 99.9th percentile and {worst} at worst ({longest_us} by the clock); {slow} were slow, {waited} waited,"
            f" {faulted} met a page fault"
        )
        met.append(verdict(slow == 0 and int(waited) == 0, text))
    return all(met)


def check_load(run: Run) -> bool:
    """That all of it really arrived. The server itself loses MIDI in a cycle that it drops."""
    midi, dropped, osc, ignored = map(int, re.findall(r"(\d+) \((\d+) dropped.* (\d+) \((\d+) ignored", run.said)[0])
    _, sent, plugged, taken = run.flood
    reloads = run.said.count("reloaded dancer")
    return verdict(
        dropped == ignored == 0 and midi > 0.99 * sent and (osc, reloads, taken) == (run.osc, run.saves, plugged),
        f"load: {midi} MIDI messages heard and {dropped} dropped, {osc} of {run.osc} OSC messages,"
        f" {reloads} of {run.saves} reloads, {taken} of {plugged} replugs",
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30, help="the take needs 92 MB for each")
    parser.add_argument("--buffer", type=int, default=1024, help="samples, at 192 kHz")
    options = parser.parse_args()
    if options.minutes < 0.25:
        parser.error("--minutes must be at least 0.25")
    os.environ.update(JACK_NO_AUDIO_RESERVATION="1", JACK_NO_START_SERVER="1")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run = perform(folder, 60 * options.minutes, options.buffer)
        routine = r"reloaded|MIDI from|nanoKONTROL2:out has gone|at \d+ s, load"
        print(*(line for line in run.said.splitlines() if not re.match(routine, line)), sep="\n")
        if "Cannot use real-time" in (folder / "animac-soak").read_text(encoding="utf-8"):
            print("the server was refused real-time priority, so expect the machine to drop out")
        played_s = float(re.findall(r"played ([\d.]+) s", run.said)[0])
        met = [check_load(run), check_memory(run), check_dropouts(folder, run, options.buffer)]
        return 0 if check_tape(folder, played_s) and all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
