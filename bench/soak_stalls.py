"""Reads what soak_watch.cpp saw, and names the cause of each callback that stalled."""

from __future__ import annotations

import bisect
import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

USER_FRAMES_FOLLOW = 2**64 - 512  # PERF_CONTEXT_USER
MOVING_A_PAGE = re.compile(r"migration_entry_wait|softleaf_entry_wait")
INTERRUPT = re.compile(r"handle_softirqs|__do_softirq")


class Stack(NamedTuple):
    kernel: list[str]  # the innermost first
    user: str  # as FILE+ADDRESS, for addr2line

    def __str__(self) -> str:
        return " < ".join([*self.kernel, self.user])


@dataclass
class Stall:
    stacks: dict[str, list[Stack]]  # at each "switch", "fault" and "tick"
    call: int
    wall_us: int
    cpu_us: int  # without what a hypervisor admits to having stolen
    waits: int  # voluntary switches
    preemptions: int
    minor_faults: int
    major_faults: int
    tick_us: int  # 0 if there are no stacks to go by

    @property
    def waited(self) -> bool:
        return self.waits + self.major_faults > 0

    @property
    def waited_for_moved_page(self) -> bool:
        """And for nothing else. Linux moves even locked pages when it compacts memory."""
        moves = sum(bool(MOVING_A_PAGE.search(str(stack))) for stack in self.stacks["switch"])
        return self.major_faults == 0 and 0 < self.waits <= moves

    @property
    def own_us(self) -> int:
        """The most that it can have run for.

        Processor time also counts interrupts, and times when the host holds a virtual processor still. No tick comes then.
        """
        own = sum(not INTERRUPT.search(str(stack)) for stack in self.stacks["tick"])
        return min((own + 1) * self.tick_us, self.cpu_us) if self.tick_us else self.cpu_us

    def __str__(self) -> str:
        lines = [
            f"callback {self.call}: {self.wall_us} us by the clock, {self.cpu_us} of processor time, {self.own_us} running;"
            f" waits {self.waits}, preemptions {self.preemptions}, faults {self.minor_faults} minor and {self.major_faults} major"
        ]
        if not self.tick_us:
            lines.append("no stacks, which need root or kernel.perf_event_paranoid=1")
        if self.waited:
            lines += [f"{kind} at {stack}" for kind in ("switch", "fault") for stack in self.stacks[kind][:12]]
        elif self.tick_us:
            lines.append("ticks at " + ", ".join(map(str, self.stacks["tick"][:12])))
        return "\n    ".join(dict.fromkeys(lines))


@dataclass
class Client:
    name: str
    waited: int
    faulted: int
    longest_us: int
    by_us: npt.NDArray[np.int64]  # how many callbacks took each length of processor time
    stalls: list[Stall]


@functools.cache
def kernel_symbols() -> list[tuple[int, str]]:
    lines = Path("/proc/kallsyms").read_text(encoding="utf-8").splitlines()
    return sorted((int(words[0], 16), words[2]) for words in map(str.split, lines))


def kernel_function(address: int) -> str:
    return kernel_symbols()[bisect.bisect(kernel_symbols(), (address + 1, "")) - 1][1]


def read_files(maps: Path) -> dict[str, range]:
    """The addresses of each file that was mapped."""
    files: dict[str, range] = {}
    for first, last, name in re.findall(r"^(\w+)-(\w+) .*/(.*)", maps.read_text(encoding="utf-8"), re.MULTILINE):
        files[name] = range(files[name].start if name in files else int(first, 16), int(last, 16))
    return files


def read_stack(frames: list[int], files: dict[str, range]) -> Stack:
    """Only the first of the user's frames can be trusted, since programs keep no frame pointers."""
    kernel = list(takewhile(lambda frame: frame != USER_FRAMES_FOLLOW, frames))
    user = frames[len(kernel) + 1 :][:1]
    places = (f"{name}+{at - span.start:#x}" for at in user for name, span in files.items() if at in span)
    return Stack([kernel_function(frame) for frame in kernel[1:]], next(places, "?"))


def read_clients(path: Path) -> list[Client]:
    files = read_files(Path(f"{path}.maps"))
    clients: list[Client] = []
    stacks: dict[str, list[Stack]] = defaultdict(list)
    for kind, *words in map(str.split, path.read_text(encoding="utf-8").splitlines()):
        if kind == "client":
            waited, faulted, longest_us, *by_us = map(int, words[1:])
            clients.append(Client(words[0], waited, faulted, longest_us, np.array(by_us), []))
        elif kind == "stall":
            clients[-1].stalls.append(Stall(stacks, *map(int, words)))
            stacks = defaultdict(list)
        else:
            stacks[kind].append(read_stack([int(word) for word in words], files))
    return clients


def judge(client: Client, most_us: int) -> tuple[bool, str]:
    """A callback that was slow or waited counts against the client, unless its stacks show that the machine was the cause."""
    usual, rare, worst = np.searchsorted(client.by_us.cumsum(), np.array([0.5, 0.999, 1]) * client.by_us.sum())
    slow = int(client.by_us[most_us:].sum())
    held = [stall for stall in client.stalls if stall.own_us < most_us <= stall.cpu_us]
    moved = [stall for stall in client.stalls if stall.waited_for_moved_page]
    late = [stall for stall in client.stalls if stall.cpu_us < most_us <= stall.wall_us and not stall.waited]
    preempted = sum(stall.preemptions > 0 for stall in late)

    own = [stall for stall in client.stalls if stall.own_us >= most_us or (stall.waited and stall not in moved)]
    for stall in own[:5] + moved[:1]:
        print(f"{client.name}, {stall}")
    return (
        slow == len(held) and client.waited == len(moved),
        f"{client.name}: {client.by_us.sum()} callbacks took {usual} us of processor time at the median, {rare} at the 99.9th"
        f" percentile and {worst} at worst ({client.longest_us} by the clock); {client.faulted} met a page fault\n"
        f"  by the machine's doing, {len(moved)} waited while the kernel moved a page and {len(held)} were slow while the"
        f" processor was held; {preempted} more were late by preemption and {len(late) - preempted} by stolen time\n"
        f"  otherwise, {slow - len(held)} took {most_us} us or more and {client.waited - len(moved)} waited",
    )


def check_callbacks(watched: Path, control: Path, most_us: int) -> Iterator[tuple[bool, str]]:
    print(judge(read_clients(control)[0], most_us)[1])
    clients = read_clients(watched)
    if len(clients) != 2:
        yield False, f"{len(clients)} clients were watched, in place of the card's and MIDI's"
    for client in clients:
        yield judge(client, most_us)
