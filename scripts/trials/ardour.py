"""The work of ardour.sh.

    ardour.py BUILD WORK
"""

import itertools
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import numpy.typing as npt

# Times are in samples at this rate. The song is also played at four times it, where the dancer has a latency.
RATE = 48000
SAMPLES = 96000
TICK = 50  # samples, at 120 bpm and 480 to the beat
FADE = 1000  # a render fades Z in, where the plug-in was lit already
PRESET = "00000000-0000-4000-8000-000000000001"

# The last two put back what was moved, as a song must if it is to start the same again.
MIDI = [(6200, 0xB1, 17, 100), (30150, 0x90, 57, 100), (42350, 0x90, 64, 77), (50400, 0xE0, 127, 127),
        (60250, 0x80, 57, 0), (66100, 0x80, 64, 0), (70300, 0xE0, 0, 64), (72300, 0xB1, 17, 64)]
# A name, its range and its points. The render gets the same from controllers 20 to 22. An LV2 hears of
# automation only at a block's start, so one of those lies between each step and the next frame.
LANES = [("Camera yaw", -360, 360, [(0, 45)]),
         ("Bone 3 phi", -180, 180, [(0, 0), (12050, 0), (12100, 45), (SAMPLES, 45)]),
         ("Voice notes", 0, 3, [(0, 0), (24400, 0), (24450, 3), (SAMPLES, 3)])]
AS_MIDI = [(0, 0xBF, 22, 127), (12100, 0xBF, 20, 127), (24450, 0xBF, 21, 127)]
MAP = "default_map = true\n" + "".join(
    f'[[control]]\ncc = {cc}\ntarget = "{target}"\nsmooth = 0\n{more}\n'
    for cc, target, more in [(20, "bone.#3.phi", "add = true\nrange = [0, 45]"), (21, "voice.notes", ""),
                             (22, "camera.yaw", "add = true\nrange = [0, 45]")])



