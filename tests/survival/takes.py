"""Rigs and sounds for tapes, and the values that the maths gives them. See docs/reference.md."""

import numpy as np

from tape_reader import RATE

# Each run's default, and its knob's travel. A choice has its words instead.
NUMBERS = {
    "bone.*.theta": (0, 360),
    "bone.*.phi": (0, 360),
    "bone.*.r": (0, 0.5),
    "bone.*.length": (0, 1),
    "bone.*.twist": (0, 360),
    **{f"{owner}.{axis}": (0, 2) for owner in ("bone.*", "navel") for axis in "xyz"},
    "bone.*.brightness": (1, 1),
    "clock.refresh": (48, 108),
    "clock.turns": (0, 1008),
    "camera.yaw": (0, 360),
    "camera.pitch": (0, 180),
    "camera.roll": (0, 360),
    "camera.zoom": (1, 2),
    "camera.perspective": (0, 0.8),
    "camera.pan_x": (0, 2),
    "camera.pan_y": (0, 2),
    "beam.flyback": (0, 1),
    "beam.brightness": (1, 1),
    "tempo.bpm": (120, 160),
    "morph.time": (1, 8),
}
CHOICES = {
    "bone.*.joint": ["absolute", "relative"],
    "clock.interlace": ["off", "on"],
    "beam.hide": ["all", "back", "none"],
    "beam.scan": ["auto", "spin", "front"],
    "beam.route": ["auto", "written"],
    "beam.blackout": ["off", "on"],
}
# Some of the rows that version 2 holds when they are in use.
LATER = {
    "shade.light": (0, 1),
    "shade.wobble": (0, 0.03),
    "depth.distance": (12, 27),
    "bone.*.wring": (0, 720),
    "bone.*.red": (1, 1),
    "warp.*.stretch_y": (1, 4),
    "tone.*.grey": (0, 1),
    "modulator.*.depth": (0, 1),
}
ANGLES = ("bone.*.theta", "bone.*.phi", "bone.*.twist")
EXACT_AT_ZERO = ("bone.*.r", "clock.turns")  # a line, and "auto"


def sine(target, rate, depth, phase=0):
    rate = float(np.float32(rate))  # as a rig holds it, which shows after minutes
    return {"target": target, "rate": rate, "depth": depth, "phase": phase}


def puppet(count=4):
    """No two frames are alike, angles pass their wraps, and every third bone is a line."""
    rng = np.random.default_rng(count)
    bones, waves = [], [sine("camera.yaw", 0.43, 150), sine("navel.x", 1.3, 0.6, 40)]
    for i in range(count):
        bone = {"name": f"é{i}", "joint": CHOICES["bone.*.joint"][i % 2]}
        bone |= {key: rng.uniform(-180, 180) for key in ("theta", "phi", "twist")}
        bone |= {key: rng.uniform(-0.2, 0.2) for key in "xyz"}
        bone |= {"length": rng.uniform(0.1, 0.4), "brightness": rng.uniform(0.2, 1)}
        bone["r"] = 0 if i % 3 == 1 else rng.uniform(0.05, 0.1)
        bones.append(bone)
        waves += [sine(f"bone.é{i}.{key}", rng.uniform(0.5, 2), 170) for key in ("theta", "phi")]
    waves.append(sine("bone.é0.r", 2.1, 0.03))
    return {
        "clock": {"interlace": "on"},
        "camera": {"pitch": 12, "zoom": 0.8},
        "beam": {"hide": "back", "scan": "front"},
        "bone": bones,
        "oscillator": waves,
    }


def dressed(count=4):
    """The puppet, with every row of LATER in use and two of them in a higher gear."""
    rig = puppet(count)
    rig["bone"][1] |= {"wring": 2000, "red": 0.3}
    rig["oscillator"] += [sine("warp.lips.stretch_y", 1.7, 0.6), sine("shade.light", 0.8, 0.3)]
    return rig | {
        "shade": {"light": 0.5, "wobble": 0.01},
        "depth": {"distance": 20},
        "warp": [{"name": name, "bone": "é0"} for name in ("eye", "lips")],
        "tone": [{"name": f"t{i}", "grey": i / 4} for i in range(3)],
        "modulator": [{"name": "voice", "target": "bone.é0.phi", "depth": 25}],
    }


def values_at(rig, seconds):
    """By run, as tape_reader gives them, but with angles unwrapped."""
    values = {}
    for path in NUMBERS | CHOICES | (LATER if "warp" in rig else {}):
        owner, *_, key = path.split(".")
        tables = rig[owner] if "*" in path else [rig.get(owner, {})]
        if path in CHOICES:
            found = [CHOICES[path].index(table.get(key, CHOICES[path][0])) for table in tables]
        else:
            found = [table.get(key, (NUMBERS | LATER)[path][0]) for table in tables]
        values[path] = np.array(found, float)
    for wave in rig.get("oscillator", []):
        path, member = wave["target"], 0
        if path.count(".") == 2:
            owner, name, key = path.split(".")
            path, member = f"{owner}.*.{key}", [table["name"] for table in rig[owner]].index(name)
        angle = 2 * np.pi * (wave["rate"] * seconds + wave.get("phase", 0) / 360)
        values[path][member] += wave["depth"] * np.sin(angle)
    return values


def misses(found, expected, share):
    """The runs that are out by more than a share of their travel, or of their size if that is more."""
    wrong = {}
    for path, wanted in expected.items():
        error = found[path] - wanted
        if path in ANGLES:
            error = (error + 180) % 360 - 180
        if path in CHOICES:
            allowed = 0
        else:
            allowed = share * max((NUMBERS | LATER)[path][1], 0 if path in ANGLES else abs(wanted).max())
            allowed *= (wanted != 0) | (path not in EXACT_AT_ZERO)
        if not np.all(abs(error) <= allowed):
            wrong[path] = abs(error).max()
    return wrong


def hiss(seconds):
    """Stereo noise below 8 kHz, which matches itself at only one delay."""
    spectrum = np.fft.rfft(np.random.default_rng(1).normal(0, 0.2, (round(seconds * RATE), 2)), axis=0)
    spectrum[len(spectrum) // 3 :] = 0
    return np.fft.irfft(spectrum, axis=0).astype(np.float32)
