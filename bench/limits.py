"""Tries each stated limit from both sides, under a memory cap.

At its limit a command must work. One past it, it must refuse with a message that names the limit.
Times are the processor's, so a busy machine changes them little.
"""

from __future__ import annotations

import argparse
import contextlib
import resource
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from limit_cases import LIMITS, MB, Limit
from program import ANIMAC

CAP_MB = 2048
MOST_WORKING_S = 30
MOST_REFUSING_S = 5


@dataclass
class Outcome:
    status: int
    message: str
    seconds: float
    megabytes: float


def confine() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_MB * MB, CAP_MB * MB))
    resource.setrlimit(resource.RLIMIT_CPU, (2 * MOST_WORKING_S, 2 * MOST_WORKING_S))


def run(arguments: list[str]) -> Outcome:
    timer = [shutil.which("gtime") or "/usr/bin/time", "-o", "used", "-f", "%U %S %M"]
    done = subprocess.run([*timer, ANIMAC, *arguments], capture_output=True, preexec_fn=confine)
    user, system, kilobytes = map(float, Path("used").read_text().split()[-3:])
    return Outcome(done.returncode, done.stderr.decode().strip(), user + system, kilobytes / 1024)


def attempt(limit: Limit, count: int) -> Outcome:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        return run(limit.ask(count))


def judge(limit: Limit) -> bool:
    within = attempt(limit, limit.most) if limit.is_reachable else None
    past = attempt(limit, limit.most + limit.step)
    faults = []
    if within and (within.status != 0 or within.seconds > MOST_WORKING_S):
        faults.append(f"at the limit, status {within.status}: {within.message[:300]}")
    is_clear = limit.refusal in past.message and len(past.message) < 2000
    is_quick = past.seconds <= (MOST_WORKING_S if limit.is_found_late else MOST_REFUSING_S)
    statuses = (0,) if limit.only_warns else (1, 2)
    if past.status not in statuses or not is_clear or not is_quick:
        faults.append(f"past it, status {past.status}: {past.message[:300]}")
    costs = [f"{each.seconds:7.2f} {each.megabytes:6.0f}" if each else " " * 14 for each in (within, past)]
    print(f"{limit.name:28} {limit.most:14,} {costs[0]}  {costs[1]}", *faults, sep="\n  FAILED ", flush=True)
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/run limits", description=__doc__)
    parser.add_argument("words", nargs="*", help="tries only the limits with one of these in their names")
    words = parser.parse_args().words
    chosen = [limit for limit in LIMITS if not words or any(word in limit.name for word in words)]
    if not chosen:
        parser.error("no limit has such a name")
    print(f"{'':43} {'at it: s':>8}{'MB':>6}  {'past: s':>7} {'MB':>6}")
    passed = sum(judge(limit) for limit in chosen)
    print(f"{passed} of {len(chosen)} hold within {CAP_MB} MB, {MOST_WORKING_S} s and {MOST_REFUSING_S} s")
    return 0 if passed == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