def lua(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {lua(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "{" + ", ".join(map(lua, value)) + "}"
    return json.dumps(value, ensure_ascii=False)


def midi_file(events: list[tuple[int, int, int, int]], tick: int = TICK) -> bytes:
    track, last = b"", 0
    for sample, *message in sorted(events):
        ticks, last = (sample - last) // tick, sample
        track += bytes([0x80 | ticks >> 14, 0x80 | ticks >> 7 & 0x7F, ticks & 0x7F, *message])
    track += b"\0\xff\x2f\0"
    return b"MThd" + struct.pack(">IHHH", 6, 0, 1, RATE // 2 // tick) + b"MTrk" + struct.pack(">I", len(track)) + track


def samples_of(floats: bytes, scale: int) -> npt.NDArray[np.float32]:
    return np.frombuffer(floats, np.float32, 5 * SAMPLES * scale).reshape(-1, 5)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def prepare_home(home: Path, build: Path) -> None:
    for kind in ("vst3", "lv2"):
        shutil.copytree(build / f"plugins/animac.{kind}", home / f".{kind}/animac.{kind}")
    shipped = Path("/usr/share/ardour7/export")
    floats = re.findall(r' id="([^"]*)"', (shipped / "BWAV 32float Export.format").read_text())[0]
    preset = re.sub(r'(<ExportPreset id=")[^"]*', rf"\g<1>{PRESET}", (shipped / "wav.preset").read_text())
    write(home / ".config/ardour7/export/float.preset", re.sub(r'(<ExportFormat id=")[^"]*', rf"\g<1>{floats}", preset))
    time.sleep(1.1)  # or Ardour takes its scan for older than the bundle


def add_region(folder: Path) -> None:
    """Puts the song on the session's track, which Ardour's Lua cannot do."""
    (next(folder.glob("interchange/*/midifiles")) / "song.mid").write_bytes(midi_file(MIDI))
    session = ElementTree.parse(folder / "trial.ardour")
    source = ElementTree.SubElement(session.findall("Sources")[0], "Source",
                                    name="song.mid", type="midi", flags="", id="900001", origin="")
    for parameter in ("midicc-1-17", "midi-pitch-bender-0"):  # or Ardour would glide between their values
        ElementTree.SubElement(source, "InterpolationStyle", parameter=parameter, style="Discrete")
    ElementTree.SubElement(session.findall("Playlists/Playlist")[0], "Region", {"source-0": "900001"}, name="song",
                           type="midi", id="900002", start="b0", length=f"b{4 * SAMPLES // TICK}@b0")
    session.write(folder / "trial.ardour")


def main() -> int:
    build, work = (Path(argument).resolve() for argument in sys.argv[1:3])
    home = work / "home"
    shutil.rmtree(home, ignore_errors=True)
    prepare_home(home, build)
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "LD_LIBRARY_PATH": "/usr/lib/ardour7"}

    def run(*words: str | Path) -> bytes:
        done = subprocess.run(words, env=environment, cwd=home, capture_output=True, timeout=300)
        if done.returncode != 0:
            sys.exit((done.stdout + done.stderr).decode(errors="replace"))
        return done.stdout

    def rendered(scale: int, latency: int) -> npt.NDArray[np.float32]:
        """Ardour sends MIDI early by the latency, but not the song's position or automation. So it has those late.

        Its Route::process_output_buffers takes a plug-in's own latency off the position that it runs it with.
        """
        early = [(sample - latency // scale, status, first, second) for sample, status, first, second in MIDI]
        (home / "song.mid").write_bytes(midi_file(early + AS_MIDI, tick=1))
        floats = run(build / "animac", "render", "dancer", "--midi-file", "song.mid", "--map", "map.toml",
                     "--set", "tempo.bpm=120", "--rate", str(RATE * scale), "--channels", "x,y,z,audio_left,audio_right",
                     "--seconds", str(SAMPLES / RATE), "-o", "-")
        return np.roll(samples_of(floats, scale), latency, axis=0)

    write(home / "map.toml", MAP)
    run("/usr/lib/ardour7/ardour-vst3-scanner", "-f", home / ".vst3/animac.vst3")

    failures = 0
    setup = home / ".config/animac/setup.toml"
    for (kind, plugin), scale in itertools.product((("VST3", "animac"), ("LV2", "urn:animac:instrument")), (1, 4)):
        folder = home / f"{kind}-{scale}"
        lanes = [(name, low, high, [(at * scale, value) for at, value in points]) for name, low, high, points in LANES]
        for export in ("empty", "made", "reopened"):
            # A new instance takes Z from the set-up. A reopened one has only the session.
            write(setup, f'channels = "{"x,y,z" if export == "made" else "x,y"}"\n')
            song = {"folder": str(folder), "format": kind, "plugin": plugin, "export": export, "rate": RATE * scale,
                    "samples": SAMPLES * scale, "preset": PRESET,
                    "lanes": [dict(zip(("name", "low", "high", "points"), lane)) for lane in lanes]}
            write(home / "trial.lua", f"song = {lua(song)}\n{Path(__file__).with_suffix('.lua').read_text()}")
            printed = run("ardour7-lua", home / "trial.lua")
            if export == "empty":
                add_region(folder)
                continue
            latency = int(re.findall(rb"the latency is\s+(\d+)", printed)[0])
            wav = (folder / f"{export}.wav").read_bytes()
            gaps = np.abs(samples_of(wav[wav.index(b"data") + 8:], scale) - rendered(scale, latency))
            beam, sound = gaps[FADE * scale + latency:, :3].max(), gaps[RATE * scale // 2:, 3:].max()
            print(f"{kind}, {RATE * scale} Hz, {export}: with a latency of {latency},",
                  f"X, Y and Z are within {beam:.1e} of the render, the loudspeakers {sound:.1e}")
            failures += not (beam < 1e-4 and sound < 1e-3 and (latency > 0) == (scale > 1))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
