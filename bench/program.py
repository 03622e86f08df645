"""Runs the built animac on rigs that are held as tables."""

from __future__ import annotations

import json
import os
import resource
import subprocess
import tempfile
import tomllib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from figure import Array, Table

ROOT = Path(__file__).resolve().parent.parent
ANIMAC = str(Path(os.environ.get("ANIMAC_BUILD_DIR", ROOT / "build")) / "animac")


def cpu_seconds(job: Callable[[], object]) -> float:
    """Of the programs that the job runs."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    job()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def boxer() -> Table:
    return tomllib.loads((ROOT / "bench" / "boxer.toml").read_text(encoding="utf-8"))


def dancer() -> Table:
    return tomllib.loads((ROOT / "rigs" / "dancer.toml").read_text(encoding="utf-8"))


def toml(rig: Table) -> str:
    lines = []
    for name, entry in rig.items():
        if name == "format":
            continue
        for table in entry if isinstance(entry, list) else [entry]:
            lines.append(f"[[{name}]]" if isinstance(entry, list) else f"[{name}]")
            lines += [f"{key} = {json.dumps(value)}" for key, value in table.items()]
    return "\n".join(lines) + "\n"


def run(command: str, rig: Table, *flags: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rig.toml"
        path.write_text(toml(rig), encoding="utf-8")
        return subprocess.check_output([ANIMAC, command, str(path), *flags])


def render(rig: Table, rate: int, channels: str, seconds: float) -> Array:
    raw = run("render", rig, "-o", "-", f"--rate={rate}", f"--channels={channels}", f"--seconds={seconds}")
    return np.frombuffer(raw, np.float32).astype(float).reshape(-1, channels.count(",") + 1)
