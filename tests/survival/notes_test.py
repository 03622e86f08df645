"""A tape gives back the notes that were played, however it is entered, looped or overdubbed."""

import gzip
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

try:
    import numpy as np
    import soundfile

    import program
    from notes import midi_file, note
    from tape_reader import FLICKS_A_SECOND, Tape
except ImportError as missing:
    print(f"SKIPPED: {missing}")
    sys.exit()

KEPT = Path(__file__).parent / "version-3"
RIG = KEPT / "rig.toml"
# What the kept tape was played with. The pedal holds the second note until 0.45 s.
TUNE = [
    *note(57, 0.01, 0.2, 100),
    *note(64, 0.105, 0.3, 64),
    (0.25, 0xB0, 64, 127),
    (0.35, 0xE0, 127, 127),
    (0.45, 0xB0, 64, 0),
]
HEARD = [(57, 0.01, 0.2), (64, 0.105, 0.45)]


def notes_on(path):
    """The key, start and end of each, by docs/tape-format.md."""
    found, held = [], {}
    for frame in Tape(path).frames():
        start = frame.start / FLICKS_A_SECOND
        rows = zip(*(frame.values[f"note.*.{row}"] for row in ("key", "velocity", "on", "off")))
        for slot, (key, velocity, on, off) in enumerate(rows):
            if slot in held and (on >= 0 or off >= 0 or velocity == 0):
                end = max(off if on < 0 or 0 <= off <= on else on, 0)
                found.append((*held.pop(slot), start + end / 1000))
            elif slot in held:
                continue
            if velocity > 0 and (on >= 0 or off < 0):
                held[slot] = (key, start + max(on, 0) / 1000)
                if off > on >= 0:
                    found.append((*held.pop(slot), start + off / 1000))
    return sorted((round(key), round(on, 6), round(off, 6)) for key, on, off in found)


