"""The worst picture of the boxer over many poses and views, beside the limits that it must keep."""

from __future__ import annotations

import argparse
import sys
from dataclasses import dataclass

import numpy as np

import figure
import meter
import program
from figure import Table


@dataclass
class Setup:
    name: str
    rate: int
    channels: str
    limits: dict[str, float]  # the most, but for light the least

    def measure(self, rig: Table) -> dict[str, float]:
        return meter.measure(rig, program.render(rig, self.rate, self.channels, 0.1), self.rate)

    def faults(self, figures: dict[str, float]) -> list[str]:
        return [
            f"{self.name}: {name} is {figures[name]:.3g}, and the limit is {limit}"
            for name, limit in (self.limits | {"shimmer": 0.002}).items()
            if not (figures[name] >= limit if name == "light" else figures[name] <= limit)
        ]


SETUPS = [
    Setup("192 kHz", 192000, "x,y,z,depth", dict(stray=0.01, hidden=0.1, missed=0.2, light=78, uneven=1.5)),
    Setup("48 kHz", 48000, "x,y,z,depth", dict(stray=0.05, hidden=0.5, missed=1, light=68)),
    Setup("192 kHz, no Z", 192000, "x,y,depth", dict(stray=0.3, hidden=0.5, missed=0.2, spill=0.01)),
    Setup("48 kHz, no Z", 48000, "x,y,depth", dict(stray=1, hidden=1.5, missed=1, spill=0.02)),
]


def is_connected(rig: Table) -> bool:
    """Shoulders and hips are offsets in the world's axes, so a pose can tear a limb off."""
    bones = figure.pose(rig)
    skins = [bone.skin(600, np.random.default_rng(0))[0] for bone in bones]
    joined = [0]
    for i in joined:
        apart = [j for j in range(len(bones)) if j not in joined]
        joined += [j for j in apart if bones[i].distance_to_skin(skins[j]).min() < 0.002]
    return len(joined) == len(bones)


def boxer(seed: int) -> Table:
    """Seed 0 is the file's own. Even seeds bend its joints, odd ones throw them anywhere."""
    rig = program.boxer()
    if seed == 0:
        return rig
    rng = np.random.default_rng(seed)
    rest = [bone["phi"] for bone in rig["bone"]]
    while True:
        for bone, phi in zip(rig["bone"], rest):
            bone["theta"] = rng.uniform(0, 360)
            bone["phi"] = rng.uniform(0, 180) if seed % 2 else phi + rng.uniform(-50, 50)
        if is_connected(rig):
            break
    rig["camera"] = {
        "yaw": rng.uniform(0, 360),
        "pitch": rng.uniform(-90, 90),
        "roll": rng.uniform(0, 360),
        "perspective": 0.3 if seed % 3 == 0 else 0,
    }
    joints = np.array([end for bone in figure.pose(rig) for end in (bone.start, bone.end)])
    reach = np.abs(figure.Camera(rig["camera"]).project(joints)[:, :2]).max()
    rig["camera"]["zoom"] = min(1, 0.85 / reach)
    return rig


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--poses", type=int, default=60)
    rigs = [boxer(seed) for seed in range(parser.parse_args().poses)]

    faults = []
    for setup in SETUPS:
        results = [setup.measure(rig) for rig in rigs]
        for seed, figures in enumerate(results):
            faults += [f"pose {seed}, {fault}" for fault in setup.faults(figures)]
        worst = {name: (min if name == "light" else max)(r[name] for r in results) for name in results[0]}
        print(f"{setup.name:14}", "  ".join(f"{name} {value:.3f}" for name, value in worst.items()), flush=True)
    print("\n".join(faults) or "every pose is within every limit")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
