"""The picture and the pose, judged by geometry that was worked out apart from the program."""

import csv
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

try:
    import numpy as np

    import figure
    import meter
    import picture
    import program
except ImportError as missing:
    print(f"SKIPPED: {missing}")
    sys.exit()


class Boxer(unittest.TestCase):
    def test_keeps_every_limit(self):
        for setup in picture.SETUPS:
            self.assertEqual(setup.faults(setup.measure(picture.boxer(0))), [])

    def test_hiding_only_the_back_leaves_a_little_that_should_be_hidden(self):
        figures = picture.SETUPS[0].measure(picture.boxer(0) | {"beam": {"hide": "back"}})
        self.assertLessEqual(figures["stray"], 0.05)
        self.assertLessEqual(figures["missed"], 0.5)
        self.assertTrue(1 < figures["hidden"] <= 8, figures)

    def test_the_meter_sees_a_limb_out_of_place(self):
        moved = picture.boxer(0)
        moved["bone"][3]["phi"] += 20
        samples = program.render(moved, 48000, "x,y,z,depth", 0.1)
        figures = meter.measure(picture.boxer(0), samples, 48000)
        self.assertGreater(figures["stray"], 1)
        self.assertGreater(figures["missed"], 1)


class Posed(unittest.TestCase):
    def test_the_boxer_keeps_every_limit_in_other_poses_and_views(self):
        for seed in (1, 2, 3):
            for setup in picture.SETUPS:
                with self.subTest(seed=seed):
                    self.assertEqual(setup.faults(setup.measure(picture.boxer(seed))), [])

    def test_with_no_z_a_tangled_pose_is_joined_up_over_its_own_skin(self):
        setup = picture.SETUPS[2]
        self.assertLessEqual(setup.measure(picture.boxer(56))["spill"], setup.limits["spill"])


def shipped(name, rate, channels, *settings):
    """A twelfth of a second, once the fade is over."""
    flags = [f"--rate={rate}", f"--channels={channels}", "--seconds=0.125", *(f"--set={s}" for s in settings)]
    raw = subprocess.check_output([program.ANIMAC, "render", program.ROOT / "rigs" / f"{name}.toml", "-o", "-", *flags])
    return np.frombuffer(raw, np.float32).reshape(-1, channels.count(",") + 1)[-rate // 12 :]


def worst_square(samples):
    """The greatest share of a full beam in a square 0.02 wide, at offsets 0.004 apart."""
    light = samples[:, 2] if samples.shape[1] > 2 else None
    sums = np.histogram2d(*samples.T[:2], 510, [[-1.02, 1.02]] * 2, weights=light)[0].cumsum(0).cumsum(1)
    return (sums[5:, 5:] - sums[:-5, 5:] - sums[5:, :-5] + sums[:-5, :-5]).max() / len(samples)


def loudness(samples, rate):
    """In dB(A) by IEC 61672, less a constant."""
    f2 = np.fft.rfftfreq(len(samples), 1 / rate) ** 2
    gain = f2**2 / ((f2 + 20.6**2) * np.sqrt((f2 + 107.7**2) * (f2 + 737.9**2)) * (f2 + 12194**2))
    return 20 * np.log10(np.linalg.norm(np.fft.rfft(samples.T * np.hanning(len(samples))) * gain))


class Safety(unittest.TestCase):
    SETUPS = ((192000, "x,y,z"), (48000, "x,y"))

    def test_tiny_artwork_rasters_and_helices_burn_no_spot(self):
        for name in ("orrery", "title", "face", "original"):
            for setup in self.SETUPS:
                worst = [worst_square(shipped(name, *setup, f"camera.zoom={zoom}")) for zoom in (0.016, 0.04)]
                self.assertTrue(0.01 < max(worst) <= 0.1, (name, setup, worst))

    def test_a_blackout_is_10_db_quieter_than_the_dancer(self):
        for rate in (48000, 192000):
            dancer, dark = (loudness(shipped("dancer", rate, "x,y", f"beam.blackout={b}"), rate) for b in ("off", "on"))
            self.assertLess(dark, dancer - 10)

    def test_with_no_z_a_small_dancer_is_quieter_than_a_full_one(self):
        full, *small = (loudness(shipped("dancer", 48000, "x,y", f"camera.zoom={z}"), 48000) for z in (1, 0.12, 0.1, 0.05, 0.02))
        self.assertLess(max(small), full - 2)

    def test_with_z_a_blackout_is_small_yet_safe_if_z_is_unwired(self):
        dark = shipped("dancer", 48000, "x,y,z", "beam.blackout=on")[:, :2]
        self.assertLess(abs(dark).max(), 0.25)
        self.assertLess(worst_square(dark[:1000]), 0.1)

    def test_a_film_of_a_blackout_with_no_z_is_black_from_its_first_picture(self):
        def pictures(channels):
            with tempfile.TemporaryDirectory() as folder:
                flags = ["--rate=48000", f"--channels={channels}", "--set=beam.blackout=on", "--seconds=0.2"]
                program.run("render", program.boxer(), "-o", f"{folder}/%d.png", "--size=64", *flags)
                return {path.read_bytes() for path in Path(folder).iterdir()}

        self.assertEqual(len(pictures("x,y,z")), 1)
        self.assertEqual(pictures("x,y"), pictures("x,y,z"))


def random_rig(rng):
    bones = []
    for i in range(rng.integers(1, 30)):
        bone = {"name": f"b{i}", "length": rng.uniform(0, 0.6)}
        bone |= {key: rng.uniform(-720, 720) for key in ("theta", "phi", "twist")}
        bone |= {key: rng.uniform(-0.2, 0.2) for key in "xyz"}
        bone["joint"] = str(rng.choice(["absolute", "relative"]))
        if rng.random() < 0.5:
            bone["from"] = str(rng.choice(["navel", *(b["name"] for b in bones)]))
        bones.append(bone)
    return {"navel": {key: rng.uniform(-1, 1) for key in "xyz"}, "bone": bones}


class Pose(unittest.TestCase):
    def test_agrees_with_the_geometry_on_random_rigs(self):
        for seed in range(40):
            rig = random_rig(np.random.default_rng(seed))
            rows = list(csv.reader(program.run("pose", rig).decode().splitlines()))[1:]
            bones = figure.pose(rig)
            self.assertEqual([row[0] for row in rows], [bone.name for bone in bones])
            printed = np.array([row[1:] for row in rows], float)
            expected = [[*bone.start, *bone.end] for bone in bones]
            np.testing.assert_allclose(printed, expected, rtol=0, atol=1e-5, err_msg=f"seed {seed}")


if __name__ == "__main__":
    unittest.main()