class Notes(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.kept = self.folder / "kept.wav"
        self.kept.write_bytes(gzip.decompress((KEPT / "tape.wav.gz").read_bytes()))

    def midi(self, messages):
        (path := self.folder / "notes.mid").write_bytes(midi_file(messages))
        return f"--midi-file={path}"

    def render(self, *words, rate=48000):
        flags = ["-o", "-", f"--rate={rate}", "--channels=x,y,audio_left"]
        raw = subprocess.check_output([program.ANIMAC, "render", *words, *flags], stderr=subprocess.DEVNULL)
        return np.frombuffer(raw, np.float32).reshape(-1, 3)

    def test_the_kept_tape_of_version_3_plays_its_notes(self):
        self.assertEqual(next(Tape(self.kept).frames()).word.version, 3)
        self.assertEqual(notes_on(self.kept), HEARD)
        played = self.render(RIG, self.midi(TUNE), "--seconds=0.5")
        self.assertEqual(np.flatnonzero(played[:, 2])[0], 480)
        np.testing.assert_allclose(self.render("--tape", self.kept), played, atol=1e-5)

    def test_its_notes_outlast_an_editor(self):
        edited, copy = self.folder / "edited.wav", self.folder / "copy.wav"
        soundfile.write(edited, -0.5 * soundfile.read(self.kept)[0], 48000, "PCM_16")
        self.render(RIG, "--tape", edited, "--record", copy)
        np.testing.assert_allclose(notes_on(copy), HEARD, atol=2e-5)

    def test_any_playing_comes_back_bit_for_bit_at_any_rate(self):
        for seed, mode in enumerate(("mono", "poly")):
            chance = random.Random(seed)
            messages = [(chance.random(), 0xE0, 0, chance.randrange(128)) for _ in range(20)]
            messages += [(chance.random(), 0xB0, number, chance.randrange(128)) for number in (64,) * 6 + (120,)]
            for at in (chance.random() ** 3 for _ in range(150)):
                messages += note(chance.randrange(21, 109), at, at + chance.random() ** 4, chance.randint(1, 127))
            tape = self.folder / f"{mode}.wav"
            words = [RIG, self.midi(messages), f"--set=voice.notes={mode}", "--set=clock.refresh=47", "--seconds=1.1"]
            self.render(*words, "--record", tape)
            for rate in 44100, 192000:
                with self.subTest(mode=mode, rate=rate):
                    played = self.render(*words, rate=rate)
                    self.assertTrue(np.array_equal(self.render("--tape", tape, "--seconds=1.1", rate=rate), played))

    def test_no_note_sticks_after_a_seek_a_loop_or_the_end(self):
        entered = self.render("--tape", self.kept, "--start=0.3", "--seconds=0.2")[:, 2]
        self.assertTrue(entered[:4800].any() and not entered[-1000:].any())
        copy = self.folder / "copy.wav"
        self.render("--tape", self.kept, "--loop=0:0.125", "--seconds=0.5", "--set=clock.refresh=48.01", "--record", copy)
        self.assertEqual([key for key, on, off in notes_on(copy) if off - on > 0.15], [])
        self.assertGreaterEqual(len(notes_on(copy)), 6)
        cut = self.folder / "cut.wav"
        self.render(RIG, self.midi(note(60, 0, 9)), "--seconds=0.25", "--record", cut)
        held = self.render("--tape", cut, "--seconds=0.6")[:, 2]
        self.assertTrue(held[11000:12000].any() and not held[22000:].any())

    def test_an_overdub_replaces_armed_notes_and_no_others(self):
        new = (72, 0.26, 0.27)
        for number, (flags, expected) in enumerate(
            [
                (["--arm=camera.yaw"], HEARD),
                (["--arm=notes"], [new]),
                (["--touch"], [HEARD[0], (64, 0.105, round(13 / 48, 6)), new]),
                (["--arm=note.8"], [*HEARD, new]),
                (["--arm=notes", "--punch=0.25:"], [HEARD[0], (64, 0.105, 0.25), new]),
            ]
        ):
            with self.subTest(flags):
                tape = self.folder / f"{number}.wav"
                played = self.render("--tape", self.kept, self.midi(note(*new)), *flags, "--record", tape)
                self.assertEqual(notes_on(tape), expected)
                self.assertTrue(np.array_equal(self.render("--tape", tape), played))

    def test_a_looped_overdub_keeps_what_the_last_pass_played(self):
        tape = self.folder / "looped.wav"
        flags = ["--arm=notes", "--loop=0:0.5", "--seconds=1.2", "--record", tape]
        self.render("--tape", self.kept, self.midi(note(72, 0.26, 0.4)), *flags)
        self.assertEqual(notes_on(tape), [(72, 0.26, 0.4)])

    def test_notes_go_onto_an_older_tape(self):
        old, tape = self.folder / "old.wav", self.folder / "new.wav"
        old.write_bytes(gzip.decompress((KEPT.parent / "version-2/tape.wav.gz").read_bytes()))
        self.render("--tape", old, "--set=voice.notes=poly", self.midi(TUNE), "--record", tape)
        self.assertEqual(notes_on(tape), HEARD)

    def test_the_tape_commands_show_and_export_them(self):
        self.assertIn(b"2, from key 57 to 64", subprocess.check_output([program.ANIMAC, "tape", "info", self.kept]))
        exported, tape = self.folder / "out.mid", self.folder / "again.wav"
        subprocess.run([program.ANIMAC, "tape", "export", self.kept, "-o", exported], check=True)
        self.render(RIG, "--midi-file", exported, "--record", tape)
        np.testing.assert_allclose(notes_on(tape), HEARD, atol=6e-4)

    def test_cores_change_nothing_as_the_voice_comes_and_goes(self):
        rig = self.folder / "rig.toml"
        switch = "[[oscillator]]\ntarget = 'voice.pitch'\nshape = 'square'\nrate = 2\ndepth = 220\n"
        rig.write_text(RIG.read_text(encoding="utf-8").replace('"poly"', '"off"') + switch, encoding="utf-8")
        command = [program.ANIMAC, "render", rig, "-o", "-", "--seconds=1.5", "--rate=48000"]
        self.assertTrue(subprocess.check_output([*command, "--cores=1"]) == subprocess.check_output([*command, "--cores=3"]))


if __name__ == "__main__":
    unittest.main()
