"""Tapes outlast editors, damage, crashes and later releases. The maths says what they must hold."""

import gzip
import itertools
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from dataclasses import replace
from pathlib import Path

try:
    import tomllib  # which Apple's Python lacks

    import numpy as np
    import soundfile

    import editors
    import program
    import takes
    from editors import Edit
    from tape_reader import FLICKS_A_SAMPLE, FLICKS_A_SECOND, GATE, RATE, Tape, names_crc
except ImportError as missing:
    print(f"SKIPPED: {missing}")
    sys.exit()

if not (shutil.which("sox") and shutil.which("ffmpeg")):
    print("SKIPPED: these need sox and ffmpeg")
    sys.exit()

PERIOD = RATE // 48
EXACT = 1e-6  # of a value's travel: a float's rounding


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.numbers = itertools.count()

    def path(self, ending=".wav"):
        return self.folder / f"{next(self.numbers)}x{ending}"

    def animac(self, *arguments, status=0, **options):
        """Returns what it wrote on standard error, and keeps the rest in `printed`."""
        command = [program.ANIMAC, *map(str, arguments)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        self.printed = done.stdout
        return done.stderr

    def use(self, rig):
        self.rig, self.rig_file = rig, self.path(".toml")
        self.rig_file.write_text(program.toml(rig), encoding="utf-8")

    def record(self, rig, *flags, seconds=1, sound=True):
        self.use(rig)
        if sound:
            soundfile.write(hiss := self.path(), takes.hiss(seconds), RATE, "FLOAT")
            flags += ("--sound", hiss)
        self.animac("render", self.rig_file, "--record", path := self.path(), "--seconds", seconds, *flags)
        self.tape = Tape(path)
        return self.tape

    def copy(self, *files, named=True):
        """What animac makes of a tape, as an untouched one, and its complaints."""
        flags = [word for file in files for word in ("--tape", file)]
        said = self.animac("render", *[self.rig_file] * named, *flags, "--record", path := self.path())
        return Tape(path), re.sub(r"(?m)^(animac: )?record(ing to|ed) .*\n", "", said)

    def save(self, samples):
        soundfile.write(path := self.path(), samples, RATE, "FLOAT")
        return path

    def assert_pose(self, frame, seconds, share=EXACT):
        wrong = takes.misses(frame.values, takes.values_at(self.rig, seconds), share)
        self.assertEqual(wrong, {}, f"the frame at sample {frame.pulse} is not the pose of {seconds} s")

    def assert_true_to_the_rig(self, tape, share=EXACT):
        frames = list(tape.frames())
        self.assertTrue(frames)
        for frame in frames:
            self.assert_pose(frame, frame.start / FLICKS_A_SECOND, share)
        return frames


class Format(Case):
    """A reader that knows only docs/tape-format.md gets everything back."""

    def test_a_take_has_its_frames_sound_and_label(self):
        tape = self.record(takes.puppet())
        frames = self.assert_true_to_the_rig(tape)
        self.assertEqual([frame.start for frame in frames], [n * FLICKS_A_SECOND // 48 for n in range(48)])
        self.assertEqual([frame.word.number for frame in frames], list(range(48)))
        self.assertEqual({frame.word.names for frame in frames}, {names_crc(f"é{i}" for i in range(4))})
        np.testing.assert_array_equal(tape.sound(), takes.hiss(1))
        self.assertEqual(tape.rig, self.rig_file.read_text(encoding="utf-8"))
        self.assertEqual([tape.label[key] for key in ("format", "origin", "begin", "reel")], [1, 0, 0, 1])

    def test_version_2_has_the_later_rows_that_are_in_use(self):
        self.assertEqual(next(self.record(takes.puppet(), seconds=0.125).frames()).word.version, 1)
        for bones in 2, 12, 50, 130:  # so that the directory falls in different places
            with self.subTest(bones=bones):
                frame = self.assert_true_to_the_rig(self.record(takes.dressed(bones), seconds=0.125))[0]
                self.assertEqual(frame.word.version, 2)
                self.assertEqual(set(frame.values), set(takes.NUMBERS | takes.CHOICES | takes.LATER))

    def test_the_label_has_what_was_set(self):
        tape = self.record(takes.puppet(), "--set", "camera.roll=30")
        self.assertEqual(tape.label["set"], ["camera.roll=30"])
        self.rig["camera"]["roll"] = 30
        self.assert_true_to_the_rig(tape)

    def test_a_show_with_more_reels_than_a_shell_lets_it_open_plays_whole(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_NOFILE, (24, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))

        pieces = [{"file": name, "length": 0.125, "fade": 0.0625, "then": "next"} for name in ["dancer", "boxer"] * 10]
        self.use({"rig": pieces})
        take, played, replayed = self.folder / "take.wav", self.path(), self.path()
        self.animac("render", self.rig_file, "--seconds=2.5", "--rate=48000", "--record", take, "-o", played)
        self.assertEqual(len(list(self.folder.glob("take*.wav"))), 39)
        self.assertEqual(self.animac("render", "--tape", take, "--rate=48000", "-o", replayed, preexec_fn=limit), "")
        self.assertEqual(soundfile.info(replayed).frames, soundfile.info(played).frames)

    def test_each_frame_lasts_as_long_as_a_moving_refresh_says(self):
        rig = takes.puppet()
        rig["clock"]["refresh"] = 66
        rig["oscillator"].append(takes.sine("clock.refresh", 0.9, 54))
        frames = self.assert_true_to_the_rig(self.record(rig, seconds=2))
        start = 0
        for frame in frames:
            self.assertAlmostEqual(frame.start / FLICKS_A_SECOND, start, delta=1e-6)
            start += 1 / takes.values_at(rig, start)["clock.refresh"][0]
        self.assertGreaterEqual(start, 2)
        self.assertGreater(len({frame.word.early for frame in frames}), 50)

    def test_huge_values_change_gear_and_no_sample_passes_one(self):
        rig = takes.puppet()
        rig["clock"]["turns"] = 65536
        rig["navel"] = {"y": -3e7, "z": 1e30}
        rig["bone"][2] |= {"length": 5000, "r": 40}
        rig["oscillator"] += [takes.sine("camera.roll", 0.26, 1e5), takes.sine("bone.é3.x", 0.27, 900)]
        tape = self.record(rig, sound=False)
        self.assert_true_to_the_rig(tape)
        self.assertLessEqual(abs(tape.samples).max(), 1)

    def test_a_large_rig_takes_more_gates_and_then_more_tracks(self):
        # It has 10 slots for each bone and 39 more, and a frame has room for 125 gates.
        for bones, gates, tracks in (28, 50, 8), (29, 51, 8), (80, 124, 8), (81, 125, 9), (100, 125, 10):
            with self.subTest(bones=bones):
                tape = self.record(takes.puppet(bones), seconds=0.125, sound=False)
                frames = self.assert_true_to_the_rig(tape)
                self.assertEqual((frames[0].word.gates, tape.samples.shape[1]), (gates, tracks))

    def test_a_label_too_large_for_its_chunk_lies_beside_the_tape(self):
        rig = takes.puppet(8)
        for seed, bone in enumerate(rig["bone"]):
            bone["profile"] = np.random.default_rng(seed).uniform(0.5, 1, 1000).tolist()
        tape = self.record(rig, seconds=0.125)
        self.assertEqual(tape.chunk(b"anim").rstrip(b"\0"), b"beside")
        self.assertEqual(tomllib.loads(tape.rig), rig)
        self.assert_true_to_the_rig(tape)
        self.assert_true_to_the_rig(self.copy(tape.path, named=False)[0])

    def test_a_late_start_is_in_the_label_and_the_time_stamp(self):
        tape = self.record(takes.puppet(), "--start", 100.03, sound=False)
        frames = self.assert_true_to_the_rig(tape)
        self.assertEqual(frames[0].start, 4801 * FLICKS_A_SECOND // 48)  # the frame that holds it
        self.assertEqual(frames[0].word.number, 4801)
        origin = 30006 * FLICKS_A_SECOND // 300
        times = [tape.label[key] for key in ("origin", "stamp", "begin")]
        self.assertEqual(times, [origin, origin, 10003 * FLICKS_A_SECOND // 100])
        self.assertEqual(tape.time_reference(), origin // FLICKS_A_SAMPLE)
        probe = ["ffprobe", "-v", "error", "-show_entries", "format_tags=time_reference", "-of", "csv=p=0"]
        self.assertEqual(int(subprocess.check_output([*probe, tape.path])), origin // FLICKS_A_SAMPLE)


class Version1(Case):
    """Every later release must pass these, with the files of version-1/ as they are."""

    KEPT = "version-1"

    def setUp(self):
        super().setUp()
        kept = Path(__file__).parent / self.KEPT
        self.rig_file = kept / "rig.toml"
        self.rig = tomllib.loads(self.rig_file.read_text(encoding="utf-8"))
        self.file = self.path()
        self.file.write_bytes(gzip.decompress((kept / "tape.wav.gz").read_bytes()))

    def check(self, file, named):
        # By `params` too, which does not rest on the version that is now written.
        for n in 0, 7, 23:
            command = [program.ANIMAC, "params", *[self.rig_file] * named, "--tape", file]
            text = subprocess.check_output([*command, f"--time={(n + 0.5) / 48}"], text=True)
            printed = dict(line.split(",") for line in text.splitlines())
            found = {}
            for run in takes.values_at(self.rig, 0):
                members = self.rig[run.split(".")[0]] if "*" in run else [{"name": ""}]
                paths = [run.replace("*", member["name"]) for member in members]
                words = takes.CHOICES.get(run, ["auto"])
                texts = [printed[path] for path in paths]
                found[run] = np.array([words.index(t) if t in words else float(t) for t in texts])
            self.assertEqual(takes.misses(found, takes.values_at(self.rig, n / 48), 1e-5), {})

        copy, complaints = self.copy(file, named=named)
        self.assertEqual(complaints, "")
        self.assertEqual(len(self.assert_true_to_the_rig(copy)), 24)
        tone = 0.5 * np.sin(2 * np.pi * 750 * np.arange(RATE // 2) / RATE)
        np.testing.assert_allclose(copy.sound()[:, 0], tone, atol=1e-4)

    def test_it_opens_with_its_label(self):
        self.check(self.file, named=False)

    def test_it_opens_stripped(self):
        self.check(self.save(soundfile.read(self.file, dtype="float32")[0]), named=True)


class Version2(Version1):
    """The same, of version-2/."""

    KEPT = "version-2"

    def test_its_label_may_hold_controls(self):
        self.file.write_bytes(gzip.decompress((Path(__file__).parent / "with-source/tape.wav.gz").read_bytes()))
        knobs = self.file.with_suffix(".mid")
        knobs.write_bytes(b"MThd\0\0\0\6\0\0\0\1\0\x18MTrk\0\0\0\x0c\0\xb0\1\x7f\0\xb0\2\x7f\0\xff\x2f\0")
        command = [program.ANIMAC, "params", "--tape", self.file, "--arm=navel.*", "--midi-file", knobs]
        text = subprocess.check_output([*command, "--time=0.09"], text=True)
        printed = dict(line.split(",") for line in text.splitlines())
        self.assertAlmostEqual(float(printed["navel.x"]), 0.25, delta=0.01)
        self.assertAlmostEqual(float(printed["navel.y"]), 0.5, delta=0.02)

    def test_a_reel_may_have_a_piece_that_leaves(self):
        for kept in (Path(__file__).parent / "with-transition").glob("*.gz"):
            self.file.with_name(kept.stem).write_bytes(gzip.decompress(kept.read_bytes()))
        command = [program.ANIMAC, "render", "--tape", self.file.with_name("tape.wav"), "--rate=48000", "-o-"]
        x = memoryview(subprocess.check_output(command)).cast("f")[::3]
        for frame, place in (1, -0.5), (5, 0), (8, 0.5):
            self.assertAlmostEqual(x[1000 * frame + 500], place, delta=0.001)

    def test_its_directory_outlasts_an_editor(self):
        tape = self.record(takes.dressed())
        for effects in ["rate", "44100"], ["vol", "-0.5", "highpass", "-1", "5"], ["trim", "0.0213"]:
            with self.subTest(effects):
                subprocess.run(["sox", "-V1", tape.path, "-b", "16", path := self.path(), *effects], check=True)
                frames = list(self.copy(path)[0].frames())
                self.assertGreater(len(frames), 45)
                for frame in frames[1:-1]:  # resampling may leave a sliver past the end
                    self.assert_pose(frame, frame.word.number / 48, 0.01)

    def test_stripped_it_refuses_other_warps_and_too_few_tracks(self):
        samples = soundfile.read(self.file, dtype="float32")[0]
        said = self.animac("params", self.rig_file, "--tape", self.save(samples[:, :4]), status=1)
        self.assertRegex(said, "only 4 of the tape's")
        self.use(self.rig | {"warp": self.rig["warp"][::-1]})
        said = self.animac("params", self.rig_file, "--tape", self.save(samples), status=1)
        self.assertIn("other warps", said)


class Edits:
    """With its rig named, a tape plays as it did after `editor` has been at it."""

    def setUp(self):
        super().setUp()
        self.record(takes.puppet())

    def edited(self, edit):
        if not edit.split:
            self.editor(edit, self.tape.path, [path := self.path()])
            return [path]
        (folder := self.path("")).mkdir()
        files = [folder / f"track-{n + 1}.wav" for n in range(self.tape.samples.shape[1])]
        self.editor(edit, self.tape.path, files)
        return files

    def check(self, edit, silent=True):
        with self.subTest(edit):
            copy, complaints = self.copy(*self.edited(edit))
            self.assert_survived(edit, copy)
            if silent:
                self.assertEqual(complaints, "")

    def assert_survived(self, edit, copy):
        """Each whole frame is in its place with its sound, and between them a pose is held."""
        share = 0.01 if edit.rate != RATE or edit.high_pass else 0.001
        originals = list(self.tape.frames())
        length = originals[0].word.gates * GATE
        whole, cut = [], []  # (where it is now, the original)
        for first, end, place in edit.places(len(self.tape.samples)):
            for frame in originals:
                if first - length < frame.pulse < end:
                    is_whole = first <= frame.pulse <= end - length
                    (whole if is_whole else cut).append((frame.pulse - first + place, frame))

        frames = list(copy.frames())
        for place, original in whole:
            frame = min(frames, key=lambda frame: abs(frame.pulse - place))
            self.assertAlmostEqual(frame.pulse, place, delta=0 if edit.rate == RATE else 1)
            self.assert_pose(frame, original.start / FLICKS_A_SECOND, share)
            heard = copy.sound()[frame.pulse + 50 : frame.pulse + 350] / edit.gain
            played = self.tape.sound()[original.pulse : original.pulse + 400]
            for track in range(2):
                delay = np.correlate(played[:, track], heard[:, track]).argmax() - 50
                self.assertAlmostEqual(delay, 0, delta=0 if edit.rate == RATE else 1)

        # A cut that takes nothing of a frame but a pilot's edge or its closing 0 may leave it good.
        for frame in frames:
            now = max(frame.pulse + 1, whole[0][0])  # the first pose is held until it comes
            since, held = [pair for pair in whole if pair[0] <= now][-1]
            since = since if frame.pulse + 1 >= whole[0][0] else -length
            maybe = [old for place, old in cut if since <= place <= now]
            poses = (takes.values_at(self.rig, old.start / FLICKS_A_SECOND) for old in [held, *maybe])
            wrong = min((takes.misses(frame.values, pose, share) for pose in poses), key=len)
            self.assertEqual(wrong, {}, f"the frame at sample {frame.pulse} is no pose of the take")

    def test_stripped_and_with_fewer_bits(self):
        for bits in 32, 24, 16:
            self.check(Edit(bits=bits))

    def test_quieter_or_inverted(self):
        for edit in Edit(gain=0.5), Edit(gain=0.5, bits=16), Edit(gain=-1):
            self.check(edit)

    def test_resampled(self):
        for rate in 44100, 96000:
            self.check(Edit(rate=rate))
            self.check(Edit(rate=rate, gain=0.5, bits=16))

    def test_resampled_and_back(self):
        self.editor(Edit(rate=44100, lead=100), self.tape.path, [there := self.path()])
        self.editor(Edit(bits=16), there, [back := self.path()])
        copy, complaints = self.copy(back)
        self.assert_survived(Edit(rate=44100, lead=100), copy)
        self.assertEqual(complaints, "")

    def test_padded(self):
        self.check(Edit(lead=12345, tail=23456))
        self.check(Edit(lead=1, tail=1, bits=16))
        self.check(Edit(rate=44100, lead=777, tail=4321, bits=16))

    def test_through_an_input_that_is_ac_coupled(self):
        for hz, poles in (2, 1), (5, 1), (2, 2), (5, 2):
            self.check(Edit(high_pass=hz, poles=poles, bits=24))
        self.check(Edit(high_pass=5, tail=3000))
        self.check(Edit(high_pass=5, rate=44100, gain=-0.5, bits=16, lead=5000, tail=9000))

    def test_split_into_mono_files_however_they_are_named(self):
        edit = Edit(split=True, bits=24)
        files = self.edited(edit)
        for names in files, files[:1], [files[0].parent]:
            copy, complaints = self.copy(*names)
            self.assert_survived(edit, copy)
            self.assertEqual(complaints, "")

    def test_cut_between_frames(self):
        self.check(Edit(pieces=((3 * PERIOD, 10 * PERIOD), (25 * PERIOD, 40 * PERIOD))))
        self.check(Edit(pieces=((0, 10 * PERIOD + 700), (25 * PERIOD + 700, 40 * PERIOD))))

    def test_spliced_by_whole_frames_in_the_middle_of_gates(self):
        for seed in range(4):
            places = np.random.default_rng(seed).integers(1, 50 * GATE, 9).tolist()
            pieces = [((5 * n + 2) * PERIOD + a, (5 * n + 5) * PERIOD + b)
                      for n, (a, b) in enumerate(itertools.pairwise(places))]
            self.check(Edit(pieces=tuple(pieces), bits=(32, 16)[seed % 2]), silent=False)

    def test_cut_and_spliced_anywhere_along_with_anything_else(self):
        for seed in range(12):
            self.check(random_edit(seed), silent=False)

    def test_a_splice_that_leaves_too_little_for_a_frame_loses_no_whole_one(self):
        self.record(takes.puppet() | {"clock": {"refresh": 80}}, seconds=0.25)
        self.check(Edit(pieces=((0, 5 * 600 + 150), (9 * 600 + 400, 20 * 600))), silent=False)

    def test_a_large_rig_through_a_steep_high_pass_or_at_a_low_rate(self):
        self.record(takes.puppet(60), seconds=0.5)
        self.check(Edit(high_pass=2, poles=2, bits=16))
        self.check(Edit(high_pass=5, poles=2, bits=16))
        self.assertEqual(self.copy(*self.edited(Edit(rate=32000)))[1], "")

    def test_gates_that_fill_each_frame_and_a_moving_refresh(self):
        self.record(takes.puppet(100), seconds=0.25)
        self.check(Edit(rate=44100, gain=0.5, bits=16))
        self.check(Edit(rate=44100, lead=333, tail=5000))
        rig = takes.puppet()
        rig["clock"]["refresh"] = 66
        rig["oscillator"].append(takes.sine("clock.refresh", 0.9, 54))
        self.record(rig)
        self.check(Edit(bits=16))
        self.check(Edit(rate=44100))


def random_edit(seed):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    rate = pick(RATE, RATE, 44100, 96000)
    places = [int((n + rng.uniform(0, 0.7)) * rate / 8) for n in range(8)]
    edit = Edit(rate, tuple(zip(places[::2], places[1::2])), gain=pick(1, 0.5), bits=pick(32, 24, 16))
    lead, tail = (pick(0, int(rng.integers(rate // 4))) for _ in range(2))
    return replace(edit, lead=lead, tail=tail, split=pick(False, False, False, True))


class Sox(Edits, Case):
    editor = staticmethod(editors.sox)


class Ffmpeg(Edits, Case):
    editor = staticmethod(editors.ffmpeg)


class Damage(Case):
    """Frames 20 to 22 are spoilt, so 19 is held until 23 and the performer is told."""

    def setUp(self):
        super().setUp()
        self.record(takes.puppet())

    def check(self, track, first, end, change):
        with self.subTest(track=track, first=first, end=end):
            samples = np.array(self.tape.samples)
            for n in 20, 21, 22:
                part = samples[n * PERIOD + first : n * PERIOD + end, track]
                part[:] = change(part)
            copy, complaints = self.copy(self.save(samples))
            frames = list(copy.frames())
            self.assertEqual([frame.pulse for frame in frames], list(range(0, RATE, PERIOD)))
            for n, frame in enumerate(frames):
                self.assert_pose(frame, (19 if 20 <= n <= 22 else n) / 48)
            self.assertRegex(complaints, r"^[^\n]*frames from 0\.417 to 0\.479 s are damaged[^\n]*\n$")

    def test_a_click(self):
        for track, place in (1, 19), (2, 3), (3, 100), (2, 387), (1, 395):
            self.check(track, place, place + 1, lambda part: part + 0.4)
        self.check(0, 100, 108, lambda part: part + 0.4)

    def test_no_click_is_taken_for_a_value_however_small_and_wherever_it_falls(self):
        self.record(takes.puppet(), seconds=10, sound=False)
        rng = np.random.default_rng(0)
        samples = np.array(self.tape.samples)
        for n in range(1, 479, 2):
            place = rng.integers(6 * GATE if n % 4 == 1 else 50 * GATE)  # pilots and angles, or any
            tracks = slice(None) if n % 5 == 0 else rng.integers(4)
            samples[n * PERIOD + place, tracks] += rng.choice([-1, 1]) * 10 ** rng.uniform(-3, 0)
        for n, frame in enumerate(self.copy(self.save(samples))[0].frames()):
            if takes.misses(frame.values, takes.values_at(self.rig, n / 48), 0.001):
                self.assertEqual(n % 2, 1)
                self.assert_pose(frame, (n - 1) / 48)

    def test_damage_that_runs_to_the_end_is_told_as_damage(self):
        for track, first, tail in itertools.product((0, 2), (20, 46), (0, RATE // 2)):
            with self.subTest(track=track, first=first, tail=tail):
                samples = np.pad(self.tape.samples, ((0, tail), (0, 0)))
                samples[first * PERIOD :, track] = 0
                copy, complaints = self.copy(self.save(samples))
                self.assertRegex(complaints, rf"^[^\n]*frames from {first / 48:.3f} to .* damaged[^\n]*\n$")
                self.assert_pose(list(copy.frames())[-1], (first - 1) / 48)

    def test_an_offset_is_no_damage(self):
        copy, complaints = self.copy(self.save(np.pad(self.tape.samples, ((0, 5000), (0, 0))) + 0.05))
        self.assertEqual(complaints, "")
        self.assert_pose(list(copy.frames())[-1], 47 / 48)

    def test_a_stretch_of_one_track_is_zeroed(self):
        for track, first, end in (0, 0, PERIOD), (0, 90, 200), (1, 0, PERIOD), (2, 16, 48), (3, 13, 300):
            self.check(track, first, end, lambda part: 0)

    def test_samples_that_are_not_numbers(self):
        for track, value in itertools.product((0, 2), (np.nan, np.inf, -np.inf, 3e38)):
            self.check(track, 27, 28, lambda part: value)

    def test_noise(self):
        rng = np.random.default_rng(0)
        for track, level in (0, 0.5), (1, 0.02), (2, 0.1), (slice(0, 4), 0.02):
            self.check(track, 0, PERIOD, lambda part: part + rng.normal(0, level, part.shape))

    def test_what_falls_between_frames_or_on_the_sound_spoils_no_pose(self):
        samples = np.array(self.tape.samples)
        samples[10 * PERIOD + 600 : 10 * PERIOD + 604] = [[0.9], [-0.9], [np.nan], [np.inf]]
        samples[20 * PERIOD : 21 * PERIOD, -2:] = np.nan
        copy, complaints = self.copy(self.save(samples))
        self.assertEqual(len(self.assert_true_to_the_rig(copy)), 48)
        self.assertLessEqual(abs(copy.samples).max(), 1)
        self.assertEqual(complaints, "")


class Effects(Case):
    """Whatever has been done to it, a frame is right, or else held and counted."""

    def setUp(self):
        super().setUp()
        self.record(takes.puppet(), seconds=0.5, sound=False)

    def lost(self, file):
        """How many frames `check` calls damaged, once playing has been found to agree."""
        checked = subprocess.run([program.ANIMAC, "check", file], capture_output=True, text=True)
        if checked.returncode != 0:
            self.assertRegex(checked.stderr, "damaged|no clock|8-bit")
            self.animac("render", self.rig_file, "--tape", file, "--record", self.path(), status=1)
            return 24
        copy, complaints = self.copy(file)
        poses = [takes.values_at(self.rig, n / 48) for n in range(24)]
        shown = set()
        for frame in copy.frames():
            fits = [n for n, pose in enumerate(poses) if not takes.misses(frame.values, pose, 0.01)]
            self.assertTrue(fits, f"the frame at sample {frame.pulse} is no pose of the take")
            shown.add(fits[0])
        count = re.search(r"(\d+) damaged", checked.stdout)
        self.assertEqual(bool(count), len(shown) < 24)
        self.assertEqual("damaged" in complaints, len(shown) < 24)
        return 24 - len(shown)

    def sox(self, effects, *encoding):
        command = ["sox", "-R", "-V1", self.tape.path, *encoding, path := self.path(), *effects.split()]
        subprocess.run(command, check=True)
        return path

    def test_mild_filters_are_undone(self):
        for effects in "lowpass 10000", "rate 32000", "vol 0.7 rate -M 44100", "treble 1", "speed 0.9999":
            with self.subTest(effects):
                self.assertEqual(self.lost(self.sox(effects)), 0)

    def test_harsher_effects_are_told(self):
        for effects in "lowpass 3000", "bass 1", "equalizer 1000 1q 0.2", "reverb", "echo 1 1 2 0.01", "fade 0.3":
            with self.subTest(effects):
                self.assertGreater(self.lost(self.sox(effects)), 0)
        self.assertEqual(self.lost(self.sox("vol 0.5", "-D", "-b", "8")), 24)

    def test_lossy_codecs(self):
        for codec, ending, rate in ("aac", ".m4a", "1000k"), ("ac3", ".ac3", "640k"), ("adpcm_ima_wav", ".wav", "0"):
            with self.subTest(codec):
                ffmpeg = ["ffmpeg", "-nostdin", "-v", "error", "-i"]
                samples = np.array(self.tape.samples)
                coded, decoded = self.path(ending), self.path()
                subprocess.run([*ffmpeg, self.save(samples[:, 1:3]), "-c:a", codec, "-b:a", rate, coded], check=True)
                subprocess.run([*ffmpeg, coded, "-c:a", "pcm_f32le", decoded], check=True)
                delay = 256 if codec == "ac3" else 0
                samples[:, 1:3] = soundfile.read(decoded)[0][delay : delay + len(samples)]
                self.lost(self.save(samples))

    def test_damage_at_the_end_of_a_quiet_tape_is_not_taken_for_padding(self):
        samples = self.tape.samples * 0.01
        samples[20 * PERIOD :, 2] = 0
        self.assertEqual(self.lost(self.save(samples)), 4)


class Messages(Case):
    def setUp(self):
        super().setUp()
        self.record(takes.puppet())

    def refusal(self, *arguments):
        return self.animac("render", *arguments, "-o", self.path(), status=1)

    def test_a_wav_that_is_no_tape(self):
        self.animac("render", self.rig_file, "-o", beam := self.path(), "--seconds=0.5")
        sounds = takes.hiss(0.5), np.tile(takes.hiss(0.5), 4), np.zeros((RATE, 6)), np.zeros((0, 2))
        for file in beam, *map(self.save, sounds):
            for rig in [], [self.rig_file]:
                self.assertIn("not a control tape", self.refusal(*rig, "--tape", file))

    def test_a_tape_for_other_bones(self):
        stripped = self.save(self.tape.samples)
        bones = self.rig["bone"]
        strangers = [bone | {"name": f"other{i}"} for i, bone in enumerate(bones)]
        cases = [(others, stripped) for others in (strangers, bones[:3], bones[::-1])]
        for others, file in (strangers, self.tape.path), *cases:
            self.use({"bone": others})
            self.assertIn("for other bones", self.refusal(self.rig_file, "--tape", file))

    def test_a_tape_that_has_lost_its_rig_or_some_tracks(self):
        self.assertIn("lost its rig", self.refusal("--tape", self.save(self.tape.samples)))
        stereo = self.save(self.tape.samples[:, :2])
        self.assertIn("only 2 of the tape's 4 tracks", self.refusal(self.rig_file, "--tape", stereo))

    def test_a_tape_cut_off_in_mid_frame_plays_up_to_there(self):
        offset = self.tape.chunks[b"data"][0]
        for place in 5, 100, 399, 700:
            end = 30 * PERIOD + place
            (torn := self.path()).write_bytes(self.tape.path.read_bytes()[: offset + end * 6 * 4 + 7])
            for file in torn, self.save(self.tape.samples[:end]):
                with self.subTest(place=place, torn=file == torn):
                    copy, complaints = self.copy(file)
                    self.assertIn("cut off in mid-frame", complaints)
                    frames = list(copy.frames())
                    self.assertGreaterEqual(len(frames), 30)
                    for n, frame in enumerate(frames):
                        self.assert_pose(frame, min(n, 30 if place >= 399 else 29) / 48, 0.001)

    def test_a_tape_cut_off_in_its_first_frame(self):
        for end in 100, 390:
            file = self.save(self.tape.samples[:end])
            self.assertIn("cut off in mid-frame", self.refusal(self.rig_file, "--tape", file))


class Crashes(Case):
    LIVE = ("--virtual", "--headless", "--rate=48000", "--channels=x,y,z")

    def setUp(self):
        super().setUp()
        self.use(takes.puppet())
        self.take, self.beam = self.path(), self.path()

    def kill_once_the_beam_has(self, seconds, *arguments):
        """Returns how long the show ran, going by the bytes of the beam and not by any header."""
        command = [program.ANIMAC, "play", *self.LIVE, "--record", self.take, "--record-beam", self.beam]
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        with subprocess.Popen([*command, *arguments], **quiet) as show:
            try:
                deadline = time.monotonic() + 120
                while not (self.beam.exists() and self.beam.stat().st_size > seconds * RATE * 12):
                    self.assertIsNone(show.poll())
                    self.assertLess(time.monotonic(), deadline)
                    time.sleep(0.01)
            finally:
                show.kill()
        self.assertEqual(show.returncode, -signal.SIGKILL)
        return self.beam.stat().st_size / (RATE * 12)

    def assert_open_with(self, least_s):
        """Returns what animac reads from the take."""
        for file in self.take, self.beam:
            done = subprocess.run(["sox", file, "-n", "stat"], capture_output=True, text=True, check=True)
            self.assertNotIn("EOF", done.stderr)
            self.assertGreaterEqual(float(re.search(r"Length.*: *(\S+)", done.stderr)[1]), least_s)
        self.animac("view", self.beam, "-o", self.path(".png"), "--start", least_s, "--seconds=0.02")
        copy, complaints = self.copy(self.take, named=False)
        self.assertEqual(complaints, "")
        self.assertGreaterEqual(len(copy.samples), least_s * RATE)
        return copy

    def test_a_take_that_is_killed_loses_less_than_a_second(self):
        ran_s = self.kill_once_the_beam_has(1.7, self.rig_file)
        self.assert_true_to_the_rig(self.assert_open_with(ran_s - 1))

    def overdub(self):
        """The flags to play another yaw over a take."""
        tape = self.record(self.rig, seconds=20, sound=False)
        self.rig["oscillator"][0] = takes.sine("camera.yaw", 0.7, 60, 90)
        self.use(self.rig)
        return self.rig_file, "--tape", tape.path, "--arm=camera.yaw", "--count-in=0", "--latency=0"

    def test_an_overdub_that_is_killed_loses_less_than_a_second(self):
        ran_s = self.kill_once_the_beam_has(1.7, *self.overdub())
        frames = list(self.assert_open_with(ran_s - 1).frames())
        for n, frame in enumerate(frames[: int((ran_s - 1) * 48)]):
            self.assert_pose(frame, n / 48)

    def fill_the_disk(self, *arguments, status):
        def limit():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (600_001, 600_001))

        return self.animac(*arguments, "--record", self.take, preexec_fn=limit, status=status)

    def check_a_full_disk_in_a_show(self, *arguments):
        flags = *self.LIVE, "--seconds=2", "--record-beam", self.beam
        said = self.fill_the_disk("play", *arguments, *flags, status=0)
        for file in self.take, self.beam:
            self.assertRegex(said, rf"{re.escape(str(file))}.*recording has stopped")
        self.assertRegex(self.printed, r"played 2\.\d s")
        return self.assert_open_with(0.5)

    def test_the_show_goes_on_when_the_disk_is_full(self):
        self.assert_true_to_the_rig(self.check_a_full_disk_in_a_show(self.rig_file))

    def test_an_overdub_goes_on_when_the_disk_is_full(self):
        self.check_a_full_disk_in_a_show(*self.overdub())

    def test_a_render_that_fills_the_disk_fails_and_leaves_a_whole_tape(self):
        self.assertIn(str(self.take), self.fill_the_disk("render", self.rig_file, "--seconds=2", status=1))
        copy, complaints = self.copy(self.take)
        self.assertEqual(complaints, "")
        self.assertEqual(len(self.assert_true_to_the_rig(copy)), 600_001 // (PERIOD * 4 * 4))


if __name__ == "__main__":
    unittest.main()
