"""Compares what `animac import` solves from optical markers with CMU's own solution.

FOLDER holds 01_01.c3d from mocap.cs.cmu.edu, and 01_01.bvh from the cgspeed conversion. Any other
C3D files there are imported too. Distances are given from that BVH file as it is, and with two bones
restored that it lacks. The exit status is for the second.
"""

from __future__ import annotations

import argparse
import csv
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from bvh import Bvh
from figure import Array
from program import ANIMAC, cpu_seconds

CMU_UNIT_MM = 56.444
JOINTS = {"elbows": "forearm", "wrists": "hand", "knees": "leg", "ankles": "foot"}
BONES = {"elbows": "forearm", "wrists": "hand", "knees": "shin", "ankles": "foot"}


def limb_joints(bvh: Bvh, names: dict[str, str]) -> Array:
    """By frame and joint."""
    joints = [bvh.names.index(side + name) for name in names.values() for side in ("left", "right")]
    places, _ = bvh.pose(joints)
    return np.stack([places[joint] for joint in joints], 1)


def cmu_joints(path: Path, restored: bool) -> Array:
    """In the C3D file's axes and millimetres.

    The BVH file has CMU's angles, but gives no length to two bones of CMU's skeleton, which leaves
    the arms 12 cm too low and the wrists in mid-forearm. In CMU's ASF files the thorax is as long
    as the upper back, and the wrist bone is half the radius. They are restored from that, and not
    from any marker.
    """
    bvh = Bvh(path)
    for side in ("left", "right") if restored else ():
        for joint, like, share in ((side + "shoulder", "spine1", 1), (side + "fingerbase", side + "hand", 0.5)):
            bvh.offsets[bvh.names.index(joint)] = share * bvh.offsets[bvh.names.index(like)]
    return limb_joints(bvh, JOINTS | {"wrists": "fingerbase"})[1:, :, [2, 0, 1]] * CMU_UNIT_MM


def read_points(data: bytes) -> Array:
    """Of an Intel file of floats, with no analogue channels."""
    _, points, _, first, last, _, _, block = struct.unpack_from("<6HfH", data)
    values = np.frombuffer(data, "<f4", (last - first + 1) * points * 4, (block - 1) * 512)
    return values.reshape(-1, points, 4).astype(float)


def with_points(data: bytes, points: Array) -> bytes:
    return data[: (struct.unpack_from("<H", data, 16)[0] - 1) * 512] + points.astype("<f4").tobytes()


def without_labels(data: bytes, random: np.random.Generator) -> bytes:
    """Blanks the labels, and puts the points of every frame in an order of its own."""
    at = data.index(b"LABELS", 512) + 6
    while data[at + 2 : at + 4] != b"\xff\x02" or data[at + 5] < struct.unpack_from("<H", data, 2)[0]:
        at = data.index(b"LABELS", at) + 6
    size = data[at + 4] * data[at + 5]
    blank = data[: at + 6] + b" " * size + data[at + 6 + size :]
    return with_points(blank, np.array([random.permutation(row) for row in read_points(data)]))


def with_gaps(data: bytes, random: np.random.Generator) -> bytes:
    """Hides a tenth of the samples, in gaps of 0.1 to 1 s."""
    points = read_points(data)
    hidden = np.zeros(points.shape[:2], bool)
    while hidden.mean() < 0.1:
        start = random.integers(len(points))
        hidden[start : start + random.integers(12, 121), random.integers(points.shape[1])] = True
    points[hidden] = (0, 0, 0, -1)
    return with_points(data, points)


def run_import(file: Path, rig: Path) -> tuple[subprocess.CompletedProcess[str], float]:
    command: list[str | Path] = [ANIMAC, "import", file, "-o", rig, "--overwrite"]
    done: list[subprocess.CompletedProcess[str]] = []
    cpu_s = cpu_seconds(lambda: done.append(subprocess.run(command, capture_output=True, text=True)))
    return done[0], cpu_s


def rig_miss_mm(rig: Path, reference: Array) -> float:
    """The mean miss of the rig as it plays, after the one best shift, turn and scale for the take."""
    seconds = range(len(reference) // 120 + 1)
    rows = []
    for second in seconds:
        text = subprocess.check_output([ANIMAC, "pose", rig, f"--time={second + 0.001}"], text=True)
        starts = {row[0]: row[1:4] for row in csv.reader(text.splitlines())}
        rows += [starts[f"{bone}_{side}"] for bone in BONES.values() for side in "lr"]
    ours, theirs = np.array(rows, float), reference[[120 * second for second in seconds]].reshape(-1, 3)
    ours, theirs = ours - ours.mean(0), theirs - theirs.mean(0)
    left, sizes, right = np.linalg.svd(ours.T @ theirs)
    return float(np.linalg.norm(ours @ left @ right * sizes.sum() / (ours**2).sum() - theirs, axis=1).mean())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    folder: Path = arguments.folder
    random = np.random.default_rng(arguments.seed)
    data = (folder / "01_01.c3d").read_bytes()
    supplied, restored = (cmu_joints(folder / "01_01.bvh", restores) for restores in (False, True))
    cases = [
        ("as recorded", data, 40),
        ("no labels", without_labels(data, random), 50),
        ("a tenth in gaps", with_gaps(data, random), 50),
        ("both", without_labels(with_gaps(data, random), random), 50),
    ]
    passed = True
    print(f"{'mm from the BVH file':30}" + "".join(f"{name:>8}" for name in [*JOINTS, "mean", "worst"]))
    with tempfile.TemporaryDirectory() as scratch:
        file, rig = Path(scratch) / "take.c3d", Path(scratch) / "take.toml"
        for name, content, target in cases:
            file.write_bytes(content)
            done, cpu_s = run_import(file, rig)
            print(done.stderr, end="")
            done.check_returncode()
            ours = limb_joints(Bvh(rig.with_suffix(".solved.bvh")), JOINTS)[..., [0, 2, 1]] * (10, -10, 10)
            played = rig_miss_mm(rig, restored)
            print(f"{name} (target {target}): {cpu_s:.2f} s of CPU (10); the rig as it plays, {played:.1f}")
            for kind, reference in (("as supplied", supplied), ("with two bones restored", restored)):
                miss = np.linalg.norm(ours - reference, axis=2)
                figures = [*miss.mean(0).reshape(-1, 2).mean(1), miss.mean(), miss.max()]
                print(f"  {kind:28}" + "".join(f"{figure:8.1f}" for figure in figures))
            passed = passed and max(np.linalg.norm(ours - restored, axis=2).mean(), played) <= target and cpu_s <= 10
        for file in sorted(folder.glob("*.c3d")):
            done, cpu_s = run_import(file, rig)
            print(f"{file.name}: status {done.returncode}, {cpu_s:.2f} s\n{done.stderr}", end="")
            passed = passed and (done.returncode == 0 or "lacks the markers" in done.stderr)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
